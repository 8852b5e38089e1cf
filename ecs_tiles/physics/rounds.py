"""Taking a crowd through the rule of movement, quickly. None of this changes a result.

In the first round each unit walks by itself, on either core, against the cells that were held as
the tick began. In the second, those that left their cell take turns, lowest id first; one whose new
cell has been taken moves again, and so does any whose move is more than a plain walk. A large crowd
lies far outside the processor's cache, so both rounds ask for memory before they need it.
"""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import numpy as np

from ecs_tiles.jit.intrinsics import i64, prefetch
from ecs_tiles.jit.kernel import inline, kernel
from ecs_tiles.jit.threads import in_parallel
from ecs_tiles.jit.types import ArrayOf, Records, record
from ecs_tiles.physics.boxes import Extent, extents, is_large
from ecs_tiles.physics.facing import face
from ecs_tiles.physics.ground import NOWHERE, Ground, crossing_of, is_held, register, unregister
from ecs_tiles.physics.movers import (
    FIRST,
    LAST,
    Movers,
    is_valid,
    note_gait,
    note_heading,
    velocity_of,
)
from ecs_tiles.physics.overlaps import overlaps_wall
from ecs_tiles.physics.placement import show_cell
from ecs_tiles.physics.sweep_cache import cache_step, repeat_step
from ecs_tiles.physics.walking import Walk
from ecs_tiles.tilemap.axes import tile_under
from ecs_tiles.tilemap.forms import Shapes

TURN = record(("slot", np.int32), ("cell", np.int32))
"""A unit in a queue, and the cell that it has walked to, or NOWHERE."""
Queue = Annotated[Records, ArrayOf(TURN)]

BATCH = 256
"""Slots that repeat their steps before the rest of them walk: few enough to be in cache still."""
AHEAD = 8
"""How many turns early a unit's memory is asked for."""


class Tick(NamedTuple):
    dt: float
    time: float
    """The clock's, as the tick began."""
    now: int
    """What the sweep cache counts ticks by."""


def in_two_rounds(
    walk: Callable[..., Walk], move: Callable[..., Walk]
) -> Callable[[Ground, Shapes | None, Movers, Queue, Tick], int]:
    """From the rule for one unit, a function that moves as many slots as its queue has room for.

    `walk` only says where a unit would end, and `move` also puts it there. The function gives a
    slot with a number that is not finite, or 0.
    """

    @kernel
    def first_round(
        ground: Ground, shapes: Shapes | None, units: Movers, start: int, queue: Queue, tick: Tick
    ) -> int:
        queued, stop, (dt, _, now) = 0, start + len(queue), tick
        for batch in range(start, stop, BATCH):
            walkers = queue[queued:]
            for index in range(repeat_steps(ground, units, batch, stop, walkers, now, dt)):
                slot, turn = np.uint64(walkers[index].slot), queue[np.uint64(queued)]
                turn.slot, turn.cell, cache = slot, NOWHERE, units.sweep[slot]
                if cache.when == LAST:
                    continue
                x, y = extents(ground, units, slot, units.position[slot].x, units.position[slot].y)
                if walks_plainly(ground, shapes, units, slot, x, y, now):
                    speed_x, speed_y = velocity_of(units, slot)
                    walked = (cache.speed_x != 0) | (cache.speed_y != 0)
                    if not (walked & ((speed_x != 0) | (speed_y != 0)) & (cache.until != 0)):
                        note_gait(units, slot, tick.time)
                    elif (speed_x != cache.speed_x) | (speed_y != cache.speed_y):
                        note_heading(units.gait[slot], speed_x, speed_y)
                    face(units.direction[slot], speed_x, speed_y)
                    end = walk(ground, shapes, None, units, slot, x, y, speed_x * dt, speed_y * dt)
                    turn.cell = finish_walk(ground, units, slot, end)
                    cache_step(ground, shapes, units, slot, x, y, now, dt)
                queued += turn.cell != units.link[slot].cell or turn.cell == NOWHERE
        return queued

    @kernel
    def second_round(
        ground: Ground, shapes: Shapes | None, units: Movers, queue: Queue, tick: Tick
    ) -> int:
        invalid = 0
        for index in range(len(queue)):
            prefetch_turns(ground, units, queue, index)
            slot, cell = np.uint64(queue[index].slot), i64(queue[index].cell)
            holds = units.link[slot].holds
            if cell != NOWHERE and not (holds & is_held(ground, cell)):
                unregister(ground, units.link, slot)
                register(ground, units.link, slot, cell, holds, cell, cell)
            elif is_valid(ground, units, slot):
                position, last = units.position[slot], units.last_move[slot]
                position.x, position.y, units.sweep[slot].until = last.from_x, last.from_y, 0
                _, _, last.bump_x, last.bump_y = move(
                    ground, shapes, None, units, i64(slot), tick.dt
                )
                note_gait(units, slot, tick.time)
            else:
                invalid = i64(slot)
        return invalid

    def move_all(
        ground: Ground, shapes: Shapes | None, units: Movers, queue: Queue, tick: Tick
    ) -> int:
        def leavers(start: int, stop: int) -> Queue:
            own = queue[start:stop]
            return own[: first_round(ground, shapes, units, start, own, tick)]

        parts = in_parallel(leavers, len(queue))
        invalid = [second_round(ground, shapes, units, own, tick) for own in parts if len(own)]
        return max(invalid or [0])

    return move_all


