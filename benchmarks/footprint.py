"""Start-up time and memory, on Linux. Run: python -m benchmarks.footprint"""

import compileall
import gc
import os
import subprocess
import sys
import tempfile
import time
from statistics import median

import esper

import ecs_tiles.assets
import ecs_tiles.systems
from benchmarks.entities import Pair
from ecs_tiles.components import Position, Velocity

COUNT = 100_000


def start_up(cache):
    command = [sys.executable, "-m", "ecs_tiles", "demo", "--headless", "--frames", "1"]
    start = time.perf_counter()
    subprocess.run(
        command, check=True, capture_output=True, env=os.environ | {"NUMBA_CACHE_DIR": cache}
    )
    return time.perf_counter() - start


def resident():
    """In bytes. It leaves out the pages of an array that were never touched."""
    gc.collect()
    with open("/proc/self/statm") as status:  # noqa: PTH123
        return int(status.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def per_entity(kind):
    pair = Pair(1)
    pair.world.step()
    before = resident()
    if kind == "six components":
        pair.spawn_ours(COUNT)
    elif kind == "three components":
        pair.world.spawn_many(Position(), Velocity(1, 1), count=COUNT)
    else:
        pair.enter()
        pair.spawn_theirs(COUNT)
        esper.switch_world("default")
    pair.world.step()
    return (resident() - before) / COUNT


def churn():
    pair = Pair(1000)
    sizes = []
    for _ in range(5):
        for _ in range(20_000):
            pair.world.despawn(*pair.pick(pair.ours, 1))
            pair.ours.append(pair.world.spawn(Position(), Velocity(60, 60)))
            pair.world.step()
        sizes.append(resident())
    return sizes[-1] - sizes[0]


def main():
    for package in (ecs_tiles, ecs_tiles.assets, ecs_tiles.components, ecs_tiles.systems):
        compileall.compile_dir(*package.__path__, quiet=1)  # As installing does.
    print("| Measure | Ours | Limit |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as cache:
        print(f"| One frame of the sample, first run ever | {start_up(cache):.1f} s | 10 s |")
        warm = median(start_up(cache) for _ in range(5))
        print(f"| The same, later | {warm:.2f} s | 1 s |")
    for kind in ("three components", "six components", "six components, in esper alone"):
        size = subprocess.check_output([sys.executable, "-m", __spec__.name, kind], text=True)
        print(f"| Memory for an entity of {kind} | {float(size.split()[-1]):,.0f} B | 1,024 B |")
    print(f"| Growth from tick 20,000 to 100,000 of churn | {churn() / 1024:,.0f} KiB | flat |")


if __name__ == "__main__":
    print(per_entity(sys.argv[1])) if sys.argv[1:] else main()
