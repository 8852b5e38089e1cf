"""Tiled objects as units: an object's class picks the type, and its properties override fields."""

from typing import Any

from ecs_tiles.components import Door
from ecs_tiles.core.component import name_of, named
from ecs_tiles.formats.convert import Place, field_types
from ecs_tiles.formats.scene import Spawn
from ecs_tiles.model.maps import MapObject
from ecs_tiles.space.tilemap import TileMap
from ecs_tiles.world.units import UnitTypes


def object_spawns(tiles: TileMap, types: UnitTypes) -> list[Spawn]:
    """The units that a map's objects stand for. Those objects are then no longer drawn.

    An object with `door` properties is a door, whatever its class.
    """
    spawns = []
    for item in tiles.objects:
        unit = types.get(item.class_name)
        overrides = _overrides(item)
        is_door = "door" in overrides or (unit is not None and unit.parts.get(Door) is not None)
        if unit is None and not isinstance(overrides.get("door"), dict):
            continue
        if unit is None:
            overrides = {"door": overrides["door"]}
        if is_door and item.shape == "rectangle" and isinstance(overrides.get("door", {}), dict):
            overrides["door"] = {"size": (item.width, item.height), **overrides.get("door", {})}
        x, y = tiles.feet(item)
        position = {"x": x - tiles.tile_width / 2, "y": y - tiles.tile_height / 2}
        spawn = Spawn(unit.name if unit else "", None, item.name)
        label = f'layer "{tiles.layer_of(item).name}": object {item.id}'
        place = Place(tiles.data.source or "map", (label,), textual=True)
        spawns.append(spawn.written_at(place, {"position": position} | overrides))
        item.visible = item.visible and unit is None
    return spawns


def _overrides(item: MapObject) -> dict[str, Any]:
    """The properties that speak of components, as tables. Any others are the game's own."""
    tables: dict[str, Any] = {}
    for key, value in sorted(item.properties.items(), key=lambda entry: "." in entry[0]):
        head, dot, field = key.partition(".")
        kind: Any = named(head)
        if dot:
            head = name_of(kind) if kind else head
            table = tables.get(head)
            tables[head] = (table if isinstance(table, dict) else {}) | {field: value}
        elif kind and isinstance(value, dict):
            tables[name_of(kind)] = dict(value)
        elif kind and isinstance(value, bool):
            tables[name_of(kind)] = value
        elif kind and field_types(kind):  # `direction = "left"` sets the component's first field.
            tables[name_of(kind)] = {next(iter(field_types(kind))): value}
    return tables
