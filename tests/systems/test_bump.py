import pytest

from ecs_tiles import Bumped, TileMap, World
from ecs_tiles.components import Body, TileStep, Velocity


def scene(rows):
    world, heard = World(TileMap.from_ascii(rows)), []
    world.on(Bumped, heard.append)
    return world, heard


@pytest.mark.parametrize("gait", [(), (TileStep,)])
def test_pushing_at_a_wall_is_one_bump_until_the_unit_lets_go(gait):
    world, heard = scene("..#")
    unit = world.spawn(Body(), Velocity(120, 0), *(kind() for kind in gait), at=(0, 0))
    world.step(60)
    assert heard == [Bumped(unit, (2, 0), None)]
    for speed in (0, 120):
        world.get(unit, Velocity).x = speed
        world.step(2)
    assert heard == [Bumped(unit, (2, 0), None)] * 2


def test_a_corner_is_two_bumps_and_the_edge_of_the_map_is_none():
    world, heard = scene(".#.\n#..")
    unit = world.spawn(Body(), Velocity(600, 600), at=(0, 0))
    world.spawn(Body(), Velocity(600, 600), at=(2, 1))
    world.step(9)
    assert heard == [Bumped(unit, (1, 0), None), Bumped(unit, (0, 1), None)]


def test_the_unit_in_the_way_is_the_one_that_blocks():
    world, heard = scene("....")
    world.spawn(Body(blocks=False), at=(2, 0))
    guard, unit = world.spawn(Body(), at=(2, 0)), world.spawn(Body(), Velocity(99, 0), at=(0, 0))
    world.step(60)
    assert heard == [Bumped(unit, (2, 0), guard)]


def test_the_loser_of_a_cell_bumps_the_unit_that_reserved_it():
    world, heard = scene("...")
    winner = world.spawn(Body(), TileStep(), Velocity(60, 0), at=(0, 0))
    loser = world.spawn(Body(), TileStep(), Velocity(-60, 0), at=(2, 0))
    world.step(25)
    assert heard == [Bumped(loser, (0, 0), winner)]


def test_a_unit_that_has_moved_on_in_the_same_tick_is_still_named():
    world, heard = scene("...")
    unit = world.spawn(Body(), Velocity(60, 0), at=(0, 0))
    leader = world.spawn(Body(), Velocity(1920, 0), at=(1, 0))
    world.step()
    assert heard == [Bumped(unit, (2, 0), leader)]
