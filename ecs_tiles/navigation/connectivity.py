"""Regions: the parts of a graph that are cut off from the rest.

A search for a goal out of reach floods all that it can get to. So a long one stops now and then, to
see whether the other end lies in a small region. What is found saves later searches altogether.
"""

from typing import NamedTuple

import numpy as np

from ecs_tiles.jit.kernel import subroutine
from ecs_tiles.jit.types import Int32s, Int32s2D
from ecs_tiles.navigation.graph import WAY_BACK, WAY_COL, WAY_ROW, Graph, is_barred, is_open

FIRST_EFFORT = 4096
"""The nodes that a search visits before it first looks for a region."""
LANDMARKS = 4


class Regions(NamedTuple):
    numbers: Int32s2D
    """The same for all the nodes of a region, or 0 where that is not known."""
    queue: Int32s
    landmarks: Int32s2D
    """By a node's index, its cost in each landmark's field: -1 if it has no way, 0 if not known."""

    @classmethod
    def over(cls, graph: Graph) -> "Regions":
        numbers = np.zeros(graph.blocked.shape, np.int32)
        landmarks = np.zeros((numbers.size, LANDMARKS), np.int32)
        return cls(numbers, np.empty(numbers.size, np.int32), landmarks)


@subroutine
def find_region(graph: Graph, regions: Regions, col: int, row: int, effort: int) -> None:
    """Number the region of an open node, unless it has more than `effort` nodes."""
    numbers, queue, number = regions.numbers, regions.queue, 1 + (row << 16 | col)
    if numbers[row, col]:
        return
    numbers[row, col], queue[0], done, count = number, row << 16 | col, 0, 1
    while done < count <= effort:
        row, col, done = queue[done] >> 16, queue[done] & 0xFFFF, done + 1
        for way in range(4):
            to_col, to_row = col + WAY_COL[way], row + WAY_ROW[way]
            if not is_open(graph, to_col, to_row) or numbers[to_row, to_col]:
                continue
            going = is_barred(graph, col, row, way)
            if not (going and is_barred(graph, to_col, to_row, WAY_BACK[way])):
                numbers[to_row, to_col], queue[count] = number, to_row << 16 | to_col
                count += 1
    for index in range(count if done < count else 0):
        numbers[queue[index] >> 16, queue[index] & 0xFFFF] = 0
