import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecs_tiles import TileMap, World
from ecs_tiles.components import Body, Direction, Facing, GridCell, Position, TileStep, Velocity
from ecs_tiles.systems import MovementSystem
from ecs_tiles.testing import run, scene

OPEN = "\n".join(["........"] * 5)


def place(world, entity):
    position = world.get(entity, Position)
    return position.x, position.y


def walker(world, at, velocity, *more, size=(20, 12), **body):
    return world.spawn(Velocity(*velocity), Direction(), Body(size, **body), *more, at=at)


# Clamp and grid


@pytest.mark.parametrize(
    "velocity, end", [((-1e9, -1e9), (0, 0)), ((1e308, 1e308), (7 * 30, 4 * 18))]
)
@pytest.mark.filterwarnings("ignore:overflow")  # numpy warns of it where kernels run uncompiled.
def test_walking_is_clamped_on_each_axis_by_its_own_tile_size(velocity, end):
    world = scene(OPEN, tile_size=(30, 18))
    unit = world.spawn(Position(40, 40), Velocity(*velocity))
    run(world, MovementSystem, dt=100)
    assert place(world, unit) == end


def test_a_teleport_is_clamped_and_registered_even_without_velocity():
    world = scene(OPEN)
    unit = world.spawn(Position(-5, 999))
    assert world.get(unit, GridCell).index == -1
    run(world, MovementSystem)
    assert (place(world, unit), world.get(unit, GridCell)) == ((0, 128), GridCell(0, 4, 32))
    world.get(unit, Position).x = 70
    run(world, MovementSystem)
    assert (world.grid.at(0, 4), world.grid.at(2, 4)) == ([], [unit])


@pytest.mark.parametrize("x, col", [(15.99, 0), (16, 1), (47.99, 1), (48, 2), (127.99999, 4)])
def test_the_cell_is_the_tile_under_the_feet(x, col):
    world = scene(OPEN)
    unit = world.spawn(Position(x, 64))
    run(world, MovementSystem)
    assert world.get(unit, GridCell) == GridCell(col, 2, 2 * 8 + col)


def test_one_leaving_a_cell_never_erases_another():
    world = scene(OPEN)
    first, second, third = (world.spawn(Position(32, 32), Velocity(vx, 0)) for vx in (0, 32, 0))
    run(world, MovementSystem, dt=1)
    assert (world.grid.at(1, 1), world.grid.at(2, 1)) == ([first, third], [second])


def test_slow_walks_cover_equal_distances_both_ways():
    world = scene(OPEN)
    right, left = (world.spawn(Position(100, 0), Velocity(vx, 0)) for vx in (1, -1))
    run(world, MovementSystem, 120)
    assert (place(world, right)[0], place(world, left)[0]) == pytest.approx((102, 98))


@pytest.mark.parametrize("bad", [math.nan, math.inf])
@pytest.mark.parametrize("kind, field", [(Position, "x"), (Velocity, "y"), (Body, "size")])
def test_a_number_that_is_not_finite_names_the_entity(bad, kind, field):
    world = scene(OPEN)
    walker(world, (0, 0), (0, 0))
    unit = walker(world, (1, 1), (1, 1))
    run(world, MovementSystem, 3)
    setattr(world.get(unit, kind), field, (bad, 1) if field == "size" else bad)
    with pytest.raises(ValueError, match=f"Entity {unit} has a number that is not finite"):
        run(world, MovementSystem)


# Facing


@pytest.mark.parametrize(
    "before, velocity, after",
    [
        (Facing.DOWN, (5, 4), Facing.RIGHT),
        (Facing.DOWN, (-5, 4), Facing.LEFT),
        (Facing.DOWN, (4, -5), Facing.UP),
        (Facing.UP, (4, 5), Facing.DOWN),
        (Facing.LEFT, (0, 0), Facing.LEFT),
        (Facing.DOWN, (5, 5), Facing.DOWN),
        (Facing.DOWN, (5.9, 5), Facing.DOWN),
        (Facing.LEFT, (-5, 5.9), Facing.LEFT),
        (Facing.UP, (5, 5.9), Facing.DOWN),
        (Facing.RIGHT, (5, 5), Facing.RIGHT),
        (Facing.UP, (-5, 5), Facing.LEFT),
    ],
)
def test_a_unit_faces_along_its_faster_axis_even_when_blocked(before, velocity, after):
    world = scene("###\n#.#\n###")
    unit = walker(world, (1, 1), velocity, size=(32, 32))
    world.get(unit, Direction).facing = before
    run(world, MovementSystem)
    assert (world.get(unit, Direction).facing, place(world, unit)) == (after, (32, 32))


