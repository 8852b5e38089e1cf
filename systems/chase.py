"""ChaseSystem: all who chase one target over the same ground share one distance field."""

import numpy as np

from ecs_tiles.components import Chase, Controlled, Identity, Patrol, Position, Wander
from ecs_tiles.ecs.access import Write
from ecs_tiles.ecs.changes import Changes
from ecs_tiles.ecs.system import BuiltInSystem, Resources
from ecs_tiles.jit.types import Flags2D, Ints2D, Slots
from ecs_tiles.navigation.distance_field import DistanceField
from ecs_tiles.navigation.following import ORDER
from ecs_tiles.navigation.heading import Walkers
from ecs_tiles.navigation.pursuit import Targets, locate, pursue, tell_apart
from ecs_tiles.navigation.steering import Steering
from ecs_tiles.navigation.targets import slots_named
from ecs_tiles.physics.ground import Ground
from ecs_tiles.tilemap.map import TileMap, closed_to
from ecs_tiles.tilemap.wall_edits import WallEdits

FIELDS_KEPT = 8
SEARCHES = 6
"""How many blocked chasers look for a way round in one tick."""


class ChaseSystem(BuiltInSystem):
    _runs_for = Chase

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._tiles, self._wall_edits = resources[TileMap], Changes(resources[WallEdits])
        self._blocked: dict[int, Flags2D] = {}
        self._fields: dict[tuple[int, bytes], DistanceField] = {}
        """By what the chasers cross and where the targets are, the least recently used first."""
        identities = self._entities.table(Identity)
        self._renamings = Changes(identities.members, identities.writes)
        self._named: dict[str, Slots] = {}

    def _run(
        self, dt: float, ground: Ground, walkers: Walkers, chases: Write[Chase], steering: Steering
    ) -> None:
        if self._wall_edits.take():
            self._blocked.clear()
            self._fields.clear()
        if self._renamings.take():
            self._named.clear()
        slots, table = steering.slots(Chase), self._entities.table
        orders, count = np.empty(len(slots), ORDER), 0
        for pack, crossing in _packs(ground, walkers, chases, slots):
            targets = self._targets(table(Chase).handles[pack[0]].target)
            locate(ground, walkers.position, targets)
            field = self._field(crossing, targets.cells)
            count += pursue(ground, walkers, chases, pack, targets, field, orders[count:])
        steering.carry_out(orders[:count], dt, SEARCHES)
        if count < len(slots):
            idle = slots[chases["quarry"][slots] == 0]
            steering.stop(idle[~(table(Patrol).has[idle] | table(Wander).has[idle])])

    def _targets(self, target: str | int) -> Targets:
        entities = self._entities
        if not isinstance(target, str):
            slots = np.array([entities.slot_of.get(target, 0)], np.int64)
        elif not target:
            slots = entities.slots(Controlled)
        elif (named := self._named.get(target)) is not None:
            slots = named
        else:
            slots = self._named[target] = slots_named(entities, target)
        slots = slots[entities.table(Position).has[slots]]
        return Targets(slots, np.empty((len(slots), 2)), np.empty((len(slots), 2), np.int64))

    def _field(self, crossing: int, cells: Ints2D) -> DistanceField:
        key = crossing, cells.tobytes()
        field = self._fields.pop(key, None)
        if field is None:
            if (blocked := self._blocked.get(crossing)) is None:
                blocked = self._blocked[crossing] = closed_to(self._tiles, crossing)
            if len(self._fields) >= FIELDS_KEPT:
                field = self._fields.pop(next(iter(self._fields)))
            if field is None or field.blocked is not blocked:
                field = DistanceField.over(blocked)
            field.restart(cells)
        self._fields[key] = field
        return field


def _packs(
    ground: Ground, walkers: Walkers, chases: Write[Chase], slots: Slots
) -> list[tuple[Slots, int]]:
    """The chasers, grouped by their target and by what they cross."""
    crossings, targets = keys = np.empty((2, len(slots)), np.int64)
    if tell_apart(ground, walkers, chases, slots, keys):
        order = np.lexsort(keys)
        starts = 1 + np.flatnonzero(np.diff(crossings[order]) | np.diff(targets[order]))
        return [(slots[part], int(crossings[part[0]])) for part in np.split(order, starts)]
    return [(slots, int(crossings[0]))] if len(slots) else []
