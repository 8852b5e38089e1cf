"""Compiling a user's function, and the plain functions that it calls, with numba.

numba would freeze every global and captured variable. Here numbers are read afresh on each run,
and anything else is watched, so that compiled code is never used once it is out of date.
"""

import re
import secrets
from enum import Enum, IntEnum
from functools import partial
from types import CellType, FunctionType
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core import compiler, typed_passes, untyped_passes

from ecs_tiles.jit.handles import ComponentClass, Handle, Live, as_compiled, member_finder
from ecs_tiles.jit.passes import CheckTypes, Refusal, RepairWalrus, ResolveNames
from ecs_tiles.jit.pointers import REMEDY
from ecs_tiles.jit.stamps import is_numeric, stamp
from ecs_tiles.jit.world_calls import Dialect, RewriteWorldCalls

ROOT = -1


class Read(NamedTuple):
    """A value that a function takes from outside itself, such as `settings.GRAVITY`."""

    reader: int
    """Who reads it: ROOT for the user's function, or the index of the Read of a helper."""
    path: tuple[str, ...]
    fingerprint: Any
    live: Live | None


class Program:
    """A function compiled for the current values of its globals and captured variables."""

    def __init__(self, function: FunctionType, dialect: Dialect | None) -> None:
        self.dialect = dialect
        self.fault = ""
        """Why compiling failed, with the file and line."""
        self.written: set[tuple[Handle, str]] = set()
        """The components and fields to which the compiled code assigns."""
        self._reads: list[Read] = []
        self._fingerprint = _fingerprint(function)
        self.values: dict[int, Any] = {ROOT: function}
        """While it is compiled: the ROOT function, and what each read gives, such as a World."""

    def compile(self) -> Any:
        """A numba function, which is compiled when a caller first needs it."""
        return self._compile(self.values[ROOT], ROOT, ())

    def manifest(self) -> list[tuple[int, tuple[str, ...], str]]:
        """Its reads, in a form that another process can `replay`."""
        reads = enumerate(self._reads)
        return [(read.reader, read.path, stamp(self.values[index])) for index, read in reads]

    def replay(self, manifest: list[tuple[int, tuple[str, ...], str]]) -> bool:
        """Take up the reads of code that was compiled earlier. False if that is out of date."""
        for reader, path, stamped in manifest:
            try:
                value = _look_up(self.values[reader], path)
            except (KeyError, AttributeError, ValueError):
                return False
            if stamp(value) != stamped:
                return False
            self._record(reader, path, value)
        return True

    def _record(self, reader: int, path: tuple[str, ...], value: Any) -> Live | None:
        index = len(self._reads)
        live = Live(value, f"{self.values[ROOT].__name__}.{index}") if is_numeric(value) else None
        self.values[index] = value
        self._reads.append(Read(reader, path, _fingerprint(value), live))
        return live

    def adopt(self, function: FunctionType) -> bool:
        """Refresh the outside numbers that `function` reads. False if it needs recompiling."""
        if not self._reads:  # A short cut that shows in every small `each`.
            return bool(_fingerprint(function) == self._fingerprint)
        values = {ROOT: function}
        for index, (reader, path, fingerprint, live) in enumerate(self._reads):
            try:
                value = values[index] = _look_up(values[reader], path)
            except (KeyError, AttributeError, ValueError):
                return False
            if _fingerprint(value) != fingerprint:
                return False
            if live:
                live.array[...] = value
        return bool(_fingerprint(function) == self._fingerprint)

    def _compile(self, function: FunctionType, reader: int, callers: tuple[Any, ...]) -> Any:
        program, code = self, function.__code__
        # Names are looked up in the function of the run under way, so numba is given a copy of
        # the function with an empty closure, which keeps nothing alive.
        cells = tuple(CellType(None) for _ in code.co_freevars)
        twin = FunctionType(code, function.__globals__, None, None, cells)
        twin.__defaults__ = as_compiled(function.__defaults__)
        twin.__kwdefaults__ = function.__kwdefaults__
        name_uniquely(twin)

        class Compiler(compiler.CompilerBase):  # type: ignore[misc]
            def define_pipelines(self) -> list[Any]:
                self.state.look_up = lambda path: _look_up(program.values[reader], path)
                self.state.resolve = partial(program._resolve, reader, (*callers, code))
                self.state.written, self.state.dialect = program.written, program.dialect
                passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
                passes.add_pass_after(RepairWalrus, untyped_passes.TranslateByteCode)
                passes.add_pass_after(ResolveNames, untyped_passes.InlineClosureLikes)
                if program.dialect:
                    passes.add_pass_after(RewriteWorldCalls, ResolveNames)
                passes.add_pass_after(CheckTypes, typed_passes.NopythonTypeInference)
                passes.finalize()
                return [passes]

            def compile_extra(self, function: FunctionType) -> Any:
                try:
                    return super().compile_extra(function)
                except Exception as error:  # The innermost function fails first, and is to blame.
                    program.fault = program.fault or _describe(error, function)
                    raise

        options = {"boundscheck": True, "forceinline": True, "no_cpython_wrapper": True}
        return numba.njit(pipeline_class=Compiler, no_cfunc_wrapper=True, **options)(twin)

    def _resolve(
        self, reader: int, callers: tuple[Any, ...], path: tuple[str, ...], place: Any
    ) -> Any:
        """Record a Read, and return what replaces its value in compiled code."""
        name, value = ".".join(path), _look_up(self.values[reader], path)
        if isinstance(value, type) and hasattr(value, "_layout"):
            self._record(reader, path, value)
            return ComponentClass(value)
        if isinstance(value, type) and hasattr(value, "_needs"):
            raise Refusal(f"{name} is not packed: declare it with @component(packed=True).", place)
        if callable(value) and not _is_safe(value):
            owner = type(getattr(value, "__self__", None)).__name__
            remedy = " Use a parameter annotated World." if owner in ("World", "Grid") else ""
            raise Refusal(f"{name} cannot be called from compiled code.{remedy}", place)
        if not _is_fixed(value):
            cause = f"{name} is a {type(value).__name__}, whose changes compiled code would miss."
            raise Refusal(f"{cause} Arrays and generators go in as arguments.", place)
        live = self._record(reader, path, value)
        if isinstance(value, type) and issubclass(value, IntEnum):
            return member_finder(value)
        if not isinstance(value, FunctionType):
            return live or as_compiled(value)
        if value.__code__ in callers:
            raise Refusal(f"{name} calls itself, which could overflow the stack.", place)
        return self._compile(value, len(self._reads) - 1, callers)


