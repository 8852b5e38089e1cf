"""How far a Body can go along one axis before a solid tile or a held cell stops it."""

from typing import Any, NamedTuple

from ecs_tiles.jit.intrinsics import fmax, fmin
from ecs_tiles.jit.kernel import inline
from ecs_tiles.physics.ground import NOWHERE, Ground, is_held, stops
from ecs_tiles.tilemap.axes import Axis, tile_under

CONTACT = 1e-6
"""Boxes that overlap by less than this many pixels only touch: it absorbs rounding."""

DEFAULT_SIZE = 0.75


class Extent(NamedTuple):
    """A Body along one axis."""

    axis: Axis
    position: float
    half: float


@inline
def half_size(axis: Axis, size: float) -> float:
    return fmax(size if size > 0 else DEFAULT_SIZE * axis.tile, 4 * CONTACT) / 2


@inline
def extents(ground: Ground, body: Any, x: float, y: float) -> tuple[Extent, Extent]:
    size = body["size"]
    return (
        Extent(ground.x, x, half_size(ground.x, size[0])),
        Extent(ground.y, y, half_size(ground.y, size[1])),
    )


@inline
def moved(extent: Extent, position: float) -> Extent:
    return Extent(extent.axis, position, extent.half)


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
def wall_in(ground: Ground, line: int, across: Extent, crossing: int) -> int:
    """The first cell beside the box that stops it, in the column or row that starts at `line`."""
    for tile in range(edge_tile(across, -1), edge_tile(across, 1) + 1):
        if stops(ground, line + tile * across.axis.stride, crossing):
            return line + tile * across.axis.stride
    return NOWHERE


@inline
def overlaps_wall(ground: Ground, along: Extent, across: Extent, crossing: int) -> bool:
    for tile in range(edge_tile(along, -1), edge_tile(along, 1) + 1):
        if wall_in(ground, tile * along.axis.stride, across, crossing) != NOWHERE:
            return True
    return False


@inline
def sweep_walls(
    ground: Ground, along: Extent, across: Extent, target: float, crossing: int
) -> tuple[float, int]:
    """How near `target` the box gets, and the cell that stops it.

    Only tiles that it would newly overlap count, so one that is inside a wall can walk out.
    """
    side = 1 if target > along.position else -1
    tile = edge_tile(along, side)
    last = edge_tile(moved(along, target), side)
    while tile != last:
        tile += side
        wall = wall_in(ground, tile * along.axis.stride, across, crossing)
        if wall != NOWHERE:
            return no_further_back(along, touching(along, tile, side), side), wall
    return target, NOWHERE


@inline
def sweep_held(ground: Ground, along: Extent, across: Extent, target: float) -> tuple[float, int]:
    """Like `sweep_walls`, for held cells: the box stops at the centre of the cell before one.

    If the box is already past that centre, it backs up at its own speed. A box larger than a tile
    does not, since it could back into a wall.
    """
    axis = along.axis
    side = 1 if target > along.position else -1
    line = tile_under(across.axis, across.position) * across.axis.stride
    tile = tile_under(axis, along.position)
    while (target - tile * axis.tile) * side > 0:
        ahead = line + (tile + side) * axis.stride
        if is_held(ground, ahead):
            back = (target - along.position) * (along.half <= axis.tile / 2)
            furthest_back = moved(along, along.position - back)
            return no_further_back(furthest_back, tile * axis.tile, side), ahead
        tile += side
    return target, NOWHERE


@inline
def no_further_back(extent: Extent, position: float, side: int) -> float:
    return fmax(position * side, extent.position * side) * side


@inline
def way_round(ground: Ground, along: Extent, across: Extent, side: int, crossing: int) -> float:
    """The position on the `across` axis at which a box would clear the corner that it hit.

    If that is more than a quarter of a tile away, return its current position.
    """
    line = (edge_tile(along, side) + side) * along.axis.stride
    best, least = across.position, across.axis.tile / 4 + CONTACT
    for turn in (-1, 1):
        clear = touching(across, edge_tile(across, -turn), -turn)
        shift = abs(clear - across.position)
        on_map = 0 <= clear <= (across.axis.tiles - 1) * across.axis.tile
        if shift < least and on_map and wall_in(ground, line, moved(across, clear), crossing) < 0:
            best, least = clear, shift
    return best
