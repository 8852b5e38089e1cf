"""Coasting: skipping the sweep for as long as it can only give the same answer.

After a walk, a unit works out for how many ticks it can repeat that step without reaching another
cell, meeting a wall or sliding off one. Until then its step is one addition, unless its Velocity,
its facing, the walls or the holders of the two cells ahead change. It never changes a result.
"""

from typing import Any

from ecs_tiles.jit.kernel import fmax, fmin, inline
from ecs_tiles.physics.ground import Ground, cell_under, clamp, is_held, tile_under
from ecs_tiles.physics.movers import Units, crossing_of, velocity_of
from ecs_tiles.physics.sweeps import CONTACT, Extent, edge_tile, extents, sweep_walls, touching
from ecs_tiles.physics.walking import is_still

LONGEST = 1000
"""Ticks. Over so few, rounding cannot add up to the margin that a plan leaves."""


@inline
def coast(ground: Ground, units: Units, row: Any, now: int, dt: float) -> bool:
    """Take a unit's step if its plan still holds. It has no branches for a crowd to mispredict."""
    position, trail, plan = units.position[row], units.trail[row], units.plan[row]
    speed_x, speed_y = velocity_of(units, row)
    holds = (now <= plan.until) & (speed_x == plan.speed_x) & (speed_y == plan.speed_y)
    holds &= units.direction[row].facing == plan.facing
    holds &= is_held(ground, plan.ahead_x) * plan.blocks == plan.held_x
    holds &= is_held(ground, plan.ahead_y) * plan.blocks == plan.held_y
    trail.from_x, trail.from_y = position.x, position.y
    position.x = trail.x = position.x + plan.speed_x * (dt * (holds & plan.free_x))
    position.y = trail.y = position.y + plan.speed_y * (dt * (holds & plan.free_y))
    return bool(holds)


@inline
def make_plan(ground: Ground, units: Units, row: Any, now: int, dt: float) -> None:
    """Plan from the step that a unit has just taken."""
    trail, plan, body = units.trail[row], units.plan[row], units.body[row]
    speed_x, speed_y = velocity_of(units, row)
    steady = (speed_x == plan.speed_x) & (speed_y == plan.speed_y)
    plan.speed_x, plan.speed_y, plan.until = speed_x, speed_y, 0
    step_x, step_y = speed_x * dt, speed_y * dt
    plan.free_x, plan.free_y = trail.x != trail.from_x, trail.y != trail.from_y
    cut_short = plan.free_x & (trail.x != trail.from_x + step_x)
    cut_short |= plan.free_y & (trail.y != trail.from_y + step_y)
    easing = (trail.bump_x != 0) & is_still(trail.from_x, clamp(ground.x, trail.from_x + step_x))
    easing |= (trail.bump_y != 0) & is_still(trail.from_y, clamp(ground.y, trail.from_y + step_y))
    if cut_short or easing or not steady:  # One that steers every tick would never use a plan.
        return

    # What stopped it was found from where the step began, so a stopped unit plans from there.
    stopped = (trail.bump_x | trail.bump_y) != 0
    start_x, start_y = (trail.from_x, trail.from_y) if stopped else (trail.x, trail.y)
    x, y = extents(ground, body, start_x, start_y)
    if not units.has_body[row]:
        x, y = Extent(x.axis, start_x, CONTACT), Extent(y.axis, start_y, CONTACT)
    if 2 * x.half > x.axis.tile or 2 * y.half > y.axis.tile:
        return
    side_x, side_y = 2 * int(step_x > 0) - 1, 2 * int(step_y > 0) - 1
    cell = cell_under(ground, start_x, start_y)
    plan.facing = units.direction[row].facing
    plan.blocks = units.has_body[row] & body.blocks
    plan.ahead_x, plan.ahead_y = cell + side_x, cell + side_y * y.axis.stride
    plan.held_x = plan.blocks & is_held(ground, plan.ahead_x)
    plan.held_y = plan.blocks & is_held(ground, plan.ahead_y)

    end_x = last_place(x, side_x, plan.held_x, trail.bump_y > 0) if plan.free_x else start_x
    end_y = last_place(y, side_y, plan.held_y, trail.bump_x > 0) if plan.free_y else start_y
    crossing, ticks = crossing_of(units, row), float(LONGEST)
    if plan.free_x:
        reach, _ = sweep_walls(ground, x, swept(y, end_y), end_x, crossing)
        ticks = fmin(ticks, ((reach - trail.x) * side_x - 2 * CONTACT) / abs(step_x))
    if plan.free_y:
        reach, _ = sweep_walls(ground, y, swept(x, end_x), end_y, crossing)
        ticks = fmin(ticks, ((reach - trail.y) * side_y - 2 * CONTACT) / abs(step_y))
    plan.until = now + int(fmax(ticks, 0.0))


@inline
def last_place(extent: Extent, side: int, held_ahead: bool, sliding: bool) -> float:
    """How far a box can go within its cell and, if it is sliding, beside the same tiles."""
    axis = extent.axis
    centre = tile_under(axis, extent.position) * axis.tile
    last = clamp(axis, centre + side * axis.tile / 2 * (not held_ahead)) * side
    if sliding:
        last = fmin(last, touching(extent, edge_tile(extent, side) + side, side) * side)
        last = fmin(last, touching(extent, edge_tile(extent, -side), -side) * side)
    return fmax(last, extent.position * side) * side


@inline
def swept(extent: Extent, end: float) -> Extent:
    """The box that covers this one on its way to `end`."""
    half = extent.half + abs(end - extent.position) / 2
    return Extent(extent.axis, (extent.position + end) / 2, half)
