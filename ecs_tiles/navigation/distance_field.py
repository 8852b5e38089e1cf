"""The distance field: four-way steps to the nearest goal, searched only as far as needed."""

from typing import NamedTuple

import numpy as np

from ecs_tiles.jit.kernel import inline, kernel
from ecs_tiles.jit.types import Flags2D, Floats2D, Int32s, Int32s2D, Ints, Ints2D

DONE, QUEUED, LEVEL, GOALS = range(4)


class DistanceField(NamedTuple):
    """A breadth-first search that can be resumed. How far it has got changes no answer."""

    blocked: Flags2D
    """It must not change while the field is in use."""
    closed: Flags2D
    """The cells that are blocked, or have been queued."""
    levels: Floats2D
    """One more than the steps to the nearest goal, or 0 if not reached."""
    nearest: Int32s2D
    """The index of the nearest goal. It is filled in only if there are several."""
    queue: Int32s
    """The cells in the order in which they were reached, as `row << 16 | col`."""
    progress: Ints
    """The cells `DONE` and `QUEUED`, the last `LEVEL` done, and the number of `GOALS`."""

    @classmethod
    def over(cls, blocked: Flags2D) -> "DistanceField":
        levels, nearest = np.zeros(blocked.shape), np.zeros(blocked.shape, np.int32)
        queue = np.empty(blocked.size + 1, np.int32)
        return cls(blocked, blocked.copy(), levels, nearest, queue, np.zeros(4, np.int64))

    def restart(self, goals: Ints2D) -> None:
        """Begin again from these `(col, row)` cells of the map, even from one that is blocked."""
        if self.progress[QUEUED] > self.blocked.size // 16:  # Quicker than going cell by cell.
            self.closed[:], self.levels[:], self.progress[:] = self.blocked, 0, 0
        # Of goals at the same distance the first in reading order wins, and then the first given.
        _restart(self, goals, np.lexsort(goals.T))


def distances(blocked: Flags2D, goals: Ints2D) -> Floats2D:
    """The steps from each `[row, col]` to the nearest goal; inf where blocked or cut off."""
    field = DistanceField.over(blocked)
    field.restart(goals)
    spread(field, blocked.size)
    _as_steps(field)
    return field.levels


@kernel
def spread(field: DistanceField, levels: int) -> int:
    """Search `levels` steps further out, and return the total number of cells reached."""
    while levels > 0 and spread_one_level(field):
        levels -= 1
    return int(field.progress[DONE])


@inline
def spread_one_level(field: DistanceField) -> bool:
    """False if no cell was left to reach."""
    height, width = field.closed.shape
    start, stop, level = field.progress[DONE], field.progress[QUEUED], field.progress[LEVEL] + 1
    queued, several = stop, field.progress[GOALS] > 1
    for entry in range(start, stop):
        cell = int(field.queue[np.uintp(entry)])
        col, row = cell & 0xFFFF, cell >> 16 & 0xFFFF
        field.levels[row, col], before = level, queued
        if col > 0:
            queued = _enter(field, queued, col - 1, row)
        if row > 0:
            queued = _enter(field, queued, col, row - 1)
        if row + 1 < height:
            queued = _enter(field, queued, col, row + 1)
        if col + 1 < width:
            queued = _enter(field, queued, col + 1, row)
        if several:
            for new in range(before, queued):
                cell = int(field.queue[new])
                field.nearest[cell >> 16, cell & 0xFFFF] = field.nearest[row, col]
    field.progress[DONE], field.progress[QUEUED], field.progress[LEVEL] = stop, queued, level
    return bool(start < stop)


@inline
def _enter(field: DistanceField, queued: int, col: int, row: int) -> int:
    """Queue and close the cell if it is open. It has no branch for the CPU to mispredict."""
    at = np.uintp(row), np.uintp(col)
    fresh = not field.closed[at]
    field.closed[at] = True
    field.queue[np.uintp(queued)] = row << 16 | col
    return queued + int(fresh)


@kernel
def _restart(field: DistanceField, goals: Ints2D, order: Ints) -> None:
    for entry in range(field.progress[QUEUED]):
        at = field.queue[entry] >> 16, field.queue[entry] & 0xFFFF
        field.closed[at], field.levels[at] = field.blocked[at], 0
    queued = 0
    for goal in order:
        col, row = goals[goal, 0], goals[goal, 1]
        if queued == 0 or field.queue[queued - 1] != row << 16 | col:
            field.closed[row, col], field.nearest[row, col] = False, goal
            queued = _enter(field, queued, col, row)
    field.progress[DONE] = field.progress[LEVEL] = 0
    field.progress[QUEUED], field.progress[GOALS] = queued, len(goals)


@kernel
def _as_steps(field: DistanceField) -> None:
    for row in range(len(field.levels)):
        levels = field.levels[row]
        for col in range(len(levels)):
            levels[col] = levels[col] - 1 if levels[col] else np.inf
