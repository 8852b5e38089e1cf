"""A packed component inside a user's compiled function: a pointer to its record.

Unlike a numpy record it has only the declared fields, gives enums and tuples as such, and refuses
the values that the component refuses in Python.
"""

import operator
from collections.abc import Mapping
from enum import Enum, Flag, IntEnum
from functools import cache
from typing import Any

import numba
import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils, datamodel, errors, imputils
from numba.core.typing import templates
from numba.extending import intrinsic, lower_cast, models, overload, register_model

from ecs_tiles.errors import hint
from ecs_tiles.formats.fields import PackedField

NUMBERS = {"d": types.float64, "q": types.int64, "B": types.int64, "?": types.boolean}
ID = "i"
"""The code of a `Layout.id_field`. An id that is assigned to it lies in `shared` as `~id`."""
NUMBERS[ID] = types.int64


class Handle(types.Type):  # type: ignore[misc]
    def __init__(self, title: str, fields: Mapping[PackedField, int]) -> None:
        """`fields` maps each field to its byte offset in the record."""
        super().__init__(title)
        self.fields = {packed.name: (packed, offset) for packed, offset in fields.items()}
        self.id_field = next((packed.name for packed in fields if packed.code == ID), "")
        self._identity = title, tuple(fields.items())

    @property
    def key(self) -> object:
        return self._identity

    @classmethod
    def of(cls, kind: type[Any]) -> "Handle":
        layout = kind._layout
        offsets = {packed: layout.dtype.fields[packed.name][1] for packed in layout.fields}
        if layout.id_field:
            offsets[PackedField(layout.id_field, ID)] = layout.dtype.fields["shared"][1]
        return cls(kind.__name__, offsets)

    def type_of(self, name: str) -> Any:
        packed, _ = self.fields[name]
        if packed.enum and issubclass(packed.enum, int):
            return IntMember(packed.enum, types.int64)
        if packed.enum:
            return types.EnumMember(numbered(packed.enum), types.int64)
        number = NUMBERS[packed.code]
        return types.UniTuple(number, *packed.shape) if packed.shape else number


class FarHandle(Handle):
    """A Handle that survives its table's growing: where the table's address is, and an offset."""


class ComponentClass(types.Dummy):  # type: ignore[misc]
    """A packed class as a constant."""

    def __init__(self, kind: type[Any]) -> None:
        super().__init__(f"type[{kind.__name__}]")
        self.kind = kind

    @property
    def key(self) -> object:
        return self.kind


class Live:
    """A number, or a tuple of them, that compiled code reads as `.value` afresh on every run.

    The code finds it by a symbol, not by an address, and so can be kept on disk.
    """

    def __init__(self, value: Any, name: str) -> None:
        array = np.array(value)
        code = {"f": "d", "b": "?"}.get(array.dtype.kind, "q")
        self.symbol = f"ecs_tiles.live.{name.encode().hex()}.{ord(code)}.{array.ndim}.{array.size}"
        self.array = _storage(self.symbol, array.shape, code)
        self.array[...] = array
        self._numba_type_ = Handle("number", {PackedField("value", code, array.shape): 0})


@cache
def _storage(symbol: str, shape: tuple[int, ...], code: str) -> Any:
    """Programs may share it, since each writes its own value just before it runs."""
    array = np.zeros(shape, code)
    binding.add_symbol(symbol, array.ctypes.data)
    return array


class IntMember(types.IntEnumMember):  # type: ignore[misc]
    """A member of an IntEnum that, unlike numba's own, works wherever an int does."""


class IntConstant:
    """A member of an IntEnum, wrapped so that numba takes it for an `IntMember`."""

    def __init__(self, member: IntEnum) -> None:
        self.value, self._numba_type_ = member.value, IntMember(type(member), types.int64)

    def __index__(self) -> int:
        return int(self.value)


class Numbered(Enum):
    """Replaces a non-int enum in compiled code. Each member's value is its position."""


@cache
def numbered(kind: type[Enum]) -> Any:
    make: Any = Numbered
    return make(kind.__name__, {member.name: index for index, member in enumerate(kind)})


def as_compiled(value: Any) -> Any:
    """A value in the form that compiled code compares with a component's fields."""
    if type(value) is float:
        return value
    if isinstance(value, IntEnum):
        return IntConstant(value)
    if isinstance(value, Enum) and not isinstance(value, int):
        return numbered(type(value))[value.name]
    return tuple(map(as_compiled, value)) if type(value) is tuple else value


@cache
def member_finder(kind: type[IntEnum]) -> Any:
    """What `kind(number)` calls in compiled code."""
    members, message = as_compiled(tuple(kind)), f"That is not a valid {kind.__name__}."

    def find(number: int) -> Any:
        for member in members:
            if member == number:
                return member
        raise ValueError(message)

    return numba.njit(find)


