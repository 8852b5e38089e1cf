"""`World.each`: a plain function for one entity, run compiled over all that it fits."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from operator import index
from types import CodeType, FunctionType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numba
import numpy as np

from ecs_tiles.ecs.component import NAMED, PACKED
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.table import Rows
from ecs_tiles.formats.fields import Entity, NonNegative, Positive
from ecs_tiles.jit.compiler import Program
from ecs_tiles.jit.handles import Handle, as_compiled, handle_maker

PROGRAMS_KEPT = 16
"""For one function, which has one for each set of helpers and enum members that it has met."""

CONVERSIONS: dict[Any, Callable[[Any], Any]] = {
    **dict.fromkeys((float, NonNegative, Positive), float),
    int: index,
    bool: bool,
}

# The rows are all in the tables, so this loop is the one part that goes without checks.
LOOP = """
def loop(rows, ids, progress, {names}):
    for index in range(len(rows)):
        row = progress[0] = unsigned(rows[index])
        function({arguments})
"""


class Parameter(NamedTuple):
    name: str
    kind: Any
    """Its annotation, or None."""
    default: Any


class Loop(NamedTuple):
    program: Program
    run: Callable[..., None]


_parameters: WeakKeyDictionary[FunctionType, list[Parameter]] = WeakKeyDictionary()
_loops: WeakKeyDictionary[CodeType, dict[object, list[Loop]]] = WeakKeyDictionary()


def each(
    entities: Entities,
    function: Callable[..., object],
    args: tuple[Any, ...],
    keywords: Mapping[str, Any],
    without: Iterable[type[Any]],
    dt: float,
) -> None:
    if not isinstance(function, FunctionType) or inspect.isgeneratorfunction(function):
        raise TypeError(f"each() takes a plain function, not {function!r}.")
    if function not in _parameters:
        _parameters[function] = _read_parameters(function)
    parameters = _parameters[function]
    kinds = {name: kind for name, kind, _ in parameters if kind in PACKED}
    values = _bind(function, [p for p in parameters if p.name not in kinds], args, keywords, dt)
    rows = entities.select(tuple(kinds.values()), tuple(without))
    progress = np.zeros(1, np.int64)
    for kind in kinds.values():
        entities.table(kind).written = True
    try:
        if numba.config.DISABLE_JIT:
            _interpret(entities, function, kinds, values, rows, progress)
        else:
            values = {name: as_compiled(value) for name, value in values.items()}
            values |= {name: entities.table(kind).records for name, kind in kinds.items()}
            _run_compiled(function, kinds, values, rows, entities.ids, progress)
    except Exception as error:
        if progress[0]:
            error.add_note(f"In {_title(function)}, for entity {entities.ids[progress[0]]}.")
        raise


def _read_parameters(function: FunctionType) -> list[Parameter]:
    parameters = []
    for name, given in inspect.signature(function, follow_wrapped=False).parameters.items():
        if given.kind in (given.VAR_POSITIONAL, given.VAR_KEYWORD):
            raise TypeError(f"{_title(function)}: name each parameter, in place of {given}.")
        kind = given.annotation
        for _ in range(2):  # A quoted annotation is quoted again by `from __future__`.
            kind = _evaluate(kind, function) if isinstance(kind, str) else kind
        if isinstance(kind, type) and kind not in PACKED and kind in NAMED.values():
            cause = f"{kind.__name__} is not packed: declare it with @component(packed=True)."
            raise TypeError(f"{_title(function)}: {cause}")
        parameters.append(Parameter(name, kind, given.default))
    if not any(parameter.kind in PACKED for parameter in parameters):
        raise TypeError(f"{_title(function)}: annotate a parameter with a packed component.")
    return parameters


def _evaluate(annotation: str, function: FunctionType) -> Any:
    """An annotation cannot see the classes of an enclosing function, but components are known."""
    known = {"Entity": Entity, **{kind.__name__: kind for kind in NAMED.values()}}
    with suppress(NameError):
        return eval(annotation, function.__globals__)
    return known.get(annotation)


def _bind(
    function: FunctionType,
    parameters: list[Parameter],
    args: tuple[Any, ...],
    keywords: Mapping[str, Any],
    dt: float,
) -> dict[str, Any]:
    """A value for each parameter that is no component, but for the one that takes the id."""
    unfilled = [p for p in parameters if p.name not in keywords]
    own = next((p for p in unfilled if p.kind == Entity), None)
    unfilled = [p for p in unfilled if p is not own]
    if len(args) < sum(p.default is inspect.Parameter.empty for p in unfilled):
        unfilled = [p for p in unfilled if p.name != "dt"]
    if unknown := keywords.keys() - {p.name for p in parameters}:
        raise TypeError(f'{_title(function)}: there is no parameter "{min(unknown)}" to give.')
    if len(args) > len(unfilled):
        raise TypeError(f"{_title(function)}: got {len(args)} arguments for {len(unfilled)}.")
    given = {"dt": dt, **{p.name: arg for p, arg in zip(unfilled, args, strict=False)}, **keywords}
    values = {}
    for name, kind, default in (p for p in parameters if p is not own):
        if (value := given.get(name, default)) is inspect.Parameter.empty:
            raise TypeError(f'{_title(function)}: "{name}" is no packed component, and not given.')
        convert = float if name == "dt" else CONVERSIONS.get(kind)
        values[name] = convert(value) if convert else value
    return values


def _interpret(
    entities: Entities,
    function: FunctionType,
    kinds: Mapping[str, type[Any]],
    values: Mapping[str, Any],
    rows: Rows,
    progress: Rows,
) -> None:
    names, code = [parameter.name for parameter in _parameters[function]], function.__code__
    for row in rows.tolist():
        progress[0] = row
        known = {name: entities.table(kind).handles[row] for name, kind in kinds.items()}
        known = dict.fromkeys(names, entities.ids.item(row)) | dict(values) | known
        function(*[known.pop(name) for name in names[: code.co_argcount]], **known)


def _run_compiled(
    function: FunctionType,
    kinds: Mapping[str, type[Any]],
    values: Mapping[str, Any],
    *arrays: Rows,
) -> None:
    key = *values, *kinds.values()
    loops = _loops.setdefault(function.__code__, {}).setdefault(key, [])
    loop = next((loop for loop in loops if loop.program.adopt(function)), None)
    if loop is None:
        loop = _make_loop(function, kinds, list(values))
        loop.program.adopt(function)
        loops[:] = [loop, *loops[: PROGRAMS_KEPT - 1]]
    try:
        loop.run(*arrays, *values.values())
    except Exception as error:
        if arrays[-1][0]:
            raise
        loops.remove(loop)
        for name, value in values.items():
            try:
                numba.typeof(value)
            except Exception:
                cause = f'"{name}" is a {type(value).__name__}, which compiled code cannot take.'
                raise TypeError(f"{_title(function)}: {cause}") from None
        raise TypeError(loop.program.fault or f"{_title(function)}: {error}") from None
    finally:
        loop.program.values.clear()


def _make_loop(function: FunctionType, kinds: Mapping[str, type[Any]], names: list[str]) -> Loop:
    program = Program(function)
    scope = {"function": program.function, "unsigned": np.uint64}
    arguments = []
    for name, _, _ in _parameters[function]:
        if name in kinds:
            scope[f"handle_{name}"] = handle_maker(Handle.of(kinds[name]))
            arguments.append(f"handle_{name}(given_{name}, row)")
        else:
            arguments.append(f"given_{name}" if name in names else "ids[row]")
    given = ", ".join(f"given_{name}" for name in names)
    exec(LOOP.format(names=given, arguments=", ".join(arguments)), scope)
    return Loop(program, numba.njit(no_cfunc_wrapper=True)(scope["loop"]))


def _title(function: FunctionType) -> str:
    code = function.__code__
    return f"{function.__name__} ({code.co_filename}, line {code.co_firstlineno})"
