"""Whole ticks of crowds: chasers beside one tcod search, the others beside their movement alone."""

import numpy as np
import tcod.path

from benchmarks.timing import Way
from ecs_tiles import TileMap, World
from ecs_tiles.components import Body, Chase, Patrol, Velocity, Wander
from ecs_tiles.systems import MovementSystem, PatrolSystem, WanderSystem

PEER = "tcod"
UNREACHED = np.iinfo(np.int32).max


def scene(side, walls, count):
    """A world with scattered walls, and `count` different open cells in it."""
    rng, tiles = np.random.default_rng(1), TileMap.blank(side, side)
    tiles.solid = rng.random((side, side)) < walls
    tiles.solid[side // 2] = False
    cells = np.argwhere(~tiles.solid.T)
    return World(tiles, seed=1), rng.choice(cells[cells[:, 1] != side // 2], count, replace=False)


def chasers(blocks):
    world, cells = scene(256, 0.2, 10_000)
    beat = Patrol([(20, 128), (235, 128)], speed=240)
    world.spawn(beat, Body(blocks=False), at=(128, 128), name="hero")
    world.spawn_many(Chase("hero", speed=90), Body((20, 12), blocks), at=cells)
    world.step(60)
    weights = (~world.map.solid).astype(np.int8)
    distances = np.empty(weights.shape, np.int32)

    def peer():
        distances.fill(UNREACHED)
        distances[128, 128] = 0
        tcod.path.dijkstra2d(distances, weights, 1, 0, out=distances)

    def check():
        assert np.mean([chase.quarry == 1 for _, (chase,) in world.query(Chase)]) > 0.9
        assert np.mean(distances < UNREACHED) > 0.7

    name = f"10,000 chasers{', blocking' * blocks}, beside one search"
    return name, world.step, peer, 2, PEER, check


def beside_movement(name, populate, behaviour, target):
    """The peer is a twin world, of whose ticks only the movement is timed."""
    world, twin = populate(), populate()
    world.step(120)
    twin.step(120)

    def steer():
        twin.clock.tick += 1
        twin.system(behaviour).process(twin.clock.dt)

    move = Way(lambda: twin.system(MovementSystem).process(twin.clock.dt), before=steer)

    def check():
        for each in (world, twin):
            with each.arrays(Velocity) as (velocity,):
                assert np.mean((velocity.x != 0) | (velocity.y != 0)) > 0.3

    return name, world.step, move, target, "movement alone", check


def wanderers():
    world, cells = scene(1024, 0.1, 100_000)
    world.spawn_many(Wander(70), Body((20, 12)), at=cells)
    return world


def patrollers():
    world, _ = scene(256, 0.1, 0)
    routes = np.argwhere(~world.map.solid.T)[::50]
    for index in range(10_000):
        start = routes[index % (len(routes) - 1) :][:2].tolist()
        world.spawn(Patrol(start), Body((20, 12), blocks=False), at=tuple(start[index % 2]))
    return world


def cases():
    """Each is (name, ours, peer, the least ratio of the peer's time to ours)."""
    return [
        chasers(blocks=False),
        chasers(blocks=True),
        beside_movement("100,000 wanderers", wanderers, WanderSystem, 0.5),
        beside_movement("10,000 patrollers", patrollers, PatrolSystem, 0),
    ]
