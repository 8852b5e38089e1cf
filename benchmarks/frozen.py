"""The start of a frozen game, on Linux. It takes two minutes. Run: python -m benchmarks.frozen

The game is examples/battle.py, which has crowds, paths, and `each` with the World.
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

MAIN = """
import sys, time
import battle
from ecs_tiles import play

world = battle.build()
play(world, headless=True, frames=1)
if "frames" in sys.argv:
    start = time.perf_counter()
    play(world, headless=True, frames=600)
    print((time.perf_counter() - start) / 600)
"""


def run(command, home):
    """The seconds that it takes, and what it prints, for a player with this home folder."""
    start, environment = time.perf_counter(), os.environ | {"HOME": home, "XDG_CACHE_HOME": home}
    printed = subprocess.check_output(command, env=environment, text=True)
    return time.perf_counter() - start, printed.split()


def main():
    with TemporaryDirectory() as folder, TemporaryDirectory() as home:
        shutil.copy(Path(__file__).parents[1] / "examples" / "battle.py", folder)
        Path(folder, "main.py").write_text(MAIN)
        subprocess.run(
            [sys.executable, "-m", "ecs_tiles", "freeze", "main.py"], cwd=folder, check=True
        )
        bundle = Path(folder, "dist", "main")
        frozen, source = [bundle / "main"], [sys.executable, Path(folder, "main.py")]
        first, *later = (run(frozen, home)[0] for _ in range(6))
        assert not [*Path(home).rglob("*")], "the player has compiled something"
        frames = [float(run([*game, "frames"], home)[1][-1]) for game in (frozen, source) * 3]
        size = sum(path.lstat().st_size for path in bundle.rglob("*"))
    print("| Measure | Ours | Limit |\n|---|--:|--:|")
    print(f"| One frame of a frozen game, first start | {first:.2f} s | 1 s more than later |")
    print(f"| The same, later | {median(later):.2f} s | |")
    print(
        f"| Its frames, beside the source's | {median(frames[::2]) / median(frames[1::2]):.2f}x | |"
    )
    print(f"| Its folder | {size / 2**20:.0f} MB | |")


if __name__ == "__main__":
    main()
