"""Baseline: what a world's files said when they were read. Whatever differs is play's doing."""

from collections.abc import Container
from pathlib import Path
from typing import Any

import numpy as np

from ecs_tiles.components import Door
from ecs_tiles.formats.map_data import Layer
from ecs_tiles.formats.scene_file import CameraSettings
from ecs_tiles.jit.types import Ints
from ecs_tiles.saves.blueprints import Blueprint, Description
from ecs_tiles.saves.map_baseline import MapBaseline
from ecs_tiles.scenes.unit_types import UnitTypes
from ecs_tiles.tilemap.map import TileMap


def place_name(arrive: Any) -> str:
    """A door's `arrive` as text. A cell is `col,row`."""
    return arrive if isinstance(arrive, str) else ",".join(str(int(number)) for number in arrive)


class Baseline:
    def __init__(self, tiles: TileMap, types: UnitTypes) -> None:
        self.types = types
        self.map = MapBaseline(tiles)
        self.spawns: list[Blueprint] = []
        self.entities: Ints = np.zeros(0, np.int64)
        """For each of `spawns`, the entity that it made, or 0."""
        self.camera = CameraSettings()
        self.retired: set[str] = set()
        """The types from before any hot reloads. Earlier snapshots may have their units."""
        self.written: tuple[object, bytes] = None, b""
        """The cache of `write_files`: its key, and the packed description."""
        self._arrivals: tuple[int, set[str]] = -1, set()
        self.clips: dict[tuple[Any, ...], Container[str]] = {}
        """A cache for validation: the clip names of each sprite sheet that has been read."""
        self.door_scenes: set[Path | str] = set()
        """A cache for validation: the doors' scene files that were found to exist."""

    def keep(self, layer: Layer) -> None:
        """A layer that is added before any save or load is part of the setup: loads leave it."""
        if not self.written[1]:
            self.map.lasting.add(layer)

    def arrivals(self) -> set[str]:
        """The `arrive` of each door in the files."""
        if self._arrivals[0] != self.types.revision:
            every = (*self.types.parts().values(), *(spawn.parts for spawn in self.spawns))
            doors = filter(None, (parts.get(Door) for parts in every))
            self._arrivals = self.types.revision, {place_name(d.get("arrive", "")) for d in doors}
        return self._arrivals[1]

    def description(self) -> Description:
        return Description(self.types.parts(), self.spawns, self.camera, {}, [])
