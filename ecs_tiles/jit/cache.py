"""Compiled kernels on disk. A file that is stale, damaged or unwritable only costs a compile."""

import os
import pickle
import re
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, serialize

IMPORT = re.compile(rb"^from (ecs_tiles[\w.]*) import (\w*)", re.MULTILINE)


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """numba picks the folder. A kernel has one file there for each kind of processor.

    The file begins with a checksum of both its contents and the source that they were made from.
    """

    def __init__(self, function: Any, on_miss: Callable[[], None]) -> None:
        if getattr(sys, "frozen", False):
            # The cache's folder is named after the source's. A frozen game has only a relative name
            # for that, and would compile again for every folder that it is started from.
            source = Path(sys.executable, *function.__module__.split("."))
            function.__code__ = function.__code__.replace(co_filename=f"{source}.py")
        super().__init__(function)
        self._on_miss = on_miss
        self._name = f"{function.__module__}.{function.__name__}"
        self._stamp = repr((source_stamp(function), self._impl.locator.get_source_stamp()))

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        with suppress(OSError):
            data = self._path(context.codegen()).read_bytes()
            if data[:4] == self._checksum(data[4:]):
                return self._impl.rebuild(context, pickle.loads(data[4:]))
        return self._on_miss()

    def save_overload(self, signature: Any, compiled: Any) -> None:
        path, body = self._path(compiled.codegen), serialize.dumps(self._impl.reduce(compiled))
        draft = path.with_suffix(f".{os.getpid()}.tmp")
        with suppress(OSError):
            try:
                draft.write_bytes(self._checksum(body) + body)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)

    def _path(self, codegen: Any) -> Path:
        target = codegen.magic_tuple(), sys.version, numba.__version__, numba.config.BOUNDSCHECK
        return Path(self.cache_path, f"{self._name}.{zlib.crc32(repr(target).encode()):08x}.nbc")

    def _checksum(self, body: bytes) -> bytes:
        return zlib.crc32(body, zlib.crc32(self._stamp.encode())).to_bytes(4)


def source_stamp(function: Any) -> list[int]:
    """Checksums of the source files of a function, its closure, and their engine imports."""
    parts = [function, *(cell.cell_contents for cell in function.__closure__ or ())]
    modules = [part.__module__ for part in parts]
    for module in modules:  # The list grows as imports are found.
        modules += [name for name in _read(module)[1] if name not in modules]
    return [_read(module)[0] for module in modules]


@cache
def _read(module: str) -> tuple[int, list[str]]:
    """A module's checksum, and the modules that it imports. A frozen game has no source."""
    path = Path(getattr(sys.modules.get(module), "__file__", None) or "")
    source = path.read_bytes() if path.is_file() else b""
    imports = [(package, b"%s.%s" % (package, name)) for package, name in IMPORT.findall(source)]
    names = (name.decode() for pair in imports for name in pair)
    return zlib.crc32(source), list(dict.fromkeys(name for name in names if name in sys.modules))
