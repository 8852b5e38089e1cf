"""Free movement of a Body: sliding along what is in its way, and easing round corners."""

import math
from typing import Any, NamedTuple

from ecs_tiles.jit.intrinsics import fmax, fmin, i64
from ecs_tiles.jit.kernel import inline, subroutine
from ecs_tiles.physics.boxes import CONTACT, Extent, is_large, moved
from ecs_tiles.physics.cell_walls import is_shaped
from ecs_tiles.physics.ground import NOWHERE, Ground, crossing_of
from ecs_tiles.physics.movers import OUTLINE, Movers
from ecs_tiles.physics.outlines import Obstacles, sweep_obstacles
from ecs_tiles.physics.overlaps import shift_out, way_out
from ecs_tiles.physics.sweeps import no_further_back, sweep_held, sweep_walls
from ecs_tiles.tilemap.axes import clamp
from ecs_tiles.tilemap.forms import Shapes

PROBE = 1 / 256
"""In pixels: how far a box is moved on trial, to feel the shape of what has stopped it."""
STEEPEST = 32
"""A slope that gains less than one pixel in this many is a flat wall."""


class Walk(NamedTuple):
    """Where a walk ended, and what was in the way on each axis: see `LastMove`.

    For an outline, that is `OUTLINE` minus its index among the obstacles.
    """

    x: float
    y: float
    bump_x: int
    bump_y: int


class Mover(NamedTuple):
    crossing: int
    holds: bool
    low: int
    high: int
    """The block of cells that it holds, as in its GridLink."""
    backs_up: bool
    """Whether it may be moved against its Velocity, out of a wall or away from a held cell."""


@inline
def mover_of(ground: Ground, units: Movers, slot: Any, may_back_up: bool) -> Mover:
    link, backs_up = units.link[slot], may_back_up & (not units.has_controlled[slot])
    crossing = crossing_of(ground, units, slot)
    return Mover(crossing, link.holds, i64(link.low), i64(link.high), backs_up)


@inline
def slide(
    ground: Ground,
    shapes: Shapes | None,
    others: Obstacles | None,
    mover: Mover,
    x: Extent,
    y: Extent,
    target_x: float,
    target_y: float,
) -> Walk:
    """Walk toward a target on the map, x before y. The rest of a blocked step may turn aside."""
    end_x, bump_x = advance(ground, shapes, others, mover, x, y, target_x)
    end_y, bump_y = advance(ground, shapes, others, mover, y, moved(x, end_x), target_y)
    end = Walk(end_x, end_y, bump_x, bump_y)
    straight = is_still(x.position, target_x) != is_still(y.position, target_y)
    may_be_corner = straight & (max(bump_x, bump_y) > 0)
    if may_be_corner or may_slope(shapes, bump_x) or may_slope(shapes, bump_y):
        return turn_aside(ground, shapes, others, mover, x, y, target_x, target_y, end)
    return end


@inline
def is_still(start: float, target: float) -> bool:
    """Whether a step does not move on this axis, and so goes straight along the other."""
    return abs(target - start) < CONTACT


@inline
def may_slope(shapes: Shapes | None, bump: int) -> bool:
    return bump <= OUTLINE or (bump > 0 and is_shaped(shapes, bump - 1))


@inline
def advance(
    ground: Ground,
    shapes: Shapes | None,
    others: Obstacles | None,
    mover: Mover,
    along: Extent,
    across: Extent,
    target: float,
) -> tuple[float, int]:
    """How near `target` a Body gets along one axis, and its bump."""
    if target == along.position:
        return target, 0
    side = 1 if target > along.position else -1
    end, wall = sweep_walls(ground, shapes, along, across, target, mover.crossing)
    bump = wall + 1
    if others is not None:
        end, other = sweep_obstacles(others, along, across, end)
        bump = bump if other == NOWHERE else OUTLINE - other
    if mover.holds:
        stop, held = sweep_held(ground, mover, along, across, target)
        if held != NOWHERE:
            backs_up = mover.backs_up and not is_large(along)
            back = along.position - (target - along.position) * backs_up
            stop = no_further_back(moved(along, back), stop, side)
            if (stop - along.position) * side < 0:
                stop = _back_up(ground, shapes, others, mover, along, across, stop)
            if stop * side <= end * side:
                return stop, -(held + 1)
    return end, bump


