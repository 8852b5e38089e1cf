"""Following a Course: straight to the goal if that is clear, or else to the furthest node in sight.

A unit *reviews* its way when it comes to another node, when it hits a wall, and now and then.
"""

import math
from typing import Any

from ecs_tiles.jit.intrinsics import fmin, i64
from ecs_tiles.jit.kernel import inline, kernel_for, subroutine
from ecs_tiles.navigation.clearance import NO_BEND, X_FIRST, find_bend, is_clear
from ecs_tiles.navigation.fixtures import NOBODY, Fixtures
from ecs_tiles.navigation.heading import (
    NEAR,
    Agent,
    Walkers,
    agent_of,
    drive,
    first_step,
    head_for,
    point_of,
)
from ecs_tiles.navigation.orders import HELD_UP, NO_WAY, THERE, UNPLANNED, WALKING, Orders
from ecs_tiles.navigation.queueing import QUEUE_PATIENCE, WAIT, note_hold_up
from ecs_tiles.physics.boxes import moved, nearest_node
from ecs_tiles.physics.cell_walls import is_filled
from ecs_tiles.physics.ground import Ground, on_map
from ecs_tiles.physics.overlaps import overlaps_wall
from ecs_tiles.tilemap.forms import Shapes

PLAN_STEPS = 15
"""How many steps fit in `Course.steps`. A longer way is planned again when they run out."""
RUNNING_OUT = 6
"""A partial plan is renewed this many tiles before its end, or a crowd would jam on that node."""
REVIEW = 0.25
"""In seconds. Reviews are at least this far apart by the clock, and at most twice that."""
DRIFT = 6
"""A chaser keeps its plan until the target has moved by one part in this many of the way."""


@kernel_for("steering")
def follow(
    ground: Ground,
    shapes: Shapes | None,
    fixtures: Fixtures,
    walkers: Walkers,
    orders: Orders,
    dt: float,
) -> int:
    """Steer each unit that has a plan for a tick. Gives the number whose outcome is not WALKING."""
    notable = 0
    for index in range(len(orders)):
        order = orders[index]
        if order.outcome == UNPLANNED or order.outcome == NO_WAY:  # The planner gave it no plan.
            continue
        me = agent_of(ground, walkers, order.unit, i64(order.target))
        course, x, y, last_leg = walkers.course[order.unit], order.x, order.y, False
        outcome = THERE if order.outcome == THERE else WALKING
        if order.goal < 0 and not order.among:
            outcome = NO_WAY
        elif not order.guided:
            note_goal(ground, course, me, order)
            last, here = walkers.last_move[order.unit], me.row * ground.y.stride + me.col
            course.review_in -= dt
            due = (course.reviewed_at != here) | (course.review_in <= 0) | (course.col < 0)
            due |= max(last.bump_x, last.bump_y) > 0
            if due and not review(ground, shapes, fixtures, walkers, me, order):
                outcome = UNPLANNED
            else:
                x, y, last_leg = aim(ground, shapes, course, me, order)
                if last_leg and has_landed(course, me, x, y, order.speed * dt):
                    order.x, order.y, outcome = x, y, THERE
        if outcome == UNPLANNED:
            course.waited += dt
            if not (order.target or order.among):  # A chaser may fall back on Patrol or Wander.
                drive(walkers, order.unit, 0.0, 0.0)
        elif outcome != NO_WAY:
            if me.walker.meets != NOBODY:
                x, y = note_hold_up(ground, shapes, fixtures, walkers, me, order, x, y, dt)
            is_stuck = course.waited >= WAIT and (course.stalled > 0 or course.yields_to != 0)
            if outcome == WALKING and is_stuck:
                outcome = HELD_UP
            speed = order.speed * (outcome != THERE or order.target != 0)
            if shapes is not None:
                speed = safe_speed(ground, shapes, fixtures, me, x, y, speed, dt)
            velocity_x, velocity_y = head_for(me, x, y, speed, dt)
            drive(walkers, order.unit, velocity_x, velocity_y)
            rest = abs(x - me.x - velocity_x * dt) + abs(y - me.y - velocity_y * dt)
            course.landing = last_leg & (rest <= NEAR) & (not me.tiled) & (course.aside < 0)
        order.outcome = outcome
        notable += outcome != WALKING
    return notable


