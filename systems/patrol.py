"""PatrolSystem: walks units from waypoint to waypoint."""

from operator import index

import esper
import numpy as np

from ecs_tiles.components import Course, Patrol
from ecs_tiles.ecs.table import Rows
from ecs_tiles.errors import DataError
from ecs_tiles.navigation.following import HELD_UP, NO_WAY, THERE
from ecs_tiles.navigation.paths import Cell
from ecs_tiles.navigation.steering import Steering
from ecs_tiles.tilemap.map import TileMap

TRIES = 8
"""How often a blocked unit looks for a way on before it skips the waypoint."""
PUZZLED = 0.5
"""The seconds that it stands on finding no way to a waypoint, which spaces out vain searches."""


def waypoints(tiles: TileMap, route: str | tuple[Cell, ...], loop: bool | None) -> list[Cell]:
    """The cells of one whole round, with the way back if it has one."""
    if isinstance(route, str):
        line = tiles.object(route)
        if line.shape not in ("polyline", "polygon"):
            raise DataError(
                f'patrol.route: "{route}" is a {line.shape}, not a polyline or a polygon.'
            )
        corners = np.array(tiles.outline(line)).reshape(-1, 2)
        found = corners // (tiles.tile_width, tiles.tile_height)
        found = found.clip(0, (tiles.width - 1, tiles.height - 1))
        cells = [(int(col), int(row)) for col, row in found]
        loop = line.shape == "polygon" if loop is None else loop
    else:
        cells = [(index(col), index(row)) for col, row in route]
    for col, row in cells:
        if not (0 <= col < tiles.width and 0 <= row < tiles.height):
            raise DataError(
                f"patrol.route: [{col}, {row}] is outside the {tiles.width}x{tiles.height} map."
            )
    return cells if loop or loop is None else cells + cells[-2:0:-1]


class PatrolSystem(esper.Processor):
    def __init__(self, steering: Steering) -> None:
        self._steering = steering
        self._entities = steering.entities
        self._patrols = steering.entities.table(Patrol)
        self._version = -1
        self._rounds: dict[object, list[Cell]] = {}
        self._cells: Rows = np.zeros((0, 2), np.int64)
        """Every route's waypoints, end to end."""
        self._starts: Rows = np.zeros(0, np.int64)
        self._lengths: Rows = np.zeros(0, np.int64)
        """By a Patrol's `shared`; -1 for a route that has not been looked up."""

    def process(self, dt: float) -> None:
        self._entities.sync()
        if not self._patrols.size:
            return
        rows = self._steering.rows(Patrol)
        self._look_up_routes(rows)
        resting = self._patrols.records["resting"]
        resting[rows] = np.maximum(resting[rows] - dt, 0.0)
        # Those who have reached a waypoint set off for the next in the same tick.
        if len(moving_on := self._walk(rows, dt)):
            self._walk(moving_on, dt)

    def _walk(self, rows: Rows, dt: float) -> Rows:
        """Steer units toward their waypoints, and give those that have moved on to the next."""
        steering, patrols = self._steering, self._patrols.records
        routes = patrols["shared"][rows]
        idle = (self._lengths[routes] == 0) | (patrols["resting"][rows] > 0)
        if idle.any():
            steering.stop(rows[idle])
            rows, routes = rows[~idle], routes[~idle]
        lengths = self._lengths[routes]
        places = patrols["waypoint"][rows] % lengths
        cells = self._cells.take(self._starts[routes] + places, axis=0)
        orders = steering.orders(rows, cells, patrols["speed"][rows])
        if not steering.carry_out(orders, dt):
            return rows[:0]
        outcomes, tries = orders["outcome"], self._entities.table(Course).records["tries"]
        there, lost = outcomes == THERE, outcomes == NO_WAY
        done = there | lost | ((outcomes == HELD_UP) & (tries[rows] > TRIES))
        patrols["waypoint"][rows[done]] = (places[done] + 1) % lengths[done]
        patrols["resting"][rows[there]] = patrols["pause"][rows[there]]
        patrols["resting"][rows[lost]] = PUZZLED
        return rows.compress(done)

    def _look_up_routes(self, rows: Rows) -> None:
        shared, routes = self._patrols.shared, self._patrols.records["shared"][rows]
        if self._version == shared.version and not (self._lengths[routes] < 0).any():
            return
        tiles, known = self._steering.placement.tiles, self._rounds
        self._rounds = {fields: known[fields] for fields in shared.values if fields in known}
        for route in np.unique(routes).tolist():
            if (fields := shared.values[route]) not in self._rounds:
                self._rounds[fields] = waypoints(tiles, *fields)
        rounds = [self._rounds.get(fields) for fields in shared.values]
        self._lengths = np.array([-1 if cells is None else len(cells) for cells in rounds], int)
        self._starts = np.cumsum(self._lengths.clip(0)) - self._lengths
        everyone = [cell for cells in rounds for cell in cells or ()]
        self._cells = np.array(everyone, np.int64).reshape(-1, 2)
        self._version = shared.version
