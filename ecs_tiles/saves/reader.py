"""Making values from what `Writer` spelled. No constructor of a game's class is called."""

import operator
import reprlib
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Mapping
from enum import Enum, Flag
from functools import reduce
from typing import Any

import msgspec
import pygame

from ecs_tiles.ecs.component import NAMED, PACKED, name_of
from ecs_tiles.errors import DataError
from ecs_tiles.formats.fields import FieldType, known_types
from ecs_tiles.saves import classes, labels, writer
from ecs_tiles.saves.document import (
    SYMPTOMS,
    Array,
    NeedsMigration,
    Picture,
    Value,
    fault,
    needs_migration,
    pack,
)
from ecs_tiles.saves.folders import Folders

SEQUENCES = {tag: kind for kind, tag in writer.SEQUENCES.items()}
MAPPINGS = {tag: kind for kind, tag in writer.MAPPINGS.items()}
SCALARS = (float, int, str, bool, bytes, type(None))


class Reader:
    def __init__(
        self,
        folders: Folders,
        annotations: Mapping[str, Mapping[str, str]],
        surfaces: list[pygame.Surface],
        in_use: Collection[type[Any]] = (),
    ) -> None:
        self.folders = folders
        self._annotations = annotations
        self._surfaces = surfaces
        self._in_use = set(in_use)
        self._kinds: dict[str, type[Any]] = {}
        self._lost: dict[str, tuple[str, ...]] = {}
        self._suspect: dict[type[Any], dict[str, FieldType]] = {}

    def kind(self, label: str, is_enum: bool = False) -> type[Any]:
        """The class with a label. It must still have every field that it was saved with."""
        if label not in self._kinds:
            if label in self._lost:  # Looking for it again, for each entity, would be slow.
                raise NeedsMigration(*self._lost[label])
            then = self._annotations.get(label, {})
            try:
                kind = labels.find(label, then, self._in_use, is_enum)
            except NeedsMigration as error:
                self._lost[label] = error.faults
                raise
            if not issubclass(kind, Enum):
                self._in_use.update(classes.mentioned(kind))
                now = classes.annotations(kind)
                if gone := then.keys() - now.keys():
                    raise NeedsMigration.of_all(lost(kind, name) for name in sorted(gone))
                # A game's own field is checked against its type only if that has been changed.
                self._suspect[kind] = {
                    name: hint
                    for name, hint in known_types(kind).items()
                    if classes.is_built_in(kind) or then.get(name) != now.get(name)
                }
            self._kinds[label] = kind
        return self._kinds[label]

    def value(self, written: Value) -> Any:
        if type(written) in SCALARS:
            return written
        match written:
            case ["object", str(label), dict(fields)]:
                return self._object(self.kind(label), fields)
            case [str(tag), list(items)] if tag in SEQUENCES:
                return SEQUENCES[tag]([self.value(item) for item in items])
            case [str(tag), list(pairs)] if tag in MAPPINGS:
                return MAPPINGS[tag](self._pairs(pairs))
            case ["enum", str(label), which]:
                return _member(self.kind(label, is_enum=True), self.value(which))
            case ["file", str(root), str(name), as_text]:
                path = self.folders.read(root, name)
                return path if not as_text else str(path) if root else name
            case ["int", str(digits)]:
                return int(digits, 16)
            case ["array" | "number" as tag, [dtype, shape, bytes(data)]]:
                array = msgspec.convert([dtype, shape, memoryview(data)], Array).read().copy()
                return array if tag == "array" else array[()]
            case ["picture", int(index)]:
                return self._surfaces[index]
            case ["deque", int() | None as most, list(items)]:
                return deque(map(self.value, items), most)
            case ["defaultdict", str(factory), list(pairs)]:
                return defaultdict(writer.FACTORIES[factory], self._pairs(pairs))
        raise ValueError("an unknown kind of value")

    def fields(self, kind: type[Any], written: Value, names: Iterable[str]) -> dict[str, Any]:
        """The values of the written fields, and defaults for the rest of `names`."""
        values, suspect = {}, self._suspect[kind]
        for name, item in written.items():
            try:
                value = values[name] = self.value(item)
                if name in suspect:
                    values[name] = _as_declared(value, suspect[name], kind, name)
            except SYMPTOMS as error:
                raise fault(f"{kind.__name__}.{name}", error) from None
        for name in names:
            if name not in values:
                values[name] = classes.default(kind, name)
        return values

    def _pairs(self, pairs: list[Value]) -> dict[Any, Any]:
        return {self.value(key): self.value(item) for key, item in pairs}

    def _object(self, kind: Any, written: Value) -> Any:
        names = classes.declared(kind)
        if classes.is_named_tuple(kind):
            values = self.fields(kind, written, names)
            return tuple.__new__(kind, [values[name] for name in names])
        record = kind.__new__(kind)
        for name, value in self.fields(kind, written, classes.always_set(kind)).items():
            if name in names:
                object.__setattr__(record, name, value)
            elif hasattr(record, "__dict__") and kind not in PACKED:
                vars(record)[name] = value
            else:
                raise lost(kind, name)
        return record


