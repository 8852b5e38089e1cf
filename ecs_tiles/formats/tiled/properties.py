"""Custom properties as Python values."""

import math
import os
import re
from copy import deepcopy
from pathlib import Path
from typing import Any

from ecs_tiles.errors import DataError
from ecs_tiles.formats import limits
from ecs_tiles.formats.map_data import Color, ObjectId, Properties
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.tiled import elements

SCALARS: dict[str, type] = {"int": int, "object": int, "float": float, "bool": bool}


def read_properties(owner: elements.Described, folder: Path, where: str) -> Properties:
    """The properties of a map, layer, tileset, tile or object in a file in `folder`."""
    return _members(owner.properties or [], owner.propertytypes, folder, where, 0)


def inherit(base: Properties, own: Properties) -> Properties:
    """A copy of `base` with `own` laid over it, member by member."""
    merged = {fold(name): (name, deepcopy(value)) for name, value in base.items()}
    for name, value in own.items():
        _, below = merged.pop(fold(name), ("", None))
        both_classes = isinstance(below, dict) and isinstance(value, dict)
        merged[fold(name)] = name, inherit(below or {}, value) if both_classes else value
    return dict(merged.values()) if base else own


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


def _members(raw: Any, types: dict[str, str], folder: Path, where: str, depth: int) -> Properties:
    if isinstance(raw, dict):
        members = [
            elements.Property(name, types.get(name, ""), value) for name, value in raw.items()
        ]
    else:
        members = elements.check(raw, list[elements.Property], where)
    return {
        member.name.strip(): _value(member, folder, f'{where}: property "{member.name}"', depth)
        for member in members
    }


def _value(member: elements.Property, folder: Path, where: str, depth: int) -> Any:
    kind, value = member.type, member.value
    if depth > limits.NESTING:
        raise DataError(f"{where}: nested deeper than the limit of {limits.NESTING}.")
    if kind == "class" or isinstance(value, dict):
        return _members(value or {}, {}, folder, where, depth + 1)
    if kind == "list" or isinstance(value, list):
        items = [_item(item, where) for item in elements.check(value or [], list[Any], where)]
        return [_value(item, folder, where, depth + 1) for item in items]
    if kind == "color":
        return read_color(elements.check(value or "", str, where), where)
    if kind == "file":
        written = elements.check(value or "", str, where).strip().replace("\\", "/")
        return Path(os.path.normpath(folder.absolute() / written)) if written else None
    if kind in SCALARS:
        value = value.strip() if isinstance(value, str) else value
        value = elements.check(value or 0, SCALARS[kind], where)
    if isinstance(value, float) and not math.isfinite(value):
        raise DataError(f"{where}: {value} is not a finite number.")
    return (ObjectId(value) or None) if kind == "object" else value


def _item(raw: object, where: str) -> elements.Property:
    """A list's item: a type and a value, or a bare value."""
    if isinstance(raw, dict) and "value" in raw:
        return elements.check(raw, elements.Property, where)
    return elements.Property(value=raw)
