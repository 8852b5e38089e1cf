"""Right of way, among bodies that cannot shove each other.

Where a group meets oncoming units, one side always has it. Where some with one goal are wedged at a
corner, it goes by turns. A unit that has it makes the one in its way back off, and that one does
the same to those behind it.
"""

from typing import Any

from ecs_tiles.ecs.ids import slot_of
from ecs_tiles.jit.intrinsics import fmax
from ecs_tiles.jit.kernel import inline, subroutine
from ecs_tiles.navigation.clearance import is_clear
from ecs_tiles.navigation.corners import TURN, has_the_turn, is_at_corner
from ecs_tiles.navigation.fixtures import BY_CELLS, Fixtures
from ecs_tiles.navigation.graph import WAY_COL, WAY_ROW
from ecs_tiles.navigation.heading import NEAR, Agent, Walkers, is_bulky, point_of
from ecs_tiles.physics.boxes import at_node
from ecs_tiles.physics.contacts import holder
from ecs_tiles.physics.ground import Ground, held_by_another, on_map
from ecs_tiles.physics.outlines import holds_cells
from ecs_tiles.tilemap.forms import Shapes

CEDING = 2.0
"""A unit that has backed off from an oncoming one waits so many seconds, for those who follow."""
CORNERED = 2.5
"""If it has been unable to move for so many seconds, the other makes room for it."""
BACKING = 0.15
"""One that meets by outlines backs off for so many seconds each time that it is in the way."""
SWERVE = 1.0
"""From an oncoming unit, it also goes so far to its right for each pixel back."""
TRIES = 3
"""Two lone units that meet by outlines try this many detours before one has to back off."""


@inline
def _outranks(one: Any, other: Any) -> bool:
    """A group goes before a lone unit. Otherwise the lower index of the goal does."""
    return bool(one.goal < other.goal if one.grouped == other.grouped else one.grouped)


@subroutine
def claim_way(
    ground: Ground, walkers: Walkers, me: Agent, order: Any, other: int, cell: int
) -> None:
    """A unit is stopped by another that is under way. Have one of them back off, if that is due.

    `cell` is the one that it could not enter, if they met by cells.
    """
    unit, ids = order.unit, walkers.ids
    mine, its = walkers.course[unit], walkers.course[other]
    wish, its_wish, place = walkers.steered[unit], walkers.steered[other], walkers.last_move[other]
    by_cells = me.walker.meets == BY_CELLS and holds_cells(walkers, other)
    is_coming = its_wish.x * (me.x - place.x) + its_wish.y * (me.y - place.y) > 0
    is_oncoming = is_coming and wish.x * its_wish.x + wish.y * its_wish.y < 0
    applies = mine.grouped or its.grouped or (not by_cells and max(mine.tries, its.tries) > TRIES)
    if mine.ceding > 0:
        if ids[other] != mine.cedes_to and (mine.stalled > TURN or not _outranks(its, mine)):
            _cede(its, mine.cedes_to, cell, fmax(mine.ceding, its.ceding))
    elif mine.goal == its.goal and its.ceding > TURN and by_cells:
        _cede(mine, its.cedes_to, -1, its.ceding - TURN)  # It would take the room that is needed.
    elif mine.goal == its.goal or (order.target != 0 and order.group > 1):
        is_wedged = is_coming and not by_cells and mine.stalled > TURN / 2 and its.ceding <= 0
        if is_wedged and is_at_corner(mine, me, order):
            loser, winner = (other, unit) if has_the_turn(walkers, unit) else (unit, other)
            _cede(walkers.course[loser], ids[winner], walkers.link[loser].low, TURN)
    elif applies and (its.ceding > 0 or is_oncoming):
        mine.queueing, mine.stalled = True, 0.0
        if its.ceding > 0 and its.stalled > CORNERED:
            its.ceding = its.stalled = 0.0
            _cede(mine, ids[other], walkers.link[unit].low, 2 * TURN)
        elif _outranks(mine, its):
            _cede(its, ids[unit], cell, CEDING)


@inline
def _cede(course: Any, entity: int, cell: int, seconds: float) -> None:
    course.aside = course.aside if course.ceding > 0 else -1
    course.ceding, course.cedes_to, course.vacates, course.backing = seconds, entity, cell, BACKING


@subroutine
def back_off(
    ground: Ground,
    shapes: Shapes | None,
    fixtures: Fixtures,
    walkers: Walkers,
    me: Agent,
    dt: float,
) -> tuple[float, float]:
    """Where a unit that is ceding the way heads for.

    All who cede to one unit go away from it, so none of them comes round to block another.
    """
    unit = me.walker.slot
    course, link = walkers.course[unit], walkers.link[unit]
    course.ceding, course.backing = fmax(course.ceding - dt, 0.0), fmax(course.backing - dt, 0.0)
    other = slot_of(walkers.ids, course.cedes_to)
    away_x, away_y = me.x - walkers.last_move[other].x, me.y - walkers.last_move[other].y
    by_cells = me.walker.meets == BY_CELLS and not is_bulky(me)
    if not (by_cells or me.tiled):
        if not (other and course.backing):
            return me.x, me.y
        swerve = SWERVE * (walkers.course[other].goal != course.goal)
        return me.x + away_x + away_y * swerve, me.y + away_y - away_x * swerve

    best_x, best_y = point_of(me, me.col, me.row)
    if course.aside >= 0 and not held_by_another(ground, link, course.aside):
        # It finishes a step, or it would hop to and fro at the edge between two cells.
        x, y = point_of(me, course.aside % ground.y.stride, course.aside // ground.y.stride)
        if abs(x - me.x) + abs(y - me.y) > NEAR:
            return x, y
    course.aside = -1
    box_x, box_y, most = at_node(me.box_x, me.col), at_node(me.box_y, me.row), 0
    for way in range(4 if other and link.low == course.vacates else 0):
        col, row = me.col + WAY_COL[way], me.row + WAY_ROW[way]
        gain = WAY_COL[way] * away_x / ground.x.tile + WAY_ROW[way] * away_y / ground.y.tile
        if gain < -0.5 or not on_map(ground, col, row):
            continue
        # A free cell is best, and of those one off the other's line.
        cell, (x, y) = row * ground.y.stride + col, point_of(me, col, row)
        merit = 4 + (gain < 0.5)
        if held_by_another(ground, link, cell):
            next_in_line = holder(ground, walkers, cell, unit)
            its = walkers.course[next_in_line]
            can_move = walkers.has_course[next_in_line] and its.goal >= 0 and next_in_line != other
            merit = (1 if _outranks(its, course) else 2 + (gain > 0.5)) if can_move else 0
        if merit > most and is_clear(ground, shapes, fixtures, me.walker, box_x, box_y, x, y):
            best_x, best_y, most, course.aside = x, y, merit, cell
    return best_x, best_y
