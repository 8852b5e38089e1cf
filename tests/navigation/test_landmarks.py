import numpy as np
import pytest

from ecs_tiles import Arrived, SendFailed, TileMap, World
from ecs_tiles.components import Body, Course, TileStep

SIDE, SPEED = 64, 960


def hairpins():
    """Three walls, each open at one end, and a closed room in the first corner."""
    world = World(TileMap.blank(SIDE, SIDE))
    solid = world.map.solid
    solid[:-2, 16] = solid[2:, 32] = solid[:-2, 48] = solid[3, :4] = solid[:4, 3] = True
    return world


@pytest.mark.slow_uncompiled
@pytest.mark.parametrize("tiled", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_a_winding_way_is_at_most_a_tenth_too_long(seed, tiled):
    world, rng, arrived = hairpins(), np.random.default_rng(seed), []
    start, goal = (8, int(rng.integers(40))), (56, int(rng.integers(40)))
    shortest = world.distance_field(goal, diagonal=not tiled)[start[1], start[0]]
    unit = world.spawn(Body(), *[TileStep()] * tiled, at=start)
    world.on(Arrived, arrived.append)
    world.send(unit, goal, SPEED / 4)
    world.step()
    assert world.get(unit, Course).winding
    world.step(int(1.1 * shortest * 32 / (SPEED / 4) * 60))
    assert arrived == [Arrived(unit, goal)]


def test_a_new_gap_is_used_and_a_closed_room_is_unreachable():
    world, heard = hairpins(), []
    walker, other = world.spawn(Body(), at=(8, 8)), world.spawn(Body(), at=(56, 40))
    world.on(Arrived, heard.append)
    world.on(SendFailed, heard.append)
    world.send(walker, (56, 8), SPEED)
    world.send(other, (1, 1), SPEED)
    world.step(2)
    world.map.solid[8, 16:] = False
    world.step(2 * (48 + 30))
    assert heard == [SendFailed(other, (1, 1), "unreachable"), Arrived(walker, (56, 8))]


@pytest.mark.slow_uncompiled
def test_a_load_that_has_no_landmarks_yet_goes_the_same_ways():
    world, twin = hairpins(), hairpins()
    for row in range(5, 45, 4):
        world.send(world.spawn(Body(), at=(8, row)), (56, row), SPEED)
    world.step(60)
    twin.restore(world.snapshot())
    world.step(200)
    twin.step(200)
    assert twin.digest() == world.digest()
