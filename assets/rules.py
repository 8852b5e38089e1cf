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
    Signalled,
    Touched,
    World,
    component,
)
from ecs_tiles.assets import combat
from ecs_tiles.assets.hud import Hud
from ecs_tiles.components import Claimed, Controlled, GridCell
from ecs_tiles.steps import step
from ecs_tiles.systems import RenderSystem

EMBERS, HEARTS = 5, 3
RESOLUTION = (960, 540)
"""Doubled, it fills a common screen."""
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
class Errand:
    """Walking up to something that was clicked."""

    other: Entity = 0


@step
class Say:
    """A step for cutscenes: shows a line in the speech box, and waits while it is read."""

    line: str
    seconds: float = 2.5

    def start(self, world: World, entity: int) -> None:
        world.emit(self)

    def update(self, world: World, entity: int, elapsed: float) -> bool:
        return elapsed >= self.seconds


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
            hero = world.find("hero")
            if cell and not world.has(hero, Claimed):
                world.add(hero, Errand(other))
                world.send(hero, cell, nearest=True)

    def on_hurt(self, event: combat.Hurt) -> None:
        self.game.flags["hearts"] -= 1
        if self.game.flags["hearts"] == 0:
            self.game.flags["hearts"] = HEARTS
            self.game.go("village.toml", fade=0.6)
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

    def on_signal(self, event: Signalled) -> None:
        if event.name == "lit":
            self.game.flags["won"] = True

    def meet(self, other: int) -> None:
        world, flags = self.game.world, self.game.flags
        if flags["won"] and world.has(other, Talk):
            self.say("Look at it burn! Thank you.")
        elif world.has(other, Beacon) and flags["embers"] == EMBERS:
            world.spawn("finale")
        elif world.has(other, Talk):
            self.say(world.get(other, Talk).line)


def setup(game: Game) -> None:
    rules = Rules(game)
    for system in (rules.keys, rules.click_to_move):
        game.add_system(system, stage="input")
    game.add_system(rules.fade_speech)
    combat.setup(game)
    game.add_system(Hud(game.flags, EMBERS, HEARTS), stage="overlay")
    game.on(Touched, rules.on_touch, having=Controlled)
    game.on(Interacted, rules.on_interact)
    game.on(Arrived, rules.on_arrive)
    game.on(EnteredArea, rules.on_area, having=Controlled)
    game.on(Signalled, rules.on_signal)
    game.on(combat.Hurt, rules.on_hurt)
    game.on(Say, lambda step: rules.say(step.line, step.seconds))
    game.on(SaveFailed, lambda event: rules.say(event.message))
