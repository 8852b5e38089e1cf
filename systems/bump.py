"""BumpSystem: tells of walks that a solid cell or another unit stops."""

from ecs_tiles.events import Bumped
from ecs_tiles.jit.types import Ints, Slots
from ecs_tiles.physics.contacts import UNIT, Colliders, find_bumps
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.triggers import Change, Trigger


class BumpSystem(Trigger):
    _kinds = (Bumped,)

    def _find(self, ground: Ground, units: Colliders, slots: Slots, _: Slots, buffer: Ints) -> None:
        find_bumps(ground, units, slots, True, buffer)

    def _events_for(self, changes: list[Change], units: Colliders) -> list[Bumped | None]:
        width, slot_of = self._placement.last_ground.x.tiles, self._entities.slot_of
        cells, events = units.link["cell"], []
        for entity, began, subject in changes:
            other = subject - UNIT if subject >= UNIT else None
            cell = subject if other is None else cells.item(slot_of.get(other, 0))
            events.append(Bumped(entity, (cell % width, cell // width), other) if began else None)
        return events
