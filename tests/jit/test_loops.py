"""A user's compiled function on disk, from one process to the next."""

import subprocess
import sys

import pytest

from ecs_tiles.jit.kernel import COMPILED

pytestmark = pytest.mark.skipif(not COMPILED, reason="nothing is compiled")

RULES = """
from enum import IntEnum
from ecs_tiles import component

BONUS = 1

class Rank(IntEnum):
    LOW = 10

@component(packed=True)
class Score:
    points: int = 0

def worth():
    return 100 + BONUS + Rank.LOW
"""
GAME = """
from numba.core import event
from ecs_tiles import Entity, TileMap, World
from ecs_tiles.components import Velocity
from rules import Score, worth

def award(_: Velocity, me: Entity, world: World):
    world.get(me, Score).points += worth()

class Stop(Exception):
    pass

def stop(_: Velocity):
    raise Stop

world = World(TileMap.blank(1, 1))
unit = world.spawn(Velocity(), Score())
with event.install_recorder("numba:run_pass") as passes:
    world.each(award)
print("compiled" if passes.buffer else "loaded", world.get(unit, Score).points)
try:
    world.each(stop)
except Stop:
    pass
"""


def test_it_is_loaded_until_something_that_it_relies_on_changes(tmp_path):
    sources = {"rules.py": RULES, "game.py": GAME}

    def start(old="", new=""):
        for name, text in sources.items():
            sources[name] = text.replace(old, new)
            (tmp_path / name).write_text(sources[name])
        command = [sys.executable, "-B", "game.py"]
        return subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()[-1]

    assert start() == "compiled 111"
    assert start("BONUS = 1", "BONUS = 2") == "loaded 112"
    assert start("return 100", "return 200") == "compiled 212"
    assert start("LOW = 10", "LOW = 20") == "compiled 222"
    assert start("    points:", "    lives: int = 3\n    points:") == "compiled 222"
    assert start("+= worth", "-= worth") == "compiled -222"
    assert start("return 200", "return 300") == "compiled -322"
    assert start("return 300", "return 200") == "loaded -222"
