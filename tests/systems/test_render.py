import math

import esper
import numpy as np
import pygame
import pytest
from screens import BLUE, GREEN, RED, WHITE, block, box, drawn, numbered

from ecs_tiles import DataError, TileMap, World
from ecs_tiles.components import (
    Clip,
    ClipLayout,
    Controlled,
    Direction,
    Facing,
    Position,
    Sprite,
    TileStep,
    Velocity,
)
from ecs_tiles.formats.map_data import Depth, Tile, TileLayer, Tileset
from ecs_tiles.jit import threads
from ecs_tiles.render import backdrop, canvas, draw_list
from ecs_tiles.systems import RenderSystem
from ecs_tiles.world import engine_of


@pytest.fixture
def world():
    with World(TileMap.blank(20, 20, tile_size=10), view=(60, 50)) as world:
        yield world


def test_the_bottom_centre_is_on_the_feet_less_offsets_and_camera(world):
    world.camera.x, world.camera.y = 7, 3
    unit = world.spawn(Position(20.9, 30.9), Sprite(block(RED, (5, 8))))
    assert box(drawn(world), RED) == (20 + 5 - 2 - 7, 30 + 5 - 8 - 3, 5, 8)
    sprite = world.get(unit, Sprite)
    sprite.offset_x, sprite.offset_y = -0.5, 4.5
    assert box(drawn(world), RED) == (16 + 1, 24 - 4, 5, 8)
    sprite.visible = False
    assert box(drawn(world), RED) is None


def test_culling_goes_by_the_picture(world):
    world.spawn(Position(20, 140), Sprite(block(RED, (4, 96))))
    jumper = world.spawn(Position(190, 190), Sprite(block(BLUE)))
    assert box(drawn(world), RED) == (23, 49, 4, 1)
    world.get(jumper, Sprite).offset_x = 180
    with world.arrays(Sprite) as (sprites,):
        sprites.offset_y[1] = 180
    assert box(drawn(world), BLUE) == (13, 9, 4, 6)


@pytest.mark.parametrize(("order", "cores"), [("row", 1), ("row", 2), ("array", 1)])
def test_a_crowd_equals_blits_in_order_of_layer_row_and_id(world, order, cores, monkeypatch):
    monkeypatch.setattr(threads, "LEAST_WORK", 0 if cores == 2 else 10**9)
    rng = np.random.default_rng(5)
    engine_of(world).pipeline.find(RenderSystem).order = order
    ground = pygame.surfarray.make_surface(drawn(world))
    blits = []
    for _ in range(150):
        picture, (x, y) = block(rng.integers(0, 256, 3).tolist()), rng.uniform(0, 60, 2)
        layer, jump = int(rng.choice([0, 0, 0, -1, 5000])), int(rng.integers(0, 4))
        unit = world.spawn(Position(x, y), Sprite(picture, layer=layer, offset_y=jump))
        depth = (layer, int(y), unit) if order == "row" else unit
        blits.append((depth, picture, (int(x) + 3, int(y) - 1 - jump)))
    ground.blits([blit[1:] for blit in sorted(blits)])
    np.testing.assert_array_equal(drawn(world), pygame.surfarray.array3d(ground))


@pytest.mark.parametrize("zoom", [1, 2, 1.37, 1 / 2, 1 / 3])
@pytest.mark.parametrize("height", [1, 2, 51])
def test_two_cores_paint_the_same_ground_as_one_at_any_zoom(zoom, height, monkeypatch, tmp_path):
    monkeypatch.setattr(backdrop, "PIXELS_COPIED", 1)
    monkeypatch.setattr(canvas, "PIXELS_SCALED", 1)
    rng, frames = np.random.default_rng(1), []
    with World(TileMap.blank(30, 30, tile_size=10), view=(60, height)) as world:
        noise = pygame.surfarray.make_surface(rng.integers(0, 256, (40, 10, 3)))
        pygame.image.save(noise, tmp_path / "noise.png")
        world.add_layer("Noise", tmp_path / "noise.png", rng.integers(0, 4, (30, 30)))
        world.camera.zoom, world.camera.x, world.camera.y = zoom, 13, 27
        for least in (0, 10**9):
            monkeypatch.setattr(threads, "LEAST_WORK", least)
            frames.append(drawn(world))
    np.testing.assert_array_equal(*frames)


