"""Unit types and components as Tiled's custom types, in the format that it imports and exports.

When one member of a class is edited, Tiled stores all that the owner's class sets for that class.
So a unit type sets nothing there. Each of its components has a class of its own instead, whose
defaults are the type's values.
"""

import zlib
from collections.abc import Iterator
from colorsys import hsv_to_rgb
from typing import Any

from ecs_tiles.components import GridCell, Identity, Position
from ecs_tiles.ecs.component import NAMED, name_of, needs_of
from ecs_tiles.formats.convert import is_flags
from ecs_tiles.formats.fields import FieldType, field_types
from ecs_tiles.scenes.object_overrides import tiled_class
from ecs_tiles.scenes.object_spawns import takes_entity
from ecs_tiles.scenes.unit_types import UnitType, UnitTypes
from ecs_tiles.tools.declarations import Field, as_data, as_toml, fields_of

Json = dict[str, Any]

FROM_THE_OBJECT = (Position, GridCell, Identity)
"""Components that an object's place, name and class give."""

SINGLES = {float: "float", int: "int", bool: "bool", str: "string"}

LARGEST_INT = 2**31 - 1
"""In Tiled."""


def tiled_types(types: UnitTypes) -> list[Json]:
    """An enum for each field with choices, and classes for the components and the unit types."""
    kinds = [kind for kind in NAMED.values() if kind not in FROM_THE_OBJECT]
    fields = {kind: [field for field in fields_of(kind) if not field.internal] for kind in kinds}
    entries = [
        _enum(kind, field)
        for kind in kinds
        for field in fields[kind]
        if field.type.in_data().form == "choice"
    ]
    entries += [_component(tiled_class(kind), kind, fields[kind], {}) for kind in kinds]
    for unit in types.values():
        entries += _unit(unit, fields)
    return [{"id": id, **entry} for id, entry in enumerate(entries, 1)]


def _enum(kind: type[Any], field: Field) -> Json:
    shape = field.type.in_data()
    flags = is_flags(shape)
    names = [as_data(flag) for flag in shape.kind] if flags else [*map(str, shape.choices)]
    may_be_unset = field.default is None and not flags
    return {
        "type": "enum",
        "name": f"{name_of(kind)}.{field.name}",
        "storageType": "string",
        "values": ["", *names] if may_be_unset else names,
        "valuesAsFlags": flags,
    }


def _class(name: str, uses: list[str], members: list[Json]) -> Json:
    channels = hsv_to_rgb(zlib.crc32(name.encode()) / 2**32, 0.65, 240)
    color = f"#ff{bytes(map(round, channels)).hex()}"
    return {"type": "class", "name": name, "color": color, "useAs": uses, "members": members}


def _component(name: str, kind: type[Any], fields: list[Field], values: Json) -> Json:
    members = [_member(kind, field, values.get(field.name, field.default)) for field in fields]
    return _class(name, ["property"], members)


def _unit(unit: UnitType, fields: dict[type[Any], list[Field]]) -> Iterator[Json]:
    """A class for each of its components that has something to set, and then its own."""
    own = {kind: values for kind, values in unit.parts.items() if values is not None}
    brought: dict[type[Any], Json] = {need: {} for kind in own for need in needs_of(kind)}
    members = []
    for kind, values in (brought | own).items():
        if fields.get(kind):
            title = tiled_class(kind, unit.name)
            yield _component(title, kind, fields[kind], values)
            members.append(
                {"name": name_of(kind), "type": "class", "propertyType": title, "value": {}}
            )
    yield _class(unit.name, ["object", "tile"], members)


def _member(kind: Any, field: Field, value: Any) -> Json:
    """What Tiled has no type for is text, which loading reads as TOML. Blank leaves it unset."""
    shape, data, member = field.type.in_data(), as_data(value), {"name": field.name}
    if shape.form == "single" and takes_entity(kind, field.name):
        return member | {"type": "object", "value": 0}
    if shape.form == "path":
        return member | {"type": "file", "value": ""}
    if _holds_paths(shape, set()):  # They would be relative to the wrong file in a map.
        data = None
    if shape.form == "choice":
        text = ",".join(data) if isinstance(data, list) else "" if data is None else str(data)
        enum = f"{name_of(kind)}.{field.name}"
        return member | {"type": "string", "propertyType": enum, "value": text}
    too_large = shape.kind is int and abs(data or 0) > LARGEST_INT
    if shape.form == "single" and not too_large and (data is not None or field.required):
        return member | {"type": SINGLES[shape.kind], "value": data or shape.kind()}
    text = "" if data is None else data if isinstance(data, str) else as_toml(data)
    return member | {"type": "string", "value": text}


def _holds_paths(shape: FieldType, seen: set[Any]) -> bool:
    parts = shape.parts
    if shape.form == "table" and shape.kind not in seen:
        seen.add(shape.kind)
        parts = tuple(field_types(shape.kind).values())
    return shape.form == "path" or any(_holds_paths(part, seen) for part in parts)
