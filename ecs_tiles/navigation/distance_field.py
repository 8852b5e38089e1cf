"""The plainest distance field: four-way steps to a goal, by breadth-first search."""

import numpy as np

from ecs_tiles.jit.kernel import inline, kernel_for
from ecs_tiles.jit.types import Flags2D, Floats2D, Int32s
from ecs_tiles.tilemap.axes import Cell


def distances(blocked: Flags2D, goal: Cell) -> Floats2D:
    """The steps from each `[row, col]` to an open cell; inf where blocked or cut off."""
    steps = np.full(blocked.shape, np.inf)
    _spread(blocked.copy(), *goal, np.empty(blocked.size + 1, np.int32), steps)
    return steps


@kernel_for("on request")
def _spread(closed: Flags2D, col: int, row: int, queue: Int32s, steps: Floats2D) -> None:
    height, width = closed.shape
    done, queued, level = 0, _enter(closed, queue, 0, col, row), 0
    while done < queued:
        start, done = done, queued
        for entry in range(start, done):
            cell = int(queue[np.uintp(entry)])
            col, row = cell & 0xFFFF, cell >> 16 & 0xFFFF
            steps[row, col] = level
            if col > 0:
                queued = _enter(closed, queue, queued, col - 1, row)
            if row > 0:
                queued = _enter(closed, queue, queued, col, row - 1)
            if row + 1 < height:
                queued = _enter(closed, queue, queued, col, row + 1)
            if col + 1 < width:
                queued = _enter(closed, queue, queued, col + 1, row)
        level += 1


@inline
def _enter(closed: Flags2D, queue: Int32s, queued: int, col: int, row: int) -> int:
    """Queue and close the cell if it is open. It has no branch for the CPU to mispredict."""
    at = np.uintp(row), np.uintp(col)
    fresh = not closed[at]
    closed[at] = True
    queue[np.uintp(queued)] = row << 16 | col
    return queued + int(fresh)