def handle_maker(handle: Handle) -> Any:
    """An intrinsic `(records, slot)` that returns a Handle. It does not check the slot."""

    def make(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        records = context.make_array(signature.args[0])(context, builder, args[0])
        return builder.bitcast(builder.gep(records.data, [args[1]]), cgutils.voidptr_t)

    return intrinsic(lambda typing, records, slot: (handle(records, slot), make))


def far_handle_maker(handle: FarHandle, size: int) -> Any:
    """Like `handle_maker`, as `(addresses, table, slot)`, for records of `size` bytes."""

    def make(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        addresses = context.make_array(signature.args[0])(context, builder, args[0])
        parts = [builder.gep(addresses.data, [args[1]]), builder.mul(args[2], cgutils.intp_t(size))]
        return cgutils.make_anonymous_struct(builder, parts)

    return intrinsic(lambda typing, array, table, slot: (handle(array, *[types.int64] * 2), make))


class FarModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, handle: FarHandle) -> None:
        members = [("address", types.CPointer(types.int64)), ("offset", types.int64)]
        super().__init__(manager, handle, members)


class Fields(templates.AttributeTemplate):  # type: ignore[misc]
    key = Handle

    def generic_resolve(self, handle: Handle, name: str) -> Any:
        if name not in handle.fields:
            cause = f'{handle.name} has no field "{name}" that compiled code can use.'
            raise errors.TypingError(cause + hint(name, handle.fields))
        return handle.type_of(name)


def _parts(context: Any, builder: Any, handle: Handle, record: Any, name: str) -> list[Any]:
    """A pointer to each number of a field."""
    packed, offset = handle.fields[name]
    if isinstance(handle, FarHandle):
        address, within = (builder.extract_value(record, index) for index in (0, 1))
        record = builder.inttoptr(builder.add(builder.load(address), within), cgutils.voidptr_t)
    number = np.dtype(packed.code)
    pointer = context.get_data_type(numba.from_dtype(number)).as_pointer()
    offsets = (offset + index * number.itemsize for index in range(*packed.shape or (1,)))
    return [builder.bitcast(builder.gep(record, [cgutils.intp_t(o)]), pointer) for o in offsets]


def _read(context: Any, builder: Any, handle: Handle, record: Any, name: str) -> Any:
    packed, _ = handle.fields[name]
    numbers = [builder.load(part) for part in _parts(context, builder, handle, record, name)]
    if packed.code == "?":
        numbers = [cgutils.as_bool_bit(builder, number) for number in numbers]
    elif packed.code == "B":
        numbers = [builder.zext(number, ir.IntType(64)) for number in numbers]
    return (
        context.make_tuple(builder, handle.type_of(name), numbers) if packed.shape else numbers[0]
    )


def _write(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    (handle, given), (record, value) = signature.args, args
    packed, _ = handle.fields[name]
    if isinstance(given, types.Optional):
        value, given = context.cast(builder, value, given, given.type), given.type
    if not packed.enum:
        value = context.cast(builder, value, given, handle.type_of(name))
    numbers = cgutils.unpack_tuple(builder, value) if packed.shape else [value]
    for number in numbers:
        if (fits := _fits(builder, packed, number)) is not None:
            with cgutils.if_unlikely(builder, builder.not_(fits)):
                wanted = f"a {packed.enum.__name__}" if packed.enum else "from 0 to 255"
                wanted = "an id from 0 to 2**31 - 1" if packed.code == ID else wanted
                message = f"{handle.name}.{name} must be {wanted}."
                context.call_conv.return_user_exc(builder, ValueError, (message,))
    for number, part in zip(numbers, _parts(context, builder, handle, record, name), strict=True):
        if packed.code in "?B":
            number = (builder.zext if packed.code == "?" else builder.trunc)(number, ir.IntType(8))
        elif packed.code == ID:
            number = builder.not_(builder.trunc(number, ir.IntType(32)))
        builder.store(number, part)


def _fits(builder: Any, packed: PackedField, number: Any) -> Any:
    """Whether a field can hold a number, or None if it can hold any."""
    if packed.enum and issubclass(packed.enum, int) and not issubclass(packed.enum, Flag):
        fits = cgutils.false_bit
        for member in packed.enum:
            fits = builder.or_(fits, builder.icmp_signed("==", number, number.type(member.value)))
        return fits
    limit = {"B": 256, ID: 2**31}.get(packed.code)
    return builder.icmp_unsigned("<", number, number.type(limit)) if limit else None


def _address(context: Any, builder: Any, handle: Handle, live: Live) -> Any:
    module, kind = builder.module, ir.ArrayType(cgutils.int8_t, live.array.nbytes)
    found = module.globals.get(live.symbol) or ir.GlobalVariable(module, kind, live.symbol)
    return builder.bitcast(found, cgutils.voidptr_t)


def _as_member(context: Any, builder: Any, given: Any, member: Any, value: Any) -> Any:
    return context.cast(builder, value, given, member.dtype)


def _int_of_member(member):  # type: ignore[no-untyped-def]
    return (lambda member: member.value) if isinstance(member, IntMember) else None


def _item_by_member(items, member):  # type: ignore[no-untyped-def]
    if isinstance(items, types.UniTuple | types.Array) and isinstance(member, IntMember):
        return lambda items, member: items[member.value]
    return None


register_model(Handle)(models.OpaqueModel)
register_model(FarHandle)(FarModel)
register_model(IntMember)(datamodel.models.EnumModel)
templates.infer_getattr(Fields)
imputils.lower_getattr_generic(Handle)(_read)
imputils.lower_setattr_generic(Handle)(_write)
imputils.lower_constant(Handle)(_address)

lower_cast(types.Integer, IntMember)(_as_member)
overload(int)(_int_of_member)
overload(operator.getitem, jit_options={"boundscheck": True})(_item_by_member)
