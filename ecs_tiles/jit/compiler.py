"""Compiling a user's function, and the plain functions that it calls, with numba.

numba would freeze every global and captured variable. Here numbers are read afresh on each run,
and anything else is watched, so that compiled code is never used once it is out of date.
"""

import re
from enum import Enum, IntEnum
from functools import partial
from types import CellType, FunctionType
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numba.core import compiler, compiler_machinery, ir, ir_utils, typed_passes, untyped_passes

from ecs_tiles.jit.handles import Handle, Live, Numbered, as_compiled, member_finder

NUMBERS = bool, int, float, np.bool_, np.integer, np.floating
ROOT = -1
ARRAY_ATTRIBUTES = {"all", "any", "max", "mean", "min", "ndim", "shape", "size", "sum"}
"""Many of the others, such as `flat` and `take`, check no indexes once compiled."""


class Refusal(Exception):
    """Its arguments are a cause and a place in the source."""


class Read(NamedTuple):
    """A value that a function takes from outside itself, such as `settings.GRAVITY`."""

    reader: int
    """Who reads it: ROOT for the user's function, or the index of the Read of a helper."""
    path: tuple[str, ...]
    fingerprint: Any
    live: Live | None


class Program:
    """A function compiled for the current values of its globals and captured variables."""

    def __init__(self, function: FunctionType) -> None:
        self.fault = ""
        """Why compiling failed, with the file and line."""
        self.written: set[Handle] = set()
        """The components to which the compiled code assigns."""
        self._reads: list[Read] = []
        self._fingerprint = _fingerprint(function)
        self.values: dict[int, Any] = {}
        """For one run: the ROOT function, and what each read gives. They may hold a World."""
        self.function = self._compile(function, ROOT, ())

    def adopt(self, function: FunctionType) -> bool:
        """Refresh the outside numbers that `function` reads. False if it needs recompiling."""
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
        if _fingerprint(function) != self._fingerprint:
            return False
        self.values = values
        return True

    def _compile(self, function: FunctionType, reader: int, callers: tuple[Any, ...]) -> Any:
        program, code = self, function.__code__
        # Names are looked up in the function of the run under way, so numba is given a copy of
        # the function with an empty closure, which keeps nothing alive.
        cells = tuple(CellType(None) for _ in code.co_freevars)
        twin = FunctionType(code, function.__globals__, None, None, cells)
        twin.__defaults__ = as_compiled(function.__defaults__)
        twin.__kwdefaults__ = function.__kwdefaults__

        class Compiler(compiler.CompilerBase):  # type: ignore[misc]
            def define_pipelines(self) -> list[Any]:
                self.state.look_up = lambda path: _look_up(program.values[reader], path)
                self.state.resolve = partial(program._resolve, reader, (*callers, code))
                self.state.written = program.written
                passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
                passes.add_pass_after(ResolveNames, untyped_passes.InlineClosureLikes)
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
        if callable(value) and not _is_safe(value):
            raise Refusal(f"{name} cannot be called from compiled code.", place)
        if not _is_fixed(value):
            cause = f"{name} is a {type(value).__name__}, whose changes compiled code would miss."
            raise Refusal(f"{cause} Arrays and generators go in as arguments.", place)
        live = Live(value) if _is_numeric(value) else None
        self.values[len(self._reads)] = value
        self._reads.append(Read(reader, path, _fingerprint(value), live))
        if isinstance(value, type) and issubclass(value, IntEnum):
            return member_finder(value)
        if not isinstance(value, FunctionType):
            return live or as_compiled(value)
        if value.__code__ in callers:
            raise Refusal(f"{name} calls itself, which could overflow the stack.", place)
        return self._compile(value, len(self._reads) - 1, callers)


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


def _is_numeric(value: Any) -> bool:
    parts = value if type(value) is tuple and value else (value,)
    return all(isinstance(part, NUMBERS) and not isinstance(part, Enum) for part in parts)


def _is_fixed(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_fixed, value))
    return value is None or callable(value) or isinstance(value, (*NUMBERS, str, Enum))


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
        return value.__code__, repr(value.__defaults__), repr(value.__kwdefaults__)
    if _is_numeric(value):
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
        found = re.search(rf"{re.escape(code.co_filename)} \((\d+)|File \".*\", line (\d+)", text)
        line = found and int(found[1] or found[2])
    place = f"{code.co_filename}, line {line or code.co_firstlineno}"
    return f"{place}: {function.__name__} cannot be compiled: {cause}"


