"""The decorators that compile hot loops, with the options set once.

Kernels never allocate: the caller hands them every array. That lets them go without reference
counting, which otherwise costs as much as the work whenever an array is passed to a helper.
They check no bounds either, so every index must be proved before use.
"""

from collections.abc import Callable, Collection
from functools import cached_property, wraps
from types import FunctionType, NoneType, UnionType
from typing import Any, TypeVar, cast

import numba
from numba.core.compiler_lock import global_compiler_lock

from ecs_tiles.collector import collector_paused
from ecs_tiles.formats.fields import FieldType, annotated_types
from ecs_tiles.jit.cache import KernelFile
from ecs_tiles.jit.interrupts import interruptible
from ecs_tiles.jit.libraries import HelperCompiler, KernelCompiler
from ecs_tiles.jit.machine_code import MachineCode, type_checked
from ecs_tiles.jit.types import ArrayOf

F = TypeVar("F", bound=Callable[..., Any])

COMPILED = not numba.config.DISABLE_JIT
"""False under `NUMBA_DISABLE_JIT=1`, where kernels run as plain Python."""

# No fastmath, which breaks determinism, and no parallel, which kills a forked child.
OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


class Kernel:
    """A function that is compiled for one signature, which its annotations give."""

    def __init__(
        self, function: Callable[..., Any], holds_gil: bool, features: dict[str, bool]
    ) -> None:
        self.function = function
        self.features = features
        """It serves only worlds that have (True) or lack each of these optional features."""
        self.run: Callable[..., Any] | None = None
        """The machine code, once it has been loaded."""
        self._holds_gil = holds_gil

    def serves(self, features: Collection[str]) -> bool:
        return all((name in features) == wanted for name, wanted in self.features.items())

    @cached_property
    def file(self) -> KernelFile:
        return KernelFile(self.function)

    def load(self) -> Callable[..., Any]:
        """Read the machine code from the cache on disk, or else compile it and write it there."""
        with global_compiler_lock:
            return self.load_cached() or self._use(self._compile())

    def load_cached(self) -> Callable[..., Any] | None:
        if self.run is None:
            with global_compiler_lock:
                if self.run is None and (code := self.file.read()):
                    self._use(code.link(self.function.__name__))
        return self.run

    def _compile(self) -> Callable[..., Any]:
        options = {"nogil": not self._holds_gil, "pipeline_class": KernelCompiler, **OPTIONS}
        self._dispatcher = numba.njit(**options)(self.function)  # It owns the machine code.
        types = self._types()
        with interruptible(), collector_paused():
            entry: Callable[..., Any] = self._dispatcher.compile(types)
        self.file.write(MachineCode.of(self._dispatcher.overloads[types]))
        return entry

    def _use(self, entry: Callable[..., Any]) -> Callable[..., Any]:
        if numba.config.BOUNDSCHECK:
            entry = type_checked(entry, self.function, self._types())
        self.run = entry
        return entry

    def _types(self) -> tuple[Any, ...]:
        return tuple(
            _numba_type(each.parts[not self.features[name]] if each.form == "either" else each)
            for name, each in annotated_types(self.function).items()
        )


KERNELS: list[Kernel] = []
"""Every kernel in the modules imported so far."""


def kernel(function: F, holds_gil: bool = False, feature: str = "") -> F:
    """Compile `function` on its first call. Arrays must be contiguous, and just as annotated.

    One parameter may be annotated `X | None`, and is then a feature. The kernel is compiled once
    with it and once without, and the second leaves out all under `if x is not None`.
    """
    if not COMPILED:
        return function
    features = {feature: True} if feature else {}
    hints = function.__annotations__
    optional = next((name for name, hint in hints.items() if isinstance(hint, UnionType)), "")
    KERNELS.append(own := Kernel(function, holds_gil, features))
    if not optional:
        return cast(F, wraps(function)(lambda *arguments: (own.run or own.load())(*arguments)))

    own.features, place = features | {optional: False}, list(hints).index(optional)
    twin = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    wraps(function, updated=())(twin).__name__ += f"_with_{optional}"
    KERNELS.append(full := Kernel(twin, holds_gil, features | {optional: True}))

    @wraps(function)
    def call(*arguments: Any) -> Any:
        version = own if arguments[place] is None else full
        return (version.run or version.load())(*arguments)

    return cast(F, call)


def kernel_for(feature: str) -> Callable[[F], F]:
    """`@kernel`, for one that a game without this feature should not have to load."""
    return lambda function: kernel(function, feature=feature)


def inline(function: F) -> F:
    """A helper that is compiled into the kernels that call it. Python must not call it."""
    return _helper(function, forceinline=True)


def subroutine(function: F) -> F:
    """Like `inline`, for a large helper that is seldom called. Copies would slow the compiling."""
    return _helper(function, forceinline=False)


def _helper(function: F, forceinline: bool) -> F:
    if not COMPILED:
        return function
    options = {"no_cpython_wrapper": True, "forceinline": forceinline, **OPTIONS}
    helper = numba.njit(pipeline_class=HelperCompiler, **options)(function)
    compile_for = helper.get_call_template
    # numba would compile it again for each constant that it is called with.
    helper.get_call_template = lambda types, named: compile_for(
        tuple(map(numba.types.unliteral, types)), named
    )
    return cast(F, helper)


def uncompiled(helper: F) -> F:
    """The plain Python version of an `@inline` helper. The helper must not call another."""
    return cast(F, getattr(helper, "py_func", helper))


def _numba_type(declared: FieldType) -> Any:
    for mark in declared.marks:
        if isinstance(mark, ArrayOf):
            return numba.types.Array(numba.from_dtype(mark.dtype), mark.dimensions, "C")
    if declared.fixed:
        return numba.types.BaseTuple.from_types(list(map(_numba_type, declared.parts)))
    if hasattr(declared.kind, "_fields"):
        fields = map(_numba_type, annotated_types(declared.kind).values())
        return numba.types.BaseTuple.from_types(list(fields), declared.kind)
    plain = {int: numba.int64, float: numba.float64, bool: numba.boolean, NoneType: numba.none}
    return plain[declared.kind]
