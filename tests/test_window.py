import io
import os
import sys

import pygame
import pytest
from pygame.event import Event

from ecs_tiles import TileMap, World, play
from ecs_tiles.window import Pacer, Window


@pytest.fixture
def window():
    pygame.display.init()
    pygame.font.init()
    world = World(TileMap.blank(9, 9), view=(64, 48))
    yield world, Window(world, (), "test")
    pygame.display.quit()


@pytest.mark.parametrize("rate", [30, 60, 144])
def test_the_tick_rate_does_not_depend_on_the_frame_rate(rate):
    pacer = Pacer()
    ticks = sum(pacer.ticks(1 / rate, 1 / 60) for _ in range(rate * 10))
    assert ticks + pacer.alpha == pytest.approx(601)


def test_catching_up_is_capped():
    assert Pacer().ticks(2.0, 1 / 60) == 5


def test_pause_stops_ticks_and_forgets_what_was_pressed_meanwhile(window):
    world, window = window

    def tap(key):
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            pygame.event.post(Event(kind, key=key))
        window.frame(1 / 50)

    tap(pygame.K_p)
    tap(pygame.K_e)
    assert world.clock.tick == 0
    tap(pygame.K_p)
    assert world.clock.tick > 0
    assert not world.input.pressed("interact")


def test_the_view_follows_the_window(window):
    world, window = window
    pygame.display.set_mode((100, 90))
    window.frame(0)
    assert world.camera.view == (100, 90)


def test_pygame_events_reach_handlers(window):
    world, window = window
    heard = []
    world.on(pygame.event.EventType, heard.append)
    pygame.event.post(Event(pygame.USEREVENT, word="hello"))
    window.frame(0)
    assert heard[-1].word == "hello"


def test_with_no_display_it_plays_three_seconds_and_overwrites_nothing(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "screenshot.png").write_text("mine")
    world = World(TileMap.blank(9, 9), view=(64, 48))
    play(world)
    assert world.clock.tick == 180
    assert str(tmp_path / "screenshot-2.png") in capsys.readouterr().out
    assert pygame.image.load("screenshot-2.png").get_size() == (64, 48)
    assert (tmp_path / "screenshot.png").read_text() == "mine"


def test_a_screenshots_name_may_lie_outside_the_code_page_of_the_output(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(piped := io.BytesIO(), "cp1252"))
    world = World(TileMap.blank(9, 9), view=(64, 48))
    play(world, headless=True, frames=1, screenshot=tmp_path / "Łąka.png")
    sys.stdout.flush()
    assert rb"\u0141\u0105ka.png" in piped.getvalue()


def test_the_window_says_something_while_kernels_load(monkeypatch):
    world, lit = World(TileMap.blank(9, 9), view=(320, 240)), []

    def look():
        lit.append(pygame.surfarray.array3d(pygame.display.get_surface()).any())

    monkeypatch.setattr("ecs_tiles.window.has_display", lambda: True)
    monkeypatch.setattr(world, "warm_up", look)
    pygame.display.init()
    play(world, frames=1, debug=False)
    assert lit[0]


def test_a_file_is_refused_with_the_remedy():
    with pytest.raises(TypeError, match=r"play\(Game\(path\)\)"):
        play("scene.toml")


@pytest.mark.parametrize("driver", ["dummy", "no such driver"])
def test_posting_quit_ends_a_game_that_has_no_window(monkeypatch, driver):
    pygame.display.quit()
    monkeypatch.setenv("SDL_VIDEODRIVER", driver)
    world = World(TileMap.blank(3, 3))
    world.add_system(lambda world, dt: pygame.event.post(pygame.event.Event(pygame.QUIT)))
    play(world, frames=50, headless=True)
    assert (world.clock.tick, os.environ["SDL_VIDEODRIVER"]) == (2, driver)
