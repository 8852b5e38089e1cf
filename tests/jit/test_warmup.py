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
from contextlib import ExitStack
from numba.core import event

game = Game(demo.SCENE)
game.world.warm_up()
print([kernel.function.__name__ for kernel in KERNELS if kernel.serves([]) != bool(kernel.run)])
stack = ExitStack()
compiles = stack.enter_context(event.install_recorder("numba:compile"))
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
print(game.scene, compiles.buffer)
"""


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")
def test_no_kernel_compiles_in_play():
    output = subprocess.check_output([sys.executable, "-c", CODE], text=True)
    assert output.splitlines()[-2:] == ["[]", "cave.toml []"]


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