@inline
def note_goal(ground: Ground, course: Any, me: Agent, order: Any) -> None:
    """A new goal ends the plan. A target that has moved only a little is no new goal."""
    if order.goal == course.goal or order.goal < 0:
        return
    if order.target and course.goal >= 0:
        row, col = divmod(order.goal, ground.y.stride)
        old_row, old_col = divmod(course.goal, ground.y.stride)
        drift = max(abs(col - old_col), abs(row - old_row))
        if drift * DRIFT <= max(abs(col - me.col), abs(row - me.row)):
            return
        course.goal = order.goal
        course.col = course.col if course.detour else -1
    else:
        course.goal, course.col, course.anchor, course.detour = order.goal, -1, -1, False
        course.waited = course.stalled = course.lingered = course.ceding = 0.0
        course.tries = course.best = course.yields_to = 0
    course.landing = False


@inline
def aim(
    ground: Ground, shapes: Shapes | None, course: Any, me: Agent, order: Any
) -> tuple[float, float, bool]:
    """The Position to head for, and whether the walk ends there."""
    if course.direct and not me.tiled:
        return order.x, order.y, True
    x, y = point_of(me, course.col, course.row)
    if course.bend:
        return (x, me.y, False) if course.bend == X_FIRST else (me.x, y, False)
    last_leg = course.complete & (course.steps == 0) & (course.yields_to == 0)
    on_last_node = last_leg and course.col == me.col and course.row == me.row
    presses_on = on_last_node and order.target != 0 and not me.tiled
    if presses_on and not is_filled(ground, shapes, i64(order.goal), me.walker.crossing):
        return order.x, order.y, True
    return x, y, last_leg


@inline
def has_landed(course: Any, me: Agent, x: float, y: float, step: float) -> bool:
    """The game may have scaled the Velocity, so a last step counts even if it was a little off."""
    gap = abs(x - me.x) + abs(y - me.y)
    return bool(gap <= 2 * NEAR or (course.landing and not me.bumped and gap <= 3 * step))


@subroutine
def review(
    ground: Ground,
    shapes: Shapes | None,
    fixtures: Fixtures,
    walkers: Walkers,
    me: Agent,
    order: Any,
) -> bool:
    """Bring a unit's Course up to date. False if it needs a new plan."""
    course, here = walkers.course[order.unit], me.row * ground.y.stride + me.col
    course.bend = NO_BEND
    by_clock = course.review_in <= 0 and course.reviewed_at == here
    if course.reviewed_at != here and course.reviewed_at >= 0:
        course.waited = 0.0
    course.reviewed_at = here
    course.review_in = REVIEW * (1 + (walkers.ids[order.unit] * 40503 & 255) / 256)
    at_end = course.col == me.col and course.row == me.row and course.complete and course.steps == 0
    if at_end and order.target and course.detour and not course.yields_to:
        course.detour, course.col = False, -1
    if order.among and (order.goal < 0 or not course.detour):
        course.col = -1
        return False
    course.direct = not course.detour and go_direct(ground, shapes, fixtures, course, me, order)
    if course.direct:
        return True
    is_stale = (order.target != 0 and at_end) or course.stalled > QUEUE_PATIENCE
    if not on_map(ground, course.col, course.row) or (by_clock and is_stale and not course.detour):
        course.col = -1
        return False
    if shapes is not None and go_round_bend(ground, shapes, fixtures, course, me):
        return True
    return pull_string(ground, shapes, fixtures, course, me)


@inline
def go_round_bend(
    ground: Ground, shapes: Shapes, fixtures: Fixtures, course: Any, me: Agent
) -> bool:
    """Whether a unit's node is near but out of sight, and it can get there by one bend."""
    if me.tiled or max(abs(course.col - me.col), abs(course.row - me.row)) > 2:
        return False
    x, y = point_of(me, course.col, course.row)
    if not is_clear(ground, shapes, fixtures, me.walker, me.box_x, me.box_y, x, y):
        course.bend = find_bend(ground, shapes, fixtures, me.walker, me.box_x, me.box_y, x, y)
    course.reviewed_at = -1 if course.bend else course.reviewed_at
    return bool(course.bend)


