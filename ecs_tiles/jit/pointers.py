"""What compiled code needs to share state with Python: a pointer to it, and a way to call back."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, cast

import numba
from numba import types
from numba.core import cgutils, errors, imputils, registry, typeconv
from numba.core.typing import templates
from numba.extending import intrinsic, lower_cast, models, overload, register_model

from ecs_tiles.formats.fields import annotated_types, describe
from ecs_tiles.jit.cache import RoutineCache
from ecs_tiles.jit.interrupts import interruptible
from ecs_tiles.jit.kernel import OPTIONS, F, _numba_type

BY_POINTER = "by pointer"
"""Marks a routine's NamedTuple parameter as a Pointer to one that `store` has written."""

REMEDY = "ecs-tiles: "
"""Begins the one line of a numba error that is worth showing."""


class Pointer(types.Type):  # type: ignore[misc]
    """To a NamedTuple, whose fields are read afresh at each use.

    In a user's function it has a `path`, such as "world.grid", that says what it stands for.
    """

    def __init__(self, kind: Any, path: str = "") -> None:
        super().__init__(path or f"{kind.__name__}*")
        self.kind, self.path, self.target = kind, path, _tuple_type(kind)

    @property
    def key(self) -> object:
        return self.kind, self.path

    def can_convert_to(self, context: Any, other: Any) -> Any:
        return typeconv.Conversion.safe if other == Pointer(self.kind) else None

    def unify(self, context: Any, other: Any) -> None:
        return None


@cache
def _tuple_type(kind: Any) -> Any:
    return _numba_type(describe(kind))


@cache
def size_of(kind: Any) -> int:
    """The bytes that `store` writes for a NamedTuple."""
    context = registry.cpu_target.target_context
    return int(context.get_abi_sizeof(context.get_value_type(_tuple_type(kind))))


