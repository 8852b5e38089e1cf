"""Who has arrived at a goal, and who is coming up to them."""

import math
from typing import Any, NamedTuple

from ecs_tiles.components import Sent
from ecs_tiles.ecs.access import Has, Write
from ecs_tiles.jit.intrinsics import fmax, i64
from ecs_tiles.jit.kernel import inline, kernel_for
from ecs_tiles.jit.types import Ints
from ecs_tiles.navigation.fixtures import BY_CELLS
from ecs_tiles.navigation.heading import Agent, Walkers, agent_of
from ecs_tiles.navigation.orders import Arrival, Orders
from ecs_tiles.physics.broad_phase import cells_between, first_unit, next_unit
from ecs_tiles.physics.contacts import holder
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.outlines import blocks, combined, outline_of, penetration

APPROACH = 6
"""Units that have found a place at the goal make room for others within this many tiles."""


class Arrivals(NamedTuple):
    has_sent: Has[Sent]
    arrival: Write[Arrival]


@kernel_for("on request")
def list_arrived(walkers: Walkers, arrivals: Arrivals, goals: Ints) -> int:
    """Forget the arrivals of those who have set off again, and list the goals of the rest."""
    count = 0
    for slot in range(len(goals)):
        if arrivals.arrival[slot].goal:
            velocity = walkers.velocity[slot]
            has_left = arrivals.has_sent[slot] or velocity.x != 0 or velocity.y != 0
            if has_left or not walkers.link[slot].registered:
                arrivals.arrival[slot].goal = 0
            else:
                goals[count], count = arrivals.arrival[slot].goal, count + 1
    return count


@kernel_for("on request")
def list_settling(
    ground: Ground, walkers: Walkers, arrivals: Arrivals, orders: Orders, goals: Ints, taken: Ints
) -> int:
    """List the orders of blocking bodies that are near a goal which they share with others.

    `goals` has the goal of each unit that has arrived, sorted.
    """
    count, goal, settled, occupied = 0, -1, 0, False
    for index in range(len(orders)):
        order = orders[index]
        if order.goal < 0 or not blocks(walkers, order.unit):
            continue
        if order.goal != goal:
            goal = i64(order.goal)
            settled = _count_below(goals, goal + 2) - _count_below(goals, goal + 1)
            contested = ground.held[goal] and settled + order.group > 1
            other = holder(ground, walkers, goal, 0) if contested else 0
            occupied = other != 0 and not arrivals.has_sent[other]
        me = agent_of(ground, walkers, order.unit, 0)
        size = 2 * fmax(me.box_x.half, me.box_y.half)
        tile = fmax(ground.x.tile, ground.y.tile)
        reach = (2 * APPROACH) * tile + 3 * fmax(size, tile) * math.sqrt(settled + order.group)
        is_near = abs(order.x - me.x) + abs(order.y - me.y) < reach
        if settled + order.group > 1 and is_near and (occupied or me.walker.meets != BY_CELLS):
            taken[count], count = index, count + 1
    return count


@inline
def _count_below(values: Ints, limit: int) -> int:
    low, high = 0, len(values)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if values[middle] < limit else (low, middle)
    return low


@inline
def touches_arrival(
    ground: Ground, walkers: Walkers, arrivals: Arrivals, me: Agent, order: Any
) -> bool:
    """Whether a unit is up against one that has arrived or stands on the goal, or beside it."""
    by_cells = me.walker.meets == BY_CELLS
    margin = fmax(ground.x.tile, ground.y.tile) if by_cells else 1.0
    far = 2 * fmax(me.box_x.half, me.box_y.half) + margin + ground.x.tile
    if by_cells and abs(order.x - me.x) / ground.x.tile + abs(order.y - me.y) / ground.y.tile < 1.5:
        return True
    block = cells_between(ground, me.x - far, me.y - far, me.x + far, me.y + far)
    at, own = first_unit(ground, walkers.link, block), outline_of(ground, walkers, order.unit)
    while at.slot:
        holds_goal = at.row * ground.y.stride + at.col == order.goal and blocks(walkers, at.slot)
        has_arrived = arrivals.arrival[at.slot].goal == order.goal + 1
        if has_arrived or (holds_goal and not arrivals.has_sent[at.slot]):
            its = walkers.last_move[at.slot]
            pair = combined(own, outline_of(ground, walkers, at.slot))
            dx, dy = its.x - me.x, its.y - me.y
            beside = abs(at.col - me.col) + abs(at.row - me.row) <= 1
            if (
                (by_cells and beside)
                or walkers.course[order.unit].blocker == walkers.ids[at.slot]
                or penetration(pair, dx, dy)[0] > -1.0
            ):
                return True
        at = next_unit(ground, walkers.link, block, at)
    return False
