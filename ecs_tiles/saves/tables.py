"""Packed components in a save: a column for each field, by ascending entity id."""

from copy import deepcopy
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.ecs.columns import EnumColumn
from ecs_tiles.ecs.component import PACKED
from ecs_tiles.ecs.packing import Layout
from ecs_tiles.ecs.rebuild import PackedKind
from ecs_tiles.ecs.table import Table
from ecs_tiles.errors import DataError
from ecs_tiles.formats.fields import PackedField, remembered
from ecs_tiles.jit.types import Slots
from ecs_tiles.saves import classes
from ecs_tiles.saves.document import Array, SavedTable, Value, error_context
from ecs_tiles.saves.reader import Reader
from ecs_tiles.saves.writer import Writer

Selection = Slots | slice


def selection(slots: Slots) -> Selection:
    """Slots that lie together as a slice, which numpy copies much faster."""
    together = len(slots) and slots[-1] - slots[0] == len(slots) - 1
    return slice(slots[0], slots[-1] + 1) if together else slots


def write_table(table: Table, living: Selection, writer: Writer) -> SavedTable:
    slots = selection(np.flatnonzero(table.has))
    saved = SavedTable(writer.label(table.kind), Array.of(table.has[living]), {}, {}, [], None)
    for packed in sorted(table.layout.fields, key=lambda packed: packed.name):
        column = table.records[packed.name][slots]
        if packed.enum:
            used, column = _by_first_use(column)
            with error_context(f"{table.kind.__name__}.{packed.name}"):
                members = EnumColumn(used, packed.enum)
                saved.members[packed.name] = [writer.value(members[i]) for i in range(len(used))]
        saved.columns[packed.name] = Array.of(column)
    if names := table.layout.shared:
        used, which = _by_first_use(table.records["shared"][slots])
        saved.which = Array.of(which)
        for index in used:
            fields = dict(zip(names, table.shared.values[index] or (), strict=True))
            saved.shared.append(writer.fields(table.kind, fields))
    return saved


def _by_first_use(numbers: NDArray[Any]) -> tuple[list[int], NDArray[Any]]:
    """The distinct numbers in the order in which they first appear, and each one's index there."""
    used, first, which = np.unique(numbers, return_index=True, return_inverse=True)
    order = first.argsort()
    ranks = order.argsort().astype(np.min_scalar_type(len(used)))
    return used[order].tolist(), ranks[which]


def is_laid_out_alike(saved: SavedTable, reader: Reader) -> bool:
    """Whether today's class can take the columns as they are. If not, read its `rows`."""
    kind = reader.kind(saved.kind)
    if kind not in PACKED:
        return False
    forms = {
        (name, None if name in saved.members else (column.dtype, column.shape[1:]))
        for name, column in saved.columns.items()
    }
    return forms.union(*saved.shared) <= _forms(kind)


@remembered
def _forms(kind: Any) -> set[object]:
    """The names of the `Shared` fields, and each other's with its type, or None for an enum."""
    layout: Layout = kind._layout
    types = ((field, layout.dtype[field.name]) for field in layout.fields)
    return {
        *layout.shared,
        *((f.name, None if f.enum else (t.base.str, t.shape)) for f, t in types),
    }


def rows(saved: SavedTable, count: int) -> list[tuple[int, Value]]:
    """The components one by one, as plain ones are written, each after its entity's index."""
    owners = np.flatnonzero(saved.owners.read(np.bool_, (count,))).tolist()
    which = saved.which.read(shape=(len(owners),)).tolist() if saved.which else None
    found = [deepcopy(saved.shared[i]) for i in which] if which else [{} for _ in owners]
    for name, column in saved.columns.items():
        members = saved.members.get(name)
        for fields, value in zip(found, column.read().tolist(), strict=True):
            is_tuple = isinstance(value, list)
            fields[name] = [*members[value]] if members else ["tuple", value] if is_tuple else value
    return [(i, ["object", saved.kind, fields]) for i, fields in zip(owners, found, strict=True)]


def read_table(saved: SavedTable, count: int, reader: Reader) -> tuple[type[Any], PackedKind]:
    kind = reader.kind(saved.kind)
    layout: Layout = kind._layout
    owners = np.flatnonzero(saved.owners.read(np.bool_, (count,)))
    records = np.zeros(len(owners), layout.dtype)
    for packed in layout.fields:
        if packed.name not in saved.columns:
            value = classes.default(kind, packed.name)
            records[packed.name] = _number(packed.enum, value) if packed.enum else value
        else:
            with error_context(f"{kind.__name__}.{packed.name}"):
                records[packed.name] = _column(saved, packed, records[packed.name], reader)
    if not layout.shared:
        return kind, PackedKind(owners, records, [])
    shared = [_shared(kind, written, reader) for written in saved.shared or [{}]]
    if saved.which:
        records["shared"] = _looked_up(np.arange(len(shared)), saved.which, len(owners))
    return kind, PackedKind(owners, records, shared)


def _column(
    saved: SavedTable, packed: PackedField, like: NDArray[Any], reader: Reader
) -> NDArray[Any]:
    column = saved.columns[packed.name]
    members = [reader.value(member) for member in saved.members.get(packed.name, ())]
    if {type(member) for member in members} != ({packed.enum} if packed.enum else set()):
        raise DataError("has changed its type since the save.")
    if not packed.enum:
        return column.read(like.dtype, like.shape)
    numbers = np.array([_number(packed.enum, member) for member in members], like.dtype)
    return _looked_up(numbers, column, len(like))


def _looked_up(values: NDArray[Any], indexes: Array, count: int) -> NDArray[Any]:
    return values.take(indexes.read(shape=(count,)))


def _number(kind: type[Enum], member: Any) -> int:
    cell = [0]
    EnumColumn(cell, kind)[0] = member
    return cell[0]


def _shared(kind: Any, written: Value, reader: Reader) -> tuple[Any, ...]:
    """Its `Shared` values, assigned to a spare component so that they are frozen and checked."""
    model = kind.__new__(kind)
    for name, value in reader.fields(kind, written, kind._layout.shared).items():
        setattr(model, name, value)
    return tuple(model._slot[-1])
