"""The arrays under one packed component: a record for every entity's slot."""

from collections.abc import Iterable
from itertools import repeat
from sys import getrefcount
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.ecs.changes import Counter
from ecs_tiles.ecs.loans import ALL, LentColumn, Loan
from ecs_tiles.ecs.packing import Layout, Packed
from ecs_tiles.ecs.shared import SharedValues
from ecs_tiles.jit.types import Flags, Records, Slots

UNHELD = (lambda handles: getrefcount(handles[0]))([object()])
"""The reference count of a handle that only its table holds, and whose values can be lost."""


class SideTable:
    """A record for every slot, zero at first, in which a feature keeps what is no component.

    Each is declared as a subclass. Its records move with the entities, and a load zeroes them.
    """

    dtype: ClassVar[np.dtype[Any]]
    saved_as: ClassVar[str] = ""
    """Its name in a save. Without one it is a cache, which saves leave out."""

    def __init__(self, capacity: int, dtype: np.dtype[Any] | None = None) -> None:
        self.records: Records = np.zeros(capacity, self.dtype if dtype is None else dtype)
        self.writes = Counter()
        """Counts changes to the records."""
        self.members = Counter()
        """Counts changes to which slots have one."""

    def grow(self, capacity: int) -> None:
        self.records = grown(self.records, capacity)

    def move(self, slots: Slots, start: int) -> None:
        """Move `slots` down, to lie together from `start` on."""
        plain = self._plain()
        plain[start : start + len(slots)] = plain.take(slots, axis=0)

    def wipe(self, slots: slice) -> None:
        self._plain()[slots] = 0
        self.writes.count += 1

    def _plain(self) -> NDArray[np.uint8]:
        """The records as bytes, which numpy copies many times faster."""
        return self.records.view(np.uint8).reshape(len(self.records), -1)


