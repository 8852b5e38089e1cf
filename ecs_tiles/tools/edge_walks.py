"""For `check`: where a player gets by walking off the edges of levels."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.components import Body
from ecs_tiles.formats.level_paths import with_level
from ecs_tiles.scenes.edges import Point, crossing_at, landing
from ecs_tiles.world import World, engine_of


class EdgeWalks:
    def __init__(self, worlds: Mapping[Path, World]) -> None:
        self._worlds = worlds
        self._tried: set[tuple[World, int, int, int]] = set()

    def __call__(
        self, world: World, reached: NDArray[np.bool_], body: Body
    ) -> Iterator[tuple[World, Point]]:
        """The levels and Positions that the reached cells lead to. None is given twice."""
        scene, tiles = engine_of(world).scene, world.map
        if scene is None or scene.levels is None:
            return
        for axis, side in (0, -1), (0, 1), (1, -1), (1, 1):
            lines = reached.T if axis == 0 else reached
            # A Body larger than a tile is never on the outermost cells. It stands a little inside.
            depth = int(np.ceil(body.size[axis] / tiles.data.tile_size[axis])) // 2 + 1
            border = lines[:depth] if side < 0 else lines[-depth:]
            for along in np.flatnonzero(border.any(axis=0)).tolist():
                if (key := (world, axis, side, along)) in self._tried:
                    continue
                self._tried.add(key)
                position = along * tiles.tile_width, along * tiles.tile_height
                crossing = crossing_at(scene, tiles, position, axis, side)
                if crossing and (other := self._worlds.get(with_level(scene.file, crossing.level))):
                    point = landing(crossing, scene.levels.box(crossing.level), other.map, body)
                    yield from [(other, point)] if point else []
