"""`if x`, `not x` and `x == y` where a value may be None. numba refuses these, or raises."""

import operator
from typing import Any

from numba import types
from numba.extending import overload


def equal(a: Any, b: Any) -> bool:
    return bool(a == b)


def unequal(a: Any, b: Any) -> bool:
    return bool(a != b)


def untrue(value: Any) -> bool:
    return not value


REPLACEMENTS = {operator.eq: equal, operator.ne: unequal, operator.not_: untrue}


def _is_optional(*values: Any) -> bool:
    return any(isinstance(value, types.Optional) for value in values)


def _equal(a, b):  # type: ignore[no-untyped-def]
    if _is_optional(a, b):
        return lambda a, b: (a is None and b is None) if a is None or b is None else a == b
    return lambda a, b: a == b


def _unequal(a, b):  # type: ignore[no-untyped-def]
    return (lambda a, b: not equal(a, b)) if _is_optional(a, b) else (lambda a, b: a != b)


def _untrue(value):  # type: ignore[no-untyped-def]
    return lambda value: not bool(value)


def _bool(value):  # type: ignore[no-untyped-def]
    if _is_optional(value) and isinstance(value.type, types.Number):
        return lambda value: value is not None and value != 0
    return None


for function, form in (equal, _equal), (unequal, _unequal), (untrue, _untrue), (bool, _bool):
    overload(function, jit_options={"forceinline": True})(form)
