"""A group settling round its goal, once the first has got there.

Its *seats* are the nodes nearest the goal, leaving out gaps and all that lies behind them while
there is other room. Bodies with a mass press on until they are among the first seats. `cell` bodies
cannot shove, so those on seats make room for the rest by moving on, and close ranks at the end.
"""

import math
from typing import Any, NamedTuple

from ecs_tiles.jit.intrinsics import fmax, i64
from ecs_tiles.jit.kernel import inline, kernel_for
from ecs_tiles.jit.types import Int32s2D, Ints
from ecs_tiles.navigation import flow_field as fields
from ecs_tiles.navigation.arrivals import APPROACH, Arrivals, touches_arrival
from ecs_tiles.navigation.endpoints import Planning
from ecs_tiles.navigation.fixtures import BY_CELLS
from ecs_tiles.navigation.flow_field import STRAIGHT, FlowField
from ecs_tiles.navigation.graph import WAY_COL, WAY_ROW, can_step, is_open
from ecs_tiles.navigation.heading import Agent, Walkers, agent_of, is_bulky, point_of
from ecs_tiles.navigation.orders import THERE, Orders
from ecs_tiles.navigation.seats import BEHIND_GAP, clear_seats, is_behind_gap, rank_seats
from ecs_tiles.physics.ground import Ground, held_by_another

SPARE = 1.3
"""The seats have this many times the area of the bodies."""
PATIENCE, IN_A_GAP = 2.0, 10.0
"""A unit that is stuck against arrived ones stops short after these seconds: longer in a gap."""
LANE = 3
"""While some are still to come through a gap, so many tiles before it are kept clear."""


class Stream(NamedTuple):
    """Where a group is coming from."""

    x: float
    y: float
    """The direction from the goal, or zeros if they come from all sides."""
    gap: float
    """The distance to the nearest of them who is in a gap or behind one."""


class Seating(NamedTuple):
    """Scratch arrays for `settle`."""

    ranks: Int32s2D
    nodes: Ints
    away: FlowField
    """The walk from those who are still to come."""


@kernel_for("on request")
def settle(
    planning: Planning,
    arrivals: Arrivals,
    field: FlowField,
    seating: Seating,
    orders: Orders,
    taken: Ints,
    settled: int,
    dt: float,
) -> None:
    """Guide those of one group and one profile who are on its seats, and mark who is THERE."""
    ground, graph, walkers, ranks = planning.ground, planning.graph, planning.walkers, seating.ranks
    first = agent_of(ground, walkers, orders[taken[0]].unit, 0)
    share = SPARE * 4 * first.box_x.half * first.box_y.half / (ground.x.tile * ground.y.tile)
    share = fmax(share, 1.15) if first.walker.meets == BY_CELLS else share
    wanted = int(min((settled + orders[taken[0]].group) * share, 1e9)) + 8
    listed = rank_seats(graph, field, wanted, ranks, seating.nodes)
    crowded = first.walker.meets == BY_CELLS and _spread_from_outsiders(
        planning, field, seating, orders, taken, listed
    )
    stream = _find_stream(ground, walkers, ranks, orders, taken)
    for index in taken:
        order = orders[index]
        me, course = agent_of(ground, walkers, order.unit, 0), walkers.course[order.unit]
        rank, there = ranks[me.row, me.col], False
        by_cells = me.walker.meets == BY_CELLS and not is_bulky(me)
        is_stuck = course.stalled > PATIENCE or course.lingered > 1.5 * PATIENCE
        if is_stuck and course.stalled <= IN_A_GAP and is_open(graph, me.col, me.row):
            fields.cost_from(graph, planning.regions, field, me.col, me.row)  # That spreads it.
            is_stuck = not (
                _in_lane(ground, stream, me, order)
                or is_behind_gap(graph, field, wanted, ranks, me.col, me.row)
            )
        if by_cells and rank > 0:
            there = _take_seat(planning, arrivals, seating, me, order, crowded)
        elif is_stuck:
            there = touches_arrival(ground, walkers, arrivals, me, order)
        elif not by_cells and (rank > 0 or (rank == 0 and course.direct)):
            # The last of a group take any seat. Those before fill them from the goal outward.
            is_late = order.group < 0.3 * settled + 8
            may_stay = 0 < rank <= (wanted if is_late else fmax((settled + 1) * share + 2, 5.0))
            there = _join(planning, arrivals, stream, me, order, settled, may_stay, is_late)
        if there:
            order.guided, order.outcome, order.x, order.y = True, THERE, me.x, me.y
    clear_seats(ranks, seating.nodes, listed)


@inline
def _find_stream(
    ground: Ground, walkers: Walkers, ranks: Int32s2D, orders: Orders, taken: Ints
) -> Stream:
    x = y = total = 0.0
    by_gap = Stream(0.0, 0.0, math.inf)
    for index in taken:
        order = orders[index]
        me = agent_of(ground, walkers, order.unit, 0)
        dx, dy = me.x - order.x, me.y - order.y
        distance = math.sqrt(dx * dx + dy * dy)
        x, y, total = x + dx, y + dy, total + distance
        if ranks[me.row, me.col] == BEHIND_GAP and 0 < distance < by_gap.gap:
            by_gap = Stream(dx / distance, dy / distance, distance)
    length = math.sqrt(x * x + y * y)
    if by_gap.gap == math.inf and length > total / 3:
        return Stream(x / length, y / length, math.inf)
    return by_gap


