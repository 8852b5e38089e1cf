"""Compiled code on disk. A file that is stale, damaged or unwritable only costs a compile."""

import os
import pickle
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from copy import copy
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, ClassVar

import numba
from numba.core import caching, compiler, registry, runtime, serialize
from numba.misc.appdirs import AppDirs

from ecs_tiles.jit.target_cpu import runs_here

IMPORT = re.compile(rb"\nfrom (ecs_tiles[\w.]*) import (\w*)")
BUNDLED = Path(__file__).with_name("bundled")
"""Where a frozen game has the code that was compiled as it was frozen."""
VERSIONS_KEPT = 16
"""Of one user's function. Each set of helpers and enum members needs its own."""


class CacheFile:
    """What was compiled from one function. It is kept once for each kind of processor.

    The file begins with a checksum of its contents, of the `stamp`, and of the source files of
    the `parts`. A frozen game has no source, so its bundled copy is checked without those.
    """

    bundle_into: ClassVar[Path | None] = None
    """While a game is being frozen, the folder that gets a copy of all that is read or written."""

    def __init__(self, function: Any, name: str, stamp: str, parts: Iterable[Any]) -> None:
        self._function, self._name, self._stamp = function, name, stamp
        self._modules = tuple(part.__module__ for part in parts)

    def read(self) -> Any:
        """The contents, or None."""
        body = _read(self.path, self._full_stamp) if self.path else None
        if body is None and is_frozen() and runs_here():
            body = _read(BUNDLED / self._bundled_name, lambda: self._stamp)
        if body and self.bundle_into:
            _write(self.bundle_into / self._bundled_name, self._stamp, body)
        return body and pickle.loads(body)

    def write(self, contents: object) -> None:
        body = serialize.dumps(contents)
        if self.path:
            with suppress(OSError):
                _write(self.path, self._full_stamp(), body)
        if self.bundle_into:
            _write(self.bundle_into / self._bundled_name, self._stamp, body)

    @cached_property
    def path(self) -> Path | None:
        """None if there is no folder to keep it in."""
        folder = _folder(self._function)
        codegen = registry.cpu_target.target_context.codegen()
        target = codegen.magic_tuple(), _versions(), self._function.__code__.co_filename
        return folder and folder / f"{self._name}.{_checksum(target)}.nbc"

    @property
    def _bundled_name(self) -> str:
        return f"{self._name}.{_checksum((self._stamp, _versions()))}.nbc"

    def _full_stamp(self) -> str:
        return repr((self._stamp, _program_stamp() if is_frozen() else _sources(self._modules)))


class KernelFile(CacheFile):
    def __init__(self, function: Any) -> None:
        parts = [function, *(cell.cell_contents for cell in function.__closure__ or ())]
        super().__init__(function, f"{function.__module__}.{function.__name__}", "", parts)


class RoutineCache(KernelFile, caching.NullCache):  # type: ignore[misc]
    """For a numba dispatcher. It keeps LLVM's form of the code too, which others link with."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        return (contents := self.read()) and _rebuild(contents)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        self.write(compiled._reduce())


class LoopCache(CacheFile):
    """For a user's function, in one `variant` of its arguments, with notes on what it relies on.

    Edits elsewhere in the function's file don't matter: `engine` has the parts whose files do.
    """

    def __init__(self, function: Any, variant: str, stamp: str, engine: Iterable[Any]) -> None:
        name = f"each.{_checksum((function.__qualname__, variant))}"
        super().__init__(function, name, repr((variant, stamp)), engine)

    def versions(self) -> Iterator[tuple[Any, Callable[[], Any]]]:
        """The notes of each, and a function that loads its code. The newest comes first."""
        for notes, reduced in map(pickle.loads, self.read() or ()):
            yield notes, partial(_rebuild, reduced)

    def save(self, notes: object, compiled: Any) -> None:
        # numba's types are left out: they would bring along copies of the user's enums.
        code, description, environment, _, *rest = compiled._reduce()
        description = copy(description)
        description.argtypes = ()
        version = serialize.dumps((notes, (code, description, environment, None, *rest)))
        self.write([version, *(self.read() or ())][:VERSIONS_KEPT])


def is_frozen() -> bool:
    return bool(getattr(sys, "frozen", False))


def _rebuild(reduced: Any) -> Any:
    context = registry.cpu_target.target_context
    runtime.rtsys.initialize(context)  # It needs no more of numba's start-up, which is slow.
    return compiler.CompileResult._rebuild(context, *reduced)


def _read(path: Path, stamp: Callable[[], str]) -> bytes | None:
    with suppress(OSError):
        data = path.read_bytes()
        if data[:4] == _seal(stamp(), body := data[4:]):
            return body
    return None


def _write(path: Path, stamp: str, body: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}.tmp")
    try:
        draft.write_bytes(_seal(stamp, body) + body)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _seal(stamp: str, body: bytes) -> bytes:
    return zlib.crc32(body, zlib.crc32(stamp.encode())).to_bytes(4)


def _checksum(value: object) -> str:
    return f"{zlib.crc32(repr(value).encode()):08x}"


def _versions() -> tuple[object, ...]:
    return sys.version, numba.__version__, numba.config.BOUNDSCHECK


def _folder(function: Any) -> Path | None:
    """numba picks it, except in a frozen game, which has one among the player's caches."""
    if is_frozen():
        caches = AppDirs("numba", appauthor=False).user_cache_dir
        return Path(caches, f"{Path(sys.executable).stem}_{_checksum(sys.executable)}")
    with suppress(RuntimeError):  # It has no source file, or no folder can be written.
        return Path(caching.CompileResultCacheImpl(function).locator.get_cache_path())
    return None


@cache
def _program_stamp() -> int:
    return zlib.crc32(Path(sys.executable).read_bytes())


@cache
def _sources(modules: tuple[str, ...]) -> list[int]:
    """Checksums of the source files of some modules, and of their engine imports."""
    found = list(modules)
    for module in found:  # The list grows as imports are found.
        found += [name for name in _source(module)[1] if name not in found]
    return [_source(module)[0] for module in found]


@cache
def _source(module: str) -> tuple[int, list[str]]:
    """A module's checksum, and the modules that it imports."""
    path = Path(getattr(sys.modules.get(module), "__file__", None) or "")
    source = path.read_bytes() if path.is_file() else b""
    lines = IMPORT.findall(b"\n" + source)
    names = (name.decode() for line in lines for name in (line[0], b"%s.%s" % line))
    return zlib.crc32(source), list(dict.fromkeys(name for name in names if name in sys.modules))
