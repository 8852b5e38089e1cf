"""Distance fields with tile costs, diagonal steps or barred ones."""

import numpy as np

from ecs_tiles.jit.kernel import kernel_for, subroutine
from ecs_tiles.jit.types import Floats2D
from ecs_tiles.navigation.graph import WAY_BACK, WAY_COL, WAY_ROW, Graph, is_barred, is_open
from ecs_tiles.navigation.heap import ENTRY, Entries, pop, push
from ecs_tiles.navigation.search import WAY_LENGTH

_PATIENCE = 16  # A cell that costs this many strides more than the current round waits in the heap.


def spread(graph: Graph, goal: tuple[int, int], diagonal: bool, costs: Floats2D) -> Floats2D:
    """The cost of walking from each cell to `goal`. The caller has checked every argument."""
    height, width = graph.blocked.shape
    closed = graph.blocked | (costs == np.inf)
    # Any stride gives the right answer, and a typical cost gives it soonest.
    every = np.s_[:: height // 16 | 1, :: width // 16 | 1]
    sample = np.sort(costs[every][~closed[every]])
    stride = float(sample[sample.size // 3] if sample.size else costs[goal[1], goal[0]])

    # Walls, and a border round the map, are at -inf, which no walk can improve on.
    distances = np.full((height + 2, width + 2), -np.inf)
    room = 16 * (width + height)
    while True:
        np.copysign(np.inf, -closed.view(np.int8), out=distances[1:-1, 1:-1])
        if _spread(graph, distances, costs, *goal, diagonal, stride, *np.empty((3, room), ENTRY)):
            return np.abs(distances[1:-1, 1:-1])
        room *= 8


@kernel_for("on request")
def _spread(
    graph: Graph,
    distances: Floats2D,
    costs: Floats2D,
    goal_col: int,
    goal_row: int,
    diagonal: bool,
    stride: float,
    wave: Entries,
    next_wave: Entries,
    heap: Entries,
) -> bool:
    """Dijkstra's search in unsorted rounds (delta-stepping). False if it runs out of room.

    Each round expands all cells within `stride` of the nearest. One that later proves to have a
    cheaper way is simply expanded again, which is far less work than keeping them all in order.
    """
    room = heap.shape[0]
    distances[goal_row + 1, goal_col + 1] = 0.0
    wave[0].priority, wave[0].cell = 0.0, goal_row << 16 | goal_col
    size, heap_size, least = 1, 0, 0.0
    while size + heap_size > 0:
        if heap_size > 0 and heap[0].priority < least:
            least = heap[0].priority
        horizon, least = least + stride, np.inf
        while heap_size > 0 and heap[0].priority <= horizon and size < room:
            wave[size] = heap[0]
            size, heap_size = size + 1, heap_size - 1
            pop(heap, heap_size)

        kept = 0
        for place in range(size):
            if kept + 9 > room or heap_size == room:
                return False
            so_far, cell = wave[place].priority, wave[place].cell
            col, row = cell & 0xFFFF, cell >> 16 & 0xFFFF
            if distances[row + 1, col + 1] < so_far:
                continue
            if so_far > horizon + _PATIENCE * stride:
                push(heap, heap_size, so_far, cell)
                heap_size += 1
                continue
            if so_far > horizon:
                least = so_far if so_far < least else least
                next_wave[np.uintp(kept)] = wave[place]
                kept += 1
                continue

            price = costs[row, col]
            least = so_far + price if so_far + price < least else least
            barred = _barred_ways_in(graph, col, row) if len(graph.barred) else 0
            for way in range(8):
                if way == 4 and not diagonal:
                    break
                to_col, to_row = col + 1 + WAY_COL[way], row + 1 + WAY_ROW[way]
                at = np.uintp(to_row), np.uintp(to_col)
                cost, known = so_far + price * WAY_LENGTH[way], distances[at]
                # No branches, since uneven costs would make them unpredictable.
                better = cost < known
                if way >= 4:
                    better &= (distances[row + 1, at[1]] >= 0) & (distances[at[0], col + 1] >= 0)
                better &= not barred >> way & 1
                distances[at] = cost if better else known
                entry = next_wave[np.uintp(kept)]
                entry.priority, entry.cell = cost, cell + (WAY_ROW[way] << 16) + WAY_COL[way]
                kept += better
        wave, next_wave, size = next_wave, wave, kept
    return True


@subroutine
def _barred_ways_in(graph: Graph, col: int, row: int) -> int:
    """A bit for each way out of a cell along which nothing can come in."""
    barred = 0
    for way in range(8):
        its_col, its_row = col + WAY_COL[way], row + WAY_ROW[way]
        if is_open(graph, its_col, its_row) and is_barred(graph, its_col, its_row, WAY_BACK[way]):
            barred |= 1 << way
    return barred
