"""`World.each`: a plain function for one entity, run compiled over all that it fits."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from operator import index
from types import FunctionType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ecs_tiles.each.dialect import WorldDialect
from ecs_tiles.each.session import Session, record_writes
from ecs_tiles.each.spawns import Prefab
from ecs_tiles.ecs.clock import Clock
from ecs_tiles.ecs.component import NAMED, PACKED, Kinds
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.system import Resources
from ecs_tiles.formats.fields import ENTITY, Entity, FieldType, describe
from ecs_tiles.jit.compiler import Program
from ecs_tiles.jit.kernel import COMPILED
from ecs_tiles.jit.loops import Loops, Parameters, title_of
from ecs_tiles.jit.types import Ints, Slots

CONVERSIONS: dict[Any, Callable[[Any], Any]] = {float: float, int: index, bool: bool}


class Parameter(NamedTuple):
    name: str
    type: FieldType
    default: Any


class Signature(NamedTuple):
    parameters: Parameters
    others: list[Parameter]


class Binding:
    """How a function's parameters are filled, given so many arguments and such keywords."""

    def __init__(
        self, function: FunctionType, world: type[Any], count: int, keywords: Iterable[str]
    ) -> None:
        self.parameters, others = _read_signature(function, world)
        self.kinds = tuple(self.parameters.kinds.values())
        self.takes_world = bool(self.parameters.worlds)
        sources, self.defaults = _sources(function, others, count, list(keywords))
        self.names, self.sources = list(sources), list(sources.values())
        self.loops = Loops(function, self.parameters, self.names, WorldDialect)


_bindings: WeakKeyDictionary[Callable[..., object], dict[object, Binding]] = WeakKeyDictionary()


class Each:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._entities, self._clock = resources[Entities], resources[Clock]
        self._prefabs = WeakKeyDictionary[Program, dict[int, Prefab]]()
        self._progress = np.zeros(1, np.int64)
        """The slot that a compiled loop is at, so that an error can name its entity; or 0."""

    def run(
        self,
        world: object,
        function: Any,
        args: tuple[Any, ...],
        keywords: Mapping[str, Any],
        without: Kinds,
    ) -> None:
        """On a few hundred entities this method is most of the cost, so it makes few calls."""
        if type(function) is not FunctionType or function.__code__.co_flags & inspect.CO_GENERATOR:
            raise TypeError(f"each() takes a plain function, not {function!r}.")
        pattern: object = len(args)
        if keywords:
            pattern, args = (pattern, *keywords), (*args, *keywords.values())
        try:
            binding = _bindings[function][pattern]
        except KeyError:
            binding = None
        if binding is None:
            binding = Binding(function, type(world), len(args) - len(keywords), keywords)
            _bindings.setdefault(function, {})[pattern] = binding
        entities, given, values = self._entities, (*args, self._clock.dt, *binding.defaults), []
        for place, convert in binding.sources:
            values.append(convert(given[place]))
        with entities:
            slots = entities.select(binding.kinds, without)
            if binding.takes_world or not COMPILED:
                self._run_with_world(world, function, binding, slots, values)
                return
            loop = binding.loops.loop(function, values)
            arguments = [slots, entities.ids, self._progress]
            for kind in binding.kinds:
                arguments.append(entities.tables[kind].records)
            try:
                loop.run(arguments, values)
            except Exception as error:
                _blame(error, function, entities.ids[self._progress[0]])
                self._progress[0] = 0
                raise
            finally:
                record_writes(entities, loop)

    def _run_with_world(
        self,
        world: object,
        function: FunctionType,
        binding: Binding,
        slots: Slots,
        values: list[Any],
    ) -> None:
        """Run a function that takes the World, or any function when nothing is compiled.

        It may spawn, despawn and set off another `each`, so it gets its own ids and `progress`.
        """
        entities, progress = self._entities, np.zeros(1, np.int64)
        ids = entities.ids[: entities.end].copy()
        loop = binding.loops.loop(function, values) if COMPILED else None
        try:
            if not loop:
                named = dict(zip(binding.names, values, strict=True))
                named |= dict.fromkeys(binding.parameters.worlds, world)
                _interpret(entities, function, binding.parameters, named, slots, progress)
            elif len(slots):
                prefabs = self._prefabs.setdefault(loop.program, {})
                Session(world, self._resources, loop, prefabs).run(slots, ids, progress, values)
        except Exception as error:
            _blame(error, function, ids[progress[0]])
            raise


def _blame(error: Exception, function: FunctionType, entity: int) -> None:
    if entity:
        error.add_note(f"In {title_of(function)}, for entity {entity}.")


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


def _sources(
    function: FunctionType, others: list[Parameter], count: int, keywords: list[str]
) -> tuple[dict[str, tuple[int, Callable[[Any], Any]]], list[Any]]:
    """By name, a value's index in `(*args, *keywords, dt, *defaults)` and what converts it; and
    those defaults. Each parameter that is no component gets one, unless it takes the id."""
    unfilled = [p for p in others if p.name not in keywords]
    own = next((p for p in unfilled if ENTITY in p.type.marks), None)
    unfilled = [p for p in unfilled if p is not own]
    if count < sum(p.default is inspect.Parameter.empty for p in unfilled):
        unfilled = [p for p in unfilled if p.name != "dt"]
    if unknown := set(keywords) - {p.name for p in others}:
        raise TypeError(f'{title_of(function)}: there is no parameter "{min(unknown)}" to give.')
    if count > len(unfilled):
        raise TypeError(f"{title_of(function)}: got {count} arguments for {len(unfilled)}.")
    defaults = {p.name: p.default for p in others if p.default is not inspect.Parameter.empty}
    given, sources = [*(p.name for p in unfilled[:count]), *keywords, "dt", *defaults], {}
    for name, declared, _ in (p for p in others if p is not own):
        if name not in given:
            raise TypeError(
                f'{title_of(function)}: "{name}" is no packed component, and not given.'
            )
        convert = float if name == "dt" else CONVERSIONS.get(declared.kind, lambda value: value)
        sources[name] = given.index(name), convert
    return sources, [*defaults.values()]


def _interpret(
    entities: Entities,
    function: FunctionType,
    parameters: Parameters,
    values: Mapping[str, Any],
    slots: Slots,
    progress: Ints,
) -> None:
    names, kinds, _ = parameters
    for slot in slots.tolist():
        if entity := entities.ids.item(slot):
            progress[0] = slot
            known = {name: entities.table(kind).handles[slot] for name, kind in kinds.items()}
            known = dict.fromkeys(names, entity) | dict(values) | known
            function(*[known.pop(name) for name in names[: function.__code__.co_argcount]], **known)
