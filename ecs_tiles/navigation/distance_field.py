"""Four-way step counts to the nearest of several goals."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_tiles.formats.limits import MAP_SIDE
from ecs_tiles.jit.kernel import inline, kernel


class Flood:
    """A distance field that is filled again and again in the same array."""

    def __init__(self, width: int, height: int) -> None:
        check_size(width, height)
        self._distances = np.full((height, width), np.inf)
        self._closed = np.empty((height, width), np.bool_)
        self._queue = np.empty(width * height + 1, np.int32)
        self._reached = 0

    def fill(
        self, blocked: NDArray[np.bool_], goals: ArrayLike, max_distance: float = math.inf
    ) -> NDArray[np.float64]:
        """The steps from each `[row, col]` to the nearest of `goals`, a list of `(col, row)`.

        It is inf where solid, unreachable or beyond `max_distance` steps. Goals that are solid or
        off the map are ignored. Each call refills and returns the same array, so don't write to
        it. The work follows the area within `max_distance` of the goals, not the map's.
        """
        blocked = as_layer("blocked", blocked, np.bool_, self._distances.shape)
        cells = np.asarray(goals)
        if cells.size and (cells.shape[1:] != (2,) or cells.dtype.kind not in "iu"):
            raise ValueError(f"goals must be (col, row) pairs of whole numbers, not {goals!r}")
        if not max_distance >= 0:
            raise ValueError(f"max_distance must be 0 or more, not {max_distance}")
        cells = cells.astype(np.int64, order="C").reshape(-1, 2)
        stale = self._reached
        if stale > blocked.size // 16:  # Wiping it all is quicker than finding so many cells.
            self._distances.fill(np.inf)
            stale = 0
        reach = int(min(max_distance, blocked.size))
        if cells.size:  # Only the walls within reach are copied.
            left, top = np.maximum(cells.min(axis=0), reach) - reach
            right, bottom = np.minimum(cells.max(axis=0), MAP_SIDE) + reach + 1
            self._closed[top:bottom, left:right] = blocked[top:bottom, left:right]
        self._reached = _flood(self._closed, cells, reach, self._distances, self._queue, stale)
        return self._distances


def check_size(width: int, height: int) -> None:
    """Refuse a size that the path kernels cannot index."""
    if not (0 < width <= MAP_SIDE and 0 < height <= MAP_SIDE):
        raise ValueError(f"a map has 1 to {MAP_SIDE} tiles a side, not {width}x{height}")


def as_layer(name: str, values: ArrayLike, dtype: type, shape: tuple[int, ...]) -> NDArray[Any]:
    """`values` as the one kind of array that the kernels are compiled for, copied if need be."""
    layer: NDArray[Any] = np.asarray(values, dtype, order="C")
    if layer.shape != shape:
        raise ValueError(f"{name} must have the map's shape {shape}, not {layer.shape}")
    return layer if layer.flags.carray else layer.copy()


@kernel
def _flood(
    closed: NDArray[np.bool_],
    goals: NDArray[np.int64],
    reach: int,
    distances: NDArray[np.float64],
    queue: NDArray[np.int32],
    stale: int,
) -> int:
    """Breadth-first search. `queue` keeps the cells reached, as `row << 16 | col`.

    Returns their number, which the next call needs as `stale`, to wipe them.
    """
    height, width = closed.shape
    for place in range(stale):
        distances[queue[place] >> 16, queue[place] & 0xFFFF] = np.inf

    reached = 0
    for goal in range(goals.shape[0]):
        col, row = goals[goal, 0], goals[goal, 1]
        if 0 <= col < width and 0 <= row < height:
            reached = _enter(closed, queue, reached, col, row)

    place, distance = 0, 0.0
    while place < reached:
        ring_end = reached
        for entry in range(place, ring_end):
            cell = int(queue[np.uintp(entry)])
            col, row = cell & 0xFFFF, cell >> 16 & 0xFFFF
            distances[row, col] = distance
            if distance >= reach:
                continue
            if col > 0:
                reached = _enter(closed, queue, reached, col - 1, row)
            if row > 0:
                reached = _enter(closed, queue, reached, col, row - 1)
            if row + 1 < height:
                reached = _enter(closed, queue, reached, col, row + 1)
            if col + 1 < width:
                reached = _enter(closed, queue, reached, col + 1, row)
        place, distance = ring_end, distance + 1.0
    return reached


@inline
def _enter(
    closed: NDArray[np.bool_], queue: NDArray[np.int32], reached: int, col: int, row: int
) -> int:
    """Queue and close the cell if it is open: with no branch, as walls would be mispredicted."""
    at = np.uintp(row), np.uintp(col)
    fresh = not closed[at]
    closed[at] = True
    queue[np.uintp(reached)] = row << 16 | col
    return reached + int(fresh)
