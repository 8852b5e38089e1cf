"""MapBaseline: a map as its file had it, and the edits that play has made since."""

import zlib
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.formats.map_data import GID_MASK, Layer, MapData, TileLayer, used_gids
from ecs_tiles.saves.document import Array, Cells, Geometry, MapEdits, error_context
from ecs_tiles.saves.map_settings import (
    Fields,
    MapSettings,
    Settings,
    added_layer_settings,
    layers_of,
    tilesets_of,
)
from ecs_tiles.saves.tile_names import names_of
from ecs_tiles.tilemap.forms import FILLED
from ecs_tiles.tilemap.map import TileMap, forms_of

Grid = NDArray[Any]

ANY_LAYER = Settings(TileLayer(tiles=np.zeros((0, 0), np.uint32)))
GEOMETRY_FIELDS = "name", "shape", "x", "y", "width", "height", "rotation", "points", "offset"


def geometry_of(data: MapData) -> Geometry:
    return Geometry((data.width, data.height), data.tile_size, data.origin)


class MapBaseline:
    """It copies the map, so make it before play has changed that.

    A map that was made in code has no `gids` or `walls` here, so all of its cells count as edited.
    """

    def __init__(self, tiles: TileMap) -> None:
        self.tiles, data = tiles, tiles.data
        self.layers, self.settings = layers_of(data), MapSettings(data)
        self.lasting = set(data.layers)
        """The layers that a load leaves there even if the save lacks them."""
        self.obstacles = list(tiles.obstacles)
        self.walls = (tiles.solid.copy(), tiles.obstacle.copy()) if data.source else ()
        forms = forms_of(tiles).numbers
        self.forms = None if forms is None else forms.copy()
        self.gids = {
            name: layer.tiles.astype(np.min_scalar_type(layer.tiles.max()))
            for name, layer in self.layers.items()
            if data.source and isinstance(layer, TileLayer)
        }
        self._tileset_count = len(data.tilesets)

    @cached_property
    def checksum(self) -> int:
        """Covers what in the file affects play: sizes, shapes, walls and tiles."""
        shapes = [list(map(each.original.get, GEOMETRY_FIELDS)) for each in self.settings.values()]
        total = zlib.crc32(repr([geometry_of(self.tiles.data), self.obstacles, shapes]).encode())
        for grid in *self.walls, *self.gids.values():
            total = zlib.crc32(np.ascontiguousarray(grid).data, total)
        return total

    def matches(self, other: "MapBaseline") -> bool:
        """Whether the files of the two say the same."""
        return self._contents() == other._contents()

    def _contents(self) -> object:
        settings = {key: each.original | {"objects": None} for key, each in self.settings.items()}
        return self.checksum, self.tiles.data.tilesets[: self._tileset_count], settings

    def live_layers(self) -> dict[str, Layer]:
        """The map's layers as they are now. Those of the file go by the names that they had."""
        known = {layer: name for name, layer in self.layers.items()}
        return {known.get(layer, layer.name): layer for layer in self.tiles.layers}

    def tile_layers(self) -> dict[str, TileLayer]:
        layers = self.live_layers().items()
        return {name: layer for name, layer in layers if isinstance(layer, TileLayer)}

    def layer_named(self, name: str) -> str | None:
        """What the file now calls a layer, which may have moved to another group."""
        if name in self.layers:
            return name
        bare = name.rpartition("/")[2]
        namesakes = [key for key, layer in self.layers.items() if layer.name == bare]
        return namesakes[0] if len(namesakes) == 1 else None

    def edits(self) -> MapEdits:
        """How the map differs now. The result may share memory with it."""
        data, live, settings = self.tiles.data, self.tile_layers(), self.settings.changes()
        added = [name for name in live if name not in self.layers]
        settings |= {f"layer {name}": added_layer_settings(live[name]).changes() for name in added}
        edited = {name: _edited(layer.tiles, self.gids.get(name)) for name, layer in live.items()}
        layers = {name: cells for name, cells in edited.items() if cells}
        gids = {fields["gid"] & GID_MASK for fields in settings.values() if fields.get("gid")}
        for cells in layers.values():
            for array in filter(None, (cells.values, cells.before)):
                gids.update(used_gids(array.read()))
        tilesets = list(tilesets_of(data).items())[self._tileset_count :]
        names = self.live_layers()
        natural = [name for name in (*self.layers, *added) if name in names]
        order = [name for name in names if name in natural]
        return MapEdits(
            geometry=geometry_of(data),
            walls=self._edited_walls(),
            obstacles=list(self.tiles.obstacles),
            layers=layers,
            added=added,
            removed=[name for name in self.layers if name not in names],
            order=order if order != natural else [],
            tiles=names_of(data, gids),
            tilesets={name: each.picture.source for name, each in tilesets if each.picture},
            settings=settings,
            reshaped=self._reshaped(),
        )

    def checked_settings(self, edits: MapEdits) -> dict[str, Fields]:
        """The edits' settings, held to their types. Those of an owner that is gone are left out."""
        found = {}
        for key, changes in edits.settings.items():
            sort, _, name = key.partition(" ")
            is_added = sort == "layer" and name in edits.added
            key = f"layer {self.layer_named(name) or name}" if sort == "layer" else key
            if changes and (key in self.settings or is_added):
                with error_context(key):
                    found[key] = self.settings.get(key, ANY_LAYER).checked(changes)
        return found

    def _reshaped(self) -> Cells | None:
        grid = forms_of(self.tiles)
        if not grid.edits or grid.numbers is None:
            return None
        if not (edited := (grid.numbers != self.forms) | (grid.numbers >= FILLED)).any():
            return None
        return Cells(Array.of(np.packbits(edited)), Array.of(grid.numbers[edited] >= FILLED))

    def _edited_walls(self) -> tuple[Cells, Cells] | None:
        solid, obstacle = self.tiles.solid, self.tiles.obstacle
        if not self.walls:
            return Cells(None, Array.of(solid)), Cells(None, Array.of(obstacle))
        if not (edited := (solid != self.walls[0]) | (obstacle != self.walls[1])).any():
            return None
        where = Array.of(np.packbits(edited))
        return Cells(where, Array.of(solid[edited])), Cells(where, Array.of(obstacle[edited]))


def _edited(gids: Grid, before: Grid | None) -> Cells | None:
    if before is None:
        return Cells(None, Array.of(gids))
    if not (edited := gids != before).any():
        return None
    parts = np.packbits(edited), gids[edited], before[edited].astype(gids.dtype)
    return Cells(*map(Array.of, parts))
