"""Entities: esper's database and the packed tables, kept in step."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import esper
import numpy as np
from esper import get_component

from ecs_tiles.ecs.arrays import Block
from ecs_tiles.ecs.bridge import Context, Unused, use_up_ids
from ecs_tiles.ecs.collector import collector_paused
from ecs_tiles.ecs.component import (
    PACKED,
    Kinds,
    already_attached,
    check_instance,
    copies,
    needs_of,
)
from ecs_tiles.ecs.packing import Packed
from ecs_tiles.ecs.query import Match, Query
from ecs_tiles.ecs.storage import Storage
from ecs_tiles.ecs.table import Rows, Table
from ecs_tiles.errors import EntityError

C = TypeVar("C")
P = ParamSpec("P")


def synced(
    method: Callable[Concatenate["Entities", P], C],
) -> Callable[Concatenate["Entities", P], C]:
    """Run a method in its own esper context, having caught up with plain esper calls."""

    @wraps(method)
    def call(self: "Entities", /, *args: P.args, **kwargs: P.kwargs) -> C:
        if get_component(Unused) is self.context.token:
            return method(self, *args, **kwargs)
        with self.context:
            if get_component(Unused) is not self.context.token:
                self._catch_up()
            return method(self, *args, **kwargs)

    return call


class Entities(Storage):
    def __init__(self) -> None:
        super().__init__()
        self.context = Context()
        self.newest = 0
        """The highest id that has been seen."""
        self.doubted = -1
        """While `newest` is this, plain esper calls may have used up later ids unseen."""
        self.on_cleared: Callable[[], None] = lambda: None
        """Called when plain esper calls have left no packed component: any id may now be reused."""
        self._queries: dict[tuple[Kinds, Kinds], Query] = {}
        self._plans: dict[Kinds, tuple[list[type[Any]], list[tuple[int, Table]]]] = {}

    def sync(self) -> None:
        """Catch up with plain esper calls. Do this before reading the tables."""
        if get_component(Unused) is not self.context.token:
            self.exists(0)  # Any `synced` method will do.

    @synced
    def exists(self, entity: int) -> bool:
        return entity in self.row_of and esper.entity_exists(entity)

    @synced
    def row(self, entity: int) -> int:
        try:
            return self.row_of[entity]
        except KeyError:
            raise EntityError(f"Entity {entity} does not exist.") from None

    @synced
    def spawn(self, *components: Any) -> int:
        missing, tables = self._plan(tuple(map(type, components)))
        components += tuple([kind() for kind in missing])
        for index, table in tables:
            if components[index]._columns is not table.layout.loose:
                raise already_attached(components[index])
        self.reserve(1)
        entity = self.newest = esper.create_entity(*components)
        row = self.append(entity)
        for index, table in tables:
            table.attach(row, components[index])
        self.context.accept()
        return entity

    @synced
    def spawn_as(self, entity: int) -> None:
        """Spawn an empty entity with an id yet to come. esper's counter can only be run forward."""
        while (spawned := self.spawn()) < entity:
            self.despawn(spawned)
            use_up_ids(entity - spawned - 1)
            self.context.accept()

    @synced
    def spawn_many(
        self, count: int, models: Sequence[Any], ready: Mapping[type[Any], list[Any]]
    ) -> list[int]:
        """Spawn entities with copies of `models`, and each its own item of the `ready` lists."""
        missing, _ = self._plan((*map(type, models), *ready))
        self.reserve(count)
        if not count:
            return []
        with collector_paused():
            models = [*models, *(kind() for kind in missing)]
            plain = [copies(model, count) for model in models if type(model) not in PACKED]
            rows = list(range(self.end, self.end + count))
            packed = [self.table(type(m)).fill(rows, m) for m in models if type(m) in PACKED]
            entities = list(map(esper.create_entity, *packed, *plain, *ready.values()))
            self.extend(entities, rows)
        self.newest = entities[-1]
        self.context.accept()
        return entities

    def _plan(self, kinds: Kinds) -> tuple[list[type[Any]], list[tuple[int, Table]]]:
        """For a spawn with `kinds`: the kinds to bring along, and where the packed ones are."""
        if plan := self._plans.get(kinds):
            return plan
        for kind in kinds:
            check_instance(kind)
            if kinds.count(kind) > 1:
                raise ValueError(f"An entity has one {kind.__name__}, not {kinds.count(kind)}.")
        needs = dict.fromkeys(need for kind in kinds for need in needs_of(kind))
        missing = [need for need in needs if need not in kinds]
        tables = [(i, self.table(k)) for i, k in enumerate([*kinds, *missing]) if k in PACKED]
        self._plans[kinds] = missing, tables
        return missing, tables

    @synced
    def despawn(self, entity: int) -> None:
        # Deleting one that esper is about to delete would break every later tick.
        if esper.entity_exists(entity):
            esper.delete_entity(entity, immediate=True)
            self._forget(entity)
            self.context.accept()

    def _forget(self, entity: int) -> None:
        self.release(entity)
        for query in self._queries.values():
            query.drop(entity)

    def forget_queries(self) -> None:
        """Drop every answer, and end the loops under way."""
        for query in self._queries.values():
            query.end_loops()
            query.reset()

    def get(self, entity: int, kind: type[C]) -> C:
        if esper.current_world is self.context.name:
            try:
                return esper.component_for_entity(entity, kind)
            except KeyError:
                pass
        found = self.find(entity, kind)
        if found is None:
            self.row(entity)
            if not isinstance(kind, type):
                raise TypeError(f"Ask for a component by its class, not by {kind!r}.")
            raise EntityError(f"Entity {entity} has no {kind.__name__}.")
        return found

    @synced
    def find(self, entity: int, kind: type[C]) -> C | None:
        """The component, or None if the entity lacks it or is gone."""
        return esper.try_component(entity, kind)

    @synced
    def has(self, entity: int, *kinds: type[Any]) -> bool:
        if entity not in self.row_of:
            self.row(entity)
        for kind in kinds:  # noqa: SIM110 (a generator takes three times as long)
            if not esper.has_component(entity, kind):
                return False
        return True

    @synced
    def components(self, entity: int) -> tuple[Any, ...]:
        self.row(entity)
        return esper.components_for_entity(entity)

    @synced
    def add(self, entity: int, *components: Any) -> None:
        """Add components, each in place of any of its kind."""
        row = self.row(entity)
        entity = int(entity)  # esper and the queries would hand a numpy id back as it came.
        given = {type(component): component for component in components}
        for kind, component in list(given.items()):
            check_instance(kind)
            if esper.try_component(entity, kind) is component:
                del given[kind]
            elif kind in PACKED and component._columns is not component._layout.loose:
                raise already_attached(component)
            for need in needs_of(kind):
                if need not in given and not esper.has_component(entity, need):
                    given[need] = need()
        for kind, component in given.items():
            esper.add_component(entity, component)
            self._changed(entity, row, kind, component)

    @synced
    def remove(self, entity: int, kind: type[C]) -> C:
        component = self.get(entity, kind)
        esper.remove_component(entity, kind)
        self._changed(int(entity), self.row_of[entity], kind, None)
        return component

    def _changed(self, entity: int, row: int, kind: type[Any], component: Any) -> None:
        if kind in PACKED:
            table = self.table(kind)
            if table.handles[row] is not None:
                table.detach(row)
            if component is not None:
                table.attach(row, component)
        for query in self._queries.values():
            query.touch(entity, kind)
        self.context.accept()

    @synced
    def query(self, kinds: Kinds, without: Iterable[type[Any]] = ()) -> Iterator[Match]:
        key = kinds, tuple(without)
        if key not in self._queries:
            if not kinds or not all(isinstance(kind, type) for kind in kinds + key[1]):
                raise TypeError("A query takes one or more component classes.")
            self._queries[key] = Query(*key)
        return self._queries[key].loop(self.row_of)

    def arrays(self, kinds: Kinds, without: Iterable[type[Any]] = ()) -> Block:
        if not kinds:
            raise TypeError("Name one or more packed components.")
        return Block(self, kinds, self.select(kinds, tuple(without)))

    @synced
    def select(self, kinds: Kinds, without: Kinds) -> Rows:
        """`rows`, where `without` may also name components that are not packed."""
        if not without:
            return self.rows(*kinds)
        rows = self.rows(*kinds, without=[kind for kind in without if kind in PACKED])
        for kind in without:
            if kind not in PACKED:
                rows = np.setdiff1d(rows, self.rows_with(kind), assume_unique=True)
        return rows

    def rows_with(self, kind: type[Any]) -> Rows:
        """The rows that have a component, packed or not."""
        if kind in PACKED:
            return self.rows(kind)
        return np.array([self.row_of[entity] for entity, _ in self.query((kind,))], np.int64)

    def _catch_up(self) -> None:
        """Make the tables agree with esper's database, in one pass over it."""
        living = list(esper.get_entities())
        new = [entity for entity in living if entity not in self.row_of]
        gone = list(self.row_of.keys() - set(living))
        if new and new[0] <= self.newest:  # `clear_database` began the ids again.
            gone, new = list(self.row_of), living
        for entity in gone:
            self._forget(entity)
        self.reserve(len(new))
        for entity in new:
            self.newest = entity
            self.append(entity)
        self.doubted = self.newest
        for query in self._queries.values():
            query.reset()

        arrivals = [found for kind in list(PACKED) for found in self._compare(kind)]
        if not any(table.size for table in self.tables.values()):
            self.on_cleared()
        refused = None
        for entity, table, handle in sorted(arrivals, key=lambda arrival: arrival[0]):
            if handle._columns is table.layout.loose:
                table.attach(self.row_of[entity], handle)
            else:
                refused = esper.remove_component(entity, table.kind)
        self.context.accept()
        for entity, _, handle in arrivals:
            if needs_of(type(handle)) and handle is esper.try_component(entity, type(handle)):
                self.add(entity, handle)
        if refused is not None:
            raise already_attached(refused)

    def _compare(self, kind: type[Any]) -> list[tuple[int, Table, Packed]]:
        """Detach the handles of one kind that esper no longer has, and list those new to us."""
        pairs = get_component(kind)
        if not pairs and kind not in self.tables:
            return []
        table, row_of = self.table(kind), self.row_of
        handles = table.handles
        new = [(e, table, handle) for e, handle in pairs if handles[row_of[e]] is not handle]
        if table.size > len(pairs) - len(new):
            for row in self.rows(kind).tolist():
                if esper.try_component(int(self.ids[row]), kind) is not handles[row]:
                    table.detach(row)
        return new
