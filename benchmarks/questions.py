"""Grid questions and events, beside numpy over everyone or a loop over esper."""

import functools
import timeit
from dataclasses import dataclass

import esper
import numpy as np

from ecs_tiles import EnteredCell, TileMap, World, component
from ecs_tiles.components import Lifetime, Position, Velocity
from ecs_tiles.systems import CellSystem, LifetimeSystem, MovementSystem

PEER = "numpy scan"
COUNT, TILE, DT = 100_000, 32, 1 / 60
REPEATS = 100
"""A question is asked this many times in one timed call."""


@dataclass(slots=True)
class Location:
    x: float
    y: float
    cell: tuple[int, int] | None = None


@dataclass(slots=True)
class Speed:
    x: float
    y: float


@dataclass(slots=True)
class Timer:
    seconds: float


@component(packed=True)
class Shrine:
    pass


@component
class Prey:
    pass


@component
class Relic:
    pass


def crowd(count, side=1024):
    """A world of walkers, their ids and their feet."""
    rng, world = np.random.default_rng(1), World(TileMap.blank(side, side, TILE))
    x, y = rng.uniform(0, (side - 1) * TILE, (2, count))
    angle = rng.uniform(0, 2 * np.pi, count)
    velocity = {"x": 90 * np.cos(angle), "y": 90 * np.sin(angle)}
    ids = world.spawn_many(position={"x": x, "y": y}, velocity=velocity)
    return world, np.array(ids), x + TILE / 2, y + TILE / 2


def repeated(name, ours, peer):
    assert ours() == peer(), name
    ours, peer = (functools.partial(timeit.timeit, call, number=REPEATS) for call in (ours, peer))
    return f"{name}, {REPEATS} times", ours, peer, 1


def question_cases(count):
    """The peer has everyone's feet ready in numpy arrays, and a mask for each kind."""
    world, ids, xs, ys = crowd(count)
    x = y = 16_000.0
    every = {Velocity: 1, Shrine: count // 10, Prey: 2, Relic: count // 10}
    for kind, step in every.items():
        for entity in ids[::step].tolist() if kind is not Velocity else ():
            world.add(entity, kind())

    def nearest(step):
        return int(ids[::step][((xs[::step] - x) ** 2 + (ys[::step] - y) ** 2).argmin()])

    yield repeated(
        f"in_rect of a screen, {count:,} units",
        lambda: world.grid.in_rect(x, y, 1280, 720),
        lambda: ids[(xs >= x) & (xs < x + 1280) & (ys >= y) & (ys < y + 720)].tolist(),
    )
    yield repeated(
        f"in_radius of 5 tiles, {count:,} units",
        lambda: world.grid.in_radius(x, y, 160),
        lambda: ids[(xs - x) ** 2 + (ys - y) ** 2 <= 160**2].tolist(),
    )
    for kind, step in every.items() if count == COUNT else ():
        packing = "packed" if kind in (Velocity, Shrine) else "plain"
        yield repeated(
            f"nearest of {count // step:,} {packing}",
            lambda kind=kind: world.grid.nearest((x, y), kind),
            functools.partial(nearest, step),
        )


def in_esper(name, world, *makers):
    """Copy a world's walkers to plain esper, and give a function that lists them."""
    walkers = [(p.x, p.y, v.x, v.y) for _, (p, v) in world.query(Position, Velocity)]
    esper.switch_world(name)
    for x, y, speed_x, speed_y in walkers:
        esper.create_entity(Location(x, y), Speed(speed_x, speed_y), *(make() for make in makers))
    return lambda *kinds: (esper.switch_world(name), esper.get_components(*kinds))[1]


def cell_case():
    world, _, _, _ = crowd(COUNT)
    query, heard, heard_by_peer = in_esper("cells", world), [], []
    world.on(EnteredCell, heard.append)
    world.step()

    def ours():
        heard.clear()
        world.system(MovementSystem).process(DT)
        world.system(CellSystem).process(DT)

    def peer():
        heard_by_peer.clear()
        for entity, (pos, vel) in query(Location, Speed):
            pos.x += vel.x * DT
            pos.y += vel.y * DT
            if (cell := (int(pos.x / TILE + 0.5), int(pos.y / TILE + 0.5))) != pos.cell:
                pos.cell = cell
                heard_by_peer.append((entity, cell))

    for call in (peer, peer, ours):
        call()
    assert 0.99 < len(heard) / len(heard_by_peer) < 1.01
    return "moving 100,000 with EnteredCell heard", ours, peer, 1, "esper"


def lifetime_case():
    world, ids, _, _ = crowd(COUNT)
    query = in_esper("lifetimes", world, lambda: Timer(1e6))
    for entity in ids.tolist():
        world.add(entity, Lifetime(1e6))

    def peer():
        for entity, (timer,) in query(Timer):
            timer.seconds -= DT
            if timer.seconds <= 0:
                esper.delete_entity(entity)

    def ours():
        world.system(LifetimeSystem).process(DT)

    def check():
        assert all(lifetime.seconds < 1e6 for _, (lifetime,) in world.query(Lifetime))
        assert all(timer.seconds < 1e6 for _, (timer,) in query(Timer))

    return "100,000 lifetimes", ours, peer, 1, "esper", check


def cases():
    yield from question_cases(COUNT)
    yield from question_cases(100)
    yield cell_case()
    yield lifetime_case()
