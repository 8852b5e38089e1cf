"""Following a Course from cell to cell."""

from typing import Annotated, Any

import numpy as np

from ecs_tiles.jit.kernel import inline, kernel
from ecs_tiles.jit.types import ArrayOf, Records, record
from ecs_tiles.navigation.heading import (
    NEAR,
    Stance,
    Walkers,
    drive,
    head_for,
    is_open,
    is_taken,
    stance,
)
from ecs_tiles.physics.boxes import half_size
from ecs_tiles.physics.ground import Ground, on_map
from ecs_tiles.tilemap.axes import Axis

ORDER = record(
    ("unit", np.int64),  # Its slot.
    ("col", np.int64),
    ("row", np.int64),
    ("offset_x", np.float64),  # Where in that cell to end, in pixels from its centre.
    ("offset_y", np.float64),
    ("speed", np.float64),
    ("presses", np.bool_),  # Whether to walk up against a unit that holds the cell.
    ("outcome", np.uint8),
)
Orders = Annotated[Records, ArrayOf(ORDER)]
WALKING, THERE, UNPLANNED, HELD_UP, NO_WAY = range(5)

PLAN_STEPS = 15
"""How many steps fit in `Course.steps`. A longer path is planned again when they run out."""
WAIT = 0.3
"""The seconds that a blocked unit waits before it searches for a detour."""


@kernel
def follow(ground: Ground, walkers: Walkers, orders: Orders, dt: float) -> int:
    """Steer each unit for a tick. Gives the number whose outcome is not WALKING."""
    notable = 0
    for index in range(len(orders)):
        order = orders[index]
        me, course = stance(ground, walkers, order.unit), walkers.course[order.unit]
        x, y = me.col * ground.x.tile, me.row * ground.y.tile
        speed, outcome = order.speed, WALKING
        col, row = destination(ground, course, order)
        if not on_map(ground, col, row):
            speed, outcome = 0.0, NO_WAY
        elif col == me.col and row == me.row:
            if course.yields_to:
                course.waited += dt
            else:
                x, y = x + order.offset_x, y + order.offset_y
                course.waited += dt * (me.bumped & (not order.presses))
                if abs(x - me.x) + abs(y - me.y) <= 2 * NEAR:
                    outcome = THERE
        elif advance(ground, course, me) or plan_straight(ground, course, me, col, row):
            presses = order.presses & (course.col == col) & (course.row == row)
            x, y, held = next_point(ground, walkers.body[order.unit], course, me, presses)
            course.waited += dt * ((held | me.bumped) & (not presses))
        else:
            speed, outcome = 0.0, UNPLANNED
            course.waited += dt
        order.outcome = HELD_UP if outcome == WALKING and course.waited >= WAIT else outcome
        notable += order.outcome != WALKING
        velocity_x, velocity_y = head_for(ground, me, x, y, speed, dt)
        drive(walkers, order.unit, velocity_x, velocity_y)
    return notable


@inline
def destination(ground: Ground, course: Any, order: Any) -> tuple[int, int]:
    """The order's cell, or the refuge while giving way. A new goal resets the Course."""
    if not on_map(ground, order.col, order.row):
        return order.col, order.row
    goal = order.row * ground.y.stride + order.col
    if goal != course.goal:
        course.goal, course.col, course.waited, course.detour = goal, -1, 0.0, False
        course.tries = course.best = course.yields_to = 0
    if course.yields_to:
        return course.refuge % ground.y.stride, course.refuge // ground.y.stride
    return order.col, order.row


@inline
def advance(ground: Ground, course: Any, me: Stance) -> bool:
    """Drop the cells that the unit has reached, and tell whether it can step to the next."""
    col, row, steps = course.col, course.row, course.steps
    if not on_map(ground, col, row):
        return False
    while steps > 0:
        reached = (col == me.col) & (row == me.row)
        col, row, steps = col + (steps & 3) - 2, row + (steps >> 2 & 3) - 2, steps >> 4
        if reached:
            course.col, course.row, course.steps, course.waited = col, row, steps, 0.0
            break
    beside = max(abs(course.col - me.col), abs(course.row - me.row)) == 1
    return beside and can_step(ground, me, me.col, me.row, course.col, course.row)


@inline
def step_code(across: int, down: int) -> int:
    """A step to a neighbouring cell as four bits of `Course.steps`. It is never 0."""
    return (across + 2) | (down + 2) << 2


@inline
def can_step(ground: Ground, me: Stance, col: int, row: int, to_col: int, to_row: int) -> bool:
    """Whether walls allow a step to a neighbour. A diagonal one never cuts a corner."""
    if not is_open(ground, me, to_col, to_row):
        return False
    if col == to_col or row == to_row:
        return True
    return (not me.tiled) & is_open(ground, me, col, to_row) & is_open(ground, me, to_col, row)


@inline
def plan_straight(ground: Ground, course: Any, me: Stance, to_col: int, to_row: int) -> bool:
    """Plan the direct path, or return False if a wall is on it. This saves most searches."""
    if course.detour:
        return False
    col, row, count, steps = me.col, me.row, 0, 0
    while col != to_col or row != to_row:
        across, down = min(max(to_col - col, -1), 1), min(max(to_row - row, -1), 1)
        if me.tiled and across:
            down = 0
        if not can_step(ground, me, col, row, col + across, row + down):
            course.col = -1
            return False
        col, row = col + across, row + down
        if count == 0:
            course.col, course.row = col, row
        elif count <= PLAN_STEPS:
            steps |= step_code(across, down) << 4 * (count - 1)
        count += 1
    course.steps = steps
    return True


@inline
def next_point(
    ground: Ground, body: Any, course: Any, me: Stance, presses: bool
) -> tuple[float, float, bool]:
    """The Position to head for, and whether another unit is in the way."""
    own_x, own_y = me.col * ground.x.tile, me.row * ground.y.tile
    off_x, off_y = me.x - own_x, me.y - own_y
    across, down = course.col - me.col, course.row - me.row
    held = (not presses) & is_taken(ground, me, course.col, course.row)
    if across and down:
        beside = is_taken(ground, me, course.col, me.row)
        below = is_taken(ground, me, me.col, course.row)
        held |= beside & below
        across, down = across * (not beside), down * (not below)
    if held:  # It walks up to the middle of its own cell, but not back to it.
        if me.tiled or off_x * across + off_y * down < 0:
            return own_x, own_y, True
        return me.x, me.y, True

    if not me.tiled:  # A box that would catch on a corner lines up first.
        side = overhang(off_y, body["size"][1], ground.y)
        if across * side and not is_open(ground, me, me.col + across, me.row + side):
            return me.x, own_y, False
        side = overhang(off_x, body["size"][0], ground.x)
        if down * side and not is_open(ground, me, me.col + side, me.row + down):
            return own_x, me.y, False

    run, steps = 1, course.steps  # On a straight run, a fast unit may pass several cells a tick.
    if me.tiled | (abs(off_x * down / ground.x.tile - off_y * across / ground.y.tile) < NEAR):
        while steps > 0 and steps & 15 == step_code(across, down):
            run, steps = run + 1, steps >> 4
    return own_x + run * across * ground.x.tile, own_y + run * down * ground.y.tile, False


@inline
def overhang(offset: float, size: float, axis: Axis) -> int:
    """The side on which a box sticks out of its cell: -1, 1, or 0 for neither."""
    room = max(axis.tile / 2 - half_size(axis, size), 0.0) + 2 * NEAR
    return int(offset > room) - int(offset < -room)
