"""Planning a Course round walls: down a shared field, or by a search of the unit's own."""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np

from ecs_tiles.jit.intrinsics import fmin, i64
from ecs_tiles.jit.kernel import inline, kernel
from ecs_tiles.jit.types import ArrayOf, Floats2D, Int32s2D, Ints, Ints2D, Records, Slots, record
from ecs_tiles.navigation import flow_field as fields
from ecs_tiles.navigation.endpoints import end_nodes, start_node
from ecs_tiles.navigation.fixtures import NOBODY, Fixtures
from ecs_tiles.navigation.flow_field import FlowField
from ecs_tiles.navigation.following import PLAN_STEPS, step_code
from ecs_tiles.navigation.graph import WAY_COL, WAY_ROW, Graph, Sort
from ecs_tiles.navigation.heading import Walkers, stance
from ecs_tiles.navigation.orders import NO_WAY, WALKING, Orders
from ecs_tiles.navigation.regions import FIRST_EFFORT, Regions, find_region
from ecs_tiles.navigation.search import OUT_OF_ROOM, VISITS, Query, Workspace, search
from ecs_tiles.physics.boxes import CONTACT, Extent, is_large, moved, span
from ecs_tiles.physics.ground import Ground, cell_under
from ecs_tiles.tilemap.axes import clamp
from ecs_tiles.tilemap.forms import Shapes

REQUEST = record(
    ("crossing", np.int64),  # These four are the unit's `Sort`.
    ("meets", np.int64),
    ("half_x", np.float64),
    ("half_y", np.float64),
    ("field", np.int64),  # A goal's cell, or TARGET or AMONG plus a number; or ALONE or DETOUR.
    ("done", np.bool_),
)
"""What an order that lacks a plan needs. Those that need the same are planned together."""
Requests = Annotated[Records, ArrayOf(REQUEST)]
TARGET, AMONG, ALONE, DETOUR = (kind << 32 for kind in range(1, 5))

BY_GOAL = 0
"""In place of the number of all orders, it asks for a field for every goal."""
SMALLEST_GROUP, MOST_GROUPS = 4, 32
"""A goal gets a field if so many have it, and if they are at least one in so many of all."""
FAR, HASTE = 32, 1.1
"""Beyond so many tiles, a search saves most of its work by settling for a way this much longer."""
SEARCH_FEE = 256
"""What a search costs of a tick's allowance, besides the nodes that it visits."""


class Planning(NamedTuple):
    """What the planning kernels all need."""

    ground: Ground
    fixtures: Fixtures
    walkers: Walkers
    graph: Graph
    regions: Regions
    ends: Ints2D
    """Room for the nodes of one goal."""


@kernel
def describe_requests(
    ground: Ground,
    fixtures: Fixtures,
    walkers: Walkers,
    orders: Orders,
    everyone: int,
    shaped: bool,
    requests: Requests,
) -> None:
    for index in range(len(orders)):
        order, request = orders[index], requests[index]
        me = stance(ground, walkers, order.unit, 0)
        request.crossing, request.meets = (
            me.walker.crossing,
            me.walker.meets if len(fixtures.at) else NOBODY,
        )
        if request.meets and (is_large(me.box_x) or is_large(me.box_y)):
            for fixture in fixtures.units:  # An idle chaser must not plan round itself.
                request.meets *= fixture.slot != order.unit
        exact = shaped or request.meets != NOBODY
        request.half_x, request.half_y = (
            rounded_half(me.box_x, exact),
            rounded_half(me.box_y, exact),
        )
        shared = order.group >= SMALLEST_GROUP and order.group * MOST_GROUPS >= everyone
        goal = TARGET + order.target if order.target else i64(order.goal)
        request.field, request.done = (
            AMONG + order.among if order.among else goal if shared else ALONE,
            False,
        )
        if walkers.course[order.unit].detour and order.goal >= 0:
            request.field = DETOUR
        request.field = goal if everyone == BY_GOAL else request.field


@inline
def rounded_half(box: Extent, exact: bool) -> float:
    """Up to a whole pixel, or where all walls are whole cells to a whole tile."""
    tiles = span(box) * box.axis.tile / 2
    return fmin(math.ceil(fmin(2 * (box.half - CONTACT), 1e9)) / 2, tiles) if exact else tiles


