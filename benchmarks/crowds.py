"""Crowds of round 16 px bodies on 32 px tiles, beside pymunk."""

from time import perf_counter

import numpy as np
import pymunk

from benchmarks.timing import Way
from ecs_tiles import TileMap, World
from ecs_tiles.components import Body, Chase, Position, Sent, Shape, Velocity, Wander

PEER = "pymunk"
SPEED, DT = 120, 1 / 60


def soldier():
    return Body((16, 16), shape=Shape.ROUND, mass=1)


def places(world):
    with world.arrays(Position, Body) as (at, _):
        return np.column_stack([at.x, at.y])


def pressed(count=10_000):
    """pymunk starts from our crowd as it has settled, and only its `step` is timed."""
    world, rng = World(TileMap.blank(128, 128)), np.random.default_rng(1)
    cells = rng.choice(np.argwhere(~world.map.solid), count, replace=False)
    world.spawn_many(Chase(world.spawn(at=(64, 64)), SPEED), soldier(), at=cells)
    world.step(900)

    space, bodies = pymunk.Space(), []
    space.use_spatial_hash(16, 10 * count)
    for place in places(world).tolist():
        bodies.append(body := pymunk.Body(1, float("inf")))
        body.position = place
        space.add(body, pymunk.Circle(body, 8))

    def steer():
        for body in bodies:
            body.velocity += ((2048, 2048) - body.position).normalized() * (SPEED / 20)

    def check():
        theirs = np.array([body.position for body in bodies])
        for crowd in places(world), theirs:
            assert 450 < np.median(np.hypot(*(crowd - 2048).T)) < 700

    peer = Way(lambda: space.step(DT), before=steer)
    return f"{count:,} chasers pressed round a point", world.step, peer, 12, PEER, check


def order(count=500):
    """The order and the tick that plans it, beside the time that a frame has."""
    world = World(TileMap.blank(80, 50))
    world.map.solid[:23, 40] = world.map.solid[27:, 40] = True
    units = world.spawn_many(soldier(), at=[(15 + n // 25, 13 + n % 25) for n in range(count)])
    goals = iter(np.random.default_rng(1).integers(45, 50, (10**5, 2)).tolist())

    def halt():
        for unit, _ in world.query(Sent):
            world.remove(unit, Sent)
        world.step()

    def send():
        world.send(units, next(goals))
        world.step()

    def check():
        assert all(velocity.x > 0 for _, (velocity,) in world.query(Velocity))

    return f"an order to {count}", Way(send, before=halt), wait_a_frame, 1, "a frame", check


def wait_a_frame():
    end = perf_counter() + DT
    while perf_counter() < end:
        pass


def hunt(own_targets, count=500):
    world, rng = World(TileMap.blank(128, 128), seed=1), np.random.default_rng(1)
    world.map.solid = rng.random((128, 128)) < 0.1
    cells = rng.choice(np.argwhere(~world.map.solid.T), 2 * count, replace=False)
    prey = world.spawn_many(Wander(60), Body(blocks=False), at=cells[:count])
    targets = prey if own_targets else prey[0]
    world.spawn_many(Chase(speed=20), soldier(), at=cells[count:], chase={"target": targets})
    world.step(120)
    return world


def own_targets():
    world, twin = hunt(True), hunt(False)

    def check():
        assert np.mean([chase.quarry == chase.target for _, (chase,) in world.query(Chase)]) > 0.95

    return (
        "500 chasers, each with its own target",
        world.step,
        twin.step,
        0.2,
        "with one target",
        check,
    )


def cases():
    yield pressed()
    yield order()
    yield own_targets()
