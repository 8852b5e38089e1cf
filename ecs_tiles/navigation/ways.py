"""Paths and distance fields as a game asks for them."""

from collections.abc import Iterable

import numpy as np

from ecs_tiles.jit.kernel import kernel_for
from ecs_tiles.jit.types import Bytes2D
from ecs_tiles.navigation.fixtures import BY_CELLS
from ecs_tiles.navigation.graph import NOTHING_BARRED, WAY_COL, WAY_NEEDS, WAY_ROW, Graph, Profile
from ecs_tiles.navigation.graphs import Graphs
from ecs_tiles.physics.boxes import CONTACT, DEFAULT_SIZE
from ecs_tiles.physics.cell_walls import WALL
from ecs_tiles.tilemap.forms import FILLED, Shapes
from ecs_tiles.tilemap.map import TileMap, closed_to, crossing_mask

Size = float | tuple[float, float]


def graph_for(
    graphs: Graphs, tiles: TileMap, crosses: Iterable[str], size: Size | None, meets: int = BY_CELLS
) -> Graph:
    """Without a size it goes by whole cells, as `solid` has them, and ignores units."""
    crossing = crossing_mask(tiles, crosses)
    if size is None:
        shapes = None if crossing & WALL else graphs.shapes()
        one_way = shapes is not None and shapes.forms["one_way"].any()
        barred = _against_one_way(shapes, tiles) if shapes and one_way else NOTHING_BARRED
        return Graph(closed_to(tiles, crossing), barred)
    sides = np.asarray(size, np.float64)
    if sides.shape not in ((), (2,)) or not ((sides >= 0) & (sides < np.inf)).all():
        raise ValueError(f"size is a width and a height in pixels, each 0 or more, not {size!r}.")
    sides = np.where(sides > 0, sides, np.multiply(DEFAULT_SIZE, tiles.data.tile_size))
    half_x, half_y = (np.ceil(sides - 2 * CONTACT).clip(1, 1e9) / 2).tolist()
    return graphs.terrain(Profile(crossing, meets, half_x, half_y)).graph


def _against_one_way(shapes: Shapes, tiles: TileMap) -> Bytes2D:
    barred = np.zeros(tiles.solid.shape, np.uint8)
    _bar(shapes, barred)
    return barred


@kernel_for("shapes")
def _bar(shapes: Shapes, barred: Bytes2D) -> None:
    """Shut the wrong ways into each one-way cell, and the diagonals that rest on those ways."""
    height, width = barred.shape
    for cell in range(height * width):
        allowed = shapes.forms[shapes.form_at[cell] & ~FILLED].one_way
        for way in range(8 if allowed else 0):
            col, row = cell % width - WAY_COL[way], cell // width - WAY_ROW[way]
            is_wrong = way >= 4 or WAY_COL[way] + 2 * WAY_ROW[way] != allowed
            if is_wrong and 0 <= col < width and 0 <= row < height:
                barred[row, col] |= 1 << way
                for slant in range(4, 8):
                    barred[row, col] |= (WAY_NEEDS[slant] >> way & 1) << slant
