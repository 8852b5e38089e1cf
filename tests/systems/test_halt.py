import pytest

from ecs_tiles import TileMap, World
from ecs_tiles.components import Chase, Course, Patrol, Sent, Steered, Velocity, Wander
from ecs_tiles.systems import HaltSystem


def walking(behaviour):
    world = World(TileMap.blank(9, 9))
    world.spawn(at=(8, 8), name="hero")
    unit = world.spawn(behaviour, at=(4, 4))
    world.step(2)
    assert world.get(unit, Velocity) != Velocity(0, 0)
    return world, unit


@pytest.mark.parametrize("behaviour", [Wander(), Chase("hero"), Patrol([(0, 0)]), Sent((0, 0))])
def test_a_unit_stops_when_its_behaviour_is_removed(behaviour):
    world, unit = walking(behaviour)
    world.remove(unit, type(behaviour))
    world.step()
    assert (world.get(unit, Velocity), world.has(unit, Steered)) == (Velocity(0, 0), False)


def test_a_velocity_that_the_game_has_set_since_is_left_alone():
    world, unit = walking(Wander())
    world.remove(unit, Wander)
    world.add(unit, Velocity(5, 0))
    world.system(HaltSystem).process(1 / 60)
    assert world.get(unit, Velocity) == Velocity(5, 0)


def test_a_new_behaviour_inherits_no_plan_from_one_that_was_removed():
    world, unit = walking(Patrol([(0, 0)]))
    world.remove(unit, Patrol)
    world.step()
    world.add(unit, Patrol([(0, 0)]))
    assert world.get(unit, Course) == Course()
