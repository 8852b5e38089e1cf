"""CellSystem: tells of units that enter and leave cells."""

from collections.abc import Iterator

import numpy as np

from ecs_tiles.events import EnteredCell, LeftCell
from ecs_tiles.jit.kernel import kernel
from ecs_tiles.jit.types import Ints, Slots
from ecs_tiles.physics.contacts import Colliders, add_contact
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.passing import cells_passed
from ecs_tiles.physics.triggers import Change, Trigger
from ecs_tiles.tilemap.axes import Cell


class CellSystem(Trigger):
    """A unit that walks right across cells in one tick enters and leaves each of them in turn."""

    _kinds = EnteredCell, LeftCell

    def _find(self, ground: Ground, units: Colliders, slots: Slots, _: Slots, buffer: Ints) -> None:
        find_cells(units, slots, buffer)

    def _events_for(self, changes: list[Change], units: Colliders) -> Iterator[object]:
        ground, handlers = self._placement.last_ground, self._events.handlers
        width, passed = ground.x.tiles, self._passed(ground, units)
        for entity, began, cell in changes:
            kind, place = EnteredCell if began else LeftCell, (cell % width, cell // width)
            if began and entity in passed:
                way = (each(entity, at) for at in passed[entity] for each in self._kinds)
                yield [*way, kind(entity, place)]
            else:
                yield kind(entity, place) if kind in handlers else None

    def _passed(self, ground: Ground, units: Colliders) -> dict[int, list[Cell]]:
        """For those whose last step was longer than a tile, the cells on the way."""
        slots = np.empty(min(len(units.ids), self._entities.end), np.int64)
        return {
            units.ids.item(slot): [*cells_passed((ground.x, ground.y), move[2:4], move[:2])]
            for slot in slots[: find_long_steps(ground, units, slots)].tolist()
            for move in [units.last_move.item(slot)]
        }


@kernel
def find_long_steps(ground: Ground, units: Colliders, slots: Slots) -> int:
    count = 0
    for slot in range(len(slots)):
        last, slots[count] = units.last_move[slot], slot
        across, down = abs(last.x - last.from_x), abs(last.y - last.from_y)
        if (across > ground.x.tile) | (down > ground.y.tile):
            count += units.link[slot].registered
    return count


@kernel
def find_cells(units: Colliders, slots: Slots, buffer: Ints) -> None:
    for slot in slots:
        if units.link[slot].registered:
            add_contact(buffer, slot, np.int64(units.link[slot].cell))
