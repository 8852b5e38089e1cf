"""Which fields of which components a map object's properties set."""

from contextlib import suppress
from types import NoneType
from typing import Any

from ecs_tiles.components import Door
from ecs_tiles.ecs.component import name_of, named
from ecs_tiles.errors import DataError
from ecs_tiles.formats.convert import Location, convert
from ecs_tiles.formats.fields import FieldType, field_types
from ecs_tiles.formats.files import joined
from ecs_tiles.formats.map_data import MapObject
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.tiled.properties import read_color
from ecs_tiles.formats.tiled.property_values import ClassValue, EnumNumber
from ecs_tiles.scenes.entity_fields import dotted_properties
from ecs_tiles.scenes.unit_types import UnitType

_ANYWHERE = Location("", textual=True)


def tiled_class(kind: type[Any], unit: str = "") -> str:
    """What `ecs-tiles schema` calls a component's class, with its own or a unit type's values."""
    return f"{name_of(kind)} component{f' of {unit}' if unit else ''}"


def overrides_of(item: MapObject, unit: UnitType | None = None) -> dict[str, Any]:
    """The properties that speak of components, as tables. Any others are the game's own."""
    tables: dict[str, Any] = {}
    for key, value in sorted(dotted_properties(item).items(), key=lambda entry: "." in entry[0]):
        head, dot, field = key.partition(".")
        kind: Any = named(head)
        head = name_of(kind) if kind else head
        if dot:
            if fields := _fields(kind, {field: value}):
                table = tables.get(head)
                tables[head] = (table if isinstance(table, dict) else {}) | fields
        elif kind and isinstance(value, dict):
            if (members := _members(kind, value, unit)) is not None:
                tables[head] = _fields(kind, members, value)
        elif kind and isinstance(value, bool):
            tables[head] = value
        elif kind and field_types(kind):  # `direction = "left"` sets the component's first field.
            first = next(iter(field_types(kind)))
            if fields := _fields(kind, {first: value}):
                tables[head] = fields
    return tables


def _members(kind: Any, value: dict[str, Any], unit: UnitType | None) -> dict[str, Any] | None:
    """The members of a class that override the unit type, or None if the class says nothing."""
    members = dict(value)
    if not isinstance(value, ClassValue):
        return members
    if unit and value.class_name.partition(" of ")[0] == tiled_class(kind):
        # Its defaults only show what the unit files said when the schema was written.
        if not value.stated:
            return None
        members = {name: own for name, own in members.items() if name not in value.inherited}
    if kind is Door and "size" in members:
        # A resolved export repeats the type's size, which must not win over the rectangle's.
        usual = ((unit and unit.parts.get(Door)) or {}).get("size", Door().size)
        if _converted(members["size"], field_types(Door)["size"]) == usual:
            del members["size"]
    return members


def _fields(kind: Any, given: dict[str, Any], source: object = None) -> dict[str, Any]:
    """The values that are set, each in a form that its field takes."""
    types = {fold(name): wanted for name, wanted in field_types(kind).items()} if kind else {}
    fields = {}
    for name, value in given.items():
        if wanted := types.get(fold(name)):
            value = _suited(value, wanted, source)
        elif isinstance(source, ClassValue) and name in source.inherited:
            continue  # A game's own class may have more members than the component has fields.
        if value is not None:  # An unset reference, file or colour.
            fields[name] = value
    return fields


def _suited(value: Any, wanted: FieldType, source: object) -> Any:
    shape = wanted.in_data()
    if isinstance(value, str) and not value.strip():
        return value if _can_be_blank(wanted) else None
    if isinstance(value, str) and shape.form == "path":
        folder = source.folder if isinstance(source, ClassValue) else None
        return joined(value.strip(), folder) if folder else value
    if isinstance(value, dict) and shape.form == "table":
        return _fields(shape.kind, value, value)
    if isinstance(value, list) and shape.form == "list" and not shape.fixed:
        items = (_suited(item, shape.parts[0], source) for item in value)
        return [item for item in items if item is not None]
    if isinstance(value, EnumNumber):
        names = list(value.names) if shape.form == "list" else ",".join(value.names)
        takes_names = shape.form != "any" and _converted(names, wanted) is not None
        return names if takes_names else int(value)
    if shape.fixed and len(shape.parts) in (3, 4):
        if isinstance(value, str) and value.startswith("#"):
            with suppress(DataError):
                value = read_color(value, "")
        if isinstance(value, tuple):  # A colour, whose alpha the field may have no room for.
            return value[: len(shape.parts)]
    return value


def _can_be_blank(wanted: FieldType) -> bool:
    """Whether empty text is a value, as for text or flags. Otherwise it leaves a field unset."""
    if wanted.form == "either" and any(part.kind is NoneType for part in wanted.parts):
        return False
    if wanted.form == "list" and wanted.parts[0].kind is not str and not wanted.parts[0].choices:
        return False
    return _converted("", wanted) is not None


def _converted(value: Any, wanted: FieldType) -> Any:
    """The value as the field would have it, or None if it doesn't suit."""
    try:
        return convert(value, wanted, _ANYWHERE)
    except DataError:
        return None
