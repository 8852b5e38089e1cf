"""A `.world` file: maps that lie side by side, listed or found by their names."""

import posixpath
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from ecs_tiles.errors import DataError
from ecs_tiles.formats import limits
from ecs_tiles.formats.file_cache import until_changed
from ecs_tiles.formats.file_kinds import read_as
from ecs_tiles.formats.files import find
from ecs_tiles.formats.levels import Box, Levels
from ecs_tiles.formats.map_data import MapData, MapObject, Measure, ObjectLayer
from ecs_tiles.formats.names import is_within
from ecs_tiles.formats.tiled import world_patterns
from ecs_tiles.formats.tiled.elements import FAR, Whole
from ecs_tiles.formats.tiled.maps import read_map
from ecs_tiles.formats.typed_json import read_json

MAP_SUFFIXES = (".tmx", ".tmj", ".json")
NEAR_MISSES = 8
"""How many maps are measured in case they have outgrown the size that the world gives them."""


class Entry(Struct, rename="camel"):
    file_name: Annotated[str, Meta(min_length=1)]
    x: Whole = 0
    y: Whole = 0
    width: Whole = 0
    height: Whole = 0
    """The size is optional, and may be out of date."""


class Pattern(Struct, rename="camel"):
    regexp: str
    multiplier_x: Whole = 1
    multiplier_y: Whole = 1
    offset_x: Whole = 0
    offset_y: Whole = 0
    map_width: Whole = 0
    map_height: Whole = 0


class WorldFile(Struct):
    maps: list[Entry] = []
    patterns: list[Pattern] = []


class Summary(NamedTuple):
    """What is remembered of a map."""

    box: Box
    """From the map's own (0, 0), which is not the corner of an infinite map."""
    layers: list[str]
    objects: list[MapObject]


class TiledWorld(Levels):
    """A level goes by its map's file name, with or without the suffix or the folders."""

    def __init__(self, path: Path, measure: Measure) -> None:
        entries: dict[str, Entry] = {}
        for entry in _entries(path):
            written = posixpath.normpath(entry.file_name.strip().replace("\\", "/"))
            entries.setdefault(written, entry)
            if len(entries) > limits.LEVELS:
                raise DataError(f"{path}: has more maps than the limit of {limits.LEVELS:,}.")
        if not entries:
            raise DataError(f"{path}: lists no maps, and no map beside it fits a pattern.")
        super().__init__(path, map(_spellings, entries))
        self._entries = dict(zip(self.names, entries.values(), strict=True))
        self._measure = measure
        self._boxes: dict[str, Box] = {}

    def read(self, name: str, solid: Collection[str] = ()) -> MapData:
        with read_as("map", file := self._file(name)):
            data = read_map(file, self._measure)
        self._boxes[name] = self._placed(name, _box_of(data))
        return data

    def objects(self, name: str) -> Iterable[MapObject]:
        return self._summary(name).objects

    def box(self, name: str) -> Box:
        if name not in self._boxes:
            self._boxes[name] = self._placed(name, self._summary(name).box)
        return self._boxes[name]

    def beside(self, name: str, x: float, y: float) -> str | None:
        def distances(other: str) -> tuple[float, float]:
            entry = self._entries[other]
            stated = Box(entry.x, entry.y, entry.width or FAR, entry.height or FAR)
            return stated.distance(x, y), abs(x - entry.x) + abs(y - entry.y)

        others = sorted((distances(other), other) for other in self.names if other != name)
        likely = sum(distance == 0 for (distance, _), _ in others)
        for (distance, _), other in others[: likely + NEAR_MISSES]:
            try:
                if self.box(other).holds(x, y):
                    return other
            except DataError:  # A map that cannot be read is a fault only where it may be entered.
                if distance == 0:
                    raise
        return None

    def only_elsewhere(self, name: str, layer: str) -> bool:
        def has_it(level: str) -> bool:
            with suppress(DataError):
                return any(is_within(layer, own) for own in self._summary(level).layers)
            return False

        return not has_it(name) and any(map(has_it, self.names))

    def _file(self, name: str) -> Path:
        return find(self._entries[name].file_name, self.path.parent, f"{self.path}: maps")

    def _summary(self, name: str) -> Summary:
        return _summaries(self._measure)(self._file(name))

    def _placed(self, name: str, box: Box) -> Box:
        return box._replace(x=box.x + self._entries[name].x, y=box.y + self._entries[name].y)


def _entries(path: Path) -> Iterator[Entry]:
    world = read_json(path, WorldFile)
    yield from world.maps
    if not world.patterns:
        return
    folder = find(".", path.parent, str(path))  # So that hot reload watches it for new maps.
    try:
        names = sorted(f.name for f in folder.iterdir() if f.suffix.lower() in MAP_SUFFIXES)
    except OSError as error:
        raise DataError(f"{folder}: cannot be listed: {error.strerror}.") from None
    deadline = time.thread_time() + world_patterns.MOST_SECONDS
    for each in world.patterns:
        if not (each.multiplier_x and each.multiplier_y):
            raise DataError(f"{path}: patterns: multiplierX and multiplierY cannot be 0.")
        size = each.map_width or abs(each.multiplier_x), each.map_height or abs(each.multiplier_y)
        for name, col, row in world_patterns.matches(each.regexp, names, str(path), deadline):
            x, y = col * each.multiplier_x + each.offset_x, row * each.multiplier_y + each.offset_y
            if max(abs(x), abs(y)) > FAR:
                raise DataError(f"{path}: {name} would lie past the limit of {FAR:,} pixels.")
            yield Entry(name, x, y, *size)


def _spellings(written: str) -> list[str]:
    name = posixpath.basename(written)
    return [name, written, posixpath.splitext(name)[0], posixpath.splitext(written)[0]]


def _box_of(data: MapData) -> Box:
    (col, row), (across, down) = data.origin, data.tile_size
    return Box(col * across, row * down, data.width * across, data.height * down)


@cache
def _summaries(measure: Measure) -> Callable[[Path], Summary]:
    def summarise(path: Path) -> Summary:
        with read_as("map", path):
            data = read_map(path, measure)
        layers = ["/".join([*layer.groups, layer.name]) for layer in data.layers]
        objects = (layer.objects for layer in data.layers if isinstance(layer, ObjectLayer))
        return Summary(_box_of(data), layers, [item for own in objects for item in own])

    return until_changed(summarise, files=1024)
