"""The named objects of a map that enclose some ground, as arrays for kernels."""

import math
from typing import NamedTuple

import numpy as np

from ecs_tiles.formats.map_data import MapObject
from ecs_tiles.formats.names import fold
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.types import Floats2D, Ints
from ecs_tiles.tilemap.map import TileMap

BLOCKS = 64
"""The map is cut into this many blocks each way, and each block lists the shapes that reach it."""


class Areas(NamedTuple):
    """Shape `s` has the `corners` from `starts[s]` up to `starts[s + 1]`, the first one twice."""

    corners: Floats2D
    starts: Ints
    area: Ints
    """The area that each shape is part of, as `area_numbers` has it."""
    block_width: float
    block_height: float
    listed: Ints
    """Block `b` has the shapes here from `lists[b]` up to `lists[b + 1]`."""
    lists: Ints


def area_numbers(tiles: TileMap) -> dict[str, int]:
    """Objects that share a name make one area. Its number is the first one's place in `objects`."""
    shapes = [(i, item) for i, item in enumerate(tiles.objects) if _encloses(item)]
    return {fold(item.name): index for index, item in reversed(shapes)}


def _encloses(item: MapObject) -> bool:
    return bool(fold(item.name)) and item.shape not in ("point", "polyline")


def areas_of(tiles: TileMap) -> Areas:
    known = area_numbers(tiles)
    outlines = [np.zeros((0, 2))]
    area: list[int] = []
    blocks: list[list[int]] = [[] for _ in range(BLOCKS * BLOCKS)]
    size = np.array(tiles.pixel_size) / BLOCKS
    for item in tiles.objects:
        if _encloses(item):
            corners = np.array(tiles.outline(item))
            if np.ptp(corners, axis=0).all():
                ends = np.floor([corners.min(axis=0) / size, corners.max(axis=0) / size])
                (left, top), (right, bottom) = np.clip(ends, 0, BLOCKS - 1).astype(int).tolist()
                for line in range(top, bottom + 1):
                    for col in range(left, right + 1):
                        blocks[line * BLOCKS + col].append(len(area))
                area.append(known[fold(item.name)])
                outlines.append(np.vstack([corners, corners[0]]))
    return Areas(
        np.ascontiguousarray(np.vstack(outlines)),
        np.cumsum([len(outline) for outline in outlines], dtype=np.int64),
        np.array(area, np.int64),
        float(size[0]),
        float(size[1]),
        np.array([shape for block in blocks for shape in block], np.int64),
        np.cumsum([0, *map(len, blocks)], dtype=np.int64),
    )


@inline
def blocks_between(size: float, a: float, b: float) -> tuple[int, int]:
    """The range of blocks, along one axis, from one point on the map to another."""
    first, last = math.floor(min(a, b) / size), math.floor(max(a, b) / size)
    return min(max(first, 0), BLOCKS - 1), min(max(last, 0), BLOCKS - 1) + 1


@inline
def reaches(areas: Areas, shape: int, from_x: float, from_y: float, x: float, y: float) -> bool:
    """Whether a step ends inside a shape, or goes right through it.

    Like a cell, a shape has its top and left edges, but not its bottom and right.
    """
    began_inside = ends_inside = crossed = False
    for index in range(areas.starts[shape], areas.starts[shape + 1] - 1):
        ax, ay = areas.corners[index, 0], areas.corners[index, 1]
        bx, by = areas.corners[index + 1, 0], areas.corners[index + 1, 1]
        began, ends = side(ax, ay, bx, by, from_x, from_y), side(ax, ay, bx, by, x, y)
        # A point is inside if an odd number of edges pass to its right.
        began_inside ^= (ay > from_y) != (by > from_y) and began * (by - ay) > 0
        ends_inside ^= (ay > y) != (by > y) and ends * (by - ay) > 0
        if began * ends < 0:
            crossed |= side(from_x, from_y, x, y, ax, ay) * side(from_x, from_y, x, y, bx, by) < 0
    return ends_inside or (crossed and not began_inside)


@inline
def side(ax: float, ay: float, bx: float, by: float, x: float, y: float) -> float:
    """Positive on one side of the line from a to b, negative on the other, and 0 on it."""
    return (bx - ax) * (y - ay) - (by - ay) * (x - ax)