@inline
def walks_plainly(
    ground: Ground, shapes: Shapes | None, units: Movers, slot: Any, x: Extent, y: Extent, now: int
) -> bool:
    """Whether `walk` is all that there is to a unit's move."""
    cache = units.sweep[slot]
    if units.has_tile_step[slot] | (cache.when != FIRST) | (not is_valid(ground, units, slot)):
        return False
    if is_large(x) | is_large(y):
        return False
    if cache.until >= now - 1:  # It was clear of walls then, and they have not changed.
        return True
    return not overlaps_wall(ground, shapes, x, y, crossing_of(ground, units, slot))


@inline
def repeat_steps(
    ground: Ground, units: Movers, start: int, stop: int, queue: Queue, now: int, dt: float
) -> int:
    """Take the cached steps of a batch of slots. Queue those that must walk, and count them."""
    count = 0
    for slot in range(np.uint64(start), np.uint64(min(start + BATCH, stop))):
        if units.has_position[slot]:
            queue[np.uint64(count)].slot = slot
            count += not repeat_step(ground, units, slot, now, dt)
    for index in range(count):
        walker = np.uint64(queue[index].slot)
        prefetch(units.body, walker)
        prefetch(units.link, walker)
        prefetch(units.grid_cell, walker)
        for row in (-ground.y.stride, 0, ground.y.stride):
            prefetch(ground.solid, units.sweep[walker].ahead_x + row)
    return count


@inline
def finish_walk(ground: Ground, units: Movers, slot: Any, end: Walk) -> int:
    """Apply a walk, and give the cell reached; or NOWHERE if it has to be made again in turn."""
    position, last, link = units.position[slot], units.last_move[slot], units.link[slot]
    last.x, last.y, last.bump_x, last.bump_y = end
    position.x, position.y = last.x, last.y
    cell = show_cell(ground, units, slot)
    down = units.grid_cell[slot].row - tile_under(ground.y, last.from_y)
    across = cell - link.cell - down * ground.y.stride
    # On a longer way, a cell in between may be taken before its turn comes.
    return NOWHERE if link.holds & (abs(across) + abs(down) > 1) else cell


@inline
def prefetch_turns(ground: Ground, units: Movers, queue: Queue, index: int) -> None:
    last = len(queue) - 1
    prefetch(units.link, queue[min(index + 2 * AHEAD, last)].slot)
    turn = queue[min(index + AHEAD, last)]
    for cell in (units.link[turn.slot].cell, turn.cell):
        prefetch(ground.first, cell)
        prefetch(ground.held, cell)
