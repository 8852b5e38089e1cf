"""Where a map's objects and its tiles' collision shapes lie, in pixels."""

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.formats.map_data import FLIP_DIAGONAL, FLIP_X, FLIP_Y, GID_MASK, MapData, MapObject
from ecs_tiles.portable import cos_sin

Points = NDArray[np.float64]
"""An x and a y in each row."""

BOX = np.array([(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)])
"""The corners of a unit square, clockwise from the top-left."""

ARCS = np.array([[cos_sin(start + 7.5 * n) for n in range(13)] for start in (180, 270, 0, 90)])
"""The quarters of a unit circle, in the order of `BOX`."""


def outline(data: MapData, item: MapObject) -> Points:
    """An object's corners in its layer, or a collision shape's in its tile. Curves get many."""
    if located := data.locate(item.gid):
        corners = BOX * located[0].size_of(located[1])
        return on_tile_object(data, item, corners, item.gid & GID_MASK)
    size = np.array([item.width, item.height])
    match item.shape:
        case "polygon" | "polyline" | "point":
            points = np.array(item.points or [(0.0, 0.0)])
        case "ellipse":
            points = _rounded_box(size, size / 2)
        case "capsule":
            points = _rounded_box(size, np.sign(size) * np.abs(size).min() / 2)
        case _:
            points = BOX * size
    return _about_anchor(item, points)


def on_tile(data: MapData, points: Points, gid: int) -> Points:
    """Where points of a tile's picture are shown, from the top-left of the tile's cell."""
    located = data.locate(gid)
    size = data.tile_size if located and located[0].fit_to_grid else None
    return np.add(_from_bottom_left(data, points, gid, size), (0.0, data.tile_size[1]))


def on_tile_object(data: MapData, item: MapObject, points: Points, gid: int) -> Points:
    """Where points of a tile's picture are shown in the layer, when `item` shows it as `gid`."""
    located = data.locate(gid)
    assert located
    across, down = located[0].alignment
    bottom_left = np.array([-across * item.width, (1 - down) * item.height])
    placed = _from_bottom_left(data, points, gid, (item.width, item.height))
    return _about_anchor(item, placed + bottom_left)


def _from_bottom_left(
    data: MapData, points: Points, gid: int, size: tuple[float, float] | None
) -> Points:
    """Scale points of a tile to `size`, flip them, and add the tileset's offset."""
    located = data.locate(gid)
    assert located
    tileset, tile_id = located
    natural = np.array(tileset.size_of(tile_id), float)
    box = natural if size is None else np.array(size, float)
    scale = box / natural
    if tileset.keep_aspect:
        scale[:] = scale.min()
    from_centre = (points - natural / 2) * scale
    if gid & FLIP_DIAGONAL:
        from_centre, box = from_centre[:, ::-1], box[::-1]
    from_centre = from_centre * (-1 if gid & FLIP_X else 1, -1 if gid & FLIP_Y else 1)
    placed: Points = from_centre + box * (0.5, -0.5) + scale * tileset.offset
    return placed


def _about_anchor(item: MapObject, points: Points) -> Points:
    (cos, sin), (x, y) = cos_sin(item.rotation), points.T
    return np.column_stack([x * cos - y * sin + item.x, x * sin + y * cos + item.y])


def _rounded_box(size: Points, radius: Points) -> Points:
    centres = radius + BOX * (size - 2 * radius)
    points: Points = (centres[:, None] + radius * ARCS).reshape(-1, 2)
    return points
