"""Works out from a map's layers, properties and collision shapes the form of each cell."""

from collections.abc import Collection, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.errors import DataError, hint
from ecs_tiles.formats.map_data import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    GID_MASK,
    Layer,
    MapData,
    MapObject,
    ObjectLayer,
    Properties,
    Tile,
    TileLayer,
    property_named,
)
from ecs_tiles.formats.names import fold
from ecs_tiles.tilemap import shapes
from ecs_tiles.tilemap.coverage import Cells
from ecs_tiles.tilemap.forms import KINDS, OPEN, SIDES, Form, Forms, Marks
from ecs_tiles.tilemap.lookup import full_name, title

GROUND = "ground"
WALL = "wall"
WALL_CODE = 1
SHAPE_REACH = 8
"""How many cells past its tile's picture a collision shape still counts."""

BAND = 128
"""Rows worked on at once, so that a huge map needs little memory beyond its own."""

Window = tuple[slice, slice]
"""Rows, then columns."""


class Solids:
    """The forms that the map's data gives its cells. Objects lie over tiles, later over earlier."""

    def __init__(self, data: MapData, named: Mapping[Layer, str], units: Collection[str]) -> None:
        self.kinds = [WALL]
        self.warnings: list[str] = []
        self._data = data
        self._size = np.array([data.width, data.height])
        self.forms = Forms(data.tile_size)
        self._footprints: dict[tuple[Layer, int], Marks] = {}
        """What each tile blocks, in cells that are counted from its own."""
        self._reach = 0
        self._layer_codes = {layer: self.code_of(kind) for layer, kind in named.items()}
        self._marked_gids = np.array(list(self._survey_tiles()), np.uint32)
        tiles = (tile for tileset in data.tilesets for tile in tileset.tiles.values())
        may_be_shaped = any(tile.shapes or self._one_way(tile, "") for tile in tiles) or any(
            isinstance(layer, ObjectLayer) and layer.objects for layer in data.layers
        )
        self._objects = np.zeros((data.height, data.width), np.int32 if may_be_shaped else np.uint8)
        for layer in data.layers:
            where = f'layer "{full_name(layer)}"'
            stated = self._stated(layer.properties, where)
            # Naming a layer as solid leaves it the kind that its own property gives.
            if stated is not None and (layer not in named or (stated and named[layer] == WALL)):
                self._layer_codes[layer] = stated
            if isinstance(layer, ObjectLayer) and self._layer_codes.get(layer) != OPEN:
                for item in layer.objects:
                    if fold(item.class_name) not in units:
                        self._add_object(layer, item, f"{where}: {item.label}")

    def code_of(self, kind: str) -> int:
        """The code of a kind of obstacle, which is added if it is new."""
        if (kind := fold(kind)) == GROUND:
            return OPEN
        if kind not in self.kinds:
            if len(self.kinds) >= KINDS:
                raise DataError(
                    f'{title(self._data)}: "{kind}" is past the limit of {KINDS} kinds of obstacle.'
                )
            self.kinds.append(kind)
        return 1 + self.kinds.index(kind)

    def around(self, layer: TileLayer, col: int, row: int, gid: int) -> Window:
        """A window that holds every cell whose form can change when `gid` is put there."""
        self._footprint(layer, gid)
        self._footprint(layer, int(layer.tiles[row, col]))
        return self._grown((slice(row, row + 1), slice(col, col + 1)))

    def forms_in(self, window: Window) -> NDArray[Any]:
        """The forms in a window of the map, from the layers as they are now."""
        objects = self._objects[window]
        forms = np.zeros_like(objects)
        rows, cols = self._grown(window)
        for layer in self._data.layers:
            if isinstance(layer, TileLayer) and self._layer_codes.get(layer) != OPEN:
                for top in range(rows.start, rows.stop, BAND):
                    band = layer.tiles[top : min(top + BAND, rows.stop), cols]
                    corner = cols.start - window[1].start, top - window[0].start
                    self._mark_band(forms, layer, band, corner)
        under_objects = objects != OPEN
        forms[under_objects] = self.forms.over(forms[under_objects], objects[under_objects])
        return forms

    def _grown(self, window: Window) -> Window:
        rows, cols = (
            slice(max(part.start - self._reach, 0), min(part.stop + self._reach, side))
            for part, side in zip(window, self._objects.shape, strict=True)
        )
        return rows, cols

    def _mark_band(
        self,
        forms: NDArray[Any],
        layer: TileLayer,
        band: NDArray[np.uint32],
        corner: tuple[int, int],
    ) -> None:
        if layer in self._layer_codes:
            places = np.flatnonzero(band != 0)
        elif len(self._marked_gids):
            places = np.flatnonzero(np.isin(band & np.uint32(GID_MASK), self._marked_gids))
        else:
            return
        # Group the cells by gid, by sorting numbers that hold the gid above the cell's index.
        pairs = np.sort(band.ravel()[places].astype(np.uint64) << np.uint64(32) | places.view("u8"))
        gids = pairs >> np.uint64(32)
        rows, cols = np.divmod(pairs.astype(np.uint32), band.shape[1])
        starts = [0, *(np.flatnonzero(gids[1:] != gids[:-1]) + 1)] if len(gids) else []
        for start, stop in zip(starts, [*starts[1:], len(gids)], strict=False):
            for cells, form in self._footprint(layer, int(gids[start])):
                col = cols[start:stop, None] + (cells[:, 0] + corner[0])
                row = rows[start:stop, None] + (cells[:, 1] + corner[1])
                inside = (col >= 0) & (col < forms.shape[1]) & (row >= 0) & (row < forms.shape[0])
                self._mark(forms, row[inside], col[inside], form)

    def _mark(self, forms: NDArray[Any], rows: Cells, cols: Cells, form: int) -> None:
        all_plain = len(self.forms.all) <= KINDS + 1
        forms[rows, cols] = form if all_plain else self.forms.over(forms[rows, cols], form)

    def _footprint(self, layer: TileLayer, gid: int) -> Marks:
        if (layer, gid) not in self._footprints:
            footprint = [part for part in self._tile_parts(layer, gid) if len(part[0])]
            self._reach = max([self._reach, *(int(np.abs(cells).max()) for cells, _ in footprint)])
            self._footprints[layer, gid] = footprint
        return self._footprints[layer, gid]

    def _tile_parts(self, layer: TileLayer, gid: int) -> Iterator[tuple[Cells, int]]:
        data, tile = self._data, self._data.tile(gid)
        located = data.locate(gid)
        stated = self._stated(tile.properties, f"gid {gid & GID_MASK}")
        own = np.floor(np.array([layer.offset]) / data.tile_size + 0.5).astype(np.int64)
        if one_way := self._one_way(tile, f"gid {gid & GID_MASK}"):
            yield own, self.forms.number(Form(one_way=_flipped(one_way, gid)))
        if located is None or stated == OPEN:
            return
        code = stated or self._layer_codes.get(layer, OPEN)
        drawn = list(self._blocking_shapes(tile.shapes, code or WALL_CODE))
        if code:  # Its cell counts as solid, but if it has shapes then only those block.
            yield own, self.forms.number(Form(code, OPEN if drawn else code))
        for shape, shape_code in drawn:
            box = shapes.BOX * located[0].size_of(located[1])
            # The slight pull inward keeps a line along the tile's edge in the tile's own cell.
            points = shapes.outline(data, shape) * (1 - 1e-7) + box[2] * 0.5e-7
            corners, bounds = (
                (shapes.on_tile(data, part, gid) + layer.offset) / data.tile_size
                for part in (points, box)
            )
            start = np.floor(bounds.min(axis=0)).astype(np.int64) - SHAPE_REACH
            stop = np.ceil(bounds.max(axis=0)).astype(np.int64) + SHAPE_REACH
            window = np.maximum(start, -self._size), np.minimum(stop, self._size)
            yield from self.forms.marks(corners, shape.shape != "polyline", shape_code, *window)

    def _add_object(self, layer: ObjectLayer, item: MapObject, where: str) -> None:
        data = self._data
        stated = self._stated(item.properties, where)
        code = stated or self._layer_codes.get(layer, OPEN)
        if stated == OPEN:
            return
        on_object = partial(shapes.on_tile_object, data, item, gid=item.gid)
        parts = [
            (on_object(shapes.outline(data, shape)), shape, shape_code)
            for shape, shape_code in self._blocking_shapes(
                data.tile(item.gid).shapes, code or WALL_CODE
            )
        ]
        if code and not parts:
            if flaw := _flaw(item):
                self._warn(where, flaw)
                return
            parts = [(shapes.outline(data, item), item, code)]
        for points, shape, shape_code in parts:
            corners = (points + layer.offset) / data.tile_size
            closed, size = shape.shape != "polyline", self._size
            marks = self.forms.marks(corners, closed, shape_code, 0 * size, size)
            for cells, form in marks:
                self._mark(self._objects, cells[:, 1], cells[:, 0], form)
            if not any(len(cells) for cells, _ in marks):
                self._warn(where, "lies outside the map")

    def _blocking_shapes(
        self, collision: list[MapObject], default: int
    ) -> Iterator[tuple[MapObject, int]]:
        for shape in collision:
            stated = self._stated(shape.properties, f"shape {shape.id}")
            if stated != OPEN and not _flaw(shape):
                yield shape, stated or default

    def _survey_tiles(self) -> Iterator[int]:
        """The gids that block on any layer. Registers their kinds, and warns of useless shapes."""
        for tileset in self._data.tilesets:
            for tile_id, tile in tileset.tiles.items():
                where = f'tileset "{tileset.name}": tile {tile_id}'
                for shape in tile.shapes:
                    place = f"{where}: collision shape {shape.id}"
                    if self._stated(shape.properties, place) != OPEN and (flaw := _flaw(shape)):
                        self._warn(place, flaw)
                marked = self._stated(tile.properties, where), self._one_way(tile, where)
                if any(marked) or tile.shapes:
                    yield tileset.first_gid + tile_id

    def _stated(self, properties: Properties, where: str) -> int | None:
        """The code that a `solid` property gives, or None without one."""
        value = property_named(properties, "solid")
        if value is not None and not isinstance(value, str | int | float):
            raise DataError(
                f"{title(self._data)}: {where}: solid: expected true, false or a kind of obstacle."
            )
        if not isinstance(value, str):
            return None if value is None else int(bool(value))
        match fold(value):
            case "":
                return None
            case "false" | "no" | "0":
                return OPEN
            case "true" | "yes" | "1":
                return WALL_CODE
            case kind:
                return self.code_of(kind)

    def _one_way(self, tile: Tile, where: str) -> int:
        if not (side := property_named(tile.properties, "one_way")):
            return 0
        if fold(str(side)) not in SIDES:
            wanted = f'"up", "right", "down" or "left", not "{side}".{hint(str(side), SIDES)}'
            raise DataError(f"{title(self._data)}: {where}: one_way: expected {wanted}")
        return SIDES[fold(str(side))]

    def _warn(self, where: str, flaw: str) -> None:
        self.warnings.append(f"{title(self._data)}: {where}: {flaw}, so it blocks nothing.")


def _flipped(one_way: int, gid: int) -> int:
    """A one-way tile's way turns with its picture."""
    if gid & FLIP_DIAGONAL:
        one_way = (3 - abs(one_way)) * (1 if one_way > 0 else -1)
    return -one_way if gid & (FLIP_X if abs(one_way) == 1 else FLIP_Y) else one_way


def _flaw(item: MapObject) -> str | None:
    """Why a shape can block nothing, wherever it is."""
    if item.shape in ("point", "polygon", "polyline"):
        return "is a single point" if len(set(item.points)) < 2 else None
    if not item.width or not item.height:
        return f"has zero {'height' if item.width else 'width'}"
    return None
