"""Planning a Course round walls: down a shared field, or by a search of the unit's own."""

from typing import Any

from ecs_tiles.jit.intrinsics import i64
from ecs_tiles.jit.kernel import inline, kernel_for
from ecs_tiles.jit.types import Floats2D, Int32s2D, Ints, Slots
from ecs_tiles.navigation import flow_field as fields
from ecs_tiles.navigation.connectivity import FIRST_EFFORT, find_region
from ecs_tiles.navigation.endpoints import Planning, end_nodes, goal_point, start_node
from ecs_tiles.navigation.flow_field import FlowField
from ecs_tiles.navigation.following import PLAN_STEPS
from ecs_tiles.navigation.graph import WAY_COL, WAY_ROW
from ecs_tiles.navigation.heading import agent_of, step_code
from ecs_tiles.navigation.orders import NO_WAY, WALKING, Orders
from ecs_tiles.navigation.search import OUT_OF_ROOM, VISITS, Query, Workspace, search
from ecs_tiles.physics.boxes import moved
from ecs_tiles.physics.ground import cell_under
from ecs_tiles.tilemap.forms import Shapes

FAR, HASTE = 32, 1.1
"""Beyond FAR tiles, A* weights its estimate by HASTE: far less work for a slightly longer path."""
WINDING_SHARE, WINDING_NODES = 16, 1024
"""A search that visits a sixteenth of the map, and at least 1,024 nodes, turns to landmarks."""
NO_LANDMARKS = -4
SEARCH_FEE = 256
"""What a search costs of a tick's allowance, besides the nodes that it visits."""


@kernel_for("paths")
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
        me = agent_of(ground, walkers, order.unit, i64(order.target))
        course = walkers.course[order.unit]
        col, row = start_node(planning, shapes, me)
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


@kernel_for("paths")
def plan_alone(
    planning: Planning,
    shapes: Shapes | None,
    space: Workspace,
    no_costs: Floats2D,
    no_avoid: Int32s2D,
    orders: Orders,
    taken: Ints,
    allowance: int,
) -> tuple[int, int, int]:
    """Run A* for each order. Gives how many are done, the allowance left, and why it stopped.

    That is OUT_OF_ROOM, or the index of a node whose region needs landmarks first.
    """
    ground, walkers, ends = planning.ground, planning.walkers, planning.ends
    for done in range(len(taken)):
        if allowance <= 0:
            break
        order, length = orders[taken[done]], -1
        me = agent_of(ground, walkers, order.unit, i64(order.target))
        course = walkers.course[order.unit]
        col, row = start_node(planning, shapes, me)
        x, y = moved(me.box_x, order.x), moved(me.box_y, order.y)
        count = end_nodes(planning, shapes, x, y, me.walker.crossing, i64(order.target))
        for end in range(count if col >= 0 else 0):
            trip = col, row, ends[end, 0], ends[end, 1]
            length = _search(planning, space, no_costs, no_avoid, trip, not me.tiled, course)
            if length == OUT_OF_ROOM:
                return done, allowance, OUT_OF_ROOM
            if length == NO_LANDMARKS:
                return done, allowance, row * ground.y.stride + col
            if length >= 0:
                break
        # A failed search costs only the fee: its visits depend on caches, and play must not.
        allowance -= SEARCH_FEE + (space.counts[VISITS] if length >= 0 else 0)
        order.outcome = WALKING if length >= 0 else NO_WAY
        if length >= 0:
            begin_plan(course, order, col, row, length)
            for count in range(min(length, PLAN_STEPS)):
                node = space.path[length - 1 - count]
                add_step(course, count, i64(node.col) - col, i64(node.row) - row, False)
                col, row = i64(node.col), i64(node.row)
            course.complete = length <= PLAN_STEPS
    return len(taken), allowance, 0


@inline
def _search(
    planning: Planning,
    space: Workspace,
    no_costs: Floats2D,
    no_avoid: Int32s2D,
    trip: tuple[int, int, int, int],
    diagonal: bool,
    course: Any,
) -> int:
    col, row, to_col, to_row = trip
    graph, (numbers, _, landmarks) = planning.graph, planning.regions
    too_much = max(numbers.size // WINDING_SHARE, WINDING_NODES)
    effort, far = min(4 * FIRST_EFFORT, too_much), max(abs(to_col - col), abs(to_row - row)) > FAR
    while numbers[row, col] == numbers[to_row, to_col]:
        guided = course.winding or effort > too_much
        if guided and not landmarks[row * numbers.shape[1] + col, 0]:
            return NO_LANDMARKS
        haste = HASTE if (diagonal and far) or guided else 1.0
        effort = numbers.size + 1 if guided else effort
        query = Query(col, row, to_col, to_row, diagonal, haste, False, 0, effort)
        length = search(query, graph, no_costs, no_avoid, landmarks[: numbers.size * guided], space)
        if length >= 0:
            course.winding = guided and length > FAR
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
    course.waited *= course.blocker != 0  # Waiting for a plan is not being blocked.


@inline
def add_step(course: Any, count: int, across: int, down: int, tiled: bool) -> int:
    """Add to a plan of `count` steps, and give the new count. Tile by tile, a diagonal is two."""
    if tiled and across and down:
        course.steps |= step_code(across, 0) << 4 * count
        across, count = 0, count + 1
    course.steps |= step_code(across, down) << 4 * count
    return count + 1
