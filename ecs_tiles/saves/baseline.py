"""Baseline: what a world's files said when they were read. Whatever differs is play's doing."""

from typing import Any, NamedTuple

import numpy as np

from ecs_tiles.formats.scene_file import CameraSettings
from ecs_tiles.jit.types import Ints
from ecs_tiles.saves.terrain import Terrain
from ecs_tiles.saves.unit_merge import Blueprint
from ecs_tiles.scenes.unit_types import Parts, UnitTypes
from ecs_tiles.tilemap.map import TileMap


class Description(NamedTuple):
    """One version of a scene's units."""

    types: dict[str, Parts]
    """By folded name."""
    spawns: list[Blueprint]
    camera: CameraSettings
    defaults: Parts
    """The components' defaults, where they are not those of today's classes."""
    new_needs: list[tuple[type[Any], type[Any]]]
    """Each component that has come to need another since, and that one."""


class Baseline:
    def __init__(self, tiles: TileMap, types: UnitTypes) -> None:
        self.types = types
        self.terrain = Terrain(tiles)
        self.spawns: list[Blueprint] = []
        self.entities: Ints = np.zeros(0, np.int64)
        """The one that each spawn has made, or 0."""
        self.camera = CameraSettings()
        self.written: tuple[object, bytes] = None, b""
        """The description as a save has it, after what that was made from."""
        self.sound: set[Any] = set()
        """The looks and the doors' scenes that were last found to be in order."""

    def description(self) -> Description:
        return Description(self.types.parts(), self.spawns, self.camera, {}, [])
