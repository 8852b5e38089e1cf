"""Loading kernels before play, or compiling them on the first run ever, so none stalls a frame."""

import os
import sys
from collections.abc import Collection, Iterable

from ecs_tiles.jit.cache import is_frozen
from ecs_tiles.jit.interrupts import report
from ecs_tiles.jit.kernel import KERNELS, Kernel
from ecs_tiles.jit.workers import Workers

MOST_WORKERS = 6
"""Each takes 250 MB. With more, the wait would still be that for the largest kernel."""


def kernels_for(*worlds: Collection[str]) -> list[Kernel]:
    """Those that serve a world with any one of these sets of features."""
    return [kernel for kernel in KERNELS if any(map(kernel.serves, worlds))]


def load(kernels: Iterable[Kernel]) -> None:
    """Load them all, and wait while those that are not on disk compile on every core."""
    if not (missing := _load_cached(kernels)):
        return
    print("ecs-tiles: compiling kernels, on this first run only...", file=sys.stderr)
    with _workers(missing, _cores()) as workers:
        while not workers.wait(1 / 30):
            report(workers.done)
    for kernel in missing:  # What the workers did not get done is compiled here.
        kernel.load()


def load_in_background(kernels: Iterable[Kernel]) -> Workers:
    """Load those that are on disk. The rest compile on spare cores while a `with` block lasts."""
    return _workers(_load_cached(kernels), max(_cores() - 1, 1), in_background=True)


def _load_cached(kernels: Iterable[Kernel]) -> list[Kernel]:
    """Gives those that are missing."""
    return [kernel for kernel in kernels if not kernel.load_cached()]


def _workers(kernels: list[Kernel], count: int, in_background: bool = False) -> Workers:
    """A worker needs a Python to run it, which a frozen game lacks, and a cache to write in."""
    jobs = [] if is_frozen() else [kernel for kernel in kernels if kernel.file.path]
    return Workers(jobs, min(count, MOST_WORKERS), in_background)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
