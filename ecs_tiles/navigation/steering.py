"""What the behaviour systems share: whose turn it is to steer a unit, and carrying out orders."""

from typing import Any

import numpy as np

from ecs_tiles.components import (
    Body,
    Chase,
    Controlled,
    Course,
    Patrol,
    Position,
    Sent,
    Steered,
    TileStep,
    Velocity,
    Wander,
)
from ecs_tiles.ecs.table import Records, Rows
from ecs_tiles.input import Input
from ecs_tiles.navigation.following import HELD_UP, NO_WAY, ORDER, UNPLANNED, WAIT, follow
from ecs_tiles.navigation.heading import Walkers
from ecs_tiles.navigation.paths import Pathfinder
from ecs_tiles.navigation.planning import Planner
from ecs_tiles.physics.placement import Placement

BEHAVIOURS = Sent, Chase, Patrol, Wander
"""Strongest first. The player's keys beat them all."""
PLANS = 64
"""How many ways round walls a system plans in a tick, and one more for every 256 of its units.
The rest wait their turn, so that sending off an army does not freeze the game."""


class Steering:
    def __init__(self, placement: Placement, paths: Pathfinder, input: Input) -> None:
        self.placement = placement
        self.entities = placement.entities
        self.planner = Planner(placement, paths)
        self._input = input
        self._courses = self.entities.table(Course)

    def rows(self, kind: type[Any]) -> Rows:
        """The units that a behaviour steers now, because nothing stronger does."""
        self.placement.update()
        entities, stronger = self.entities, BEHAVIOURS[: BEHAVIOURS.index(kind)]
        parts = kind, Position, Velocity, Steered, *([] if kind is Wander else [Course])
        rows = entities.rows(*parts, without=[other for other in stronger if other is not Chase])
        chases = entities.table(Chase)
        if Chase in stronger and chases.size and len(entities.rows(kind, Chase)):
            rows = rows[~chases.has[rows] | (chases.records["quarry"][rows] == 0)]
        if len(taken := self.taken_over(kind)):
            rows = np.setdiff1d(rows, taken, assume_unique=True)
        return rows

    def taken_over(self, kind: type[Any]) -> Rows:
        """The units with a behaviour that the player is steering."""
        rows = self.entities.rows(kind, Controlled)
        return rows if len(rows) and any(self._input.direction()) else rows[:0]

    def walkers(self) -> Walkers:
        """The arrays as they are now. Growing replaces them, so don't keep this."""
        table = self.entities.table
        return Walkers(
            self.entities.ids,
            table(Body).has,
            table(TileStep).has,
            table(Position).records,
            table(Velocity).records,
            table(Body).records,
            table(TileStep).records,
            self.placement.trails.records,
            table(Steered).records,
            self.placement.units().crossing,
        )

    def orders(self, rows: Rows, cells: Rows, speeds: Any) -> Records:
        """Orders for units to walk to the middle of `(col, row)` cells."""
        orders = np.zeros(len(rows), ORDER)
        orders["unit"], orders["speed"] = rows, speeds
        orders["col"], orders["row"] = cells.T
        return orders

    def carry_out(self, orders: Records, dt: float, searches: int = 32) -> bool:
        """Steer the units for a tick, and tell whether any has an outcome other than WALKING.

        Only so many `searches` are made for a way round other units, the longest wait first.
        """
        ground, courses = self.placement.ground, self._courses.records
        walkers = self.walkers()
        if not follow(ground, walkers, courses, orders, float(dt)):
            return False
        self.planner.forget_walls()
        outcomes, units = orders["outcome"], orders["unit"]
        if len(unplanned := np.flatnonzero(outcomes == UNPLANNED)):
            waits = courses["waited"][units[unplanned]]
            unplanned = unplanned[np.argsort(-waits, kind="stable")[: PLANS + len(orders) // 256]]
            found = np.array([self.planner.plan(unit) for unit in units[unplanned].tolist()])
            planned = orders[unplanned[found]]
            follow(ground, walkers, courses, planned, float(dt))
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

    def stop(self, rows: Rows) -> None:
        """Stand units still, and have them forget their way."""
        for kind in Velocity, Steered:
            records = self.entities.table(kind).records
            records["x"][rows] = records["y"][rows] = 0.0
        self._courses.records["goal"][rows] = -1