def refill(live: Any, source: Any) -> Any:
    """Give a record the attributes of another of its class, and no others."""
    if hasattr(live, "__dict__"):
        vars(live).clear()
        vars(live).update(vars(source))
    for name in classes.declared(type(live)):
        if hasattr(source, name):
            object.__setattr__(live, name, getattr(source, name))
        elif hasattr(live, name):
            object.__delattr__(live, name)
    return live


def _as_declared(value: Any, declared: FieldType, kind: type[Any], name: str) -> Any:
    if not classes.fits(value, declared):
        title = _title(kind)
        raise DataError(
            f"was saved as {reprlib.repr(value)}, which its type no longer allows. Add a migration"
            f' that converts it in save.each("{title}"), or save.drop("{title}.{name}").'
        )
    is_number = declared.kind in (int, float) and not classes.is_built_in(kind)
    return declared.kind(value) if is_number else value


def _title(kind: type[Any]) -> str:
    return name_of(kind) if NAMED.get(name_of(kind)) is kind else kind.__name__


def lost(kind: type[Any], name: str) -> DataError:
    cause = f"{kind.__name__}.{name}: is in the save, but is no longer a field."
    return needs_migration(cause, f"{_title(kind)}.{name}")


def surfaces_of(pictures: list[Picture], live: Iterable[pygame.Surface]) -> list[pygame.Surface]:
    """A Surface for each picture: one of the `live` ones, if it still looks the same."""
    spare = defaultdict(list)
    for surface in live:
        spare[pack(writer.picture_of(surface))].append(surface)
    return [same.pop(0) if (same := spare[pack(item)]) else _surface(item) for item in pictures]


def _surface(picture: Picture) -> pygame.Surface:
    if len(picture.rgba) != 4 * picture.size[0] * picture.size[1]:
        raise ValueError("a picture is not of its stated size")
    surface = pygame.Surface(picture.size, pygame.SRCALPHA * picture.has_alpha, 32)
    if picture.rgba:
        pixels = pygame.image.frombytes(picture.rgba, picture.size, "RGBA")
        surface.blit(pixels, (0, 0), special_flags=pygame.BLEND_RGBA_MAX * picture.has_alpha)
    surface.set_colorkey(picture.color_key)
    if picture.opacity != surface.get_alpha():
        surface.set_alpha(picture.opacity)
    return surface


def _member(kind: type[Any], which: Any) -> Any:
    if issubclass(kind, Flag) and isinstance(which, int):
        return kind(which)
    if issubclass(kind, Flag) and "|" in which:
        return reduce(operator.or_, (_member(kind, name) for name in which.split("|")))
    if which not in kind.__members__:
        cause = f'{kind.__name__} no longer has a member "{which}".'
        raise needs_migration(cause, f"{kind.__name__}.{which}")
    return kind[which]
