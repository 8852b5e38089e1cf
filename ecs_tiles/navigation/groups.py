"""Groups: the sent units that share a goal, and those of them who have arrived."""

import numpy as np

from ecs_tiles.components import Course, Sent
from ecs_tiles.ecs.access import Access
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.navigation.arrivals import Arrivals, list_arrived, list_settling
from ecs_tiles.navigation.flow_field import FlowField
from ecs_tiles.navigation.heading import Walkers
from ecs_tiles.navigation.orders import Orders, rows_of
from ecs_tiles.navigation.planner import Planner
from ecs_tiles.navigation.requests import BY_GOAL
from ecs_tiles.navigation.settling import Seating, settle
from ecs_tiles.physics.ground import Ground


class Groups:
    def __init__(self, entities: Entities, planner: Planner) -> None:
        self._entities, self._planner = entities, planner
        self._arrivals = Access(entities, Arrivals)
        self._seating: Seating | None = None

    def note_arrival(self, unit: int, goal: int) -> None:
        self._arrivals().arrival["goal"][unit] = goal + 1

    def is_behind_its_own(self, unit: int) -> bool:
        """Whether a unit is held up by one that has the same goal, or has arrived there."""
        courses = self._entities.table(Course).records
        other = self._entities.slot_of.get(courses["blocker"].item(unit), 0)
        goal, arrived_at = courses["goal"][unit], self._arrivals().arrival["goal"][other] - 1
        is_sent = self._entities.table(Sent).has[other]
        return bool(other and goal == (courses["goal"][other] if is_sent else arrived_at))

    def settle(self, ground: Ground, walkers: Walkers, orders: Orders, dt: float) -> None:
        """Take over the orders of those who have come to where their group is gathering."""
        arrivals, goals = self._arrivals(), np.empty(self._entities.end, np.int64)
        goals = goals[: list_arrived(walkers, arrivals, goals)]
        goals.sort()
        near = np.empty(len(orders), np.int64)
        if not len(near := near[: list_settling(ground, walkers, arrivals, orders, goals, near)]):
            return
        for profile, goal, taken in self._planner.batches(rows_of(orders, near), BY_GOAL):
            planning, terrain = self._planner.planning(profile)
            field = self._planner.field(planning, terrain, profile, goal)
            shape = terrain.graph.blocked.shape
            if self._seating is None or self._seating.ranks.shape != shape:
                ranks = np.zeros(shape, np.int32)
                nodes = np.empty(ranks.size, np.int64)
                self._seating = Seating(ranks, nodes, FlowField.over(terrain.graph))
            first, last = goals.searchsorted([goal + 1, goal + 2]).tolist()
            settle(planning, arrivals, field, self._seating, orders, near[taken], last - first, dt)
