import io
import os
import sys
import time

import pygame
import pytest
from pygame.event import Event

from ecs_tiles import Game, Recorder, TileMap, Tool, World, play
from ecs_tiles.jit.interrupts import report
from ecs_tiles.saves.replay import Player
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


def test_a_pause_from_code_stops_at_once_and_no_time_piles_up(window):
    world, window = window
    world.add_system(lambda world, dt: setattr(world, "paused", world.clock.tick == 2))
    for _ in range(3):
        window.frame(10)
    assert world.clock.tick == 2
    assert not pygame.surfarray.array3d(window.surface).any()  # No "Paused" over a game's menu.
    world.paused = False
    window.frame(world.clock.dt)
    assert world.clock.tick == 3


def test_the_pause_key_sets_paused_and_says_so(window):
    world, window = window
    world.input.tap("pause")
    window.frame(0)
    assert world.paused
    assert pygame.surfarray.array3d(window.surface).any()


def test_a_scene_shares_its_games_pause_and_a_replay_plays_through_it(tmp_path):
    def pausing():
        game = Game(tmp_path / "scene.toml")
        game.add_system(lambda world, dt: setattr(world, "paused", True))
        return game

    (tmp_path / "scene.toml").write_text('map.rows = ".."')
    with Recorder(game := pausing(), tmp_path / "run"):
        play(game, headless=True, frames=5)
        assert (game.paused, game.world.clock.tick) == (True, 1)
        game.step(3)
    with Player(again := pausing(), tmp_path / "run") as player:
        play(again, headless=True, frames=4)
    assert player.tick == 4


@pytest.mark.parametrize(
    ("down", "up", "action"),
    [
        (Event(pygame.KEYDOWN, key=pygame.K_UP), Event(pygame.KEYUP, key=pygame.K_UP), "up"),
        (Event(pygame.KEYDOWN, key=pygame.K_UP), Event(pygame.WINDOWFOCUSLOST), "up"),
        (
            Event(pygame.MOUSEBUTTONDOWN, button=1, pos=(0, 0)),
            Event(pygame.MOUSEBUTTONUP, button=1, pos=(0, 0)),
            "click",
        ),
        (
            Event(pygame.JOYAXISMOTION, axis=0, value=1.0),
            Event(pygame.JOYAXISMOTION, axis=0, value=-1.0),
            "right",
        ),
    ],
)
def test_events_that_a_tool_keeps_release_but_do_not_press(window, down, up, action):
    class Dialog(Tool):
        def handle(self, event):
            return True

    world, _ = window
    world.input.handle(down)
    window = Window(world, [Dialog()], "test")
    assert world.input.held(action)
    for event in up, down:
        pygame.event.post(event)
        window.frame(0)
    world.step(2)
    assert not any(map(world.input.held, world.input.bindings))


def test_no_key_stays_down_after_the_window_has_closed(window, monkeypatch):
    world, _ = window
    monkeypatch.setattr("ecs_tiles.window.has_display", lambda: True)
    pygame.event.post(Event(pygame.KEYDOWN, key=pygame.K_UP))
    play(world, frames=1)
    assert world.input.held("up")
    world.step()
    assert not world.input.held("up")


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


def test_the_window_shows_how_far_the_compiler_is_and_can_be_closed(monkeypatch):
    world, white = World(TileMap.blank(9, 9), view=(320, 240)), []

    def compile_slowly(kernels):
        for done in (0.25, 0.75, 1.0):
            time.sleep(0.1)
            report(done)
            row = pygame.surfarray.array3d(pygame.display.get_surface())[:, 130]
            white.append((row == 255).all(axis=1).sum() / row.any(axis=1).sum())
            if done > 0.5:
                pygame.event.post(Event(pygame.QUIT))

    monkeypatch.setattr("ecs_tiles.window.has_display", lambda: True)
    monkeypatch.setattr("ecs_tiles.jit.warmup.load", compile_slowly)
    pygame.display.init()
    play(world, debug=False)
    assert (white, world.clock.tick) == ([0.25, 0.75], 0)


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


@pytest.mark.parametrize("ticks_a_frame", [0.4, 1, 3])
def test_a_tool_sees_each_press_once_and_keeps_the_one_that_ends_its_pause(window, ticks_a_frame):
    world, seen, heard = window[0], [], []

    class Menu(Tool):
        def update(self):
            if world.input.pressed("interact"):
                seen.append(world.paused)
                world.paused = False

    def open_menu(world, dt):
        if world.input.pressed("interact"):
            heard.append(world.clock.tick)
            world.paused = True

    world.add_system(open_menu)
    window = Window(world, [Menu()], "test")
    for is_open in True, False:
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            pygame.event.post(Event(kind, key=pygame.K_RETURN))
        for _ in range(6):
            window.frame(ticks_a_frame * world.clock.dt)
        assert world.paused == is_open
    assert (seen, heard) == ([False, True], [1])
