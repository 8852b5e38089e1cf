"""What a unit does at once when another is in its way: queue, step aside, or claim the way."""

from typing import Any

from ecs_tiles.jit.intrinsics import fmax, fmin, i64
from ecs_tiles.jit.kernel import inline
from ecs_tiles.navigation.corners import backs_out, give_berth, is_at_corner
from ecs_tiles.navigation.fixtures import BY_CELLS, BY_OUTLINE, Fixtures
from ecs_tiles.navigation.heading import Agent, Walkers, is_bulky, point_of
from ecs_tiles.navigation.right_of_way import back_off, claim_way
from ecs_tiles.navigation.side_steps import is_free, side_step
from ecs_tiles.physics.contacts import blocker_of
from ecs_tiles.physics.ground import Ground, held_by_another, on_map
from ecs_tiles.physics.movers import OUTLINE
from ecs_tiles.physics.outlines import gives_way
from ecs_tiles.tilemap.forms import Shapes

WAIT = 0.3
"""The seconds that a blocked unit waits before it searches for a detour."""
QUEUE_PATIENCE = 1.5
"""A queue counts as moving until it has stood for so many seconds."""
CROWD = 8
"""Units that share a goal go round each other within this many steps of it, and else queue."""
JAMMED = 30.0
"""After so many seconds, one of a group that is wedged in a crowd counts as blocked."""
LAG = 1 / 8
"""One in a queue counts as stalled for this share of a tick longer than the unit ahead.

Without it, units that wait for each other in a ring would never count as stalled.
"""


@inline
def note_hold_up(
    ground: Ground,
    shapes: Shapes | None,
    fixtures: Fixtures,
    walkers: Walkers,
    me: Agent,
    order: Any,
    x: float,
    y: float,
    dt: float,
) -> tuple[float, float]:
    """Update how long a unit has been blocked. Gives the Position to head for instead."""
    course, last = walkers.course[order.unit], walkers.last_move[order.unit]
    wish, velocity = walkers.steered[order.unit], walkers.velocity[order.unit]
    course.grouped = order.group > 1 and not order.target
    is_still = not (velocity.x or velocity.y or walkers.has_controlled[order.unit])
    if is_still and (wish.x or wish.y):
        return x, y  # The game is holding it, as in a stun. Controlled zeroes Velocity anyway.
    _note_progress(ground, course, me, order.speed, dt)
    if min(last.bump_x, last.bump_y) < 0:
        _note_blocker(ground, shapes, fixtures, walkers, me, order, x, y, dt)
    elif course.yields_to and abs(x - me.x) + abs(y - me.y) < 1e-6:
        course.waited += dt
    else:
        gets_on = headway(walkers, order.unit, dt) > 0.05
        course.blocker, course.queueing = 0, False
        course.stalled = 0.0 if gets_on else course.stalled + dt
        course.waited += dt * (course.stalled > (JAMMED if order.group > 1 else JAMMED / 10))
    if course.ceding > 0:
        course.queueing = True
        return back_off(ground, shapes, fixtures, walkers, me, dt)
    if course.aside >= 0 and not order.guided:
        (row, col), link = divmod(course.aside, ground.y.stride), walkers.link[order.unit]
        if max(abs(col - me.col), abs(row - me.row)) == 1 and on_map(ground, col, row):
            if col != me.col and row != me.row:  # It gets there by way of the cell that is free.
                by_row = is_free(ground, shapes, fixtures, me, link, me.col, me.row, col, me.row)
                col, row = (col, me.row) if by_row else (me.col, row)
            is_taken = held_by_another(ground, link, course.aside)
            if not (is_taken or held_by_another(ground, link, row * ground.y.stride + col)):
                return point_of(me, col, row)
        elif course.grouped and col == me.col and row == me.row and not course.direct:
            course.col = -1  # It plans afresh, or it would make for the lane that it has left.
    course.aside = -1
    by_outline = me.walker.meets == BY_OUTLINE
    if by_outline and is_at_corner(course, me, order) and backs_out(walkers, order.unit):
        # Chasers only stand, or those who press round their target would never be still.
        return (me.x, me.y) if order.target else (2 * me.x - x, 2 * me.y - y)
    if course.grouped and not (course.direct or order.guided) and gives_way(walkers, order.unit):
        is_pressed = course.stalled > 0 or headway(walkers, order.unit, dt) < 0.8
        if is_pressed and by_outline and not (me.tiled or course.detour):
            return give_berth(ground, shapes, fixtures, course, me, order.group, x, y)
    return x, y


