"""The nodes at which a walk begins and ends."""

import math
from typing import NamedTuple

from ecs_tiles.jit.kernel import inline, kernel_for, subroutine
from ecs_tiles.jit.types import Ints2D, Slots
from ecs_tiles.navigation.clearance import Walker, find_bend, is_clear
from ecs_tiles.navigation.connectivity import Regions
from ecs_tiles.navigation.fixtures import NOBODY, Fixtures
from ecs_tiles.navigation.graph import Graph, Profile, is_open
from ecs_tiles.navigation.heading import Agent, Walkers, agent_of, point_of
from ecs_tiles.physics.boxes import (
    SMALLEST,
    Extent,
    at_node,
    extents,
    first_node,
    is_large,
    moved,
    nearest_node,
)
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.outlines import blocks
from ecs_tiles.physics.overlaps import overlaps_wall, way_out
from ecs_tiles.tilemap.axes import clamp, tile_under
from ecs_tiles.tilemap.forms import Shapes


class Planning(NamedTuple):
    """What the planning kernels all need."""

    ground: Ground
    fixtures: Fixtures
    walkers: Walkers
    graph: Graph
    regions: Regions
    ends: Ints2D
    """Room for the nodes of one goal."""


@subroutine
def start_node(planning: Planning, shapes: Shapes | None, me: Agent) -> tuple[int, int]:
    """The nearest open node that a unit can walk to, once out of any wall; or (-1, -1).

    Only from a nook between shapes, with no node in sight, may the way there have a bend.
    """
    ground, fixtures, graph = planning.ground, planning.fixtures, planning.graph
    x, y = (me.box_x, me.box_y) if me.pace else (moved(me.box_x, me.x), moved(me.box_y, me.y))
    if overlaps_wall(ground, shapes, x, y, me.walker.crossing):
        out_x, out_y = way_out(ground, shapes, x, y, me.walker.crossing, 0.0, 0.0)
        x, y = moved(x, out_x), moved(y, out_y)
    own_col, own_row = nearest_node(x), nearest_node(y)
    best_col, best_row, least = -1, -1, math.inf
    if is_open(graph, own_col, own_row) and shapes is None and not len(fixtures.at):
        return own_col, own_row
    for bends in range(1 if shapes is None or me.tiled else 2):
        reach = 2 if bends or len(fixtures.at) else 1
        for row in range(own_row - reach, own_row + reach + 1):
            for col in range(own_col - reach, own_col + reach + 1):
                to_x, to_y = point_of(me, col, row)
                gap = abs(to_x - x.position) + abs(to_y - y.position)
                if gap >= least or not is_open(graph, col, row):
                    continue
                if is_clear(ground, shapes, fixtures, me.walker, x, y, to_x, to_y) or (
                    bends and find_bend(ground, shapes, fixtures, me.walker, x, y, to_x, to_y)
                ):
                    best_col, best_row, least = col, row, gap
        if best_col >= 0:
            break
    return best_col, best_row


@subroutine
def end_nodes(
    planning: Planning, shapes: Shapes | None, x: Extent, y: Extent, crossing: int, target: int
) -> int:
    """List in `ends` the open nodes from which a box is at a goal, nearest first, and count them.

    The goal is the box's position. If that is a `target`, then beside it will do.
    """
    ground, fixtures, walkers, graph, _, found = planning
    count, col, row = 0, tile_under(x.axis, x.position), tile_under(y.axis, y.position)
    if not target:
        for place in range(4):
            wanted = (place & 1) <= first_node(x) and place >> 1 <= first_node(y)
            if wanted and is_open(graph, col + (place & 1), row + (place >> 1)):
                found[count, 0] = col + (place & 1)
                found[count, 1] = row + (place >> 1)
                count += 1
        return count

    # A point stands in for the box, to tell which side of a thin wall the target is on.
    point, walker = SMALLEST / 2, Walker(crossing, NOBODY, 0, 0)
    dot_x, dot_y = Extent(x.axis, x.position, point), Extent(y.axis, y.position, point)
    in_wall = overlaps_wall(ground, shapes, dot_x, dot_y, crossing)
    col, row = nearest_node(x), nearest_node(y)
    its_x, its_y = extents(ground, walkers, target, 0.0, 0.0)
    bulky = blocks(walkers, target) and (is_large(its_x) or is_large(its_y))
    reach_x, reach_y = x.half + its_x.half * bulky, y.half + its_y.half * bulky
    cols = int(min(reach_x / x.axis.tile, 64.0)) + 2
    rows = int(min(reach_y / y.axis.tile, 64.0)) + 2
    for ring in range(cols + rows + 1):
        for down in range(-min(ring, rows), min(ring, rows) + 1):
            for side in range(-1 if abs(down) < ring else 1, 2, 2):
                its_col, its_row = col + side * (ring - abs(down)), row + down
                to_x, to_y = at_node(x, its_col).position, at_node(y, its_row).position
                beyond = max(math.ceil((abs(to_x - x.position) - reach_x) / x.axis.tile), 0)
                beyond += max(math.ceil((abs(to_y - y.position) - reach_y) / y.axis.tile), 0)
                is_near = (beyond <= 1 or ring == 0) and count < len(found)
                if not (is_near and is_open(graph, its_col, its_row)):
                    continue
                if in_wall or is_clear(ground, shapes, fixtures, walker, dot_x, dot_y, to_x, to_y):
                    found[count, 0], found[count, 1], count = its_col, its_row, count + 1
                    if ring == 0:
                        return count
    return count


@kernel_for("paths")
def list_seeds(
    planning: Planning,
    shapes: Shapes | None,
    profile: Profile,
    goal: int,
    targets: Slots,
    seeds: Ints2D,
) -> int:
    """The nodes of a goal's cell or, if there are any, of some targets. Counts all, room or not."""
    ground, ends, total = planning.ground, planning.ends, 0
    for number in range(max(len(targets), 1)):
        target = targets[number] if len(targets) else 0
        x, y = goal_point(ground, planning.walkers, goal, target)
        box_x, box_y = Extent(ground.x, x, profile.half_x), Extent(ground.y, y, profile.half_y)
        count = end_nodes(planning, shapes, box_x, box_y, profile.crossing, target)
        for index in range(min(count, len(seeds) - total)):
            seed = seeds[total + index]
            seed[0], seed[1], seed[2] = ends[index, 0], ends[index, 1], number
        total += count
    return total


@inline
def goal_point(ground: Ground, walkers: Walkers, goal: int, target: int) -> tuple[float, float]:
    """The Position of a target or, for slot 0, of the goal's cell."""
    if target:
        position = walkers.position[target]
        return clamp(ground.x, position.x), clamp(ground.y, position.y)
    return goal % ground.y.stride * ground.x.tile, goal // ground.y.stride * ground.y.tile


@kernel_for("paths")
def route_ends(
    planning: Planning, shapes: Shapes | None, unit: int, target: int
) -> tuple[int, int, int, int]:
    """The columns and rows of the nodes at which a unit's Course would begin and end."""
    ground, walkers, ends = planning.ground, planning.walkers, planning.ends
    me, goal = agent_of(ground, walkers, unit, target), max(walkers.course[unit].goal, 0)
    col, row = start_node(planning, shapes, me)
    x, y = goal_point(ground, walkers, goal, target)
    box_x, box_y = moved(me.box_x, x), moved(me.box_y, y)
    if end_nodes(planning, shapes, box_x, box_y, me.walker.crossing, target):
        return col, row, ends[0, 0], ends[0, 1]
    return col, row, goal % ground.y.stride, goal // ground.y.stride