def test_the_numbers_of_the_directions():
    assert [Facing.UP, Facing.RIGHT, Facing.DOWN, Facing.LEFT] == [0, 1, 2, 3]
    assert Direction().facing is Facing.DOWN


# Walls


@pytest.mark.parametrize("speed", [90, 3200, 1e12])
@pytest.mark.parametrize("dt", [1 / 60, 2])
@pytest.mark.parametrize("tile", [32, 30, 21])
def test_a_body_stops_touching_a_wall_at_any_speed(speed, dt, tile):
    world = scene("...#...", tile_size=tile)
    right, left = walker(world, (0, 0), (speed, 0)), walker(world, (6, 0), (-speed, 0))
    run(world, MovementSystem, 90, dt)
    assert (place(world, right)[0], place(world, left)[0]) == (2.5 * tile - 10, 3.5 * tile + 10)


def test_without_a_body_only_the_clamp_applies():
    world = scene("...#...")
    unit = world.spawn(Position(), Velocity(500, 0))
    run(world, MovementSystem, 60)
    assert place(world, unit) == (192, 0)


@pytest.mark.parametrize("tile", [8, 32])
def test_the_default_body_is_three_quarters_of_a_tile(tile):
    world = scene(".#", tile_size=tile)
    unit = world.spawn(Position(), Velocity(100, 0), Body())
    run(world, MovementSystem, 10)
    assert place(world, unit) == (tile / 8, 0)


def test_a_body_slides_along_a_wall():
    world = scene("....\n####")
    unit = walker(world, (0, 0), (60, 60))
    run(world, MovementSystem, 60)
    assert place(world, unit) == pytest.approx((60, 10))


def test_x_goes_before_y():
    world = scene("..\n.#")
    unit = walker(world, (0, 0), (32, 32))
    run(world, MovementSystem, dt=1)
    assert place(world, unit) == (32, 10)


@pytest.mark.parametrize("tile", [32, 30, 17])
def test_touching_is_not_overlap(tile):
    world = scene("#####\n.....\n#####", tile_size=tile)
    unit = walker(world, (0, 1), (70, 0), size=(tile, tile))
    run(world, MovementSystem, 200)
    assert place(world, unit) == (4 * tile, tile)


@pytest.mark.parametrize("offset, through", [(18, True), (-18, True), (18.5, False), (-19, False)])
def test_a_corner_overlapped_by_up_to_a_quarter_tile_is_eased_round(offset, through):
    # The doorway leaves a 12 px body 10 px of play, so 18 px off overlaps a corner by 8.
    sideways, upright = scene("..#..\n.....\n..#.."), scene("...\n...\n#.#\n...\n...")
    a = sideways.spawn(Position(0, 32 + offset), Velocity(90, 0), Body((20, 12)))
    b = upright.spawn(Position(32 + offset, 0), Velocity(0, 90), Body((12, 20)))
    run(sideways, MovementSystem, 120), run(upright, MovementSystem, 120)
    end = (128, 32 + math.copysign(10, offset)) if through else (38, 32 + offset)
    assert place(sideways, a) == place(upright, b)[::-1] == end


def test_a_flat_wall_eases_nobody():
    world = scene(".#\n.#\n.#")
    unit = world.spawn(Position(0, 42.5), Velocity(90, 0), Body((20, 12)))
    run(world, MovementSystem, 30)
    assert place(world, unit) == (6, 42.5)


def test_a_unit_inside_a_wall_stays_put_until_it_walks_and_then_leaves_by_the_short_way():
    world = scene(".##.\n.##.")
    still, leaving = walker(world, (1, 0), (0, 0)), walker(world, (2, 0), (60, 0))
    digging = walker(world, (1, 1), (60, 0))
    run(world, MovementSystem, 60)
    assert [place(world, unit) for unit in (still, leaving, digging)] == [
        (32, 0),
        (96, 0),
        (6, 32),
    ]


def test_walls_can_change_at_any_time():
    world = scene(OPEN)
    unit = walker(world, (0, 0), (60, 0))
    run(world, MovementSystem, 2)
    world.map.solid[0, 1] = True
    run(world, MovementSystem, 20)
    assert place(world, unit) == (6, 0)
    world.map.solid[0, 1] = False
    run(world, MovementSystem)
    assert place(world, unit) == (7, 0)


@pytest.mark.parametrize(
    "crosses, start, end",
    [
        (["ground"], 0, 6),
        (["ground", "water"], 0, 102),
        (["water"], 1, 70),
        (["Ground", "water", "wall"], 0, 160),
    ],
)
def test_kinds_of_obstacle(crosses, start, end):
    world = scene("....#.")
    unit = walker(world, (start, 0), (500, 0), crosses=crosses)
    run(world, MovementSystem, dt=0)
    world.map.set_obstacle(1, 0, "water"), world.map.set_obstacle(2, 0, "water")
    run(world, MovementSystem, 60)
    assert place(world, unit) == (end, 0)