@subroutine
def go(
    ground: Ground,
    shapes: Shapes | None,
    others: Obstacles | None,
    mover: Mover,
    along: Extent,
    across: Extent,
    target: float,
) -> tuple[float, int]:
    """`advance` to any target, for all but the commonest walk."""
    return advance(ground, shapes, others, mover, along, across, clamp(along.axis, target))


@inline
def _back_up(
    ground: Ground,
    shapes: Shapes | None,
    others: Obstacles | None,
    mover: Mover,
    along: Extent,
    across: Extent,
    target: float,
) -> float:
    """Toward the centre of its own cell, only a shape or an outline can be in the way."""
    if shapes is not None:
        target, _ = sweep_walls(ground, shapes, along, across, target, mover.crossing)
    if others is not None:
        target, _ = sweep_obstacles(others, along, across, target)
    return target


@subroutine
def turn_aside(
    ground: Ground,
    shapes: Shapes | None,
    others: Obstacles | None,
    mover: Mover,
    x: Extent,
    y: Extent,
    target_x: float,
    target_y: float,
    end: Walk,
) -> Walk:
    """Spend the rest of a blocked step on sliding along a slope, or on rounding a corner."""
    rest_x, rest_y = target_x - end.x, target_y - end.y
    sideways = abs(rest_x) >= abs(rest_y)
    straight = is_still(y.position, target_y) if sideways else is_still(x.position, target_x)
    x, y = moved(x, end.x), moved(y, end.y)
    along, across, rest, aside = (x, y, rest_x, rest_y) if sideways else (y, x, rest_y, rest_x)
    bump, side = end.bump_x if sideways else end.bump_y, 1 if rest > 0 else -1

    onward = shift = 0.0
    for turn in range(-1, 2 if may_slope(shapes, bump) else -1, 2):
        probe = moved(across, clamp(across.axis, across.position + turn * PROBE))
        far = along.position + side * PROBE * STEEPEST
        gain = go(ground, shapes, others, mover, along, probe, far)[0] - along.position
        if gain * side > PROBE / STEEPEST:  # The slope runs along (gain, turn * PROBE).
            share = (rest * gain + aside * turn * PROBE) / (gain * gain + PROBE * PROBE)
            onward, shift = share * gain, share * turn * PROBE
    if shift == 0 and straight and bump > 0:
        clear = way_round(ground, shapes, along, across, side, mover.crossing)
        shift = fmin(fmax(clear - across.position, -abs(rest)), abs(rest))
        shift = clear if abs(shift) < abs(rest) else across.position + shift
    else:
        shift += across.position

    # The axis that leads away from the slope goes first.
    first, second = (across, along) if onward * side >= 0 else (along, across)
    targets = (
        (shift, along.position + onward) if onward * side >= 0 else (along.position + onward, shift)
    )
    for target in targets:
        stop, _ = go(ground, shapes, others, mover, first, second, target)
        first, second = second, moved(first, stop)
    x, y = (second, first) if first.axis.number else (first, second)
    return Walk(x.position, y.position, end.bump_x, end.bump_y)


@inline
def way_round(
    ground: Ground, shapes: Shapes | None, along: Extent, across: Extent, side: int, crossing: int
) -> float:
    """The position on the `across` axis at which a box would clear the corner that it hit.

    If that is more than a quarter of a tile away, return its current position.
    """
    ahead = moved(along, along.position + side * PROBE)
    best, least = across.position, across.axis.tile / 4 + CONTACT
    for turn in range(-1, 2, 2):
        clear = shift_out(ground, shapes, across, ahead, turn, least, crossing)
        if clear < math.inf:
            best, least = clear, abs(clear - across.position)
    return best


@inline
def walk_out(
    ground: Ground,
    shapes: Shapes | None,
    mover: Mover,
    x: Extent,
    y: Extent,
    step_x: float,
    step_y: float,
) -> Walk:
    """A Body that overlaps a wall spends its step on the shortest way out."""
    end_x, end_y = way_out(ground, shapes, x, y, mover.crossing, step_x, step_y)
    dx, dy = end_x - x.position, end_y - y.position
    way, step = math.sqrt(dx * dx + dy * dy), math.sqrt(step_x * step_x + step_y * step_y)
    if way > PROBE and not mover.backs_up and dx * step_x + dy * step_y < 0:
        step = 0.0
    if step < way:
        end_x, end_y = x.position + dx * (step / way), y.position + dy * (step / way)
    return Walk(end_x, end_y, 0, 0)
