"""For `check`: where a player gets by walking off the edges of levels."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.components import Body
from ecs_tiles.formats.level_paths import with_level
from ecs_tiles.scenes.edges import Point, Walker, crossing_at, landing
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
        tile = np.array(tiles.data.tile_size)
        # The cells stand for nodes, which for a Body of an even number of tiles lie between cells.
        spans = np.ceil(body.size / tile).astype(int).clip(1)
        walker, shift = Walker(body, by_tiles=False), (1 - spans % 2) / 2
        for axis, side in (0, -1), (0, 1), (1, -1), (1, 1):
            lines = reached.T if axis == 0 else reached
            # A Body larger than a tile is never on the outermost cells. It stands a little inside.
            depth = spans[axis] // 2 + 1
            border = lines[:depth] if side < 0 else lines[-depth:]
            for lane in np.flatnonzero(border.any(axis=0)).tolist():
                if (key := (world, axis, side, lane)) in self._tried:
                    continue
                self._tried.add(key)
                at = (lane - shift) * tile
                at[axis] = tiles.pixel_size[axis] * (side > 0)
                crossing = crossing_at(scene, tiles, walker, (at[0], at[1]), axis, side)
                if crossing and (other := self._worlds.get(with_level(scene.file, crossing.level))):
                    point = landing(crossing, scene.levels.box(crossing.level), other.map, walker)
                    yield from [(other, point)] if point else []
