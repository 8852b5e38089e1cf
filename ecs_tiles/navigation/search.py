"""The A* search behind `find_path`, and behind the plans of units that have a goal of their own."""

import math
from typing import Annotated, NamedTuple

import numpy as np

from ecs_tiles.jit.intrinsics import fmax
from ecs_tiles.jit.kernel import inline, kernel_for, subroutine
from ecs_tiles.jit.types import ArrayOf, Floats2D, Int32s2D, Ints, Records, record
from ecs_tiles.navigation.graph import WAY_COL, WAY_NEEDS, WAY_ROW, Graph, is_barred
from ecs_tiles.navigation.heap import Entries, pop, push
from ecs_tiles.navigation.landmarks import least_walk

NO_WAY = -1
OUT_OF_ROOM = -2
BAD_COST = -3

CELL = record(("col", "i4"), ("row", "i4"))

# What a search knows of a cell. `mark` is the search's stamp plus the way in.
NODE = record(("cost", "f8"), ("mark", "i8"))
STAMP_STEP = 8
STAMP, VISITS = 0, 1
SETTLED = -1.0  # The cost of a cell that is done with: nothing improves on it.

WAY_LENGTH = np.sqrt(np.abs(WAY_COL) + np.abs(WAY_ROW))

# Sums that differ by less than this factor differ by rounding alone.
ROUNDING = 1 + 1e-12


class Query(NamedTuple):
    """One question to `search`."""

    start_col: int
    start_row: int
    goal_col: int
    goal_row: int
    diagonal: bool
    cheapest: float
    """No cell costs less than this. At 0 the search spreads evenly."""
    nearest: bool
    least_gap: int
    """No reachable cell has a smaller squared distance to the goal."""
    max_visits: int


class Workspace(NamedTuple):
    nodes: Annotated[Records, ArrayOf(NODE, 2)]
    queue: Entries
    path: Annotated[Records, ArrayOf(CELL)]
    counts: Ints
    """At `STAMP`, a number above every mark in `nodes`; at `VISITS`, those of the last search."""


@kernel_for("paths")
def find(query: Query, graph: Graph, costs: Floats2D, avoid: Int32s2D, space: Workspace) -> int:
    return search(query, graph, costs, avoid, avoid[:0], space)


@subroutine
def search(
    query: Query,
    graph: Graph,
    costs: Floats2D,
    avoid: Int32s2D,
    landmarks: Int32s2D,
    space: Workspace,
) -> int:
    """Write the path's cells into `path`, last first, and return its length.

    Failures are negative. `costs`, `avoid` and `landmarks` may be empty.
    The front of `queue` is a heap. Its back is a stack of cells as promising as the current one,
    which skip the heap, so that open ground is crossed without a look to either side.
    """
    blocked, (nodes, queue, path, counts) = graph.blocked, space
    stamp = counts[STAMP] = counts[STAMP] + STAMP_STEP
    height, width = blocked.shape
    weighted, avoiding, room = costs.shape[0] > 0, avoid.shape[0] > 0, queue.shape[0]
    guided, goal = landmarks.shape[0] > 0, query.goal_row * width + query.goal_col
    span_col, span_row = query.goal_col - query.start_col, query.goal_row - query.start_row
    end_col, end_row, end_gap, end_cost = query.start_col, query.start_row, 1 << 62, 0.0
    level, last_level, visits = 0.0, np.inf, 0

    nodes[end_row, end_col].cost = 0.0
    nodes[end_row, end_col].mark = stamp
    heap_size, stack_top = 0, room - 1
    queue[stack_top].cell = end_row << 16 | end_col

    while (heap_size > 0 or stack_top < room) and visits < query.max_visits:
        if stack_top < room:
            cell = queue[stack_top].cell
            stack_top += 1
        else:
            level, cell = queue[0].priority * ROUNDING, queue[0].cell
            if level > last_level:
                break
            heap_size -= 1
            if weighted or guided or query.diagonal:
                pop(queue, heap_size)
            else:  # A four-way step adds 0 or 2 to the priority, so all that are queued tie.
                for index in range(heap_size, 0, -1):
                    stack_top -= 1
                    queue[stack_top].cell = queue[index].cell
                heap_size = 0
        col, row = cell & 0xFFFF, cell >> 16 & 0xFFFF
        so_far = nodes[row, col].cost
        if so_far == SETTLED:
            continue
        nodes[row, col].cost = SETTLED
        visits += 1

        left_col, left_row = query.goal_col - col, query.goal_row - row
        gap = left_col * left_col + left_row * left_row
        if gap < end_gap or (gap == end_gap and so_far < end_cost):
            end_col, end_row, end_gap, end_cost = col, row, gap, so_far
            if gap == 0:
                break
            if gap == query.least_gap:  # Any cell as near and cheaper comes up before this.
                last_level = (so_far + 2.0 * query.cheapest * math.sqrt(gap)) * ROUNDING

        if stack_top - heap_size < 8:
            return OUT_OF_ROOM
        open_ways, least_drift = 0, 1 << 62
        for way in range(8):
            if way == 4 and not query.diagonal:
                break
            next_col, next_row = col + WAY_COL[way], row + WAY_ROW[way]
            at = np.uintp(next_row), np.uintp(next_col)
            if not (0 <= next_col < width and 0 <= next_row < height):
                continue
            if blocked[at] | (WAY_NEEDS[way] & ~open_ways != 0) | is_barred(graph, col, row, way):
                continue
            left_col, left_row = query.goal_col - next_col, query.goal_row - next_row
            if avoiding and avoid[at] and left_col | left_row:
                continue
            price = 1.0
            if weighted:
                price = costs[at]
                if not price > 0.0:
                    return BAD_COST
                if price == np.inf:
                    continue
            open_ways |= 1 << way

            cost = so_far + price * WAY_LENGTH[way]
            neighbour = nodes[at]
            if neighbour.mark >= stamp and neighbour.cost <= cost * ROUNDING:
                continue
            neighbour.cost = cost
            neighbour.mark = stamp + way

            left = _estimate(left_col, left_row, query.diagonal)
            if guided:
                left = fmax(left, least_walk(landmarks, next_row * width + next_col, goal))
            priority = cost + query.cheapest * left
            cell = next_row << 16 | next_col
            if priority > level:
                push(queue, heap_size, priority, cell)
                heap_size += 1
                continue
            # Of equally good steps, the one nearest the straight line goes on top.
            stack_top -= 1
            drift = abs(left_col * span_row - left_row * span_col)
            if drift < least_drift:
                least_drift = drift
            else:
                cell, queue[stack_top + 1].cell = queue[stack_top + 1].cell, cell
            queue[stack_top].cell = cell

    counts[VISITS] = visits
    if end_gap > 0 and not query.nearest:
        return NO_WAY
    length = 0
    while end_col != query.start_col or end_row != query.start_row:
        if length == path.shape[0]:
            return OUT_OF_ROOM
        path[length].col, path[length].row = end_col, end_row
        length += 1
        way = nodes[end_row, end_col].mark & 7
        end_col, end_row = end_col - WAY_COL[way], end_row - WAY_ROW[way]
    return length


@inline
def _estimate(cols: int, rows: int, diagonal: bool) -> float:
    """The length of the walk across open ground."""
    cols, rows = abs(cols), abs(rows)
    saving = (2.0 - math.sqrt(2.0)) * (cols if cols < rows else rows) if diagonal else 0.0
    return cols + rows - saving
