"""What a unit does at once when another is in its way: queue behind it, or step aside."""

from typing import Any

from ecs_tiles.ecs.ids import slot_of
from ecs_tiles.jit.intrinsics import fmax, fmin, i64
from ecs_tiles.jit.kernel import inline, subroutine
from ecs_tiles.navigation.clearance import is_clear
from ecs_tiles.navigation.fixtures import BY_CELLS, BY_OUTLINE, Fixtures
from ecs_tiles.navigation.graph import WAY_COL, WAY_ROW
from ecs_tiles.navigation.heading import Stance, Walkers, point_of
from ecs_tiles.physics.boxes import at_node, is_large
from ecs_tiles.physics.contacts import holder
from ecs_tiles.physics.ground import Ground, held_by_another, is_held, on_map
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
TURN = 0.5
"""Those who are wedged at a corner take turns of so many seconds to let the others by."""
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
    me: Stance,
    order: Any,
    x: float,
    y: float,
    dt: float,
) -> tuple[float, float]:
    """Keep a unit's count of its wait. Gives the Position to head for, in place of (x, y)."""
    course, last = walkers.course[order.unit], walkers.last_move[order.unit]
    wish, velocity = walkers.steered[order.unit], walkers.velocity[order.unit]
    if (wish.x or wish.y) and not (velocity.x or velocity.y):
        return x, y  # The game is holding it still, as in a stun.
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
    if course.aside >= 0 and not order.guided:
        (row, col), link = divmod(course.aside, ground.y.stride), walkers.link[order.unit]
        if max(abs(col - me.col), abs(row - me.row)) == 1 and on_map(ground, col, row):
            if col != me.col and row != me.row:  # It gets there by way of the cell that is free.
                by_row = _is_free(ground, shapes, fixtures, me, link, me.col, me.row, col, me.row)
                col, row = (col, me.row) if by_row else (me.col, row)
            if not (
                held_by_another(ground, link, course.aside)
                or held_by_another(ground, link, row * ground.y.stride + col)
            ):
                return point_of(me, col, row)
    course.aside = -1
    if me.walker.meets == BY_OUTLINE and _rests(walkers, me, order):
        return me.x, me.y
    return x, y


@inline
def _note_progress(ground: Ground, course: Any, me: Stance, speed: float, dt: float) -> None:
    """Time runs slower for a unit that would take over a second to cross a tile."""
    row, col = divmod(course.anchor, ground.y.stride)
    if course.anchor < 0 or max(abs(col - me.col), abs(row - me.row)) > 1:
        course.anchor, course.lingered = me.row * ground.y.stride + me.col, 0.0
    course.lingered += dt * fmin(speed / fmax(ground.x.tile, ground.y.tile), 1.0)


@inline
def _rests(walkers: Walkers, me: Stance, order: Any) -> bool:
    """Whether it is a unit's turn to stop pushing, so that another can get round a corner."""
    course = walkers.course[order.unit]
    at_corner = not (course.direct or order.guided) and course.steps > 0
    at_corner = at_corner and max(abs(course.col - me.col), abs(course.row - me.row)) <= 1
    if not (at_corner and course.lingered > 3 * TURN and gives_way(walkers, order.unit)):
        return False
    draw = walkers.ids[order.unit] % 1021 + int(course.lingered / TURN) % 1021 * 7919
    return bool(draw * draw * 40503 >> 12 & 1)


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
    me: Stance,
    order: Any,
    x: float,
    y: float,
    dt: float,
) -> None:
    unit = order.unit
    course, last, wish = walkers.course[unit], walkers.last_move[unit], walkers.steered[unit]
    sideways = last.bump_x < 0 and (last.bump_y >= 0 or abs(wish.x) >= abs(wish.y))
    bump, blocker = i64(last.bump_x if sideways else last.bump_y), walkers.blocker[unit]
    if bump == OUTLINE:
        other = slot_of(walkers.ids, blocker.x if sideways else blocker.y)
    else:
        other = holder(ground, walkers, -bump - 1, unit)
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
    small = not (is_large(me.box_x) or is_large(me.box_y))
    is_free_to_dodge = course.aside < 0 and not (course.detour or order.guided)
    if me.walker.meets == BY_CELLS and small and is_free_to_dodge:
        course.aside = _side_step(ground, shapes, fixtures, walkers, me, x, y, order.group > 1)


@inline
def _side_step(
    ground: Ground,
    shapes: Shapes | None,
    fixtures: Fixtures,
    walkers: Walkers,
    me: Stance,
    x: float,
    y: float,
    fans_out: bool,
) -> int:
    """The free cell beside a unit's own that is nearest to a Position, if it is nearer; or -1.

    One that `fans_out` may also take a cell at a corner of its own.
    """
    own_x, own_y = point_of(me, me.col, me.row)
    dx, dy, link = x - own_x, y - own_y, walkers.link[me.walker.slot]
    best, least = -1, dx * dx + dy * dy
    for way in range(8 if fans_out else 4):
        col, row = me.col + WAY_COL[way], me.row + WAY_ROW[way]
        left_x, left_y = dx - WAY_COL[way] * ground.x.tile, dy - WAY_ROW[way] * ground.y.tile
        # Of two that are as near, it takes the one to its right.
        left = left_x * left_x + left_y * left_y - (WAY_ROW[way] * dx - WAY_COL[way] * dy) / 64
        if (
            left < least
            and on_map(ground, col, row)
            and not is_held(ground, row * ground.y.stride + col)
            and _can_reach(ground, shapes, fixtures, me, link, col, row)
        ):
            best, least = row * ground.y.stride + col, left
    return best


@inline
def _can_reach(
    ground: Ground,
    shapes: Shapes | None,
    fixtures: Fixtures,
    me: Stance,
    link: Any,
    col: int,
    row: int,
) -> bool:
    """Whether a unit can get to a cell next to its own, by free cells, along one axis at a time."""
    for via_col, via_row in ((col, me.row), (me.col, row)):
        if (
            (via_col != me.col or via_row != me.row)
            and _is_free(ground, shapes, fixtures, me, link, me.col, me.row, via_col, via_row)
            and _is_free(ground, shapes, fixtures, me, link, via_col, via_row, col, row)
        ):
            return True
    return False


@subroutine
def _is_free(
    ground: Ground,
    shapes: Shapes | None,
    fixtures: Fixtures,
    me: Stance,
    link: Any,
    col: int,
    row: int,
    to_col: int,
    to_row: int,
) -> bool:
    cell = to_row * ground.y.stride + to_col
    if not on_map(ground, to_col, to_row) or held_by_another(ground, link, cell):
        return False
    box_x, box_y = at_node(me.box_x, col), at_node(me.box_y, row)
    x, y = point_of(me, to_col, to_row)
    return is_clear(ground, shapes, fixtures, me.walker, box_x, box_y, x, y)
