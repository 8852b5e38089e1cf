"""How far a Body can go along one axis before a wall or a held cell stops it."""

import math
from typing import Any

from ecs_tiles.jit.intrinsics import fmax
from ecs_tiles.jit.kernel import inline
from ecs_tiles.physics.boxes import Extent, edge_tile, held_tiles, moved, touching
from ecs_tiles.physics.cell_walls import is_filled, is_shaped, is_wrong_way, meet_parts
from ecs_tiles.physics.ground import NOWHERE, Ground, held_by_another
from ecs_tiles.tilemap.forms import Shapes


@inline
def sweep_walls(
    ground: Ground,
    shapes: Shapes | None,
    along: Extent,
    across: Extent,
    target: float,
    crossing: int,
) -> tuple[float, int]:
    """How near `target` the box gets, and the cell that stops it, or NOWHERE."""
    side = 1 if target > along.position else -1
    front, last = edge_tile(along, side), edge_tile(moved(along, target), side)
    # A shape in a cell that the box is already over can still lie ahead of it.
    tile = front if shapes is None else edge_tile(along, -side) - side
    while tile != last:
        tile += side
        stop, wall = math.inf, NOWHERE
        for lane in range(edge_tile(across, -1), edge_tile(across, 1) + 1):
            cell = tile * along.axis.stride + lane * across.axis.stride
            is_new = (tile - front) * side > 0
            closed = is_new and is_filled(ground, shapes, cell, crossing)
            if shapes is not None and not closed and is_shaped(shapes, cell):
                closed = is_new and is_wrong_way(shapes, cell, along, side, crossing)
                touch, _ = meet_parts(ground, shapes, cell, along, across, side, crossing)
                if touch < stop and touch < target * side:
                    stop, wall = touch, cell
            if closed:
                return no_further_back(along, touching(along, tile, side), side), cell
        if wall != NOWHERE:
            return no_further_back(along, stop * side, side), wall
    return target, NOWHERE


@inline
def sweep_held(
    ground: Ground, link: Any, along: Extent, across: Extent, target: float
) -> tuple[float, int]:
    """Like `sweep_walls`, for cells that others hold. A box counts as at least a tile long.

    So a small one stops at the centre of the cell before. It may be past that place already.
    """
    axis, side = along.axis, 1 if target > along.position else -1
    whole = Extent(axis, along.position, fmax(along.half, axis.tile / 2))
    (low, high), (first, last) = held_tiles(along), held_tiles(across)
    tile = high + 1 if side > 0 else low - 1
    while (target - touching(whole, tile, side)) * side > 0 and 0 <= tile < axis.tiles:
        for lane in range(first, last + 1):
            cell = tile * axis.stride + lane * across.axis.stride
            if held_by_another(ground, link, cell):
                return touching(whole, tile, side), cell
        tile += side
    return target, NOWHERE


@inline
def no_further_back(extent: Extent, position: float, side: int) -> float:
    return fmax(position * side, extent.position * side) * side
