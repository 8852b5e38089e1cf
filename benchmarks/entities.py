"""Each way of reaching entities, beside esper with slotted dataclasses."""

from dataclasses import dataclass
from itertools import count

import esper
import numpy as np
import pygame

from benchmarks import stacks as plain
from benchmarks.timing import Case, Way
from ecs_tiles import TileMap, World, component
from ecs_tiles.components import Body, Position, Sprite, Velocity

PEER = "esper"
DT = 1 / 60
SIDE = 1024
PICTURE = pygame.Surface((32, 48))
_contexts = count()


@component
@dataclass(slots=True)
class Hunger:
    level: float = 0.0


@component
@dataclass(slots=True)
class Appetite:
    rate: float = 1.0


class Pair:
    """The same population in a World and in a plain esper context."""

    def __init__(self, size):
        self.rng = np.random.default_rng(1)
        self.world = World(TileMap.blank(SIDE, SIDE))
        self.context = f"plain {next(_contexts)}"
        self.ours = self.spawn_ours(size)
        self.enter()
        self.theirs = self.spawn_theirs(size)

    def enter(self):
        esper.switch_world(self.context)

    def close(self):
        self.world.close()
        esper.switch_world("default")
        esper.delete_world(self.context)

    def spawn_ours(self, size):
        x, y = self.rng.uniform(0, 32 * (SIDE - 1), (2, size))
        parts = Velocity(60, 0), Sprite(PICTURE), Body((20, 12), blocks=False)
        return self.world.spawn_many(*parts, position={"x": x, "y": y})

    def spawn_theirs(self, size):
        return [
            esper.create_entity(
                plain.Position(x, y),
                plain.Velocity(60.0, 0.0),
                plain.Direction(),
                plain.GridCell(),
                plain.Sprite(PICTURE),
                plain.Body(10.0, 6.0, False),
            )
            for x, y in self.rng.uniform(0, 32 * (SIDE - 1), (size, 2)).tolist()
        ]

    def pick(self, living, size):
        """Take some out of a list of entities, at random."""
        picked = []
        for share in self.rng.random(size).tolist():
            index = int(share * len(living))
            living[index], living[-1] = living[-1], living[index]
            picked.append(living.pop())
        return picked

    def churn_ours(self, size):
        for entity in self.pick(self.ours, size):
            self.world.despawn(entity)
        self.ours += self.spawn_ours(size)
        self.world.step()

    def churn_theirs(self, size):
        for entity in self.pick(self.theirs, size):
            esper.delete_entity(entity)
        self.theirs += self.spawn_theirs(size)
        esper.process(DT)

    def through_arrays(self):
        with self.world.arrays(Position, Velocity) as (position, velocity):
            position.x += velocity.x * DT

    def through_each(self):
        self.world.each(drift)

    def through_query(self, dt=DT):
        for _, (position, velocity) in self.world.query(Position, Velocity):
            position.x += velocity.x * dt

    def through_esper(self, dt=DT):
        for _, (position, velocity) in esper.get_components(plain.Position, plain.Velocity):
            position.x += velocity.x * dt

    def case(self, name, ours, theirs, target, check=None):
        size = len(self.ours)
        return Case(f"{name}, {size:,}", ours, Way(theirs, self.enter), target, check=check)

    def moving(self, name, ours, target, theirs=None):
        """A case whose check is that one more run of each side adds a pixel to x."""

        def check():
            position = self.world.get(self.ours[-1], Position)
            before = position.x
            ours()
            assert abs(position.x - before - 1) < 1e-6
            self.enter()
            position = esper.component_for_entity(self.theirs[-1], plain.Position)
            before = position.x
            self.through_esper()
            assert abs(position.x - before - 1) < 1e-6

        return self.case(name, ours, theirs or self.through_esper, target, check)


def drift(position: Position, velocity: Velocity, dt: float):
    position.x += velocity.x * dt


class Drift(esper.Processor):
    def process(self, dt):
        for _, (position, velocity) in esper.get_components(plain.Position, plain.Velocity):
            position.x += velocity.x * dt
            position.y += velocity.y * dt


def spawning(size, target):
    pair = Pair(0)

    def renew():
        nonlocal pair
        pair.close()
        pair = Pair(0)

    def check():
        renew()
        assert len(pair.spawn_theirs(size)) == len(pair.spawn_ours(size)) == size
        pair.close()

    ours = Way(lambda: pair.spawn_ours(size), renew)
    theirs = Way(lambda: pair.spawn_theirs(size), renew)
    return Case(f"spawn_many, {size:,}", ours, theirs, target, check=check)


def own_components(pair, target):
    for entity in pair.ours:
        pair.world.add(entity, Hunger(), Appetite())
    pair.enter()
    for entity in pair.theirs:
        esper.add_component(entity, Hunger())
        esper.add_component(entity, Appetite())

    def loop(query, dt=DT):
        for _, (hunger, appetite) in query(Hunger, Appetite):
            hunger.level += appetite.rate * dt

    def check():
        assert pair.world.get(pair.ours[-1], Hunger).level > 0

    ours, theirs = lambda: loop(pair.world.query), lambda: loop(esper.get_components)
    return pair.case("loop over unpacked components", ours, theirs, target, check)


def ways_in(size):
    def target(ratio):
        """The targets are set for 100,000. With fewer, the aim is not to be slower."""
        return ratio if size == 100_000 else min(ratio, 1)

    yield spawning(size, target(1.5))
    pair = Pair(size)

    def spawn_then_query():
        pair.world.spawn(Position(), Velocity())
        pair.through_query()

    def spawn_then_loop():
        esper.create_entity(plain.Position(0.0, 0.0), plain.Velocity(0.0, 0.0))
        pair.through_esper()

    yield pair.moving("arrays", pair.through_arrays, target(15))
    yield pair.moving("each", pair.through_each, target(25))
    yield pair.moving("loop over query", pair.through_query, 1 / 8)
    if size > 100:  # A thousand runs would outgrow the smallest population.
        yield pair.moving("that loop after one spawn", spawn_then_query, target(2), spawn_then_loop)
    pair.close()

    pair = Pair(size)
    yield own_components(pair, 0.8)
    pair.close()

    pair = Pair(size)
    esper.add_processor(Drift())
    share = size // 100

    def check():
        assert len(list(pair.world.query(Position))) == size < max(pair.ours)

    ours, theirs = lambda: pair.churn_ours(share), lambda: pair.churn_theirs(share)
    yield pair.case("despawn 1%, spawn 1%, step", ours, theirs, target(10), check)
    for _ in range(5):
        pair.churn_ours(size // 5)
        pair.enter()
        pair.churn_theirs(size // 5)
    yield pair.moving("arrays, scattered rows", pair.through_arrays, target(15))
    yield pair.moving("each, scattered rows", pair.through_each, target(25))
    pair.close()


def cases():
    for size in (100_000, 10_000, 100):
        yield from ways_in(size)
