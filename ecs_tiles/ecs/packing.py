"""How a dataclass becomes a record type, and its instances handles on slots of those records."""

import dataclasses
import struct
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum
from functools import update_wrapper
from itertools import islice
from types import FunctionType
from typing import Any, ClassVar, Self

from ecs_tiles.ecs.columns import Column, EnumColumn, LooseColumn, SharedColumn, TupleColumn
from ecs_tiles.formats.fields import (
    ENTITY,
    SHARED,
    Byte,
    FieldType,
    PackedField,
    Spelling,
    annotated_types,
)
from ecs_tiles.jit.types import record

CODES = {float: "d", int: "q", bool: "?"}


class Layout:
    """Where each field of a packed component lies.

    A component is a flat list of *cells*: the numbers of its fields, then one tuple of all its
    `Shared` fields, if it has any. In a record that tuple is the index `shared`.
    """

    def __init__(self, kind: Any) -> None:
        types = annotated_types(kind)
        self.names = [field.name for field in dataclasses.fields(kind)]
        self.shared = [name for name in self.names if SHARED in types[name].marks]
        fields = [_packed_field(kind, n, types[n]) for n in self.names if n not in self.shared]
        self.fields = sorted(fields, key=lambda field: -struct.calcsize(field.code))
        self.packed_names = [field.name for field in fields]
        self.id_field = self.shared[0] if _takes_ids([types[n] for n in self.shared]) else ""
        """The only `Shared` field, if it may be an entity id. Ids can be assigned to it in bulk."""

        parts = [field[:3] for field in self.fields] + [("shared", "i", ())] * bool(self.shared)
        self.dtype = record(*parts or [("unused", "B", ())])
        codes = [field.code for field in self.fields for _ in range(*field.shape or (1,))]
        self.plain_init = False
        """Whether making one does nothing but assign constant defaults and its arguments."""
        self.packer = struct.Struct("".join(codes) + "i" * bool(self.shared))
        self.blank = [0] * len(codes) + [(None,) * len(self.shared)] * bool(self.shared)
        self.loose = self.columns([LooseColumn(*cell) for cell in enumerate([*codes, None])])
        for column, field in zip(self.loose, dataclasses.fields(kind), strict=False):
            if field.default is not dataclasses.MISSING:
                column[self.blank] = field.default

    def columns(self, cells: Sequence[Column]) -> list[Any]:
        """A column for each field, in the order of declaring, given one for each cell.

        Every write through a handle sets the last item, for the table's change counter.
        """
        rest = iter(cells)
        found: dict[str, Column] = {}
        for field in self.fields:
            if field.shape:
                found[field.name] = TupleColumn(list(islice(rest, *field.shape)), field.code)
            else:
                found[field.name] = EnumColumn(next(rest), field.enum) if field.enum else next(rest)
        for index, name in enumerate(self.shared):
            found[name] = SharedColumn(cells[len(self.blank) - 1], index)
        return [*(found[name] for name in self.names), False]


def _takes_ids(shared: list[FieldType]) -> bool:
    choices = [*shared, *(part for its in shared if its.form == "either" for part in its.parts)]
    return len(shared) == 1 and any(ENTITY in choice.marks for choice in choices)


def _packed_field(kind: type, name: str, declared: FieldType) -> PackedField:
    hint = declared.kind
    if declared.form == "single" and hint in CODES:
        return PackedField(name, "B" if declared.hint == Byte else CODES[hint])
    if isinstance(hint, type) and issubclass(hint, Enum):
        small = not issubclass(hint, int) or all(0 <= member.value < 256 for member in hint)
        return PackedField(name, "B" if small and len(hint) <= 256 else "q", enum=hint)
    if declared.fixed and len({part.hint for part in declared.parts}) == 1:
        part = _packed_field(kind, name, declared.parts[0])
        if not part.shape and not part.enum:
            return PackedField(name, part.code, (len(declared.parts),))
    raise TypeError(
        f"{kind.__name__}.{name}: a packed field is a number, a bool, an enum or a fixed tuple of"
        f" numbers, not {getattr(hint, '__name__', hint)}. Mark it Shared[...] or drop packed=True."
    )


class Packed:
    """A handle on one slot of a table or, while on no entity, on a list of its own cells."""

    __slots__ = ("_columns", "_slot")
    _layout: ClassVar[Layout]
    _columns: list[Any]
    _slot: Any

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        handle = object.__new__(cls)
        layout = cls._layout
        handle._columns, handle._slot = layout.loose, layout.blank.copy()
        return handle

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._layout.names}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value)

    def __copy__(self) -> Self:
        twin, cells = object.__new__(type(self)), self._slot
        if type(cells) is list:
            twin._columns, twin._slot = self._columns, cells.copy()
        else:
            twin._columns, twin._slot = self._layout.loose, self._layout.blank.copy()
            twin.__setstate__(self.__getstate__())
        return twin

    def __deepcopy__(self, memo: object) -> Self:
        return self.__copy__()