def test_two_units_at_one_y_never_swap_while_a_third_moves(world):
    world.spawn(Position(20, 20.9), Sprite(block(RED)))
    world.spawn(Position(50, 15), Velocity(0, 60), Sprite(block(GREEN)))
    world.spawn(Position(20, 20.1), Sprite(block(BLUE)))
    for _ in range(10):
        world.step()
        assert tuple(drawn(world)[25, 22]) == BLUE


@pytest.mark.parametrize(("y", "seen"), [(19, GREEN), (20, RED)])
def test_sorted_scenery_covers_only_the_units_behind_it(world, y, seen):
    data, tiles = world.map.data, np.zeros((20, 20), np.uint32)
    tiles[2, 2] = 900
    tree = {0: Tile(color=(*GREEN, 255))}
    data.tilesets.append(Tileset(first_gid=900, tile_size=(10, 10), tiles=tree))
    data.layers.append(TileLayer(tiles=tiles, depth=Depth.SORTED))
    world.spawn(Position(20, y), Sprite(block(RED)))
    assert tuple(drawn(world)[25, 22]) == seen


@pytest.mark.parametrize("facing", Facing)
@pytest.mark.parametrize("rows", [1, 4])
def test_rows_are_directions_and_a_single_row_serves_all(world, facing, rows):
    world.spawn(Sprite(numbered(3, rows), frame=(2, 2)), Direction(facing))
    assert tuple(drawn(world)[4, 4]) == (0, facing % rows, 99)


def test_walkers_cycle_through_all_columns_out_of_step(world):
    sheet = numbered(4, 1)
    for x in range(0, 40, 10):
        world.spawn(Position(x, 0), Velocity(0, -1), Sprite(sheet, frame=(2, 2), fps=10))
    before = drawn(world)[4:44:10, 4, 0]
    world.step(6)
    assert drawn(world)[4:44:10, 4, 0].tolist() == ((before + 1) % 4).tolist()
    assert len(set(before)) > 2


@pytest.mark.parametrize(("loop", "last"), [(False, 0), (True, 2)])
def test_a_clip_plays_from_its_start_for_its_durations(world, loop, last):
    clips = {"Wave": ClipLayout((2, 1), durations=(0.05, 0.1))}
    world.spawn(Sprite(numbered(3, 1), frame=(2, 2), clips=clips), Clip("wave", loop))
    seen = []
    for _ in range(10):
        seen.append(drawn(world)[4, 4, 0])
        world.step()
    assert seen == [2] * 3 + [1] * 6 + [last]


def test_mask_colour_key_tint_and_opacity(world):
    picture, mask = block(WHITE, (3, 1)), block(WHITE, (3, 1))
    picture.set_at((0, 0), (9, 8, 7))
    mask.set_at((1, 0), (0, 0, 0))
    world.spawn(Sprite(block(BLUE, (3, 1))))
    world.spawn(Sprite(picture, mask=mask, color_key=(9, 8, 7), tint=(200, 0, 0), opacity=0.5))
    assert drawn(world)[4:7, 4].tolist() == [[0, 0, 255], [0, 0, 255], [100, 0, 127]]


def test_steps_are_interpolated_and_teleports_snap(world):
    unit = world.spawn(Position(10, 10), Velocity(600, 0), Sprite(block(RED)))
    world.step()
    assert [box(drawn(world, alpha), RED)[0] for alpha in (0, 0.55, 1)] == [13, 18, 23]
    world.get(unit, Position).x = 40
    assert box(drawn(world, 0.5), RED)[0] == 43


def test_a_followed_unit_stands_still_between_ticks(world):
    world.camera.follow(world.spawn(Position(100.5, 100), Velocity(97, 0), Sprite(block(RED))))
    for _ in range(5):
        world.step()
        assert {box(drawn(world, alpha), RED) for alpha in (0, 0.3, 0.8, 1)} == {(28, 19, 4, 6)}


