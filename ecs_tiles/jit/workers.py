"""Compile workers: processes that compile kernels into the cache on disk.

Compiling holds the GIL, and cannot be stopped at any moment. In processes of its own it uses every
core, leaves the game free to answer its window, and can be killed.
"""

import gc
import os
import subprocess
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from types import FunctionType
from typing import Any, Self

from ecs_tiles.jit.kernel import KERNELS, Kernel, uncompiled


class Workers:
    """Up to `count` of them, for as long as a `with` block lasts. Each is served by a thread."""

    def __init__(self, kernels: Iterable[Kernel], count: int, in_background: bool) -> None:
        self._waiting = {kernel: _functions_in(kernel.function) for kernel in kernels}
        self._count = min(count, len(self._waiting))
        self._in_background = in_background
        self._left = self._total = sum(map(_size, self._waiting.values()))
        self._taken: set[FunctionType] = set()
        """The functions that some worker has been given."""
        self._lock = threading.Lock()
        self._running: list[tuple[subprocess.Popen[bytes], threading.Thread]] = []

    @property
    def done(self) -> float:
        """The share of the work, from 0 to 1."""
        return 1 - self._left / self._total

    def wait(self, seconds: float) -> bool:
        """Whether all have finished or failed, after waiting at most so long."""
        busy = [thread for _, thread in self._running if thread.is_alive()]
        if busy:
            busy[0].join(seconds)
        return not busy

    def __enter__(self) -> Self:
        with suppress(OSError):
            for _ in range(self._count if sys.executable else 0):
                process = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__],
                    bufsize=0,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                )
                thread = threading.Thread(target=self._serve, args=[process], daemon=True)
                thread.start()
                self._running.append((process, thread))
                if self._in_background and sys.platform != "win32":
                    os.setpriority(os.PRIO_PROCESS, process.pid, 19)
        return self

    def __exit__(self, *error: object) -> None:
        for process, _ in self._running:
            process.kill()
        for _, thread in self._running:
            thread.join()

    def _serve(self, process: Any) -> None:
        known: set[FunctionType] = set()
        with suppress(OSError), process:
            while job := self._take(known):
                kernel, size = job
                process.stdin.write(f"{_name(kernel)}\n".encode())
                if not process.stdout.readline():
                    return
                with self._lock:
                    self._left -= size
            process.kill()  # That is quicker than Python's own shutting down.

    def _take(self, known: set[FunctionType]) -> tuple[Kernel, int] | None:
        """The largest kernel, not counting helpers that only other workers have compiled.

        So few helpers are compiled twice, and the workers end together, on small kernels.
        """
        with self._lock:
            if not self._waiting:
                return None
            theirs = self._taken - known
            kernel = max(self._waiting, key=lambda each: _size(self._waiting[each] - theirs))
            functions = self._waiting.pop(kernel)
            known |= functions
            self._taken |= functions
            return kernel, _size(functions)


def _functions_in(function: Any) -> set[FunctionType]:
    """A kernel's function, and those of all the helpers that it comes to call."""
    found = [function]
    for caller in found:  # The list grows as helpers are found.
        named = [caller.__globals__.get(name) for name in caller.__code__.co_names]
        named += [cell.cell_contents for cell in caller.__closure__ or ()]
        helpers = {uncompiled(value) for value in named if hasattr(value, "py_func")}
        found += helpers.difference(found)
    return set(found)


def _size(functions: Iterable[FunctionType]) -> int:
    return sum(len(function.__code__.co_code) for function in functions)


def _name(kernel: Kernel) -> str:
    return f"{kernel.function.__module__}:{kernel.function.__name__}"


def work() -> None:
    """Compile the kernel that each line of input names, and answer with a line."""
    gc.disable()  # Nearly all that the compiler makes, it keeps.
    import_module("ecs_tiles.api")  # That brings in every kernel.
    for line in sys.stdin:
        for kernel in KERNELS:
            if _name(kernel) == line.strip():
                kernel.load()
        print(flush=True)


if __name__ == "__main__":
    work()
