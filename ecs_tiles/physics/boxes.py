"""A Body's box, one axis at a time, and the cells that it touches, holds and stands on.

A *node* is where a box stands when it is "on a cell". That is the cell's centre or, for a box that
needs an even number of tiles, the cell's top or left border, so that it fits a gap of just so many.
"""

import math
from typing import Any, NamedTuple

from ecs_tiles.jit.intrinsics import fmax, fmin
from ecs_tiles.jit.kernel import inline
from ecs_tiles.physics.ground import Ground
from ecs_tiles.tilemap.axes import Axis, tile_under

CONTACT = 1e-6
"""Boxes that overlap by less than this many pixels only touch: it absorbs rounding."""
DEFAULT_SIZE = 0.75
SMALLEST = 1 / 256
"""In pixels. A smaller box could slip through a wall by rounding."""


class Extent(NamedTuple):
    """A box along one axis."""

    axis: Axis
    position: float
    half: float


@inline
def half_size(axis: Axis, size: float) -> float:
    return fmax(size if size > 0 else DEFAULT_SIZE * axis.tile, SMALLEST) / 2


@inline
def extents(ground: Ground, units: Any, slot: Any, x: float, y: float) -> tuple[Extent, Extent]:
    """A unit's box at a Position. Without a Body, it has the default one."""
    size, has_body = units.body[slot]["size"], units.has_body[slot]
    return (
        Extent(ground.x, x, half_size(ground.x, size[0] if has_body else 0.0)),
        Extent(ground.y, y, half_size(ground.y, size[1] if has_body else 0.0)),
    )


@inline
def moved(extent: Extent, position: float) -> Extent:
    return Extent(extent.axis, position, extent.half)


@inline
def swept(extent: Extent, end: float) -> Extent:
    """The box that covers this one on its way to `end`."""
    half = extent.half + abs(end - extent.position) / 2
    return Extent(extent.axis, (extent.position + end) / 2, half)


@inline
def is_large(extent: Extent) -> bool:
    return 2 * extent.half > extent.axis.tile


@inline
def edge_tile(extent: Extent, side: int) -> int:
    """The column or row under the box's low (-1) or high (+1) edge, clamped to the map."""
    axis = extent.axis
    tile = (extent.position + side * (extent.half - CONTACT)) * (1 / axis.tile) + 0.5
    return int(fmin(fmax(tile, 0.0), axis.tiles - 1.0))


@inline
def touching(extent: Extent, tile: int, side: int) -> float:
    """The position at which the box's edge on `side` touches a column or row."""
    return (tile - side) * extent.axis.tile + side * (extent.axis.tile / 2 - extent.half)


@inline
def held_tiles(extent: Extent) -> tuple[int, int]:
    """The first and last columns or rows whose centres a large box covers; or else its own."""
    axis = extent.axis
    if not is_large(extent):
        own = tile_under(axis, extent.position)
        return own, own
    first = fmax((extent.position - extent.half) / axis.tile + 1, 0.0)
    return int(first), int(fmin((extent.position + extent.half) / axis.tile, axis.tiles - 1.0))


@inline
def span(extent: Extent) -> int:
    """The box's size, rounded up to whole tiles."""
    return math.ceil(fmin(2 * (extent.half - CONTACT) / extent.axis.tile, 2.0 * extent.axis.tiles))


@inline
def first_node(extent: Extent) -> int:
    """1 if the box's nodes lie between cells, so that the first cell has none; or else 0."""
    return int(is_large(extent) and span(extent) % 2 == 0 and extent.axis.tiles > 1)


@inline
def at_node(extent: Extent, node: int) -> Extent:
    return moved(extent, (node - first_node(extent) / 2) * extent.axis.tile)


@inline
def nearest_node(extent: Extent) -> int:
    axis, first = extent.axis, first_node(extent)
    node = tile_under(axis, extent.position + first * axis.tile / 2)
    return min(max(node, first), axis.tiles - 1)
