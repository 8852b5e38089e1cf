"""What a save needs to know of a game's scenes, from their files, without opening them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ecs_tiles.components import Door
from ecs_tiles.errors import DataError, ErrorList
from ecs_tiles.formats.level_paths import find_level, seen_from
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.scene_file import read_scene
from ecs_tiles.saves.baseline import Baseline, place_name
from ecs_tiles.saves.folders import Folders
from ecs_tiles.scenes.scene_source import read_source
from ecs_tiles.scenes.unit_types import UnitTypes

Arrival = tuple[str, str]
"""A scene, by its path from the game's folder, and the `place_name` of a place in it."""


def played_arrivals(
    folder: Path,
    doors: Mapping[str, tuple[Baseline, list[Door]]],
    trip: tuple[str, Any, Any] | None,
) -> set[Arrival]:
    """The places that the pending trip leads to, and the doors that play has made or changed."""
    names, found = Folders(folder), {(trip[0], place_name(trip[1]))} if trip else set()
    for scene, (baseline, own) in doors.items():
        for door in own:
            if (place := place_name(door.arrive)) not in baseline.arrivals():
                found.add((names.name(folder / seen_from(folder / scene, door.scene)), place))
    return {(scene, place) for scene, place in found if place}


class OtherScenes:
    """A fault in a file is passed over here. It is raised when its scene is opened."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._places: dict[str, tuple[set[str], int, int]] = {}
        """For each scene: the names in it, and its map's width and height."""

    def unit_types(self, scenes: Iterable[str]) -> Iterator[str]:
        for name in scenes:
            with suppress(DataError):
                file = read_scene(find_level(name, self._folder, "scene"), errors := ErrorList())
                yield from UnitTypes().read(file.units, errors)

    def has_place(self, scene: str, place: str) -> bool:
        """Whether a map object or a spawn has that name, or that cell is on the map."""
        if scene not in self._places:
            self._places[scene] = set(), 0, 0
            with suppress(DataError):
                path = find_level(scene, self._folder, "scene")
                file, _, tiles, _ = read_source(path, ErrorList())
                if tiles:
                    names = [item.name for item in tiles.objects] + [s.name for s in file.spawn]
                    self._places[scene] = set(map(fold, names)), tiles.width, tiles.height
        known, width, height = self._places[scene]
        cell = re.fullmatch(r"([0-9]+),([0-9]+)", place)
        return fold(place) in known or bool(cell and int(cell[1]) < width and int(cell[2]) < height)
