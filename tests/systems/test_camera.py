import math
from itertools import pairwise

import numpy as np
import pygame
import pytest

from ecs_tiles import TileMap, World, Zone
from ecs_tiles.components import Position, Sprite, Velocity
from ecs_tiles.systems import CameraSystem


def following(feet=(800, 700), tiles=(175, 144), view=(800, 600)):
    """A map of 10 px tiles, 1750 by 1440 by default, and a unit with its feet at a pixel."""
    world = World(TileMap.blank(*tiles, tile_size=10), view=view)
    world.camera.follow(world.spawn(Position(feet[0] - 5, feet[1] - 5), Velocity()))
    return world


def look_at(world, x, y):
    world.move_to(1, x - 5, y - 5)
    world.system(CameraSystem).process(1 / 60)
    return world.camera.x, world.camera.y, world.camera.zone


ACROSS = [(5, 0, 0), (400, 0, 0), (400.9, 0, 0), (401, 1, 1), (1349, 949, 1), (1350, 950, 2)]
DOWN = [(5, 0, 0), (300, 0, 0), (301, 1, 1), (1139.9, 839, 1), (1140, 840, 2), (1435, 840, 2)]
ZONES = [
    [Zone.TOP_LEFT, Zone.TOP, Zone.TOP_RIGHT],
    [Zone.LEFT, Zone.CENTER, Zone.RIGHT],
    [Zone.BOTTOM_LEFT, Zone.BOTTOM, Zone.BOTTOM_RIGHT],
]


@pytest.mark.parametrize("x, camera_x, col", ACROSS)
@pytest.mark.parametrize("y, camera_y, row", DOWN)
def test_nine_zones_and_their_limits(x, camera_x, col, y, camera_y, row):
    assert look_at(following(), x, y) == (camera_x, camera_y, ZONES[row][col])


@pytest.mark.parametrize(
    "y, camera_y, zone",
    [(390, 0, Zone.TOP), (391, 1, Zone.CENTER), (1229, 839, Zone.CENTER), (1230, 840, Zone.BOTTOM)],
)
def test_focus_moves_the_limits(y, camera_y, zone):
    world = following()
    world.camera.focus = (400, 390)
    assert look_at(world, 800, y) == (400, camera_y, zone)


def test_a_map_narrower_than_the_view_is_centred_on_x_and_followed_on_y():
    world = following((5, 5), tiles=(25, 144), view=(801, 600))
    assert look_at(world, 5, 500)[:2] == (-275, 200)
    assert look_at(world, 245, 900)[:2] == (-275, 600)


def test_dragging_pulls_the_map_and_leaves_the_unit():
    world = following()
    world.camera.mode = "drag"
    world.input.point(100, 100)
    world.input.press("click")
    world.input.point(130, 90)
    world.input.release("click")
    world.input.point(0, 0)
    world.step(2)
    assert (world.camera.x, world.camera.y, world.get(1, Position).x) == (370, 410, 795)
    world.camera.drag(9999, -9999)
    assert look_at(world, 800, 700) == (0, 840, Zone.BOTTOM_LEFT)
    world.camera.mode = "follow"
    assert (world.camera.x, world.camera.y) == (400, 400)


@pytest.mark.parametrize("zoom", [0.5, 1.94, 4])
def test_zoom_keeps_the_feet_on_the_focus_and_clicks_on_their_tile(zoom):
    camera = (world := following((875, 725))).camera
    camera.zoom = zoom
    assert camera.world_to_screen(875, 725) == pytest.approx((400, 300), abs=zoom)
    assert camera.screen_to_world(*camera.world_to_screen(901, 733)) == pytest.approx((901, 733))
    look_at(world, 1745, 1435)
    assert camera.screen_to_world(800, 600) == pytest.approx((1750, 1440), abs=1)


def test_the_camera_rests_while_the_unit_is_in_the_dead_zone():
    world = following()
    world.camera.dead_zone = (100, 0)
    world.get(1, Velocity).x = 60
    world.step(50)
    assert world.camera.x == 400
    world.step(20)
    assert world.camera.x == 420


def test_smoothing_closes_the_lag_exponentially_and_a_teleport_snaps():
    world = following()
    world.camera.smoothing = 0.5
    world.get(1, Velocity).x = 6000
    world.step()
    world.get(1, Velocity).x = 0
    world.step(29)
    assert world.camera.x == 500 - round(100 / math.e)
    assert look_at(world, 1000, 700)[0] == 600


@pytest.mark.parametrize("speed", [7, 42, 100, -42])
def test_a_smoothed_camera_never_shivers(speed):
    world = following((800.5, 700))
    world.camera.smoothing = 0.2
    world.get(1, Velocity).x = speed
    cameras, on_screen = [], []
    for _ in range(150):
        world.step()
        cameras.append(world.camera.x)
        on_screen.append(math.floor(world.get(1, Position).x) - world.camera.x)
    for series in (cameras, on_screen):
        assert all((later - earlier) * speed >= 0 for earlier, later in pairwise(series))
    assert len(set(on_screen[-40:])) == 1


def test_between_ticks_the_camera_comes_from_the_interpolated_position():
    world = following()
    world.get(1, Velocity).x = 600
    world.step()
    assert [world.camera.corner(alpha)[0] for alpha in (0, 0.25, 1)] == [400, 402, 410]
    world.move_to(1, 995, 695)
    assert world.camera.corner(0.25) == (600, 400)


def test_the_camera_stays_when_its_unit_is_gone():
    world = following()
    world.despawn(1)
    world.step()
    assert (world.camera.x, world.camera.y) == (400, 400)


@pytest.mark.parametrize("zoom", [1, 2])
@pytest.mark.parametrize("alpha", [0, 0.4, 1])
def test_an_overlay_can_tell_where_a_unit_is_drawn(alpha, zoom):
    world, dot, screen = following(), pygame.Surface((2, 2)), pygame.Surface((800, 600))
    dot.fill("red")
    world.camera.zoom = zoom
    world.get(1, Velocity).x = 300
    runner = world.spawn(Position(820, 720), Velocity(-700, 500), Sprite(dot))
    world.step(3)
    world.draw(screen, alpha)
    [drawn] = pygame.mask.from_threshold(screen, (255, 0, 0), (1, 1, 1)).get_bounding_rects()
    assert world.on_screen(runner) == drawn.midbottom


def test_a_zoomed_map_stays_under_the_mouse_that_drags_it():
    camera = following().camera
    camera.mode, camera.zoom = "drag", 2
    grabbed = camera.screen_to_world(100, 100)
    camera.drag(40, -20)
    assert camera.screen_to_world(140, 80) == grabbed


@pytest.mark.parametrize("velocity", [(42.4, 42.4), (-85, 85), (30, -30), (-13, -13)])
@pytest.mark.parametrize("alphas", [[1.0], [0.3, 0.8]])
def test_on_a_diagonal_x_and_y_scroll_together_and_the_unit_stands_still(velocity, alphas):
    world = World(TileMap.blank(99, 99, 16), view=(64, 48))
    hero = world.spawn(Position(800.2, 700.7), Velocity(*velocity))
    world.camera.follow(hero)
    world.step(6)
    corners, feet = [], set()
    for _ in range(60):
        world.step()
        for alpha in alphas:
            world.draw(pygame.Surface((64, 48)), alpha)
            corners.append(world.camera.corner(alpha))
            feet.add(world.on_screen(hero))
    across, down = (np.diff(corners, axis=0) * np.sign(velocity)).T
    assert (across.tolist(), across.min() >= 0, feet) == (down.tolist(), True, {(32, 24)})
