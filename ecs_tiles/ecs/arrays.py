"""Packed components as numpy arrays, for the length of a `with` block."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.ecs.loans import Loan
from ecs_tiles.ecs.shared import NO_ID
from ecs_tiles.ecs.storage import Storage
from ecs_tiles.ecs.table import Table
from ecs_tiles.errors import hint
from ecs_tiles.formats.fields import remembered
from ecs_tiles.jit.types import Ints, Slots

CLOSED = "Arrays can be used only inside their `with` block."


class Arrays:
    """One component's fields as attributes, each an array; and `entities`, their ids."""

    _block: "Block"
    _table: Table
    _loans: dict[str, Loan]

    def __init__(self, block: "Block", table: Table) -> None:
        own = self.__dict__
        own["_block"], own["_table"], own["_loans"] = block, table, {}

    def __len__(self) -> int:
        return len(self._block.slots)

    def __getattr__(self, name: str) -> NDArray[Any]:
        """For any name but a packed field's, which is a `Field` of the subclass."""
        block, table = self._block, self._table
        if block not in block.storage.blocks:
            raise RuntimeError(CLOSED)
        if name == "entities":
            return block.ids()
        if name == table.layout.id_field:
            ids = table.shared.ids(block.slots) if len(self) else np.zeros(0, np.int64)
            ids.flags.writeable = False
            return ids
        near = hint(name, [*table.layout.packed_names, "entities"])
        raise AttributeError(f"{table.kind.__name__} has no array {name!r}.{near}")

    def __setattr__(self, name: str, values: Any) -> None:
        array = getattr(self, name)
        if name == self._table.layout.id_field:
            self._set_ids(array, values)
        elif values is not array:
            if array.ndim > 1 and not isinstance(values, np.ndarray | list | tuple | Real):
                values = self._spelled(name, values)
            np.copyto(array, values, casting="same_kind" if array.itemsize > 1 else "unsafe")

    def _spelled(self, name: str, value: Any) -> Any:
        """What a handle's field makes of one value for all, such as a colour's name."""
        kind: Any = self._table.kind
        setattr(model := kind.__new__(kind), name, value)
        return getattr(model, name)

    def _set_ids(self, old: Ints, values: Any) -> None:
        table, ids = self._table, np.empty_like(old)
        np.copyto(ids, values, casting="same_kind" if len(ids) else "unsafe")
        if len(changed := np.flatnonzero(ids != old)):
            if ids[changed].min() <= NO_ID:
                title = f"{table.kind.__name__}.{table.layout.id_field}"
                raise ValueError(f"{title} cannot be {ids[changed].min()}. For nobody, give 0.")
            table.shared.set_ids(self._block.slots[changed], ids[changed])
            table.writes.count += 1


class Field:
    """Borrows a field from its table when it is first used. After that it is found with no call."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, arrays: Arrays | None, owner: object) -> Any:
        if arrays is None:
            return self
        name, own = self._name, arrays.__dict__
        block, table, loans = own["_block"], own["_table"], own["_loans"]
        if block not in (blocks := block.storage.blocks):
            raise RuntimeError(CLOSED)
        if name in loans:
            table.reconcile()
        else:
            loans[name] = loan = table.lend(name, block.slots, block.span)
            own[name] = loan.values
        if len(blocks) > 1 and sum(loan.name == name for loan in table.loans) > 1:
            # Several blocks have this field, so each use of it must come here to be reconciled.
            for others in (others for other in blocks for others in other.arrays):
                if others._table is table:
                    vars(others).pop(name, None)
        return loans[name].values


@remembered
def _arrays_class(kind: Any) -> type[Arrays]:
    """A subclass with a `Field` for each packed field, which is quicker than `__getattr__`."""
    return type("Arrays", (Arrays,), {name: Field(name) for name in kind._layout.packed_names})


class Block:
    """The `with` block of `World.arrays`."""

    def __init__(self, storage: Storage, kinds: tuple[type[Any], ...], slots: Slots) -> None:
        self.storage, self.slots = storage, slots
        start, stop = (slots.item(0), slots.item(-1) + 1) if len(slots) else (0, 0)
        self.span = slice(start, stop) if stop - start == len(slots) else None
        self.arrays: tuple[Arrays, ...] = ()
        for kind in kinds:
            self.arrays += (_arrays_class(kind)(self, storage.tables[kind]),)
        self._ids: Ints | None = None

    def ids(self, despawning: int = 0) -> Ints:
        """The entities' ids: read when first wanted, or else just before a despawn erases one."""
        if self._ids is None:
            self._ids = self.storage.ids[self.slots]
            self._ids.flags.writeable = False
        return self._ids

    def __enter__(self) -> tuple[Arrays, ...]:
        self.storage.blocks.append(self)
        self.storage.hooks.despawning.append(self.ids)
        return self.arrays

    def __exit__(self, *error: object) -> None:
        self.storage.blocks.remove(self)
        self.storage.hooks.despawning.remove(self.ids)
        arrays, self.arrays = self.arrays, ()
        for fields in arrays:
            own = fields.__dict__  # Its attributes are slow, since it has `__getattr__`.
            if loans := own["_loans"]:
                own["_table"].take_back(loans.values())
            for name, loan in loans.items():
                loan.values.setflags(write=False)
                own.pop(name, None)