@kernel
def take_alike(requests: Requests, start: int, taken: Ints) -> tuple[int, int]:
    """List the requests that are like the one at `start`. Gives their number, and the next to do."""
    first, count, onward = requests[start], 0, len(requests)
    for index in range(start, len(requests)):
        other = requests[index]
        same_size = (other.half_x == first.half_x) & (other.half_y == first.half_y)
        if (
            same_size
            & (other.crossing == first.crossing)
            & (other.meets == first.meets)
            & (other.field == first.field)
        ):
            other.done, taken[count], count = True, index, count + 1
        elif not other.done:
            onward = min(onward, index)
    return count, onward


@kernel
def list_seeds(
    planning: Planning, shapes: Shapes | None, sort: Sort, goal: int, targets: Slots, seeds: Ints2D
) -> int:
    """The nodes of a goal's cell or, if there are any, of some targets. Counts all, room or not."""
    ground, ends, total = planning.ground, planning.ends, 0
    for number in range(max(len(targets), 1)):
        target = targets[number] if len(targets) else 0
        x, y = goal_point(ground, planning.walkers, goal, target)
        box_x, box_y = Extent(ground.x, x, sort.half_x), Extent(ground.y, y, sort.half_y)
        count = end_nodes(
            ground,
            shapes,
            planning.fixtures,
            planning.graph,
            planning.walkers,
            box_x,
            box_y,
            sort.crossing,
            target,
            ends,
        )
        for index in range(min(count, len(seeds) - total)):
            seed = seeds[total + index]
            seed[0], seed[1], seed[2] = ends[index, 0], ends[index, 1], number
        total += count
    return total


@inline
def goal_point(ground: Ground, walkers: Walkers, goal: int, target: int) -> tuple[float, float]:
    """The Position of a target or, for slot 0, of the goal's cell."""
    if target:
        return clamp(ground.x, walkers.position[target].x), clamp(
            ground.y, walkers.position[target].y
        )
    return goal % ground.y.stride * ground.x.tile, goal // ground.y.stride * ground.y.tile


@kernel
def route_ends(
    planning: Planning, shapes: Shapes | None, unit: int, target: int
) -> tuple[int, int, int, int]:
    """The columns and rows of the nodes at which a unit's Course would begin and end."""
    ground, walkers, ends = planning.ground, planning.walkers, planning.ends
    me, goal = stance(ground, walkers, unit, target), max(walkers.course[unit].goal, 0)
    col, row = start_node(ground, shapes, planning.fixtures, planning.graph, me)
    x, y = goal_point(ground, walkers, goal, target)
    box_x, box_y = moved(me.box_x, x), moved(me.box_y, y)
    if end_nodes(
        ground,
        shapes,
        planning.fixtures,
        planning.graph,
        walkers,
        box_x,
        box_y,
        me.walker.crossing,
        target,
        ends,
    ):
        return col, row, ends[0, 0], ends[0, 1]
    return col, row, goal % ground.y.stride, goal // ground.y.stride


