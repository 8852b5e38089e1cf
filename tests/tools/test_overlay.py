import pygame
import pytest
from pygame.event import Event
from shaped_maps import box, with_objects

from ecs_tiles import TileMap, World
from ecs_tiles.components import Body, Chase, Course, Patrol, Position, Sprite, Velocity, Wander
from ecs_tiles.render.camera import zone_limits
from ecs_tiles.systems import MovementSystem
from ecs_tiles.tools import debug_drawing, debug_panels
from ecs_tiles.tools.overlay import MapLayer, Overlay
from ecs_tiles.tools.pen import WHITE, Pen
from ecs_tiles.tools.stopwatch import Stopwatch
from ecs_tiles.window import Window

F3 = Event(pygame.KEYDOWN, key=pygame.K_F3)


def clicks(overlay, point):
    kinds = pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP
    return [overlay.handle(Event(kind, button=1, pos=point)) for kind in kinds]


def marked(world, alpha=1.0):
    world.draw(screen := pygame.Surface(world.camera.view), alpha)
    debug_drawing.DebugDrawing(world, screen).draw(None)
    return lambda x, y: tuple(screen.get_at((x, y)))[:3]


def test_cells_are_tinted_by_kind_to_the_pixel_under_zoom():
    world = World(TileMap.from_ascii("#...", 10), view=(100, 25))
    world.camera.zoom = 2.5
    world.map.set_obstacle(2, 0, "water")
    world.spawn(Body((2, 2)), at=(3, 0))
    world.step()
    pixel = marked(world)
    wall, ground, water, held = (pixel(x, 3) for x in (24, 26, 51, 76))
    assert wall[0] > wall[2] and water[2] > water[0] and held[1] > held[2]
    assert ground == pixel(49, 3) == (0, 0, 0) != pixel(25, 3)


def test_bodies_and_feet_are_where_the_unit_is_drawn_between_ticks():
    world = World(TileMap.blank(5, 2, 20), view=(200, 80))
    world.camera.zoom = 2
    world.spawn(Position(20, 0), Velocity(600, 0), Body((10, 8), blocks=False))
    world.step()
    pixel = marked(world, alpha=0.5)  # Half way from 20 to 30, so its feet are at (35, 10).
    assert pixel(70, 20) == WHITE
    assert pixel(60, 12) == pixel(79, 27) == debug_drawing.PASSING


def test_a_path_goes_round_the_wall():
    world = World(TileMap.from_ascii(".#.\n.#.\n...", 20), view=(60, 60))
    unit = world.spawn(Body(), at=(0, 0))
    world.send(unit, (2, 0))
    world.step()
    way = [(0, 2), (1, 2), (2, 2), (2, 1), (2, 0)]
    assert debug_drawing.planned(world.get(unit, Course), (0, 0)) == way
    assert marked(world)(30, 50) == debug_drawing.PATHS[debug_drawing.Sent]


def test_where_the_zones_meet():
    world = World(TileMap.blank(175, 144, 10), view=(800, 600))
    assert [zone_limits(world.camera, axis) for axis in (0, 1)] == [(400, 1350), (300, 1140)]
    assert marked(world)(400, 3) == debug_drawing.ZONE
    world.camera.bounds = (100, 50, 900, 600)
    assert [zone_limits(world.camera, axis) for axis in (0, 1)] == [(500, 600), ()]
    assert marked(world)(400, 3) == marked(world)(500, 3) == debug_drawing.ZONE


def test_only_a_click_on_a_unit_is_kept_from_the_game():
    world = World(TileMap.blank(25, 15, 32), view=(800, 480))
    seen = world.spawn(Sprite(pygame.Surface((20, 60))), at=(12, 5))
    unseen = world.spawn(at=(14, 5))
    overlay, screen = Overlay(world), pygame.Surface((800, 480))
    assert clicks(overlay, (400, 130)) == [False, False]
    overlay.handle(F3)
    overlay.draw(screen)
    assert (clicks(overlay, (400, 130)), overlay.selected) == ([True, True], seen)
    assert (clicks(overlay, (466, 178)), overlay.selected) == ([True, True], unseen)
    assert (clicks(overlay, (400, 400)), overlay.selected) == ([False, False], None)
    clicks(overlay, (400, 130))
    world.despawn(seen)
    overlay.draw(screen)
    assert overlay.selected is None


def test_any_component_can_be_inspected():
    class Bag:
        def __init__(self):
            self.items = ["rope", 1.5]

    world = World(TileMap.blank(2, 2))
    lines = debug_panels.describe(Pen(), world, world.spawn(Position(1.25, 0), Bag(), name="ann"))
    words = " ".join(text for line in lines for text, _, _ in line)
    assert words.startswith("ann #1 position x 1.25 y 0 bag items ['rope', 1.5]")


def test_systems_are_timed_only_while_the_watch_runs():
    world = World(TileMap.blank(2, 2))
    stopwatch = Stopwatch(world)
    world.add_system(test := lambda world, dt: None)
    stopwatch.notice_systems()
    world.step()
    tick, frame = stopwatch.lap()
    assert {"MovementSystem", test.__name__} <= tick.keys() and not frame
    stopwatch.stop()
    world.step()
    assert stopwatch.lap() == ({}, {})
    assert "process" not in vars(world.system(MovementSystem))


@pytest.mark.parametrize("zoom", [0.125, 1.94, 32])
def test_it_never_changes_the_game(zoom):
    def played(shown):
        world = World(TileMap.from_ascii("......\n..##..\n......"), view=(320, 200), seed=3)
        hero = world.spawn(Body(), Wander(), at=(0, 0))
        world.spawn(Body(), Chase(hero), at=(5, 2))
        world.spawn(Patrol(((0, 2), (5, 0))), at=(0, 2))
        world.camera.follow(hero)
        world.camera.zoom = zoom
        overlay, screen = Overlay(world), pygame.Surface((320, 200))
        if shown:
            overlay.handle(F3)
            overlay.selected = hero
        for tick in range(30):
            world.step()
            world.spawn(Body(), Position(tick * 9, -5))
            world.draw(screen, 0.5)
            overlay.draw(screen)
        return world.digest()

    assert played(True) == played(False)


def test_shapes_are_drawn_as_they_are():
    world = World(with_objects(box(36, 4, 10, 24), size=(3, 1)), view=(96, 32))
    color, wall = marked(world), debug_drawing.OBSTACLES[0]
    assert (color(40, 16), color(56, 16)) == (wall, color(16, 16))
    world.map.solid[0, 1] = False
    assert marked(world)(40, 16) == color(16, 16)


def test_with_a_resolution_the_panels_are_on_the_window_and_clicks_pick_in_the_view():
    pygame.display.init()
    world = World(TileMap.blank(8, 6, 10))
    unit = world.spawn(Body((8, 8)), at=(6, 3))
    overlay = Overlay(world, window_pixels=True)
    window = Window(world, [overlay, MapLayer(overlay)], "test", resolution=(80, 60))
    screen = pygame.display.set_mode((800, 600))
    at = {"pos": (650, 350), "button": 1}
    for event in F3, Event(pygame.MOUSEMOTION, at), Event(pygame.MOUSEBUTTONDOWN, at):
        pygame.event.post(event)
        window.frame(0)
    assert overlay.selected == unit
    assert screen.get_at((12, 300)) != window.surface.get_at((1, 30))
    pygame.display.quit()
