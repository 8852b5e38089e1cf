"""Compiled code on disk. A file that is stale, damaged or unwritable only costs a compile."""

import os
import pickle
import re
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, serialize

IMPORT = re.compile(rb"^from (ecs_tiles[\w.]*) import (\w*)", re.MULTILINE)


class CacheFile(caching.FunctionCache):  # type: ignore[misc]
    """numba picks the folder. A function has one file there for each kind of processor.

    The file begins with a checksum of both its contents and the source that they were made from.
    """

    _stamp: str

    def __init__(self, function: Any) -> None:
        if getattr(sys, "frozen", False):
            # The cache's folder is named after the source's. A frozen game has only a relative name
            # for that, and would compile again for every folder that it is started from.
            source = Path(sys.executable, *function.__module__.split("."))
            function.__code__ = function.__code__.replace(co_filename=f"{source}.py")
        super().__init__(function)
        self._name = f"{function.__module__}.{function.__name__}"

    def _load(self, context: Any) -> Any:
        context.refresh()
        with suppress(OSError):
            data = self._path(context.codegen()).read_bytes()
            if data[:4] == self._checksum(data[4:]):
                return pickle.loads(data[4:])
        return None

    def _save(self, codegen: Any, contents: object) -> None:
        path, body = self._path(codegen), serialize.dumps(contents)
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


class KernelCache(CacheFile):
    def __init__(self, function: Any, on_miss: Callable[[], None]) -> None:
        super().__init__(function)
        self._on_miss = on_miss
        parts = [function, *(cell.cell_contents for cell in function.__closure__ or ())]
        self._stamp = repr((source_stamp(*parts), self._impl.locator.get_source_stamp()))

    def load_overload(self, signature: Any, context: Any) -> Any:
        contents = self._load(context)
        return self._impl.rebuild(context, contents) if contents else self._on_miss()

    def save_overload(self, signature: Any, compiled: Any) -> None:
        self._save(compiled.codegen, self._impl.reduce(compiled))


class LoopCache(CacheFile):
    """For a user's function, in one `variant` of its arguments, with notes on what it relies on."""

    def __init__(self, function: Any, variant: str, stamp: str) -> None:
        super().__init__(function)
        key = function.__code__.co_filename, function.__qualname__, variant
        self._name = f"each.{zlib.crc32(repr(key).encode()):08x}"
        # Edits elsewhere in the function's file don't matter. A frozen game has only its own date.
        built = getattr(sys, "frozen", False) and self._impl.locator.get_source_stamp()
        self._stamp = repr((variant, stamp, built))

    def load(self, context: Any) -> tuple[Any, Callable[[], Any]] | None:
        """The notes, and a function that loads the code."""
        if not (contents := self._load(context)):
            return None
        return contents[0], lambda: self._impl.rebuild(context, contents[1])

    def save(self, notes: object, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:
            # numba's types are left out: they would bring along copies of the user's enums.
            code, description, environment, _, *rest = self._impl.reduce(compiled)
            description = copy(description)
            description.argtypes = ()
            self._save(compiled.codegen, (notes, (code, description, environment, None, *rest)))


def source_stamp(*parts: Any) -> list[int]:
    """Checksums of the source files of some functions or classes, and of their engine imports."""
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
