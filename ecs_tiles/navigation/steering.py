"""What the behaviour systems share: whose turn it is to steer a unit, and carrying out orders."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ecs_tiles.components import (
    Chase,
    Claimed,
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
from ecs_tiles.ecs.hooks import Hook, Relocation
from ecs_tiles.ecs.system import Resources
from ecs_tiles.input import Input
from ecs_tiles.jit.types import Slots
from ecs_tiles.navigation.detours import Detours
from ecs_tiles.navigation.following import follow
from ecs_tiles.navigation.graphs import Graphs
from ecs_tiles.navigation.heading import Walkers
from ecs_tiles.navigation.orders import (
    HELD_UP,
    NO_WAY,
    UNPLANNED,
    WALKING,
    Orders,
    as_bytes,
    rows_of,
)
from ecs_tiles.navigation.paths import Pathfinder
from ecs_tiles.navigation.planner import Planner
from ecs_tiles.navigation.queueing import WAIT
from ecs_tiles.navigation.surroundings import Surroundings
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.placement import Placement
from ecs_tiles.tilemap.map import TileMap

BEHAVIOURS = Sent, Chase, Patrol, Wander
"""Highest priority first. The player's keys override them all. A unit that is `Claimed` ignores
the keys, and all but the `Sent` that its script gives it."""
DETOURS = 64
"""How many detours a system plans in a tick. The rest wait their turn."""


class Steering:
    def __init__(self, resources: Resources) -> None:
        self.entities, self._input = resources[Entities], resources[Input]
        self._ground, self._walkers = resources.getter(Ground), resources.getter(Walkers)
        self._graphs, placement = resources[Graphs], resources[Placement]
        paths = resources.getter(Pathfinder)
        self.planner = Planner(self._graphs, self._ground, self._walkers, paths)
        self.around = Surroundings(placement, self.planner)
        self.detours, self._tiles = Detours(placement, self.around), resources[TileMap]
        self.set_off: Hook[[Slots, float]] = Hook()
        """Steers units that were sent after their turn in this tick, so that they lose none."""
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
        rivals = [other for other in stronger if other is not Chase]
        slots = entities.slots(*parts, without=rivals and [*rivals, *self._claims()])
        chases = entities.table(Chase)
        if Chase in stronger and chases.size and len(entities.slots(kind, Chase)):
            slots = slots[~chases.has[slots] | (chases.records["quarry"][slots] == 0)]
        if len(taken := self.taken_over(kind)):
            slots = np.setdiff1d(slots, taken, assume_unique=True)
        return slots

    def taken_over(self, kind: type[Any]) -> Slots:
        """The units with a behaviour that the player is steering."""
        slots = self.entities.slots(kind, Controlled, without=self._claims())
        if not (len(slots) and any(self._input.direction())):
            return slots[:0]
        return slots.compress(self.entities.table(Controlled).records["enabled"][slots])

    def _claims(self) -> list[type[Any]]:
        """`[Claimed]`, or nothing in a world without scripts: asking would make it a table."""
        return [Claimed] if Claimed in self.entities.tables else []

    def carry_out(
        self,
        orders: Orders,
        dt: float,
        searches: int = 32,
        targets_among: Callable[[int], Slots] | None = None,
    ) -> bool:
        """Steer the units for a tick, and tell whether any has an outcome other than WALKING.

        At most `searches` blocked units search for a detour, the longest waiting first.
        """
        ground, walkers = self._ground(), self._walkers()
        surroundings = ground, self._graphs.shapes(), self._graphs.fixtures(), walkers
        if not follow(*surroundings, orders, dt):
            return False
        self.around.refresh()
        outcomes, units, courses = orders["outcome"], orders["unit"], walkers.course
        if len(unplanned := np.flatnonzero(outcomes == UNPLANNED)):
            unplanned = unplanned[np.argsort(-courses["waited"][units[unplanned]], kind="stable")]
            some = rows_of(orders, unplanned)
            for index in self.planner.plan(some, len(orders), targets_among)[:DETOURS].tolist():
                has_way = self.detours.plan(some["unit"].item(index))
                some["outcome"][index] = WALKING if has_way else NO_WAY
            follow(*surroundings, some, dt)
            as_bytes(orders)[unplanned] = as_bytes(some)
        if len(held_up := np.flatnonzero(outcomes == HELD_UP)):
            in_line = (orders["group"][held_up] > 1) & courses["queueing"][units[held_up]]
            held_up = units[held_up][~in_line]
            waits = courses["waited"][held_up]
            for _ in range(min(searches, len(held_up))):
                longest = waits.argmax()
                waits[longest] = 0.0
                if courses["waited"][held_up[longest]] >= WAIT:
                    self.detours.unblock(int(held_up[longest]))
        return True
