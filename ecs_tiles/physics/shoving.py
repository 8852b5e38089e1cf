"""A firm Body shoving those with a mass out of its way, and they the ones behind them."""

from typing import Annotated

import numpy as np

from ecs_tiles.jit.intrinsics import fmax
from ecs_tiles.jit.kernel import inline, subroutine
from ecs_tiles.jit.types import ArrayOf, Records, record
from ecs_tiles.physics.boxes import CONTACT, extents, moved
from ecs_tiles.physics.broad_phase import Block, cells_between, first_unit, next_unit
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.movers import Movers
from ecs_tiles.physics.outlines import (
    Obstacles,
    Outline,
    combined,
    gives_way,
    meet_by_outlines,
    outline_of,
    penetration,
    set_obstacle,
)
from ecs_tiles.physics.placement import put
from ecs_tiles.physics.walking import PROBE, Walk, go, mover_of, turn_aside
from ecs_tiles.tilemap.forms import Shapes

Reach = tuple[float, float]

LONGEST_CHAIN = 64
"""The most bodies that one shove moves. The crowd solver sees to any beyond."""
SHOVED = record(
    ("slot", np.int64),
    ("by", np.int64),  # The index in the chain of the body that shoved it.
    ("x", np.float64),  # Where it was.
    ("y", np.float64),
    ("overlap", np.float64),  # With that body, before either moved.
)
Chain = Annotated[Records, ArrayOf(SHOVED)]


@inline
def cells_near(ground: Ground, units: Movers, slot: int, reach: Reach, step: float) -> Block:
    """The cells of all whose outlines could be within `step` of a unit's."""
    at = units.position[slot]
    x, y = extents(ground, units, slot, at.x, at.y)
    far_x, far_y = x.half + reach[0] + step, y.half + reach[1] + step
    return cells_between(ground, at.x - far_x, at.y - far_y, at.x + far_x, at.y + far_y)


@inline
def pair_of(ground: Ground, units: Movers, slot: int, other: int) -> Outline:
    return combined(outline_of(ground, units, slot), outline_of(ground, units, other))


@subroutine
def gather(
    ground: Ground, units: Movers, slot: int, reach: Reach, step: float, but: int, found: Obstacles
) -> tuple[int, int]:
    """List the firm outlines within `step` of a unit's, and count them and those with a mass."""
    firm = yielding = 0
    own, block = units.position[slot], cells_near(ground, units, slot, reach, step)
    at = first_unit(ground, units.link, block)
    while at.slot:
        if at.slot != slot and at.slot != but and meet_by_outlines(units, slot, at.slot):
            pair, other = pair_of(ground, units, slot, at.slot), units.position[at.slot]
            gap = fmax(abs(own.x - other.x) - pair.core_x, abs(own.y - other.y) - pair.core_y)
            if gap - pair.radius <= step and gives_way(units, at.slot):
                yielding += 1
            elif gap - pair.radius <= step:
                set_obstacle(found[firm], at.slot, pair, other.x, other.y, own)
                firm += 1
        at = next_unit(ground, units.link, block, at)
    return firm, yielding


@subroutine
def displace(
    ground: Ground,
    shapes: Shapes | None,
    others: Obstacles,
    units: Movers,
    slot: int,
    to_x: float,
    to_y: float,
    eases: bool,
) -> None:
    """Move a unit toward a Position, as far as walls, held cells and `others` allow.

    With `eases`, one that goes straight at a corner is eased round it, as if it were walking.
    """
    x, y = extents(ground, units, slot, units.position[slot].x, units.position[slot].y)
    mover = mover_of(ground, units, slot, False)
    end_x, bump_x = go(ground, shapes, others, mover, x, y, to_x)
    end_y, bump_y = go(ground, shapes, others, mover, y, moved(x, end_x), to_y)
    end = Walk(end_x, end_y, bump_x, bump_y)
    if eases and max(bump_x, bump_y) > 0 and (to_x == x.position or to_y == y.position):
        end = turn_aside(ground, shapes, others, mover, x, y, to_x, to_y, end)
    put(ground, units, slot, end.x, end.y)
    units.sweep[slot].until = 0


