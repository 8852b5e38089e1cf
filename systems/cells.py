"""CellSystem: tells of units that enter and leave cells."""

from collections.abc import Iterator

import numpy as np

from ecs_tiles.events import EnteredCell, LeftCell
from ecs_tiles.jit.kernel import kernel
from ecs_tiles.jit.types import Ints, Slots
from ecs_tiles.physics.contacts import Colliders, add_contact
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.triggers import Change, Trigger


class CellSystem(Trigger):
    """Only the cell in which a unit ends a tick counts, not those that it passed on the way."""

    _kinds = EnteredCell, LeftCell

    def _find(self, ground: Ground, units: Colliders, slots: Slots, _: Slots, buffer: Ints) -> None:
        find_cells(units, slots, buffer)

    def _events_for(self, changes: list[Change], units: Colliders) -> Iterator[object]:
        width, handlers = self._placement.last_ground.x.tiles, self._events.handlers
        for entity, began, cell in changes:
            kind = EnteredCell if began else LeftCell
            yield kind(entity, (cell % width, cell // width)) if kind in handlers else None


@kernel
def find_cells(units: Colliders, slots: Slots, buffer: Ints) -> None:
    for slot in slots:
        if units.link[slot].registered:
            add_contact(buffer, slot, np.int64(units.link[slot].cell))