@pytest.mark.parametrize("zoom", [0.5, 1.94, 3])
def test_zoom_scales_the_finished_picture_and_clicks_agree(world, zoom):
    world.camera.zoom = zoom
    world.camera.x = world.camera.y = 0
    right = world.camera.size[0] - 5
    unit = world.spawn(Position(right, 10), Sprite(block(RED)))
    pixels, system = drawn(world), engine_of(world).pipeline.find(RenderSystem)
    for x, y in np.ndindex(60, 50):
        world_x, world_y = world.camera.screen_to_world(x, y)
        inside = right + 3 <= world_x and 9 <= world_y < 15
        assert (tuple(pixels[x, y]) == RED) == inside
        assert x < 55 or system.unit_at(x, y) == (unit if inside else None)


@pytest.mark.parametrize("times", [2, 3, 8])
@pytest.mark.parametrize("count", [40, 4000])
def test_zooming_out_shows_every_so_many_pixels_of_the_whole_picture(times, count):
    world = World(TileMap.blank(40, 40, 8), view=(37 * times, 31 * times))
    world.map.data.background, rng = (10, 90, 40, 255), world.rng
    picture = pygame.image.frombytes(rng.bytes(5 * 7 * 4), (5, 7), "RGBA")
    x, y = rng.uniform(0, 40 * times, (2, count))
    looks = {"angle": rng.choice([0, 0, 33], count), "scale": rng.choice([1, 1, 1, 30], count)}
    looks["scale"][40:] = 1
    world.spawn_many(Sprite(picture), position={"x": x, "y": y}, sprite=looks)
    far = world.add_camera((37, 31))
    far.zoom = 1 / times
    for camera in world.camera, far:
        camera.x, camera.y = 3, 5
    world.draw(small := pygame.Surface(far.view), camera=far)
    world.draw(large := pygame.Surface(world.camera.view))
    whole = pygame.surfarray.array3d(large)
    assert (pygame.surfarray.array3d(small) == whole[::times, ::times]).all()


def test_unit_at_sees_through_transparent_pixels(world):
    holed = block(RED)
    holed.set_at((0, 0), (0, 0, 0, 0))
    back, front = (world.spawn(Position(10, 10), Sprite(s)) for s in (block(BLUE), holed))
    unit_at = engine_of(world).pipeline.find(RenderSystem).unit_at
    assert [unit_at(x, 9) for x in (12, 13, 14, math.nan)] == [None, back, front, None]


@pytest.mark.parametrize(
    "surface",
    [
        pygame.Surface((60, 50), pygame.SRCALPHA),
        pygame.Surface((60, 50), depth=24),
        pygame.Surface((60, 50), pygame.SRCALPHA, 32, (0xFF, 0xFF00, 0xFF0000, 0xFF000000)),
        pygame.Surface((90, 90), pygame.SRCALPHA).subsurface((5, 5, 60, 50)),
    ],
)
def test_any_surface_gets_the_same_opaque_picture(world, surface):
    world.spawn(Sprite(block((250, 100, 20, 77))))
    world.draw(surface)
    assert not surface.get_locked()
    np.testing.assert_array_equal(pygame.surfarray.array3d(surface), drawn(world))
    assert pygame.surfarray.array_alpha(surface).min() == 255


@pytest.mark.parametrize("value", [math.nan, math.inf, -math.inf, 1e300, -1e18])
def test_wild_numbers_hide_only_their_own_unit(world, value):
    world.spawn(Position(value, value), Sprite(block(BLUE)))
    world.spawn(Sprite(block(BLUE), offset_y=value))
    world.spawn(Sprite(block(GREEN), opacity=value, layer=-(2**62)))
    world.spawn(Position(20, 20), Sprite(block(RED), fps=value), Clip("walk", elapsed=value))
    pixels = drawn(world, value)
    assert (box(pixels, RED), box(pixels, BLUE)) == ((23, 19, 4, 6), None)


def test_a_fault_leaves_the_surface_unlocked_and_can_be_mended(world):
    sprite, surface = Sprite("missing.png"), pygame.Surface((60, 50), depth=32)
    world.spawn(Position(20, 20), sprite)
    with pytest.raises(DataError, match=r"Sprite\.sheet: .*missing\.png"):
        world.draw(surface)
    sprite.sheet = block(RED)
    assert box(drawn(world), RED) == (23, 19, 4, 6)
    engine_of(world).pipeline.find(RenderSystem).order = "depth"
    with pytest.raises(ValueError, match="order") as caught:
        world.draw(surface)
    assert caught.tb and not surface.get_locked()


