"""MovementSystem: applies Velocity, and keeps every unit on the map and in the grid.

A tick has two rounds. First each unit walks by itself, against the cells that were held as the tick
began. Then those that left their cell take turns, lowest id first, to unregister and register;
one that finds its way taken walks again.
"""

import math
from typing import Any

import esper
import numpy as np

from ecs_tiles.components import Facing
from ecs_tiles.core.halves import in_halves
from ecs_tiles.core.table import Records
from ecs_tiles.kernel import kernel, prefetch, record, step, whole
from ecs_tiles.motion.coasting import coast, make_plan, velocity_of
from ecs_tiles.motion.placement import Placement, put, show_cell
from ecs_tiles.motion.stepping import take_steps
from ecs_tiles.motion.units import Units, crossing_of
from ecs_tiles.motion.walking import Walk, walk
from ecs_tiles.motion.walls_watch import WallsWatch
from ecs_tiles.space.grid import NOWHERE, Ground, clamp, is_held, register, tile_under, unregister

UP, RIGHT, DOWN, LEFT = map(int, Facing)
TURN = record(("row", np.int32), ("cell", np.int32))
"""A unit that waits for the second round, and the cell that it has walked to, or NOWHERE."""
BATCH = 256
"""Rows that coast before the rest of them walk: few enough to be in cache still."""
AHEAD = 8
"""How many turns early a unit's memory is asked for."""


class MovementSystem(esper.Processor):
    def __init__(self, placement: Placement) -> None:
        self._placement = placement
        self._watch = WallsWatch(placement)
        self._queue = np.zeros(0, TURN)
        self._dt = 0.0

    def process(self, dt: float) -> None:
        if not 0 <= dt < math.inf:
            raise ValueError(f"A tick cannot last {dt} seconds.")
        placement, dt = self._placement, float(dt)
        placement.settle()
        ground, units = placement.ground, placement.units()
        if not self._watch.keeps_plans() or dt != self._dt:
            placement.call_off_plans()
        placement.now += 1
        self._dt = dt
        if len(self._queue) != len(units.position):
            self._queue = np.zeros(len(units.position), TURN)

        def first_round(start: int, stop: int) -> Records:
            queue = self._queue[start:stop]
            return queue[: walk_alone(ground, units, start, queue, placement.now, dt)]

        faulty = 0
        for queue in in_halves(first_round, placement.entities.end):
            if len(queue):
                faulty = take_turns(ground, units, queue, dt) or faulty
        if faulty:
            placement.refuse(faulty)


@kernel
def walk_alone(
    ground: Ground, units: Units, start: int, queue: Records, now: int, dt: float
) -> int:
    """The first round, for `len(queue)` rows from `start`. Gives how many it put in `queue`."""
    queued, stop = 0, start + len(queue)
    for batch in range(start, stop, BATCH):
        first = walkers = queued
        for row in range(np.uint64(batch), np.uint64(min(batch + BATCH, stop))):
            if units.has_position[row]:
                queue[np.uint64(walkers)].row = row
                walkers += not coast(ground, units, row, now, dt)
        for index in range(first, walkers):
            ask_for_walls(ground, units, np.uint64(queue[index].row))
        for index in range(first, walkers):
            walker, turn = np.uint64(queue[index].row), queue[np.uint64(queued)]
            turn.row, turn.cell = walker, try_walk(ground, units, walker, now, dt)
            queued += turn.cell != units.link[walker].cell or turn.cell == NOWHERE
    return queued


@step
def try_walk(ground: Ground, units: Units, row: Any, now: int, dt: float) -> int:
    """Walk, and give the cell reached; or NOWHERE if the walk has to be made in turn."""
    position, trail, link = units.position[row], units.trail[row], units.link[row]
    if units.has_tile_step[row] or not usable(ground, units, row):
        return NOWHERE
    trail.x, trail.y, trail.bump_x, trail.bump_y = walk_freely(ground, units, row, dt)
    position.x, position.y = trail.x, trail.y
    make_plan(ground, units, row, now, dt)
    cell = show_cell(ground, units, row)
    down = units.grid_cell[row].row - tile_under(ground.y, trail.from_y)
    across = cell - link.cell - down * ground.y.stride
    # On a longer way, a cell in between may be taken before its turn comes.
    return NOWHERE if link.holds & (abs(across) + abs(down) > 1) else cell


