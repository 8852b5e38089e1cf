"""The three-way merge of units: what the files said, what they say now, and what play has done."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np

from ecs_tiles.components import Position, Wander
from ecs_tiles.ecs.component import needs_of
from ecs_tiles.formats.fields import field_types
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.scene_file import Spawn
from ecs_tiles.world import World, engine_of

Components = dict[type[Any], Any]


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

    def apply(self, world: World, entity: int) -> None:
        """Revise a unit, but for the fields that play has changed."""
        entities = engine_of(world).entities
        for kind, names in self._fields.items():
            if (live := entities.find(entity, kind)) is None:
                continue
            played = _differences(self._old[kind], live)
            if kind is Position and played:  # Its x and y are one place.
                continue
            if kind is Position and (wander := entities.find(entity, Wander)):
                wander.home = Wander().home
            if kind is Position:
                entities.hooks.relocated(np.array([entities.slot(entity)]), "reload")
            values = {n: deepcopy(getattr(self._new[kind], n)) for n in names if n not in played}
            if kind.__dataclass_params__.frozen:
                world.add(entity, replace(live, **values))
            else:
                for name, value in values.items():
                    setattr(live, name, value)
        added = [kind for kind in self._added if not world.has(entity, kind)]
        world.add(entity, *(deepcopy(self._new[kind]) for kind in added))
        if self._dropped:
            kinds = set(map(type, entities.components(entity)))
            needed = {need for kind in kinds.difference(self._dropped) for need in needs_of(kind)}
            for kind in self._dropped:
                if kind in kinds and kind not in needed:
                    world.remove(entity, kind)


def _with_needs(parts: Components) -> Components:
    return {need: need() for kind in parts for need in needs_of(kind) if need not in parts} | parts


def _differences(one: Any, other: Any) -> list[str]:
    kind: Any = type(one)
    return [n for n in field_types(kind) if not same(getattr(one, n), getattr(other, n))]


def same(one: Any, other: Any) -> bool:
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return np.array_equal(one, other)
    return bool(one == other)


LIKENESSES: tuple[Callable[[Spawn], Hashable], ...] = (
    lambda spawn: (fold(spawn.type), fold(spawn.name), spawn.at, repr(spawn.overrides)),
    lambda spawn: fold(spawn.name) or None,
    lambda spawn: (fold(spawn.type), spawn.at),
    lambda spawn: fold(spawn.type),
)
"""What makes two spawns the same one, surest first. A map object has its id instead."""


def match(spawned: Mapping[int, Spawn], spawns: Sequence[Spawn]) -> dict[int, int]:
    """For each entity whose spawn is still among `spawns`, the index of that."""
    found: dict[int, int] = {}
    for likeness in LIKENESSES:
        taken = set(found.values())
        free: dict[Hashable, deque[int]] = defaultdict(deque)
        for index, spawn in enumerate(spawns):
            if index not in taken and (key := _object(spawn) or likeness(spawn)) is not None:
                free[key].append(index)
        for entity, spawn in spawned.items():
            if entity not in found and (indexes := free.get(_object(spawn) or likeness(spawn))):
                found[entity] = indexes.popleft()
    return found


def _object(spawn: Spawn) -> Hashable:
    return (spawn.place.file, spawn.object_id) if spawn.object_id else None
