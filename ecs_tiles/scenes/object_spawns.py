"""Tiled objects as units: an object's class picks the type, and its properties override fields."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ecs_tiles.components import Door
from ecs_tiles.ecs.component import name_of, named
from ecs_tiles.errors import ErrorList
from ecs_tiles.formats.convert import Location
from ecs_tiles.formats.fields import ENTITY, SEQUENCES, field_types
from ecs_tiles.formats.map_data import MapData, MapObject, ObjectId, ObjectLayer
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.scene_file import SceneFile, Spawn
from ecs_tiles.scenes.object_overrides import overrides_of
from ecs_tiles.scenes.unit_types import UnitTypes
from ecs_tiles.tilemap.map import TileMap, position_of
from ecs_tiles.world import World


def object_spawns(tiles: TileMap, types: UnitTypes) -> list[Spawn]:
    """The units that a map's objects stand for. Those objects are then no longer drawn.

    An object with `door` properties is a door, whatever its class.
    """
    spawns = []
    names = {item.id: item.name for item in tiles.objects}
    for item in tiles.objects:
        unit = types.get(item.class_name)
        overrides = overrides_of(item, unit)
        is_door = "door" in overrides or (unit is not None and unit.parts.get(Door) is not None)
        if unit is None and not isinstance(overrides.get("door"), dict):
            continue
        if unit is None:
            overrides = {"door": overrides["door"]}
        if is_door and item.shape == "rectangle" and isinstance(overrides.get("door", {}), dict):
            overrides["door"] = {"size": (item.width, item.height), **overrides.get("door", {})}
        for kind, name, table, key in _fields_given(overrides):
            if _means_name(kind, name, table[key]):
                table[key] = names.get(table[key], f"object {table[key]}")
        x, y = position_of(tiles, item)
        if isinstance(own := overrides.get("position", {}), dict):
            overrides["position"] = {"x": x, "y": y} | own
        spawn = Spawn(unit.name if unit else "", None, item.name)
        spawn.object_id = item.id
        spawns.append(spawn.written_at(place_of(tiles, item), overrides))
        item.visible = item.visible and unit is None
    return spawns


def place_of(tiles: TileMap, item: MapObject) -> Location:
    label = f'layer "{tiles.layer_of(item).name}": {item.label}'
    return Location(tiles.data.source or "map", (label,), textual=True)


def name_referred(data: MapData) -> None:
    """Give a name of its own to each object that a field of names, such as a route, refers to."""
    layers = [layer for layer in data.layers if isinstance(layer, ObjectLayer)]
    objects = {item.id: item for layer in layers for item in layer.objects}
    uses = Counter(fold(item.name) for item in objects.values())
    for item in objects.values():
        for kind, name, table, key in _fields_given(overrides_of(item)):
            other = objects.get(table[key]) if _means_name(kind, name, table[key]) else None
            if other and (not other.name or uses[fold(other.name)] > 1):
                other.name = f"{other.name or 'object'} {other.id}"


def link_objects(world: World, scene: SceneFile, errors: ErrorList) -> None:
    """In the fields of entities that a map has set, turn objects' ids into their units' ids."""
    spawns = {spawn.object_id: e for e, spawn in scene.spawned.items() if spawn.object_id}

    def linked(value: Any, place: Location) -> Any:
        if isinstance(value, SEQUENCES):
            return type(value)(linked(item, place) for item in value)
        if not isinstance(value, int) or not value:
            return value
        if value not in spawns and not scene.lost:
            errors.add(f"{place}: object {value} is not a unit. Give it a unit type as its class.")
        return spawns.get(value, 0)

    for entity in spawns.values():
        spawn = scene.spawned[entity]
        for kind, name, _, key in _fields_given(spawn.overrides):
            if takes_entity(kind, name):
                component, place = world.get(entity, kind), spawn.place.at(name_of(kind)).at(key)
                object.__setattr__(component, name, linked(getattr(component, name), place))


def takes_entity(kind: Any, name: str) -> bool:
    """Whether a field holds entities: one, or a list."""
    return field_types(kind)[name].has_mark(ENTITY)


def _means_name(kind: Any, name: str, value: Any) -> bool:
    """Whether a field's value is an object's id, where the field wants that object's name."""
    if type(value) not in (int, ObjectId) or takes_entity(kind, name):
        return False
    wanted = field_types(kind)[name]
    choices = [part.kind for part in (wanted.parts if wanted.form == "either" else [wanted])]
    # In JSON, a class's members have no types. For a name or cells, a number can only be an id.
    return str in choices and (tuple in choices or (type(value) is ObjectId and int not in choices))


def _fields_given(overrides: dict[str, Any]) -> Iterator[tuple[Any, str, dict[str, Any], str]]:
    """For each known field that is given: its component, name, table and key."""
    for head, table in overrides.items():
        kind: Any = named(head)
        if kind and isinstance(table, dict):
            names = {fold(name): name for name in field_types(kind)}
            for key in table:
                if name := names.get(fold(key)):
                    yield kind, name, table, key