def packed_class(kind: type[Any], own_init: bool) -> type[Any]:
    """A twin of the dataclass `kind` whose instances are handles.

    `own_init` is False if its `__init__` is known to be the one that `dataclass` wrote.
    """
    if kind.__dataclass_params__.frozen:
        raise TypeError(f"{kind.__name__}: a packed component cannot be frozen.")
    layout = Layout(kind)
    names = layout.names
    namespace = {**vars(kind), "__slots__": (), "__qualname__": kind.__qualname__}
    for name in ("__dict__", "__weakref__"):
        namespace.pop(name, None)
    namespace |= {
        name: _attribute(index, name, len(names), annotated_types(kind)[name].spelling())
        for index, name in enumerate(names)
    }
    bases = tuple(base for base in kind.__bases__ if base is not object)
    if not issubclass(kind, Packed):
        bases += (Packed,)
    twin: type[Any] = type(kind.__name__, bases, {**namespace, "_layout": layout})
    _repoint_super(kind, twin)
    if not own_init and _only_assigns(kind, names):
        layout.plain_init, twin.__init__ = True, _quick_init(twin)
    return twin


def _only_assigns(kind: Any, names: list[str]) -> bool:
    factories = (field.default_factory for field in dataclasses.fields(kind))
    code = kind.__init__.__code__
    return (
        list(code.co_varnames[1:]) == names
        and not (code.co_kwonlyargcount or hasattr(kind, "__post_init__"))
        and kind.__setattr__ is object.__setattr__
        and all(factory is dataclasses.MISSING for factory in factories)
    )


def _quick_init(kind: Any) -> Any:
    """An `__init__` that skips the defaults, which `__new__` has set, and stores floats as is."""
    layout, init = kind._layout, kind.__init__
    scope = {"_kind": kind, "_init": init, "_blank": layout.blank, "_float": float}
    own, names = init.__code__.co_varnames[0], ", ".join(init.__code__.co_varnames)
    lines = [
        f"def __init__({names}):",
        f"    if (_cells := {own}._slot) != _blank or {own}.__class__ is not _kind:",
        f"        return _init({names})",
    ]
    for field, column in zip(dataclasses.fields(kind), layout.loose, strict=False):
        name, scope[f"_default_{field.name}"] = field.name, field.default
        store = f"if {name} is not _default_{name}: {own}.{name} = {name}"
        if getattr(column, "code", "") == "d" and not annotated_types(kind)[name].spelling():
            lines.append(f"    if {name}.__class__ is _float: _cells[{column.index}] = {name}")
            store = f"el{store}"
        lines.append(f"    {store}")
    exec("\n".join(lines), scope)
    quick = update_wrapper(scope["__init__"], init)
    quick.__defaults__ = init.__defaults__  # type: ignore[attr-defined]
    return quick


def _repoint_super(kind: type[Any], twin: type[Any]) -> None:
    """`super()` finds its class in a closure cell of the methods, which still holds `kind`."""
    members = list(vars(kind).values())
    for member in members:  # The list grows as decorators are looked into.
        inner = [getattr(member, name, None) for name in ("__wrapped__", "fget", "fset", "func")]
        if isinstance(member, FunctionType):
            cells = member.__closure__ or ()
            for name, cell in zip(member.__code__.co_freevars, cells, strict=True):
                with suppress(ValueError):  # The cell is empty.
                    inner.append(value := cell.cell_contents)
                    if name == "__class__" and value.__name__ == kind.__name__:
                        cell.cell_contents = twin
        members += [f for f in inner if isinstance(f, FunctionType) and f not in members]


def _attribute(index: int, name: str, written: int, spelling: Spelling | None) -> property:
    def read(self: Packed) -> Any:
        return self._columns[index][self._slot]

    def write(self: Packed, value: Any) -> None:
        try:
            columns = self._columns
            columns[index][self._slot] = value
            columns[written] = True
        except (TypeError, ValueError, OverflowError) as error:
            refusal = TypeError if isinstance(error, TypeError) else ValueError
            raise refusal(f"{type(self).__name__}.{name} cannot be {value!r}.") from None

    def respell(self: Packed, value: Any) -> None:
        assert spelling
        try:
            value = spelling.read(value)
        except (TypeError, ValueError, OverflowError):
            field = f"{type(self).__name__}.{name}"
            raise ValueError(f"{field} is {spelling.described}, not {value!r:.60}.") from None
        write(self, value)

    # Python tunes a code object to one class, so each attribute gets a copy of its own.
    read.__code__, write.__code__ = read.__code__.replace(), write.__code__.replace()
    return property(read, respell if spelling else write)
