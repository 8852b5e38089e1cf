"""A user's function, compiled into a loop over slots of the entities' tables."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numba
import numpy as np
from numba.core import compiler_lock

from ecs_tiles.jit.cache import VERSIONS_KEPT, LoopCache
from ecs_tiles.jit.compiler import ROOT, Program, name_uniquely
from ecs_tiles.jit.handles import FarHandle, Handle, as_compiled, handle_maker
from ecs_tiles.jit.interrupts import interruptible
from ecs_tiles.jit.pointers import pointer_maker
from ecs_tiles.jit.stamps import is_importable, stamp
from ecs_tiles.jit.world_calls import Dialect

PLAIN = frozenset((float, int, bool, np.random.Generator))
"""The classes whose values numba gives one type each."""
NOT_BUNDLED = (
    "will be compiled by each player, since it cannot be kept on disk. The usual cause is that it"
    " raises an exception class of the game's own: raise a built-in one."
)

# The slots are all in the tables, so these loops are the one part that goes without checks.
SOURCE = """
def loop(slots, ids, progress, {names}):
    for index in range(len(slots)):
        slot = progress[0] = unsigned(slots[index])
        function({arguments})
    progress[0] = 0
"""
SOURCE_WITH_WORLD = """
def loop(slots, ids, progress, address, {names}):
    state = as_state(address)
    for index in range(len(slots)):
        slot = progress[0] = slots[index]
        if handle_(state, slot):
            function({arguments})
"""


class Parameters(NamedTuple):
    """What a function's parameters stand for. One that is neither here nor given gets the id."""

    names: tuple[str, ...]
    kinds: Mapping[str, type[Any]]
    worlds: tuple[str, ...]


@dataclass(slots=True)
class Loop:
    program: Program
    compiled: Any
    written: dict[type[Any], set[str]]
    """The components and fields to which the function assigns."""

    def run(self, arguments: list[Any], values: Iterable[Any]) -> None:
        """Give `slots, ids, progress`, then the state's address or else each table's records.

        `progress[0]` is kept at the slot being visited.
        """
        for value in values:
            arguments.append(value if type(value) is float else as_compiled(value))
        self.compiled.entry_point(*arguments)


_loops: WeakKeyDictionary[CodeType, dict[object, dict[object, list[Loop]]]] = WeakKeyDictionary()


class Loops:
    """The compiled versions of a function that is given values for the parameters in `names`."""

    def __init__(
        self,
        function: FunctionType,
        parameters: Parameters,
        names: list[str],
        dialect: Callable[[], Dialect],
    ) -> None:
        self._parameters, self._names, self._dialect = parameters, names, dialect
        key = (*names, *parameters.kinds.values(), parameters.worlds)
        self._by_types = _loops.setdefault(function.__code__, {}).setdefault(key, {})

    def loop(self, function: FunctionType, values: list[Any]) -> Loop:
        """One that is still valid, from memory or from the disk, or else a new one."""
        types: tuple[object, ...] = ()
        for value in values:
            kind, name = type(value), self._names[len(types)]
            types += (kind if kind in PLAIN else _type_of(function, name, value),)
        loops = self._by_types.get(types, ())
        for loop in loops:
            if loop.program.adopt(function):
                return loop
        with compiler_lock.global_compiler_lock:
            named = dict(zip(self._names, values, strict=True))
            loop = Builder(function, self._parameters, named, self._dialect).loop()
        loop.program.values.clear()
        self._by_types[types] = [loop, *loops[: VERSIONS_KEPT - 1]]
        return loop


def _type_of(function: FunctionType, name: str, value: Any) -> object:
    """Equal for values that numba gives one type, and for the usual ones quicker to get."""
    if type(value) is np.ndarray and value.dtype.kind in "biuf":
        flags = value.flags
        return value.dtype, value.ndim, flags.c_contiguous, flags.f_contiguous, flags.writeable
    return _numba_type(function, name, value)


def _numba_type(function: FunctionType, name: str, value: Any) -> Any:
    try:
        return numba.typeof(as_compiled(value))
    except Exception:
        cause = f'"{name}" is a {type(value).__name__}, which compiled code cannot take.'
        if type(value).__name__ == "World":
            cause = f'annotate "{name}" as World, and give no argument for it.'
        raise TypeError(f"{title_of(function)}: {cause}") from None