def test_surfaces_that_are_no_longer_used_are_let_go(world):
    sprite = Sprite()
    world.spawn(sprite)
    for shade in range(250):
        sprite.sheet = block((shade, 1, 2))
        world.step()
        assert tuple(drawn(world)[4, 4]) == (shade, 1, 2)
    assert len(engine_of(world).pipeline.find(RenderSystem).painter.atlas) < 100


def test_a_preloaded_sheet_is_not_read_again(world, tmp_path):
    pygame.image.save(block(RED), path := tmp_path / "red.png")
    engine_of(world).pipeline.find(RenderSystem).preload(Sprite(path))
    drawn(world)
    path.unlink()
    world.spawn(Position(20, 20), Sprite(path))
    assert box(drawn(world), RED) == (23, 19, 4, 6)


def test_esper_knows_the_system_and_a_tick_draws_nothing(world):
    world.spawn(Position(20, 21), Sprite(block(RED)))
    world.spawn(Position(20, 20), Sprite(block(BLUE)))
    world.step()
    assert len(esper.get_processor(RenderSystem).painter.atlas) == 0
    assert tuple(drawn(world)[24, 22]) == RED
    esper.get_processor(RenderSystem).order = "array"
    assert tuple(drawn(world)[24, 22]) == BLUE


@pytest.mark.parametrize("alpha", [1, 0.3])
def test_culling_through_the_grid_changes_no_frame(alpha, monkeypatch):
    def check():
        monkeypatch.setattr(draw_list, "GRID_FROM", 0)
        by_grid = drawn(world, alpha)
        monkeypatch.setattr(draw_list, "GRID_FROM", 10**9)
        assert (by_grid == drawn(world, alpha)).all()
        assert by_grid.max(axis=(0, 1)).tolist() == [255, 0, 255]

    rng, pictures = np.random.default_rng(2), [block(RED, (9, 30)), block(BLUE, (30, 9))]
    with World(TileMap.blank(100, 100, tile_size=32), view=(90, 70)) as world:
        world.camera.x = world.camera.y = 1000
        for index in range(200):
            place, speed = rng.uniform(850, 1200, 2), rng.uniform(-3000, 3000, 2)
            world.spawn(Position(*place), Velocity(*speed), Sprite(pictures[index % 2]))
        far = [world.spawn(Position(), Sprite(block(RED), layer=1)) for _ in range(2)]
        world.spawn_many(Position(3000, 3000), count=1000)
        check()
        world.step()
        check()
        world.get(far[0], Position).x = world.get(far[0], Position).y = 1020
        check()
        world.step()
        with world.arrays(Position) as (position,):
            position.x[201] = position.y[201] = 1030
            check()


def test_reload_shows_what_was_painted_on_a_sheet_in_use(world):
    world.spawn(Position(20, 20), Sprite(sheet := block(RED)))
    drawn(world)
    sheet.fill(BLUE)
    world.system(RenderSystem).reload()
    assert box(drawn(world), BLUE) == (23, 19, 4, 6)


def test_where_a_mask_is_transparent_so_is_the_sprite(world):
    mask = block(WHITE)
    mask.fill((*WHITE, 0), (0, 0, 3, 6))
    world.spawn(Position(20, 20), Sprite(block(RED), mask=mask))
    assert box(drawn(world), RED) == (26, 19, 1, 6)


def test_nothing_is_drawn_outside_the_clip_area_of_a_surface(world):
    world.spawn(Position(20, 20), Sprite(block(RED)))
    surface = pygame.Surface(world.camera.view, depth=32)
    surface.set_clip((0, 0, 25, 50))
    world.draw(surface)
    assert box(pygame.surfarray.array3d(surface), RED) == (23, 19, 2, 6)


@pytest.mark.parametrize("wait", [0, 1, 7, 20])
def test_a_walk_begins_on_its_first_stride_and_lasts_to_the_end_of_a_tile_step(world, wait):
    sprite = Sprite(numbered(3, 1), frame=(2, 2), fps=10)
    hero, frames = world.spawn(sprite, Controlled(30), TileStep()), []
    world.step(wait)
    world.input.tap("right")
    for _ in range(22):
        world.step()
        frames.append(drawn(world)[int(world.on_screen(hero)[0]), 4, 0])
    assert frames == [1] * 5 + [2] * 6 + [0] * 6 + [1] * 2 + [0] * 3
