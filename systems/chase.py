"""ChaseSystem: all who chase one target over the same ground share one search."""

import esper
import numpy as np

from ecs_tiles.components import Chase, Controlled, Course, Identity, Patrol, Position, Wander
from ecs_tiles.ecs.table import Rows
from ecs_tiles.navigation.following import ORDER
from ecs_tiles.navigation.heading import Walkers
from ecs_tiles.navigation.pursuit import Field, Targets, pursue, tell_apart
from ecs_tiles.navigation.steering import Steering
from ecs_tiles.navigation.targets import rows_named

FIELDS_KEPT = 8
SEARCHES = 6
"""How many blocked chasers look for a way round in one tick."""


class ChaseSystem(esper.Processor):
    def __init__(self, steering: Steering) -> None:
        self._steering = steering
        self._entities = steering.entities
        self._chases = steering.entities.table(Chase)
        self._fields: dict[tuple[int, bytes], Field] = {}
        """By what the chasers cross and where the targets are, the least recently used first."""
        self._spare: list[Field] = []
        self._walls = b"", b""
        self._named: dict[str, Rows] = {}
        self._identities: object = None

    def process(self, dt: float) -> None:
        self._entities.sync()
        if not self._chases.size:
            return
        steering, chases = self._steering, self._chases.records
        rows = steering.rows(Chase)
        ground, walkers = steering.placement.ground, steering.walkers()
        courses = self._entities.table(Course).records
        self._notice_changes()
        orders, count = np.empty(len(rows), ORDER), 0
        for pack, crossing in self._packs(rows, walkers):
            targets = self._targets(self._chases.handles[pack[0]].target)
            field = self._field(crossing, targets.row * ground.y.stride + targets.col)
            count += pursue(ground, walkers, chases, courses, pack, targets, field, orders[count:])
        steering.carry_out(orders[:count], dt, SEARCHES)
        if count < len(rows):
            idle = rows[chases["quarry"][rows] == 0]
            table = self._entities.table
            steering.stop(idle[~(table(Patrol).has[idle] | table(Wander).has[idle])])

    def _packs(self, rows: Rows, walkers: Walkers) -> list[tuple[Rows, int]]:
        """The chasers, grouped by their target and by what they cross."""
        crossings, targets = np.empty((2, len(rows)), np.int64)
        if tell_apart(walkers, self._chases.records, rows, crossings, targets):
            order = np.lexsort((crossings, targets))
            starts = 1 + np.flatnonzero(np.diff(crossings[order]) | np.diff(targets[order]))
            return [(rows[part], int(crossings[part[0]])) for part in np.split(order, starts)]
        return [(rows, int(crossings[0]))] if len(rows) else []

    def _notice_changes(self) -> None:
        """Drop what an edit to the map, or to a unit's name, has made stale."""
        tiles, names = self._steering.placement.tiles, self._entities.table(Identity)
        walls = tiles.solid.tobytes(), tiles.obstacle.tobytes()
        if walls != self._walls:
            self._walls = walls
            self._spare += self._fields.values()
            self._fields.clear()
        identities = names.version, names.shared.version, names.records.tobytes()
        if identities != self._identities:
            self._identities = identities
            self._named.clear()

    def _targets(self, target: str | int) -> Targets:
        entities, ground = self._entities, self._steering.placement.ground
        if not isinstance(target, str):
            rows = np.array([entities.row_of.get(target, 0)], np.int64)
        elif not target:
            rows = entities.rows(Controlled)
        elif (named := self._named.get(target)) is not None:
            rows = named
        else:
            rows = self._named[target] = rows_named(entities, target)
        positions = entities.table(Position)
        rows = rows[positions.has[rows]]
        # `fmax` also replaces NaN, which movement reports later in the tick.
        x, y = (
            np.minimum(np.fmax(positions.records[name][rows], 0.0), (axis.tiles - 1) * axis.tile)
            for name, axis in (("x", ground.x), ("y", ground.y))
        )
        col, row = x / ground.x.tile + 0.5, y / ground.y.tile + 0.5
        return Targets(rows, x, y, col.astype(np.int64), row.astype(np.int64))

    def _field(self, crossing: int, cells: Rows) -> Field:
        key = crossing, cells.tobytes()
        field = self._fields.pop(key, None)
        if field is None:
            if len(self._fields) >= FIELDS_KEPT:
                self._spare.append(self._fields.pop(next(iter(self._fields))))
            size = self._steering.placement.tiles.solid.size
            field = self._spare.pop() if self._spare else Field.of(size)
            field.restart(cells)
        self._fields[key] = field
        return field