@kernel
def take_turns(ground: Ground, units: Units, queue: Records, dt: float) -> int:
    """The second round. Gives a row with a number that is not finite, or 0."""
    faulty, last = 0, len(queue) - 1
    for index in range(len(queue)):
        prefetch(units.link, queue[min(index + 2 * AHEAD, last)].row)
        ask_for_cells(ground, units, queue[min(index + AHEAD, last)])
        row, cell = np.uint64(queue[index].row), whole(queue[index].cell)
        holds = units.link[row].holds
        if cell != NOWHERE and not (holds & is_held(ground, cell)):
            unregister(ground, units.link, row)
            register(ground, units.link, row, cell, holds)
        elif usable(ground, units, row):
            walk_in_turn(ground, units, row, dt)
        else:
            faulty = whole(row)
    return faulty


@step
def walk_in_turn(ground: Ground, units: Units, row: Any, dt: float) -> None:
    """Walk from where the tick began, against the cells that are held now."""
    position, trail = units.position[row], units.trail[row]
    position.x, position.y, units.plan[row].until = trail.from_x, trail.from_y, 0
    if units.has_tile_step[row]:
        x, y, trail.bump_x, trail.bump_y = walk_by_tiles(ground, units, row, dt)
    else:
        x, y, trail.bump_x, trail.bump_y = walk_freely(ground, units, row, dt)
    put(ground, units, row, x, y)


@step
def walk_freely(ground: Ground, units: Units, row: Any, dt: float) -> Walk:
    position = units.position[row]
    speed_x, speed_y = velocity_of(units, row)
    face(units.direction[row], speed_x, speed_y)
    x = clamp(ground.x, position.x + speed_x * dt)
    y = clamp(ground.y, position.y + speed_y * dt)
    if units.has_body[row]:
        return walk(ground, units.body[row], crossing_of(units, row), position, x, y)
    return Walk(x, y, 0, 0)


@step
def walk_by_tiles(ground: Ground, units: Units, row: Any, dt: float) -> Walk:
    wish, blocks = velocity_of(units, row), units.link[row].holds
    end, heading_x, heading_y = take_steps(
        ground, units.tile_step[row], units.position[row], wish, crossing_of(units, row), blocks, dt
    )
    face(units.direction[row], heading_x, heading_y)
    return end


@step
def face(direction: Any, x: float, y: float) -> None:
    """Turn along the faster axis. On a tie, keep a facing that still fits."""
    sideways, upright = RIGHT if x > 0 else LEFT, DOWN if y > 0 else UP
    if abs(x) != abs(y):
        direction.facing = sideways if abs(x) > abs(y) else upright
    elif x != 0 and direction.facing != upright:
        direction.facing = sideways


@step
def usable(ground: Ground, units: Units, row: Any) -> bool:
    """Whether a unit is on the map, and all its numbers are finite."""
    at, size = units.position[row], units.body[row]["size"]
    speed_x, speed_y = velocity_of(units, row)
    on_map = (clamp(ground.x, at.x) == at.x) & (clamp(ground.y, at.y) == at.y)
    sized = (not units.has_body[row]) | (math.isfinite(size[0]) & math.isfinite(size[1]))
    return bool(on_map & sized & math.isfinite(speed_x) & math.isfinite(speed_y))


# A large crowd lies far outside the cache. Asking early lets the waits for memory overlap.


@step
def ask_for_walls(ground: Ground, units: Units, row: Any) -> None:
    prefetch(units.body, row)
    prefetch(units.link, row)
    prefetch(units.grid_cell, row)
    for line in (-ground.y.stride, 0, ground.y.stride):
        prefetch(ground.solid, units.plan[row].ahead_x + line)


@step
def ask_for_cells(ground: Ground, units: Units, turn: Any) -> None:
    for cell in (units.link[turn.row].cell, turn.cell):
        prefetch(ground.first, cell)
        prefetch(ground.held, cell)
