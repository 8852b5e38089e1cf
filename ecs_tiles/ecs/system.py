"""The base of the built-in systems, and the resources that they ask for by type."""

from collections.abc import Callable
from functools import cached_property
from itertools import repeat
from operator import call
from typing import Any, ClassVar, TypeVar

import esper

from ecs_tiles.ecs.access import Access
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.formats.fields import annotated_types
from ecs_tiles.sealed import Sealed

T = TypeVar("T")


class Resources:
    """What a world has one of, such as its Clock. Any other type is taken as declared access."""

    def __init__(self, entities: Entities) -> None:
        self._entities = entities
        self._getters: dict[Any, Callable[[], Any]] = {}
        self.add(entities)

    def add(self, *resources: object) -> None:
        for resource in resources:
            self._getters[resource.__class__] = repeat(resource).__next__

    def provide(self, kind: type[T], getter: Callable[[], T]) -> None:
        """For a resource that has to be brought up to date whenever it is asked for."""
        self._getters[kind] = getter

    def getter(self, kind: type[T]) -> Callable[[], T]:
        if kind not in self._getters:
            self._getters[kind] = Access(self._entities, kind)
        return self._getters[kind]

    def __getitem__(self, kind: type[T]) -> T:
        return self.getter(kind)()


class BuiltInSystem(esper.Processor, Sealed):
    """A subclass has `_run(self, dt, ...)`. Its other parameters are filled by their annotations,
    in order, with resources and tables that are up to date."""

    _settings: ClassVar[tuple[str, ...]] = ("priority",)
    _runs_for: ClassVar[type[Any] | None] = None
    """A packed component. While no entity has it, the system is skipped."""
    _run: Callable[..., None]

    def __init__(self, resources: Resources) -> None:
        self._resources, self._entities = resources, resources[Entities]
        self._table = self._runs_for and self._entities.table(self._runs_for)

    @cached_property
    def _getters(self) -> list[Callable[[], Any]]:
        _, *wanted = annotated_types(type(self)._run).values()
        return [self._resources.getter(declared.hint) for declared in wanted]

    def process(self, dt: float) -> None:
        entities = self._entities
        if not (entities.context.depth and entities.context.is_as_known()) or entities.blocks:
            with entities:  # In a tick there is seldom any catching up to do.
                if self._table.size if self._table else self._has_work():
                    self._run(float(dt), *map(call, self._getters))
        elif self._table.size if self._table else self._has_work():
            self._run(float(dt), *map(call, self._getters))

    def _has_work(self) -> bool:
        return True
