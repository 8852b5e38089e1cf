"""The form of every cell of a map, as play has left it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.tilemap.forms import FILLED, KINDS, Shapes
from ecs_tiles.tilemap.solids import Solids, Window


class FormGrid:
    def __init__(self, solids: Solids, numbers: NDArray[Any]) -> None:
        self.numbers: NDArray[np.int32] | None = numbers if numbers.itemsize > 1 else None
        """Each cell's form, by `[row, col]`. None if no tile or object of the map has a shape."""
        self.edits = 0
        self.forms, self._solids = solids.forms, solids
        self._shapes: Shapes | None = None

    def shapes(self) -> Shapes | None:
        """None while every cell is plain. Kernels then leave out all that has to do with shapes."""
        if (count := len(self.forms.all)) <= KINDS + 1 or self.numbers is None:
            return None
        if self._shapes is None or len(self._shapes.forms) != count:
            self._shapes = self.forms.tables(self.numbers)
        return self._shapes

    def set(self, window: Window, where: Any, numbers: NDArray[Any]) -> None:
        """Take `numbers`, which are for a whole window, in the cells `where` of it."""
        if self.numbers is not None:
            self.numbers[window][where] = numbers[where]
            self.edits += 1

    def fill(self, at: Any, filled: Any) -> None:
        """Set whether cells are solid all over, whatever shapes are in them."""
        if self.numbers is not None:
            numbers = self.numbers[at] & ~FILLED
            self.numbers[at] = numbers | FILLED * (filled & (numbers > KINDS))
            self.edits += 1

    def follow_layers(self, at: Any) -> None:
        """Give cells, by their rows and columns or as `...`, the forms of the tiles now there."""
        if self.numbers is not None:
            where = np.zeros(self.numbers.shape, np.bool_)
            where[at] = True
            rows, cols = np.flatnonzero(where.any(axis=1)), np.flatnonzero(where.any(axis=0))
            if len(rows):
                window = slice(rows[0], rows[-1] + 1), slice(cols[0], cols[-1] + 1)
                self.set(window, where[window], self._solids.forms_in(window))
