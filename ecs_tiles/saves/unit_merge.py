"""The three-way merge of units: what the files said, what they say now, and what play has done."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ecs_tiles.components import Position, Wander
from ecs_tiles.ecs.component import needs_of
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.formats.fields import field_types
from ecs_tiles.formats.names import fold
from ecs_tiles.scenes.unit_types import Parts

Components = dict[type[Any], Any]


class Blueprint(NamedTuple):
    """A spawn, as it was read."""

    type: str
    name: str
    at: tuple[int, int] | None
    object_id: int
    """That of the map object that it stands for, or 0. Its `Entity` fields then name objects."""
    position: tuple[float, float]
    parts: Parts
    """Its own, over its type's."""


class Patch:
    """How a unit's description has changed. It is false if nothing has."""

    def __init__(self, old: Components, new: Components) -> None:
        self._added = [kind for kind in new if kind not in old]
        self._dropped = [kind for kind in old if kind not in new]
        self._old, self._new = _with_needs(old), _with_needs(new)
        self._fields = {
            kind: names
            for kind, part in self._new.items()
            if kind in self._old and (names := _differences(self._old[kind], part))
        }

    def __bool__(self) -> bool:
        return bool(self._added or self._dropped or self._fields)

    def apply(self, entities: Entities, entity: int, unmigrated: Parts) -> bool:
        """Revise a unit, but for the fields that play has changed. True if that moves it.

        What a migration has changed is not play's doing: `unmigrated` has those fields as saved.
        """
        moved = False
        for kind, names in self._fields.items():
            if (live := entities.find(entity, kind)) is None:
                continue
            now = {name: getattr(live, name) for name in field_types(kind)}
            now |= unmigrated.get(kind) or {}
            played = [n for n, value in now.items() if not same(getattr(self._old[kind], n), value)]
            if kind is Position and played:  # Its x and y are one place.
                continue
            if kind is Position and (wander := entities.find(entity, Wander)):
                wander.home = Wander().home
            moved |= kind is Position
            values = {n: deepcopy(getattr(self._new[kind], n)) for n in names if n not in played}
            if kind.__dataclass_params__.frozen:
                entities.add(entity, replace(live, **values))
            else:
                for name, value in values.items():
                    setattr(live, name, value)
        added = [kind for kind in self._added if not entities.has(entity, kind)]
        entities.add(entity, *(deepcopy(self._new[kind]) for kind in added))
        if self._dropped:
            kinds = set(map(type, entities.components(entity)))
            needed = {need for kind in kinds.difference(self._dropped) for need in needs_of(kind)}
            for kind in self._dropped:
                if kind in kinds and kind not in needed:
                    entities.remove(entity, kind)
        return moved


def _with_needs(parts: Components) -> Components:
    return {need: need() for kind in parts for need in needs_of(kind) if need not in parts} | parts


def _differences(one: Any, other: Any) -> list[str]:
    kind: Any = type(one)
    return [n for n in field_types(kind) if not same(getattr(one, n), getattr(other, n))]


def same(one: Any, other: Any) -> bool:
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return np.array_equal(one, other)
    try:
        return bool(one == other)
    except ValueError:  # They hold arrays.
        return False


def _own_fields(spawn: Blueprint) -> str:
    return repr(sorted((k.__name__, sorted((v or {}).items())) for k, v in spawn.parts.items()))


LIKENESSES: tuple[Callable[[Blueprint], Hashable], ...] = (
    lambda spawn: (fold(spawn.type), fold(spawn.name), spawn.at, _own_fields(spawn)),
    lambda spawn: fold(spawn.name) or None,
    lambda spawn: (fold(spawn.type), spawn.at),
    lambda spawn: fold(spawn.type),
)
"""What makes two spawns the same one, surest first. A map object has its id instead."""


def match(olds: Sequence[Blueprint], news: Sequence[Blueprint]) -> dict[int, int]:
    """For the index of each old spawn that is still there, its index among the new."""
    found: dict[int, int] = {}
    for likeness in LIKENESSES:
        taken = set(found.values())
        free: dict[Hashable, deque[int]] = defaultdict(deque)
        for index, spawn in enumerate(news):
            if index not in taken and (key := spawn.object_id or likeness(spawn)) is not None:
                free[key].append(index)
        for index, spawn in enumerate(olds):
            if index not in found and (indexes := free.get(spawn.object_id or likeness(spawn))):
                found[index] = indexes.popleft()
    return found
