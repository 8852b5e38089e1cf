"""Packed components as numpy arrays, for the length of a `with` block."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.ecs.storage import Storage
from ecs_tiles.ecs.table import Rows, Table
from ecs_tiles.errors import hint
from ecs_tiles.jit.kernel import kernel

Array = NDArray[Any]


class Arrays:
    """One component's fields as attributes, each an array; and `entities`, their ids.

    Where the rows lie together, an array is a view of the table. Otherwise it is a copy, and the
    entries that differ when the block ends are written back.
    """

    _block: "Block"
    _table: Table
    _fields: dict[str, Array]
    _originals: dict[str, Array]

    def __init__(self, block: "Block", table: Table) -> None:
        set_own = super().__setattr__
        set_own("_block", block)
        set_own("_table", table)
        set_own("_fields", {})
        set_own("_originals", {})

    def __len__(self) -> int:
        return len(self._block.rows)

    def __getattr__(self, name: str) -> Array:
        # From now on it is found in the instance's dictionary, with no call.
        array = self._fields[name] = self.__dict__[name] = self._fetch(name)
        return array

    def __setattr__(self, name: str, values: Any) -> None:
        if values is not (array := getattr(self, name)):
            np.copyto(array, values, casting="same_kind" if array.itemsize > 1 else "unsafe")

    def _fetch(self, name: str) -> Array:
        block = self._block
        names = self._table.layout.packed_names
        if not block.open:
            raise RuntimeError("Arrays can be used only inside their `with` block.")
        if name not in names:
            if name == "entities":
                return block.ids()
            kind = self._table.kind.__name__
            raise AttributeError(f"{kind} has no array {name!r}.{hint(name, [*names, 'entities'])}")
        column: Array = self._table.records[name]
        if block.span:
            return column[block.span]
        if _is_words(column):
            values, original = np.empty(len(self), column.dtype), np.empty(len(self), column.dtype)
            gather(*self._words(name), block.rows, values.view(np.int64), original.view(np.int64))
        else:
            values = column[block.rows]
            original = values.copy()
        self._originals[name] = original
        return values

    def _loosen(self) -> None:
        """Treat views as copies from now on, because the table is about to leave them behind."""
        for name, values in self._fields.items():
            if name not in self._originals and values.flags.writeable:
                self._originals[name] = values.copy()

    def _land(self) -> None:
        rows = self._block.rows
        for name, original in self._originals.items():
            values, column = self._fields[name], self._table.records[name]
            if _is_words(column) and values.flags.c_contiguous:
                scatter(*self._words(name), rows, values.view(np.int64), original.view(np.int64))
            else:
                changed, *within = where = np.nonzero(values != original)
                column[rows[changed], *within] = values[where]
        self._table.written |= bool(self._fields)
        for name, values in self._fields.items():
            values.setflags(write=False)
            del self.__dict__[name]

    def _words(self, name: str) -> tuple[Rows, int]:
        """The table as 8-byte words, from this field's on; and the words in a record."""
        records = self._table.records
        offset = self._table.layout.dtype.fields[name][1]  # type: ignore[index]
        return records.view(np.int64)[offset // 8 :], records.itemsize // 8


class Block:
    """The `with` block of `World.arrays`."""

    def __init__(self, storage: Storage, kinds: tuple[type[Any], ...], rows: Rows) -> None:
        self._storage = storage
        self._ids: Rows | None = None
        self.rows = rows
        self.open = False
        start, stop = (rows.item(0), rows.item(-1) + 1) if len(rows) else (0, 0)
        self.span = slice(start, stop) if stop - start == len(rows) else None
        self._arrays = tuple([Arrays(self, storage.table(kind)) for kind in kinds])

    def ids(self) -> Rows:
        if self._ids is None:
            self._ids = self._storage.ids[self.rows]
            self._ids.flags.writeable = False
        return self._ids

    def __enter__(self) -> tuple[Arrays, ...]:
        self.open = True
        self._storage.pins.append(self._before_change)
        return self._arrays

    def __exit__(self, *error: object) -> None:
        self.open = False
        self._storage.pins.remove(self._before_change)
        arrays, self._arrays = self._arrays, ()
        for fields in arrays:
            fields._land()

    def _before_change(self, growing: bool) -> None:
        self.ids()
        if growing:
            for fields in self._arrays:
                fields._loosen()


def _is_words(column: Array) -> bool:
    return column.ndim == 1 and column.itemsize == 8


@kernel
def gather(words: Rows, stride: int, rows: Rows, values: Rows, original: Rows) -> None:
    for index in range(len(rows)):
        values[index] = original[index] = words[np.uint64(rows[index] * stride)]


@kernel
def scatter(words: Rows, stride: int, rows: Rows, values: Rows, original: Rows) -> None:
    for index in range(len(rows)):
        if values[index] != original[index]:
            words[np.uint64(rows[index] * stride)] = values[index]
