import subprocess
import sys
import threading
import time

import pygame
import pytest

from ecs_tiles import Game, TileMap, World
from ecs_tiles.components import Controlled
from ecs_tiles.tools.pen import RED
from ecs_tiles.tools.watch import Watch
from ecs_tiles.window import Window


@pytest.fixture
def game(tmp_path):
    (tmp_path / "units.toml").write_text("[hero]\ncontrolled.speed = 1")
    (tmp_path / "scene.toml").write_text(
        'units = "units.toml"\nmap.rows = ".."\nspawn = { type = "hero" }'
    )
    with Game(tmp_path / "scene.toml", view=(200, 150)) as game:
        yield game


def shows_a_fault(window):
    return window.surface.get_at((100, 8))[:3] == RED


def test_saving_breaking_and_mending_a_file_in_a_running_game(game, tmp_path, capsys):
    threads = set(threading.enumerate())
    watch = Watch(game)
    window = Window(game, [watch], None)
    units, hero = tmp_path / "units.toml", game.world.get(1, Controlled)

    def soon(condition):
        deadline = time.monotonic() + 20
        while not condition() and time.monotonic() < deadline:
            time.sleep(0.01)
            window.frame(0.01)
        return condition()

    try:
        units.write_text("[hero]\ncontrolled.sped = 2")
        assert soon(lambda: shows_a_fault(window))
        assert 'Did you mean "speed"?' in capsys.readouterr().err
        units.unlink()
        assert soon(lambda: 'no "units.toml"' in watch.faults[0])
        assert hero.speed == 1
        (tmp_path / "draft").write_text("[hero]\ncontrolled.speed = 3")
        (tmp_path / "draft").rename(units)
        assert soon(lambda: hero.speed == 3)
        assert not shows_a_fault(window)
    finally:
        watch.close()
    assert set(threading.enumerate()) <= threads


def test_a_door_to_a_broken_scene_stays_shut(game, tmp_path):
    (tmp_path / "cave.toml").write_text("map = ")
    watch = Watch(game)
    watch.close()
    window = Window(game, [watch], None)
    game.go("cave.toml")
    window.frame(0)
    window.frame(0)
    assert (game.scene, game.world.clock.tick, shows_a_fault(window)) == ("scene.toml", 2, True)


def test_a_tileset_that_breaks_before_it_is_first_drawn(tmp_path):
    pygame.image.save(pygame.Surface((32, 32)), picture := tmp_path / "tiles.png")
    world = World(TileMap.blank(2, 2), view=(200, 150))
    world.add_layer("Ground", picture, 0)
    picture.write_bytes(picture.read_bytes()[:40])
    watch = Watch(world)
    watch.close()
    (window := Window(world, [watch], None)).frame(0)
    assert shows_a_fault(window)


def test_the_watcher_is_not_imported_until_it_is_wanted():
    code = "import sys, ecs_tiles.tools.run; sys.exit('watchfiles' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
