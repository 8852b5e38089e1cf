"""The fields of an LDtk entity as overrides. LDtk allows no dot in a name, so `_` stands for it."""

from pathlib import Path
from typing import Any

from ecs_tiles.components import Door
from ecs_tiles.ecs.component import name_of, named
from ecs_tiles.formats.fields import field_types
from ecs_tiles.formats.map_data import FarEntity, LdtkEntity, MapObject, Properties
from ecs_tiles.formats.names import bare, meant

LIKENESS = 0.8
"""How close a name must be to a component's field to be reported as a typo."""


def dotted_properties(item: MapObject) -> Properties:
    """An object's properties, where `wander_speed` of an entity is `wander.speed`."""
    if not isinstance(item, LdtkEntity):
        return item.properties
    found = {}
    for name, value in item.properties.items():
        if isinstance(value, list):  # Items that nobody has filled in say nothing.
            value = [each for each in value if each is not None] or None
        if not _is_games_own(name, value):
            found[_dotted(name)] = value
    if isinstance(far := found.get("door.arrive"), FarEntity):
        found["door.scene"] = found.get("door.scene") or f"#{far.level}"
        found["door.arrive"] = far.iid
    return found


def _is_games_own(name: str, value: Any) -> bool:
    """Whether it just happens to have a component's name: a lever's `door`, a `sprite` tile."""
    if named(name) is Door:
        is_scene = isinstance(value, Path) or (isinstance(value, str) and {*"#."} & {*value})
        return not (is_scene or isinstance(value, bool))
    return isinstance(value, dict) and named(name) is not None


def _dotted(name: str) -> str:
    """Either half may have underscores of its own, as in `tile_step` and `color_key`."""
    if named(name):
        return name
    parts, typo = name.split("_"), name
    for count in range(1, len(parts)):
        kind: Any = named("_".join(parts[:count]))
        if kind:
            rest, fields = "_".join(parts[count:]), {bare(f): f for f in field_types(kind)}
            if bare(rest) in fields:
                return f"{name_of(kind)}.{fields[bare(rest)]}"
            if meant(bare(rest), fields, LIKENESS):
                typo = f"{name_of(kind)}.{rest}"
    return typo
