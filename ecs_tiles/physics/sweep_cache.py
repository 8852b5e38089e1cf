"""The sweep cache: skipping the sweep for as long as it can only give the same answer.

After a walk, a unit works out for how many ticks it can repeat that step without reaching another
cell, meeting a wall or sliding off one. Until then its step is one addition, unless its Velocity,
its facing, the walls or the holders of the two cells ahead change. It never changes a result.
"""

from typing import Any

from ecs_tiles.jit.intrinsics import fmax, fmin, i64
from ecs_tiles.jit.kernel import inline
from ecs_tiles.physics.boxes import CONTACT, Extent, edge_tile, moved, swept, touching
from ecs_tiles.physics.broad_phase import cells_around
from ecs_tiles.physics.cell_walls import is_shaped
from ecs_tiles.physics.ground import Ground, cell_under, crossing_of, is_held
from ecs_tiles.physics.movers import Movers, velocity_of
from ecs_tiles.physics.sweeps import sweep_walls
from ecs_tiles.physics.walking import is_still
from ecs_tiles.tilemap.axes import clamp, tile_under
from ecs_tiles.tilemap.forms import Shapes

LONGEST = 1000
"""The most ticks a step is cached for, so that rounding stays within `cache_step`'s margin."""
STAGGER = 4
"""After a whole crowd has turned, caching its new steps is spread over this many ticks."""


@inline
def repeat_step(ground: Ground, units: Movers, slot: Any, now: int, dt: float) -> bool:
    """Take a unit's cached step, if that is valid. It has no branches for the CPU to mispredict."""
    position, last, cache = units.position[slot], units.last_move[slot], units.sweep[slot]
    speed_x, speed_y = velocity_of(units, slot)
    valid = (now <= cache.until) & (speed_x == cache.speed_x) & (speed_y == cache.speed_y)
    valid &= units.direction[slot].facing == cache.facing
    valid &= is_held(ground, cache.ahead_x) * cache.blocks == cache.held_x
    valid &= is_held(ground, cache.ahead_y) * cache.blocks == cache.held_y
    last.from_x, last.from_y = position.x, position.y
    position.x = last.x = position.x + cache.speed_x * (dt * (valid & cache.free_x))
    position.y = last.y = position.y + cache.speed_y * (dt * (valid & cache.free_y))
    return bool(valid)


@inline
def cache_step(
    ground: Ground,
    shapes: Shapes | None,
    units: Movers,
    slot: Any,
    x: Extent,
    y: Extent,
    now: int,
    dt: float,
) -> None:
    """Work out for how long the step that a unit has just taken can be repeated."""
    last, cache = units.last_move[slot], units.sweep[slot]
    speed_x, speed_y = velocity_of(units, slot)
    steady = (speed_x == cache.speed_x) & (speed_y == cache.speed_y)
    cache.speed_x, cache.speed_y, cache.until = speed_x, speed_y, now
    # Runs of 64 slots wait alike, so that the processor can predict which units are cached.
    cache.wait = max(i64(cache.wait) - 1, 0) if steady else 1 + i64(slot) // 64 % STAGGER
    step_x, step_y = speed_x * dt, speed_y * dt
    cache.free_x, cache.free_y = last.x != last.from_x, last.y != last.from_y
    cut_short = cache.free_x & (last.x != last.from_x + step_x)
    cut_short |= cache.free_y & (last.y != last.from_y + step_y)
    easing = (last.bump_x != 0) & is_still(last.from_x, clamp(ground.x, last.from_x + step_x))
    easing |= (last.bump_y != 0) & is_still(last.from_y, clamp(ground.y, last.from_y + step_y))
    if cut_short or easing or cache.wait:  # A unit that steers every tick never repeats a step.
        return

    # The obstacle was found by a sweep from the step's start, so measure a stopped unit from there.
    stopped = (last.bump_x | last.bump_y) != 0
    start_x, start_y = (last.from_x, last.from_y) if stopped else (last.x, last.y)
    x, y = moved(x, start_x), moved(y, start_y)
    if not units.has_body[slot]:
        x, y = Extent(x.axis, start_x, CONTACT), Extent(y.axis, start_y, CONTACT)
    side_x, side_y = 2 * int(step_x > 0) - 1, 2 * int(step_y > 0) - 1
    cell = cell_under(ground, start_x, start_y)
    if shapes is not None and any_shaped(ground, shapes, cell):
        return
    cache.facing = units.direction[slot].facing
    cache.blocks = units.link[slot].holds
    cache.ahead_x, cache.ahead_y = cell + side_x, cell + side_y * y.axis.stride
    cache.held_x = cache.blocks & is_held(ground, cache.ahead_x)
    cache.held_y = cache.blocks & is_held(ground, cache.ahead_y)

    end_x = last_place(x, side_x, cache.held_x, last.bump_y > 0) if cache.free_x else start_x
    end_y = last_place(y, side_y, cache.held_y, last.bump_x > 0) if cache.free_y else start_y
    crossing, ticks = crossing_of(ground, units, slot), float(LONGEST)
    if cache.free_x:
        reach, _ = sweep_walls(ground, None, x, swept(y, end_y), end_x, crossing)
        ticks = fmin(ticks, ((reach - last.x) * side_x - 2 * CONTACT) / abs(step_x))
    if cache.free_y:
        reach, _ = sweep_walls(ground, None, y, swept(x, end_x), end_y, crossing)
        ticks = fmin(ticks, ((reach - last.y) * side_y - 2 * CONTACT) / abs(step_y))
    cache.until = now + int(fmax(ticks, 0.0))


@inline
def last_place(extent: Extent, side: int, held_ahead: bool, sliding: bool) -> float:
    """The furthest position in the same cell and, if sliding, alongside the same wall tiles."""
    axis = extent.axis
    centre = tile_under(axis, extent.position) * axis.tile
    last = clamp(axis, centre + side * axis.tile / 2 * (not held_ahead)) * side
    if sliding:
        last = fmin(last, touching(extent, edge_tile(extent, side) + side, side) * side)
        last = fmin(last, touching(extent, edge_tile(extent, -side), -side) * side)
    return fmax(last, extent.position * side) * side


@inline
def any_shaped(ground: Ground, shapes: Shapes, cell: int) -> bool:
    """Whether a cell, or one beside it, is not plain."""
    block, found = cells_around(ground, cell, 1), False
    for row in range(block.top, block.bottom + 1):
        for col in range(block.left, block.right + 1):
            found |= is_shaped(shapes, row * ground.y.stride + col)
    return found
