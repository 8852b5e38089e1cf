"""Columns: what a packed component's attributes read and write, as `column[slot]`.

A number on an entity lies in a plain memoryview. These classes give every other case that shape.
"""

from collections.abc import Hashable, Sequence
from enum import Enum
from typing import Any, Protocol

import numpy as np

from ecs_tiles.formats.fields import Named

ATOMS = frozenset((bool, int, float, str, type(None)))
"""The commonest types whose values cannot change."""


class Column(Protocol):
    def __getitem__(self, slot: Any, /) -> Any: ...
    def __setitem__(self, slot: Any, value: Any, /) -> None: ...


class LooseColumn:
    """A cell of a component that is on no entity. Its "slot" is the list of its own cells."""

    def __init__(self, index: int, code: str | None) -> None:
        self.index, self.code = index, code
        # Passing values through a real cell refuses and converts them just as an array would.
        self._cell: Any = memoryview(bytearray(8)).cast(code) if code else [None]  # type: ignore[call-overload]

    def __getitem__(self, cells: list[Any]) -> Any:
        return cells[self.index]

    def __setitem__(self, cells: list[Any], value: Any) -> None:
        self._cell[0] = value
        cells[self.index] = self._cell[0]


class EnumColumn:
    """Members of an enum, stored by value if they are ints and otherwise by position."""

    def __init__(self, numbers: Column, kind: type[Enum]) -> None:
        self._numbers = numbers
        self._kind = kind
        self._members = None if issubclass(kind, int) else list(kind)

    def __getitem__(self, slot: Any) -> Enum:
        number: int = self._numbers[slot]
        return self._members[number] if self._members else self._kind(number)

    def __setitem__(self, slot: Any, value: Any) -> None:
        member = self._kind(value)
        self._numbers[slot] = self._members.index(member) if self._members else member.value


class TupleColumn:
    """A fixed number of numbers."""

    def __init__(self, parts: Sequence[Column], code: str) -> None:
        self._parts = parts
        self._check = LooseColumn(0, code)

    def __getitem__(self, slot: Any) -> tuple[Any, ...]:
        return tuple([part[slot] for part in self._parts])

    def __setitem__(self, slot: Any, values: Any) -> None:
        if len(values) != len(self._parts):
            raise ValueError
        for value in values:
            self._check[[None]] = value
        for part, value in zip(self._parts, values, strict=True):
            part[slot] = value


class SharedColumn:
    """One field out of the tuple that holds all of a component's `Shared` fields."""

    def __init__(self, tuples: Column, index: int) -> None:
        self._tuples = tuples
        self._index = index

    def __getitem__(self, slot: Any) -> Any:
        return self._tuples[slot][self._index]

    def __setitem__(self, slot: Any, value: Any) -> None:
        fields = list(self._tuples[slot])
        fields[self._index] = value = frozen(value)
        hash(value)
        self._tuples[slot] = tuple(fields)


def frozen(value: Any) -> Hashable:
    if type(value) in ATOMS:
        return value  # type: ignore[no-any-return]
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list) or type(value) is tuple:
        return tuple(map(frozen, value))
    if isinstance(value, dict):
        return Named({name: frozen(item) for name, item in value.items()})
    return value  # type: ignore[no-any-return]
