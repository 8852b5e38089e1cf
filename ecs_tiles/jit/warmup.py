"""Loading every kernel before play, or compiling it on the first run ever, so none stalls a frame.

Compiling holds the GIL. So when there is any to do, a worker process starts from the other end of
the list, and leaves its kernels in the cache on disk.
"""

import os
import subprocess
import sys
from collections.abc import Collection
from contextlib import ExitStack, suppress
from functools import cache
from importlib import import_module
from pathlib import Path

from ecs_tiles.jit.kernel import KERNELS, Kernel

WORKER_FLAG = "--ecs-tiles-compile"
FEATURES = "ECS_TILES_FEATURES"
"""The variable of the environment that tells a worker which features to compile for."""
FIRST, LAST = ("physics",), ("navigation", "render")
"""The slowest packages go at opposite ends, so that only one process compiles their helpers."""


def load_kernels(*features: str) -> None:
    """Those that a world with these optional features can need."""
    with ExitStack() as stack:

        @cache
        def start_worker() -> None:
            print("ecs-tiles: compiling kernels, on this first run only...", file=sys.stderr)
            if (os.cpu_count() or 1) > 1 and (command := worker_command()):
                environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
                environment[FEATURES] = " ".join(features)
                with suppress(OSError):  # What a worker doesn't get done is compiled here.
                    worker = subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL)
                    stack.enter_context(worker)
                    stack.callback(worker.kill)

        for kernel in _in_order(features):
            kernel.load(start_worker)


def _in_order(features: Collection[str]) -> list[Kernel]:
    def rank(kernel: Kernel) -> int:
        folder = Path(kernel.function.__code__.co_filename).parent.name
        return (folder in LAST) - (folder in FIRST)

    return sorted((kernel for kernel in KERNELS if kernel.serves(features)), key=rank)


def worker_command() -> list[str] | None:
    """A frozen game has no Python beside it. With our PyInstaller hook, it is its own worker."""
    if not getattr(sys, "frozen", False):
        return [sys.executable, "-P", "-m", __name__]
    return [sys.executable, WORKER_FLAG] if hasattr(sys, "ecs_tiles_hook") else None


def work() -> None:
    import_module("ecs_tiles.world")  # That brings in every kernel.
    for kernel in reversed(_in_order(os.environ.get(FEATURES, "").split())):
        kernel.load()


if __name__ == "__main__":
    work()