@inline
def _note_progress(ground: Ground, course: Any, me: Agent, speed: float, dt: float) -> None:
    """Count `lingered`. It counts slower for a unit that takes over a second to cross a tile."""
    row, col = divmod(course.anchor, ground.y.stride)
    if course.anchor < 0 or max(abs(col - me.col), abs(row - me.row)) > 1:
        course.anchor, course.lingered = me.row * ground.y.stride + me.col, 0.0
    course.lingered += dt * fmin(speed / fmax(ground.x.tile, ground.y.tile), 1.0)


@inline
def headway(walkers: Walkers, unit: int, dt: float) -> float:
    """The share of its last step that a unit was able to take. 0 if it meant to stand."""
    last, wish = walkers.last_move[unit], walkers.steered[unit]
    made = (last.x - last.from_x) * wish.x + (last.y - last.from_y) * wish.y
    return float(made / ((wish.x * wish.x + wish.y * wish.y) * dt)) if made else 0.0


@inline
def _note_blocker(
    ground: Ground,
    shapes: Shapes | None,
    fixtures: Fixtures,
    walkers: Walkers,
    me: Agent,
    order: Any,
    x: float,
    y: float,
    dt: float,
) -> None:
    unit = order.unit
    course, last, wish = walkers.course[unit], walkers.last_move[unit], walkers.steered[unit]
    sideways = last.bump_x < 0 and (last.bump_y >= 0 or abs(wish.x) >= abs(wish.y))
    bump, blocker = i64(last.bump_x if sideways else last.bump_y), walkers.blocker[unit]
    other = blocker_of(ground, walkers, unit, bump, blocker.x if sideways else blocker.y)
    course.blocker, course.queueing = walkers.ids[other], False
    if other == order.target and other:
        course.waited, course.stalled, course.detour = 0.0, QUEUE_PATIENCE, False
        return

    if headway(walkers, unit, dt) > 0.25:
        course.stalled = 0.0
    else:
        course.waited, course.stalled = course.waited + dt, course.stalled + dt
        ahead = walkers.course[other]
        oncoming = walkers.steered[other].x * wish.x + walkers.steered[other].y * wish.y < 0
        under_way = walkers.has_course[other] and ahead.goal >= 0
        way = abs(order.x - me.x) / ground.x.tile + abs(order.y - me.y) / ground.y.tile
        if under_way and order.target and order.group > 1 and way > CROWD:
            course.queueing = True
        elif under_way and not (oncoming or ahead.yields_to):
            course.queueing = ahead.stalled < QUEUE_PATIENCE
            course.stalled = min(course.stalled, ahead.stalled + dt * LAG)
        in_one_queue = me.walker.meets == BY_CELLS and bump != OUTLINE and course.goal == ahead.goal
        if under_way and not (in_one_queue and course.ceding <= 0 and ahead.ceding <= 0):
            cell = walkers.link[other].low if bump == OUTLINE else -bump - 1
            claim_way(ground, walkers, me, order, other, cell)
    is_free_to_dodge = course.aside < 0 and not (course.detour or order.guided or course.ceding > 0)
    if me.walker.meets == BY_CELLS and not is_bulky(me) and is_free_to_dodge:
        course.aside = side_step(ground, shapes, fixtures, walkers, me, x, y, order.group)
