"""Saves beside pickling the same entities in plain esper, with slotted dataclasses."""

import os
import pickle
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import esper
import numpy as np

from benchmarks.stacks import Direction, Position, Velocity
from benchmarks.timing import Case, Way
from ecs_tiles import TileMap, World, components, load_scene

PEER = "pickle"
_contexts = count()


@dataclass(slots=True)
class GridCell:
    col: int
    row: int
    index: int


@dataclass(slots=True)
class Body:
    size: tuple = (20.0, 12.0)
    blocks: bool = True


@dataclass(slots=True)
class Hunger:
    level: float = 0.0


class Pair:
    """The same walkers in a World and in a plain esper context."""

    def __init__(self, size, side, folder, hungry=False):
        rng = np.random.default_rng(1)
        (x, y), (vx, vy) = rng.uniform(0, (side - 1) * 32, (2, size)), rng.normal(0, 60, (2, size))
        self.side, self.ours, self.theirs = side, Path(folder, "ours"), Path(folder, "theirs")
        self.world = World(TileMap.blank(side, side))
        self.world.spawn_many(
            components.Direction(),
            components.Body((20, 12)),
            *[Hunger()] * hungry,
            position={"x": x, "y": y},
            velocity={"x": vx, "y": vy},
        )
        self.world.step()
        self.context = f"pickled {next(_contexts)}"
        kinds = components.Position, components.Velocity, components.GridCell
        units = [
            (Position(p.x, p.y), Velocity(v.x, v.y), GridCell(c.col, c.row, c.index))
            for _, (p, v, c) in self.world.query(*kinds)
        ]
        esper.switch_world(self.context)
        for unit in units:
            esper.create_entity(*unit, Direction(), Body(), *[Hunger()] * hungry)
        self.world.save(self.ours)
        self.dump()
        self.size, self.digest = size, self.world.digest()

    def check(self):
        """Each side holds what it saved."""
        assert self.world.digest() == self.digest
        esper.switch_world(self.context)
        assert len(esper.get_component(Position)) == self.size

    def dumps(self):
        esper.switch_world(self.context)
        units = list(map(esper.components_for_entity, esper.get_entities()))
        return pickle.dumps(units, pickle.HIGHEST_PROTOCOL)

    def loads(self, data):
        esper.switch_world(self.context)
        esper.clear_database()
        for unit in pickle.loads(data):
            esper.create_entity(*unit)

    def dump(self):
        with self.theirs.open("wb") as file:
            file.write(self.dumps())
            file.flush()
            os.fsync(file.fileno())

    def load(self):
        self.loads(self.theirs.read_bytes())

    def empty_ours(self):
        self.world.close()
        self.world = World(TileMap.blank(self.side, self.side))

    def empty_theirs(self):
        esper.switch_world(self.context)
        esper.clear_database()

    def close(self):
        self.world.close()
        esper.switch_world("default")
        esper.delete_world(self.context)


def large(folder, hungry):
    pair = Pair(100_000, 1024, folder, hungry)
    units, target = ("100,000 units", 3) if not hungry else ("100,000 with a plain component", 1)
    yield Case(f"save {units}", lambda: pair.world.save(pair.ours), pair.dump, target)
    yield Case(
        f"load {units} into an empty world",
        Way(lambda: pair.world.load(pair.ours), pair.empty_ours),
        Way(pair.load, pair.empty_theirs),
        target,
        check=pair.check,
    )
    yield Case(f"load {units} again", lambda: pair.world.load(pair.ours), pair.load, target)
    pair.close()


def small(folder):
    pair = Pair(1000, 64, folder)
    world, moment, data = pair.world, pair.world.snapshot(), pair.dumps()
    yield Case("snapshot 1,000 units", world.snapshot, pair.dumps, 3)
    yield Case("digest 1,000 units", world.digest, pair.dumps, 3)
    for name, change in (("a step", world.step), ("a despawn", lambda: world.despawn(500))):
        ours = Way(lambda: world.restore(moment), change)
        yield Case(
            f"restore 1,000 units after {name}", ours, lambda: pair.loads(data), 1, check=pair.check
        )
    pair.close()


def patched(folder):
    """Since the save, the type of every unit has changed its speed."""
    units, scene, path = (Path(folder, name) for name in ("units.toml", "scene.toml", "patched"))
    scene.write_text(f'units = "units.toml"\nmap.rows = {["." * 200] * 200}')
    units.write_text("[hen]\nbody = {}\nwander.speed = 30")
    before = load_scene(scene)
    before.spawn_many("hen", at=np.random.default_rng(1).integers(200, size=(10_000, 2)))
    before.step()
    before.save(path)
    units.write_text("[hen]\nbody = {}\nwander.speed = 40")
    after = load_scene(scene)

    def check():
        assert [wander.speed for _, (wander,) in after.query(components.Wander)] == [40] * 10_000

    ways = (lambda: after.load(path)), (lambda: before.load(path))
    yield Case("load 10,000 units after a patch", *ways, 0, "no patch", check)


def cases():
    with TemporaryDirectory() as folder:
        yield from small(folder)
        yield from patched(folder)
        yield from large(folder, hungry=False)
        yield from large(folder, hungry=True)
