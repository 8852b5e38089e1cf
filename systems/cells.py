"""CellSystem: tells of units that enter and leave cells."""

from collections.abc import Iterator

import numpy as np

from ecs_tiles.ecs.table import Records, Rows
from ecs_tiles.events import EnteredCell, LeftCell
from ecs_tiles.jit.kernel import kernel
from ecs_tiles.physics.triggers import Change, Watcher, note


class CellSystem(Watcher):
    """Only the cell in which a unit ends a tick counts, not those that it passed on the way."""

    kinds = EnteredCell, LeftCell

    def look(self, rows: Rows, notes: Rows) -> None:
        note_cells(self._placement.links.records, rows, notes)

    def events(self, changes: list[Change]) -> Iterator[EnteredCell | LeftCell]:
        width, handlers = self._placement.tiles.width, self._events.handlers
        for entity, began, cell in changes:
            if (kind := EnteredCell if began else LeftCell) in handlers:
                yield kind(entity, (cell % width, cell // width))


@kernel
def note_cells(links: Records, rows: Rows, notes: Rows) -> None:
    for row in rows:
        if links[row].registered:
            note(notes, row, np.int64(links[row].cell))
