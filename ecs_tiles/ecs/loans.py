"""Fields that are lent to an `arrays` block.

Where the block's slots lie together, its array is a view of the table. Otherwise it is a copy,
which is reconciled with the table whenever anything else uses that. So both behave as views.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ecs_tiles.ecs.columns import Column
from ecs_tiles.jit.kernel import kernel
from ecs_tiles.jit.types import Ints, Records, Slots

ALL = slice(None)


class Loan:
    def __init__(self, records: Records, name: str, slots: Slots, span: slice | None) -> None:
        self.name, self.slots = name, slots
        self.known: Records | None = None
        """What `values` held when it last agreed with the table. A view has none."""
        self._words: tuple[Records, tuple[Ints, int, Slots, Ints, Ints]] | None = None
        if span:
            self.values = records[name][span]
        else:
            column = records[name]
            self.values = np.empty((len(slots), *column.shape[1:]), column.dtype)
            self.known = np.empty_like(self.values)
            self.fetch(records, ALL)

    def part_at(self, slot: int) -> slice:
        """The part of `values` that stands for a slot. It is empty if the block lacks that."""
        return slice(*self.slots.searchsorted((slot, slot + 1)))

    def fetch(self, records: Records, part: slice) -> None:
        """Bring a copy up to date with the table."""
        if self.known is None:
            return
        if self._is_words():
            _gather(*self._as_words(records, self.known, part))
        else:
            self.values[part] = self.known[part] = records[self.name][self.slots[part]]

    def land(self, records: Records, part: slice) -> bool:
        """Write to the table what the block has changed. False if that is known to be nothing."""
        if self.known is None:
            return True
        if self._is_words():
            return _scatter(*self._as_words(records, self.known, part))
        changed, *within = where = np.nonzero(self.values[part] != self.known[part])
        records[self.name][self.slots[part][changed], *within] = self.values[part][where]
        return len(changed) > 0

    def _is_words(self) -> bool:
        return self.values.strides == (8,) == (self.values.itemsize,)

    def _as_words(
        self, records: Records, known: Records, part: slice
    ) -> tuple[Ints, int, Slots, Ints, Ints]:
        """The arguments of `_gather` and `_scatter`, which take the table as 8-byte words."""
        if self._words is None or self._words[0] is not records:
            words = records.view(np.int64)[records.dtype.fields[self.name][1] // 8 :]  # type: ignore[index]
            values, known = self.values.view(np.int64), known.view(np.int64)
            self._words = records, (words, records.itemsize // 8, self.slots, values, known)
        if part is ALL:
            return self._words[1]
        words, stride, slots, values, known = self._words[1]
        return words, stride, slots[part], values[part], known[part]


class LentColumn:
    """What handles read and write while a copy is out: the column, reconciled at that slot."""

    def __init__(self, column: Column, reconcile: Callable[[int], None]) -> None:
        self._column, self._reconcile = column, reconcile

    def __getitem__(self, slot: int) -> Any:
        self._reconcile(slot)
        return self._column[slot]

    def __setitem__(self, slot: int, value: Any) -> None:
        self._reconcile(slot)
        self._column[slot] = value
        self._reconcile(slot)


@kernel
def _gather(words: Ints, stride: int, slots: Slots, values: Ints, known: Ints) -> None:
    for index in range(len(slots)):
        values[index] = known[index] = words[np.uint64(slots[index] * stride)]


@kernel
def _scatter(words: Ints, stride: int, slots: Slots, values: Ints, known: Ints) -> bool:
    changed = False
    for index in range(len(slots)):
        if values[index] != known[index]:
            words[np.uint64(slots[index] * stride)] = values[index]
            changed = True
    return changed
