"""BumpSystem: tells of walks that a solid cell or another unit stops."""

from ecs_tiles.ecs.table import Rows
from ecs_tiles.events import Bumped
from ecs_tiles.physics.broad_phase import Crowd
from ecs_tiles.physics.contacts import note_bumps
from ecs_tiles.physics.triggers import UNIT, Change, Watcher


class BumpSystem(Watcher):
    kinds = (Bumped,)

    def look(self, rows: Rows, notes: Rows) -> None:
        note_bumps(Crowd.of(self._placement), rows, True, notes)

    def events(self, changes: list[Change]) -> list[Bumped]:
        width, cells = self._placement.tiles.width, self._placement.links.records["cell"]
        events = []
        for entity, began, subject in changes:
            if began:
                other = subject - UNIT if subject >= UNIT else None
                cell = subject if other is None else cells.item(self._entities.row_of[other])
                events.append(Bumped(entity, (cell % width, cell // width), other))
        return events
