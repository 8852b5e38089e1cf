"""MovementSystem: applies Velocity, and keeps every unit on the map and in the grid.

A unit moves by its Velocity, is clamped to the map and is stopped by what is in its way. Then it
unregisters from its old cell and registers in the new one.

A tick has two rounds. First each unit walks by itself, against the cells that were held as the tick
began. Then those that left their cell take turns, lowest id first; one whose way has been taken
walks again. What only makes this quick is in `motion.coasting` and `motion.batching`.
"""

import math
from typing import Any

import esper
import numpy as np

from ecs_tiles.components import Facing
from ecs_tiles.ecs.table import Records
from ecs_tiles.jit.kernel import i64, inline, kernel
from ecs_tiles.jit.threads import in_parallel
from ecs_tiles.physics.ground import (
    NOWHERE,
    Ground,
    clamp,
    is_held,
    register,
    tile_under,
    unregister,
)
from ecs_tiles.physics.invalidation import Expiry
from ecs_tiles.physics.movers import Units, crossing_of, is_sound, velocity_of
from ecs_tiles.physics.placement import Placement, put, show_cell
from ecs_tiles.physics.rounds import BATCH, TURN, coast_or_queue, prepare_turns
from ecs_tiles.physics.sweep_cache import make_plan
from ecs_tiles.physics.tile_steps import take_steps
from ecs_tiles.physics.walking import Walk, walk

UP, RIGHT, DOWN, LEFT = map(int, Facing)


class MovementSystem(esper.Processor):
    def __init__(self, placement: Placement) -> None:
        self._placement = placement
        self._expiry = Expiry(placement)
        self._queue = np.zeros(0, TURN)

    def process(self, dt: float) -> None:
        if not 0 <= dt < math.inf:
            raise ValueError(f"A tick cannot last {dt} seconds.")
        placement, dt = self._placement, float(dt)
        placement.settle()
        ground, units, now = placement.ground, placement.units(), self._expiry.begin_tick(dt)
        if len(self._queue) != len(units.position):
            self._queue = np.zeros(len(units.position), TURN)

        def leavers(start: int, stop: int) -> Records:
            queue = self._queue[start:stop]
            return queue[: first_round(ground, units, start, queue, now, dt)]

        faulty = 0
        for queue in in_parallel(leavers, placement.entities.end):
            if len(queue):
                faulty = second_round(ground, units, queue, dt) or faulty
        if faulty:
            placement.refuse(faulty)


# The rule, for one unit


@inline
def move(ground: Ground, units: Units, row: Any, dt: float) -> Walk:
    """Where a unit's Velocity takes it: clamped to the map and, with a Body, stopped short."""
    position = units.position[row]
    speed_x, speed_y = velocity_of(units, row)
    face(units.direction[row], speed_x, speed_y)
    x = clamp(ground.x, position.x + speed_x * dt)
    y = clamp(ground.y, position.y + speed_y * dt)
    if units.has_body[row]:
        return walk(ground, units.body[row], crossing_of(units, row), position, x, y)
    return Walk(x, y, 0, 0)


@inline
def move_by_tiles(ground: Ground, units: Units, row: Any, dt: float) -> Walk:
    """`move`, for a unit with a TileStep."""
    wish, blocks = velocity_of(units, row), units.link[row].holds
    end, heading_x, heading_y = take_steps(
        ground, units.tile_step[row], units.position[row], wish, crossing_of(units, row), blocks, dt
    )
    face(units.direction[row], heading_x, heading_y)
    return end


@inline
def face(direction: Any, x: float, y: float) -> None:
    """Turn along the faster axis. On a tie, keep a facing that still fits."""
    sideways, upright = RIGHT if x > 0 else LEFT, DOWN if y > 0 else UP
    if abs(x) != abs(y):
        direction.facing = sideways if abs(x) > abs(y) else upright
    elif x != 0 and direction.facing != upright:
        direction.facing = sideways


# The first round: each unit moves by itself


@kernel
def first_round(
    ground: Ground, units: Units, start: int, queue: Records, now: int, dt: float
) -> int:
    """Move `len(queue)` rows from `start`. Queue those that need a turn, and count them."""
    queued, stop = 0, start + len(queue)
    for batch in range(start, stop, BATCH):
        walkers = queue[queued:]
        for index in range(coast_or_queue(ground, units, batch, stop, walkers, now, dt)):
            row, turn = np.uint64(walkers[index].row), queue[np.uint64(queued)]
            turn.row, turn.cell = row, move_alone(ground, units, row, now, dt)
            queued += turn.cell != units.link[row].cell or turn.cell == NOWHERE
    return queued


@inline
def move_alone(ground: Ground, units: Units, row: Any, now: int, dt: float) -> int:
    """Move, and give the cell reached; or NOWHERE if the move has to be made in turn."""
    position, trail, link = units.position[row], units.trail[row], units.link[row]
    if units.has_tile_step[row] or not is_sound(ground, units, row):
        return NOWHERE
    trail.x, trail.y, trail.bump_x, trail.bump_y = move(ground, units, row, dt)
    position.x, position.y = trail.x, trail.y
    make_plan(ground, units, row, now, dt)
    cell = show_cell(ground, units, row)
    down = units.grid_cell[row].row - tile_under(ground.y, trail.from_y)
    across = cell - link.cell - down * ground.y.stride
    # On a longer way, a cell in between may be taken before its turn comes.
    return NOWHERE if link.holds & (abs(across) + abs(down) > 1) else cell


# The second round: they change cells in turn


@kernel
def second_round(ground: Ground, units: Units, queue: Records, dt: float) -> int:
    """Gives a row with a number that is not finite, or 0."""
    faulty = 0
    for index in range(len(queue)):
        prepare_turns(ground, units, queue, index)
        row, cell = np.uint64(queue[index].row), i64(queue[index].cell)
        holds = units.link[row].holds
        if cell != NOWHERE and not (holds & is_held(ground, cell)):
            unregister(ground, units.link, row)
            register(ground, units.link, row, cell, holds)
        elif is_sound(ground, units, row):
            move_in_turn(ground, units, row, dt)
        else:
            faulty = i64(row)
    return faulty


@inline
def move_in_turn(ground: Ground, units: Units, row: Any, dt: float) -> None:
    """Move from where the tick began, against the cells that are held now, and register."""
    position, trail = units.position[row], units.trail[row]
    position.x, position.y, units.plan[row].until = trail.from_x, trail.from_y, 0
    if units.has_tile_step[row]:
        x, y, trail.bump_x, trail.bump_y = move_by_tiles(ground, units, row, dt)
    else:
        x, y, trail.bump_x, trail.bump_y = move(ground, units, row, dt)
    put(ground, units, row, x, y)
