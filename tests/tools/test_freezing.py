"""What a frozen game needs, without the minute that freezing one takes."""

import ast
import os
import runpy
import subprocess
import sys
from pathlib import Path

import numba
import pytest

from ecs_tiles.jit import warmup
from ecs_tiles.tools.freezing import hook_folders

# As PyInstaller has it: no source file, and a relative name for one.
FROZEN = """
import sys
from ecs_tiles.jit.kernel import KERNELS, kernel

sys.frozen = True
exec(compile("@kernel\\ndef twice(n: int): return 2 * n", "game/rules.py", "exec"))
twice(1)
print(KERNELS[-1]._dispatcher.stats.cache_path)
"""


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")
def test_kernels_are_cached_in_one_place_wherever_the_game_is_started(tmp_path):
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    places = set()
    for folder in (tmp_path / "desktop", tmp_path / "games"):
        folder.mkdir()
        command = [sys.executable, "-c", FROZEN]
        places.add(subprocess.check_output(command, cwd=folder, env=environment, text=True))
    [place] = places
    assert "numba" in place


def test_a_frozen_game_is_its_own_worker_only_with_the_hook(monkeypatch):
    [folder] = map(Path, hook_folders())
    [name] = ast.literal_eval((folder / "rthooks.dat").read_text())["ecs_tiles"]
    hook, worked = str(folder / "rthooks" / name), []
    monkeypatch.setattr(warmup, "work", lambda: worked.append(True))
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "ecs_tiles_hook", None, raising=False)
    del sys.ecs_tiles_hook
    assert warmup.worker_command() is None

    monkeypatch.setattr(sys, "argv", ["game", "--fullscreen"])
    runpy.run_path(hook)
    assert worked == []

    monkeypatch.setattr(sys, "argv", warmup.worker_command())
    with pytest.raises(SystemExit):
        runpy.run_path(hook)
    assert worked == [True]
