"""Unit types and components as Tiled's custom types, in the format that it imports and exports."""

import zlib
from colorsys import hsv_to_rgb
from typing import Any

from ecs_tiles.components import GridCell, Identity, Position
from ecs_tiles.ecs.component import NAMED, name_of, needs_of
from ecs_tiles.scenes.object_spawns import takes_entity
from ecs_tiles.scenes.unit_types import UnitType, UnitTypes
from ecs_tiles.tools.declarations import Field, as_data, as_toml, fields_of

Json = dict[str, Any]

FROM_THE_OBJECT = (Position, GridCell, Identity)
"""Components that an object's place, name and class give."""

SINGLES = {float: "float", int: "int", bool: "bool", str: "string"}


def tiled_types(types: UnitTypes) -> list[Json]:
    """An enum for each field with choices, a class for each component, and one for each type."""
    kinds = [kind for kind in NAMED.values() if kind not in FROM_THE_OBJECT]
    fields = {kind: [field for field in fields_of(kind) if not field.internal] for kind in kinds}
    enums = [
        {
            "type": "enum",
            "name": f"{name_of(kind)}.{field.name}",
            "storageType": "string",
            "values": [str(name) for name in shape.choices],
            "valuesAsFlags": False,
        }
        for kind in kinds
        for field in fields[kind]
        if (shape := field.type.in_data()).form == "choice"
    ]
    components = [
        _class(_title(kind), ["property"], [_member(kind, f, f.default) for f in fields[kind]])
        for kind in kinds
    ]
    units = [
        _class(unit.name, ["object", "tile"], _components(unit, fields)) for unit in types.values()
    ]
    return [{"id": id, **entry} for id, entry in enumerate([*enums, *components, *units], 1)]


def _title(kind: type[Any]) -> str:
    """Tiled has one list of names, and a unit type may be called as a component is."""
    return f"{name_of(kind)} component"


def _class(name: str, uses: list[str], members: list[Json]) -> Json:
    channels = hsv_to_rgb(zlib.crc32(name.encode()) / 2**32, 0.65, 240)
    color = f"#ff{bytes(map(round, channels)).hex()}"
    return {"type": "class", "name": name, "color": color, "useAs": uses, "members": members}


def _components(unit: UnitType, fields: dict[type[Any], list[Field]]) -> list[Json]:
    """A member for each component that has something to set, showing the type's own values."""
    own = {kind: values for kind, values in unit.parts.items() if values is not None}
    brought: dict[type[Any], Json] = {need: {} for kind in own for need in needs_of(kind)}
    members = []
    for kind, values in (brought | own).items():
        if fields.get(kind):
            given = [_member(kind, f, values[f.name]) for f in fields[kind] if f.name in values]
            # Tiled would take a file as relative to its project, so the type's is not shown.
            shown = {item["name"]: item["value"] for item in given if item["type"] != "file"}
            title = _title(kind)
            members.append(
                {"name": name_of(kind), "type": "class", "propertyType": title, "value": shown}
            )
    return members


def _member(kind: Any, field: Field, value: Any) -> Json:
    """What Tiled has no type for is text, which loading reads as TOML."""
    shape, data, member = field.type.in_data(), as_data(value), {"name": field.name}
    if shape.form == "single" and takes_entity(kind, field.name):
        return member | {"type": "object", "value": 0}
    if shape.form == "single":
        return member | {"type": SINGLES[shape.kind], "value": data or shape.kind()}
    if shape.form == "choice":
        choice = str(next(iter(shape.choices)) if data is None else data)
        enum = f"{name_of(kind)}.{field.name}"
        return member | {"type": "string", "propertyType": enum, "value": choice}
    if shape.form == "path":
        return member | {"type": "file", "value": ""}
    text = "" if data in (None, [], {}) else data if isinstance(data, str) else as_toml(data)
    return member | {"type": "string", "value": text}
