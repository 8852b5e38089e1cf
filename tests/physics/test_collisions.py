"""Bodies meeting each other: by cells when large, and by outlines."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecs_tiles import Bumped, TileMap, Touched, World
from ecs_tiles.components import (
    Body,
    Controlled,
    Direction,
    Facing,
    Position,
    Shape,
    TileStep,
    Velocity,
)
from ecs_tiles.testing import collect, press

CELL, BOX, ROUND = Shape


def field(rows=None):
    return World(TileMap.from_ascii(rows) if rows else TileMap.blank(20, 9))


def unit(world, at, size, shape=BOX, mass=0, velocity=(0, 0), *more):
    body = Body(tuple(np.broadcast_to(size, 2)), shape=shape, mass=mass)
    return world.spawn(Position(*at), body, Velocity(*velocity), *more)


def place(world, entity):
    at = world.get(entity, Position)
    return pytest.approx((at.x, at.y), abs=1e-3)


def depth(world, one, other):
    """How deep two outlines overlap, from the distance between their inner boxes."""
    offset = np.abs(np.subtract(world.grid.feet(one), world.grid.feet(other)))
    bodies = [world.get(each, Body) for each in (one, other)]
    radii = [min(body.size) / 2 * (body.shape == ROUND) for body in bodies]
    out = offset - np.add(bodies[0].size, bodies[1].size) / 2 + sum(radii)
    return sum(radii) - (math.hypot(*out.clip(0)) or out.max())


@pytest.mark.parametrize("speed", [60, 3000, 1e9])
@pytest.mark.parametrize("shapes", [(BOX, BOX), (ROUND, ROUND), (CELL, ROUND), (BOX, CELL)])
@pytest.mark.parametrize("size", [2, 14, 48])
def test_two_without_mass_stop_where_they_touch(speed, shapes, size):
    world = field()
    post = unit(world, (200, 64), size, shapes[1])
    bumps = collect(world, Bumped)
    touches = collect(world, Touched)
    walker = unit(world, (0, 64), 10, shapes[0], 0, (speed, 0))
    world.step(200)
    assert (place(world, walker), place(world, post)) == ((195 - size / 2, 64), (200, 64))
    assert bumps == [Bumped(walker, (6, 2), post)]
    assert touches == [Touched(post, walker), Touched(walker, post)]
    assert world.get(walker, Velocity) == Velocity(speed, 0)


@pytest.mark.slow_uncompiled
def test_a_few_outlines_stop_the_cell_bodies_of_a_large_crowd():
    world = World(TileMap.blank(30, 30))
    unit(world, (320, 480), (4, 999))
    walkers = [unit(world, (0, 32 * row), 20, CELL, 0, (50 + 90 * row, 0)) for row in range(30)]
    world.step(400)
    assert [world.get(walker, Position).x for walker in walkers] == [308] * 30


def test_it_slides_along_a_box_and_round_a_disc():
    world = field()
    unit(world, (100, 100), (20, 200))
    slider = unit(world, (80, 50), 20, BOX, 0, (60, 60))
    unit(world, (300, 100), 40, ROUND)
    rounder = unit(world, (260, 95), 20, ROUND, 0, (120, 0))
    world.step(90)
    assert place(world, slider) == (80, 140)
    assert world.get(rounder, Position).x > 330
    assert world.get(rounder, Position).y == pytest.approx(70, abs=0.5)


def test_one_that_starts_inside_another_goes_along_it_or_out_but_no_deeper():
    for velocity, end in ((60, 0), (85, 100)), ((0, 60), (85, 160)), ((-60, 0), (25, 100)):
        world = field()
        unit(world, (100, 100), 20)
        hero = unit(world, (85, 100), 20, BOX, 0, velocity)
        world.step(60)
        assert place(world, hero) == end


@pytest.mark.parametrize("speed", [90, 5000, 1e9])
@pytest.mark.parametrize("shape", [BOX, ROUND])
@pytest.mark.parametrize("crates", [1, 4])
def test_crates_are_shoved_up_to_a_wall_and_then_stop_the_hero(speed, shape, crates):
    world = field("..........#")
    hero = unit(world, (0, 0), 20, BOX, 0, (speed, 0))
    row = [unit(world, (40 + 30 * n, 0), 16, shape, 50) for n in range(crates)]
    world.step(240)
    assert [place(world, crate) for crate in row[::-1]] == [
        (296 - 16 * n, 0) for n in range(crates)
    ]
    assert place(world, hero) == (294 - 16 * crates, 0)


def test_one_without_mass_shoves_at_its_full_speed_and_is_moved_by_nobody():
    world = field()
    hero, crate = unit(world, (0, 64), 20, BOX, 0, (60, 0)), unit(world, (20, 64), 20, BOX, 999)
    post, bull = unit(world, (99, 160), 20), unit(world, (0, 160), 20, BOX, 999, (900, 0))
    world.step(60)
    ends = [place(world, each) for each in (hero, crate, post, bull)]
    assert ends == [(60, 64), (80, 64), (99, 160), (79, 160)]


@pytest.mark.parametrize("mass", [0.25, 1, 3])
def test_of_two_with_a_mass_the_lighter_gives_way_more(mass):
    world = field()
    pusher, crate = unit(world, (0, 64), 20, BOX, mass, (60, 0)), unit(world, (20, 64), 20, BOX, 1)
    world.step(60)
    way = 60 * mass / (mass + 1)
    assert (place(world, pusher), place(world, crate)) == ((way, 64), (20 + way, 64))


@pytest.mark.parametrize("mass", [0, 1])
def test_one_that_touches_nobody_moves_by_exactly_its_velocity(mass):
    world = field()
    unit(world, (150, 10), 16, ROUND, mass)
    walker = unit(world, (10, 10), 16, ROUND, mass, (9000, 9000))
    world.step()
    assert place(world, walker) == (160, 160)


@given(st.integers(0, 2**32), st.sampled_from([8, 32, 100]), st.sampled_from([80, 900, 1e5]))
def test_no_pair_without_mass_ever_overlaps(seed, tile, speed):
    rng, world = np.random.default_rng(seed), World(TileMap.blank(300 // tile, 300 // tile, tile))
    units = []
    for shape in [CELL, *rng.choice([BOX, ROUND], 15)]:
        new = unit(world, rng.uniform(0, 200, 2), rng.uniform(2, 60, 2), shape)
        if any(depth(world, new, other) > 0 for other in units):
            world.despawn(new)
        else:
            units.append(new)
    for _ in range(4):
        with world.arrays(Velocity) as (velocity,):
            velocity.x, velocity.y = rng.uniform(-speed, speed, (2, len(units)))
        world.step(6)
        assert max(depth(world, *pair) for pair in itertools.combinations(units, 2)) < 1e-4


@given(st.integers(0, 2**32), st.sampled_from([8, 32, 100]))
def test_touches_are_those_that_brute_force_finds(seed, tile):
    rng, world = np.random.default_rng(seed), World(TileMap.blank(300 // tile, 300 // tile, tile))
    bodies = {"size": rng.uniform(2, 70, (25, 2)), "shape": rng.integers(0, 3, 25), "blocks": False}
    x, y = rng.uniform(0, 200, (2, 25))
    units = world.spawn_many(body=bodies, position={"x": x, "y": y})
    touches = collect(world, Touched)
    world.step()
    pairs = itertools.permutations(units, 2)
    assert touches == [Touched(*pair) for pair in pairs if depth(world, *pair) > 0]


@given(st.integers(0, 2**32), st.sampled_from([400, 40_000]))
def test_the_solver_finds_every_pair_that_brute_force_does(seed, side):
    """Pairs are strewn far apart, so each must end just touching."""
    rng, world = np.random.default_rng(seed), World(TileMap.blank(400, 400, side // 20))
    pairs = []
    for cell in rng.choice(361, 20, replace=False):
        at = (np.array(divmod(cell, 19)) + 0.5) * side
        sizes, shapes = rng.choice([6, 8, 8, 8, 90], (2, 2)), rng.choice([BOX, ROUND], 2)
        one = unit(world, at, sizes[0], shapes[0], rng.choice([0, 1]))
        other = unit(
            world, at + rng.uniform(-0.5, 0.5, 2) * sizes.sum(axis=0), sizes[1], shapes[1], 1
        )
        pairs += [(one, other)] * int(0 < depth(world, one, other) < 2.9)
    world.step()
    assert [depth(world, *pair) for pair in pairs] == pytest.approx([0] * len(pairs), abs=1e-4)


def test_move_to_is_refused_by_an_outline_without_mass():
    world = field()
    unit(world, (100, 100), 20)
    unit(world, (200, 100), 20, BOX, 1)
    hero = unit(world, (0, 0), 10)
    assert [world.move_to(hero, x, 100) for x in (86, 85, 200)] == [False, True, True]


def test_a_tile_step_is_not_begun_into_an_outline():
    world = field()
    unit(world, (100, 0), 10)
    hero = unit(world, (0, 0), 24, CELL, 5, (99, 0), TileStep())
    world.step(99)
    assert place(world, hero) == (64, 0)


# Large bodies that meet by cells


@pytest.mark.parametrize("speed", [90, 1e6])
@pytest.mark.parametrize("row, stop", [(2, 608), (3, 192), (4, 192), (5, 192), (6, 608)])
def test_a_large_body_holds_every_cell_whose_centre_it_covers(speed, row, stop):
    world = field()
    house, bumps = world.spawn(Body((96, 96)), at=(8, 4)), collect(world, Bumped)
    walker = world.spawn(Body(), Velocity(speed, 0), at=(0, row))
    world.step(420)
    assert place(world, walker) == (stop, 32 * row)
    assert bumps == [Bumped(walker, (8, 4), house)] * (stop == 192)


@pytest.mark.parametrize("gait", [[], [TileStep]])
def test_a_large_walker_is_stopped_by_a_cell_beside_its_way_and_lets_go_of_those_behind(gait):
    world = field()
    boss = world.spawn(Body((96, 96)), Velocity(200, 0), *(kind() for kind in gait), at=(1, 4))
    hero = world.spawn(Body(), at=(9, 5))
    world.step(99)
    assert place(world, boss) == (7 * 32, 128)
    assert [world.move_to(hero, 32 * col, 96) for col in (6, 5, 1)] == [False, True, True]


def test_resizing_a_body_changes_what_it_holds():
    world = field()
    house, hero = world.spawn(Body((96, 96)), at=(8, 4)), world.spawn(Body(), at=(0, 0))
    world.step()
    assert not world.move_to(hero, 7 * 32, 128)
    world.get(house, Body).size = 30, 30
    world.step()
    assert world.move_to(hero, 7 * 32, 128)


def test_a_key_never_moves_the_player_the_opposite_way():
    world = field()
    hero = world.spawn(Position(42, 0), Body(), Controlled())
    world.spawn(Body(), at=(2, 0))
    press(world, "right", ticks=20)
    assert place(world, hero) == (42, 0)


@pytest.mark.parametrize("size, shape, speed", [(12, BOX, 400), (16, ROUND, 900), (8, BOX, 5000)])
def test_a_fast_unit_with_a_mass_is_stopped_by_a_heavier_crate_at_a_wall(size, shape, speed):
    world = field("....#")
    hero, _ = unit(world, (0, 0), size, shape, 1, (speed, 0)), unit(world, (96, 0), 32, mass=50)
    world.step(120)
    assert world.get(hero, Position).x == pytest.approx(96 - 16 - size / 2, abs=0.5)


def test_a_tile_stepper_leans_on_a_jammed_crate_and_steps_back_when_the_key_is_let_go():
    world = field("...#")
    hero = world.spawn(Body(), Controlled(), TileStep(), at=(0, 0))
    unit(world, (32, 0), 24, mass=1)
    world.input.press("right")
    world.step(200)
    for _ in range(20):
        world.step()
        assert place(world, hero) == (96 - 16 - 24 - 12, 0)
    world.input.release("right")
    world.step(20)
    assert place(world, hero) == (32, 0)
    assert world.get(hero, Direction).facing == Facing.RIGHT


@pytest.mark.parametrize("push", [(-300, 0), (0, 250), (-120, -400)])
def test_a_tile_stepper_keeps_its_facing_through_a_push(push):
    world = field()
    hero = world.spawn(Body(), Controlled(), TileStep(), Direction(Facing.RIGHT), at=(10, 4))
    world.push(hero, *push)
    world.step(60)
    assert world.get(hero, Direction).facing == Facing.RIGHT


@pytest.mark.parametrize("upright", [False, True])
@pytest.mark.parametrize(("off", "passes"), [(0.3, True), (-3, True), (4, True), (5, False)])
def test_a_shoved_crate_is_eased_into_a_doorway_from_a_quarter_of_a_tile(off, passes, upright):
    def turned(along, across):
        return (across, along) if upright else (along, across)

    world = World(TileMap.blank(*turned(9, 3), tile_size=16))
    for lane in (0, 2):
        world.map.solid[turned(lane, 4)] = True
    world.spawn(Body((12, 12), shape=Shape.BOX), Velocity(*turned(80, 0)), at=turned(0, 1))
    world.spawn(Body((16, 16), shape=Shape.BOX, mass=5), crate := Position(*turned(32, 16 + off)))
    world.step(120)
    assert (crate.x, crate.y) == pytest.approx(turned(128, 16) if passes else turned(48, 16 + off))