class Pass(compiler_machinery.FunctionPass):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class ResolveNames(Pass):
    """Replace each global or captured name, such as `a.b.c`, by `Program._resolve`'s result."""

    _name = "ecs_tiles_resolve_names"

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for statement, path in self._outside_names(state, block):
                place, name = statement.loc, ".".join(path)
                value = state.resolve(path, place)
                statement.value = ir.Global(name, value, place)
                if isinstance(value, Live):
                    holder = block.scope.redefine("$live", place)
                    block.body.insert(
                        block.body.index(statement), ir.Assign(statement.value, holder, place)
                    )
                    statement.value = ir.Expr.getattr(holder, "value", place)
        state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
        return True

    def _outside_names(self, state: Any, block: Any) -> list[tuple[Any, tuple[str, ...]]]:
        found: list[tuple[Any, tuple[str, ...]]] = []
        for statement in block.find_insts(ir.Assign):
            value, operation = statement.value, getattr(statement.value, "op", None)
            if operation == "make_function":
                raise Refusal("define helpers outside the function.", statement.loc)
            if isinstance(value, ir.Global | ir.FreeVar):
                path: tuple[str, ...] = (value.name,)
                try:
                    state.look_up(path)
                except KeyError:
                    if value.value is not ir.UNDEFINED:  # numba's own, for syntax such as slices.
                        continue
            elif operation == "getattr" and found and self._extends(state, value, *found[-1]):
                owner, path = found.pop()
                owner.value, path = ir.Const(None, owner.loc), (*path, value.attr)
            else:
                continue
            try:
                state.look_up(path)
            except (KeyError, AttributeError):
                raise Refusal(f"{'.'.join(path)} is not defined.", statement.loc) from None
            found.append((statement, path))
        return found

    def _extends(self, state: Any, getter: Any, owner: Any, path: tuple[str, ...]) -> bool:
        fresh = getter.value is owner.target and owner.target.is_temp
        return bool(fresh and not isinstance(state.look_up(path), np.ndarray | str))


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=True)
class CheckTypes(Pass):
    """Refuse what numba would let through wrong or unchecked, such as a fraction for an int."""

    _name = "ecs_tiles_check_types"

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for write in block.find_insts(ir.SetAttr):
                handle, given = state.typemap[write.target.name], state.typemap[write.value.name]
                state.written.add(handle)
                if isinstance(handle, Handle) and not _suits(given, handle.type_of(write.attr)):
                    raise Refusal(f"{handle.name}.{write.attr} cannot be {given}.", write.loc)
            for read in block.find_exprs("getattr"):
                owner = state.typemap[read.value.name]
                if isinstance(owner, types.Array) and read.attr not in ARRAY_ATTRIBUTES:
                    raise Refusal(f"an array has no {read.attr} here.", read.loc)
                kind = getattr(owner, "instance_class", object)
                if isinstance(kind, type) and issubclass(kind, Numbered):
                    raise Refusal(f"only an IntEnum has a {read.attr} here.", read.loc)
            for access in (*block.find_exprs("getitem"), *block.find_insts(ir.SetItem)):
                index = state.typemap[access.index.name]
                parts = index if isinstance(index, types.BaseTuple) else [index]
                if any(isinstance(part, types.Array | types.List) for part in parts):
                    raise Refusal("an index is a number or a slice here.", access.loc)
        return False


def _suits(given: Any, wanted: Any) -> bool:
    if isinstance(wanted, types.UniTuple):
        alike = isinstance(given, types.BaseTuple) and len(given) == len(wanted)
        return alike and all(_suits(part, wanted.dtype) for part in given)
    if isinstance(wanted, types.EnumMember):
        by_number = isinstance(wanted, types.IntEnumMember) and isinstance(given, types.Integer)
        return by_number or bool(given == wanted)
    whole = isinstance(given, types.Integer | types.Boolean | types.IntEnumMember)
    return whole or (isinstance(given, types.Float) and not isinstance(wanted, types.Integer))
