"""The values of `Shared` fields, each stored once, and what systems work out from them."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import takewhile
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.ecs.changes import Counter
from ecs_tiles.jit.types import Ints, Slots

S = TypeVar("S", bound=np.generic)
Fields = tuple[Any, ...]

RECENT = 256
NO_ID = -1
"""In an array of ids, it stands for a value of another type, such as a name."""


class SharedValues:
    """The distinct tuples of `Shared` fields in one table. As a column, it gives a slot's tuple."""

    def __init__(self, names: list[str]) -> None:
        self.names = names
        self.values: list[Fields | None] = []
        """By index. None marks an index that is free for reuse."""
        self.changes = Counter()
        """Counts changes to `values`."""
        self.stamps: dict[int, int] = {}
        """By index, the count of `changes` when its value was added. The newest is last."""
        self.crowded = False
        """Whether so many values have come that it is time to `keep` only those in use."""
        self.indexes: Any = None
        """The table's `shared` column."""
        self._known: dict[Fields, int] = {}
        self._recent: dict[int, tuple[int, Fields]] = {}
        """Recent tuples by their `id()`. Each spawn of a type asks for one, and hashing is slow."""
        self._free: list[int] = []
        self._room = 64

    def __getitem__(self, slot: int) -> Any:
        return self.values[self.indexes[slot]]

    def __setitem__(self, slot: int, fields: Fields) -> None:
        self.indexes[slot] = self.index(fields)

    def index(self, fields: Fields) -> int:
        if recent := self._recent.get(id(fields)):
            return recent[0]
        index = self._known.get(fields)
        if index is None:
            index = self._known[fields] = self._free.pop() if self._free else len(self.values)
            self.values[index : index + 1] = [fields]
            self.crowded = len(self._known) > self._room
            self.changes.count += 1
            self.stamps[index] = self.changes.count
        if len(self._recent) >= RECENT:
            self._recent.clear()
        self._recent[id(fields)] = index, fields
        return index

    def ids(self, slots: Slots) -> Ints:
        """The values of a `Layout.id_field`."""
        ids: Ints = self._ids.array()[np.asarray(self.indexes)[slots]]
        return ids

    def set_ids(self, slots: Slots, ids: Ints) -> None:
        """Assign to a `Layout.id_field`. Each distinct id costs one look-up."""
        distinct, which = np.unique(ids, return_inverse=True)
        indexes = np.fromiter(map(self.index, zip(distinct.tolist())), np.int32, len(distinct))
        np.asarray(self.indexes)[slots] = indexes[which]

    @cached_property
    def _ids(self) -> "Derived[np.int64]":
        name = self.names[0]
        return Derived(self, lambda its: its[name] if type(its[name]) is int else NO_ID, np.int64)

    def keep(self, used: Iterable[int]) -> None:
        """Free every index but these."""
        self._recent.clear()
        for index in set(self._known.values()).difference(used):
            del self._known[self.values[index] or ()]
            del self.stamps[index]
            self.values[index] = None
            self._free.append(index)
        self._room, self.crowded = 2 * len(self._known) + 64, False
        self.changes.count += 1


class Derived(Generic[S]):
    """An array with an entry for each index of `shared`, for kernels to look a record up in.

    `derive` is given the `Shared` fields by name, once for each distinct set of them.
    """

    def __init__(
        self, shared: SharedValues, derive: Callable[[dict[str, Any]], Any], dtype: type[S]
    ) -> None:
        self._shared = shared
        self._derive = derive
        self._seen = 0
        self._array = np.zeros(0, dtype)

    def array(self) -> NDArray[S]:
        shared = self._shared
        if self._seen != shared.changes.count:
            if len(self._array) != len(shared.values):
                self._array = np.resize(self._array, len(shared.values))
            new = takewhile(lambda at: shared.stamps[at] > self._seen, reversed(shared.stamps))
            for index in sorted(new):
                fields = zip(shared.names, shared.values[index] or (), strict=True)
                self._array[index] = self._derive(dict(fields))
            self._seen = shared.changes.count
        return self._array

    def forget(self) -> None:
        """Work everything out afresh at the next call."""
        self._seen = 0
