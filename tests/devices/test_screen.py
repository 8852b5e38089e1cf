import numpy as np
import pygame
import pytest
from pygame.event import Event

from ecs_tiles import TileMap, Tool, World, play
from ecs_tiles.devices.screen import fit
from ecs_tiles.window import Window

NOISE = np.random.default_rng(0).integers(1, 256, (40, 30, 3))


@pytest.fixture
def world():
    pygame.display.init()
    pygame.font.init()
    world = World(TileMap.blank(20, 20, 10))
    world.add_system(lambda world, surface: pygame.surfarray.blit_array(surface, NOISE), "overlay")
    yield world
    pygame.display.quit()


def window_of(world, size, *tools):
    window = Window(world, tools, "test", resolution=(40, 30))
    pygame.display.set_mode(size).fill("red")
    window.frame(0)
    return window


def send(window, kind, **fields):
    pygame.event.post(Event(kind, fields))
    window.frame(0)


@pytest.mark.parametrize(
    ("window", "area"),
    [
        ((1920, 1080), (0, 0, 1920, 1080)),
        ((1366, 768), (43, 24, 1280, 720)),
        ((639, 2000), (159, 910, 320, 180)),
        ((160, 180), (0, 45, 160, 90)),
        ((1, 1), (0, 0, 1, 1)),
    ],
)
def test_the_scale_is_whole_unless_the_picture_must_shrink(window, area):
    assert fit((320, 180), window) == area


def test_pixels_are_square_between_black_bars(world):
    window_of(world, (131, 100))
    expected = np.zeros((131, 100, 3), int)
    expected[5:125, 5:95] = NOISE.repeat(3, 0).repeat(3, 1)
    assert (pygame.surfarray.array3d(pygame.display.get_surface()) == expected).all()
    assert world.camera.view == (40, 30)


def test_the_mouse_is_in_the_views_pixels_and_a_click_on_a_bar_is_none(world):
    window, heard = window_of(world, (131, 100)), []
    world.on(pygame.event.EventType, heard.append)
    send(window, pygame.MOUSEMOTION, pos=(34, 35), rel=(6, 1))
    assert (heard[-1].pos, heard[-1].rel, world.cell_at()) == ((9, 10), (2, 1), (0, 1))
    send(window, pygame.MOUSEBUTTONDOWN, pos=(125, 50), button=1)
    assert not world.input.held("click")
    send(window, pygame.MOUSEBUTTONDOWN, pos=(124, 50), button=1)
    assert world.input.held("click")
    send(window, pygame.MOUSEBUTTONUP, pos=(130, 0), button=1)
    assert (world.input.held("click"), world.input.pointer) == (False, (39, 0))


@pytest.mark.parametrize(
    ("window_pixels", "seen"), [(False, [(10, 5), (40, 30)]), (True, [(20, 10), (80, 60)])]
)
def test_a_tool_chooses_whose_pixels_it_works_in(world, window_pixels, seen):
    class Panel(Tool):
        def handle(self, event):
            log.append(getattr(event, "pos", None))

        def draw(self, surface):
            log.append(surface.get_size())

    log, Panel.window_pixels = [], window_pixels
    send(window_of(world, (80, 60), Panel()), pygame.MOUSEMOTION, pos=(20, 10))
    assert log[-2:] == seen


def test_f11_fills_the_desktop_and_comes_back_unless_the_game_has_bound_it(world):
    window, sizes = window_of(world, (131, 100)), []
    for key in "f1", "f1", "f11":
        world.input.bind("help", key)
        send(window, pygame.KEYDOWN, key=pygame.K_F11)
        sizes.append(pygame.display.get_surface().get_size())
    assert sizes == [pygame.display.get_desktop_sizes()[0], (131, 100), (131, 100)]


def test_a_game_runs_where_there_is_no_vsync(world, monkeypatch):
    def set_mode(size, flags, vsync=0, real=pygame.display.set_mode):
        if vsync:
            raise pygame.error("could not enable vsync")
        return real(size, flags)

    monkeypatch.setattr(pygame.display, "set_mode", set_mode)
    with pytest.warns(UserWarning, match="without vsync"):
        Window(world, (), "test", (40, 30), vsync=True).frame(0)
    assert world.clock.tick == 1


def test_a_screenshot_has_the_resolution(world, tmp_path):
    play(world, resolution=(40, 30), headless=True, frames=1, screenshot=tmp_path / "shot.png")
    assert (pygame.surfarray.array3d(pygame.image.load(tmp_path / "shot.png")) == NOISE).all()


@pytest.mark.parametrize("resolution", [320, "320x180", (0, 9), (1.5, 9), (1, 2, 3), (9, 10**9)])
def test_a_bad_resolution_is_refused(world, resolution):
    with pytest.raises(ValueError, match="A resolution is"):
        play(world, resolution=resolution)
