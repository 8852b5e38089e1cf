"""Walls have the shape that was drawn."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shaped_maps import (
    box,
    gap_to_walls,
    polygon,
    random_objects,
    shaped,
    wall_points,
    with_objects,
    with_tiles,
)

from ecs_tiles import DataError, TileMap, World, load_scene
from ecs_tiles.components import Body, Controlled, Position, Shape, TileStep, Velocity
from ecs_tiles.formats.map_data import FLIP_DIAGONAL, FLIP_X, FLIP_Y, Tile
from ecs_tiles.testing import press

TILES = st.sampled_from([(32, 32), (16, 16), (30, 18), (7, 21)])
POST = shaped(box(12, 0, 8, 32))


def feet_after(tiles, feet, velocity, size=(8, 8), ticks=120, *more, **body):
    world = tiles if isinstance(tiles, World) else World(tiles)
    start = Position(*np.subtract(feet, np.divide(world.map.data.tile_size, 2)))
    unit = world.spawn(start, Velocity(*velocity), Body(size, blocks=False, **body), *more)
    world.step(ticks)
    return pytest.approx(world.grid.feet(unit), abs=0.01)


@given(st.integers(0, 2**32), TILES, st.sampled_from([30, 200, 4000, 1e7]))
def test_no_body_enters_a_shape_or_passes_through_one(seed, tile, speed):
    rng, (width, height) = np.random.default_rng(seed), np.multiply(tile, (8, 6))
    objects = random_objects(rng, width, height)
    world, points = World(with_objects(*objects, tile=tile)), wall_points(objects, width, height)
    line_x, line_y = np.transpose(objects[0].points)

    def is_west(unit):
        x, y = world.grid.feet(unit)
        return x < np.interp(y, line_y, line_x)

    units = {}
    for _ in range(16):
        size, at = rng.uniform(0.5, 1.4 * np.array(tile)), rng.uniform(0, (7, 5))
        if gap_to_walls(points, (at + 0.5) * tile, size) > 0.5:
            body = Body(size, shape=rng.choice(Shape), mass=rng.choice([0, 1]))
            unit = world.spawn(body, Velocity(), *[TileStep()] * (rng.random() < 0.2), at=at)
            units[unit] = size, is_west(unit)
    for _ in range(10):
        with world.arrays(Velocity) as (velocity,):
            shape = 2, len(units)
            velocity.x, velocity.y = rng.integers(-1, 2, shape) * rng.uniform(0, speed, shape)
        world.push(list(units)[:1], *rng.uniform(-speed, speed, 2))
        for _ in range(5):
            world.step()
            for unit, (size, began_west) in units.items():
                assert gap_to_walls(points, world.grid.feet(unit), size) > -0.01
                assert is_west(unit) == began_west


@given(st.integers(0, 2**32), TILES)
def test_only_what_was_drawn_refuses_a_body(seed, tile):
    rng, (width, height) = np.random.default_rng(seed), np.multiply(tile, (8, 6))
    objects = random_objects(rng, width, height)
    world, points = World(with_objects(*objects, tile=tile)), wall_points(objects, width, height)
    unit = world.spawn(Body((3, 2)), at=(0, 0))
    for at in rng.uniform(0, (7, 5), (60, 2)):
        gap = gap_to_walls(points, (at + 0.5) * tile, (3, 2))
        assert abs(gap) < 0.5 or world.move_to(unit, *at * tile) == (gap > 0)


@pytest.mark.parametrize("degrees", [10, 30, 45, 70])
def test_on_a_slope_it_keeps_the_share_of_its_speed_that_lies_along_it(degrees):
    rise = math.tan(math.radians(degrees))
    slope = polygon((0, 600), (600 / rise, 0), (600 / rise, 600))
    along = 60 * math.cos(math.radians(degrees))
    x, y = 40 + along * math.cos(math.radians(degrees)), 600 - 44 * rise - 4
    end = feet_after(with_objects(slope, size=(30, 20)), (40, y), (60, 0), ticks=60).expected
    assert end == pytest.approx((x, y - along * math.sin(math.radians(degrees))), abs=0.3)


def test_it_slides_round_an_ellipse_and_is_eased_round_a_drawn_corner():
    pond = with_objects(box(64, 64, 64, 64, shape="ellipse"))
    assert feet_after(pond, (16, 80), (200, 0)).expected == pytest.approx((240, 60), abs=0.25)
    assert feet_after(with_objects(box(70, 70, 9, 50)), (16, 72), (200, 0)) == (240, 66)
    assert feet_after(with_objects(box(70, 70, 9, 50)), (16, 90), (200, 0)) == (66, 90)


@pytest.mark.parametrize("flip, stop", [(0, 32), (FLIP_X, 58), (FLIP_DIAGONAL, 999)])
def test_a_tiles_shape_is_flipped_with_it_and_takes_the_place_of_its_cell(flip, stop):
    tiles = with_tiles([[0, 1 | flip, 0]], shaped(box(0, 0, 6, 32)), solid=["Ground"])
    assert tiles.solid.tolist() == [[False, True, False]]
    assert feet_after(tiles, (16, 16), (99, 0)) == (min(stop - 4, 80), 16)


def test_solid_opens_a_shape_with_its_overhang_and_set_obstacle_fills_the_cell():
    tiles = with_objects(box(60, 0, 40, 32), size=(5, 1))
    assert tiles.solid.tolist() == [[False, False, True, False, False]]
    assert feet_after(tiles, (16, 16), (99, 0)) == (56, 16)
    tiles.solid[0, 2] = False
    assert feet_after(tiles, (16, 16), (99, 0)) == (144, 16)
    tiles.solid[0, 2] = True
    assert feet_after(tiles, (16, 16), (99, 0)) == (56, 16)
    tiles.solid[0, 1] = True
    assert feet_after(tiles, (16, 16), (99, 0)) == (28, 16)

    tiles = with_tiles([[0, 1, 0]], POST)
    assert feet_after(tiles, (16, 16), (99, 0)) == (40, 16)
    tiles.set_obstacle(1, 0, "wall")
    assert feet_after(tiles, (16, 16), (99, 0)) == (28, 16)


def test_a_shape_has_its_kind():
    tiles = with_tiles([[0, 1, 2, 0]], shaped(box(8, 0, 9, 32), solid="water"), POST)
    assert feet_after(tiles, (16, 16), (99, 0)) == (36, 16)
    assert feet_after(tiles, (16, 16), (99, 0), crosses=["ground", "water"]) == (72, 16)
    assert feet_after(tiles, (48, 16), (99, 0), crosses=["water"]) == (60, 16)


def test_edits_to_shapes_count_at_once_and_are_saved():
    def build():
        return World(
            with_tiles([[0, 1, 2, 0, 1], [0, 1, 0, 0, 0]], POST, Tile(properties={"solid": True}))
        )

    world, other = build(), build()
    untouched = world.snapshot()
    world.map.set_tile("Ground", 1, 0, 0)
    world.map.set_tile("Ground", 2, 0, 1)
    world.map.set_obstacle(1, 1, "wall")
    other.restore(world.snapshot())
    for each in world, other:
        assert [feet_after(each, (16, y), (99, 0)) for y in (16, 48)] == [(72, 16), (28, 48)]
    world.restore(untouched)
    assert [feet_after(world, (16, y), (99, 0)) for y in (16, 48)] == [(40, 16), (40, 48)]


@pytest.mark.parametrize("gait", [[], [TileStep]])
@pytest.mark.parametrize("flip, way", [(0, (0, 1)), (FLIP_Y, (0, -1)), (FLIP_DIAGONAL, (1, 0))])
def test_a_one_way_cell_is_entered_only_in_its_way(gait, flip, way):
    tiles = with_tiles([[0, 0, 0], [0, 1 | flip, 0], [0, 0, 0]], shaped(one_way="Down"))
    for step in np.array([(0, 1), (0, -1), (1, 0), (-1, 0)]):
        start, gaits = 48 - 32 * step, [kind() for kind in gait]
        end = feet_after(tiles, start, 99 * step, (32, 32), 60, *gaits)
        assert end == tuple(48 + 32 * step if tuple(step) == way else start)


def test_a_legend_makes_a_ledge_and_a_wrong_way_is_refused(tmp_path):
    text = 'map.rows = [".", "v", "."]\nmap.legend.v = { one_way = "down" }'
    (tmp_path / "ledge.toml").write_text(text)
    assert feet_after(load_scene(tmp_path / "ledge.toml"), (16, 80), (0, -99)) == (16, 68)
    with pytest.raises(DataError, match=r'one_way: .* not "dwon"'):
        with_tiles([[1]], shaped(one_way="dwon"))


# Overlapping a wall


@pytest.mark.parametrize("speed", [60, 1e6])
def test_a_gate_that_shuts_on_one_pixel_cannot_be_walked_through(speed):
    assert feet_after(TileMap.from_ascii("..#..."), (53, 16), (speed, 0), (24, 24)) == (52, 16)


def test_it_leaves_an_inner_corner_by_the_diagonal():
    tiles = TileMap.from_ascii("###\n#..\n#..")
    assert feet_after(tiles, (33, 32), (60, 60), ticks=4) == (36, 36)


def test_a_key_that_leads_further_in_does_nothing():
    world = World(TileMap.from_ascii("..#..."))
    hero = world.spawn(Position(40, 0), Body(), Controlled())
    press(world, "right", ticks=30)
    assert world.get(hero, Position).x == 40
    press(world, "left", ticks=30)
    assert world.get(hero, Position).x == 0


def test_one_that_is_walled_in_walks_to_the_nearest_open_ground():
    tiles = TileMap.blank(12, 12)
    tiles.solid[1:10, 1:10] = True
    assert feet_after(tiles, (176, 240), (60, 0), ticks=84) == (176, 324)
