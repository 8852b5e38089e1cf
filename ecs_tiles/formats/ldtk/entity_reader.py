"""Entities as map objects, and custom fields as properties."""

import zlib
from collections import Counter
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from ecs_tiles.formats.files import joined
from ecs_tiles.formats.ldtk import schema
from ecs_tiles.formats.map_data import (
    FarEntity,
    LdtkEntity,
    MapObject,
    ObjectId,
    Properties,
    property_named,
)
from ecs_tiles.formats.tiled.elements import check
from ecs_tiles.formats.tiled.properties import read_color

PLAIN: dict[str, type] = {
    "Int": int,
    "Float": float,
    "Bool": bool,
    "String": str,
    "Multilines": str,
}


class EntityReader:
    """Reads the entities and fields of one level."""

    def __init__(
        self,
        level: schema.Level,
        defs: schema.Definitions,
        source: Path,
        level_names: Mapping[str, str],
        cell: int,
    ) -> None:
        self._level, self._source, self._level_names, self._cell = level, source, level_names, cell
        self._definitions = {each.uid: each for each in defs.entities}
        self._tileset_names = {each.uid: each.identifier for each in defs.tilesets}
        entities = [e for layer in level.layer_instances or () for e in layer.entity_instances]
        self._ids = dict(zip(map(id, entities), _object_ids(entities), strict=True))
        self._by_iid = {entity.iid: self._ids[id(entity)] for entity in entities}

    def level_properties(self) -> Properties:
        return self._properties(self._level.field_instances, None, str(self._source))

    def read(self, layer: schema.Layer) -> list[MapObject]:
        return [self._object(entity, layer) for entity in layer.entity_instances]

    def _object(self, entity: schema.Entity, layer: schema.Layer) -> MapObject:
        definition = self._definitions.get(entity.def_uid) or schema.EntityDef()
        item = LdtkEntity(
            id=self._ids[id(entity)],
            class_name=entity.identifier,
            shape="ellipse" if definition.render_mode == "Ellipse" else "rectangle",
            x=entity.px[0] - entity.pivot[0] * entity.width,
            y=entity.px[1] - entity.pivot[1] * entity.height,
            width=float(entity.width),
            height=float(entity.height),
            iid=entity.iid,
            tags=entity.tags,
            pivot=entity.pivot,
            upright=entity.pivot[1] == 1 and not definition.resizable_y,
        )
        if entity.field_instances:
            where = f'{self._source}: layer "{layer.identifier}": {item.label}'
            item.properties = self._properties(entity.field_instances, layer, where)
            if isinstance(name := property_named(item.properties, "name"), str):
                item.name = name
        return item

    def _properties(
        self, fields: list[schema.Field], layer: schema.Layer | None, where: str
    ) -> Properties:
        found = {}
        for field in fields:
            here, kind = f'{where}: field "{field.identifier}"', field.type
            if kind.startswith("Array<") and field.value is not None:
                items, kind = check(field.value, list[Any], here), kind[len("Array<") : -1]
                found[field.identifier] = [self._value(kind, item, layer, here) for item in items]
            else:
                found[field.identifier] = self._value(kind, field.value, layer, here)
        return found

    def _value(self, kind: str, value: Any, layer: schema.Layer | None, where: str) -> Any:
        if value is None:
            return None
        match kind:
            case "Color":
                return read_color(check(value, str, where), where)
            case "FilePath":
                written = check(value, str, where).strip()
                return joined(written, self._source.parent) if written else None
            case "Point":
                return self._cell_of(check(value, schema.Point, where), layer)
            case "EntityRef":
                return self._referred(check(value, schema.Reference, where))
            case "Tile":
                rect = check(value, schema.TileRect, where)
                name = self._tileset_names.get(rect.tileset_uid, "")
                return {"tileset": name, "rect": (rect.x, rect.y, rect.w, rect.h)}
        # What is left is an enum, whose value is its name, or a type that is newer than this code.
        return check(value, PLAIN[kind], where) if kind in PLAIN else deepcopy(value)

    def _cell_of(self, point: schema.Point, layer: schema.Layer | None) -> tuple[int, int]:
        """A point is on the grid of its entity's layer, which may not be the map's."""
        if layer is None:
            return point.cx, point.cy
        middle = (layer.grid - 1) // 2
        x = point.cx * layer.grid + middle + layer.offset_x
        y = point.cy * layer.grid + middle + layer.offset_y
        return x // self._cell, y // self._cell

    def _referred(self, reference: schema.Reference) -> ObjectId | FarEntity | None:
        """None for an entity that has been deleted."""
        if reference.entity_iid in self._by_iid:
            return ObjectId(self._by_iid[reference.entity_iid])
        level = reference.level_iid != self._level.iid and self._level_names.get(
            reference.level_iid
        )
        return FarEntity(level, reference.entity_iid) if level else None


def _object_ids(entities: list[schema.Entity]) -> list[int]:
    """Numbers that stay the same when other entities come and go, since saves go by them.

    Before LDtk 1.0 an entity had no iid, and is known by its identifier and place.
    """
    ids: dict[int, None] = {}
    uses = Counter[str]()
    for entity in entities:
        key, number = entity.iid or f"{entity.identifier} {entity.px}", 0
        while not number or number in ids:
            uses[key] += 1
            number = zlib.crc32(f"{key} {uses[key]}".encode()) >> 1
        ids[number] = None
    return list(ids)