# Held cells


@pytest.mark.parametrize("speed", [90, 1e6])
def test_a_blocking_body_stops_at_the_centre_of_the_cell_before_a_held_one(speed):
    world = scene(OPEN)
    right, down = walker(world, (0, 3), (speed, 0)), walker(world, (4, 0), (0, speed))
    world.spawn(Body(), at=(4, 3))
    run(world, MovementSystem, 120)
    assert (place(world, right), place(world, down)) == ((96, 96), (128, 64))


@pytest.mark.parametrize("walker_blocks", [False, True])
def test_both_must_block(walker_blocks):
    world = scene(OPEN)
    unit = walker(world, (0, 0), (500, 0), blocks=walker_blocks)
    world.spawn(Body(blocks=not walker_blocks), at=(2, 0))
    run(world, MovementSystem, 60)
    assert place(world, unit) == (224, 0)


@pytest.mark.parametrize("free", ["despawn", "remove", "unblock", "teleport"])
def test_a_cell_is_free_once_its_holder_lets_go(free):
    world = scene(OPEN)
    unit, holder = walker(world, (0, 0), (60, 0)), world.spawn(Body(), at=(1, 0))
    run(world, MovementSystem, 5)
    assert place(world, unit) == (0, 0)
    match free:
        case "despawn":
            world.despawn(holder)
        case "remove":
            world.remove(holder, Body)
        case "unblock":
            world.get(holder, Body).blocks = False
        case "teleport":
            world.get(holder, Position).y = 64
    run(world, MovementSystem)
    assert place(world, unit) == (1, 0)


@pytest.mark.parametrize("older", [0, 2])
def test_the_lower_id_wins_a_contest(older):
    world = scene("...")
    filler = world.spawn(Position())
    first = walker(world, (older, 0), (32 * (1 - older), 0))
    world.despawn(filler)
    second = walker(world, (2 - older, 0), (32 * (older - 1), 0))
    run(world, MovementSystem, dt=1)
    assert (world.grid.at(1, 0), world.grid.at(2 - older, 0)) == ([first], [second])


