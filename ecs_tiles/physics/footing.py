"""Whether feet are in a wall, for the tools and the merge, which may have no World."""

import numpy as np

from ecs_tiles.jit.kernel import kernel_for
from ecs_tiles.jit.types import Flags, Floats, Ints
from ecs_tiles.physics.boxes import SMALLEST, Extent
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.overlaps import overlaps_wall
from ecs_tiles.tilemap.axes import clamp, tiles_under
from ecs_tiles.tilemap.forms import Shapes
from ecs_tiles.tilemap.map import TileMap, axes_of, forms_of


def in_walls(tiles: TileMap, xs: Floats, ys: Floats, crossings: Ints) -> Flags:
    """For Positions, each with its `crossing_mask`. The open part of a solid cell is no wall."""
    across, down = axes_of(tiles)
    cells = tiles_under(down, ys) * tiles.width + tiles_under(across, xs)
    codes = (tiles.obstacle.take(cells).astype(np.int64) + 1) * tiles.solid.take(cells)
    stuck: Flags = (crossings >> codes.clip(max=62) & 1) == 0
    if (shapes := forms_of(tiles).shapes()) and stuck.any():
        _look_closer(Ground.of(tiles), shapes, xs.copy(), ys.copy(), crossings, stuck)
    return stuck


@kernel_for("shapes")
def _look_closer(
    ground: Ground, shapes: Shapes, xs: Floats, ys: Floats, crossings: Ints, stuck: Flags
) -> None:
    for index in range(len(stuck)):
        x = Extent(ground.x, clamp(ground.x, xs[index]), SMALLEST / 2)
        y = Extent(ground.y, clamp(ground.y, ys[index]), SMALLEST / 2)
        stuck[index] = stuck[index] and overlaps_wall(ground, shapes, x, y, crossings[index])
