"""Custom properties as Python values."""

import math
import re
from pathlib import Path
from typing import Any

from ecs_tiles.errors import DataError
from ecs_tiles.formats import limits
from ecs_tiles.formats.files import joined
from ecs_tiles.formats.map_data import Color, ObjectId, Properties
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.tiled import elements
from ecs_tiles.formats.tiled.custom_types import Definition, Project
from ecs_tiles.formats.tiled.property_values import ClassValue, EnumNumber, copied

SCALARS: dict[str, type] = {"int": int, "object": int, "float": float, "bool": bool}

# JSON leaves out the types of a class's members. These are the types that a bare value can have.
MEMBER_TYPES: dict[type, tuple[str, ...]] = {
    str: ("string", "color", "file"),
    int: ("int", "float", "object"),
    dict: ("class",),
}


def inherit(base: Properties, own: Properties) -> Properties:
    """A copy of `base` with `own` laid over it. As in Tiled, each value is replaced whole."""
    if not base:
        return own
    replaced = set(map(fold, own))
    return {name: copied(value) for name, value in base.items() if fold(name) not in replaced} | own


def read_color(text: str, where: str) -> Color | None:
    """The colour written `#AARRGGBB`, `#RRGGBB` or `#RGB`, or None if it is unset."""
    if not (digits := text.strip().removeprefix("#")):
        return None
    if len(digits) == 3:
        digits = "".join(digit * 2 for digit in digits)
    if not re.fullmatch("([0-9a-fA-F]{2}){3,4}", digits):
        raise DataError(f'{where}: "{text:.40}" is not a colour. Write #RRGGBB or #AARRGGBB.')
    alpha, red, green, blue = bytes.fromhex(digits.rjust(8, "f"))
    return red, green, blue, alpha


class PropertyReader:
    """Reads the properties that files state. `ClassDefaults` adds those that they leave out."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def read(self, owner: elements.Described, folder: Path, where: str) -> Properties:
        """The properties of a map, layer, tileset, tile or object in a file in `folder`."""
        if not (listed := owner.properties):
            return {}
        if isinstance(listed, dict):
            types = owner.propertytypes
            listed = [elements.Property(key, types.get(key, ""), listed[key]) for key in listed]
        return self._members(listed, folder, where, 0)

    def _members(
        self, members: list[elements.Property], folder: Path, where: str, depth: int
    ) -> Properties:
        return {
            each.name.strip(): self._value(each, folder, f'{where}: property "{each.name}"', depth)
            for each in members
        }

    def _value(self, member: elements.Property, folder: Path, where: str, depth: int) -> Any:
        kind, value = member.type, member.value
        if depth > limits.NESTING:
            raise DataError(f"{where}: nested deeper than the limit of {limits.NESTING}.")
        if kind == "class" or isinstance(value, dict):
            return self._class(member, folder, where, depth + 1)
        if kind == "list" or isinstance(value, list):
            items = [_item(item, where) for item in elements.check(value or [], list[Any], where)]
            return [self._value(item, folder, where, depth + 1) for item in items]
        if kind == "color":
            return read_color(elements.check(value or "", str, where), where)
        if kind == "file":
            written = elements.check(value or "", str, where).strip()
            return joined(written, folder) if written else None
        if kind in SCALARS:
            value = value.strip() if isinstance(value, str) else value
            value = elements.check(value or 0, SCALARS[kind], where)
        if isinstance(value, float) and not math.isfinite(value):
            raise DataError(f"{where}: {value} is not a finite number.")
        if kind == "int" and member.custom_type:
            enum = self._project.definition(member.custom_type, "property")
            return _enum_number(value, enum.found) if enum else value
        return (ObjectId(value) or None) if kind == "object" else value

    def _class(self, member: elements.Property, folder: Path, where: str, depth: int) -> ClassValue:
        value = ClassValue()
        value.class_name = class_name = member.custom_type
        if isinstance(member.value, dict):
            members = [elements.Property(name, "", raw) for name, raw in member.value.items()]
            if definition := self._project.definition(class_name, "property"):
                _take_types(members, definition)
            value.folder = folder
        else:
            members = elements.check(member.value or [], list[elements.Property], where)
        value.update(self._members(members, folder, where, depth))
        return value


def _take_types(members: list[elements.Property], definition: Definition) -> None:
    """Give a class's members in JSON the types that it declares, where those still fit."""
    for member in members:
        declared = definition.members.get(member.name)
        if declared and declared.type in MEMBER_TYPES.get(type(member.value), ()):
            member.type, member.propertytype = declared.type, declared.custom_type


def _enum_number(number: int, enum: elements.CustomType) -> int:
    """The number with its names, or bare if the enum has no such value."""
    count, named = len(enum.values), EnumNumber(number)
    if enum.values_as_flags and 0 <= number < 1 << count:
        named.names = tuple(name for bit, name in enumerate(enum.values) if number >> bit & 1)
    elif not enum.values_as_flags and 0 <= number < count:
        named.names = (enum.values[number],)
    else:
        return number
    return named


def _item(raw: object, where: str) -> elements.Property:
    """A list's item: a type and a value, or a bare value."""
    if isinstance(raw, dict) and "value" in raw:
        return elements.check(raw, elements.Property, where)
    return elements.Property(value=raw)
