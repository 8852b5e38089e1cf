"""Chasers: whom each is after."""

from typing import Any, NamedTuple

from ecs_tiles.components import Chase, Patrol, Position, Wander
from ecs_tiles.ecs.access import Has, Write
from ecs_tiles.ecs.ids import slot_of
from ecs_tiles.jit.intrinsics import i64
from ecs_tiles.jit.kernel import inline, kernel_for
from ecs_tiles.jit.types import Slots
from ecs_tiles.navigation.endpoints import goal_point
from ecs_tiles.navigation.heading import Walkers, drive, stop
from ecs_tiles.navigation.orders import NO_WAY, UNPLANNED, WALKING, Orders
from ecs_tiles.navigation.targets import TargetLists
from ecs_tiles.physics.ground import Ground, cell_under

FEW_TARGETS = 16
"""Up to this many targets, a chaser checks that one is in sight before it looks for a way."""
RETRY = 0.1
"""The seconds before a chaser that found no path looks again."""


class Chasers(NamedTuple):
    chase: Write[Chase]
    has_position: Has[Position]
    has_patrol: Has[Patrol]
    has_wander: Has[Wander]


@kernel_for("paths")
def give_orders(
    ground: Ground,
    walkers: Walkers,
    chasers: Chasers,
    slots: Slots,
    lists: TargetLists,
    orders: Orders,
    dt: float,
) -> int:
    """Write an order for each chaser that may have a target, and count them. The rest are idle."""
    count, shared, only, among, found = 0, -1, 0, 0, 0
    for unit in slots:
        chase = chasers.chase[unit]
        if chase.shared != shared:
            shared, wanted = i64(chase.shared), lists.wanted[chase.shared]
            among = -wanted if wanted < 0 else 0
            size = lists.starts[among + 1] - lists.starts[among]
            if wanted >= 0:
                only = slot_of(walkers.ids, wanted)
            else:
                only = lists.slots[lists.starts[among]] if size == 1 else 0
            only, among, found = only * chasers.has_position[only], among * (size > 1), 0
        targets = lists.slots[lists.starts[among] : lists.starts[among + 1]]
        if among and walkers.ids[found] != chase.quarry:
            found = _find(walkers, targets, chase.quarry)
        target = found if among else only
        if chase.quarry != walkers.ids[target] or not target:
            chase.quarry = 0
        chase.retry_in = max(chase.retry_in - dt, 0.0)
        if not chase.quarry:
            if among:
                seen = _any_in_sight(ground, walkers, unit, chase, targets)
            else:
                seen = in_sight(ground, walkers, unit, chase, target)
            if chase.retry_in or not seen or not (among or target) or target == unit:
                _be_idle(walkers, chasers, unit)
                continue
            course = walkers.course[unit]
            course.goal, course.col, course.detour = -1, -1, False
            course.yields_to = course.tries = 0
        order, count = orders[count], count + 1
        order.unit, order.speed, order.target, order.among = unit, chase.speed, target, among
        order.x, order.y = goal_point(ground, walkers, 0, target)
        order.goal = cell_under(ground, order.x, order.y) if target else -1
        order.steps, order.guided, order.outcome = 0, False, WALKING
    return count


@kernel_for("paths")
def note_quarries(ground: Ground, walkers: Walkers, chasers: Chasers, orders: Orders) -> None:
    """After the orders are carried out: a chase is on if there is a way and it began in sight."""
    for index in range(len(orders)):
        order = orders[index]
        unit, target, chase = order.unit, i64(order.target), chasers.chase[order.unit]
        if order.outcome == UNPLANNED and chase.quarry:
            drive(walkers, unit, 0.0, 0.0)
        elif order.outcome == UNPLANNED:
            _be_idle(walkers, chasers, unit)
        elif order.outcome == NO_WAY or order.steps:
            is_on = order.outcome != NO_WAY and target != unit
            if is_on and in_sight(ground, walkers, unit, chase, target):
                chase.lead = order.steps
            else:  # A way round a wall may lead out of sight.
                is_on = is_on and chase.quarry != 0 and order.steps <= chase.lead + 1
            if is_on:
                chase.quarry = walkers.ids[target]
            else:
                chase.quarry, chase.retry_in = 0, RETRY
                _be_idle(walkers, chasers, unit)


@inline
def _be_idle(walkers: Walkers, chasers: Chasers, unit: int) -> None:
    if not (chasers.has_patrol[unit] or chasers.has_wander[unit]):
        stop(walkers, unit)


@inline
def _find(walkers: Walkers, slots: Slots, entity: int) -> int:
    """An entity's slot if it is among these, or else 0."""
    low, high = 0, len(slots)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if walkers.ids[slots[middle]] < entity else (low, middle)
    return i64(slots[low]) if low < len(slots) and walkers.ids[slots[low]] == entity else 0


@inline
def in_sight(ground: Ground, walkers: Walkers, unit: int, chase: Any, target: int) -> bool:
    x, y = goal_point(ground, walkers, 0, unit)
    its_x, its_y = goal_point(ground, walkers, 0, target)
    dx, dy = its_x - x, its_y - y
    return bool(chase.sight <= 0 or dx * dx + dy * dy <= chase.sight * chase.sight)


@inline
def _any_in_sight(ground: Ground, walkers: Walkers, unit: int, chase: Any, targets: Slots) -> bool:
    seen, left = len(targets) > FEW_TARGETS, len(targets)
    while left and not seen:
        left -= 1
        seen = in_sight(ground, walkers, unit, chase, targets[left])
    return seen
