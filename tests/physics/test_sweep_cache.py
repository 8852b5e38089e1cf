"""Coasting is only a short cut: a world that sweeps every unit every tick ends up the same."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ecs_tiles import TileMap, World
from ecs_tiles.components import Body, Direction, Position, Velocity
from ecs_tiles.jit import threads

COUNT = 60


def play(seed, tile_size, sweep_always, ticks=120):
    rng = np.random.default_rng(seed)
    world = World(TileMap.blank(14, 12, tile_size))
    world.map.solid = rng.random((12, 14)) < 0.15
    bodies = {
        "size": rng.uniform(0, 1.1, (COUNT, 2)) * tile_size,
        "blocks": rng.random(COUNT) < 0.6,
    }
    cells = rng.uniform(0, 11, (COUNT, 2)).round(seed % 2)
    units = world.spawn_many(Velocity(), Direction(), at=cells, body=bodies)
    history = []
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
        if sweep_always:
            world.placement.call_off_plans()
        world.step()
        trails, facings = world.placement.trails.records, world.entities.table(Direction).records
        history.append((trails[: COUNT + 1].tolist(), facings[: COUNT + 1].tolist()))
    return history, int((world.placement.plans.records["until"] > world.placement.now).sum())


@given(st.integers(0, 2**32), st.sampled_from([(32, 32), (30, 18), (7, 21)]))
def test_coasting_changes_nothing(seed, tile_size):
    assert play(seed, tile_size, False)[0] == play(seed, tile_size, True)[0]


def test_most_units_do_coast():
    assert play(1, (32, 32), False)[1] > COUNT / 3


def test_a_second_core_changes_nothing(monkeypatch):
    alone = play(2, (32, 32), False)
    monkeypatch.setattr(threads, "LEAST_WORK", 0)
    assert play(2, (32, 32), False) == alone