class Builder:
    def __init__(
        self,
        function: FunctionType,
        parameters: Parameters,
        values: Mapping[str, Any],
        dialect: Callable[[], Dialect],
    ) -> None:
        self._function, self._parameters, self._values = function, parameters, values
        self._types = [_numba_type(function, name, value) for name, value in values.items()]
        self._dialect = dialect if parameters.worlds else None

    def _program(self) -> Program:
        return Program(self._function, self._dialect() if self._dialect else None)

    def loop(self) -> Loop:
        for version in (cache := self._cache()).versions():
            if loop := self._load(*version):
                return loop
        loop = self._compile()
        program, dialect = loop.program, loop.program.dialect
        known = self._classes(program)
        cacheable = all(known.get(stamp(kind)) is kind for kind in self._components(program))
        cacheable &= not loop.compiled.library.has_dynamic_globals
        if cacheable and all(map(is_importable, program.values.values())):
            components = [(stamp(k), loop.written.get(k)) for k in self._components(program)]
            cache.save((program.manifest(), components, dialect and dialect.usage), loop.compiled)
        elif cache.bundle_into:
            warnings.warn(f"{title_of(self._function)} {NOT_BUNDLED}", stacklevel=1)
        return loop

    def _cache(self) -> LoopCache:
        function, (names, kinds, worlds) = self._function, self._parameters
        twin = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
        given = [*zip(self._values, map(str, self._types), strict=True)]
        enums = [stamp(_enums(value)) for value in self._values.values()]
        sources = [stamp(function), *map(stamp, kinds.values()), *enums]
        variant = names, [(name, kind.__name__) for name, kind in kinds.items()], worlds, given
        return LoopCache(twin, repr(variant), repr(sources), [self._dialect or Builder, Builder])

    def _load(self, relies_on: Any, load_code: Callable[[], Any]) -> Loop | None:
        (manifest, components, usage), program = relies_on, self._program()
        if not program.replay(manifest):
            return None
        known = self._classes(program)
        if not all(known.get(stamped) for stamped, _ in components):
            return None
        if program.dialect:
            program.dialect.components = [known[stamped] for stamped, _ in components]
            program.dialect.usage = usage
        written = {known[stamped]: fields for stamped, fields in components if fields}
        return Loop(program, load_code(), written)

    def _classes(self, program: Program) -> dict[str, Any]:
        """The packed classes within the function's reach, by stamp. None marks namesakes."""
        named = program.dialect.named() if program.dialect else ()
        known: dict[str, Any] = {}
        for kind in [*self._parameters.kinds.values(), *program.values.values()]:
            if isinstance(kind, type) and hasattr(kind, "_layout"):
                key = stamp(kind)
                known[key] = kind if known.get(key, kind) is kind else None
        return {stamp(kind): kind for kind in named} | known

    def _components(self, program: Program) -> list[type[Any]]:
        dialect = program.dialect
        return dialect.components if dialect else list(self._parameters.kinds.values())

    def _compile(self) -> Loop:
        program, ints = self._program(), numba.int64[::1]
        kinds = self._parameters.kinds.values()
        tables = [numba.from_dtype(kind._layout.dtype)[::1] for kind in kinds]
        signature = ints, ints, ints, *([numba.int64] if program.dialect else tables), *self._types
        dispatcher = numba.njit(no_cfunc_wrapper=True)(self._source(program))
        try:
            with interruptible():
                dispatcher.compile(signature)
        except Exception as error:
            raise TypeError(program.fault or f"{title_of(program.values[ROOT])}: {error}") from None
        written: dict[type[Any], set[str]] = {}
        for kind in self._components(program):
            own = (FarHandle if program.dialect else Handle).of(kind)
            if fields := {field for handle, field in program.written if handle == own}:
                written[kind] = fields
        return Loop(program, dispatcher.overloads[signature], written)

    def _source(self, program: Program) -> FunctionType:
        (names, kinds, worlds), dialect = self._parameters, program.dialect
        scope = {"__name__": __name__, "function": program.compile(), "unsigned": np.uint64}
        arguments = dict.fromkeys(names, "ids[slot]")
        arguments |= {name: f"given_{name}" for name in self._values}
        if dialect:
            handles, given = dialect.loop_parts(kinds), [*self._values]
            scope["as_state"] = pointer_maker(dialect.state)
            scope["as_world"] = pointer_maker(dialect.state, "world")
            arguments |= {name: f"handle_{name}(state, slot)" for name in kinds}
            arguments |= dict.fromkeys(worlds, "as_world(state)")
        else:
            handles = {name: handle_maker(Handle.of(kind)) for name, kind in kinds.items()}
            given = [*kinds, *self._values]
            arguments |= {name: f"handle_{name}(given_{name}, slot)" for name in kinds}
        scope |= {f"handle_{name}": maker for name, maker in handles.items()}
        source = (SOURCE_WITH_WORLD if dialect else SOURCE).format(
            names=", ".join(f"given_{name}" for name in given),
            arguments=", ".join(arguments.values()),
        )
        exec(source, scope)
        loop: Any = scope["loop"]
        name_uniquely(loop)
        return loop  # type: ignore[no-any-return]


def _enums(value: Any) -> Any:
    """The enum classes in an argument, whose members the code may have built in."""
    if isinstance(value, tuple):
        return tuple(map(_enums, value))
    return type(value) if hasattr(type(value), "__members__") else None


def title_of(function: Callable[..., object]) -> str:
    code = function.__code__
    return f"{function.__name__} ({code.co_filename}, line {code.co_firstlineno})"
