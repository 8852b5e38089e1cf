"""Terrain: a map as its file had it. It finds play's edits, and makes them on another version."""

import zlib
from collections import ChainMap
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.errors import DataError
from ecs_tiles.formats.map_data import GID_MASK, MapData, MapObject, TileLayer, used_gids
from ecs_tiles.saves.document import Array, Cells, Geometry, MapEdits, error_context
from ecs_tiles.saves.map_settings import (
    MapSettings,
    Settings,
    added_layer_settings,
    layers_of,
    tilesets_of,
)
from ecs_tiles.saves.tile_names import gids_named, names_of
from ecs_tiles.scenes.added_layers import tileset_for
from ecs_tiles.tilemap.map import TileMap
from ecs_tiles.tilemap.solids import KINDS

Grid = NDArray[Any]
NOT_DRAWN = {"properties", "lost_properties"}
ANY_LAYER = Settings(TileLayer(tiles=np.zeros((0, 0), np.uint32)))


def geometry_of(data: MapData) -> Geometry:
    return Geometry((data.width, data.height), data.tile_size, data.origin)


class Terrain:
    """Make it before play has touched the map. Of one that was made in code, all is play's."""

    def __init__(self, tiles: TileMap) -> None:
        self.tiles, data = tiles, tiles.data
        from_files = data.source is not None
        self.lasting = set(data.layers)
        """The layers that a load leaves there even if the save lacks them."""
        self._settings = MapSettings(data)
        self._layers, self._tilesets = layers_of(data), len(data.tilesets)
        self._gids = {
            name: layer.tiles.astype(np.min_scalar_type(layer.tiles.max()))
            for name, layer in self._layers.items()
            if from_files and isinstance(layer, TileLayer)
        }
        self._kinds = list(tiles.obstacles)
        self._walls = (tiles.solid.copy(), tiles.obstacle.copy()) if from_files else ()

    @cached_property
    def checksum(self) -> int:
        """Of all in the file that bears on the rules of the game."""
        shapes = "name", "shape", "x", "y", "width", "height", "rotation", "points", "offset"
        facts = [[each.original.get(name) for name in shapes] for each in self._settings.values()]
        total = zlib.crc32(repr([geometry_of(self.tiles.data), self._kinds, facts]).encode())
        for grid in *self._walls, *self._gids.values():
            total = zlib.crc32(np.ascontiguousarray(grid).data, total)
        return total

    def matches(self, other: "Terrain") -> bool:
        """Whether the files of the two say the same."""
        mine, theirs = (
            (each.checksum, each.tiles.data.tilesets[: each._tilesets], each._originals())
            for each in (self, other)
        )
        return mine == theirs

    def _originals(self) -> dict[str, Any]:
        return {key: each.original | {"objects": None} for key, each in self._settings.items()}

    def edits(self) -> MapEdits:
        """They may share memory with the map."""
        tiles, data = self.tiles, self.tiles.data
        layers, added, changes = {}, [], self._settings.changes()
        for name, layer in self._tile_layers():
            before = self._gids.get(name)
            if cells := _cells(
                layer.tiles, None if before is None else layer.tiles != before, before
            ):
                layers[name] = cells
            if name not in self._layers:
                added.append(name)
                changes[f"layer {name}"] = added_layer_settings(layer).changes()
        edited = None
        if self._walls:
            edited = (tiles.solid != self._walls[0]) | (tiles.obstacle != self._walls[1])
        solid, obstacle = _cells(tiles.solid, edited), _cells(tiles.obstacle, edited)
        walls = (solid, obstacle) if solid and obstacle else None
        gids = {fields["gid"] & GID_MASK for fields in changes.values() if fields.get("gid")}
        for cells in layers.values():
            for array in filter(None, (cells.values, cells.before)):
                gids.update(used_gids(array.read()))
        tilesets = list(tilesets_of(data).items())[self._tilesets :]
        pictures = {name: tileset.picture.source for name, tileset in tilesets if tileset.picture}
        names, kinds = names_of(data, gids), list(tiles.obstacles)
        return MapEdits(geometry_of(data), walls, kinds, layers, added, names, pictures, changes)

    def checked_settings(self, edits: MapEdits) -> dict[str, Any]:
        """The edits' settings, held to their types. Those of an owner that is gone are left out."""
        owners = ChainMap(self._settings, {f"layer {name}": ANY_LAYER for name in edits.added})
        found = {}
        for key, changes in edits.settings.items():
            if key.startswith("layer ") and (name := self.layer_named(key[6:])):
                key = f"layer {name}"
            if key in owners and changes:
                with error_context(key):
                    found[key] = owners[key].checked(changes)
        return found

    def layer_named(self, name: str) -> str | None:
        """What the file now calls a layer, which may have moved to another group."""
        if name in self._layers:
            return name
        bare = name.rpartition("/")[2]
        namesakes = [key for key, layer in self._layers.items() if layer.name == bare]
        return namesakes[0] if len(namesakes) == 1 else None

    def prepare(self, edits: MapEdits) -> Callable[[], bool]:
        """Check edits, and give the job that makes the map its file's plus those.

        A tile that its tileset no longer has is left as the file has it. The job tells whether an
        object or a picture has changed.
        """
        tiles, data, settings = self.tiles, self.tiles.data, self.checked_settings(edits)
        kinds = list(dict.fromkeys([*self._kinds, *edits.obstacles]))
        if len(kinds) > KINDS:
            raise DataError(f"has more than the limit of {KINDS} kinds of obstacle.")
        trial = replace(data, tilesets=list(data.tilesets))
        aliases = {name: tileset_for(trial, path) for name, path in edits.tilesets.items()}
        gids = gids_named(tilesets_of(trial) | aliases, edits.tiles)
        grids = {
            self.layer_named(name) or name: _spread(cells, edits.geometry, data, np.uint32)
            for name, cells in edits.layers.items()
            if name in edits.added or self.layer_named(name)
        }
        grids = {name: (at, gids(now), gids(then)) for name, (at, now, then) in grids.items()}
        walls = [
            _spread(cells, edits.geometry, data, dtype)
            for cells, dtype in zip(edits.walls or (), (np.bool_, np.uint8), strict=False)
        ]
        numbers = list(map(kinds.index, edits.obstacles))
        for changes in settings.values():
            if changes.get("gid"):
                changes["gid"] = max(gids(np.array([changes["gid"]], np.uint32)).item(), 0)

        def apply() -> bool:
            data.tilesets[:] = trial.tilesets
            self._arrange_layers([name for name in grids if name not in self._layers])
            tiles.obstacles[:] = kinds
            if self._walls:
                tiles.solid, tiles.obstacle = self._walls
            for name, layer in self._tile_layers():
                if name in self._gids:
                    layer.tiles = self._gids[name]
            redraw = self._apply_settings(settings, grids)
            for name, layer in self._tile_layers():
                if name in grids:
                    self._apply_tiles(layer, *grids[name])
            if walls:
                (at, solid, _), (same_cells, obstacle, _) = walls
                if numbers != list(range(len(numbers))):
                    obstacle = np.array(numbers, np.uint8).take(obstacle, mode="clip")
                tiles.solid[at], tiles.obstacle[same_cells] = solid, obstacle
            return redraw

        return apply

    def _tile_layers(self) -> Iterator[tuple[str, TileLayer]]:
        """The file's layers keep the names that they had there."""
        known = {layer: name for name, layer in self._layers.items()}
        for layer in self.tiles.layers:
            if isinstance(layer, TileLayer):
                yield known.get(layer, layer.name), layer

    def _arrange_layers(self, added: list[str]) -> None:
        layers, shape = self.tiles.layers, self.tiles.solid.shape
        live = {name: layer for name, layer in self._tile_layers() if name not in self._layers}
        order = [n for n, layer in live.items() if n in added or layer in self.lasting] + added
        layers[:] = self._layers.values()
        for name in dict.fromkeys(order):
            layers.append(live.get(name) or TileLayer(name=name, tiles=np.zeros(shape, np.uint32)))

    def _apply_settings(self, wanted: dict[str, Any], grids: dict[str, Any]) -> bool:
        added = {
            f"layer {name}": added_layer_settings(layer)
            for name, layer in self._tile_layers()
            if name in grids and name not in self._layers
        }
        live = self._settings.changes() | {key: each.changes() for key, each in added.items()}
        redraw = False
        for key in live.keys() | wanted.keys():
            if settings := self._settings.get(key) or added.get(key):
                settings.apply(wanted.get(key, {}))
                names = {*live.get(key, ()), *wanted.get(key, ())}
                is_drawn = isinstance(settings.owner, MapObject) and names - NOT_DRAWN
                redraw |= bool(is_drawn or names & {"objects", "picture"})
        return redraw

    def _apply_tiles(self, layer: TileLayer, at: Any, gids: Grid, before: Grid) -> None:
        present = layer.tiles[at]
        if before.size:  # Where the file has changed too, `solid` must stop following its tile.
            contested = (gids >= 0) & (present != before)
            for row, col, gid in zip(*(a[contested].tolist() for a in (*at, gids)), strict=True):
                self.tiles.set_tile(layer, col, row, gid)
        layer.tiles[at] = np.where(gids >= 0, gids, present)


