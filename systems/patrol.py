"""PatrolSystem: walks units from waypoint to waypoint."""

from typing import Any, NamedTuple

import numpy as np

from ecs_tiles.components import Patrol
from ecs_tiles.ecs.access import Write
from ecs_tiles.ecs.changes import Changes
from ecs_tiles.ecs.hooks import Relocation
from ecs_tiles.ecs.system import BuiltInSystem, Resources
from ecs_tiles.errors import DataError
from ecs_tiles.formats.map_data import OBJECT_EDITS
from ecs_tiles.jit.kernel import kernel_for
from ecs_tiles.jit.types import Ints, Ints2D, Slots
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
from ecs_tiles.navigation.routes import waypoints
from ecs_tiles.navigation.steering import Steering
from ecs_tiles.physics.ground import Ground
from ecs_tiles.tilemap.axes import Cell
from ecs_tiles.tilemap.map import TileMap

TRIES = 8
"""How often a blocked unit looks for a way on before it skips the waypoint."""
RETRY_PAUSE = 0.5
"""The seconds that it waits after finding no way to a waypoint, to space out failing searches."""
STRANDED = -1
"""The `waypoint` of a unit that has come to a map which lacks its route. It stands still."""


class Routes(NamedTuple):
    cells: Ints2D
    """Every route's waypoints, end to end."""
    starts: Ints
    lengths: Ints
    """By a Patrol's `shared`; -1 for a route that is not on this map."""


class PatrolSystem(BuiltInSystem):
    _runs_for = Patrol

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._tiles, self._steering = resources[TileMap], resources[Steering]
        self._patrols = self._entities.table(Patrol)
        self._changes = Changes(self._patrols.shared.changes)
        self._edits = -1
        self._rounds: dict[object, list[Cell] | DataError] = {}
        self._routes = Routes(np.zeros((0, 2), np.int64), *np.zeros((2, 0), np.int64))
        self._entities.hooks.relocated.append(self._on_relocated)
        self._entities.hooks.map_changed.append(self._on_map_changed)

    def _run(self, dt: float, ground: Ground, walkers: Walkers, patrols: Write[Patrol]) -> None:
        slots = self._steering.slots(Patrol)
        self._look_up_routes()
        # Those who have reached a waypoint set off for the next in the same tick.
        if len(moving_on := self._walk(ground, walkers, patrols, slots, dt, dt)):
            self._walk(ground, walkers, patrols, moving_on, 0.0, dt)

    def _walk(
        self,
        ground: Ground,
        walkers: Walkers,
        patrols: Write[Patrol],
        slots: Slots,
        rested: float,
        dt: float,
    ) -> Slots:
        """Steer units toward their waypoints, and give those that have moved on to the next."""
        orders = np.empty(len(slots), ORDER)
        count = head_for_waypoints(ground, walkers, patrols, self._routes, slots, rested, orders)
        if count < 0:
            raise DataError(str(self._rounds[self._patrols.shared[-count]]))
        count_groups(orders := orders[:count])
        if not self._steering.carry_out(orders, dt):
            return slots[:0]
        moving_on = np.empty(count, np.int64)
        return moving_on[: move_on(walkers, patrols, self._routes, orders, moving_on)]

    def _on_relocated(self, slots: Slots, cause: Relocation) -> None:
        if cause in ("door", "load"):
            self._strand(slots[self._patrols.has[slots]])

    def _on_map_changed(self) -> None:
        self._edits = -1
        self._strand(self._entities.slots(Patrol))

    def _strand(self, slots: Slots) -> None:
        self._look_up_routes()
        records = self._patrols.records
        records["waypoint"][slots[self._routes.lengths[records["shared"][slots]] < 0]] = STRANDED

    def _look_up_routes(self) -> None:
        if self._edits != OBJECT_EDITS[0]:
            self._edits, self._rounds = OBJECT_EDITS[0], {}
            self._changes.reset()
        if self._changes.take():
            values, known = self._patrols.shared.values, self._rounds
            self._rounds = {v: known[v] if v in known else self._round(v) for v in values}
            rounds = [self._rounds[fields] for fields in values]
            lengths = np.array([len(r) if isinstance(r, list) else -1 for r in rounds], np.int64)
            cells = [cell for cells in rounds if isinstance(cells, list) for cell in cells]
            starts = np.cumsum(lengths.clip(0)) - lengths
            self._routes = Routes(np.array(cells, np.int64).reshape(-1, 2), starts, lengths)

    def _round(self, fields: tuple[Any, ...] | None) -> list[Cell] | DataError:
        try:
            return waypoints(self._tiles, *fields) if fields else []
        except (TypeError, ValueError) as error:  # It is raised only if a unit has to walk it.
            return DataError(*getattr(error, "faults", [f"patrol.route: {error}."]))


@kernel_for("steering")
def head_for_waypoints(
    ground: Ground,
    walkers: Walkers,
    patrols: Write[Patrol],
    routes: Routes,
    slots: Slots,
    rested: float,
    orders: Orders,
) -> int:
    """Gives the number of orders, or minus the slot of a unit whose route is not on this map."""
    count = 0
    for slot in slots:
        patrol = patrols[slot]
        patrol.resting, length = max(patrol.resting - rested, 0.0), routes.lengths[patrol.shared]
        if length < 0 and patrol.waypoint != STRANDED:
            return int(-slot)
        if length <= 0 or patrol.resting > 0:
            stop(walkers, slot)
            continue
        if not 0 <= patrol.waypoint < length:
            patrol.waypoint = max(patrol.waypoint, 0) % length
        place = routes.starts[patrol.shared] + patrol.waypoint
        col, row = routes.cells[place, 0], routes.cells[place, 1]
        order_to_cell(ground, orders[count], slot, col, row, patrol.speed)
        count += 1
    return count


@kernel_for("steering")
def move_on(
    walkers: Walkers, patrols: Write[Patrol], routes: Routes, orders: Orders, found: Slots
) -> int:
    """List and count those who are done with their waypoint."""
    count = 0
    for index in range(len(orders)):
        slot, outcome = orders[index].unit, orders[index].outcome
        gives_up = outcome == HELD_UP and walkers.course[slot].tries > TRIES
        if gives_up or outcome in (THERE, NO_WAY):
            patrol, found[count], count = patrols[slot], slot, count + 1
            patrol.waypoint = (patrol.waypoint + 1) % routes.lengths[patrol.shared]
            patrol.resting = patrol.pause if outcome == THERE else RETRY_PAUSE * (outcome == NO_WAY)
    return count
