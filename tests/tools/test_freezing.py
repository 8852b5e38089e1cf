"""What a frozen game needs, without the minutes that freezing one takes."""

import os
import subprocess
import sys

import pytest

from ecs_tiles.jit.kernel import COMPILED
from ecs_tiles.jit.target_cpu import baseline_environment
from ecs_tiles.tools.cli import main
from ecs_tiles.tools.freezing.freeze import copy_engine, new_home

pytestmark = pytest.mark.skipif(not COMPILED, reason="nothing is compiled")

GAME = """
import sys
import time
from enum import IntEnum
import numpy as np
import pygame
from ecs_tiles import Entity, TileMap, World
from ecs_tiles.components import Body, Velocity, Wander

class Team(IntEnum):
    RED = 1
    BLUE = 20

def cheering(team):
    def cheer(velocity: Velocity):
        velocity.x += team.value
    return cheer

def boss(velocity: Velocity, me: Entity, world: World, power: float, times: int = 2):
    if world.grid.nearest(me, Wander) is not None:
        velocity.x += power * times

def fog(velocity: Velocity, weights):
    velocity.x += weights[0]

def first_level():
    for team in Team:
        world.each(cheering(team))

def last_level():
    world.each(boss, 150)
    world.each(fog, np.full(1, 4000.0))  # An array.

world = World(TileMap.blank(9, 9))
hero = world.spawn(Velocity(), at=(1, 1))
world.spawn(Body(), Wander(), at=(5, 5))
if __name__ == "__main__":
    first_level()
    if hasattr(sys, "frozen"):
        last_level()
        print(world.get(hero, Velocity).x)
        world.draw(pygame.Surface(world.camera.view))
        world.step(9)
"""
# As PyInstaller has it: no source file, and a relative name for one.
FROZEN = """
import pathlib, sys
sys.frozen = True
from numba.core import event
from ecs_tiles.jit import cache
cache.BUNDLED = pathlib.Path(sys.argv[1])
with event.install_recorder("numba:compile") as compiles:
    exec(compile(sys.stdin.read(), "game.py", "exec"))
names = {each.data["dispatcher"].py_func.__name__ for _, each in compiles.buffer}
print(sorted(names & {"cheer", "boss", "fog"}) if names else "nothing compiled")
"""


def rehearse(folder, *job):
    command = [sys.executable, "-m", "ecs_tiles.tools.freezing.rehearsal", folder / "bundle", *job]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stderr


def play_frozen(folder, started_in="."):
    (folder / started_in).mkdir(exist_ok=True)
    home = {"HOME": str(folder / "home"), "XDG_CACHE_HOME": str(folder / "home")}
    command = [sys.executable, "-c", FROZEN, folder / "bundle"]
    options = {"cwd": folder / started_in, "env": os.environ | home, "input": GAME, "text": True}
    return subprocess.check_output(command, **options).splitlines()


@pytest.fixture
def game(tmp_path):
    (tmp_path / "game.py").write_text(GAME)
    rehearse(tmp_path, "kernels")
    return tmp_path / "game.py"


def test_a_call_that_cannot_be_foreseen_is_named_and_compiled_once_by_the_player(tmp_path, game):
    [warning] = rehearse(tmp_path, "game", game).splitlines()
    line = GAME[: GAME.index("# An array.")].count("\n") + 1
    assert f"game.py, line {line}: no rehearsal reached" in warning
    assert play_frozen(tmp_path, "desktop") == ["4321.0", "['fog']"]
    assert play_frozen(tmp_path, "games") == ["4321.0", "nothing compiled"]


def test_a_player_compiles_nothing_once_a_rehearsal_reaches_that_call(tmp_path, game):
    (tmp_path / "ending.py").write_text("import game\ngame.last_level()")
    assert rehearse(tmp_path, "other", tmp_path / "ending.py") == ""
    assert rehearse(tmp_path, "game", game) == ""
    assert play_frozen(tmp_path) == ["4321.0", "nothing compiled"]
    assert not (tmp_path / "home").exists()


def test_a_game_that_waits_for_its_player_is_stopped(tmp_path):
    (tmp_path / "game.py").write_text(f"{GAME}    while True:\n        time.sleep(0.1)")
    assert "no rehearsal reached" in rehearse(tmp_path, "game", tmp_path / "game.py")


def test_a_function_that_cannot_be_bundled_is_named(tmp_path):
    source = GAME.replace("velocity.x += team.value", "if team < 0: raise Foul")
    (tmp_path / "game.py").write_text(f"class Foul(Exception): ...{source}")
    assert "will be compiled by each player" in rehearse(tmp_path, "game", tmp_path / "game.py")


def test_code_for_players_is_not_for_this_very_processor():
    code = "from numba.core.registry import cpu_target as t\n"
    code += "print(*t.target_context.codegen().magic_tuple()[1:])"
    shown = subprocess.check_output([sys.executable, "-c", code], env=baseline_environment())
    assert shown.split()[0] in (b"generic", b"x86-64-v2")
    assert b"avx" not in shown and b"sve" not in shown


def test_the_copy_for_pyinstaller_has_the_whole_engine_however_it_was_installed(tmp_path):
    copy_engine(tmp_path)
    code = "import sys, ecs_tiles.api, ecs_tiles.assets.horde\n"
    code += "for name, it in sys.modules.items(): name[:9] == 'ecs_tiles' and print(it.__file__)"
    files = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert all(file.startswith(str(tmp_path)) for file in files.splitlines())
    assert "movement.py" in files and (tmp_path / "ecs_tiles" / "assets" / "hero.png").is_file()


def test_a_rehearsal_has_a_home_folder_of_its_own(tmp_path):
    command = [sys.executable, "-c", "import pathlib; (pathlib.Path.home() / 'auto.save').touch()"]
    subprocess.run(command, env=os.environ | new_home(str(tmp_path)), check=True)
    assert (tmp_path / "auto.save").exists()


def test_a_missing_script_is_refused(capsys):
    assert main(["freeze", "nowhere.py", "--onefile"]) == 1
    assert capsys.readouterr().err == "nowhere.py: there is no such file.\n"


def test_other_commands_still_refuse_an_unknown_option(capsys):
    with pytest.raises(SystemExit):
        main(["new", "game", "--onefile"])
    assert "unrecognized arguments: --onefile" in capsys.readouterr().err