def _cells(grid: Grid, edited: Grid | None, before: Grid | None = None) -> Cells | None:
    if edited is None:
        return Cells(None, Array.of(grid))
    if not edited.any():
        return None
    then = None if before is None else Array.of(before[edited].astype(grid.dtype))
    return Cells(Array.of(np.packbits(edited)), Array.of(grid[edited]), then)


def _spread(cells: Cells, old: Geometry, data: MapData, dtype: Any) -> tuple[Any, Grid, Grid]:
    """Those of the cells that are still on the map: an index, their values, and their old ones."""
    (width, height), nothing = old.size, np.zeros(0, dtype)
    if cells.where is None:
        values = cells.values.read(dtype, (height, width))
        if (old.size, old.origin) == ((data.width, data.height), data.origin):
            return ..., values, nothing
        places, values = np.arange(values.size), values.ravel()
    else:
        bits = cells.where.read(np.uint8, ((width * height + 7) // 8,))
        places = np.flatnonzero(np.unpackbits(bits).view(np.bool_))
        values = cells.values.read(dtype, places.shape)
    rows, cols = np.divmod(places, max(width, 1))
    rows, cols = rows + old.origin[1] - data.origin[1], cols + old.origin[0] - data.origin[0]
    kept = (rows >= 0) & (rows < data.height) & (cols >= 0) & (cols < data.width)
    before = cells.before.read(dtype, places.shape)[kept] if cells.before else nothing
    return (rows[kept], cols[kept]), values[kept], before
