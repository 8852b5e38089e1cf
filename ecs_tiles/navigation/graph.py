"""The map as one kind of Body can walk it: the nodes where it fits, and the steps between them.

There is a node for each cell. A *way* is one of the eight directions out of a node.
"""

from typing import NamedTuple

import numpy as np

from ecs_tiles.jit.kernel import inline, kernel_for
from ecs_tiles.jit.types import Bytes2D, Flags2D
from ecs_tiles.navigation.clearance import Walker, is_clear
from ecs_tiles.navigation.fixtures import Fixtures
from ecs_tiles.physics.boxes import Extent, at_node, edge_tile, first_node
from ecs_tiles.physics.cell_walls import is_filled, is_shaped
from ecs_tiles.physics.ground import Ground, on_map
from ecs_tiles.tilemap.forms import Shapes

# The eight ways out of a node. Each diagonal needs the two straight ways beside it, as bits.
WAY_COL = np.array([1, -1, 0, 0, 1, -1, 1, -1])
WAY_ROW = np.array([0, 0, 1, -1, 1, 1, -1, -1])
WAY_NEEDS = np.array([0, 0, 0, 0, 0b0101, 0b0110, 0b1001, 0b1010])
WAY_BACK = np.array([1, 0, 3, 2, 7, 6, 5, 4])
NOTHING_BARRED = np.zeros((0, 0), np.uint8)


class Profile(NamedTuple):
    """All that decides where a Body fits. Bodies with the same profile share a graph."""

    crossing: int
    meets: int
    """How they meet fixtures."""
    half_x: float
    half_y: float


class Graph(NamedTuple):
    """Its arrays go by `[row, col]`."""

    blocked: Flags2D
    barred: Bytes2D
    """A bit for each way out that is shut although both ends are open. It is empty if none is."""


@inline
def is_open(graph: Graph, col: int, row: int) -> bool:
    height, width = graph.blocked.shape
    return (
        0 <= col < width and 0 <= row < height and not graph.blocked[np.uintp(row), np.uintp(col)]
    )


@inline
def is_barred(graph: Graph, col: int, row: int, way: int) -> bool:
    return len(graph.barred) > 0 and bool(graph.barred[np.uintp(row), np.uintp(col)] >> way & 1)


@inline
def can_step(graph: Graph, col: int, row: int, way: int) -> bool:
    """A diagonal step never cuts a corner."""
    to_col, to_row = col + WAY_COL[way], row + WAY_ROW[way]
    if not is_open(graph, to_col, to_row) or is_barred(graph, col, row, way):
        return False
    return way < 4 or (is_open(graph, col, to_row) and is_open(graph, to_col, row))


@kernel_for("paths")
def survey(
    ground: Ground,
    shapes: Shapes | None,
    fixtures: Fixtures,
    walker: Walker,
    half_x: float,
    half_y: float,
    window: tuple[int, int, int, int],
    graph: Graph,
) -> None:
    """Work out `blocked` and `barred` in a window: left, top, right and bottom, in cells."""
    box_x, box_y = Extent(ground.x, 0.0, half_x), Extent(ground.y, 0.0, half_y)
    for row in range(max(window[1], 0), min(window[3], ground.y.tiles)):
        for col in range(max(window[0], 0), min(window[2], ground.x.tiles)):
            x, y, barred = at_node(box_x, col), at_node(box_y, row), 0
            blocked, rough = _look_round(ground, shapes, fixtures, x, y, walker.crossing)
            blocked |= (col < first_node(x)) | (row < first_node(y))
            if rough and not blocked:
                at_x, at_y = x.position, y.position
                blocked = not is_clear(ground, shapes, fixtures, walker, x, y, at_x, at_y)
            for way in range(8 if rough and not blocked else 0):
                to_col, to_row = col + WAY_COL[way], row + WAY_ROW[way]
                to_x, to_y = at_node(x, to_col), at_node(y, to_row)
                end_x, end_y = to_x.position, to_y.position
                clear = on_map(ground, to_col, to_row) and not WAY_NEEDS[way] & barred
                clear = clear and is_clear(ground, shapes, fixtures, walker, x, y, end_x, end_y)
                if clear and way >= 4:  # With TileStep, a diagonal is two steps, in either order.
                    clear = is_clear(ground, shapes, fixtures, walker, to_x, y, end_x, end_y)
                    clear &= is_clear(ground, shapes, fixtures, walker, x, to_y, end_x, end_y)
                barred |= (not clear) << way
            graph.blocked[row, col], graph.barred[row, col] = blocked, barred


@inline
def _look_round(
    ground: Ground, shapes: Shapes | None, fixtures: Fixtures, x: Extent, y: Extent, crossing: int
) -> tuple[bool, bool]:
    """Whether a box is on a cell that is all wall, and whether a shape or fixture is near."""
    left, right, top, bottom = edge_tile(x, -1), edge_tile(x, 1), edge_tile(y, -1), edge_tile(y, 1)
    for row in range(top, bottom + 1):
        for col in range(left, right + 1):
            if is_filled(ground, shapes, row * ground.y.stride + col, crossing):
                return True, False
    if shapes is not None or len(fixtures.at):
        for row in range(max(top - 1, 0), min(bottom + 2, ground.y.tiles)):
            for col in range(max(left - 1, 0), min(right + 2, ground.x.tiles)):
                cell = row * ground.y.stride + col
                if is_shaped(shapes, cell) or (len(fixtures.at) and fixtures.at[cell]):
                    return False, True
    return False, False
