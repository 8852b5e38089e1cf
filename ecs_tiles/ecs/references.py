"""Finding and changing the ids that components hold in their `Entity` fields."""

from collections import deque
from collections.abc import Callable, Mapping
from copy import copy
from numbers import Integral
from typing import Any

from ecs_tiles.formats.fields import ENTITY, SEQUENCES, FieldType, known_types, remembered

Change = Callable[[int], int]


def change_ids(record: Any, change: Change) -> Any:
    """A component with `change` applied to each id in its fields, at any depth. 0 stays 0.

    It is the same object, unless it is a named tuple.
    """
    fields = fields_with_ids(type(record)).items()
    values = {n: with_ids(getattr(record, n), t, change) for n, t in fields if hasattr(record, n)}
    if values and isinstance(record, tuple):
        return record._replace(**values)  # type: ignore[attr-defined]
    for name, value in values.items():
        object.__setattr__(record, name, value)
    return record


def with_ids(value: Any, declared: FieldType, change: Change) -> Any:
    """A value of a declared type, with its ids changed. What can be changed in place is."""
    parts = declared.parts
    if ENTITY in declared.marks:
        return change(int(value)) if isinstance(value, Integral) and value else value
    if declared.form == "either":
        fitting = (part for part in parts if _is_a(value, part) and _may_hold_ids(part))
        return next((with_ids(value, part, change) for part in fitting), value)
    if hasattr(value, "_fields"):  # A named tuple.
        return change_ids(value, change)
    if isinstance(value, Mapping) and parts:
        keys = [with_ids(key, parts[0], change) for key in value] if parts[1:] else list(value)
        items = [with_ids(item, parts[-1], change) for item in value.values()]
        return _refilled(value, dict(zip(keys, items, strict=True)))
    if isinstance(value, (*SEQUENCES, deque)) and parts:
        each = parts if declared.fixed and len(parts) == len(value) else parts[:1] * len(value)
        return _refilled(value, [with_ids(*pair, change) for pair in zip(value, each, strict=True)])
    if fields_with_ids(type(value)):
        frozen = getattr(getattr(value, "__dataclass_params__", None), "frozen", False)
        return change_ids(copy(value) if frozen else value, change)
    return value


@remembered
def fields_with_ids(kind: Any) -> dict[str, FieldType]:
    return {name: its for name, its in known_types(kind).items() if _may_hold_ids(its)}


def _may_hold_ids(declared: FieldType) -> bool:
    is_record = declared.form in ("table", "variant") or hasattr(declared.kind, "_fields")
    return ENTITY in declared.marks or is_record or any(map(_may_hold_ids, declared.parts))


def _is_a(value: Any, declared: FieldType) -> bool:
    kinds = {"list": SEQUENCES, "named": Mapping}.get(declared.form, declared.kind)
    kinds = Integral if kinds is int else kinds
    return isinstance(kinds, type | tuple) and isinstance(value, kinds)


def _refilled(container: Any, contents: Any) -> Any:
    if not hasattr(container, "clear"):
        return type(container)(contents)
    container.clear()
    (container.extend if hasattr(container, "extend") else container.update)(contents)
    return container
