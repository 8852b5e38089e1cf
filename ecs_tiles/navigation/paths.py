"""Shortest paths and distance fields over a grid of blocked cells."""

from operator import index

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.formats.limits import MAP_SIDE
from ecs_tiles.navigation import search
from ecs_tiles.navigation.distance_field import distances
from ecs_tiles.navigation.graph import NOTHING_BARRED, Graph
from ecs_tiles.navigation.heap import ENTRY
from ecs_tiles.navigation.weighted_field import spread
from ecs_tiles.tilemap.axes import Cell, as_cell, as_layer

NO_COSTS = np.empty((0, 0))
NO_AVOID = np.empty((0, 0), np.int32)
_FAR = 2**24  # Goals off the map are clamped to this, so that squared distances fit 64 bits.


class Pathfinder:
    """Finds paths on maps of one size. It caches no results, so map edits count at once.

    Cells are `(col, row)` and arrays `[row, col]`. With `diagonal`, a diagonal step is sqrt 2 long
    and never cuts a corner. A step costs its length times `costs` of the cell that it enters:
    any positive number, or inf to block the cell. An array of another dtype than annotated is
    converted on every call. One Pathfinder serves one thread.
    """

    def __init__(self, width: int, height: int) -> None:
        if not (0 < width <= MAP_SIDE and 0 < height <= MAP_SIDE):  # A cell must fit in 32 bits.
            raise ValueError(f"a map has 1 to {MAP_SIDE} tiles a side, not {width}x{height}")
        self._shape = index(height), index(width)
        self._space: search.Workspace | None = None

    def find_path(
        self,
        blocked: NDArray[np.bool_],
        start: Cell,
        goal: Cell,
        *,
        diagonal: bool = False,
        costs: NDArray[np.float64] | None = None,
        nearest: bool = False,
        avoid: NDArray[np.int32] | None = None,
        max_visits: int | None = None,
        barred: NDArray[np.uint8] = NOTHING_BARRED,
    ) -> list[Cell] | None:
        """The cheapest walk, without `start`: `[]` if already there, None if there is no way.

        A solid start can be walked out of. With `nearest`, a goal out of reach gives the walk to
        the reachable cell nearest it as the crow flies, the cheapest of equals. Cells where
        `avoid` is nonzero are blocked too, except the start and the goal. After `max_visits` cells
        the search ends as if there were no more. `barred` is as in a `Graph`.
        """
        height, width = self._shape
        blocked = as_layer("blocked", blocked, np.bool_, self._shape)
        costs = NO_COSTS if costs is None else as_layer("costs", costs, np.float64, self._shape)
        avoid = NO_AVOID if avoid is None else as_layer("avoid", avoid, np.int32, self._shape)
        start, (col, row) = as_cell("start", start), as_cell("goal", goal)
        if not self._holds(*start):
            raise ValueError(f"start {start} is off the {width}x{height} map")
        visits = area = width * height
        if max_visits is not None:
            if max_visits < 1:
                raise ValueError(f"max_visits must be 1 or more, not {max_visits}")
            visits = int(min(max_visits, area))

        least_gap = 0
        if start != (col, row) and not self._is_open(blocked, costs, col, row):
            if not nearest:
                _cheapest(costs)
                return None
            col, row = min(max(col, -_FAR), _FAR), min(max(row, -_FAR), _FAR)
            least_gap = _least_gap(blocked, start, (col, row))

        ends = *start, col, row
        length = search.NO_WAY
        # A*'s heuristic takes a pass over all costs. For a near goal, Dijkstra is less work.
        if costs.size and 4 * _gap(start, (col, row)) < (few := min(area // 256, visits)):
            query = search.Query(*ends, bool(diagonal), 0.0, False, 0, few)
            length = self._search(query, Graph(blocked, barred), costs, avoid)
        if length < 0:
            query = search.Query(
                *ends, bool(diagonal), _cheapest(costs), bool(nearest), least_gap, visits
            )
            length = self._search(query, Graph(blocked, barred), costs, avoid)
        if length < 0:
            return None
        path: list[Cell] = self.workspace().path[:length].tolist()
        return path[::-1]

    def distance_field(
        self,
        blocked: NDArray[np.bool_],
        goal: Cell,
        *,
        diagonal: bool = False,
        costs: NDArray[np.float64] | None = None,
        barred: NDArray[np.uint8] = NOTHING_BARRED,
    ) -> NDArray[np.float64]:
        """A new array: the cost of walking from each cell to `goal`, inf if solid or cut off."""
        blocked = as_layer("blocked", blocked, np.bool_, self._shape)
        costs = NO_COSTS if costs is None else as_layer("costs", costs, np.float64, self._shape)
        goal = as_cell("goal", goal)
        _cheapest(costs)
        if not self._is_open(blocked, costs, *goal):
            return np.full(self._shape, np.inf)
        if not (diagonal or costs.size or barred.size):
            return distances(blocked, goal)
        costs = costs if costs.size else np.ones(self._shape)
        return spread(Graph(blocked, barred), goal, bool(diagonal), costs)

    def workspace(self, larger: bool = False) -> search.Workspace:
        """The search's buffers. Ask for `larger` ones when it has run out of room."""
        if self._space is None:
            # Rows a power of two long would all compete for the same cache lines.
            nodes = np.zeros((self._shape[0], self._shape[1] | 4), search.NODE)
            self._space = search.Workspace(nodes, np.empty(0), np.empty(0), np.zeros(2, np.int64))
        if larger or not len(self._space.queue):
            room = 8 * max(len(self._space.queue), sum(self._shape))
            self._space = self._space._replace(
                queue=np.empty(room, ENTRY), path=np.empty(room, search.CELL)
            )
        return self._space

    def _search(
        self,
        query: search.Query,
        graph: Graph,
        costs: NDArray[np.float64],
        avoid: NDArray[np.int32],
    ) -> int:
        space = self.workspace()
        while (length := search.find(query, graph, costs, avoid, space)) == search.OUT_OF_ROOM:
            space = self.workspace(larger=True)
        return length

    def _holds(self, col: int, row: int) -> bool:
        return 0 <= row < self._shape[0] and 0 <= col < self._shape[1]

    def _is_open(
        self, blocked: NDArray[np.bool_], costs: NDArray[np.float64], col: int, row: int
    ) -> bool:
        if not self._holds(col, row) or blocked[row, col]:
            return False
        return not costs.size or bool(costs[row, col] != np.inf)


def _cheapest(costs: NDArray[np.float64]) -> float:
    """The least of `costs`, having checked them all."""
    least = float(costs.min()) if costs.size else 1.0
    if not least > 0:
        row, col = np.argwhere(~(costs > 0))[0]
        raise ValueError(
            f"costs[{row}, {col}] is {costs[row, col]}: a cost must be above 0, or inf to block"
        )
    return least if least < np.inf else 0.0


def _gap(a: Cell, b: Cell) -> int:
    """The squared distance between two cells."""
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2


def _least_gap(blocked: NDArray[np.bool_], start: Cell, goal: Cell) -> int:
    """The squared distance from `goal` to the nearest cell that is open, or is the start.

    A search that gets this near can stop, so a click on a wall doesn't flood the whole map.
    """
    col, row = goal
    gap, radius = _gap(start, goal), 0
    while gap > radius**2:
        radius = 2 * radius + 1
        left, top = max(col - radius, 0), max(row - radius, 0)
        window = blocked[top : max(row + radius + 1, 0), left : max(col + radius + 1, 0)]
        rows, cols = np.nonzero(~window)
        gap = int(((cols + (left - col)) ** 2 + (rows + (top - row)) ** 2).min(initial=gap))
    return gap
