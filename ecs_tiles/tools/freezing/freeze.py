"""`ecs-tiles freeze`: compile a game for its players' processors, and run PyInstaller."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from ecs_tiles.errors import DataError
from ecs_tiles.jit.target_cpu import baseline_environment

REHEARSED = "ECS_TILES_REHEARSED"
"""The variable of the environment that tells our hook where the compiled code is."""
UNUSED = (
    "numba.np.ufunc.omppool",
    "numba.np.ufunc.tbbpool",
    "numba.pycc",
    "numba.testing",
    "numba.tests",
    "numpy.f2py",
    "pydoc_data",
    "readline",  # It is under the GPL, too.
    "zstandard.backend_cffi",
    "zstandard._cffi",
)
"""Modules that the engine's libraries would bring along, and that no game runs."""


def freeze(
    script: Path, rehearsals: Sequence[Path], optimize: int, pyinstaller: Sequence[str]
) -> int:
    for path in (script, *rehearsals):
        if not path.is_file():
            raise DataError(f"{path}: there is no such file.")
    if not find_spec("PyInstaller"):
        raise DataError("Freezing needs PyInstaller: python -m pip install pyinstaller")
    command = [sys.executable, "-P", "-m", "PyInstaller", "--clean", "--log-level=WARN"]
    command += pyinstaller
    if not any(option.endswith(".spec") for option in pyinstaller):
        command += [f"--optimize={optimize}", *(f"--exclude-module={name}" for name in UNUSED)]
        command += [str(script)]
    with TemporaryDirectory() as compiled, TemporaryDirectory() as engine:
        compile_for_players(Path(compiled), [*rehearsals, script], optimize)
        copy_engine(Path(engine))
        search = os.pathsep.join(filter(None, [engine, os.environ.get("PYTHONPATH")]))
        print("Running PyInstaller...", flush=True)
        environment = os.environ | {REHEARSED: compiled, "PYTHONPATH": search}
        return subprocess.call(command, env=environment)


def copy_engine(folder: Path) -> None:
    """Lay it out as a wheel has it. PyInstaller cannot follow an editable install to its parts."""
    for name in ("ecs_tiles", "ecs_tiles.assets", "ecs_tiles.components", "ecs_tiles.systems"):
        source = Path(import_module(name).__path__[0])
        target, skip = folder.joinpath(*name.split(".")), shutil.ignore_patterns("__pycache__")
        shutil.copytree(source, target, ignore=skip, dirs_exist_ok=True)


def new_home(folder: str) -> dict[str, str]:
    """Variables for a process's environment, so that a game's autosave spares the author's own."""
    homes = "HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "XDG_DATA_HOME", "XDG_CONFIG_HOME"
    return dict.fromkeys(homes, folder) | {"PYTHONUSERBASE": site.getuserbase()}


def compile_for_players(folder: Path, scripts: Sequence[Path] = (), optimize: int = 0) -> None:
    """Fill a folder with every kernel, and with the scripts' functions for `each`.

    The last script is the game. Each runs unseen, in a process of its own and in an empty folder.
    """
    environment = baseline_environment() | {"PYTHONOPTIMIZE": str(optimize)}
    environment |= {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    command = [sys.executable, "-P", "-m", f"{__package__}.rehearsal", str(folder.absolute())]
    with TemporaryDirectory() as empty:
        environment |= new_home(empty)

        def run(title: str, *job: str) -> None:
            print(f"{title}...", flush=True)
            if subprocess.call(
                [*command, *job], cwd=empty, env=environment, stdout=subprocess.DEVNULL
            ):
                raise DataError(f"{title} failed, so nothing was frozen.")

        run("Compiling the kernels for players' processors", "kernels")
        for place, script in enumerate(scripts, 1):
            role = "game" if place == len(scripts) else "other"
            run(f"Rehearsing {script}", role, str(script.absolute()))
