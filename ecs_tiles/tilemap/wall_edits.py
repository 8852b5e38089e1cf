"""The change counter of a map's walls."""

from collections import deque

import numpy as np

from ecs_tiles.jit.types import Ints
from ecs_tiles.tilemap.map import TileMap, forms_of


class WallEdits:
    """Games write straight into `solid` and `obstacle`, so `read` compares them with a copy."""

    def __init__(self, tiles: TileMap) -> None:
        self._log: deque[Ints] = deque(maxlen=64)
        """The indexes of the cells that each of the latest changes touched."""
        self._tiles = tiles
        self._count = 0
        self._known: object = None
        self._copies: list[bytearray] = []
        self._form_edits, self._forms = 0, np.zeros(0, np.int32)

    def cells(self, changes: int) -> Ints | None:
        """The cells that the last `changes` changes touched, or None if they are not all logged."""
        if changes > len(self._log):
            return None
        return np.concatenate([self._log[-1 - back] for back in range(changes)])

    def read(self) -> int:
        tiles, forms = self._tiles, forms_of(self._tiles)
        layers = [tiles.solid.view(np.uint8), tiles.obstacle][: len(tiles.obstacles)]
        reshaped = forms.edits != self._form_edits
        if self._known != (forms, tiles.obstacles):
            self._known, reshaped = (forms, [*tiles.obstacles]), True
            self._log.clear()
        elif reshaped or self._copies != [layer.data for layer in layers]:
            pairs = zip(self._copies, layers, strict=True)
            edited = [
                np.flatnonzero(np.frombuffer(old, np.uint8) != new.ravel()) for old, new in pairs
            ]
            if reshaped:
                edited.append(np.flatnonzero(self._forms != forms.numbers))
            self._log.append(np.concatenate(edited))
        else:
            return self._count
        self._copies = [bytearray(layer.data) for layer in layers]
        if reshaped and forms.numbers is not None:
            self._forms = forms.numbers.copy()
        self._form_edits = forms.edits
        self._count += 1
        return self._count
