"""Running a world in a test: one system, a held key, or until something happens."""

from collections.abc import Callable
from typing import Any, TypeVar

import esper

from ecs_tiles.ecs.pipeline import System
from ecs_tiles.engine import BeginTick
from ecs_tiles.input import hold
from ecs_tiles.scenes.game import Game, world_of
from ecs_tiles.world import World, engine_of

E = TypeVar("E")


def run(
    game: World | Game,
    system: System | type[esper.Processor] | None = None,
    ticks: int = 1,
    dt: float | None = None,
) -> None:
    """Run one system alone, or without one the whole pipeline.

    A class means the world's own system of that class. The clock and the input move on as ever.
    """
    world = world_of(game)
    engine, clock, usual = engine_of(world), world.clock, world.clock.dt
    clock.dt = usual if dt is None else dt
    try:
        if system is None:
            game.step(ticks)
            return
        alone: Any = world.system(system) if isinstance(system, type) else system
        for _ in range(ticks):
            with engine.entities.context, engine.ticks:
                esper.clear_dead_entities()
                engine.built_in(BeginTick).process(clock.dt)
                engine.pipeline.stand_in(alone).process(clock.dt)
    finally:
        clock.dt = usual


def press(game: World | Game, *actions: str, ticks: int = 1) -> None:
    """Hold actions down for so many ticks of the whole pipeline, and let go, as real keys do."""
    for action in actions:
        hold(game.input, action, 1.0)
    game.step(ticks)
    for action in actions:
        hold(game.input, action, 0.0)


def until(game: World | Game, condition: Callable[[], object], limit: int = 3600) -> int:
    """Step until a condition holds, and give the ticks that it took. Past `limit` ticks, fail."""
    __tracebackhide__ = True
    ticks = 0
    while not condition():
        if ticks >= limit:
            raise AssertionError(f"The condition still does not hold after {limit} ticks.")
        game.step()
        ticks += 1
    return ticks


def collect(game: World | Game, *kinds: type[E]) -> list[E]:
    """A list that gains every event of these classes from now on."""
    events: list[E] = []
    for kind in kinds:
        game.on(kind, events.append)
    return events
