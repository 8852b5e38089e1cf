"""The classes that a save can name. They are looked for among those that exist, never imported."""

import dataclasses
import os
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from enum import Enum
from functools import lru_cache
from numbers import Real
from pathlib import PurePath
from types import MemberDescriptorType
from typing import Any, Literal, TypeVar

import numpy as np

from ecs_tiles.ecs.component import NAMED, PACKED
from ecs_tiles.errors import DataError
from ecs_tiles.formats.fields import SEQUENCES, FieldType, annotated_types

T = TypeVar("T")

SCRIPTS = ("__main__", "__mp_main__")
"""The modules whose classes have another module's name when the same file is imported."""


def remembered(question: Callable[[Any], T]) -> Callable[[Any], T]:
    return lru_cache(1024)(question)


def label(kind: type[Any]) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"


def is_built_in(kind: type[Any]) -> bool:
    return kind.__module__.startswith("ecs_tiles.")


def is_named_tuple(kind: type[Any]) -> bool:
    return issubclass(kind, tuple) and hasattr(kind, "_fields")


@remembered
def is_frozen(kind: type[Any]) -> bool:
    options = getattr(kind, "__dataclass_params__", None)
    return is_named_tuple(kind) or bool(options and options.frozen)


@remembered
def is_record(kind: type[Any]) -> bool:
    """Whether an instance is nothing but its attributes, and can be made without running code."""
    if hasattr(kind, "__del__"):
        return False
    if kind in PACKED or is_named_tuple(kind):
        return True
    library = is_built_in(kind) or kind.__module__.partition(".")[0] in sys.stdlib_module_names
    ordinary = all("__new__" not in vars(base) for base in kind.__mro__[:-1])
    return ordinary and (dataclasses.is_dataclass(kind) or not library)


@remembered
def is_refillable(kind: type[Any]) -> bool:
    return is_record(kind) and not is_frozen(kind)


@remembered
def declared(kind: type[Any]) -> tuple[str, ...]:
    """The fields or slots of a record."""
    if is_named_tuple(kind):
        return tuple(kind._fields)
    if kind in PACKED:
        return tuple(kind._layout.names)
    fields = [field.name for field in getattr(kind, "__dataclass_fields__", {}).values()]
    real = {field.name for field in dataclasses.fields(kind)} if fields else set()
    members = (item for base in kind.__mro__ for item in vars(base).items())
    slots = [name for name, member in members if isinstance(member, MemberDescriptorType)]
    return tuple(dict.fromkeys([*(name for name in fields if name in real), *slots]))


def attributes(record: Any) -> dict[str, Any]:
    found = {
        name: getattr(record, name) for name in declared(type(record)) if hasattr(record, name)
    }
    return found | getattr(record, "__dict__", {})


def annotations(kind: type[Any]) -> dict[str, str]:
    if dataclasses.is_dataclass(kind):
        return {field.name: str(field.type) for field in dataclasses.fields(kind)}
    return dict.fromkeys(declared(kind), "")


def default(kind: type[Any], name: str) -> Any:
    """The value for a field that a class has gained since the save."""
    if name in getattr(kind, "_field_defaults", ()):
        return kind._field_defaults[name]
    if field := getattr(kind, "__dataclass_fields__", {}).get(name):
        if field.default is not dataclasses.MISSING:
            return field.default
        if field.default_factory is not dataclasses.MISSING:
            return field.default_factory()
    raise DataError(f"{kind.__name__}.{name}: is not in the save. Give it a default.")


def find(wanted: str, in_use: Collection[type[Any]]) -> type[Any]:
    """The class with a `label`. A component is also found after a move to another module."""
    module, _, path = wanted.partition(":")
    name = path.rpartition(".")[2]
    found: Any = sys.modules.get(module)
    for part in path.split("."):
        found = getattr(found, "__dict__", {}).get(part)
    if not isinstance(found, type):
        found = _likeliest(wanted, name, [*in_use, *NAMED.values()])
    if found is None:
        raise DataError(
            f'there is no component or class "{name}". If it is your own, import its module'
            " first (--import on the command line)."
        )
    if not (issubclass(found, Enum) or is_record(found)):
        raise DataError(f"a save cannot hold a {name}.")
    return found  # type: ignore[no-any-return]


def _likeliest(wanted: str, name: str, known: list[type[Any]]) -> type[Any] | None:
    if exact := [kind for kind in known if label(kind) == wanted]:
        return exact[0]
    namesakes = [kind for kind in _descendants(object) if kind.__name__ == name]
    exact = [kind for kind in namesakes if label(kind) == wanted]
    if wanted.startswith("ecs_tiles."):  # The engine's own classes move between releases.
        return next(filter(is_built_in, namesakes), None)
    moved = [
        kind
        for kind in namesakes
        if kind in known or kind.__module__.startswith(SCRIPTS) or wanted.startswith(SCRIPTS)
    ]
    return max(reversed(exact or moved), key=lambda kind: kind in known, default=None)


def _descendants(kind: type[Any]) -> Iterator[type[Any]]:
    for child in type.__subclasses__(kind):
        yield child
        yield from _descendants(child)


@remembered
def hints(kind: Any) -> dict[str, FieldType]:
    try:
        return annotated_types(kind)
    except (NameError, TypeError):  # They name something that only a type checker can see.
        return {}


def fits(value: Any, wanted: FieldType) -> bool:
    """Whether a value can stand for a type. 2.0 will do for an int, and a list for a tuple."""
    origin, parts = wanted.kind, wanted.parts
    if wanted.form == "either":
        return any(fits(value, part) for part in parts)
    if origin is Literal:
        return value in wanted.choices.values()
    if origin is Any or not isinstance(origin, type) or getattr(origin, "_is_protocol", False):
        return True
    if origin in (int, float, bool):
        return isinstance(value, Real | np.bool_) and (origin is float or float(value % 1) == 0)
    if issubclass(origin, PurePath):
        return isinstance(value, str | os.PathLike)
    if issubclass(origin, Mapping) and isinstance(value, Mapping):
        return not parts or all(
            (fits(key, parts[0]) if parts[1:] else isinstance(key, str)) and fits(item, parts[-1])
            for key, item in value.items()
        )
    if origin in SEQUENCES and isinstance(value, (*SEQUENCES, np.ndarray)):
        if wanted.fixed:
            return len(value) == len(parts) and all(map(fits, value, parts))
        return all(fits(item, parts[0]) for item in value)
    return isinstance(value, origin)
