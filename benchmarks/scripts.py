"""Whole ticks with scripts. The peer runs the same steps as generators, in an esper processor."""

from dataclasses import dataclass
from itertools import count

import esper
import numpy as np

from ecs_tiles import Signalled, TileMap, World
from ecs_tiles.components import Body, Script, Sprite
from ecs_tiles.steps import Signal, Tween, Wait, WaitFor

PEER = "generators"
DT = 1 / 60
CONTEXTS = count()


@dataclass(slots=True)
class Coroutine:
    steps: object


@dataclass(slots=True)
class Look:
    offset_y: float = 0.0


class Coroutines(esper.Processor):
    def process(self, dt):
        for _, coroutine in esper.get_component(Coroutine):
            next(coroutine.steps)


def crowd(size):
    world = World(TileMap.blank(400, 400))
    cells = np.column_stack(np.divmod(np.arange(size), 400))
    return world, world.spawn_many(Sprite(), Body(), at=cells)


def ours(size, steps):
    """The scripts begin in different ticks, as in a game."""
    world, units = crowd(size)
    for tick in range(60):
        for unit in units[tick::60]:
            world.add(unit, Script(steps, loop=True))
        world.step()
    return world


def theirs(size, steps):
    esper.switch_world(name := f"scripts {next(CONTEXTS)}")
    esper.add_processor(Coroutines())
    for tick in range(60):
        for _ in range(tick, size, 60):
            esper.create_entity(look := Look(), Coroutine(steps(look)))
        esper.process(DT)

    def tick():
        esper.switch_world(name)
        esper.process(DT)

    return tick


def waiting(size, step):
    world, (twin, _) = ours(size, [step]), crowd(size)

    def check():
        assert len(list(world.query(Script))) == size

    name = f"{size:,} at a `{type(step).__name__}`"
    return name, world.step, twin.step, 0.667, "without", check


def timers(size):
    world, heard, its_heard = ours(size, [Wait(1), Signal("ring")]), [], []
    world.on(Signalled, heard.append)

    def steps(look):
        elapsed = 0.0
        while True:
            while elapsed < 1:
                yield
                elapsed += DT
            elapsed -= 1
            its_heard.append(look)

    def check():
        assert heard and its_heard

    return (
        f"{size:,} timers that signal every second",
        world.step,
        theirs(size, steps),
        0,
        PEER,
        check,
    )


def tweens(size):
    world = ours(size, [Tween("sprite.offset_y", to, 1, "in_out") for to in (8, 0)])

    def steps(look):
        elapsed = 0.0
        while True:
            for end in (8, 0):
                start = look.offset_y
                while (elapsed := elapsed + DT) < 1:
                    look.offset_y = start + (end - start) * elapsed * elapsed * (3 - 2 * elapsed)
                    yield
                look.offset_y, elapsed = end, elapsed - 1 - DT

    def check():
        with world.arrays(Sprite) as (sprites,):
            assert np.ptp(sprites.offset_y) > 3

    return f"{size:,} tweens of a second each", world.step, theirs(size, steps), 0, PEER, check


def cases():
    yield waiting(10_000, Wait(1e6))
    yield waiting(10_000, WaitFor("dawn"))
    for size in (100, 10_000, 100_000):
        yield timers(size)
        yield tweens(size)
