"""MapPatch: play's edits to one version of a map, ready to be made on another."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ecs_tiles.errors import DataError
from ecs_tiles.formats.map_data import MapObject, TileLayer
from ecs_tiles.saves.document import Cells, Geometry, MapEdits
from ecs_tiles.saves.map_baseline import Grid, MapBaseline, geometry_of
from ecs_tiles.saves.map_settings import added_layer_settings, tilesets_of
from ecs_tiles.saves.tile_names import gids_named
from ecs_tiles.scenes.added_layers import tileset_for
from ecs_tiles.tilemap.forms import KINDS
from ecs_tiles.tilemap.map import forms_of

NOT_DRAWN = {"properties", "lost_properties"}


class Placed(NamedTuple):
    """`Cells` on today's map."""

    at: Any
    """An index into a grid: the rows and the columns, or `...` for all of it."""
    values: Grid
    before: Grid
    """Empty if that is not known."""


class MapPatch:
    """Making it checks the edits. A tile that its tileset no longer has is left as in the file."""

    def __init__(self, baseline: MapBaseline, edits: MapEdits) -> None:
        self._baseline, self._tiles, data = baseline, baseline.tiles, baseline.tiles.data
        self._settings = baseline.checked_settings(edits)
        self._obstacles = list(dict.fromkeys([*baseline.obstacles, *edits.obstacles]))
        if len(self._obstacles) > KINDS:
            raise DataError(f"has more than the limit of {KINDS} kinds of obstacle.")
        self._kind_numbers = list(map(self._obstacles.index, edits.obstacles))
        sizes = edits.geometry, geometry_of(data)
        self._walls = edits.walls and (
            _placed(edits.walls[0], np.bool_, *sizes),
            _placed(edits.walls[1], np.uint8, *sizes),
        )
        self._reshaped = edits.reshaped and _placed(edits.reshaped, np.bool_, *sizes)

        trial = replace(data, tilesets=list(data.tilesets))
        added = {name: tileset_for(trial, path) for name, path in edits.tilesets.items()}
        self._tilesets, gids = trial.tilesets, gids_named(tilesets_of(trial) | added, edits.tiles)
        self._removed = set(map(baseline.layer_named, edits.removed))
        self._order = [baseline.layer_named(name) or name for name in edits.order]
        self._layers = {}
        for name, cells in edits.layers.items():
            if (known := baseline.layer_named(name)) or name in edits.added:
                at, values, before = _placed(cells, np.uint32, *sizes)
                self._layers[known or name] = Placed(at, gids(values), gids(before))
        for changes in self._settings.values():
            if changes.get("gid"):
                changes["gid"] = max(gids(np.array([changes["gid"]], np.uint32)).item(), 0)

    def apply(self) -> bool:
        """Make the map its file's plus the edits. True if objects or pictures must be redrawn."""
        tiles, baseline = self._tiles, self._baseline
        tiles.data.tilesets[:], tiles.obstacles[:] = self._tilesets, self._obstacles
        self._gather_layers()
        layers = baseline.tile_layers()
        if baseline.walls:
            tiles.solid, tiles.obstacle = baseline.walls
        if (forms := forms_of(tiles)).edits and baseline.forms is not None:
            forms.set((slice(None), slice(None)), ..., baseline.forms)
        for name, gids in baseline.gids.items():
            layers[name].tiles = gids
        redraw = self._apply_settings(layers)
        self._reorder_layers()
        for name in filter(self._layers.__contains__, layers):
            self._apply_tiles(layers[name], self._layers[name])
        if self._walls:
            solid, (at, kinds, _) = self._walls
            if self._kind_numbers != list(range(len(self._kind_numbers))):
                kinds = np.array(self._kind_numbers, np.uint8).take(kinds, mode="clip")
            tiles.solid[solid.at], tiles.obstacle[at] = solid.values, kinds
        if self._reshaped:
            forms.follow_layers(self._reshaped.at)
            forms.fill(self._reshaped.at, self._reshaped.values)
        return redraw

    def _gather_layers(self) -> None:
        baseline, shape = self._baseline, self._tiles.solid.shape
        live, edited = baseline.tile_layers(), self._layers
        kept = {n: layer for n, layer in live.items() if n in edited or layer in baseline.lasting}
        missing = (name for name in edited if name not in live and name not in baseline.layers)
        made = {name: TileLayer(name=name, tiles=np.zeros(shape, np.uint32)) for name in missing}
        self._tiles.layers[:] = (baseline.layers | kept | made).values()

    def _reorder_layers(self) -> None:
        """Put the layers in the order that play gave them. New ones stay where they are."""
        live = self._baseline.live_layers().items()
        layers = {name: layer for name, layer in live if name not in self._removed}
        moved = [name for name in dict.fromkeys(self._order) if name in layers]
        turn = iter(moved)
        self._tiles.layers[:] = (layers[next(turn) if name in moved else name] for name in layers)

    def _apply_settings(self, layers: dict[str, TileLayer]) -> bool:
        known, wanted = self._baseline.settings, self._settings
        names = self._layers.keys() - self._baseline.layers.keys()
        added = {f"layer {name}": added_layer_settings(layers[name]) for name in names}
        live = known.changes() | {key: each.changes() for key, each in added.items()}
        redraw = False
        for key in live.keys() | wanted.keys():
            if settings := known.get(key) or added.get(key):
                settings.apply(wanted.get(key, {}))
                fields = {*live.get(key, ()), *wanted.get(key, ())}
                is_drawn = isinstance(settings.owner, MapObject) and fields - NOT_DRAWN
                redraw |= bool(is_drawn or fields & {"objects", "picture"})
        return redraw

    def _apply_tiles(self, layer: TileLayer, cells: Placed) -> None:
        (at, gids, before), present = cells, layer.tiles[cells.at]
        if before.size:  # Where the file changed a cell too, `set_tile` takes its new wall away.
            contested = (gids >= 0) & (present != before)
            for row, col, gid in zip(*(a[contested].tolist() for a in (*at, gids)), strict=True):
                self._tiles.set_tile(layer, col, row, gid)
        layer.tiles[at] = np.where(gids >= 0, gids, present)


def _placed(cells: Cells, dtype: Any, old: Geometry, new: Geometry) -> Placed:
    """Those of the cells that are still on the map."""
    (width, height), nothing = old.size, np.zeros(0, dtype)
    if cells.where is None:
        values = cells.values.read(dtype, (height, width))
        if (old.size, old.origin) == (new.size, new.origin):
            return Placed(..., values, nothing)
        places, values = np.arange(values.size), values.ravel()
    else:
        bits = cells.where.read(np.uint8, ((width * height + 7) // 8,))
        places = np.flatnonzero(np.unpackbits(bits).view(np.bool_))
        values = cells.values.read(dtype, places.shape)
    rows, cols = np.divmod(places, max(width, 1))
    rows, cols = rows + old.origin[1] - new.origin[1], cols + old.origin[0] - new.origin[0]
    kept = (rows >= 0) & (rows < new.size[1]) & (cols >= 0) & (cols < new.size[0])
    before = cells.before.read(dtype, places.shape)[kept] if cells.before else nothing
    return Placed((rows[kept], cols[kept]), values[kept], before)
