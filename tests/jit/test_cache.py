"""The cache on disk, with a small kernel of its own in another process."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ecs_tiles.jit
from ecs_tiles.jit.kernel import COMPILED

pytestmark = pytest.mark.skipif(not COMPILED, reason="nothing is compiled")

GAME = """
from ecs_tiles.jit.kernel import KERNELS, kernel
from ecs_tiles.limit import LIMIT

@kernel
def capped(number: int) -> int:
    return min(number, LIMIT)

print("" if KERNELS[-1].load_cached() else "compiled", end=" ")
print(capped(99))
"""


@pytest.fixture
def start(tmp_path):
    """Runs GAME on a copy of the part of the engine that it needs, and gives what it printed."""
    source, copy = Path(ecs_tiles.jit.__file__).parent.parent, tmp_path / "ecs_tiles"
    for name in ("jit", "formats"):
        shutil.copytree(source / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    (copy / "__init__.py").touch()
    (copy / "limit.py").write_text("LIMIT = 5")
    (tmp_path / "game.py").write_text(GAME)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    command = [sys.executable, "-B", "game.py"]
    return lambda **options: subprocess.check_output(
        command, cwd=tmp_path, env=environment, text=True, **options
    ).strip()


def test_an_edit_to_anything_that_a_kernel_imports_compiles_it_again(start, tmp_path):
    assert (start(), start()) == ("compiled 5", "5")
    (tmp_path / "ecs_tiles/limit.py").write_text("LIMIT = 7")
    assert start() == "compiled 7"
    with (tmp_path / "ecs_tiles/jit/kernel.py").open("a") as file:
        file.write("# An edit.")
    assert start() == "compiled 7"


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:900] + bytes(500) + data[1400:]]
)
def test_a_damaged_file_is_made_again(start, tmp_path, damage):
    start()
    [file] = (tmp_path / "cache").rglob("*.nbc")
    file.write_bytes(damage(file.read_bytes()))
    assert (start(), start()) == ("compiled 5", "5")


def test_a_kernel_from_disk_has_its_arguments_checked_when_bounds_are(start, tmp_path):
    game = tmp_path / "game.py"
    wrong = "try:\n    capped('many')\nexcept TypeError as error:\n    print(error)"
    game.write_text(f"import numba\nnumba.config.BOUNDSCHECK = 1{GAME}{wrong}")
    refusal = "5\nNo matching definition for argument type(s) unicode_type"
    assert (start(), start()) == (f"compiled {refusal}", refusal)


def test_a_full_disk_only_costs_the_compile(start, tmp_path):
    resource = pytest.importorskip("resource")
    no_room = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))  # noqa: E731
    assert start(preexec_fn=no_room) == "compiled 5"
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
