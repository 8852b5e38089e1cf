"""The classes whose instances a save can hold, and what their fields may be."""

import dataclasses
import os
import re
import sys
from collections.abc import Mapping
from numbers import Real
from pathlib import PurePath
from types import MemberDescriptorType
from typing import Any, Literal

import numpy as np

from ecs_tiles.ecs.component import PACKED
from ecs_tiles.errors import DataError
from ecs_tiles.formats.fields import SEQUENCES, FieldType, known_types, remembered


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


@remembered
def always_set(kind: type[Any]) -> list[str]:
    """The fields of a dataclass that its `__init__` gives a value."""
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    return [f.name for f in fields if f.init or f.default is not f.default_factory]


def attributes(record: Any) -> dict[str, Any]:
    found = {
        name: getattr(record, name) for name in declared(type(record)) if hasattr(record, name)
    }
    return found | getattr(record, "__dict__", {})


@remembered
def annotations(kind: type[Any]) -> dict[str, str]:
    if dataclasses.is_dataclass(kind):
        return {field.name: without_modules(str(field.type)) for field in dataclasses.fields(kind)}
    return dict.fromkeys(declared(kind), "")


def without_modules(annotation: str) -> str:
    return re.sub(r"(?:\w+\.|<locals>\.)+(?=[A-Za-z_])", "", annotation)


def default(kind: type[Any], name: str) -> Any:
    """The value for a field that a class has gained since the save."""
    if name in getattr(kind, "_field_defaults", ()):
        return kind._field_defaults[name]
    if field := getattr(kind, "__dataclass_fields__", {}).get(name):
        if field.default is not dataclasses.MISSING:
            return field.default
        if field.default_factory is not dataclasses.MISSING:
            return field.default_factory()
    raise DataError(
        f"{kind.__name__}.{name}: is not in the save. Give it a default, or a value in a migration."
    )


@remembered
def mentioned(kind: Any) -> frozenset[type[Any]]:
    """The classes that a record's annotations name, at any depth."""
    types = list(known_types(kind).values())
    for each in types:
        types += each.parts
    return frozenset(each.kind for each in types if isinstance(each.kind, type))


@remembered
def path_fields(kind: Any) -> frozenset[str]:
    """The fields that are declared to hold a file, and so may hold one as a `str`."""
    options = ((name, (hint, *hint.parts)) for name, hint in known_types(kind).items())
    return frozenset(name for name, parts in options if any(p.form == "path" for p in parts))


def fits(value: Any, wanted: FieldType) -> bool:
    """Whether a value can stand for a type. 2.0 will do for an int, and a list for a tuple."""
    origin, parts = wanted.kind, wanted.parts
    if type(value) is origin and not parts:
        return True
    if wanted.form == "either":
        return any(fits(value, part) for part in parts)
    if wanted.form == "variant":
        return value in wanted.marks[0]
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
