"""An `arrays` block behaves as a view, whether its entities lie together or have holes between."""

import numpy as np
import pytest

from ecs_tiles import TileMap, World
from ecs_tiles.components import Body, Chase, Direction, Facing, Position, Velocity
from ecs_tiles.systems import MovementSystem
from ecs_tiles.testing import run


@pytest.fixture(params=["together", "with a hole", "outgrown"])
def scene(request):
    """A world with two units at x = 10 and 20, and something to do first inside a block."""
    world = World(TileMap.blank(50, 5), dt=1)
    first, spare, second = (world.spawn(Position(x, 0), Direction()) for x in (10, 20, 20))
    if request.param == "with a hole":
        world.despawn(spare)
    else:
        world.despawn(second)
        second = spare
    world.step()
    grow = request.param == "outgrown"
    return world, first, second, lambda: world.spawn_many(Velocity(), count=500 * grow)


def xs(world):
    return [position.x for _, (position,) in world.query(Position)]


def test_a_later_teleport_wins_and_shows_in_the_array(scene):
    world, _, second, grow = scene
    with world.arrays(Position) as (position,):
        position.x += 100
        grow()
        world.move_to(second, 5, 0)
        assert position.x.tolist() == [110, 5]
        position.x += 1
    assert xs(world) == [111, 6]


def test_handles_and_arrays_see_each_others_writes_at_once(scene):
    world, first, second, grow = scene
    with world.arrays(Position, Direction) as (position, direction):
        x, facing = position.x, direction.facing
        grow()
        x[0], facing[1] = 70, Facing.LEFT
        assert (world.get(first, Position).x, world.get(second, Direction).facing) == (70, 3)
        world.get(first, Position).x += 1
        world.get(second, Direction).facing = Facing.UP
        assert (x.tolist(), facing.tolist()) == ([71, 20], [2, 0])
        x[0] = 10  # Back to what it was as the block began.
    assert xs(world) == [10, 20]


def double(position: Position):
    position.x *= 2


def test_each_and_systems_take_their_turn_between_writes(scene):
    world, first, _, grow = scene
    world.add(first, Velocity(3, 0))
    with world.arrays(Position) as (position,):
        position.x += 1
        grow()
        world.each(double)
        position.x += 1
        run(world, MovementSystem)
        position.x += 1
    assert xs(world) == [27, 44]


def test_two_blocks_on_one_field_lose_no_write(scene):
    world, _, _, grow = scene
    with world.arrays(Position) as (one,), world.arrays(Position) as (other,):
        assert one.x.tolist() == other.x.tolist()
        grow()
        one.x += 1
        other.x *= 2
        one.x += 1
    assert xs(world) == [23, 43]


def test_a_component_that_leaves_or_comes_in_the_block_has_its_latest_value(scene):
    world, first, second, grow = scene
    with world.arrays(Position) as (position,):
        position.x += 1
        grow()
        assert world.remove(first, Position).x == 11
        world.add(second, Position(300, 0))
        position.x += 1
    assert xs(world) == [301]


def test_a_digest_in_the_block_has_its_writes(scene):
    world, _, _, _ = scene
    with world.arrays(Position) as (position,):
        position.x += 1
        inside = world.digest()
    assert inside == world.digest()


def test_a_body_that_grows_in_a_block_is_stopped_sooner():
    world = World(TileMap.from_ascii("....#"))
    unit = world.spawn(Body((2, 2)), Velocity(60, 0), at=(0, 0))
    world.step(97)
    with world.arrays(Body) as (body,):
        body.size[:] = 28
    world.step(60)
    assert world.get(unit, Position).x == 98


def test_arrays_are_read_only_after_their_block(scene):
    world, *_ = scene
    with world.arrays(Position) as (position,):
        x = position.x
    with pytest.raises(ValueError, match="read-only"):
        x[0] = 99


def test_a_write_just_before_the_world_grows_is_still_a_teleport(scene):
    world, first, *_ = scene
    world.step(3)
    with world.arrays(Position) as (position,):
        position.x[0] = 5 * 32
        for _ in range(100):
            world.spawn(Velocity())
    world.step()
    assert world.grid.at(5, 0) == [first]


def test_a_write_reaches_its_unit_after_ticks_that_would_close_up_holes():
    world = World(TileMap.blank(9, 9))
    *crowd, survivor = world.spawn_many(Velocity(), count=200)
    for entity in crowd:
        world.despawn(entity)
    with world.arrays(Velocity) as (velocity,):
        world.step(20)
        velocity.x = 7
    assert world.get(survivor, Velocity).x == 7


def test_targets_are_assigned_in_bulk_and_names_are_left_alone():
    world = World(TileMap.blank(4, 4))
    units = [world.spawn(Chase(target)) for target in ("hero", 7, "hero")]
    for turn in range(100):  # Enough ids come and go for the old ones to be freed.
        with world.arrays(Chase) as (chase,):
            chase.target = np.where([False, True, True], [0, 100 + turn, 300 + turn], chase.target)
            assert chase.target.tolist() == [-1, 100 + turn, 300 + turn]
        world.step()
    assert [world.get(unit, Chase).target for unit in units] == ["hero", 199, 399]
    with world.arrays(Chase) as (chase,):
        with pytest.raises(ValueError, match=r"Chase\.target cannot be -1"):
            chase.target = -1
        with pytest.raises(TypeError):
            chase.target = 1.5
