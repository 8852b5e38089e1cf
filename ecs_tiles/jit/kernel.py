"""The decorators that compile hot loops, with the options set once.

Kernels never allocate: the caller hands them every array. That lets them go without reference
counting, which otherwise costs as much as the work whenever an array is passed to a helper.
They check no bounds either, so every index must be proved before use.
"""

import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils

F = TypeVar("F", bound=Callable[..., Any])

KERNELS: list[Any] = []
"""Every kernel that Python can call, in the modules imported so far."""

# No fastmath, which breaks determinism, and no parallel, which kills a forked child.
OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}

_stamps: dict[str, int] = {}


def kernel(function: F) -> F:
    """Compile `function` on its first call, and keep the result on disk."""
    # numba checks a cached kernel against its own file alone. The cache file is named after the
    # function, so a stamp in that name makes a change to a step from another file count too.
    function.__qualname__ += f"_{_stamp(function):08x}"
    if getattr(sys, "frozen", False):
        # The cache's folder is named after the source's. A frozen game has only a relative name
        # for that, and would compile again for every folder that it is started from.
        source = Path(sys.executable, *function.__module__.split("."))
        function.__code__ = function.__code__.replace(co_filename=f"{source}.py")
    try:
        compiled = numba.njit(cache=True, **OPTIONS)(function)
    except RuntimeError:  # There is nowhere to write the cache.
        compiled = numba.njit(**OPTIONS)(function)
    KERNELS.append(compiled)
    return cast(F, compiled)


def inline(function: F) -> F:
    """A named step of a kernel: inlined into the kernels that call it. Python must not call it."""
    _stamp(function)
    return cast(F, numba.njit(no_cpython_wrapper=True, forceinline=True, **OPTIONS)(function))


def record(*fields: tuple[Any, ...]) -> np.dtype[Any]:
    """A record type whose fields read as attributes, in kernels whether compiled or not."""
    return np.dtype((np.record, np.dtype(list(fields), align=True)))


def _stamp(function: Callable[..., Any]) -> int:
    """A checksum of the function's file and of every file that it takes steps from."""
    module = function.__module__
    if module not in _stamps:
        source = Path(function.__code__.co_filename)
        stamp = zlib.crc32(source.read_bytes()) if source.is_file() else 0
        for value in function.__globals__.values():
            if numba.extending.is_jitted(value):
                stamp = zlib.crc32(_stamps.get(value.__module__, 0).to_bytes(4), stamp)
        _stamps[module] = stamp
    return _stamps[module]


def _call(builder: Any, name: str, result: Any, values: list[Any]) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _prefetch(typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        for_reading_soon = map(cgutils.int32_t, (0, 3, 1))
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), [address, *for_reading_soon])

    return numba.void(array, numba.int64), emit


def _whole(typing: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.cast(builder, arguments[0], number, numba.int64)

    return numba.int64(number), emit


def _of_two_floats(name: str) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, name, ir.DoubleType(), list(arguments))

    return lambda typing, a, b: (numba.float64(numba.float64, numba.float64), emit)


def instruction(definition: Callable[..., Any], stand_in: F) -> F:
    """One machine instruction for kernels, or a stand-in where they run uncompiled."""
    return stand_in if numba.config.DISABLE_JIT else cast(F, numba.extending.intrinsic(definition))


prefetch: Callable[[Any, Any], None] = instruction(_prefetch, lambda array, index: None)
"""Start fetching `array[index]` into the cache. Any index is safe."""

i64: Callable[[Any], int] = instruction(_whole, int)
"""Any number as an int64. `int` keeps a narrow type, for which each step is compiled again."""

# `min` and `max` of floats compile to branches, which a crowd mispredicts.
fmin: Callable[[float, float], float] = instruction(_of_two_floats("llvm.minnum.f64"), min)
fmax: Callable[[float, float], float] = instruction(_of_two_floats("llvm.maxnum.f64"), max)
