"""The field that all who head for one goal share: the walk to it from each node, by eight ways.

It is Dijkstra's search, spread only as far as is needed. Steps have just two lengths, so two plain
queues, one for each, stay in order and take the place of a heap.
"""

from typing import NamedTuple

import numpy as np

from ecs_tiles.jit.intrinsics import i64
from ecs_tiles.jit.kernel import inline, kernel_for, subroutine
from ecs_tiles.jit.types import Int32s2D, Ints2D
from ecs_tiles.navigation.connectivity import FIRST_EFFORT, Regions, find_region
from ecs_tiles.navigation.graph import (
    WAY_BACK,
    WAY_COL,
    WAY_NEEDS,
    WAY_ROW,
    Graph,
    can_step,
    is_barred,
    is_open,
)

STRAIGHT, DIAGONAL = 29, 41
"""What steps cost. Whole numbers tie exactly, and these are very nearly as 1 to the root of 2."""
DONE, QUEUED, SEEDS = range(3)
NEVER = 1 << 62


class FlowField(NamedTuple):
    """It is spread lazily, and gives the same answers however far that has gone."""

    costs: Int32s2D
    """One more than the cost of the walk, or 0 if it has not been reached."""
    nearest: Int32s2D
    """Which of several goals that walk ends at."""
    queues: Ints2D
    """The nodes reached by straight steps, and by diagonal ones: `cost << 32 | row << 16 | col`."""
    progress: Ints2D
    """For each queue, how many are DONE and QUEUED. The first SEEDS are goals."""

    @classmethod
    def over(cls, graph: Graph) -> "FlowField":
        costs, nearest = np.zeros((2, *graph.blocked.shape), np.int32)
        queues = np.empty((2, costs.size + 1), np.int64)
        return cls(costs, nearest, queues, np.zeros((2, 3), np.int64))


@inline
def unpack(entry: int) -> tuple[int, int, int]:
    """Its cost, column and row."""
    return entry >> 32, entry & 0xFFFF, entry >> 16 & 0xFFFF


@inline
def clear(field: FlowField) -> None:
    for queue in range(2):
        for index in range(field.progress[queue, QUEUED]):
            _, col, row = unpack(field.queues[queue, index])
            field.costs[row, col] = 0
        for count in (DONE, QUEUED, SEEDS):
            field.progress[queue, count] = 0


@inline
def seed(field: FlowField, col: int, row: int, goal: int) -> None:
    """Make a node a goal, before any spreading. The first claim to it stands."""
    if not field.costs[row, col]:
        field.costs[row, col], field.nearest[row, col] = 1, goal
        field.queues[0, field.progress[0, QUEUED]] = 1 << 32 | row << 16 | col
        field.progress[0, QUEUED] = field.progress[0, SEEDS] = field.progress[0, QUEUED] + 1


@kernel_for("paths")
def restart(field: FlowField, seeds: Ints2D) -> None:
    """Begin again from some nodes: each a column, a row and the number of its goal."""
    clear(field)
    for index in range(len(seeds)):
        seed(field, seeds[index, 0], seeds[index, 1], seeds[index, 2])


@subroutine
def spread(graph: Graph, field: FlowField, to_col: int, to_row: int, effort: int) -> bool:
    """Go on until a node's cost is final, or none is left. False if `effort` nodes were too few.

    A `to_col` of -1 names no node.
    """
    costs, progress, queues = field.costs, field.progress, field.queues
    done_straight, straight = progress[0, DONE], progress[0, QUEUED]
    done_diagonal, diagonal = progress[1, DONE], progress[1, QUEUED]
    several = progress[0, SEEDS] > 1
    while effort:
        first = queues[0, np.uintp(done_straight)] if done_straight < straight else NEVER
        second = queues[1, np.uintp(done_diagonal)] if done_diagonal < diagonal else NEVER
        by_straight = first >> 32 <= second >> 32
        entry = first if by_straight else second
        cost, col, row = unpack(entry)
        if entry == NEVER or (to_col >= 0 and 0 < costs[to_row, to_col] <= cost):
            break
        done_straight += by_straight
        done_diagonal += not by_straight
        if costs[np.uintp(row), np.uintp(col)] != cost:  # A shorter way has since been found.
            continue
        effort, beside, goal = effort - 1, 0, i64(field.nearest[row, col]) if several else 0
        for way in range(8):
            from_col, from_row = col + WAY_COL[way], row + WAY_ROW[way]
            if WAY_NEEDS[way] & ~beside or not is_open(graph, from_col, from_row):
                continue
            beside |= 1 << way
            at = np.uintp(from_row), np.uintp(from_col)
            known, onward = costs[at], cost + (STRAIGHT if way < 4 else DIAGONAL)
            allowed = not is_barred(graph, from_col, from_row, WAY_BACK[way])
            better = (np.uint32(known - 1) >= onward) & allowed
            costs[at] = onward if better else known
            if several and better:
                field.nearest[at] = goal
            end = np.uintp(straight if way < 4 else diagonal)
            queues[np.uintp(way >= 4), end] = onward << 32 | from_row << 16 | from_col
            straight, diagonal = straight + (better & (way < 4)), diagonal + (better & (way >= 4))
    progress[0, DONE], progress[0, QUEUED] = done_straight, straight
    progress[1, DONE], progress[1, QUEUED] = done_diagonal, diagonal
    return effort > 0


@inline
def cost_from(graph: Graph, regions: Regions, field: FlowField, col: int, row: int) -> int:
    """One more than the cost of the walk from an open node, or 0 if there is no way."""
    effort = FIRST_EFFORT
    while not (field.costs[row, col] == 0 and _is_cut_off(regions, field, col, row)):
        if spread(graph, field, col, row, effort):
            return i64(field.costs[row, col])
        find_region(graph, regions, col, row, effort // 4)
        effort *= 4
    return 0


@inline
def goal_from(field: FlowField, col: int, row: int) -> int:
    """Which goal the walk from a node ends at. With one seed, `nearest` is set only there."""
    if field.progress[0, SEEDS] == 1:
        _, col, row = unpack(field.queues[0, 0])
    return i64(field.nearest[row, col])


@inline
def _is_cut_off(regions: Regions, field: FlowField, col: int, row: int) -> bool:
    for index in range(field.progress[0, SEEDS] if regions.numbers[row, col] else 0):
        _, seed_col, seed_row = unpack(field.queues[0, index])
        if regions.numbers[seed_row, seed_col] == regions.numbers[row, col]:
            return False
    return bool(regions.numbers[row, col])


@inline
def way_down(graph: Graph, field: FlowField, col: int, row: int, to_col: int, to_row: int) -> int:
    """The next step of a shortest walk, or -1 at a goal. Ties go toward (`to_col`, `to_row`)."""
    best, least = -1, NEVER
    for way in range(8):
        next_col, next_row = col + WAY_COL[way], row + WAY_ROW[way]
        if can_step(graph, col, row, way):
            cost = field.costs[next_row, next_col]
            if cost and cost + (STRAIGHT if way < 4 else DIAGONAL) == field.costs[row, col]:
                drift = abs((to_col - col) * WAY_ROW[way] - (to_row - row) * WAY_COL[way])
                drift *= DIAGONAL if way < 4 else STRAIGHT
                if drift < least:
                    best, least = way, drift
    return best
