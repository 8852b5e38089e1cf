"""`World.each`: a plain function for one entity, run compiled over all that it fits."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from operator import index
from types import FunctionType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ecs_tiles.ecs.clock import Clock
from ecs_tiles.ecs.component import NAMED, PACKED
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.system import Resources
from ecs_tiles.formats.fields import ENTITY, Entity, FieldType, describe
from ecs_tiles.jit.kernel import COMPILED
from ecs_tiles.jit.loops import Parameters, loop_for, title_of
from ecs_tiles.jit.types import Ints, Slots
from ecs_tiles.scripting.script import Script
from ecs_tiles.scripting.session import Session, record_writes

CONVERSIONS: dict[Any, Callable[[Any], Any]] = {float: float, int: index, bool: bool}


class Parameter(NamedTuple):
    name: str
    type: FieldType
    default: Any


class Signature(NamedTuple):
    parameters: Parameters
    others: list[Parameter]


_signatures: WeakKeyDictionary[FunctionType, Signature] = WeakKeyDictionary()


def each(
    world: object,
    resources: Resources,
    function: Callable[..., object],
    args: tuple[Any, ...],
    keywords: Mapping[str, Any],
    without: Iterable[type[Any]],
) -> None:
    entities, dt = resources[Entities], resources[Clock].dt
    if not isinstance(function, FunctionType) or function.__code__.co_flags & inspect.CO_GENERATOR:
        raise TypeError(f"each() takes a plain function, not {function!r}.")
    if (signature := _signatures.get(function)) is None:
        signature = _signatures[function] = _read_signature(function, type(world))
    parameters, others = signature
    values, progress = _bind(function, others, args, keywords, dt), np.zeros(1, np.int64)
    with entities:
        kinds = tuple(parameters.kinds.values())
        slots = entities.select(kinds, tuple(without))
        ids = entities.ids[: entities.end].copy() if parameters.worlds else entities.ids
        loop = loop_for(function, parameters, values, Script) if COMPILED else None
        try:
            if not loop:
                values |= dict.fromkeys(parameters.worlds, world)
                _interpret(entities, function, values, slots, progress)
            elif not parameters.worlds:
                tables = [entities.table(kind).records for kind in kinds]
                try:
                    loop.run(slots, ids, progress, *tables, values=values.values())
                finally:
                    record_writes(entities, loop)
            elif len(slots):
                Session(world, resources, loop).run(slots, ids, progress, values.values())
        except Exception as error:
            if progress[0]:
                error.add_note(f"In {title_of(function)}, for entity {ids[progress[0]]}.")
            raise


def _read_signature(function: FunctionType, world: type[Any]) -> Signature:
    components: dict[str, type[Any]] = {}
    worlds, others = [], []
    parameters = inspect.signature(function, follow_wrapped=False).parameters
    for name, given in parameters.items():
        if given.kind in (given.VAR_POSITIONAL, given.VAR_KEYWORD):
            raise TypeError(f"{title_of(function)}: name each parameter, in place of {given}.")
        kind = given.annotation
        for _ in range(2):  # A quoted annotation is quoted again by `from __future__`.
            kind = _evaluate(kind, function, world) if isinstance(kind, str) else kind
        if kind in PACKED:
            components[name] = kind
        elif kind in world.__mro__[:-1]:
            worlds.append(name)
        elif isinstance(kind, type) and kind in NAMED.values():
            cause = f"{kind.__name__} is not packed: declare it with @component(packed=True)."
            raise TypeError(f"{title_of(function)}: {cause}")
        else:
            others.append(Parameter(name, describe(kind), given.default))
    if not components:
        raise TypeError(f"{title_of(function)}: annotate a parameter with a packed component.")
    return Signature(Parameters(tuple(parameters), components, tuple(worlds)), others)


def _evaluate(annotation: str, function: FunctionType, world: type[Any]) -> Any:
    """An annotation cannot see the classes of an enclosing function, but components are known."""
    known = {"Entity": Entity, "World": world, "ecs_tiles.World": world}
    known |= {kind.__name__: kind for kind in NAMED.values()}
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
    """A value for each parameter that is no component, except the one that takes the id."""
    unfilled = [p for p in parameters if p.name not in keywords]
    own = next((p for p in unfilled if ENTITY in p.type.marks), None)
    unfilled = [p for p in unfilled if p is not own]
    if len(args) < sum(p.default is inspect.Parameter.empty for p in unfilled):
        unfilled = [p for p in unfilled if p.name != "dt"]
    if unknown := keywords.keys() - {p.name for p in parameters}:
        raise TypeError(f'{title_of(function)}: there is no parameter "{min(unknown)}" to give.')
    if len(args) > len(unfilled):
        raise TypeError(f"{title_of(function)}: got {len(args)} arguments for {len(unfilled)}.")
    given = {"dt": dt, **{p.name: arg for p, arg in zip(unfilled, args, strict=False)}, **keywords}
    values = {}
    for name, declared, default in (p for p in parameters if p is not own):
        if (value := given.get(name, default)) is inspect.Parameter.empty:
            raise TypeError(
                f'{title_of(function)}: "{name}" is no packed component, and not given.'
            )
        convert = float if name == "dt" else CONVERSIONS.get(declared.kind)
        values[name] = convert(value) if convert else value
    return values


def _interpret(
    entities: Entities,
    function: FunctionType,
    values: Mapping[str, Any],
    slots: Slots,
    progress: Ints,
) -> None:
    names, kinds, _ = _signatures[function].parameters
    for slot in slots.tolist():
        if entity := entities.ids.item(slot):
            progress[0] = slot
            known = {name: entities.table(kind).handles[slot] for name, kind in kinds.items()}
            known = dict.fromkeys(names, entity) | dict(values) | known
            function(*[known.pop(name) for name in names[: function.__code__.co_argcount]], **known)
