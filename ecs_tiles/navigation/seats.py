"""Ranking the nodes round a goal, for a group to settle on."""

import math

from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.types import Int32s2D, Ints
from ecs_tiles.navigation import flow_field as fields
from ecs_tiles.navigation.flow_field import DONE, NEVER, FlowField
from ecs_tiles.navigation.graph import WAY_COL, WAY_ROW, Graph, is_open

BEHIND_GAP = -1
NARROW = 3
"""A gap is at most this many nodes wide or, for a large group, half as wide as the group."""


@inline
def rank_seats(graph: Graph, field: FlowField, wanted: int, ranks: Int32s2D, nodes: Ints) -> int:
    """Number the best `wanted` nodes from 1. Lists and counts all that it writes to in `ranks`."""
    most, widest = min(4 * wanted + 64, len(nodes)), _widest_gap(wanted)
    if field.progress[0, DONE] + field.progress[1, DONE] < 2 * most:
        fields.spread(graph, field, -1, -1, most)
    listed = seats = straight = diagonal = 0
    while listed < most and seats < wanted:
        first = field.queues[0, straight] if straight < field.progress[0, DONE] else NEVER
        second = field.queues[1, diagonal] if diagonal < field.progress[1, DONE] else NEVER
        if first == NEVER and second == NEVER:
            break
        by_straight = first >> 32 <= second >> 32
        straight, diagonal = straight + by_straight, diagonal + (not by_straight)
        cost, col, row = fields.unpack(first if by_straight else second)
        if field.costs[row, col] == cost:
            nodes[listed], listed = first if by_straight else second, listed + 1
            way = fields.way_down(graph, field, col, row, col, row)
            behind = way >= 0 and ranks[row + WAY_ROW[way], col + WAY_COL[way]] == BEHIND_GAP
            if way >= 0 and (behind or _is_gap(graph, col, row, widest)):
                ranks[row, col] = BEHIND_GAP
            else:
                seats = ranks[row, col] = seats + 1
    for index in range(listed if seats < wanted else 0):
        _, col, row = fields.unpack(nodes[index])
        if ranks[row, col] == BEHIND_GAP and seats < wanted:
            seats = ranks[row, col] = seats + 1
    return listed


@inline
def is_behind_gap(
    graph: Graph, field: FlowField, wanted: int, ranks: Int32s2D, col: int, row: int
) -> bool:
    """Whether the walk from a node to the seats passes a gap."""
    while not ranks[row, col]:
        way = fields.way_down(graph, field, col, row, col, row)
        if way < 0 or _is_gap(graph, col, row, _widest_gap(wanted)):
            return way >= 0
        col, row = col + WAY_COL[way], row + WAY_ROW[way]
    return bool(ranks[row, col] == BEHIND_GAP)


@inline
def _widest_gap(wanted: int) -> int:
    return max(NARROW, int(math.sqrt(wanted) / 2))


@inline
def clear_seats(ranks: Int32s2D, nodes: Ints, listed: int) -> None:
    for index in range(listed):
        _, col, row = fields.unpack(nodes[index])
        ranks[row, col] = 0


@inline
def _is_gap(graph: Graph, col: int, row: int, widest: int) -> bool:
    """Whether walls close in on a node from two opposite sides. A lone rock is no wall."""
    for axis in range(0, 4, 2):
        width, walls = 1, 0
        for way in range(axis, axis + 2):
            to_col, to_row = col + WAY_COL[way], row + WAY_ROW[way]
            while width <= widest and is_open(graph, to_col, to_row):
                to_col, to_row, width = to_col + WAY_COL[way], to_row + WAY_ROW[way], width + 1
            joined = False
            for side in range(4 if width <= widest else 0):
                joined |= not is_open(graph, to_col + WAY_COL[side], to_row + WAY_ROW[side])
            walls += joined
        if walls == 2:
            return True
    return False
