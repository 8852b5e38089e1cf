"""Sharing a large kernel's work with a second core."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

T = TypeVar("T")

LEAST_WORK = 30_000
"""With fewer items than this, waking the other thread costs more than it saves."""


def in_parallel(work: Callable[[int, int], T], end: int) -> list[T]:
    """Call `work(start, stop)` on independent parts of `range(end)`. Results come in order."""
    if end < LEAST_WORK or (worker := _worker()) is None:
        return [work(0, end)]
    middle = end * 13 // 25  # The other thread starts late.
    # The pool keeps its last job, which must not keep alive what `work` refers to.
    lent = [work]
    later = worker.submit(lambda: lent[0](middle, end))
    try:
        first = work(0, middle)
    finally:
        done = [] if later.cancel() else [later.result()]  # It may not have had a core yet.
        lent.clear()
    return [first, *(done or [work(middle, end)])]


def in_bands(paint: Callable[[int, int], object], height: int, work: int) -> None:
    """Call `paint(top, bottom)` on bands of a picture. `work` is its cost, in items."""
    work = max(work, 1)
    in_parallel(lambda start, stop: paint(height * start // work, height * stop // work), work)


@cache
def _worker() -> ThreadPoolExecutor | None:
    return ThreadPoolExecutor(1, "ecs_tiles") if (os.cpu_count() or 1) > 1 else None


if hasattr(os, "register_at_fork"):  # A forked child has none of its parent's threads.
    os.register_at_fork(after_in_child=_worker.cache_clear)
