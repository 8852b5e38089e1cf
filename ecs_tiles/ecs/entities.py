"""Entities: esper's database and the packed tables, kept in step."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import wraps
from itertools import chain, product, starmap
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

import esper
import numpy as np

from ecs_tiles.collector import collector_paused
from ecs_tiles.ecs.arrays import Block
from ecs_tiles.ecs.bridge import LOCK, Context
from ecs_tiles.ecs.changes import Counter
from ecs_tiles.ecs.component import (
    PACKED,
    Kinds,
    already_attached,
    check_instance,
    copies,
    maker_of,
    needs_of,
)
from ecs_tiles.ecs.ids import as_list
from ecs_tiles.ecs.query import Match, Query
from ecs_tiles.ecs.storage import Storage
from ecs_tiles.ecs.table import Table
from ecs_tiles.errors import EntityError
from ecs_tiles.jit.types import Slots

C = TypeVar("C")
P = ParamSpec("P")

BULK = 24
"""From this many entities on, changing them together is quicker than one by one."""


class SpawnPlan(NamedTuple):
    """How to spawn with components of some classes. The indexes count the `missing` last."""

    missing: list[Callable[[], Any]]
    """Each makes a component that has to be brought along."""
    tables: list[tuple[int, Table]]
    checked: list[int]


def synced(
    method: Callable[Concatenate["Entities", P], C],
) -> Callable[Concatenate["Entities", P], C]:
    """Run a method as in a `with` block of the Entities, but faster, and without reconciling."""

    @wraps(method)
    def call(self: "Entities", /, *args: P.args, **kwargs: P.kwargs) -> C:
        with LOCK:
            if self.context.is_as_known():
                return method(self, *args, **kwargs)
        with self.context:
            if not self.context.is_as_known():
                self._catch_up()
            return method(self, *args, **kwargs)

    return call


class Entities(Storage):
    """In a `with` block of this, esper's context is current, other threads wait, and the tables
    have caught up with plain esper calls and with any open `arrays` blocks."""

    def __init__(self) -> None:
        super().__init__()
        self.context = Context()
        self.newest = 0
        """The last id that was given out."""
        self.additions: dict[type[Any], Counter] = {}
        """For the classes that someone watches: counts their being added to existing entities."""
        self.checks: dict[type[Any], Callable[[int, Any], None]] = {}
        """By class: raises if a component does not suit an entity, which is 0 for a new one."""
        self.dependents: tuple[Table, Callable[[list[int]], list[int]]] | None = None
        """While that table has members, this gives the entities that are despawned with some."""
        self._queries: dict[tuple[Kinds, Kinds], Query] = {}
        self._plans: dict[Kinds, SpawnPlan] = {}

    def __enter__(self) -> None:
        self.context.__enter__()
        try:
            if not self.context.is_as_known():
                self._catch_up()
            if self.blocks:
                self._reconcile()
        except BaseException:
            self.context.__exit__()
            raise

    def __exit__(self, *error: object) -> None:
        if self.blocks:
            self._reconcile()
        self.context.__exit__()

    def _reconcile(self) -> None:
        for table in self.tables.values():
            table.reconcile()

    def sync(self) -> None:
        """Make this esper's current context, and catch up with plain esper calls."""
        if not self.context.is_as_known():
            with self:
                pass

    def exists(self, entity: int) -> bool:
        if not self.context.is_as_known():
            self.sync()
        return entity in self.slot_of and entity not in self.context.doomed

    @synced
    def slot(self, entity: int) -> int:
        try:
            return self.slot_of[entity]
        except KeyError:
            raise EntityError(f"Entity {entity} does not exist.") from None

    def spawn(self, *components: Any) -> int:
        with LOCK:  # This is `synced`, without the cost of its call.
            if not self.context.is_as_known():
                with self:
                    return self.spawn(*components)
            plan = self.check_spawn(components)
            for make in plan.missing:
                components += (make(),)
            entity = self.newest = esper.create_entity(*components)
            slot = self.append(entity)
            for index, table in plan.tables:
                table.attach(slot, components[index])
            self.context.accept()
            return entity

    def check_spawn(self, components: Sequence[Any]) -> SpawnPlan:
        """Raise whatever would stop a spawn with these components."""
        kinds, count = tuple(map(type, components)), len(components)
        plan = self._plans.get(kinds) or self._plan(kinds)
        for index, _ in plan.tables:
            if index < count and type(components[index]._slot) is not list:
                raise already_attached(components[index])
        for index in plan.checked:
            self.checks[kinds[index]](0, components[index])
        self.reserve(1)
        return plan

    @synced
    def spawn_as(self, entity: int) -> None:
        """Spawn an empty entity with an id that is yet to come."""
        self.context.last_id = max(entity - 1, self.newest)
        self.spawn()

    @synced
    def spawn_many(
        self, count: int, models: Sequence[Any], ready: Mapping[type[Any], list[Any]]
    ) -> list[int]:
        """Spawn entities with copies of `models`, and each its own item of the `ready` lists."""
        missing, _, checked = self._plan((*map(type, models), *ready))
        for index in checked:
            self.checks[type(models[index])](0, models[index])
        self.reserve(count)
        if not count:
            return []
        with collector_paused():
            models = [*models, *[make() for make in missing]]
            tables, slots = self.tables, list(range(self.end, self.end + count))
            plain = [copies(model, count) for model in models if type(model) not in tables]
            packed = [tables[type(m)].fill(slots, m) for m in models if type(m) in tables]
            return self.admit(zip(*packed, *plain, *ready.values(), strict=True), slots)

    def admit(self, components: Iterable[Sequence[Any]], slots: list[int]) -> list[int]:
        """Tell esper of new entities in the `slots` from `end` on, which their tables have."""
        entities = list(starmap(esper.create_entity, components))
        entities = entities or [esper.create_entity() for _ in slots]
        self.extend(entities, slots)
        self.newest = entities[-1]
        self.context.accept()
        return entities

    def _plan(self, kinds: Kinds) -> SpawnPlan:
        if plan := self._plans.get(kinds):
            return plan
        for kind in kinds:
            check_instance(kind)
            if kinds.count(kind) > 1:
                raise ValueError(f"An entity has one {kind.__name__}, not {kinds.count(kind)}.")
        needs = dict.fromkeys(need for kind in kinds for need in needs_of(kind))
        missing = [need for need in needs if need not in kinds]
        tables = [(i, self.table(k)) for i, k in enumerate([*kinds, *missing]) if k in PACKED]
        checked = [index for index, kind in enumerate(kinds) if kind in self.checks]
        self._plans[kinds] = SpawnPlan(list(map(maker_of, missing)), tables, checked)
        return self._plans[kinds]

    def despawn(self, entity: Any) -> None:
        """One entity, or any sequence or array of them."""
        with LOCK:
            context = self.context
            if not context.is_as_known():
                with self:
                    self.despawn(entity)
            elif type(entity) is not int and isinstance(entity, Iterable):
                self._despawn_many(as_list(entity))
            elif self.dependents and self.dependents[0].size:
                self._despawn_many([entity])
            # Deleting one that esper is about to delete would break every later tick.
            elif entity in self.slot_of and entity not in context.doomed:
                self._delete(int(entity))  # A query would keep a numpy id as it came.
                context.accept()

    def _delete(self, entity: int) -> None:
        kinds = [*self.context.database[entity]]
        esper.delete_entity(entity, True)
        self.release(entity, kinds)

    def _despawn_many(self, given: list[int]) -> None:
        if self.dependents and self.dependents[0].size:
            given = given + self.dependents[1](given)
        living, doomed = self.slot_of, self.context.doomed
        entities = [int(one) for one in dict.fromkeys(given) if one in living and one not in doomed]
        if len(entities) < BULK:
            for entity in entities:
                self._delete(entity)
        else:
            with collector_paused():
                for entity in entities:
                    esper.delete_entity(entity, True)
                self.release_many(entities)
        self.context.accept()

    def forget_queries(self) -> None:
        """Drop every answer, and end the loops under way."""
        for query in self._queries.values():
            query.end_loops()
            query.reset()

    def get(self, entity: int, kind: type[C]) -> C:
        if esper.current_world is self.context.name:
            try:
                return self.context.database[entity][kind]  # type: ignore[no-any-return]
            except KeyError:
                pass
        found = self.find(entity, kind)
        if found is None:
            self.slot(entity)
            if not isinstance(kind, type):
                raise TypeError(f"Ask for a component by its class, not by {kind!r}.")
            raise EntityError(f"Entity {entity} has no {kind.__name__}.")
        return found

    def find(self, entity: int, kind: type[C]) -> C | None:
        """The component, or None if the entity lacks it or is gone."""
        if not self.context.is_as_known():
            self.sync()
        components = self.context.database.get(entity)
        return components.get(kind) if components else None

    def has(self, entity: int, *kinds: type[Any]) -> bool:
        if not self.context.is_as_known() or entity not in self.slot_of:
            self.slot(entity)
        components = self.context.database[entity]
        for kind in kinds:  # noqa: SIM110 (a generator takes three times as long)
            if kind not in components:
                return False
        return True

    @synced
    def components(self, entity: int) -> tuple[Any, ...]:
        self.slot(entity)
        return esper.components_for_entity(entity)

    @synced
    def add(self, entity: int, *components: Any) -> None:
        """Add components, each in place of any of its kind."""
        slot = self.slot(entity)
        entity = int(entity)  # esper and the queries would hand a numpy id back as it came.
        given, has = {type(each): each for each in components}, self.context.database[entity]
        for kind, component in list(given.items()):
            check_instance(kind)
            if has.get(kind) is component:
                del given[kind]
            elif kind in PACKED and component._columns is not component._layout.loose:
                raise already_attached(component)
            elif kind in self.checks:
                self.checks[kind](entity, component)
            for need in needs_of(kind):
                if need not in given and need not in has:
                    given[need] = maker_of(need)()
        for kind, component in given.items():
            esper.add_component(entity, component)
            self._changed(entity, slot, kind, component)
        self.context.accept()

    def add_many(self, slots: Slots, *models: Any) -> None:
        """`add` copies of packed components that have no `checks`, inside a `with` block."""
        if len(slots) < BULK:
            for entity in self.ids[slots].tolist():
                self.add(entity, *(model.__copy__() for model in models))
            return
        given, slots = {type(model): model for model in models}, np.unique(slots)
        for kind in dict.fromkeys(chain(given, *map(needs_of, given))):
            table = self.table(kind)
            new = slots[~table.has[slots]]
            table.overwrite(slots if kind in given else new, given.get(kind) or maker_of(kind)())
            if listed := new.tolist():
                handles = table.adopt(listed, logged=listed)
                entities = self.ids[new].tolist()
                for entity, handle in zip(entities, handles, strict=True):
                    esper.add_component(entity, handle)
                self._note_change(entities, kind)
        self.context.accept()

    @synced
    def remove(self, entity: int, kind: type[C]) -> C:
        component = self.get(entity, kind)
        esper.remove_component(entity, kind)
        self.context.accept()
        self._changed(int(entity), self.slot_of[entity], kind, None)
        return component

    @contextmanager
    def unchecked(self) -> Iterator[None]:
        """In this block, `add` makes none of the `checks`."""
        checks, self.checks = self.checks, dict.fromkeys(self.checks, lambda *_: None)
        try:
            yield
        finally:
            self.checks = checks

    def _changed(self, entity: int, slot: int, kind: type[Any], component: Any) -> None:
        if kind in PACKED:
            table = self.tables.get(kind) or self.table(kind)
            if table.handles[slot] is not None:
                table.detach(slot)
            if component is not None:
                table.attach(slot, component)
            else:
                self.hooks.removed(slot, kind)
        self._note_change((entity,), kind)

    def _note_change(self, entities: Sequence[int], kind: type[Any]) -> None:
        for query in self._queries.values():
            query.touch(entities, kind)
        if kind in self.additions:
            self.additions[kind].count += len(entities)

    @synced
    def query(self, kinds: Kinds, without: Iterable[type[Any]] = ()) -> Iterator[Match]:
        key = kinds, tuple(without)
        if key not in self._queries:
            if not kinds or not all(isinstance(kind, type) for kind in kinds + key[1]):
                raise TypeError("A query takes one or more component classes.")
            query = self._queries[key] = Query(*key, self.context.database)
            self.hooks.despawning.append(query.drop)
        return self._queries[key].loop(self.slot_of)

    def arrays(self, kinds: Kinds, without: Iterable[type[Any]] = ()) -> Block:
        if not kinds:
            raise TypeError("Name one or more packed components.")
        self.sync()
        return Block(self, kinds, self.select(kinds, tuple(without)))

    def select(self, kinds: Kinds, without: Kinds) -> Slots:
        """`slots`, where `without` may also name components that are not packed."""
        if selection := self._selections.get((kinds, without)):
            return selection.slots(self.end)
        slots = self.slots(*kinds, without=[kind for kind in without if kind in PACKED])
        for kind in without:
            if kind not in PACKED:
                slots = np.setdiff1d(slots, self.slots_with(kind), assume_unique=True)
        return slots

    def slots_with(self, kind: type[Any]) -> Slots:
        """The slots that have a component, packed or not."""
        if kind in PACKED:
            return self.slots(kind)
        return np.array([self.slot_of[entity] for entity, _ in self.query((kind,))], np.int64)

    def _catch_up(self) -> None:
        """Make the tables agree with what plain esper calls have done to esper's database."""
        context, database = self.context, self.context.database
        if context.was_cleared():
            for entity in list(self.slot_of):
                self.release(entity, self.tables)
            self.newest = 0
            self.hooks.cleared()
        for kind in filter(PACKED.__contains__, context.owners):
            self.table(kind)
        tables = [t for t in self.tables.values() if t.size or t.kind in context.owners]
        counts = np.zeros(self.end, np.int32)
        for table in tables:
            counts += table.has[: self.end]
        handles = {table.kind: table.handles for table in tables}
        changed = self.ids[context.differing(self.ids[: self.end], counts, handles)].tolist()
        for entity in changed:
            if entity not in database:
                self.release(entity, handles)
            for table in tables if entity in database else ():
                handle = table.handles[slot := self.slot_of[entity]]
                if handle is not None and handle is not database[entity].get(table.kind):
                    table.detach(slot)
                    if table.kind not in database[entity]:
                        self.hooks.removed(slot, table.kind)
        self.reserve(len(new := context.newer_than(self.newest)))
        for entity in new:
            self.append(entity)
        self.newest = context.last_id
        for query in self._queries.values():
            query.reset()
        for counter in self.additions.values():
            counter.count += 1
        self._attach_arrivals([entity for entity in changed + new if entity in database], tables)

    def _attach_arrivals(self, entities: list[int], tables: list[Table]) -> None:
        """Put in their tables the packed components that plain esper calls gave to entities."""
        arrivals, refused = [], None
        for entity, table in product(entities, tables):
            handle, slot = self.context.database[entity].get(table.kind), self.slot_of[entity]
            if handle is None or handle is table.handles[slot]:
                continue
            if handle._columns is table.layout.loose:
                table.attach(slot, handle)
                arrivals.append((entity, handle))
            else:
                refused = esper.remove_component(entity, table.kind)
        self.context.accept()
        for entity, handle in arrivals:
            if needs_of(type(handle)):
                self.add(entity, handle)  # That brings along what it needs.
        if refused is not None:
            raise already_attached(refused)
