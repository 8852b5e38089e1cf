"""Four-way step counts to the nearest of several goals, cheap enough to redo every tick."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_tiles.kernel import kernel
from ecs_tiles.model.limits import MAP_SIDE


class Flood:
    """A distance field that is filled again and again in the same array."""

    def __init__(self, width: int, height: int) -> None:
        check_size(width, height)
        self._distances = np.full((height, width), np.inf)
        self._queue = np.empty(width * height + 1, np.int32)
        self._reached = 0

    def fill(
        self, blocked: NDArray[np.bool_], goals: ArrayLike, max_distance: float = math.inf
    ) -> NDArray[np.float64]:
        """The steps from each `[row, col]` to the nearest of `goals`, a list of `(col, row)`.

        It is inf where solid, unreachable or beyond `max_distance` steps. Goals that are solid or
        off the map are ignored. Each call refills and returns the same array, so don't write to
        it. The work follows the area reached by this call and the last, not the map's.
        """
        blocked = as_layer("blocked", blocked, np.bool_, self._distances.shape)
        cells = np.asarray(goals)
        if cells.size and (cells.shape[1:] != (2,) or cells.dtype.kind not in "iu"):
            raise ValueError(f"goals must be (col, row) pairs of whole numbers, not {goals!r}")
        if not max_distance >= 0:
            raise ValueError(f"max_distance must be 0 or more, not {max_distance}")
        cells = cells.astype(np.int64, order="C").reshape(-1, 2)
        self._reached = _flood(
            blocked, cells, float(max_distance), self._distances, self._queue, self._reached
        )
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
    blocked: NDArray[np.bool_],
    goals: NDArray[np.int64],
    max_distance: float,
    distances: NDArray[np.float64],
    queue: NDArray[np.int32],
    reached: int,
) -> int:
    """Breadth-first search. `queue` keeps the cells reached, as `row << 16 | col`."""
    height, width = blocked.shape
    for place in range(reached):
        distances[queue[place] >> 16, queue[place] & 0xFFFF] = np.inf

    reached = 0
    for goal in range(goals.shape[0]):
        col, row = goals[goal, 0], goals[goal, 1]
        if 0 <= col < width and 0 <= row < height and not blocked[row, col] and distances[row, col]:
            distances[row, col] = 0.0
            queue[reached] = row << 16 | col
            reached += 1

    place = 0
    while place < reached:
        col, row = queue[place] & 0xFFFF, queue[place] >> 16 & 0xFFFF
        place += 1
        distance = distances[row, col] + 1.0
        if distance > max_distance:
            break
        # At the map's edge a cell stands in for its missing neighbour, and is not fresh.
        for next_col, next_row in (
            (col - (col > 0), row),
            (col + (col + 1 < width), row),
            (col, row - (row > 0)),
            (col, row + (row + 1 < height)),
        ):
            # No branches, since scattered walls would make them unpredictable.
            cell = np.uintp(next_row), np.uintp(next_col)
            known = distances[cell]
            fresh = (known > distance) > blocked[cell]
            distances[cell] = distance if fresh else known
            queue[np.uintp(reached)] = next_row << 16 | next_col
            reached += fresh
    return int(reached)
