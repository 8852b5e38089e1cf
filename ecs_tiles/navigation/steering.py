"""What the behaviour systems share: whose turn it is to steer a unit, and carrying out orders."""

from typing import Any

import numpy as np

from ecs_tiles.components import (
    Chase,
    Controlled,
    Course,
    Patrol,
    Position,
    Sent,
    Steered,
    Velocity,
    Wander,
)
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.hooks import Relocation
from ecs_tiles.ecs.system import Resources
from ecs_tiles.input import Input
from ecs_tiles.jit.types import Ints2D, Slots
from ecs_tiles.navigation.following import HELD_UP, NO_WAY, ORDER, UNPLANNED, WAIT, Orders, follow
from ecs_tiles.navigation.heading import Walkers
from ecs_tiles.navigation.paths import Pathfinder
from ecs_tiles.navigation.planning import Planner
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.placement import Placement

BEHAVIOURS = Sent, Chase, Patrol, Wander
"""Highest priority first. The player's keys override them all."""
PLANS = 64
"""How many paths a system plans in a tick, plus one for every 256 of its units.
The rest wait their turn, so that sending off an army does not freeze the game."""


class Steering:
    def __init__(self, resources: Resources) -> None:
        self.entities, self._input = resources[Entities], resources[Input]
        self.planner = Planner(resources[Placement], resources.getter(Pathfinder))
        self._ground, self._walkers = resources.getter(Ground), resources.getter(Walkers)
        self.entities.hooks.relocated.append(self._on_relocated)

    def _on_relocated(self, slots: Slots, cause: Relocation) -> None:
        """Drop plans after a door or a reload. After a teleport, a unit replans by itself."""
        if cause in ("door", "reload"):
            entities, wanders = self.entities, self.entities.table(Wander).records
            entities.table(Course).reset(slots)
            wanders["goal"][slots] = Wander().goal
            if cause == "door":  # These are places on the map that it has left.
                wanders["home"][slots] = Wander().home
                for entity in entities.ids[slots[entities.table(Sent).has[slots]]].tolist():
                    entities.remove(entity, Sent)

    def slots(self, kind: type[Any]) -> Slots:
        """The units that a behaviour steers now: those with nothing of higher priority active."""
        entities, stronger = self.entities, BEHAVIOURS[: BEHAVIOURS.index(kind)]
        parts = kind, Position, Velocity, Steered, *([] if kind is Wander else [Course])
        slots = entities.slots(*parts, without=[other for other in stronger if other is not Chase])
        chases = entities.table(Chase)
        if Chase in stronger and chases.size and len(entities.slots(kind, Chase)):
            slots = slots[~chases.has[slots] | (chases.records["quarry"][slots] == 0)]
        if len(taken := self.taken_over(kind)):
            slots = np.setdiff1d(slots, taken, assume_unique=True)
        return slots

    def taken_over(self, kind: type[Any]) -> Slots:
        """The units with a behaviour that the player is steering."""
        slots = self.entities.slots(kind, Controlled)
        return slots if len(slots) and any(self._input.direction()) else slots[:0]

    def orders(self, slots: Slots, cells: Ints2D, speeds: Any) -> Orders:
        """Orders for units to walk to the middle of `(col, row)` cells."""
        orders = np.zeros(len(slots), ORDER)
        orders["unit"], orders["speed"] = slots, speeds
        orders["col"], orders["row"] = cells.T
        return orders

    def carry_out(self, orders: Orders, dt: float, searches: int = 32) -> bool:
        """Steer the units for a tick, and tell whether any has an outcome other than WALKING.

        At most `searches` blocked units search for a detour, the longest waiting first.
        """
        ground, walkers = self._ground(), self._walkers()
        courses = walkers.course
        if not follow(ground, walkers, orders, dt):
            return False
        self.planner.refresh()
        outcomes, units = orders["outcome"], orders["unit"]
        if len(unplanned := np.flatnonzero(outcomes == UNPLANNED)):
            waits = courses["waited"][units[unplanned]]
            unplanned = unplanned[np.argsort(-waits, kind="stable")[: PLANS + len(orders) // 256]]
            found = np.array([self.planner.plan(unit) for unit in units[unplanned].tolist()])
            planned = orders[unplanned[found]]
            follow(ground, walkers, planned, dt)
            outcomes[unplanned] = NO_WAY
            outcomes[unplanned[found]] = planned["outcome"]
        held_up = units[outcomes == HELD_UP]
        waits = courses["waited"][held_up]
        for _ in range(min(searches, len(held_up))):
            longest = waits.argmax()
            waits[longest] = 0.0
            if courses["waited"][held_up[longest]] >= WAIT:
                self.planner.unblock(int(held_up[longest]))
        return True

    def stop(self, slots: Slots) -> None:
        """Zero the units' Velocity, and clear the goal of their Course."""
        walkers = self._walkers()
        for records in walkers.velocity, walkers.steered:
            records["x"][slots] = records["y"][slots] = 0.0
        walkers.course["goal"][slots] = -1
