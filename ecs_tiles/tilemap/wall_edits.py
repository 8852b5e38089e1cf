"""The change counter of a map's walls."""

import numpy as np

from ecs_tiles.jit.types import Ints
from ecs_tiles.tilemap.map import TileMap


class WallEdits:
    """Games write straight into `solid` and `obstacle`, so `read` compares them with a copy."""

    def __init__(self, tiles: TileMap) -> None:
        self.cells: Ints | None = None
        """The indexes of the cells that the latest change touched, or None if it may be all."""
        self._tiles = tiles
        self._count = 0
        self._known: object = None
        self._copies: list[bytearray] = []

    def read(self) -> int:
        tiles = self._tiles
        layers = [tiles.solid.view(np.uint8), tiles.obstacle][: len(tiles.obstacles)]
        if self._known != (tiles.solid.shape, tiles.obstacles):
            self._known, self.cells = (tiles.solid.shape, [*tiles.obstacles]), None
        elif self._copies != [layer.data for layer in layers]:
            pairs = zip(self._copies, layers, strict=True)
            edited = [
                np.flatnonzero(np.frombuffer(old, np.uint8) != new.ravel()) for old, new in pairs
            ]
            self.cells = np.concatenate(edited)
        else:
            return self._count
        self._copies = [bytearray(layer.data) for layer in layers]
        self._count += 1
        return self._count
