from pathlib import Path

import pygame
import pytest

from ecs_tiles import DataError, Game, Recorder, play_back
from ecs_tiles.components import Controlled, Door, Position
from ecs_tiles.testing import press, until
from ecs_tiles.tools.reloader import Reloader

HALL = """
map.rows = "......"
spawn = [
    { name = "hero", at = [0, 0], controlled.speed = 160 },
    { name = "door", at = [1, 0], door = { scene = "cave.toml", arrive = [2, 0], fade = 0.4 } },
]
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hall.toml").write_text(HALL)
    Path("cave.toml").write_text('map.rows = "......"')


def new_game():
    game = Game("hall.toml", view=(8, 8), dt=0.1)
    game.add_system(lambda world, surface: surface.fill("white"), "overlay")
    return game


def frames(game, ticks):
    """The scene's initial and the picture's brightness, after each tick."""
    seen, surface = [], pygame.Surface((8, 8))
    for _ in range(ticks):
        game.step()
        game.draw(surface)
        seen.append((game.scene[0], round(surface.get_at((4, 4)).r / 255, 2)))
    return seen


OUT = [("h", 0.75), ("h", 0.5), ("h", 0.25), ("c", 0)]
IN = [("c", 0.25), ("c", 0.5), ("c", 0.75), ("c", 1), ("c", 1)]


def test_a_door_fades_to_black_and_back():
    game = new_game()
    game.input.press("right")
    assert frames(game, 9) == OUT + IN


def test_there_is_no_fade_by_default():
    game = new_game()
    game.go("cave.toml", (2, 0))
    assert frames(game, 1) == [("c", 1)]


def test_the_scene_stands_still_on_the_way_out_and_runs_on_the_way_in():
    game, presses = new_game(), []
    game.add_system(lambda world, dt: presses.append(world.input.pressed("interact")))
    hall = game.world
    game.go("cave.toml", (2, 0), fade=0.4)
    game.input.tap("interact")
    press(game, "right", ticks=6)
    assert (hall.clock.tick, game.world.clock.tick, presses) == (0, 2, [False, False])
    assert game.world.get(game.world.find("hero"), Position).x == 64 + 32


def test_a_second_fade_begins_where_the_first_has_got_to():
    game = new_game()
    game.go("cave.toml", (2, 0), fade=0.4)
    game.step(6)
    game.go("hall.toml", (4, 0), fade=0.8)
    assert frames(game, 4) == [("c", 0.38), ("c", 0.25), ("c", 0.13), ("h", 0)]


@pytest.mark.parametrize("ticks", range(9))
def test_a_save_resumes_a_fade(ticks):
    game, again = new_game(), new_game()
    game.input.press("right")
    game.step(ticks)
    again.go("cave.toml", (5, 0), fade=9)
    again.step(3)
    again.restore(game.snapshot())
    assert frames(again, 9 - ticks) == frames(game, 9 - ticks) == (OUT + IN)[ticks:]
    assert again.digest() == game.digest()


def test_a_replay_goes_through_a_fade():
    game, again = new_game(), new_game()
    with Recorder(game, "run"):
        press(game, "right", ticks=2)
        press(game, "left", ticks=5)
    play_back(again, "run")
    assert (again.scene, again.digest()) == ("cave.toml", game.digest())


def test_a_reload_changes_the_door_and_leaves_the_fade_under_way():
    game = new_game()
    hall, reloader = game.world, Reloader(game)
    press(game, "right", ticks=2)
    Path("hall.toml").write_text(HALL.replace("0.4", "3"))
    reloader.reload()
    assert hall.get(hall.find("door"), Door).fade == 3
    assert frames(game, 7) == (OUT + IN)[2:]


def test_the_picture_comes_back_if_the_other_scene_cannot_be_entered():
    game = new_game()
    game.go("cave.toml", "nowhere", fade=0.2)
    with pytest.raises(DataError, match="nowhere"):
        game.step(2)
    assert frames(game, 2) == [("h", 0.5), ("h", 1)]


def test_a_door_in_tiled_fades():
    Path("yard.tmx").write_text(
        """<map width="6" height="1" tilewidth="32" tileheight="32"><objectgroup>
        <object x="32" y="0" width="32" height="32"><properties>
            <property name="door.scene" value="hall.toml"/>
            <property name="door.fade" type="float" value="1"/></properties></object>
        </objectgroup></map>"""
    )
    game = Game("yard.tmx", dt=0.1)
    game.world.spawn(Controlled(speed=160), at=(0, 0))
    game.input.press("right")
    assert until(game, lambda: game.scene == "hall.toml") == 10


@pytest.mark.parametrize("fade", [-1, float("nan"), float("inf"), "slow", None])
def test_a_bad_fade_is_refused(fade):
    game = new_game()
    with pytest.raises(ValueError, match="A fade lasts a number of seconds"):
        game.go("cave.toml", (2, 0), fade=fade)
    assert frames(game, 1) == [("h", 1)]
