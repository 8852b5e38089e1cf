"""The arrays under one packed component: a record for every entity's row."""

from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.ecs.packing import Layout, Packed
from ecs_tiles.ecs.shared import SharedValues

Records = NDArray[Any]
Flags = NDArray[np.bool_]
Rows = NDArray[np.int64]


class Scratch:
    """A record for every row, zero at first, in which a system keeps its own notes."""

    def __init__(self, dtype: np.dtype[Any], capacity: int) -> None:
        self.records: Records = np.zeros(capacity, dtype)

    def grow(self, capacity: int) -> None:
        self.records = grown(self.records, capacity)

    def move(self, rows: Rows, start: int) -> None:
        """Move `rows` down, to lie together from `start` on."""
        plain = self._plain()
        plain[start : start + len(rows)] = plain.take(rows, axis=0)

    def wipe(self, rows: slice) -> None:
        self._plain()[rows] = 0

    def _plain(self) -> NDArray[np.uint8]:
        """The records as bytes, which numpy copies many times faster."""
        return self.records.view(np.uint8).reshape(len(self.records), -1)


class Table(Scratch):
    """A packed component's records. Only those where `has` is set mean anything."""

    def __init__(self, kind: type[Packed], capacity: int) -> None:
        self.kind = kind
        self.layout: Layout = kind._layout
        super().__init__(self.layout.dtype, capacity)
        self.has: Flags = np.zeros(capacity, np.bool_)
        self.handles: list[Any] = [None] * capacity
        self.shared = SharedValues(self.layout.shared)
        self.size = 0
        """How many entities have this component."""
        self.version = 0
        """Changes whenever `has` does."""
        self.changed: list[int] | None = None
        """Set it to a list, and rows are added to it as they gain or lose the component."""
        self._columns: list[Any] = []
        self._expose()

    @property
    def written(self) -> bool:
        """Set by every write through a handle or an array. Whoever watches it clears it."""
        return bool(self._columns[-1])

    @written.setter
    def written(self, written: bool) -> None:
        self._columns[-1] = written

    def grow(self, capacity: int) -> None:
        super().grow(capacity)
        self.has = grown(self.has, capacity)
        self.handles.extend(repeat(None, capacity - len(self.handles)))
        self._expose()

    def _expose(self) -> None:
        cells: list[Any] = []
        for field in self.layout.fields:
            column = self.records[field.name]
            cells += [part.data for part in (column.T if field.shape else [column])]
        if self.layout.shared:
            self.shared.indexes = self.records["shared"].data
            cells.append(self.shared)
        self._columns[:] = self.layout.columns(cells)  # In place: every handle has this list.
        self._bytes = self.records.view(np.uint8).data
        self._has: Any = self.has.data

    def attach(self, row: int, handle: Packed) -> None:
        """Move a loose component's values into `row`, and make it a handle on that row."""
        self._write(row, handle._row)
        handle._columns = self._columns
        handle._row = row
        self.handles[row] = handle
        self._has[row] = True
        self.size += 1
        self.version += 1
        if self.changed is not None:
            self.changed.append(row)

    def detach(self, row: int) -> None:
        """Empty `row`. Its handle keeps the last values, as its own."""
        layout = self.layout
        cells = list(layout.packer.unpack_from(self._bytes, row * layout.dtype.itemsize))
        if layout.shared:
            cells[-1] = self.shared.values[cells[-1]]
        handle = self.handles[row]
        handle._columns = layout.loose
        handle._row = cells
        self.handles[row] = None
        self._has[row] = False
        self.size -= 1
        self.version += 1
        if self.changed is not None:
            self.changed.append(row)

    def fill(self, rows: list[int], model: Packed) -> list[Any]:
        """Give a run of fresh rows a copy of the loose component `model`, and list the handles."""
        span = slice(rows[0], rows[-1] + 1)
        self._write(rows[0], model._row)
        self._plain()[span] = self._plain()[rows[0]].copy()
        handles: list[Any] = list(map(object.__new__, repeat(self.kind, len(rows))))
        columns = self._columns
        for handle, row in zip(handles, rows, strict=True):
            handle._columns = columns
            handle._row = row
        self.handles[span] = handles
        self.has[span] = True
        self.size += len(rows)
        self.version += 1
        if self.changed is not None:
            self.changed += rows
        return handles

    def take(self, rows: Rows, were: Rows, records: Records, shared: list[Any]) -> bool:
        """Hold just `records`, in `rows`. True if no handle came or went.

        A handle in one of the rows that these `were` moves along. The records' `shared` field is
        an index into `shared`.
        """
        kept, leaving = self.has[were], self.has.copy()
        leaving[were] = False
        for row in np.flatnonzero(leaving).tolist():
            self.detach(row)
        if not kept.all() or (rows != were).any():
            before, columns, kind = self.handles.copy(), self._columns, self.kind
            handles = self.handles
            handles[:] = repeat(None, len(before))
            for row, was in zip(rows.tolist(), were.tolist(), strict=True):
                if (handle := before[was]) is None:
                    handle = object.__new__(kind)
                    handle._columns = columns
                handle._row = row
                handles[row] = handle
            self.has[:] = False
            self.has[rows] = True
            self.size = len(rows)
            self.version += 1
        whole = np.dtype((np.void, records.itemsize))
        self.records.view(whole)[rows] = records.view(whole)
        if shared:
            indexes = np.array([self.shared.index(fields) for fields in shared])
            self.records["shared"][rows] = indexes[records["shared"]]
        return bool(kept.all() and not leaving.any())

    def _write(self, row: int, cells: list[Any]) -> None:
        layout = self.layout
        if layout.shared:
            cells = [*cells[:-1], self.shared.index(cells[-1])]
        layout.packer.pack_into(self._bytes, row * layout.dtype.itemsize, *cells)

    def move(self, rows: Rows, start: int) -> None:
        if not self.size:
            return
        super().move(rows, start)
        span = slice(start, start + len(rows))
        self.has[span] = self.has[rows]
        self.handles[span] = handles = [self.handles[row] for row in rows.tolist()]
        for row, handle in enumerate(handles, start):
            if handle is not None:
                handle._row = row
        self.version += 1
        if self.changed is not None:
            self.changed += range(span.start, span.stop)

    def wipe(self, rows: slice) -> None:
        self.has[rows] = False
        self.handles[rows] = [None] * (rows.stop - rows.start)


def grown(array: NDArray[Any], length: int) -> NDArray[Any]:
    longer = np.zeros(length, array.dtype)
    longer.view(np.uint8)[: array.nbytes] = array.view(np.uint8)
    return longer