def name_uniquely(function: FunctionType) -> None:
    """Machine code is linked by name, and that from the cache was named in another process."""
    function.__module__ = __name__
    function.__qualname__ = f"{function.__name__}_{secrets.token_hex(8)}"


def _look_up(function: Any, path: tuple[str, ...]) -> Any:
    name, captured = path[0], function.__code__.co_freevars
    if name in captured:
        value = function.__closure__[captured.index(name)].cell_contents
    else:
        scope = function.__globals__ if name in function.__globals__ else function.__builtins__
        value = scope[name]
    for attribute in path[1:]:
        value = getattr(value, attribute)
    # A helper that is compiled already has no checks on its indexes, so it is compiled again.
    return value.py_func if isinstance(value, numba.core.dispatcher.Dispatcher) else value


def _is_fixed(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_fixed, value))
    return value is None or callable(value) or is_numeric(value) or isinstance(value, str | Enum)


def _is_safe(function: Any) -> bool:
    """Whether a call can neither reach memory unchecked nor draw on a hidden random state."""
    if isinstance(function, type) and issubclass(function, np.number | Exception | IntEnum):
        return True
    package = (getattr(function, "__module__", None) or "").partition(".")[0]
    if isinstance(function, FunctionType):
        return package != "numpy"
    return isinstance(function, np.ufunc) or package in ("builtins", "math")


def _fingerprint(value: Any) -> Any:
    """What must stay equal for code that was compiled with this value to stay right."""
    if isinstance(value, FunctionType):
        defaults, named = value.__defaults__, value.__kwdefaults__
        return value.__code__, defaults and repr(defaults), named and repr(named)
    if type(value) is float or type(value) is int:
        return type(value)
    if not callable(value) and is_numeric(value):
        return tuple(map(type, value)) if type(value) is tuple else type(value)
    return (type(value), value) if _is_fixed(value) else None


def _describe(error: Exception, function: FunctionType) -> str:
    code = function.__code__
    if isinstance(error, Refusal):
        cause, line = error.args[0], error.args[1].line
    else:
        text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
        lines = (line.strip() for line in text.splitlines() if not line.startswith("Failed in"))
        cause = next(filter(None, lines), type(error).__name__)
        if cause.startswith("No implementation") and (call := re.search(r">>> (.*)", text)):
            cause = f"there is no compiled form of {call[1]}."
        if remedy := re.search(f"{REMEDY}(.*)", text):
            cause = remedy[1]
        found = re.search(rf"{re.escape(code.co_filename)} \((\d+)", text)
        found = found or re.search(r"File \".*\", line (\d+)", text)
        line = found and int(found[1])
    place = f"{code.co_filename}, line {line or code.co_firstlineno}"
    return f"{place}: {function.__name__} cannot be compiled: {cause}"
