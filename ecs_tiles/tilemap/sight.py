"""Whether one cell can be seen from another."""

import numpy as np

from ecs_tiles.jit.kernel import inline, kernel
from ecs_tiles.jit.types import Flags2D
from ecs_tiles.tilemap.axes import Cell, as_cell, as_layer


def line_of_sight(blocked: Flags2D, a: Cell, b: Cell) -> bool:
    """Whether the line between the centres of two `(col, row)` cells is clear, either way round.

    The two cells themselves never block, so a wall can be seen. The line may graze the corner of
    one wall, but not slip between two that touch there. A cell off the map is never seen.
    """
    height, width = shape = np.shape(blocked)
    a, b = as_cell("a", a), as_cell("b", b)
    if not (0 <= a[0] < width and 0 <= b[0] < width and 0 <= a[1] < height and 0 <= b[1] < height):
        return False
    return bool(_look(as_layer("blocked", blocked, np.bool_, shape), *a, *b))


@kernel
def _look(blocked: Flags2D, col: int, row: int, end_col: int, end_row: int) -> bool:
    return is_clear(blocked, col, row, end_col, end_row)


@inline
def is_clear(blocked: Flags2D, col: int, row: int, end_col: int, end_row: int) -> bool:
    """Both cells must be on the map."""
    cols, rows = abs(end_col - col), abs(end_row - row)
    col_step, row_step = 1 if end_col > col else -1, 1 if end_row > row else -1
    # Positive where the line leaves the cell sideways, negative up or down, 0 through a corner.
    lead = cols - rows
    while col != end_col or row != end_row:
        if lead == 0 and blocked[row, col + col_step] and blocked[row + row_step, col]:
            return False
        sideways, upright = lead >= 0, lead <= 0
        if sideways:
            col, lead = col + col_step, lead - 2 * rows
        if upright:
            row, lead = row + row_step, lead + 2 * cols
        if blocked[row, col]:
            return col == end_col and row == end_row
    return True
