"""Spelling a game's values as plain data.

None, bools, 64-bit integers, floats, text and bytes are themselves. All else is `[tag, ...]`.
"""

import math
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Mapping
from enum import Enum, Flag
from pathlib import Path
from typing import Any

import numpy as np
import pygame

from ecs_tiles.ecs.component import PACKED
from ecs_tiles.errors import DataError
from ecs_tiles.formats import limits
from ecs_tiles.formats.fields import Named, known_types
from ecs_tiles.formats.map_data import ObjectId
from ecs_tiles.formats.tiled.property_values import ClassValue, EnumNumber
from ecs_tiles.saves import classes
from ecs_tiles.saves.document import SYMPTOMS, Array, Picture, Value, fault, pack
from ecs_tiles.saves.folders import Folders
from ecs_tiles.saves.labels import label_of

SEQUENCES: dict[type[Any], str] = {
    tuple: "tuple",
    list: "list",
    set: "set",
    frozenset: "frozenset",
    bytearray: "bytearray",
    pygame.Vector2: "vector2",
    pygame.Vector3: "vector3",
    pygame.Rect: "rect",
    pygame.Color: "color",
}
MAPPINGS: dict[type[Any], str] = {
    dict: "dict",
    Named: "named",
    OrderedDict: "ordered",
    Counter: "counter",
}
FACTORIES = {kind.__name__: kind for kind in (bool, int, float, str, list, set, dict)}
UNCHANGING = (tuple, frozenset, Named, pygame.Color)


class Writer:
    """What is written `for_digest` is the same for equal values, whatever the order of a dict, the
    module of a class, or whether a whole number is an int. It cannot be read back.
    """

    def __init__(self, folders: Folders, for_digest: bool = False) -> None:
        self.folders = folders
        self.for_digest = for_digest
        self.surfaces: dict[pygame.Surface, int] = {}
        self.annotations: dict[str, dict[str, str]] = {}
        self._seen: dict[int, object] = {}
        self._labels: dict[type[Any], str] = {}

    def label(self, kind: type[Any]) -> str:
        if kind not in self._labels:
            self._labels[kind] = kind.__name__ if self.for_digest else label_of(kind)
            if not self.for_digest and not issubclass(kind, Enum):
                self.annotations[self._labels[kind]] = classes.annotations(kind)
        return self._labels[kind]

    def value(self, value: Any, depth: int = 0) -> Value:
        kind = type(value)
        if kind is float:
            if self.for_digest and value.is_integer():
                return self.value(int(value))
            return value if value == value else math.nan  # All NaNs are written alike.
        if kind is int:
            return value if -(2**63) <= value < 2**63 else ["int", hex(value)]
        if kind is str:
            value.encode()  # Half a surrogate pair fails here, where its field is known.
            return value
        if value is None or kind is bool or kind is bytes:
            return value
        if depth > 2 * limits.NESTING:
            raise DataError("is nested too deeply to be saved.")
        return self._container(value, kind, depth + 1) or self._other(value, kind, depth + 1)

    def fields(self, kind: type[Any], values: Mapping[str, Any], depth: int = 0) -> Value:
        written = {}
        # A load would refuse a built-in field of the wrong type, so refuse it now, at the save.
        hints = known_types(kind) if classes.is_built_in(kind) and not self.for_digest else {}
        paths = classes.path_fields(kind)
        for name in sorted(values):
            try:
                if name in hints and not classes.fits(values[name], hints[name]):
                    raise DataError(f"cannot be {values[name]!r}.")
                if paths and name in paths and type(values[name]) is str:
                    written[name] = self.folders.write(values[name])
                else:
                    written[name] = self.value(values[name], depth)
            except SYMPTOMS as error:
                raise fault(f"{kind.__name__}.{name}", error) from None
        return written

    def copy_of(self, value: Any) -> Value:
        """Like `value`, but it may hold objects that are also kept elsewhere. They are copied."""
        seen, self._seen = self._seen, {}
        try:
            return self.value(value)
        finally:
            self._seen = seen

    def _container(self, value: Any, kind: type[Any], depth: int) -> list[Value] | None:
        if kind in SEQUENCES:
            head: list[Value] = [SEQUENCES[kind]]
        elif kind in MAPPINGS:
            head = [MAPPINGS[kind]]
        elif kind is deque:
            head = ["deque", value.maxlen]
        elif kind is defaultdict and value.default_factory in FACTORIES.values():
            head = ["defaultdict", value.default_factory.__name__]
        else:
            return None
        if kind not in UNCHANGING:
            self._claim(value)
        if isinstance(value, Mapping):
            items = [[self.value(k, depth), self.value(v, depth)] for k, v in value.items()]
            unordered = self.for_digest and kind is not OrderedDict
        else:
            items = [self.value(item, depth) for item in value]
            unordered = kind is set or kind is frozenset
        return [*head, sorted(items, key=pack) if unordered else items]

    def _other(self, value: Any, kind: type[Any], depth: int) -> Value:
        if kind is ObjectId or kind is EnumNumber:
            return self.value(int(value))
        if kind is ClassValue:
            return self._container(value, dict, depth)
        if isinstance(value, Enum):
            return ["enum", self.label(kind), self.value(_member_name(value))]
        if isinstance(value, Path):
            return self.folders.write(value)
        if isinstance(value, np.generic):
            return ["number", Array.of(np.asarray(value))]
        if kind is np.ndarray:
            if value.flags.writeable:
                self._claim(value)
            return ["array", Array.of(value)]
        if kind is pygame.Surface:
            return ["picture", self.surfaces.setdefault(value, len(self.surfaces))]
        if not classes.is_record(kind):
            raise DataError(f"a {kind.__name__} cannot be saved.")
        values = classes.attributes(value)
        if kind in PACKED and value._columns is not kind._layout.loose:
            raise DataError(f"is an entity's own {kind.__name__}. Keep that entity's id instead.")
        if values and not classes.is_frozen(kind):
            self._claim(value)
        return ["object", self.label(kind), self.fields(kind, values, depth)]

    def _claim(self, value: object) -> None:
        """Two references to one object that can change would come back as two objects."""
        if id(value) in self._seen:
            raise DataError(
                f"this {type(value).__name__} is also kept elsewhere, or inside itself, and a save"
                " cannot keep that. Use a copy, or an entity's id."
            )
        self._seen[id(value)] = value


def _member_name(member: Enum) -> str | int:
    """Flags are joined by `|`. They go by value if that has a bit without a name."""
    if not isinstance(member, Flag):
        return member.name
    is_named = member.value and sum(flag.value for flag in member) == member.value
    return "|".join(sorted(str(flag.name) for flag in member)) if is_named else member.value


def picture_of(surface: pygame.Surface) -> Picture:
    key = surface.get_colorkey()
    plain = surface.copy()
    plain.set_colorkey(None)
    return Picture(
        surface.get_size(),
        pygame.image.tobytes(plain, "RGBA"),
        surface.get_masks()[3] != 0,
        key and (key[0], key[1], key[2], key[3]),
        surface.get_alpha(),
    )
