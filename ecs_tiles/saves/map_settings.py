"""The fields and properties of a map, its layers, objects and tiles, and play's changes to them."""

import dataclasses
import operator
from collections import Counter
from collections.abc import Iterable, Iterator
from copy import deepcopy
from itertools import compress
from typing import Any, TypeVar

import numpy as np

from ecs_tiles.colors import rgba
from ecs_tiles.errors import DataError
from ecs_tiles.formats.fields import known_types
from ecs_tiles.formats.map_data import Depth, Layer, MapData, ObjectLayer, Tileset
from ecs_tiles.render.blending import MODES
from ecs_tiles.render.pictures import measure
from ecs_tiles.saves import classes
from ecs_tiles.saves.unit_merge import differing, same
from ecs_tiles.tilemap.lookup import full_name

T = TypeVar("T")
Fields = dict[str, Any]

MAP_FIELDS = "background", "class_name", "parallax_origin", "render_order"
NOT_SETTINGS = "groups", "objects", "properties", "tiles"
NUMBERS = "opacity", "offset", "parallax", "x", "y", "width", "height", "rotation", "points"


def keyed(pairs: Iterable[tuple[str, T]]) -> dict[str, T]:
    """Things by name, where the second of a name has `#2` after it."""
    found, uses = {}, Counter[str]()
    for name, item in pairs:
        uses[name] += 1
        found[name if uses[name] == 1 else f"{name}#{uses[name]}"] = item
    return found


def layers_of(data: MapData) -> dict[str, Layer]:
    return keyed((full_name(layer), layer) for layer in data.layers)


def tilesets_of(data: MapData) -> dict[str, Tileset]:
    return keyed((tileset.name, tileset) for tileset in data.tilesets)


def tile_name(tileset: Tileset, tile_id: int) -> str:
    """A legend's tile goes by its character, since its id is only its place in the legend."""
    in_legend = tileset.name == "legend" and tile_id in tileset.tiles
    return (in_legend and tileset.tiles[tile_id].class_name) or f"#{tile_id}"


class Settings:
    """One owner's fields and properties, as the file had them."""

    def __init__(self, owner: Any, names: Iterable[str] | None = None) -> None:
        self.owner = owner
        if names is None:
            names = [name for name in vars(owner) if name not in NOT_SETTINGS]
        self.original = {name: getattr(owner, name) for name in names}
        self.original["properties"] = deepcopy(owner.properties) if owner.properties else {}
        if isinstance(owner, ObjectLayer):
            self.original["objects"] = list(owner.objects)

    def changes(self) -> Fields:
        """The fields that differ. Of `properties` and `objects`, what has come and gone."""
        owner, original = self.owner, self.original
        found = differing({name: getattr(owner, name) for name in original}, original)
        if found.pop("properties", None) is not None:
            found["properties"] = differing(owner.properties, before := original["properties"])
            found["lost_properties"] = [name for name in before if name not in owner.properties]
        if found.pop("objects", None) is not None:
            then, now = (set(map(id, items)) for items in (original["objects"], owner.objects))
            found["objects"] = [item for item in owner.objects if id(item) not in then]
            found["lost_objects"] = [item.id for item in original["objects"] if id(item) not in now]
        return found

    def apply(self, changes: Fields) -> None:
        """Make the owner as the file had it, with these changes."""
        owner, original = self.owner, self.original
        for name in original.keys() - NOT_SETTINGS:
            if not same(getattr(owner, name), value := changes.get(name, original[name])):
                setattr(owner, name, value)
        # A function is code, like a handler, so a save neither holds it nor takes it away.
        functions = {key: value for key, value in owner.properties.items() if callable(value)}
        properties = deepcopy(original["properties"]) | functions | changes.get("properties", {})
        lost = changes.get("lost_properties", ())
        owner.properties.clear()
        owner.properties.update(item for item in properties.items() if item[0] not in lost)
        if "objects" in original:
            kept = [o for o in original["objects"] if o.id not in changes.get("lost_objects", ())]
            owner.objects = kept + changes.get("objects", [])

    def checked(self, changes: Fields) -> Fields:
        """The changes in their declared types, or a `DataError`."""
        hints, found = known_types(type(self.owner)), dict(changes)
        for name, value in changes.items():
            if name in ("tint", "background") and value is not None:
                value = found[name] = rgba(value)
            if name == "depth":
                value = found[name] = Depth(value)
            fits = classes.fits(value, hints[name]) if name in hints else isinstance(value, list)
            fits &= name != "blend" or value == "normal" or value in MODES
            if name == "picture" and fits and value:
                measure(value.source)
            if not fits or (name in NUMBERS and not (np.abs(value) < 1e12).all()):
                raise DataError(f"{name}: cannot be {value!r}.")
        return found


class MapSettings(dict[str, Settings]):
    """The settings of a map and of all that is on it, by the key that a save has for each."""

    def __init__(self, data: MapData) -> None:
        super().__init__(keyed(_owners(data)))
        self._then = [each.original.items() for each in self.values()]
        self._now = [vars(each.owner).items() for each in self.values()]

    def changes(self) -> dict[str, Fields]:
        try:
            unchanged = map(operator.le, self._then, self._now)  # All in C: there may be many.
            suspects = list(compress(self, map(operator.not_, unchanged)))
        except ValueError:  # A property holds an array.
            suspects = list(self)
        return {key: found for key in suspects if (found := self[key].changes())}


def _owners(data: MapData) -> Iterator[tuple[str, Settings]]:
    yield "map", Settings(data, MAP_FIELDS)
    for name, layer in layers_of(data).items():
        yield f"layer {name}", Settings(layer)
        for item in layer.objects if isinstance(layer, ObjectLayer) else ():
            yield f"object {item.id}", Settings(item)
    for name, tileset in tilesets_of(data).items():
        yield f"tileset {name}", Settings(tileset, ())
        for tile_id, tile in tileset.tiles.items():
            yield f"tile {name} {tile_name(tileset, tile_id)}", Settings(tile, ())


def added_layer_settings(layer: Layer) -> Settings:
    """For a layer that code has added: all that is not a default counts as changed."""
    settings = Settings(layer)
    defaults = ((field.name, field.default) for field in dataclasses.fields(layer))
    names = settings.original.keys() - {"name"}
    settings.original |= {name: value for name, value in defaults if name in names}
    settings.original["properties"] = {}
    return settings
