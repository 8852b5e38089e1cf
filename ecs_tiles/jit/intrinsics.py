"""Single machine instructions for kernels, and calls into Python's C API."""

import ctypes
from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba.core import cgutils

from ecs_tiles.jit.kernel import COMPILED, F


def call_llvm(builder: Any, name: str, result: Any, values: list[Any]) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _prefetch(locality: int) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        for_reading = map(cgutils.int32_t, (0, locality, 1))
        call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), [address, *for_reading])

    return lambda typing, array, index: (numba.void(array, numba.int64), emit)


def _i64(typing: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.cast(builder, arguments[0], number, numba.int64)

    return numba.int64(number), emit


def _of_two_floats(name: str) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return call_llvm(builder, name, ir.DoubleType(), list(arguments))

    return lambda typing, a, b: (numba.float64(numba.float64, numba.float64), emit)


def instruction(definition: Callable[..., Any], stand_in: F) -> F:
    """One machine instruction for kernels, or a stand-in where they run uncompiled."""
    return cast(F, numba.extending.intrinsic(definition)) if COMPILED else stand_in


prefetch: Callable[[Any, Any], None] = instruction(_prefetch(3), lambda array, index: None)
"""Start fetching `array[index]` into the cache. Any index is safe."""

prefetch_far: Callable[[Any, Any], None] = instruction(_prefetch(2), lambda array, index: None)
"""Likewise, into the second-level cache. That is surer when many are fetched from main memory."""

i64: Callable[[Any], int] = instruction(_i64, int)
"""Any number as an int64. `int` keeps a narrow type, for which each helper is compiled again."""

# `min` and `max` of floats compile to branches, which the CPU mispredicts on varied data.
fmin: Callable[[float, float], float] = instruction(_of_two_floats("llvm.minnum.f64"), min)
fmax: Callable[[float, float], float] = instruction(_of_two_floats("llvm.maxnum.f64"), max)


def python_api(name: str, result: str, count: int) -> Any:
    """A C API function with `count` pointer-sized arguments, for a kernel that holds the GIL."""
    if COMPILED:
        signature = getattr(numba, result)(*[numba.intp] * count)
        return numba.types.ExternalFunction(name, signature)
    kinds = ctypes.c_int if result == "intc" else ctypes.c_ssize_t, *[ctypes.c_ssize_t] * count
    return ctypes.PYFUNCTYPE(*kinds)((name, ctypes.pythonapi))
