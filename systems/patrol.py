"""PatrolSystem: walks units from waypoint to waypoint."""

from typing import Any

import numpy as np

from ecs_tiles.components import Course, Patrol
from ecs_tiles.ecs.access import Write
from ecs_tiles.ecs.changes import Changes
from ecs_tiles.ecs.hooks import Relocation
from ecs_tiles.ecs.system import BuiltInSystem, Resources
from ecs_tiles.errors import DataError
from ecs_tiles.formats.map_data import OBJECT_EDITS
from ecs_tiles.jit.types import Ints, Ints2D, Slots
from ecs_tiles.navigation.orders import HELD_UP, NO_WAY, THERE
from ecs_tiles.navigation.routes import waypoints
from ecs_tiles.navigation.steering import Steering
from ecs_tiles.physics.ground import Ground
from ecs_tiles.tilemap.axes import Cell
from ecs_tiles.tilemap.map import TileMap

TRIES = 8
"""How often a blocked unit looks for a way on before it skips the waypoint."""
PUZZLED = 0.5
"""The seconds that it stands on finding no way to a waypoint, which spaces out vain searches."""
STRANDED = -1
"""The `waypoint` of a unit that has come to a map which lacks its route. It stands still."""


class PatrolSystem(BuiltInSystem):
    _runs_for = Patrol

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._tiles, self._steering = resources[TileMap], resources[Steering]
        self._patrols = self._entities.table(Patrol)
        self._changes = Changes(self._patrols.shared.changes)
        self._edits = -1
        self._rounds: dict[object, list[Cell] | DataError] = {}
        self._cells: Ints2D = np.zeros((0, 2), np.int64)
        """Every route's waypoints, end to end."""
        self._starts: Ints = np.zeros(0, np.int64)
        self._lengths: Ints = np.zeros(0, np.int64)
        """By a Patrol's `shared`; -1 for a route that is not on this map."""
        self._entities.hooks.relocated.append(self._on_relocated)
        self._entities.hooks.map_changed.append(self._on_map_changed)

    def _run(self, dt: float, ground: Ground, patrols: Write[Patrol]) -> None:
        slots = self._steering.slots(Patrol)
        for slot in self._without_route(slots).tolist():
            if patrols["waypoint"][slot] != STRANDED:
                raise DataError(str(self._rounds[self._patrols.shared[slot]]))
        patrols["resting"][slots] = np.maximum(patrols["resting"][slots] - dt, 0.0)
        # Those who have reached a waypoint set off for the next in the same tick.
        if len(moving_on := self._walk(slots, dt)):
            self._walk(moving_on, dt)

    def _walk(self, slots: Slots, dt: float) -> Slots:
        """Steer units toward their waypoints, and give those that have moved on to the next."""
        steering, patrols = self._steering, self._patrols.records
        routes = patrols["shared"][slots]
        idle = (self._lengths[routes] <= 0) | (patrols["resting"][slots] > 0)
        if idle.any():
            steering.stop(slots[idle])
            slots, routes = slots[~idle], routes[~idle]
        lengths = self._lengths[routes]
        places = np.maximum(patrols["waypoint"][slots], 0) % lengths
        cells = self._cells.take(self._starts[routes] + places, axis=0)
        orders = steering.orders(slots, cells, patrols["speed"][slots])
        if not steering.carry_out(orders, dt):
            return slots[:0]
        outcomes, tries = orders["outcome"], self._entities.table(Course).records["tries"]
        there, lost = outcomes == THERE, outcomes == NO_WAY
        done = there | lost | ((outcomes == HELD_UP) & (tries[slots] > TRIES))
        patrols["waypoint"][slots[done]] = (places[done] + 1) % lengths[done]
        patrols["resting"][slots[there]] = patrols["pause"][slots[there]]
        patrols["resting"][slots[lost]] = PUZZLED
        return slots.compress(done)

    def _on_relocated(self, slots: Slots, cause: Relocation) -> None:
        if cause in ("door", "load"):
            self._strand(slots[self._patrols.has[slots]])

    def _on_map_changed(self) -> None:
        self._edits = -1
        self._strand(self._entities.slots(Patrol))

    def _strand(self, slots: Slots) -> None:
        self._patrols.records["waypoint"][self._without_route(slots)] = STRANDED

    def _without_route(self, slots: Slots) -> Slots:
        """Look up any new routes, and give those of `slots` whose route is not on this map."""
        if self._edits != OBJECT_EDITS[0]:
            self._edits, self._rounds, self._changes.seen = OBJECT_EDITS[0], {}, -1
        if self._changes.take():
            values, known = self._patrols.shared.values, self._rounds
            self._rounds = {v: known[v] if v in known else self._round(v) for v in values}
            rounds = [self._rounds[fields] for fields in values]
            self._lengths = np.array([len(r) if isinstance(r, list) else -1 for r in rounds], int)
            self._starts = np.cumsum(self._lengths.clip(0)) - self._lengths
            cells = [cell for cells in rounds if isinstance(cells, list) for cell in cells]
            self._cells = np.array(cells, np.int64).reshape(-1, 2)
        return slots.compress(self._lengths[self._patrols.records["shared"][slots]] < 0)

    def _round(self, fields: tuple[Any, ...] | None) -> list[Cell] | DataError:
        try:
            return waypoints(self._tiles, *fields) if fields else []
        except (TypeError, ValueError) as error:  # It is raised only if a unit has to walk it.
            return DataError(*getattr(error, "faults", [f"patrol.route: {error}."]))
