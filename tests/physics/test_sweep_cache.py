"""The sweep cache is only a short cut: sweeping every unit in every tick ends the same."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shaped_maps import box, polygon, shaped, with_tiles

from ecs_tiles import TileMap, World
from ecs_tiles.components import Body, Direction, Position, Shape, Velocity
from ecs_tiles.jit import threads
from ecs_tiles.physics.movers import Gait, LastMove, SweepCache
from ecs_tiles.testing import run
from ecs_tiles.world import engine_of

COUNT = 60


def play(seed, tile_size, sweep_always, everything=False, ticks=120):
    rng = np.random.default_rng(seed)
    if everything:
        slope, ledge = polygon((0, 0), (0, 20), (9, 20)), shaped(one_way="down")
        gids = rng.integers(1, 4, (12, 14)) * (rng.random((12, 14)) < 0.06)
        tiles = with_tiles(gids, shaped(slope), shaped(box(2, 2, 9, 3)), ledge, tile=tile_size)
    world = World(tiles if everything else TileMap.blank(14, 12, tile_size))
    world.map.solid |= rng.random((12, 14)) < 0.15
    bodies = {
        "size": rng.uniform(0, 1.1, (COUNT, 2)) * tile_size,
        "blocks": rng.random(COUNT) < 0.6,
    }
    if everything:
        bodies["size"][:3] *= 3
        bodies["shape"] = rng.choice(Shape, COUNT, p=[0.9, 0.05, 0.05])
        bodies["mass"] = rng.integers(0, 2, COUNT)
    cells = rng.uniform(0, 11, (COUNT, 2)).round(seed % 2)
    units = world.spawn_many(Velocity(), Direction(), at=cells, body=bodies)
    history, entities = [], engine_of(world).entities
    for tick in range(ticks):
        someone = units[rng.integers(COUNT)]
        match rng.integers(40) if tick else 0:
            case 0:
                with world.arrays(Velocity) as (velocity,):
                    speeds = rng.choice([0, 30, 60, 97.3], (2, COUNT))
                    velocity.x, velocity.y = speeds * rng.choice([-1, 1], (2, COUNT))
            case 1 | 2 | 3:
                world.map.solid[rng.integers(12), rng.integers(14)] ^= True
            case 4:
                world.get(someone, Position).x += 7
            case 5:
                world.get(someone, Direction).facing = 0
            case 6:
                world.add(someone, Body((5, 5), blocks=False))
            case 7 if world.has(someone, Body):
                world.remove(someone, Body)
            case 8 | 9 if everything:
                world.push(someone, *rng.uniform(-300, 300, 2))
            case 10 if everything:
                world.map.set_tile("Ground", rng.integers(14), rng.integers(12), rng.integers(4))
            case 11 if everything:
                world.map.set_obstacle(rng.integers(14), rng.integers(12), "wall")
        if sweep_always:
            entities.side_table(SweepCache).wipe(slice(None))
        world.step()
        moves, facings = entities.side_table(LastMove).records, entities.table(Direction).records
        gaits = entities.side_table(Gait).records
        history.append([each[: COUNT + 1].tolist() for each in (moves, facings, gaits)])
    until = entities.side_table(SweepCache).records["until"]
    return history, np.count_nonzero(until > until[until > 0].min(initial=2**62))


@given(st.integers(0, 2**32), st.sampled_from([(32, 32), (30, 18), (7, 21)]), st.booleans())
def test_the_cache_changes_nothing(seed, tile_size, everything):
    cached, swept = (play(seed, tile_size, always, everything)[0] for always in (False, True))
    assert cached == swept


def test_most_units_use_the_cache():
    assert play(1, (32, 32), False)[1] > COUNT / 3


def test_a_second_core_changes_nothing(monkeypatch):
    alone = play(2, (32, 32), False)
    monkeypatch.setattr(threads, "LEAST_WORK", 0)
    assert play(2, (32, 32), False) == alone


def walking_right(side=9):
    """A Body 24 pixels wide that has walked from x = 20 to 23, and goes on at a pixel a tick."""
    world = World(TileMap.blank(side, side))
    unit = world.spawn(Position(20, 0), Velocity(60, 0), Body())
    world.step(3)
    return world, world.get(unit, Position)


def test_longer_ticks_do_not_carry_a_unit_into_a_wall():
    world, position = walking_right()
    world.map.solid[0, 2] = True
    world.step(2)
    run(world, ticks=3, dt=1)
    assert position.x == 36


@pytest.mark.parametrize("side", [9, 200], ids=["small map", "vast map"])
@pytest.mark.parametrize("kind", ["wall", "water"])
def test_a_new_obstacle_stops_a_unit_in_mid_stride(side, kind):
    world, position = walking_right(side)
    world.map.set_obstacle(2, 0, kind)
    world.step(20)
    assert position.x == 36
