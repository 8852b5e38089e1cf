"""Patrol routes, as cells of the map."""

from operator import index

import numpy as np

from ecs_tiles.errors import DataError
from ecs_tiles.tilemap.axes import Cell
from ecs_tiles.tilemap.map import TileMap, has_cell


def waypoints(tiles: TileMap, route: str | tuple[Cell, ...], loop: bool | None) -> list[Cell]:
    """The waypoints of one lap. If the route doesn't loop, that includes the way back."""
    if isinstance(route, str):
        line = tiles.object(route)
        if line.shape not in ("polyline", "polygon"):
            raise DataError(
                f'patrol.route: "{route}" is a {line.shape}, not a polyline or a polygon.'
            )
        corners = np.array(tiles.outline(line)).reshape(-1, 2)
        found = corners // (tiles.tile_width, tiles.tile_height)
        found = found.clip(0, (tiles.width - 1, tiles.height - 1))
        cells = [(int(col), int(row)) for col, row in found]
        loop = line.shape == "polygon" if loop is None else loop
    else:
        cells = [(index(col), index(row)) for col, row in route]
    for col, row in cells:
        if not has_cell(tiles, col, row):
            raise DataError(
                f"patrol.route: [{col}, {row}] is outside the {tiles.width}x{tiles.height} map."
            )
    return cells if loop or loop is None else cells + cells[-2:0:-1]
