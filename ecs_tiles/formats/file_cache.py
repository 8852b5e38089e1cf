"""Keeping what was read from a file for as long as the file stays the same."""

import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

CLOCK_STEP_NS = 20_000_000
"""Two writes that are closer together than this may give a file the same time."""


def until_changed(read: Callable[[Path], T], files: int) -> Callable[[Path], T]:
    """`read`, remembering its results for so many files. Callers must not change a result."""

    @lru_cache(files)
    def remembered(path: Path, *stamp: int) -> T:
        return read(path)

    def cached(path: Path) -> T:
        try:
            status = path.stat()
            if abs(age := time.time_ns() - status.st_mtime_ns) < CLOCK_STEP_NS:
                time.sleep((CLOCK_STEP_NS - age) / 1e9)  # Any write after this gets another time.
        except OSError:
            return read(path)
        times = status.st_mtime_ns, status.st_ctime_ns
        return remembered(path, *times, status.st_size, status.st_ino)

    return cached