class Table(SideTable):
    """A packed component's records. Only those where `has` is set mean anything."""

    def __init__(self, kind: type[Packed], capacity: int) -> None:
        self.kind = kind
        self.layout: Layout = kind._layout
        super().__init__(capacity, self.layout.dtype)
        self.has: Flags = np.zeros(capacity, np.bool_)
        self.handles: list[Any] = [None] * capacity
        self.shared = SharedValues(self.layout.shared)
        self.size = 0
        """How many entities have this component."""
        self.logs: list[list[int]] = []
        """A list for each reader that wants the slots which gain or lose the component."""
        self.loans: list[Loan] = []
        self.lends_copies = False
        """Set where it is costly to count a view that was only read as a write."""
        self._columns: list[Any] = [False]
        self.writes = Counter(self._columns)
        self._has: Any = None
        self._bytes: Any = None
        self._stride, self._pack = self.layout.dtype.itemsize, self.layout.packer.pack_into
        self._index_of = self.shared.index if self.layout.shared else None
        self._direct: list[Any] = []
        """A column for each field. They are made when the first entity needs them."""

    def lend(self, name: str, slots: Slots, span: slice | None) -> Loan:
        """A field for an `arrays` block. `span` is `slots`, if they lie together."""
        copy = self.lends_copies
        if self.loans:
            self.reconcile()
            # Two views would see each other's writes sooner than two copies do.
            copy |= any(loan.name == name for loan in self.loans)
        self.loans.append(loan := Loan(self.records, name, slots, None if copy else span))
        if loan.known is not None:
            self._route_handles()
        return loan

    def take_back(self, loans: Iterable[Loan]) -> None:
        copies = False
        for loan in self.loans:
            copies |= loan.known is not None
            self.writes.count += loan.known is None or loan.land(self.records, ALL)
        for loan in loans:
            self.loans.remove(loan)
        if copies:
            for loan in self.loans:
                loan.fetch(self.records, ALL)
            self._route_handles()

    def reconcile(self, slot: int | None = None) -> None:
        """Make the table and the copies lent from it agree, at one slot or everywhere."""
        parts = [(loan, ALL if slot is None else loan.part_at(slot)) for loan in self.loans]
        for loan, part in parts:
            self.writes.count += loan.land(self.records, part)
        for loan, part in parts:
            loan.fetch(self.records, part)

    def _route_handles(self) -> None:
        columns = self._direct
        for loan in self.loans:
            if loan.known is not None and self._direct:
                columns, index = columns.copy(), self.layout.names.index(loan.name)
                columns[index] = LentColumn(self._direct[index], self.reconcile)
        self._columns[:-1] = columns  # In place: every handle has this list.

    def _members_changed(self, slots: Iterable[int]) -> None:
        self.members.count += 1
        for log in self.logs:
            log += slots

    def grow(self, capacity: int) -> None:
        for loan in self.loans:
            if loan.known is None:  # A view is about to be left behind, and so becomes a copy.
                loan.known, self.writes.count = loan.values.copy(), self.writes.count + 1
        super().grow(capacity)
        self.has = grown(self.has, capacity)
        self.handles.extend(repeat(None, capacity - len(self.handles)))
        if self._has is not None:
            self._expose()

    def _expose(self) -> None:
        cells: list[Any] = []
        for field in self.layout.fields:
            column = self.records[field.name]
            cells += [part.data for part in (column.T if field.shape else [column])]
        if self.layout.shared:
            self.shared.indexes = self.records["shared"].data
            cells.append(self.shared)
        self._direct = self.layout.columns(cells)[:-1]
        self._route_handles()
        self._bytes = self.records.view(np.uint8).data
        self._has = self.has.data

    def attach(self, slot: int, handle: Packed) -> None:
        """Move a loose component's values into `slot`, and make it a handle on that slot."""
        if self._has is None:
            self._expose()
        cells = handle._slot
        if self._index_of:
            cells[-1] = self._index_of(cells[-1])
        self._pack(self._bytes, slot * self._stride, *cells)
        handle._columns = self._columns
        handle._slot = slot
        self.handles[slot] = handle
        self._has[slot] = True
        self.size += 1
        self.members.count += 1
        for log in self.logs:
            log.append(slot)
        if self.loans:
            for loan in self.loans:
                loan.fetch(self.records, loan.part_at(slot))

    def detach(self, slot: int) -> None:
        """Empty `slot`. Its handle keeps the last values, as its own."""
        if self.loans:
            self.reconcile(slot)
        if getrefcount(self.handles[slot]) > UNHELD:
            handle, layout = self.handles[slot], self.layout
            cells = list(layout.packer.unpack_from(self._bytes, slot * self._stride))
            if layout.shared:
                cells[-1] = self.shared.values[cells[-1]]
            handle._columns = layout.loose
            handle._slot = cells
        self.handles[slot] = None
        self._has[slot] = False
        self.size -= 1
        self.members.count += 1
        for log in self.logs:
            log.append(slot)

    def detach_many(self, slots: Slots) -> None:
        """`detach`, for those of `slots` that have the component."""
        slots, handles, unheld = slots[self.has[slots]], self.handles, []
        for slot in slots.tolist():
            if getrefcount(handles[slot]) > UNHELD:
                self.detach(slot)
            else:
                handles[slot] = None
                unheld.append(slot)
        if unheld:
            self.has[slots] = False
            self.size -= len(unheld)
            self._members_changed(unheld)

    def fill(self, slots: list[int], model: Packed) -> list[Any]:
        """Give a run of fresh slots a copy of the loose component `model`, and list the handles."""
        start, stop, stride = slots[0], slots[-1] + 1, self._stride
        self._write(start, model._slot)
        record = self._bytes[start * stride : (start + 1) * stride].tobytes()
        self._bytes[start * stride : stop * stride] = record * len(slots)
        self.has[start:stop] = True
        return self.adopt(slots, logged=slots)

    def overwrite(self, slots: Slots, model: Packed) -> None:
        """Give these slots the loose component's values. Those that lacked one need `adopt`."""
        if len(slots):
            self._write(slots.item(0), model._slot)
            self._plain()[slots], self.has[slots] = self._plain()[slots[0]], True
            self.writes.count += 1

    def adopt(self, slots: list[int], logged: list[int]) -> list[Any]:
        """Make handles for fresh slots whose records and flags are already written."""
        new, kind, columns, by_slot = object.__new__, self.kind, self._columns, self.handles
        handles = []
        for slot in slots:
            by_slot[slot] = handle = new(kind)
            handle._columns = columns
            handle._slot = slot
            handles.append(handle)
        self.size += len(slots)
        self._members_changed(logged)
        return handles

    def take(self, slots: Slots, were: Slots, records: Records, shared: list[Any]) -> bool:
        """Hold just `records`, in `slots`. True if no handle came or went.

        `were` gives each entity's old slot, from which its handle moves to the new one. The
        records' `shared` field is an index into `shared`.
        """
        if self._has is None and len(slots):
            self._expose()
        kept, leaving = self.has[were], self.has.copy()
        leaving[were] = False
        for slot in np.flatnonzero(leaving).tolist():
            self.detach(slot)
        if not kept.all() or (slots != were).any():
            before, columns, kind = self.handles.copy(), self._columns, self.kind
            handles = self.handles
            handles[:] = repeat(None, len(before))
            for slot, was in zip(slots.tolist(), were.tolist(), strict=True):
                if (handle := before[was]) is None:
                    handle = object.__new__(kind)
                    handle._columns = columns
                handle._slot = slot
                handles[slot] = handle
            self.has[:] = False
            self.has[slots] = True
            self.size = len(slots)
            self.members.count += 1
        self.writes.count += 1
        whole = np.dtype((np.void, records.itemsize))
        self.records.view(whole)[slots] = records.view(whole)
        if shared:
            indexes = np.array([self.shared.index(fields) for fields in shared])
            self.records["shared"][slots] = indexes[records["shared"]]
        return bool(kept.all() and not leaving.any())

    def reset(self, slots: Slots) -> None:
        """Give the component its defaults again, in those of `slots` that have it."""
        defaults = self.kind.__new__(self.kind)  # Its `__init__` may need arguments.
        self.overwrite(slots[self.has[slots]], defaults)

    def _write(self, slot: int, cells: list[Any]) -> None:
        if self._has is None:
            self._expose()
        if self._index_of:
            cells = [*cells[:-1], self._index_of(cells[-1])]
        self._pack(self._bytes, slot * self._stride, *cells)

    def move(self, slots: Slots, start: int) -> None:
        if not self.size:
            return
        super().move(slots, start)
        span = slice(start, start + len(slots))
        self.has[span], handles = self.has.take(slots), self.handles
        for slot, was in enumerate(slots.tolist(), start):
            handles[slot] = handle = handles[was]
            if handle is not None:
                handle._slot = slot
        self._members_changed(range(span.start, span.stop))

    def wipe(self, slots: slice) -> None:
        if self.size:
            self.has[slots] = False
            self.handles[slots] = [None] * (slots.stop - slots.start)


def grown(array: NDArray[Any], length: int) -> NDArray[Any]:
    longer = np.zeros(length, array.dtype)
    longer.view(np.uint8)[: array.nbytes] = array.view(np.uint8)
    return longer
