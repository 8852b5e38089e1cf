"""What a save needs to know of a game's scenes, from their files, without opening them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ecs_tiles.components import Door
from ecs_tiles.errors import DataError, ErrorList
from ecs_tiles.formats.files import find
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.scene_file import SceneFile, read_scene
from ecs_tiles.saves.baseline import Baseline
from ecs_tiles.saves.folders import Folders
from ecs_tiles.scenes.loading import read_tiles
from ecs_tiles.scenes.unit_types import UnitTypes

Arrival = tuple[str, str]
"""A scene, by its path from the game's folder, and the name of a place in it."""


def played_arrivals(
    folder: Path,
    doors: Mapping[str, tuple[Baseline, list[Door]]],
    trip: tuple[str, Any, Any] | None,
) -> set[Arrival]:
    """The places that the pending trip leads to, and the doors that play has made or changed."""
    names, found = Folders(folder), {trip[:2]} if trip else set()
    for scene, (baseline, own) in doors.items():
        for door in own:
            if isinstance(door.arrive, str) and door.arrive not in baseline.arrivals():
                found.add((names.name(folder / (door.scene or scene)), door.arrive))
    return {(scene, place) for scene, place in found if place and isinstance(place, str)}


class OtherScenes:
    """A fault in a file is passed over here. It is raised when its scene is opened."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._places: dict[str, set[str]] = {}

    def unit_types(self, scenes: Iterable[str]) -> Iterator[str]:
        for name in scenes:
            with suppress(DataError):
                yield from self._read(name)[1]

    def has_place(self, scene: str, place: str) -> bool:
        """Whether a map object or a spawn has that name."""
        if scene not in self._places:
            self._places[scene] = set()
            with suppress(DataError):
                file, types = self._read(scene)
                objects = read_tiles(file, types)[0].objects if file.map else ()
                self._places[scene] = {fold(o.name) for o in objects} | {
                    fold(s.name) for s in file.spawn
                }
        return fold(place) in self._places[scene]

    def _read(self, scene: str) -> tuple[SceneFile, UnitTypes]:
        file = read_scene(find(scene, self._folder, "scene"), errors := ErrorList())
        return file, UnitTypes().read(file.units, errors)
