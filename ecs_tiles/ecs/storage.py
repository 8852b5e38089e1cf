"""Rows: where entities lie in the packed tables.

An entity has the same row in every table, and rows are always in order of entity id. So a kernel
that goes down the rows settles contests by id, and its results never depend on the rows themselves.
A despawn leaves a hole, which `tidy` closes a little at a time. Row 0 is never used.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ecs_tiles.ecs.component import PACKED
from ecs_tiles.ecs.table import Rows, Scratch, Table, grown
from ecs_tiles.formats import limits

ROWS_TIDIED_PER_HOLE = 4
ROWS_TIDIED_PER_TICK = 16


class Storage:
    def __init__(self) -> None:
        self.ids: Rows = np.zeros(64, np.int64)
        """The entity in each row, or 0."""
        self.row_of: dict[int, int] = {}
        """Each entity's row, by ascending id."""
        self.end = 1
        """One past the last row in use."""
        self.tables: dict[type[Any], Table] = {}
        self.scratches: dict[str, Scratch] = {}
        self.before_move: list[Callable[[slice], None]] = []
        """Called with rows that are about to be moved or overwritten."""
        self.pins: list[Callable[[bool], None]] = []
        """While there are any, rows stay put. Each is called before the arrays grow (with True)
        and before a row is released (with False)."""
        self._selections: dict[object, tuple[list[Table], list[int], Rows]] = {}
        self._new_holes = 0
        self._gap: tuple[int, int] | None = None

    def table(self, kind: type[Any]) -> Table:
        if kind not in self.tables:
            if kind not in PACKED:
                name = getattr(kind, "__name__", kind)
                raise TypeError(f"{name} is not packed: declare it with @component(packed=True).")
            self.tables[kind] = Table(kind, len(self.ids))
        return self.tables[kind]

    def scratch(self, name: str, dtype: np.dtype[Any]) -> Scratch:
        if name not in self.scratches:
            self.scratches[name] = Scratch(dtype, len(self.ids))
        return self.scratches[name]

    def rows(self, *kinds: type[Any], without: Iterable[type[Any]] = ()) -> Rows:
        """The rows that have all of these packed components. Don't write to it."""
        key = (kinds, tuple(without))
        known = self._selections.get(key)
        tables = known[0] if known else [self.table(kind) for kind in kinds + key[1]]
        versions = [table.version for table in tables]
        if known and known[1] == versions:
            return known[2]
        chosen = tables[0].has[: self.end].copy()
        for index, table in enumerate(tables[1:], 1):
            chosen &= table.has[: self.end] if index < len(kinds) else ~table.has[: self.end]
        rows = np.flatnonzero(chosen)
        self._selections[key] = tables, versions, rows
        return rows

    def reserve(self, count: int) -> None:
        """Make room for `count` more rows."""
        if len(self.row_of) + count > limits.ENTITIES:
            raise ValueError(f"A world holds at most {limits.ENTITIES:,} entities.")
        if self.end + count > len(self.ids):
            for pin in self.pins:
                pin(True)
            capacity = max(2 * len(self.ids), (self.end + count) * 9 // 8)
            self.ids = grown(self.ids, capacity)
            for table in self._all():
                table.grow(capacity)

    def append(self, entity: int) -> int:
        """Give a reserved row to an entity whose id is the highest yet."""
        row = self.row_of[entity] = self.end
        self.ids[row] = entity
        self.end = row + 1
        return row

    def extend(self, entities: list[int], rows: list[int]) -> None:
        """`append` for many, who are to have the `rows` from `end` on."""
        self.row_of.update(zip(entities, rows, strict=True))
        self.ids[self.end : self.end + len(rows)] = entities
        self.end += len(rows)

    def lay_out(self, entities: list[int]) -> None:
        """Begin again with these entities in the rows from 1 on. Every table must then `take`."""
        self.row_of.clear()
        self.ids[:] = 0
        self.end, self._new_holes, self._gap = 1, 0, None
        for scratch in self.scratches.values():
            scratch.wipe(slice(None))
        self.reserve(len(entities))
        self.extend(entities, list(range(1, len(entities) + 1)))

    def release(self, entity: int) -> None:
        for pin in self.pins:
            pin(False)
        row = self.row_of.pop(entity)
        self.ids[row] = 0
        self._new_holes += 1
        for table in self.tables.values():
            if table.size and table.handles[row] is not None:
                table.detach(row)

    def tidy(self) -> None:
        """A tick's share of housekeeping, in step with the despawns since the last."""
        if self.pins:
            return
        if self._gap is None and self.end > 64 + len(self.row_of) * 5 // 4:
            first_hole = 1 + int(self.ids[1 : self.end].argmin())
            self._gap = first_hole, first_hole
        if self._gap:
            self._slide(*self._gap, ROWS_TIDIED_PER_TICK + ROWS_TIDIED_PER_HOLE * self._new_holes)
        self._new_holes = 0
        for table in self.tables.values():
            if table.layout.shared and table.shared.crowded:
                table.shared.keep(np.unique(table.records["shared"][table.has]).tolist())

    def _slide(self, start: int, source: int, count: int) -> None:
        """Slide the entities in `count` rows from `source` down into the gap at `start`."""
        stop = min(source + count, self.end)
        for callback in self.before_move:
            callback(slice(source, stop))
        rows = source + np.flatnonzero(self.ids[source:stop])
        filled = start + len(rows)
        vacated = slice(max(filled, source), stop)
        self.ids[start:filled] = moved = self.ids[rows]
        self.ids[vacated] = 0
        self.row_of.update(zip(moved.tolist(), range(start, filled), strict=True))
        for table in self._all():
            table.move(rows, start)
            table.wipe(vacated)
        if stop == self.end:
            self.end, self._gap = filled, None
        else:
            self._gap = filled, stop

    def _all(self) -> list[Scratch]:
        return [*self.tables.values(), *self.scratches.values()]
