"""Stamps: text that tells another process whether compiled code still fits a value."""

from enum import Enum
from pathlib import PurePath
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from ecs_tiles.formats.fields import annotated_types

NUMBERS = bool, int, float, np.bool_, np.integer, np.floating


def is_numeric(value: Any) -> bool:
    """Whether it is a number or a tuple of them, which compiled code reads afresh."""
    parts = value if type(value) is tuple and value else (value,)
    return all(isinstance(part, NUMBERS) and not isinstance(part, Enum) for part in parts)


def stamp(value: Any) -> str:
    if is_numeric(value):
        return repr(tuple(map(type, value)) if type(value) is tuple else type(value))
    return repr(_parts(value))


def _parts(value: Any) -> object:
    if isinstance(value, FunctionType):
        return _parts((value.__code__, value.__defaults__, *(value.__kwdefaults__ or {}).items()))
    if isinstance(value, CodeType):
        names = value.co_name, value.co_names, value.co_varnames, value.co_freevars
        # Not the folder, which differs in a frozen game.
        place = PurePath(value.co_filename).name, value.co_firstlineno, value.co_linetable
        shape = value.co_argcount, value.co_kwonlyargcount, value.co_flags, value.co_exceptiontable
        return value.co_code, _parts(value.co_consts), names, place, shape
    if isinstance(value, tuple):
        return getattr(value, "_fields", None), [_parts(part) for part in value]
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    if isinstance(value, Enum):
        return _parts(type(value)), value.name, repr(value.value)
    if isinstance(value, type) and issubclass(value, Enum):
        members = [(name, repr(member.value)) for name, member in value.__members__.items()]
        return value.__name__, [base.__name__ for base in value.__mro__], members
    if isinstance(value, type) and (layout := getattr(value, "_layout", None)):
        hints = [(name, repr(its.hint)) for name, its in annotated_types(value).items()]
        return value.__qualname__, hints, repr(layout.dtype), _parts(tuple(layout.fields))
    return getattr(value, "__module__", None), repr(value)


def is_importable(value: Any) -> bool:
    """False for a game's own exception, of which code from the cache could raise only a copy."""
    if not (isinstance(value, type) and issubclass(value, BaseException)):
        return True
    return value.__module__.partition(".")[0] in ("builtins", "ecs_tiles")
