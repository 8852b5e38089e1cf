"""Taking a crowd through movement at the pace of memory. None of this changes a result.

A large crowd lies far outside the cache. Asking for it early lets the waits overlap.
"""

import numpy as np

from ecs_tiles.ecs.table import Records
from ecs_tiles.jit.kernel import inline, prefetch, record
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.movers import Units
from ecs_tiles.physics.sweep_cache import coast

TURN = record(("row", np.int32), ("cell", np.int32))
"""A unit in a queue, and the cell that it has walked to, or NOWHERE."""
BATCH = 256
"""Rows that coast before the rest of them walk: few enough to be in cache still."""
AHEAD = 8
"""How many turns early a unit's memory is asked for."""


@inline
def coast_or_queue(
    ground: Ground, units: Units, start: int, stop: int, queue: Records, now: int, dt: float
) -> int:
    """Let a batch of rows from `start` coast. Queue those that must walk, and count them."""
    count = 0
    for row in range(np.uint64(start), np.uint64(min(start + BATCH, stop))):
        if units.has_position[row]:
            queue[np.uint64(count)].row = row
            count += not coast(ground, units, row, now, dt)
    for index in range(count):
        walker = np.uint64(queue[index].row)
        prefetch(units.body, walker)
        prefetch(units.link, walker)
        prefetch(units.grid_cell, walker)
        for line in (-ground.y.stride, 0, ground.y.stride):
            prefetch(ground.solid, units.plan[walker].ahead_x + line)
    return count


@inline
def prepare_turns(ground: Ground, units: Units, queue: Records, index: int) -> None:
    """Ask for what the turns after this one will need."""
    last = len(queue) - 1
    prefetch(units.link, queue[min(index + 2 * AHEAD, last)].row)
    turn = queue[min(index + AHEAD, last)]
    for cell in (units.link[turn.row].cell, turn.cell):
        prefetch(ground.first, cell)
        prefetch(ground.held, cell)
