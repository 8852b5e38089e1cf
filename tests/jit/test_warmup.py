import os
import signal
import subprocess
import sys
import time

import numba
import pytest

CODE = """
import ecs_tiles.assets.demo as demo
from ecs_tiles import Game
from ecs_tiles.jit.kernel import KERNELS
import pygame

game = Game(demo.SCENE)
game.world.warm_up()
loaded = [kernel for kernel in KERNELS if kernel.run]
demo.rules.setup(game)
demo.add_crowd(game.world, 300)
game.world.camera.zoom = 1.5
game.world.send(game.world.find("hero"), (13, 4))
for tick in range(900):
    game.step()
    if tick % 30 == 0:
        game.draw(pygame.Surface((800, 600)), 0.5)
game.restore(game.snapshot())
game.step()
print(game.scene, [k.function.__name__ for k in KERNELS if k.run and k not in loaded])
"""


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")
def test_no_kernel_is_loaded_after_a_warm_up():
    output = subprocess.check_output([sys.executable, "-c", CODE], text=True)
    assert output.splitlines()[-1] == "cave.toml []"


PLAIN_GAME = """
from ecs_tiles import TileMap, World, play
from ecs_tiles.components import Body, Controlled
from ecs_tiles.jit.kernel import KERNELS

world = World(TileMap.blank(9, 9))
world.spawn(Body(), Controlled(), at=(1, 1))
play(world, headless=True, frames=3)
print({name for k in KERNELS if k.run for name, wanted in k.features.items() if wanted})
"""


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")
def test_play_waits_for_no_kernel_of_a_feature_that_is_not_in_use():
    output = subprocess.check_output([sys.executable, "-c", PLAIN_GAME], text=True)
    assert output.splitlines()[-1] == "set()"


@pytest.mark.skipif(numba.config.DISABLE_JIT or os.name != "posix", reason="needs a process group")
def test_ctrl_c_in_the_first_compile_stops_it_without_a_word(tmp_path):
    command = [sys.executable, "-m", "ecs_tiles", "demo", "--headless"]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        env=environment,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as game:
        assert "compiling" in game.stderr.readline()
        time.sleep(1.5)
        os.killpg(game.pid, signal.SIGINT)
        assert (game.stderr.read(), game.wait()) == ("", 130)