@pytest.mark.parametrize("gap", [2, 3, 4])
def test_two_that_meet_head_on_end_a_tile_apart_on_the_centres_of_their_cells(gap):
    world = scene(OPEN)
    first, second = walker(world, (0, 0), (70, 0)), walker(world, (gap, 0), (-70, 0))
    for _ in range(90):
        before = place(world, second)[0]
        run(world, MovementSystem)
        assert abs(place(world, second)[0] - before) <= 70 / 60 + 1e-9
    assert (place(world, first)[0], place(world, second)[0]) == (gap // 2 * 32, gap // 2 * 32 + 32)


def test_move_to_registers_at_once_or_changes_nothing():
    world = scene("..#.")
    unit = walker(world, (0, 0), (0, 0))
    world.spawn(Body(), at=(1, 0))
    assert not world.move_to(unit, 32, 0)
    assert not world.move_to(unit, 80, 0)
    assert world.move_to(unit, 3, 0)
    assert world.move_to(unit, 500, -4)
    assert (place(world, unit), world.grid.at(3, 0), world.grid.at(0, 0)) == ((96, 0), [unit], [])


@given(st.integers(0, 2**32), st.sampled_from([16, 21, 30]), st.sampled_from([40, 200, 5000]))
def test_bodies_never_enter_walls_or_share_a_cell(seed, tile, speed):
    rng = np.random.default_rng(seed)
    world = World(TileMap.blank(9, 9, tile))
    world.map.solid = rng.random((9, 9)) < 0.25
    cells = rng.permutation(np.argwhere(~world.map.solid))[:12, ::-1]
    sizes = rng.uniform(2, tile, (12, 2))
    world.spawn_many(Velocity(), at=cells, body={"size": sizes})
    for _ in range(8):
        with world.arrays(Velocity) as (velocity,):
            velocity.x, velocity.y = rng.integers(-1, 2, (2, 12)) * rng.uniform(0, speed, (2, 12))
        run(world, MovementSystem, 6)
        for (_, (position,)), size in zip(world.query(Position), sizes, strict=True):
            feet = np.array([position.x, position.y]) + tile / 2
            left, top = ((feet - size / 2 + 1e-5) // tile).astype(int)
            right, bottom = ((feet + size / 2 - 1e-5) // tile).astype(int)
            assert not world.map.solid[top : bottom + 1, left : right + 1].any()
        assert len({cell.index for _, (cell,) in world.query(GridCell)}) == 12


# Tile by tile


def test_a_tile_step_is_finished_once_begun_and_keeps_its_facing():
    world = scene(OPEN)
    unit = walker(world, (1, 1), (60, 0), TileStep())
    run(world, MovementSystem)
    world.get(unit, Velocity).x = 0
    world.get(unit, Velocity).y = 60
    run(world, MovementSystem, 31)
    assert (place(world, unit), world.get(unit, Direction).facing) == ((64, 32), Facing.RIGHT)
    run(world, MovementSystem)
    world.get(unit, Velocity).y = 0
    run(world, MovementSystem, 100)
    assert (place(world, unit), world.get(unit, Direction).facing) == ((64, 64), Facing.DOWN)


@pytest.mark.parametrize("rate", [1, 7, 60, 144])
def test_the_speed_of_tile_steps_does_not_depend_on_the_tick_rate(rate):
    world = scene(OPEN)
    unit = walker(world, (0, 0), (100, 0), TileStep())
    run(world, MovementSystem, 2 * rate, 1 / rate)
    assert place(world, unit) == pytest.approx((200, 0))


def test_a_tile_step_reserves_its_cell_from_the_start():
    world = scene("...")
    first, second = (walker(world, (c, 0), (60 * (1 - c), 0), TileStep()) for c in (0, 2))
    run(world, MovementSystem)
    assert (place(world, first), place(world, second)) == ((1, 0), (64, 0))
    assert not world.move_to(second, 32, 0)
    run(world, MovementSystem, 90)
    assert (place(world, first), place(world, second)) == ((32, 0), (64, 0))


def test_a_fast_tile_stepper_that_turns_back_is_not_in_its_own_way():
    world = scene("....")
    unit = walker(world, (0, 0), (40, 0), TileStep())
    run(world, MovementSystem, dt=1)
    world.get(unit, Velocity).x = -40
    run(world, MovementSystem, dt=1)
    assert place(world, unit) == pytest.approx((64 - 16, 0))  # 24 on to the cell, and 16 back.


def test_a_diagonal_wish_takes_the_axis_that_is_open():
    world = scene(".#\n..")
    unit = walker(world, (0, 0), (50, 40), TileStep())
    run(world, MovementSystem, 90)
    assert place(world, unit) == (32, 32)


def test_a_teleport_calls_off_a_tile_step_and_frees_its_cell():
    world = scene(OPEN)
    unit, other = walker(world, (0, 0), (60, 0), TileStep()), walker(world, (5, 0), (0, 0))
    run(world, MovementSystem, 2)
    world.get(unit, Velocity).x = 0
    world.get(unit, Position).y = 96
    run(world, MovementSystem, 60)
    assert place(world, unit) == (2, 96)
    assert world.move_to(other, 32, 0)


@pytest.mark.parametrize(("field", "value"), [("speed", -1e9), ("col", 10**9), ("row", -7)])
def test_a_tile_step_that_was_tampered_with_is_called_off(field, value):
    world = scene("...")
    unit = world.spawn(TileStep(), Velocity(8, 0))
    run(world, MovementSystem, dt=1)
    world.get(unit, Velocity).x = 0
    setattr(world.get(unit, TileStep), field, value)
    run(world, MovementSystem, dt=1)
    assert (place(world, unit), world.get(unit, TileStep).col) == ((8, 0), -1)


@pytest.mark.parametrize("x", [5, 20], ids=["in its own cell", "in the cell that it reserved"])
def test_a_tile_stepper_can_be_moved_along_its_step_which_calls_that_off(x):
    world = scene(OPEN)
    unit = walker(world, (0, 0), (60, 0), TileStep())
    world.step(2)
    assert world.move_to(unit, x, 0)
    assert world.get(unit, TileStep).col == -1
    assert world.move_to(world.spawn(Body(), at=(4, 4)), 32 if x == 5 else 0, 0)


def test_of_two_open_axes_a_tile_step_takes_the_faster_and_on_a_tie_goes_sideways():
    world = scene(OPEN)
    even = walker(world, (0, 0), (60, 60), TileStep())
    steep = walker(world, (4, 0), (59, 60), TileStep())
    world.step()
    steps = [world.get(unit, TileStep) for unit in (even, steep)]
    assert [(step.col, step.row) for step in steps] == [(1, 0), (4, 1)]


@pytest.mark.parametrize("width, end", [(20, 32), (40, 42)])
def test_a_body_backs_away_from_a_cell_that_was_taken_unless_it_is_wider_than_a_tile(width, end):
    world = scene("#....")
    unit = world.spawn(Position(42, 0), Velocity(60, 0), Body((width, 12)))
    world.spawn(Body(), at=(2, 0))
    world.step(15)
    assert place(world, unit) == (end, 0)
