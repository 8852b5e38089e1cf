"""The map as a game sees it: its size, what is solid, and what lies where."""

from collections.abc import Iterable, Mapping, Sequence
from textwrap import dedent

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_tiles.errors import DataError
from ecs_tiles.model import limits
from ecs_tiles.model.maps import Depth, MapData
from ecs_tiles.model.names import fold

GROUND = "ground"
OBSTACLE_KINDS = 30


class TileMap:
    """A map's data, and which of its cells stop a Body."""

    def __init__(
        self,
        data: MapData,
        solid: Sequence[str] = (),
        depth: Mapping[str, Depth] = {},
        obstacles: Mapping[str, Sequence[str]] = {},
    ) -> None:
        self.data = data
        self.width, self.height = data.width, data.height
        self.tile_width, self.tile_height = data.tile_size
        if not all(1 <= side <= limits.MAP_SIDE for side in (self.width, self.height)):
            raise DataError(f"A map has 1 to {limits.MAP_SIDE:,} tiles a side.")
        self.pixel_size = (self.width * self.tile_width, self.height * self.tile_height)
        self.obstacles = ["wall"]
        self.warnings: list[str] = []
        self._solid = np.zeros((self.height, self.width), np.bool_)
        self._obstacle = np.zeros((self.height, self.width), np.uint8)

    @classmethod
    def blank(cls, width: int, height: int, tile_size: int | tuple[int, int] = 32) -> "TileMap":
        size = (tile_size, tile_size) if isinstance(tile_size, int) else tile_size
        return cls(MapData(width=width, height=height, tile_size=size))

    @classmethod
    def from_ascii(cls, text: str, tile_size: int | tuple[int, int] = 32) -> "TileMap":
        rows = dedent(text).strip("\n").splitlines()
        tiles = cls.blank(max(map(len, rows), default=0), len(rows), tile_size)
        tiles.solid = [[char == "#" for char in row.ljust(tiles.width)] for row in rows]
        return tiles

    @property
    def solid(self) -> NDArray[np.bool_]:
        return self._solid

    @solid.setter
    def solid(self, cells: ArrayLike) -> None:
        self._solid[...] = cells

    @property
    def obstacle(self) -> NDArray[np.uint8]:
        return self._obstacle

    @obstacle.setter
    def obstacle(self, cells: ArrayLike) -> None:
        self._obstacle[...] = cells

    def set_obstacle(self, col: int, row: int, name: str) -> None:
        if fold(name) not in self.obstacles:
            if len(self.obstacles) == OBSTACLE_KINDS:
                raise DataError(f"A map has at most {OBSTACLE_KINDS} kinds of obstacle.")
            self.obstacles.append(fold(name))
        self._solid[row, col] = True
        self._obstacle[row, col] = self.obstacles.index(fold(name))

    def crossing(self, names: Iterable[str]) -> int:
        wanted = set(map(fold, names))
        return sum(1 << bit for bit, name in enumerate([GROUND, *self.obstacles]) if name in wanted)

    def blocked(self, names: Iterable[str]) -> NDArray[np.bool_]:
        crossed = self.crossing(names)
        if crossed == 1:
            return self._solid
        stops = np.array([not crossed >> (1 + kind) & 1 for kind in range(256)])
        return np.where(self._solid, stops[self._obstacle], not crossed & 1)