@kernel
def plan_by_field(
    planning: Planning,
    shapes: Shapes | None,
    field: FlowField,
    targets: Slots,
    orders: Orders,
    taken: Ints,
) -> None:
    ground, graph, walkers = planning.ground, planning.graph, planning.walkers
    for index in taken:
        order = orders[index]
        me, course = (
            stance(ground, walkers, order.unit, i64(order.target)),
            walkers.course[order.unit],
        )
        col, row = start_node(ground, shapes, planning.fixtures, graph, me)
        cost = fields.cost_from(graph, planning.regions, field, col, row) if col >= 0 else 0
        order.outcome = WALKING if cost else NO_WAY
        if not cost:
            continue
        if order.among:
            order.target, order.among = targets[fields.goal_from(field, col, row)], 0
            order.x, order.y = goal_point(ground, walkers, 0, i64(order.target))
            order.goal = cell_under(ground, order.x, order.y)
        begin_plan(course, order, col, row, (cost + fields.STRAIGHT // 2) // fields.STRAIGHT)
        goal_row, goal_col, count = order.goal // ground.y.stride, order.goal % ground.y.stride, 0
        way = fields.way_down(graph, field, col, row, goal_col, goal_row)
        while way >= 0 and count < PLAN_STEPS - 1:
            count = add_step(course, count, WAY_COL[way], WAY_ROW[way], me.tiled)
            col, row = col + WAY_COL[way], row + WAY_ROW[way]
            way = fields.way_down(graph, field, col, row, goal_col, goal_row)
        course.complete = way < 0


@kernel
def plan_alone(
    planning: Planning,
    shapes: Shapes | None,
    space: Workspace,
    no_costs: Floats2D,
    no_avoid: Int32s2D,
    orders: Orders,
    taken: Ints,
    allowance: int,
) -> tuple[int, int]:
    """Gives how many were seen to before the search ran out of room, and the allowance left."""
    ground, graph, walkers, ends = planning.ground, planning.graph, planning.walkers, planning.ends
    for done in range(len(taken)):
        if allowance <= 0:
            break
        order, length = orders[taken[done]], -1
        me, course = (
            stance(ground, walkers, order.unit, i64(order.target)),
            walkers.course[order.unit],
        )
        col, row = start_node(ground, shapes, planning.fixtures, graph, me)
        x, y = moved(me.box_x, order.x), moved(me.box_y, order.y)
        count = end_nodes(
            ground,
            shapes,
            planning.fixtures,
            graph,
            walkers,
            x,
            y,
            me.walker.crossing,
            i64(order.target),
            ends,
        )
        for end in range(count if col >= 0 else 0):
            length = _search(
                planning,
                space,
                no_costs,
                no_avoid,
                col,
                row,
                ends[end, 0],
                ends[end, 1],
                not me.tiled,
            )
            if length == OUT_OF_ROOM:
                return done, allowance
            if length >= 0:
                break
        # What a failed search visits depends on the regions known, which must not bear on the game.
        allowance -= SEARCH_FEE + (space.counts[VISITS] if length >= 0 else 0)
        order.outcome = WALKING if length >= 0 else NO_WAY
        if length >= 0:
            begin_plan(course, order, col, row, length)
            for count in range(min(length, PLAN_STEPS)):
                node = space.path[length - 1 - count]
                add_step(course, count, node.col - col, node.row - row, False)
                col, row = i64(node.col), i64(node.row)
            course.complete = length <= PLAN_STEPS
    return len(taken), allowance


@inline
def _search(
    planning: Planning,
    space: Workspace,
    no_costs: Floats2D,
    no_avoid: Int32s2D,
    col: int,
    row: int,
    to_col: int,
    to_row: int,
    diagonal: bool,
) -> int:
    graph, numbers, effort = planning.graph, planning.regions.numbers, 4 * FIRST_EFFORT
    haste = HASTE if diagonal and max(abs(to_col - col), abs(to_row - row)) > FAR else 1.0
    while numbers[row, col] == numbers[to_row, to_col]:
        query = Query(col, row, to_col, to_row, diagonal, haste, False, 0, effort)
        length = search(query, graph, no_costs, no_avoid, space)
        if length >= 0 or length == OUT_OF_ROOM:
            return length
        find_region(graph, planning.regions, col, row, effort)
        if space.counts[VISITS] < effort:
            break
        find_region(graph, planning.regions, to_col, to_row, effort)
        effort *= 4
    return -1


@inline
def begin_plan(course: Any, order: Any, col: int, row: int, length: int) -> None:
    course.goal, course.col, course.row, course.steps = order.goal, col, row, 0
    course.direct, course.reviewed_at, order.steps = False, -1, 1 + length
    course.waited *= course.blocker != 0  # A wait for a plan is no hold-up.


@inline
def add_step(course: Any, count: int, across: int, down: int, tiled: bool) -> int:
    """Add to a plan of `count` steps, and give their new number. Tile by tile, a diagonal is two."""
    if tiled and across and down:
        course.steps |= step_code(across, 0) << 4 * count
        across, count = 0, count + 1
    course.steps |= step_code(across, down) << 4 * count
    return count + 1
