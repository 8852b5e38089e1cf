"""The fields of an LDtk entity as overrides. LDtk allows no dot in a name, so `_` stands for it."""

from typing import Any

from ecs_tiles.components import Door
from ecs_tiles.ecs.component import name_of, named
from ecs_tiles.formats.fields import field_types
from ecs_tiles.formats.map_data import FarEntity, LdtkEntity, MapObject, Properties
from ecs_tiles.formats.names import bare, meant

LIKENESS = 0.8
"""How like a component's field a name must be, to be taken for a slip and reported."""


def dotted_properties(item: MapObject) -> Properties:
    """An object's properties, where `wander_speed` of an entity is `wander.speed`."""
    if not isinstance(item, LdtkEntity):
        return item.properties
    # An array that nobody has filled in says nothing, like any other field that is not set.
    found = {_dotted(name): value for name, value in item.properties.items() if value != []}
    for name, value in list(found.items()):
        if isinstance(value, FarEntity) and (name == "door.arrive" or named(name) is Door):
            del found[name]
            found["door.scene"] = found.get("door.scene") or f"#{value.level}"
            found["door.arrive"] = value.iid
    return found


def _dotted(name: str) -> str:
    """Either half may have underscores of its own, as in `tile_step` and `color_key`."""
    if named(name):
        return name
    parts, slip = name.split("_"), name
    for count in range(1, len(parts)):
        kind: Any = named("_".join(parts[:count]))
        if kind:
            rest, fields = "_".join(parts[count:]), {bare(f): f for f in field_types(kind)}
            if bare(rest) in fields:
                return f"{name_of(kind)}.{fields[bare(rest)]}"
            if meant(bare(rest), fields, LIKENESS):
                slip = f"{name_of(kind)}.{rest}"
    return slip
