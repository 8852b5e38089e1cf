"""LifetimeSystem: counts Lifetimes down, and despawns the entities whose time is up."""

import esper
import numpy as np

from ecs_tiles.components import Lifetime
from ecs_tiles.ecs.dispatch import Events
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.table import Flags, Records, Rows
from ecs_tiles.events import Expired
from ecs_tiles.jit.kernel import kernel

ROUNDING = 1e-3
"""Less than this share of a tick is no time at all: rounding must not add a tick to a life."""


class LifetimeSystem(esper.Processor):
    def __init__(self, entities: Entities, events: Events) -> None:
        self._entities = entities
        self._events = events
        self._table = entities.table(Lifetime)

    def process(self, dt: float) -> None:
        entities, table = self._entities, self._table
        entities.sync()
        if not table.size:
            return
        due = np.empty(table.size, np.int64)
        count = count_down(table.has, table.records, entities.ids, entities.end, float(dt), due)
        for entity in due[:count].tolist():
            if self._events.wanted(Expired) and self._is_due(entity):
                self._events.emit(Expired(entity))
            if self._is_due(entity):
                entities.despawn(entity)

    def _is_due(self, entity: int) -> bool:
        """A handler may have despawned it, or given it more time."""
        lifetime = self._entities.find(entity, Lifetime)
        return lifetime is not None and not lifetime.seconds > 0


@kernel
def count_down(has: Flags, lifetimes: Records, ids: Rows, end: int, dt: float, due: Rows) -> int:
    count = 0
    for row in range(end):
        if has[row]:
            lifetime = lifetimes[row]
            lifetime.seconds -= dt
            if not lifetime.seconds > ROUNDING * dt:
                lifetime.seconds = 0.0
                due[count] = ids[row]
                count += 1
    return count