@cache
def pointer_maker(kind: Any, path: str = "") -> Any:
    """An intrinsic that makes a Pointer from an address, or from another Pointer."""

    def make(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        same = isinstance(signature.args[0], Pointer)
        return args[0] if same else builder.inttoptr(args[0], cgutils.voidptr_t)

    return intrinsic(lambda typing, source: (Pointer(kind, path)(source), make))


class Routine:
    """A kernel that users' compiled functions call. It is loaded when the first one needs it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load(self) -> Any:
        """Its numba dispatcher."""
        return self._loaded[0]

    @cached_property
    def _loaded(self) -> tuple[Any, Callable[..., Any]]:
        dispatcher = numba.njit(forceinline=False, **OPTIONS)(self._function)
        dispatcher._cache = RoutineCache(self._function)
        signature = tuple(
            Pointer(its.kind) if BY_POINTER in its.marks else _numba_type(its)
            for its in annotated_types(self._function).values()
        )
        with interruptible():
            entry_point = dispatcher.compile(signature)
        dispatcher.disable_compile()
        return dispatcher, entry_point

    @property
    def _numba_type_(self) -> Any:
        return types.Dispatcher(self.load())

    def __call__(self, *arguments: Any) -> Any:
        return self._loaded[1](*arguments)


ROUTINES: list[Routine] = []


def routine(function: F) -> F:
    ROUTINES.append(Routine(function))
    return cast(F, ROUTINES[-1])


def glue(function: F) -> F:
    """Like `@inline`, but it counts references, as handling lists or giving an array needs."""
    options = OPTIONS | {"_nrt": True, "no_cpython_wrapper": True, "forceinline": True}
    return cast(F, numba.njit(**options)(function))


def by_shape(for_several: Callable[..., Any], for_one: Callable[..., Any]) -> Any:
    """A function `(context, value)` that calls the first for a tuple, list or array."""

    def chosen(context: Any, value: Any) -> None: ...

    def choose(context, value):  # type: ignore[no-untyped-def]
        several = isinstance(value, types.BaseTuple | types.List | types.Array)
        function = for_several if several else for_one
        return lambda context, value: function(context, value)

    overload(chosen, jit_options={"forceinline": True})(choose)
    return chosen


def _converter(result: Any, accepted: Any, missing: float | None, wanted: str) -> Any:
    """An intrinsic that takes only `accepted` numbers, and None if there is a `missing` for it."""

    def convert(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        given = signature.args[0]
        if isinstance(given, types.NoneType):
            return context.get_constant(result, missing)
        if isinstance(given, types.Optional) and missing is not None:
            parts = context.make_helper(builder, given, args[0])
            number = context.cast(builder, parts.data, given.type, result)
            valid = cgutils.as_bool_bit(builder, parts.valid)
            return builder.select(valid, number, context.get_constant(result, missing))
        return context.cast(builder, args[0], given, result)

    def typed(typing: Any, given: Any) -> Any:
        number = given.type if isinstance(given, types.Optional) else given
        if not (isinstance(number, accepted) or (given == types.none and missing is not None)):
            raise errors.TypingError(f"{REMEDY}expected {wanted}, not {types.unliteral(given)}.")
        return result(given), convert

    return intrinsic(typed)


_REAL = types.Integer | types.Float
as_id = _converter(types.int64, types.Integer, 0, "an entity's id")
as_whole = _converter(types.int64, types.Integer, None, "a whole number, such as int(x)")
as_real = _converter(types.float64, _REAL, None, "a number")
as_limit = _converter(types.float64, _REAL, float("inf"), "a distance or None")


def _store(typing: Any, address: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[1], builder.inttoptr(args[0], args[1].type.as_pointer()))

    return types.void(types.int64, value), emit


def _copy_bytes(typing: Any, target: Any, source: Any, count: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        ends = (builder.inttoptr(address, cgutils.voidptr_t) for address in args[:2])
        cgutils.raw_memcpy(builder, *ends, args[2], 1)

    return types.void(*[types.int64] * 3), emit


def _call_python(typing: Any, function: Any, arguments: Any) -> Any:
    if any(isinstance(part, types.Array) for part in arguments[1]):
        raise errors.TypingError(f"{REMEDY}give numbers, tuples or lists here, not an array.")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        api = context.get_python_api(builder)
        context.nrt.incref(builder, arguments, args[1])  # Boxing takes a reference away.
        boxed = api.from_native_value(arguments, args[1])
        result = api.call(builder.inttoptr(args[0], api.pyobj), boxed)
        api.decref(boxed)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
            context.call_conv.return_exc(builder)
        number = api.long_as_longlong(result)
        api.decref(result)
        return number

    return types.int64(types.int64, arguments), emit


def _generator(typing: Any, addresses: Any) -> Any:
    kind = types.NumPyRandomGeneratorType("NumPyRandomGeneratorType")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = context.make_helper(builder, types.NumPyRandomBitGeneratorType("bit_generator"))
        words = cgutils.unpack_tuple(builder, args[0])
        bits.state, bits.fnptr_next_uint64, bits.fnptr_next_uint32, bits.fnptr_next_double = words
        generator = context.make_helper(builder, kind)
        generator.bit_generator = bits._getvalue()
        return generator._getvalue()

    return kind(addresses), emit


store = intrinsic(_store)
"""`(address, value)`. The value's arrays must be kept alive by someone else."""
copy_bytes = intrinsic(_copy_bytes)
"""`(target, source, count)`, by address."""
call_python = intrinsic(_call_python)
"""`(id(function), (number, operands))`. It gives an int, or raises what that raised."""
generator = intrinsic(_generator)
"""A numpy Generator, from the addresses of its state and of its three `next_` functions."""


class Fields(templates.AttributeTemplate):  # type: ignore[misc]
    key = Pointer

    def generic_resolve(self, pointer: Pointer, name: str) -> Any:
        fields = pointer.target.fields
        return pointer.target[fields.index(name)] if name in fields else None


def _read(context: Any, builder: Any, pointer: Pointer, value: Any, name: str) -> Any:
    whole = builder.bitcast(value, context.get_value_type(pointer.target).as_pointer())
    return builder.load(cgutils.gep_inbounds(builder, whole, 0, pointer.target.fields.index(name)))


register_model(Pointer)(models.OpaqueModel)
templates.infer_getattr(Fields)
imputils.lower_getattr_generic(Pointer)(_read)
lower_cast(Pointer, Pointer)(lambda context, builder, given, wanted, value: value)
