"""Units that are sent from, or past, places where a straight line misleads."""

import pytest
from shaped_maps import box, shaped, with_objects, with_tiles

from ecs_tiles import Arrived, SendFailed, TileMap, World
from ecs_tiles.components import Body, Position, Velocity
from ecs_tiles.testing import collect, until


def arrives(world, unit, goal, speed=120):
    endings = collect(world, Arrived, SendFailed)
    world.send(unit, goal, speed)
    until(world, lambda: endings, limit=600)
    return endings == [Arrived(unit, goal)]


def test_a_unit_gets_out_of_a_nook_that_it_walked_into():
    rocks = box(121, 106, 20, 20), box(74, 104, 20, 20, shape="ellipse")
    world = World(with_objects(*rocks, size=(8, 8)))
    unit = world.spawn(Body(), Position(90, 224), Velocity(0, -120))
    world.step(67)
    assert arrives(world, unit, (0, 0))


@pytest.mark.parametrize("side, speed", [(32, 120), (30, 300), (24, 1000)])
def test_a_unit_does_not_cut_the_corner_of_a_ledge(side, speed):
    tiles = with_tiles([[1, 0, 0], [0, 2, 0]], shaped(solid=True), shaped(one_way="left"))
    world = World(tiles)
    assert arrives(world, world.spawn(Body((side, side)), at=(2, 0)), (0, 1), speed)


@pytest.mark.parametrize("speed", [900, 1800, 20_000])
def test_a_fast_unit_gets_round_a_thin_fence(speed):
    world = World(with_objects(box(109, 54, 40, 4), size=(5, 5)))
    assert arrives(world, world.spawn(Body((20, 12)), at=(2, 1)), (4, 3), speed)


def test_a_unit_that_the_game_holds_still_is_not_blocked():
    world = World(TileMap.blank(6, 1), dt=0.1)
    unit, endings = world.spawn(Body(), at=(0, 0)), collect(world, Arrived, SendFailed)

    def stun(world, dt):
        if world.clock.time < 40:
            world.get(unit, Velocity).x = 0

    world.add_system(stun)
    world.send(unit, (5, 0))
    world.step(390)
    assert endings == []
    world.step(50)
    assert endings == [Arrived(unit, (5, 0))]