@inline
def _in_lane(ground: Ground, stream: Stream, me: Agent, order: Any) -> bool:
    upstream = (me.x - order.x) * stream.x + (me.y - order.y) * stream.y
    return bool(upstream > fmax(stream.gap - LANE * ground.x.tile, 0.0))


@inline
def _join(
    planning: Planning,
    arrivals: Arrivals,
    stream: Stream,
    me: Agent,
    order: Any,
    settled: int,
    may_stay: bool,
    is_late: bool,
) -> bool:
    """Whether a body that meets outlines has arrived. If not, it may be guided round the rest."""
    ground, walkers, course = planning.ground, planning.walkers, planning.walkers.course[order.unit]
    size, dx, dy = 2 * fmax(me.box_x.half, me.box_y.half), me.x - order.x, me.y - order.y
    distance, in_lane = math.sqrt(dx * dx + dy * dy), _in_lane(ground, stream, me, order)
    held_up = course.goal == order.goal and course.stalled > 0
    if distance < 1.2 * size and held_up and order.group > 1:
        return True  # Several are pushing for the goal, and none can get onto it.
    is_past = dx * stream.x + dy * stream.y < -distance / 2
    may_stop = (may_stay or is_past) and not in_lane
    if may_stop and touches_arrival(ground, walkers, arrivals, me, order):
        return True

    is_near = 0 < distance < size * (0.6 * math.sqrt(settled) + 6)
    has_to_move_on = in_lane or not (may_stay or is_past or (is_late and not held_up))
    if settled > 4 and is_near and has_to_move_on and (stream.x or stream.y):
        side = 1 if stream.x * dy - stream.y * dx > 0 else -1
        across, down = -dy * side - dx / 3, dx * side - dy / 3
        way = int(across < 0) if abs(across) > abs(down) else 2 + int(down < 0)
        if can_step(planning.graph, me.col, me.row, way):
            order.x, order.y, order.guided, course.col = me.x + across, me.y + down, True, -1
    return False


@inline
def _spread_from_outsiders(
    planning: Planning, field: FlowField, seating: Seating, orders: Orders, taken: Ints, listed: int
) -> bool:
    """Work out `away`, from those who are near the seats but not on them. False if none are."""
    ground, graph, walkers, furthest = planning.ground, planning.graph, planning.walkers, 0
    for index in range(listed):
        cost, col, row = fields.unpack(seating.nodes[index])
        furthest = cost if seating.ranks[row, col] > 0 else furthest
    fields.clear(seating.away)
    for index in taken:
        me = agent_of(ground, walkers, orders[index].unit, 0)
        is_coming = walkers.course[me.walker.slot].stalled < IN_A_GAP / 2
        if seating.ranks[me.row, me.col] <= 0 and is_coming and is_open(graph, me.col, me.row):
            cost = fields.cost_from(graph, planning.regions, field, me.col, me.row)
            if 0 < cost <= furthest + APPROACH * STRAIGHT:
                fields.seed(seating.away, me.col, me.row, 0)
    return bool(seating.away.progress[0, fields.SEEDS])


@inline
def _take_seat(
    planning: Planning, arrivals: Arrivals, seating: Seating, me: Agent, order: Any, crowded: bool
) -> bool:
    """Guide a `cell` body to a better seat beside its own, or onto its own. True if it stays."""
    ground, graph, walkers, ranks = planning.ground, planning.graph, planning.walkers, seating.ranks
    best_col, best_row, most = me.col, me.row, 0
    for way in range(-1, 4):
        col, row = (me.col + WAY_COL[way], me.row + WAY_ROW[way]) if way >= 0 else (me.col, me.row)
        if way < 0 or (can_step(graph, me.col, me.row, way) and ranks[row, col] > 0):
            merit = -i64(ranks[row, col])
            if crowded:
                merit = fields.cost_from(graph, planning.regions, seating.away, col, row)
            cell = row * ground.y.stride + col
            is_free = not held_by_another(ground, walkers.link[order.unit], cell)
            if way < 0 or (is_free and merit > most):
                best_col, best_row, most = col, row, merit
    x, y = point_of(me, best_col, best_row)
    course, is_goal = walkers.course[order.unit], order.goal == me.row * ground.y.stride + me.col
    course.col, course.waited, course.detour, course.yields_to = -1, 0.0, False, 0
    on_seat = abs(x - me.x) + abs(y - me.y) <= 1e-3
    stays = not crowded and (
        course.stalled > PATIENCE
        or (on_seat and (is_goal or touches_arrival(ground, walkers, arrivals, me, order)))
    )
    order.guided, order.x, order.y = True, x, y
    return stays
