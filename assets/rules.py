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


class Rules:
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
                cell = world.get(other, GridCell).col, world.get(other, GridCell).row
            if cell:
                world.add(hero := world.find("hero"), Errand(other))
                world.send(hero, cell, nearest=True)

    def jump(self, world: World, dt: float) -> None:
        for _, (jump, sprite) in world.query(Jump, Sprite):
            if world.input.pressed("jump") and not jump.left:
                jump.left = jump.seconds
            jump.left = max(0.0, jump.left - dt)
            share = jump.left / jump.seconds
            sprite.offset_y = 4 * jump.height * share * (1 - share)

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

    def timers(self, world: World, dt: float) -> None:
        self.game.flags["line_left"] = max(0.0, self.game.flags["line_left"] - dt)
        for hero, (dazed, sprite) in world.query(Dazed, Sprite):
            dazed.left -= dt
            sprite.tint = (
                (255, 90, 90) if dazed.left > 0 and dazed.left % 0.3 > 0.15 else (255,) * 3
            )
            if dazed.left <= 0:
                world.remove(hero, Dazed)

    def on_touch(self, event: Touched) -> None:
        world = self.game.world
        if world.has(event.other, Ember):
            cell = world.get(event.other, GridCell)
            world.spawn("spark", at=(cell.col, cell.row))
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
        if other in world.grid.in_radius(*world.grid.feet(event.entity), 80):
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
    for system in (rules.jump, rules.bites, rules.timers):
        game.add_system(system)
    game.add_system(Hud(game.flags, EMBERS, HEARTS), stage="overlay")
    game.on(Touched, rules.on_touch, having=Controlled)
    game.on(Interacted, rules.on_interact)
    game.on(SaveFailed, lambda event: rules.say(event.message))
    game.on(Arrived, rules.on_arrive)
    game.on(EnteredArea, rules.on_area, having=Controlled)
