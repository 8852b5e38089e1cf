"""Landmarks: a few far-flung nodes to which every walk is known, to guide searches that wind.

If a node is 90 steps from a landmark and the goal is 20, the way between them is at least 70 long.
A search that knows this does not flood dead ends. Each region has landmarks of its own, which
depend on nothing but the graph.
"""

import numpy as np

from ecs_tiles.jit.intrinsics import i64
from ecs_tiles.jit.kernel import inline, kernel_for
from ecs_tiles.jit.types import Int32s2D
from ecs_tiles.navigation import flow_field as fields
from ecs_tiles.navigation.connectivity import LANDMARKS, Regions, find_region
from ecs_tiles.navigation.flow_field import FlowField
from ecs_tiles.navigation.graph import Graph


def place_landmarks(graph: Graph, regions: Regions, node: int) -> None:
    """Work out `regions.landmarks` for the region of a node, which is given by its index."""
    field, width = FlowField.over(graph), graph.blocked.shape[1]
    _number_region(graph, regions, node % width, node // width)
    numbers = regions.numbers.reshape(-1)
    region = np.flatnonzero(numbers == numbers[node])
    remoteness = np.full(len(region), np.iinfo(np.int32).max, np.int32)
    for number in range(LANDMARKS):  # Each lies as far as it can from those before it.
        row, col = divmod(int(region[remoteness.argmax()]), width)
        fields.restart(field, np.array([[col, row, 0]]))
        _spread_everywhere(graph, field)
        costs = field.costs.reshape(-1)[region]
        regions.landmarks[region, number] = np.where(costs, costs, -1)
        remoteness = np.minimum(remoteness, np.where(costs, costs, remoteness))


@kernel_for("paths")
def _number_region(graph: Graph, regions: Regions, col: int, row: int) -> None:
    find_region(graph, regions, col, row, graph.blocked.size)


@kernel_for("paths")
def _spread_everywhere(graph: Graph, field: FlowField) -> None:
    fields.spread(graph, field, -1, -1, graph.blocked.size)


@inline
def least_walk(landmarks: Int32s2D, node: int, goal: int) -> float:
    """In tiles. No way between two nodes of a region is shorter, unless by a one-way cell."""
    least = 0
    for number in range(LANDMARKS):
        from_goal = i64(landmarks[np.uintp(goal), number])
        if from_goal > 0:
            least = max(least, abs(landmarks[np.uintp(node), number] - from_goal))
    return least / fields.STRAIGHT
