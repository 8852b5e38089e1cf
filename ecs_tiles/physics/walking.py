"""Free movement of a Body: sliding along walls, stopping at held cells, easing round corners."""

from typing import Any, NamedTuple

from ecs_tiles.jit.kernel import inline
from ecs_tiles.physics.ground import NOWHERE, Ground
from ecs_tiles.physics.sweeps import (
    CONTACT,
    Extent,
    extents,
    moved,
    sweep_held,
    sweep_walls,
    way_round,
)


class Walk(NamedTuple):
    """Where a walk ended, and what was in the way on each axis: see `LastMove`."""

    x: float
    y: float
    bump_x: int
    bump_y: int


@inline
def slide(
    ground: Ground, body: Any, crossing: int, start: Any, target_x: float, target_y: float
) -> Walk:
    """Walk from `start` toward a target on the map, x before y."""
    x, y = extents(ground, body, start.x, start.y)
    still_x, still_y = is_still(start.x, target_x), is_still(start.y, target_y)

    end_x, bump_x = advance(ground, x, y, target_x, crossing, body.blocks)
    x = moved(x, end_x)
    if bump_x > 0 and still_y:
        target_y = ease(ground, x, y, target_x, crossing)

    end_y, bump_y = advance(ground, y, x, target_y, crossing, body.blocks)
    if bump_y > 0 and still_x and not still_y:
        y = moved(y, end_y)
        target_x = ease(ground, y, x, target_y, crossing)
        end_x, bump_x = advance(ground, x, y, target_x, crossing, body.blocks)
    return Walk(end_x, end_y, bump_x, bump_y)


@inline
def is_still(start: float, target: float) -> bool:
    """Whether a step does not move on this axis, and so goes straight along the other."""
    return abs(target - start) < CONTACT


@inline
def advance(
    ground: Ground, along: Extent, across: Extent, target: float, crossing: int, blocks: bool
) -> tuple[float, int]:
    if target == along.position:
        return target, 0
    end, wall = sweep_walls(ground, along, across, target, crossing)
    if blocks:
        stop, held = sweep_held(ground, along, across, target)
        if held != NOWHERE and (stop <= end if target > along.position else stop >= end):
            return stop, -(held + 1)
    return end, wall + 1


@inline
def ease(ground: Ground, along: Extent, across: Extent, target: float, crossing: int) -> float:
    """A target on the `across` axis: the rest of a blocked step goes into rounding the corner."""
    rest = abs(target - along.position)
    clear = way_round(ground, along, across, 1 if target > along.position else -1, crossing)
    return min(max(clear, across.position - rest), across.position + rest)
