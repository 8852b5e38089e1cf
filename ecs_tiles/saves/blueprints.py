"""A scene's spawns as they were read, and matching those of an old version with today's."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Mapping
from copy import deepcopy
from typing import NamedTuple

from ecs_tiles.components import Controlled, Identity, Position
from ecs_tiles.ecs.references import with_ids
from ecs_tiles.formats.fields import field_types
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.scene_file import CameraSettings
from ecs_tiles.scenes.unit_types import Parts, merged


class Blueprint(NamedTuple):
    type: str
    name: str
    at: tuple[int, int] | None
    object_id: int
    """That of the map object that it stands for, or 0. Its `Entity` fields then name objects."""
    position: tuple[float, float]
    parts: Parts
    """The components and fields with which it overrides its type."""


class Description(NamedTuple):
    """One version of a scene's units."""

    types: dict[str, Parts]
    """By folded name."""
    spawns: list[Blueprint]
    camera: CameraSettings
    defaults: Parts
    """The components' defaults, where they are not those of today's classes."""
    new_needs: list[tuple[type, type]]
    """Pairs of a component and one that it `needs` today, but did not in this version."""

    def parts_of(self, spawn: Blueprint, entities: Mapping[int, int] = {}) -> Parts:
        """All that the files say of a spawn's unit. `entities` has that of each map object."""
        own = deepcopy(spawn.parts) if spawn.object_id else dict(spawn.parts)
        for kind, fields in own.items():
            if spawn.object_id and fields:
                for name in fields.keys() & (types := field_types(kind)).keys():
                    fields[name] = with_ids(fields[name], types[name], lambda n: entities.get(n, 0))
        own[Position] = dict(zip("xy", spawn.position, strict=True))
        own = merged(own, {Identity: {"name": spawn.name}} if spawn.name else {})
        return merged(self.types.get(fold(spawn.type), {}), own)

    def is_player(self, spawn: Blueprint) -> bool:
        of_type = self.types.get(fold(spawn.type), {}).get(Controlled)
        return spawn.parts.get(Controlled, of_type) is not None


def match(old: Description, new: Description) -> dict[int, int]:
    """For the index of each old spawn that is still there, its index among the new."""
    uses = Counter(fold(s.name) for s in old.spawns) | Counter(fold(s.name) for s in new.spawns)
    likenesses: list[Callable[[Blueprint, Description], Hashable]] = [  # Surest first.
        lambda s, _: s.object_id or (fold(s.type), fold(s.name), s.at, _own_fields(s)),
        lambda s, _: (not s.object_id or uses[fold(s.name)] == 1) and fold(s.name),
        lambda s, _: not s.object_id and (fold(s.type), s.at),
        lambda s, _: not (s.object_id or s.name) and (fold(s.type),),
        lambda s, description: description.is_player(s),
    ]
    found: dict[int, int] = {}
    for likeness in likenesses:
        taken = set(found.values())
        free: dict[Hashable, deque[int]] = defaultdict(deque)
        for index, spawn in enumerate(new.spawns):
            if index not in taken and (key := likeness(spawn, new)):
                free[key].append(index)
        for index, spawn in enumerate(old.spawns):
            if index not in found and (indexes := free.get(likeness(spawn, old))):
                found[index] = indexes.popleft()
    return found


def _own_fields(spawn: Blueprint) -> str:
    return repr(sorted((k.__name__, sorted((v or {}).items())) for k, v in spawn.parts.items()))
