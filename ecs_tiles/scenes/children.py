"""Spawning the children that Attachments ask for, and standing new children by their parents."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from ecs_tiles.components import Attached, Attachments, Body, Identity, Position
from ecs_tiles.ecs.changes import Changes
from ecs_tiles.ecs.component import named
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.shared import Derived
from ecs_tiles.ecs.system import BuiltInSystem, Resources
from ecs_tiles.errors import DataError
from ecs_tiles.formats.convert import Location
from ecs_tiles.formats.names import fold
from ecs_tiles.physics.families import Families
from ecs_tiles.scenes.spawning import Spawner
from ecs_tiles.scenes.unit_types import Parts, UnitTypes

PLACE = Location("attachments.types")
BULK = 8
"""From this many parents on, spawning their children together is quicker."""


class Children:
    def __init__(
        self, entities: Entities, families: Families, spawner: Spawner, types: UnitTypes
    ) -> None:
        self._entities, self._families = entities, families
        self._spawner, self._types = spawner, types
        self.attachments, self._links = entities.table(Attachments), entities.table(Attached)
        self._changes = Changes(self.attachments.writes, self.attachments.members)
        shared = self.attachments.shared
        self._unmet = Derived(shared, lambda its: its["types"] != its["spawned"], np.bool_)
        entities.checks[Attachments] = lambda _, wish: self._check(wish)

    def after_spawn(self, new: Sequence[int]) -> None:
        """For new entities: stand each child by its parent, and spawn each parent's children."""
        if not (self.attachments.size or self._links.size):
            return
        parents = []
        for entity in new:
            if self._links.handles[slot := self._entities.slot_of[entity]]:
                self._stand_by_parent(slot)
            if wish := self.attachments.handles[slot]:
                if wish.spawned:  # It is a copy of another unit's.
                    wish.spawned = ()
                parents.append(entity)
        self._provide(parents)

    def add(self, entity: int, components: Sequence[Any]) -> None:
        """Add components, among which is Attached or Attachments."""
        old = self._entities.find(entity, Attachments)
        self._entities.add(entity, *components)
        if self._links.handles[slot := self._entities.slot(entity)]:
            self._stand_by_parent(slot)
        if wish := self.attachments.handles[slot]:
            if old:
                wish.spawned = old.spawned
            else:  # It may have been on this unit before, or on another.
                present = Counter(map(self._type_of, self._families.index.children(entity)))
                wish.spawned = tuple((Counter(map(fold, wish.spawned)) & present).elements())
            self._provide([entity])

    def _stand_by_parent(self, slot: int) -> None:
        entities, link = self._entities, self._links.handles[slot]
        places = entities.table(Position).handles
        if (own := places[slot]) and (at := places[entities.slot_of.get(link.parent, 0)]):
            own.x, own.y = at.x + link.offset[0], at.y + link.offset[1]
            if (body := entities.table(Body).handles[slot]) and body.blocks:
                body.blocks, body.carried = False, True

    def update(self) -> None:
        """Spawn and despawn children for the Attachments that were changed in any other way."""
        if self.attachments.size and self._changes.take():
            slots = self._entities.slots(Attachments)
            unmet = self._unmet.array()[self.attachments.records["shared"][slots]]
            self._provide(self._entities.ids[slots[unmet]].tolist())

    def _provide(self, parents: list[int]) -> None:
        entities, wanted = self._entities, dict[tuple[int, str], list[int]]()
        wishes = {parent: entities.get(parent, Attachments) for parent in parents}
        for wish in wishes.values():
            try:
                self._check(wish)
            except DataError:
                wish.types = wish.spawned  # Or the error would recur in every tick.
                raise
        for parent, wish in wishes.items():
            for number, name in enumerate(self._exchange(parent, wish)):
                wanted.setdefault((number, name), []).append(parent)
        is_named = named("attached") is Attached  # A game's own component may have that name.
        for (_, name), some in wanted.items():
            if len(some := list(filter(entities.exists, some))) >= BULK and is_named:
                born = self._spawner.many([name], None, None, {"attached": {"parent": some}})
            else:
                each: list[Parts] = [{Attached: {"parent": parent}} for parent in some]
                made = (self._spawner.components([name], None, "", own, PLACE) for own in each)
                born = [entities.spawn(*parts.values()) for parts in made]
            self.after_spawn(born)

    def _exchange(self, parent: int, wish: Attachments) -> list[str]:
        """Despawn the children of types that have gone from the list, and name those to spawn."""
        had, has = (Counter(map(fold, _names(names))) for names in (wish.spawned, wish.types))
        missing, surplus = has - had, had - has
        for child in self._families.index.children(parent) if had else ():
            if surplus[name := self._type_of(child)] > 0:
                self._entities.despawn(child)
            surplus[name] -= 1
        wish.types = wish.spawned = _names(wish.types)
        names = []
        for name in map(fold, wish.types):
            names += [name] * (missing[name] > 0)
            missing[name] -= 1
        return names

    def _type_of(self, entity: int) -> str:
        identity = self._entities.find(entity, Identity)
        return fold(identity.type if identity else "")

    def _check(self, wish: Attachments) -> None:
        known = set(_names(wish.spawned))
        for name in _names(wish.types):
            if name not in known:
                self._types.named(name, PLACE)


def _names(types: str | tuple[str, ...]) -> tuple[str, ...]:
    return (types,) if isinstance(types, str) else types or ()


class PrepareChildren(BuiltInSystem):
    """It runs just before movement."""

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._children, self._families = resources[Children], resources[Families]

    def _has_work(self) -> bool:
        return self._children.attachments.size > 0 or self._families.has_work()

    def _run(self, dt: float) -> None:
        self._children.update()
        self._families.suspend_blocking()
