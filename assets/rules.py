"""The rules of the sample game: find five embers, and light the beacon with them.

This is ordinary user code. All that can change is in components or in `game.flags`, so saves and
replays need no help from it.
"""

from pathlib import Path

from ecs_tiles import (
    Arrived,
    DataError,
    EnteredArea,
    Entity,
    Game,
    Interacted,
    SaveFailed,
    Touched,
    World,
    component,
)
from ecs_tiles.assets.hud import Hud
from ecs_tiles.components import Clip, Controlled, GridCell, Sprite
from ecs_tiles.systems import RenderSystem

EMBERS, HEARTS = 5, 3
EARSHOT = 80
"""In pixels."""
SAVE_FILE = Path("beacon.save")


@component
class Talk:
    line: str = ""


@component
class Ember:
    """The hero picks it up by walking over it."""


@component
class Beacon:
    """Five embers light it."""


@component
class Fierce:
    reach: float = 18.0
    """How near it must be to bite, in pixels."""


@component
class Jump:
    height: float = 26.0
    seconds: float = 0.5
    left: float = 0.0
    """The seconds until it lands."""


@component
class Dazed:
    """Just bitten, and safe for a while."""

    left: float = 1.5


@component
class Errand:
    """Walking up to something that was clicked."""

    other: Entity = 0


def jump(world: World, dt: float) -> None:
    for _, (leap, sprite) in world.query(Jump, Sprite):
        if world.input.pressed("jump") and not leap.left:
            leap.left = leap.seconds
        leap.left = max(0.0, leap.left - dt)
        share = leap.left / leap.seconds
        sprite.offset_y = 4 * leap.height * share * (1 - share)


def recover(world: World, dt: float) -> None:
    for hero, (dazed, sprite) in world.query(Dazed, Sprite):
        dazed.left -= dt
        flashing = dazed.left > 0 and dazed.left % 0.3 > 0.15
        sprite.tint = (255, 90, 90) if flashing else (255, 255, 255)
        if dazed.left <= 0:
            world.remove(hero, Dazed)


def cell_of(world: World, entity: int) -> tuple[int, int]:
    cell = world.get(entity, GridCell)
    return cell.col, cell.row


class Rules:
    """The systems and handlers that need the Game: its flags, saves or scenes."""

    def __init__(self, game: Game) -> None:
        self.game = game
        game.flags.update(embers=0, hearts=HEARTS, won=False)
        self.say("The beacon is dark. Ask the elder why.")

    def say(self, line: str, seconds: float = 5.0) -> None:
        self.game.flags.update(line=line, line_left=seconds)

    def keys(self, world: World, dt: float) -> None:
        if world.input.pressed("drag"):
            world.camera.mode = "follow" if world.camera.mode == "drag" else "drag"
        if world.input.pressed("order"):
            render = world.system(RenderSystem)
            render.order = "row" if render.order == "array" else "array"
        if world.input.pressed("save"):
            self.game.save(SAVE_FILE)
            self.say("F9 brings you back to this moment.", 2)
        if world.input.pressed("load"):
            try:
                self.game.load(SAVE_FILE)
            except DataError as error:
                self.say(str(error))

    def click_to_move(self, world: World, dt: float) -> None:
        if world.input.pressed("click") and world.camera.mode == "follow":
            clicked, cell = world.unit_at(), world.cell_at()
            other = clicked if clicked and world.has(clicked, Talk) else 0
            if other:
                cell = cell_of(world, other)
            if cell:
                hero = world.find("hero")
                world.add(hero, Errand(other))
                world.send(hero, cell, nearest=True)

    def bites(self, world: World, dt: float) -> None:
        for monster, (fierce,) in world.query(Fierce):
            hero = world.grid.nearest(monster, Jump, within=fierce.reach)
            if hero and not world.has(hero, Dazed) and not world.get(hero, Jump).left:
                world.add(hero, Dazed())
                self.game.flags["hearts"] -= 1
        if self.game.flags["hearts"] == 0:
            self.game.flags["hearts"] = HEARTS
            self.game.go("village.toml")
            self.say("You wake in the village, your embers still warm.")

    def fade_speech(self, world: World, dt: float) -> None:
        self.game.flags["line_left"] = max(0.0, self.game.flags["line_left"] - dt)

    def on_touch(self, event: Touched) -> None:
        world = self.game.world
        if world.has(event.other, Ember):
            world.spawn("spark", at=cell_of(world, event.other))
            world.despawn(event.other)
            self.game.flags["embers"] += 1
            missing = EMBERS - self.game.flags["embers"]
            self.say(f"An ember! {missing} to go." if missing else "All five! To the beacon.", 3)

    def on_interact(self, event: Interacted) -> None:
        if event.other:
            self.meet(event.other)

    def on_arrive(self, event: Arrived) -> None:
        world = self.game.world
        other = world.remove(event.entity, Errand).other if world.has(event.entity, Errand) else 0
        if other in world.grid.in_radius(*world.grid.feet(event.entity), EARSHOT):
            self.meet(other)

    def on_area(self, event: EnteredArea) -> None:
        if event.area == "square" and self.game.flags["hearts"] < HEARTS:
            self.game.flags["hearts"] = HEARTS
            self.say("You catch your breath in the square.", 3)

    def meet(self, other: int) -> None:
        world, flags = self.game.world, self.game.flags
        if world.has(other, Beacon) and flags["embers"] == EMBERS:
            world.add(other, Clip("burn", loop=True))
            flags["won"] = True
            self.say("The beacon burns again. You have won!", 10)
        elif world.has(other, Talk):
            self.say("Look at it burn! Thank you." if flags["won"] else world.get(other, Talk).line)


def setup(game: Game) -> None:
    rules = Rules(game)
    for system in (rules.keys, rules.click_to_move):
        game.add_system(system, stage="input")
    for system in (jump, rules.bites, rules.fade_speech, recover):
        game.add_system(system)
    game.add_system(Hud(game.flags, EMBERS, HEARTS), stage="overlay")
    game.on(Touched, rules.on_touch, having=Controlled)
    game.on(Interacted, rules.on_interact)
    game.on(SaveFailed, lambda event: rules.say(event.message))
    game.on(Arrived, rules.on_arrive)
    game.on(EnteredArea, rules.on_area, having=Controlled)
