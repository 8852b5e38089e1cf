"""The three-way merge of a unit: what the files said, what they say now, and what play has done."""

import dataclasses
from collections.abc import Mapping
from contextlib import suppress
from copy import copy, deepcopy
from typing import Any

import numpy as np

from ecs_tiles.components import Attached, Attachments, Position, Wander
from ecs_tiles.ecs.component import name_of, needs_of
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.formats.convert import Location, build, required
from ecs_tiles.formats.fields import field_types
from ecs_tiles.scenes.unit_types import Parts

Components = dict[type[Any], Any]


@dataclasses.dataclass
class Outdated:
    """A saved value that today's class has no field for, or does not take."""

    written: Any


ADDED = Outdated(["added"])
"""What a field was before a migration added it."""


class Patch:
    """How a unit's description has changed, if at all. `defaults` are the classes' old ones."""

    def __init__(self, old: Parts, new: Parts, defaults: Parts) -> None:
        self._added = [k for k, own in new.items() if own is not None and old.get(k) is None]
        self._dropped = [k for k, own in old.items() if own is not None and new.get(k) is None]
        then, now = _with_needs(old), _with_needs(new)
        for kind in (Attached, Attachments):
            # Both count as always there: a child has Attached whatever its type says, and an
            # Attachments that is dropped must first be emptied, which despawns its children.
            if kind in then or kind in now:
                then, now = {kind: {}} | then, {kind: {}} | now
        kept = [k for k in now if k in then and (k in defaults or not same(then[k], now[k]))]
        self._said = {kind: (defaults.get(kind) or {}) | then[kind] for kind in kept}
        self._new = components_of({kind: now[kind] for kind in (*kept, *self._added)})
        self._old = {kind: self._as_it_was(kind) for kind in kept}
        self._fields = {kind: names for kind in kept if (names := self._changes(kind, now[kind]))}

    def __bool__(self) -> bool:
        return bool(self._added or self._dropped or self._fields)

    def _changes(self, kind: type[Any], given: dict[str, Any]) -> set[str]:
        """The fields whose values differ, and those that the files give for the first time."""
        old, new, said = self._old[kind], self._new[kind], self._said[kind]
        present = (field.name for field in dataclasses.fields(kind) if hasattr(new, field.name))
        changed = {n for n in present if not same(getattr(old, n, None), getattr(new, n))}
        return changed | {name for name in given if isinstance(said.get(name, ADDED), Outdated)}

    def _as_it_was(self, kind: type[Any]) -> Any:
        """The component as the old files gave it. Values that no longer fit come from today's."""
        today, said = self._new[kind], self._said[kind]
        fields = {name: getattr(today, name, None) for name in required(kind)}
        fields |= {name: value for name, value in said.items() if not isinstance(value, Outdated)}
        with suppress(Exception):  # The game's own `__post_init__` may raise anything.
            return kind(**deepcopy(fields))
        return today

    def apply(self, entities: Entities, entity: int, unmigrated: Parts) -> bool:
        """Revise the fields of a unit that play has left alone. True if that moves it.

        What a migration has changed is not play's doing: `unmigrated` has those fields as saved.
        """
        moved = False
        for kind, names in self._fields.items():
            if (live := entities.find(entity, kind)) is None:
                continue
            before = unmigrated.get(kind) or {}
            untouched = [name for name in names if self._is_untouched(live, name, before)]
            if kind is Position:  # Its x and y are one place.
                if live != self._old[kind] or live == self._new[kind]:
                    continue
                moved = True
                if wander := entities.find(entity, Wander):
                    wander.home = Wander().home
            if frozen := kind.__dataclass_params__.frozen:
                entities.add(entity, live := copy(live))
            for name in untouched:
                value = deepcopy(getattr(self._new[kind], name))
                (object.__setattr__ if frozen else setattr)(live, name, value)
        if added := [kind for kind in self._added if not entities.has(entity, kind)]:
            entities.add(entity, *(deepcopy(self._new[kind]) for kind in added))
        if self._dropped:
            kinds = set(map(type, entities.components(entity)))
            needed = {need for kind in kinds.difference(self._dropped) for need in needs_of(kind)}
            for kind in self._dropped:
                if kind in kinds and kind not in needed and not _binds(entities.get(entity, kind)):
                    entities.remove(entity, kind)
        return moved

    def _is_untouched(self, live: Any, name: str, before: dict[str, Any]) -> bool:
        kind = type(live)
        said, value = self._said[kind], before.get(name, getattr(live, name, None))
        if not isinstance(value, Outdated):
            return same(getattr(self._old[kind], name, None), value)
        # A field that a migration added is taken to come from those that it removed.
        sources = before.keys() - field_types(kind).keys() if value == ADDED else [name]
        return all(same(said.get(source), before[source]) for source in sources)


def _binds(component: Any) -> bool:
    """Whether it ties its unit to a parent or to children."""
    if type(component) is Attachments:
        return bool(component.spawned)
    return type(component) is Attached and component.parent != 0


def components_of(parts: Parts) -> Components:
    given = ((kind, fields) for kind, fields in parts.items() if fields is not None)
    return {kind: build(kind, deepcopy(own), Location(name_of(kind))) for kind, own in given}


def _with_needs(parts: Parts) -> dict[type[Any], dict[str, Any]]:
    given = {kind: fields for kind, fields in parts.items() if fields is not None}
    return {need: {} for kind in given for need in needs_of(kind)} | given


def differing(these: Mapping[str, Any], others: Mapping[str, Any]) -> dict[str, Any]:
    """The items that `others` lacks, or has another value for."""
    return {
        key: own for key, own in these.items() if key not in others or not same(others[key], own)
    }


def same(one: Any, other: Any) -> bool:
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return np.array_equal(one, other)
    try:
        return bool(one == other)
    except ValueError:  # They hold arrays.
        return False
