"""Whether a Body has room at a place."""

from ecs_tiles.jit.kernel import inline
from ecs_tiles.physics.boxes import CONTACT, extents, held_tiles
from ecs_tiles.physics.broad_phase import cells_between, first_unit, next_unit
from ecs_tiles.physics.ground import Ground, crossing_of, in_block
from ecs_tiles.physics.movers import Movers
from ecs_tiles.physics.outlines import (
    blocks,
    combined,
    gives_way,
    holds_cells,
    meet_by_outlines,
    outline_of,
    penetration,
)
from ecs_tiles.physics.overlaps import overlaps_wall
from ecs_tiles.tilemap.forms import Shapes


@inline
def has_room(
    ground: Ground,
    shapes: Shapes | None,
    units: Movers,
    slot: int,
    at_x: float,
    at_y: float,
    reach: tuple[float, float],
) -> bool:
    """False if it would overlap a wall, a cell that another holds, or an outline without mass."""
    (x, y), link = extents(ground, units, slot, at_x, at_y), units.link[slot]
    if overlaps_wall(ground, shapes, x, y, crossing_of(ground, units, slot)):
        return False
    (left, right), (top, bottom) = held_tiles(x), held_tiles(y)
    for row in range(top, bottom + 1 if holds_cells(units, slot) else 0):
        for cell in range(row * ground.y.stride + left, row * ground.y.stride + right + 1):
            if ground.held[cell] > (link.registered and in_block(ground, link, cell)):
                return False
    if not (reach[0] and blocks(units, slot)):
        return True
    far_x, far_y = x.half + reach[0], y.half + reach[1]
    block = cells_between(ground, at_x - far_x, at_y - far_y, at_x + far_x, at_y + far_y)
    at = first_unit(ground, units.link, block)
    while at.slot:
        meets = at.slot != slot and meet_by_outlines(units, slot, at.slot)
        if meets and not gives_way(units, at.slot):
            pair = combined(outline_of(ground, units, slot), outline_of(ground, units, at.slot))
            other = units.last_move[at.slot]
            if penetration(pair, at_x - other.x, at_y - other.y)[0] > CONTACT:
                return False
        at = next_unit(ground, units.link, block, at)
    return True
