"""A box that overlaps walls: whether it does, and the shortest way out."""

import math

from ecs_tiles.jit.intrinsics import fmin
from ecs_tiles.jit.kernel import inline, subroutine
from ecs_tiles.physics.boxes import CONTACT, Extent, edge_tile, moved, touching
from ecs_tiles.physics.cell_walls import is_filled, is_shaped, meet_parts
from ecs_tiles.physics.ground import Ground
from ecs_tiles.tilemap.axes import clamp
from ecs_tiles.tilemap.forms import Shapes

FURTHEST = 64
"""Open ground is looked for within this many tiles of a unit that is walled in."""


@inline
def first_clearing(
    ground: Ground, shapes: Shapes | None, along: Extent, across: Extent, side: int, crossing: int
) -> float:
    """The nearest position to one side that is clear of one of the walls that a box overlaps.

    If it overlaps none, that is the position that it has.
    """
    clear = math.inf
    for tile in range(edge_tile(along, -1), edge_tile(along, 1) + 1):
        for lane in range(edge_tile(across, -1), edge_tile(across, 1) + 1):
            cell = tile * along.axis.stride + lane * across.axis.stride
            if is_filled(ground, shapes, cell, crossing):
                clear = fmin(clear, touching(along, tile, -side) * side)
            elif shapes is not None and is_shaped(shapes, cell):
                _, past = meet_parts(ground, shapes, cell, along, across, side, crossing)
                clear = fmin(clear, past)
    return along.position if clear == math.inf else clear * side


@inline
def overlaps_wall(
    ground: Ground, shapes: Shapes | None, x: Extent, y: Extent, crossing: int
) -> bool:
    return first_clearing(ground, shapes, x, y, 1, crossing) != x.position


@subroutine
def shift_out(
    ground: Ground,
    shapes: Shapes | None,
    along: Extent,
    across: Extent,
    side: int,
    limit: float,
    crossing: int,
) -> float:
    """The nearest position to one side, less than `limit` away, that overlaps no wall; or inf."""
    position = along.position
    while abs(position - along.position) < limit and clamp(along.axis, position) == position:
        onward = first_clearing(ground, shapes, moved(along, position), across, side, crossing)
        if onward == position:
            return position
        position = onward
    return math.inf


@subroutine
def way_out(
    ground: Ground,
    shapes: Shapes | None,
    x: Extent,
    y: Extent,
    crossing: int,
    wish_x: float,
    wish_y: float,
) -> tuple[float, float]:
    """The nearest Position at which a box overlaps no wall. Ties go the way of `wish`.

    With none in reach, it is the Position that it has.
    """
    best_x, best_y, liking = x.position, y.position, -math.inf
    limit = 2 * (x.half + y.half)  # Most ways out are short, so the search widens by stages.
    while liking == -math.inf:
        least = limit
        for side in range(-1, 2, 2):
            here = x
            while abs(here.position - x.position) <= least + CONTACT:
                across = here.position - x.position
                for turn in range(-1, 2, 2):
                    end = shift_out(ground, shapes, y, here, turn, least + 2 * CONTACT, crossing)
                    down = end - y.position
                    length = math.sqrt(across * across + down * down)
                    its_liking = across * wish_x + down * wish_y if end < math.inf else -math.inf
                    wins_tie = length < least + CONTACT and its_liking > liking
                    if length < least - CONTACT or wins_tie:
                        best_x, best_y, least, liking = here.position, end, length, its_liking
                onward = first_clearing(ground, shapes, here, y, side, crossing)
                if onward == here.position or clamp(x.axis, onward) != onward:
                    break
                here = moved(x, onward)
        if limit > FURTHEST * max(x.axis.tile, y.axis.tile):
            break
        limit *= 2
    return best_x, best_y