@subroutine
def shove(
    ground: Ground,
    shapes: Shapes | None,
    units: Movers,
    reach: Reach,
    chain: Chain,
    scratch: Obstacles,
) -> int:
    """Clear the way for the first of the chain, which has just moved, and count the chain.

    The shove runs outward from body to body. Where a wall stops one, those before it go back.
    """
    count, head = 1, 0
    while head < count:
        before, count = count, _add_overlapping(ground, units, reach, chain, head, count)
        for index in range(before, count):
            _separate(ground, shapes, units, reach, chain, index, False, scratch)
        head += 1
    for index in range(count - 1, 0, -1):
        if chain[index].by:
            _separate(ground, shapes, units, reach, chain, index, True, scratch)
    return count


@subroutine
def runs_into_heavier(ground: Ground, units: Movers, reach: Reach, chain: Chain) -> bool:
    """Whether the first of the chain has just moved into a body with more mass than its own."""
    for index in range(1, _add_overlapping(ground, units, reach, chain, 0, 1)):
        if units.body[chain[index].slot].mass > units.body[chain[0].slot].mass:
            return True
    return False


@inline
def excess(ground: Ground, units: Movers, chain: Chain, index: int) -> tuple[float, float, float]:
    """How much more a body overlaps the one that shoved it than before, and its way out."""
    slot, other = chain[index].slot, chain[chain[index].by].slot
    own, its = units.position[slot], units.position[other]
    depth, x, y = penetration(pair_of(ground, units, slot, other), own.x - its.x, own.y - its.y)
    return depth - chain[index].overlap, x, y


@inline
def _add_overlapping(
    ground: Ground, units: Movers, reach: Reach, chain: Chain, head: int, count: int
) -> int:
    """Add the bodies that `chain[head]` has moved into, by slot and not in the grid's order."""
    shover, first = chain[head], count
    now, block = units.position[shover.slot], cells_near(ground, units, shover.slot, reach, 0.0)
    at = first_unit(ground, units.link, block)
    while at.slot:
        if meet_by_outlines(units, shover.slot, at.slot) and gives_way(units, at.slot):
            pair, its = pair_of(ground, units, shover.slot, at.slot), units.position[at.slot]
            before = fmax(penetration(pair, its.x - shover.x, its.y - shover.y)[0], 0.0)
            is_new = penetration(pair, its.x - now.x, its.y - now.y)[0] > before + CONTACT
            for index in range(first if is_new else 0):
                is_new &= chain[index].slot != at.slot
            place = count
            while is_new and place > first and chain[place - 1].slot > at.slot:
                if place < len(chain):
                    chain[place] = chain[place - 1]
                place -= 1
            if is_new and place < len(chain):
                link, count = chain[place], min(count + 1, len(chain))
                link.slot, link.by, link.overlap = at.slot, head, before
                link.x, link.y = its.x, its.y
        at = next_unit(ground, units.link, block, at)
    return count


@subroutine
def _separate(
    ground: Ground,
    shapes: Shapes | None,
    units: Movers,
    reach: Reach,
    chain: Chain,
    index: int,
    back: bool,
    scratch: Obstacles,
) -> None:
    """Move a body out of the one that shoved it, or with `back` that one out of it."""
    depth, x, y = excess(ground, units, chain, index)
    if depth > CONTACT:
        slot = chain[chain[index].by if back else index].slot
        firm, _ = gather(ground, units, slot, reach, depth + PROBE, chain[0].slot, scratch)
        depth, at = -depth if back else depth, units.position[slot]
        to_x, to_y = at.x + x * depth, at.y + y * depth
        displace(ground, shapes, scratch[:firm], units, slot, to_x, to_y, not back)
