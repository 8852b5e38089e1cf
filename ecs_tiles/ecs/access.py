"""Declared access: annotations that say which tables a system or a kernel reads and writes.

`Read[Position]` and `Write[Position]` stand for a table's records, `Has[Position]` for its flags,
and `Ids` for the entities' ids, each an array by slot. A NamedTuple of these is a set of tables.
"""

from functools import cache
from itertools import starmap
from operator import itemgetter
from typing import Annotated, Any, Generic, TypeVar, cast

import numpy as np

from ecs_tiles.ecs.changes import Changes
from ecs_tiles.ecs.storage import Storage
from ecs_tiles.ecs.table import SideTable
from ecs_tiles.formats.fields import annotated_types, describe
from ecs_tiles.jit.types import ArrayOf, Ints

T = TypeVar("T")


def _declare(use: Any, kind: Any) -> Any:
    dtype = kind.dtype if issubclass(kind, SideTable) else kind._layout.dtype
    return Annotated[use, ArrayOf(np.bool_ if use is Has else dtype), kind]


class Read(np.ndarray[Any, Any], Generic[T]):
    __class_getitem__ = classmethod(_declare)


class Write(np.ndarray[Any, Any], Generic[T]):
    """Asking for it counts as a change to the table."""

    __class_getitem__ = classmethod(_declare)


class Has(np.ndarray[Any, Any], Generic[T]):
    __class_getitem__ = classmethod(_declare)


Ids = Annotated[Ints, None]


class Access(Generic[T]):
    """Calling it gives the arrays that an annotation declares. Growing replaces them: keep none.

    A writer that also watches these tables passes its `Changes` as `by`, to skip its own writes.
    """

    def __init__(self, storage: Storage, declaration: type[T], by: Changes | None = None) -> None:
        self._storage, self._by = storage, by or Changes()
        self._make = getattr(declaration, "_make", itemgetter(0))
        uses = _uses(cast(Any, declaration))
        self._fields = [(use, kind and self._table_of(kind)) for use, kind in uses]
        self._written = [table.writes for use, table in self._fields if use is Write]
        self._own = sum(map(self._by.counters.count, self._written))
        self._built_for: object = None
        self._copies: dict[int, tuple[object, Any]] = {}

    def __call__(self) -> T:
        for counter in self._written:
            counter.count += 1
        self._by.seen += self._own
        return self._arrays if self._built_for is self._storage.ids else self.uncounted()

    def uncounted(self) -> T:
        """The arrays, without counting a write. A caller that then writes must also call this."""
        if self._built_for is not self._storage.ids:
            self._built_for = self._storage.ids
            self._arrays: T = self._make(list(starmap(self._array, self._fields)))
        return self._arrays

    def copy(self) -> T:
        """The arrays as they are now, to keep. A table that has not changed is not copied again."""
        end, copies = self._storage.end, self._copies
        for index, (use, table) in enumerate(self._fields):
            version = table and (end, table.writes.read(), table.members.read())
            if not version or index not in copies or copies[index][0] != version:
                array = self._array(use, table)[:end]  # Records are copied much faster as bytes.
                copies[index] = version, array.view(np.uint8).copy().view(array.dtype)
        return cast(T, self._make([array for _, array in copies.values()]))

    def _table_of(self, kind: type[Any]) -> SideTable:
        storage = self._storage
        return storage.side_table(kind) if issubclass(kind, SideTable) else storage.table(kind)

    def _array(self, use: type[Any], table: Any) -> Any:
        return self._storage.ids if table is None else table.has if use is Has else table.records


@cache
def _uses(declaration: Any) -> list[tuple[type[Any], Any]]:
    """For each array: `Read`, `Write` or `Has`, and the class of its table. The ids have none."""
    several = hasattr(declaration, "_fields")
    fields = annotated_types(declaration).values() if several else [describe(declaration)]
    return [(field.kind, field.marks[-1]) for field in fields]
