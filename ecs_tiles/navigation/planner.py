"""Planner: gives plans to the orders that lack one, as many at once as need the same."""

from collections.abc import Callable, Iterator

import numpy as np

from ecs_tiles.jit.types import Ints, Slots
from ecs_tiles.navigation.endpoints import Planning, list_seeds
from ecs_tiles.navigation.flow_field import FlowField
from ecs_tiles.navigation.graph import Profile
from ecs_tiles.navigation.graphs import Graphs, Terrain
from ecs_tiles.navigation.heading import Walkers
from ecs_tiles.navigation.landmarks import place_landmarks
from ecs_tiles.navigation.orders import Orders
from ecs_tiles.navigation.paths import NO_AVOID, NO_COSTS, Pathfinder
from ecs_tiles.navigation.plans import plan_alone, plan_by_field
from ecs_tiles.navigation.requests import (
    ALONE,
    AMONG,
    DETOUR,
    REQUEST,
    TARGET,
    describe_requests,
    take_alike,
)
from ecs_tiles.navigation.search import OUT_OF_ROOM
from ecs_tiles.physics.ground import Ground

ALLOWANCE = 40_000
"""The nodes that the searches of one system may visit in a tick. Other units wait their turn."""
NO_TARGETS = np.zeros(0, np.int64)


class Planner:
    def __init__(
        self,
        graphs: Graphs,
        ground: Callable[[], Ground],
        walkers: Callable[[], Walkers],
        paths: Callable[[], Pathfinder],
    ) -> None:
        self.graphs, self.paths = graphs, paths
        self._ground, self._walkers = ground, walkers
        self._ends, self._seeds = np.zeros((1024, 2), np.int64), np.zeros((64, 3), np.int64)

    def plan(
        self, orders: Orders, everyone: int, targets_among: Callable[[int], Slots] | None
    ) -> Ints:
        """Plan the orders, and set their outcomes. Gives the indexes of those left to `Detours`."""
        allowance, shapes, detours = ALLOWANCE, self.graphs.shapes(), [NO_TARGETS]
        for profile, key, taken in self.batches(orders, everyone):
            if key == DETOUR:
                detours.append(taken.copy())
                continue
            planning, terrain = self.planning(profile)
            if key == ALONE:
                allowance = self._plan_alone(planning, orders, taken, allowance)
            else:
                if key >= AMONG and targets_among:
                    targets = targets_among(key - AMONG)
                else:
                    targets = np.array([key - TARGET]) if key >= TARGET else NO_TARGETS
                field = self.field(planning, terrain, profile, key, targets)
                plan_by_field(planning, shapes, field, targets, orders, taken)
        return np.concatenate(detours)

    def _plan_alone(self, planning: Planning, orders: Orders, taken: Ints, allowance: int) -> int:
        shapes, lacking = self.graphs.shapes(), 0
        while True:
            space = self.paths().workspace(larger=lacking == OUT_OF_ROOM)
            done, allowance, lacking = plan_alone(
                planning, shapes, space, NO_COSTS, NO_AVOID, orders, taken, allowance
            )
            if not len(taken := taken[done:]):
                return allowance
            if lacking != OUT_OF_ROOM:
                place_landmarks(planning.graph, planning.regions, lacking)

    def batches(self, orders: Orders, everyone: int) -> Iterator[tuple[Profile, int, Ints]]:
        """The indexes of each set of orders whose requests have the same profile and `field`."""
        requests, taken = np.empty(len(orders), REQUEST), np.empty(len(orders), np.int64)
        shaped, start = self.graphs.shapes() is not None, 0
        tables = self._ground(), self.graphs.fixtures(), self._walkers()
        describe_requests(*tables, orders, everyone, shaped, requests)
        while start < len(orders):
            *profile, key, _ = requests.item(start)
            count, start = take_alike(requests, start, taken)
            yield Profile(*profile), key, taken[:count]

    def planning(self, profile: Profile) -> tuple[Planning, Terrain]:
        terrain = self.graphs.terrain(profile)
        parts = self._ground(), self.graphs.fixtures(), self._walkers()
        return Planning(*parts, terrain.graph, terrain.regions, self._ends), terrain

    def field(
        self,
        planning: Planning,
        terrain: Terrain,
        profile: Profile,
        key: int,
        targets: Slots = NO_TARGETS,
    ) -> FlowField:
        """The field to some targets or, with none, to the cell that `key` is the index of."""
        shapes = self.graphs.shapes()
        count = list_seeds(planning, shapes, profile, key, targets, self._seeds)
        if count > len(self._seeds):
            self._seeds = np.zeros((2 * count, 3), np.int64)
            list_seeds(planning, shapes, profile, key, targets, self._seeds)
        return self.graphs.field(profile, terrain, key, self._seeds[:count])
