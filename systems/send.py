"""SendSystem: walks units to the cells that they were sent to, and reports how that ended."""

from collections.abc import Sequence

import numpy as np

from ecs_tiles.components import Course, GridCell, Position, Sent
from ecs_tiles.ecs.access import Read
from ecs_tiles.ecs.dispatch import Events
from ecs_tiles.ecs.system import BuiltInSystem, Resources
from ecs_tiles.events import Arrived, SendFailed
from ecs_tiles.jit.kernel import kernel_for
from ecs_tiles.jit.types import Slots
from ecs_tiles.navigation.groups import Groups
from ecs_tiles.navigation.heading import Walkers, stop
from ecs_tiles.navigation.orders import (
    HELD_UP,
    NO_WAY,
    ORDER,
    THERE,
    Orders,
    count_groups,
    order_to_cell,
)
from ecs_tiles.navigation.steering import Steering
from ecs_tiles.physics.ground import Ground
from ecs_tiles.tilemap.axes import Cell, cell_under_feet

TRIES = 20
"""How many detours a blocked unit tries, without getting nearer, before it gives up."""
DEADLOCK = 30.0
"""An order is given up when none of the group has got anywhere for so many seconds."""


class SendSystem(BuiltInSystem):
    _runs_for = Sent

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._steering, self._sent = resources[Steering], self._entities.table(Sent)
        self._groups = Groups(self._entities, self._steering.planner)
        self._orders = resources.getter(Read[Sent])
        self._steering.set_off.append(self._walk)

    def _run(self, dt: float) -> None:
        self._walk(self._steering.slots(Sent), dt, self._steering.taken_over(Sent).tolist())

    def _walk(self, slots: Slots, dt: float, taken_over: Sequence[int] = ()) -> None:
        ground, walkers = self._resources[Ground], self._resources[Walkers]
        endings: list[Arrived | SendFailed] = [
            SendFailed(self._entities.ids.item(unit), self._sent.handles[unit].cell, "cancelled")
            for unit in taken_over
        ]
        give_orders(ground, self._orders(), slots, orders := np.empty(len(slots), ORDER))
        count_groups(orders)
        self._groups.settle(ground, walkers, orders, dt)
        if self._steering.carry_out(orders, dt):
            endings += self._end_orders(ground, walkers, orders)
        endings += self._end_deadlocks(walkers, orders, {ending.entity for ending in endings})
        # Handlers come last, since they may send units again, or despawn them.
        for ending in endings:
            self._entities.remove(ending.entity, Sent)
        for ending in sorted(endings, key=lambda ending: ending.entity):
            if self._entities.exists(ending.entity):
                self._resources[Events].emit(ending)

    def _end_orders(
        self, ground: Ground, walkers: Walkers, orders: Orders
    ) -> list[Arrived | SendFailed]:
        """Stop those who have arrived or given up, and give their events."""
        slots, outcomes = orders["unit"], orders["outcome"]
        yields_to = walkers.course["yields_to"][slots]
        yields = yields_to != 0
        yielding = dict(zip(yields_to[yields].tolist(), slots[yields].tolist(), strict=True))
        held_up = (outcomes == HELD_UP) & (walkers.course["tries"][slots] > 1)
        ends = (outcomes == THERE) | (outcomes == NO_WAY) | held_up
        reports = orders[["unit", "x", "y", "goal", "outcome"]][ends].tolist()
        endings, ended, nearest = list[Arrived | SendFailed](), [], dict[tuple[int, Cell], Cell]()
        for unit, x, y, goal, outcome in reports:
            if outcome == THERE:
                other = yielding.get(self._entities.ids.item(unit))
                if other and self._steering.detours.let_through(unit, other):
                    continue
                endings.append(self._arrive(ground, unit, x, y, goal))
            elif failure := self._give_up(unit, outcome, nearest):
                endings.append(failure)
            elif outcome != NO_WAY:
                continue
            ended.append(unit)
        stop_all(walkers, np.array(ended, np.int64))
        return endings

    def _end_deadlocks(self, walkers: Walkers, orders: Orders, ended: set[int]) -> list[SendFailed]:
        stuck = walkers.course["lingered"][orders["unit"]] > DEADLOCK
        if not stuck.any():
            return []
        units = orders["unit"][~np.isin(orders["goal"], orders["goal"][~stuck])]
        stop_all(walkers, units)
        return [
            SendFailed(entity, self._sent.handles[unit].cell, "blocked")
            for unit, entity in zip(units.tolist(), self._entities.ids[units].tolist(), strict=True)
            if entity not in ended
        ]

    def _arrive(self, ground: Ground, unit: int, x: float, y: float, goal: int) -> Arrived:
        """Rounding, or a Velocity that the game scaled, may have left it a little off."""
        position, cell = self._entities.table(Position).handles[unit], self._sent.handles[unit].cell
        if (position.x, position.y) != (x, y):
            position.x, position.y = x, y
        self._groups.note_arrival(unit, goal)
        on_goal = abs(x / ground.x.tile - cell[0]) <= 0.5 >= abs(y / ground.y.tile - cell[1])
        cell = cell if on_goal else cell_under_feet((ground.x, ground.y), x, y)
        return Arrived(self._entities.ids.item(unit), cell)

    def _give_up(
        self, unit: int, outcome: int, nearest: dict[tuple[int, Cell], Cell]
    ) -> SendFailed | None:
        """A unit with `Sent.nearest` gets a new goal instead. `nearest` caches those goals."""
        around, table = self._steering.around, self._entities.table
        entity = self._entities.ids.item(unit)
        sent = self._sent.handles[unit]
        here = around.node(unit)
        if outcome == NO_WAY and sent.nearest and here[0] >= 0:
            key = id(around.graph(unit)), sent.cell
            if key not in nearest:
                nearest[key] = around.way(unit, here, sent.cell, nearest=True)[-1]
            sent.cell = nearest[key]
            return None
        if outcome == NO_WAY:
            return SendFailed(entity, sent.cell, "unreachable")
        course = table(Course).handles[unit]
        blocker = self._entities.find(course.blocker, GridCell)
        occupied = blocker and (blocker.col, blocker.row) == sent.cell
        has_tried = occupied or course.tries > TRIES
        if sent.nearest and here != sent.cell and here[0] >= 0 and has_tried:
            sent.cell = here
        elif course.tries > TRIES and not self._groups.is_behind_its_own(unit):
            return SendFailed(entity, sent.cell, "blocked")
        return None


@kernel_for("on request")
def give_orders(ground: Ground, sent: Read[Sent], slots: Slots, orders: Orders) -> None:
    for index, slot in enumerate(slots):
        cell = sent[slot]["cell"]
        order_to_cell(ground, orders[index], slot, cell[0], cell[1], sent[slot].speed)


@kernel_for("on request")
def stop_all(walkers: Walkers, slots: Slots) -> None:
    for slot in slots:
        stop(walkers, slot)