@subroutine
def safe_speed(
    ground: Ground,
    shapes: Shapes,
    fixtures: Fixtures,
    me: Agent,
    x: float,
    y: float,
    speed: float,
    dt: float,
) -> float:
    """Slow a fast unit near shapes. Movement goes x before y, so it can hit one beside its line."""
    while speed * dt > fmin(ground.x.tile, ground.y.tile) / 4 and not me.tiled:
        across, down = head_for(me, x, y, speed, dt)
        to_x, to_y = me.x + across * dt, me.y + down * dt
        bend = find_bend(ground, shapes, fixtures, me.walker, me.box_x, me.box_y, to_x, to_y)
        if bend == X_FIRST:
            break
        speed = math.sqrt(across * across + down * down) / 2
    return speed


@inline
def go_direct(
    ground: Ground, shapes: Shapes | None, fixtures: Fixtures, course: Any, me: Agent, order: Any
) -> bool:
    """Take the straight way, if it is clear. Tile by tile, that is the row and then the column."""
    x, y, box_x, box_y = order.x, order.y, me.box_x, me.box_y
    col = nearest_node(moved(box_x, x - box_x.axis.tile * 1e-6))
    row = nearest_node(moved(box_y, y - box_y.axis.tile * 1e-6))
    steps = math.sqrt(float((col - me.col) * (col - me.col) + (row - me.row) * (row - me.row)))
    clear, complete = True, True
    if me.tiled:
        x, y = point_of(me, col, row)
        clear = is_clear(ground, shapes, fixtures, me.walker, box_x, box_y, x, box_y.position)
        box_x, complete = moved(box_x, x), col == me.col or row == me.row
    if not (clear and is_clear(ground, shapes, fixtures, me.walker, box_x, box_y, x, y)):
        course.col = -1 if course.direct else course.col
        return False
    course.col, course.row = col, row if complete else me.row
    course.steps, course.complete = 0, complete
    order.steps = 1 + int(steps + 0.5)
    return True


@inline
def pull_string(
    ground: Ground, shapes: Shapes | None, fixtures: Fixtures, course: Any, me: Agent
) -> bool:
    """Aim at the furthest node of the plan that is in sight. False if there is none."""
    col, row, steps, found = course.col, course.row, course.steps, False
    reached = col == me.col and row == me.row
    x, y = point_of(me, col, row)
    on_it = abs(x - me.box_x.position) + abs(y - me.box_y.position) <= 2 * NEAR
    if overlaps_wall(ground, shapes, me.box_x, me.box_y, me.walker.crossing):
        course.reviewed_at = -1  # It walks out first, whichever way it wants to go.
        return True
    nearly = max(abs(col - me.col), abs(row - me.row)) <= RUNNING_OUT * (me.walker.meets != NOBODY)
    if steps <= 0 and (reached or (nearly and not (course.complete or course.detour))):
        course.col = col if course.complete else -1
        return bool(course.complete)
    for index in range(PLAN_STEPS + 1):
        x, y = point_of(me, col, row)
        in_line = not me.tiled or col == me.col or row == me.row
        if not on_map(ground, col, row):
            break
        if in_line and (
            (index == 0 and reached)
            or is_clear(ground, shapes, fixtures, me.walker, me.box_x, me.box_y, x, y)
        ):
            course.col, course.row, course.steps, found = col, row, steps, True
            if course.detour and not (col == me.col and row == me.row):
                break  # A detour goes round units, which `is_clear` knows nothing of.
        elif found or index:
            break
        if steps <= 0:
            break
        across, down = first_step(steps)
        col, row, steps = col + across, row + down, steps >> 4
    if found and course.col == me.col and course.row == me.row and course.steps > 0:
        found, course.reviewed_at = not on_it, -1  # It lines up on its node, to see the next.
    course.col = course.col if found else -1
    return found
