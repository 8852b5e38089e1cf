"""Lists what a map's layers show in an area, as commands for the compositor."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.colors import rgba
from ecs_tiles.errors import DataError
from ecs_tiles.formats.map_data import Depth, ImageLayer, Layer, MapData, ObjectLayer, TileLayer
from ecs_tiles.jit.intrinsics import i64
from ecs_tiles.jit.kernel import inline, kernel
from ecs_tiles.jit.types import (
    ArrayOf,
    Int32s2D,
    Pixels2D,
    Records,
)
from ecs_tiles.render import object_pictures
from ecs_tiles.render.atlas import Frames
from ecs_tiles.render.backdrop import Area
from ecs_tiles.render.draw_commands import DRAW_COMMAND, NO_TINT, DrawCommands
from ecs_tiles.render.picture_store import PictureStore
from ecs_tiles.render.scenery import TALLEST, WIDEST, base_row
from ecs_tiles.render.tile_cache import (
    FOREVER,
    Keyframes,
    TileCache,
    Tiles,
    find,
    keyframe_at,
    overhang,
)

Shift = tuple[float, float]
"""Where a layer's (0, 0) lies in the world."""

LEAST_SCALE = 0.01
_SAMPLE_SIDE = 512
_UNSORTED: NDArray[np.int32] = np.zeros((0, 0), np.int32)


class _Style(NamedTuple):
    """What all the commands of one layer have in common."""

    width: int
    height: int
    """The size of the area. Commands outside it are left out."""
    time_ms: int
    tint: int
    opacity: int


class _Grid(NamedTuple):
    """How a block of cells lies in the area."""

    left: int
    top: int
    """Of the layer's cell (0, 0)."""
    world_top: int
    first_col: int
    first_row: int
    cell_width: float
    cell_height: float
    upward: int
    leftward: int
    """The render order."""


class LayerCommands:
    """A list of commands that is filled layer by layer, back to front."""

    def __init__(self, data: MapData, store: PictureStore, parallax: bool) -> None:
        self.data, self.atlas, self.parallax, self._store = data, store.atlas, parallax, store
        self.lasts_ms = FOREVER
        """How soon an animation will change one of the commands."""
        self._commands, self._count = np.zeros(1024, DRAW_COMMAND), 0
        self._bases: dict[Shift, NDArray[np.int32]] = {}
        self._caches: dict[tuple[bool, bool, float], TileCache] = {}
        self._pictures: dict[tuple[Layer, TileCache], NDArray[Any]] = {}
        self._overhang = overhang(data)
        pictures = [tileset.picture for tileset in data.tilesets if tileset.picture]
        if pictures and all(map(store.cutter.knows, pictures)):
            return  # A scene entered during play: its tiles are cut as they come into view.
        for layer in data.layers:
            if isinstance(layer, TileLayer):
                # Tiles are made ready now rather than in mid play. A vast map is only sampled.
                rows, cols = (-(-side // _SAMPLE_SIDE) or 1 for side in layer.tiles.shape)
                self._learn(layer, layer.tiles[::rows, ::cols])

    @property
    def commands(self) -> NDArray[Any]:
        """The commands, relative to the area's top-left. They are valid until the next `clear`."""
        return self._commands[: self._count]

    def clear(self) -> None:
        self._count, self.lasts_ms = 0, FOREVER
        self._bases.clear()

    def forget_objects(self) -> None:
        self._pictures.clear()

    def add(self, layer: Layer, shift: Shift, area: Area, time_ms: int) -> None:
        red, green, blue, alpha = rgba(layer.tint)
        opacity = round(min(max(layer.opacity, 0), 1) * (alpha & 255))
        style = _Style(*area[2:], time_ms, (red << 16 | green << 8 | blue) & NO_TINT, opacity)
        if isinstance(layer, TileLayer):
            self._add_cells(layer, shift, area, style)
        elif isinstance(layer, ObjectLayer | ImageLayer):
            self._add_pictures(layer, shift, area, style)

    def scale_of(self, layer: Layer) -> float:
        scales = self.parallax and isinstance(layer, TileLayer) and layer.parallax_scales
        return max(layer.parallax[0], LEAST_SCALE) if scales else 1.0

    def cells_in(self, layer: TileLayer, shift: Shift, area: Area) -> tuple[slice, slice]:
        """The rows and columns whose tiles can show in an area, or affect how those are sorted."""
        cell_width, cell_height = self.data.tile_size
        left, top = area[0] - math.floor(shift[0] + 0.5), area[1] - math.floor(shift[1] + 0.5)
        width, height = area[2:]
        if (scale := self.scale_of(layer)) != 1:
            left, top = math.floor((left - 2) / scale), math.floor((top - 2) / scale)
            width, height = math.ceil((width + 5) / scale), math.ceil((height + 5) / scale)
        leftward, upward, rightward, downward = self._overhang
        beside, under = (WIDEST, TALLEST) if layer.depth is Depth.SORTED else (0, 0)
        first_row = (top - downward) // cell_height
        first_col = (left - rightward) // cell_width - beside
        end_row = (top + height + upward - 1) // cell_height + 1 + under
        end_col = (left + width + leftward - 1) // cell_width + 1 + beside
        return slice(max(first_row, 0), max(end_row, 0)), slice(max(first_col, 0), max(end_col, 0))

    def _add_cells(self, layer: TileLayer, shift: Shift, area: Area, style: _Style) -> None:
        rows, cols = self.cells_in(layer, shift, area)
        cells = layer.tiles[rows, cols].astype(np.uint32, order="C")
        if not cells.size:
            return
        across, down = (float(side * self.scale_of(layer)) for side in self.data.tile_size)
        left, top = math.floor(shift[0] + 0.5), math.floor(shift[1] + 0.5)
        order = self.data.render_order
        steps = int(order.endswith("up")), int(order.startswith("left"))
        corner = left - area[0], top - area[1]
        grid = _Grid(*corner, top, cols.start, rows.start, across, down, *steps)
        bases = _UNSORTED
        if layer.depth is Depth.SORTED:
            bases = self._bases.get(shift, _UNSORTED)
            if bases.shape != cells.shape:
                bases = self._bases[shift] = np.full(cells.shape, -(2**31), np.int32)

        cache, free = self._cache(layer), self._room_for(cells.size)
        tables = cache.table, cache.keyframes, self.atlas.arrays.frames
        count, lasts_ms = _list_cells(cells, bases, grid, style, *tables, free)
        if count < 0:
            self._learn(layer, layer.tiles[rows, cols])
            self._add_cells(layer, shift, area, style)
        else:
            self._count, self.lasts_ms = self._count + count, min(self.lasts_ms, lasts_ms)

    def _add_pictures(
        self, layer: ObjectLayer | ImageLayer, shift: Shift, area: Area, style: _Style
    ) -> None:
        cache = self._cache(layer)
        if (placed := self._pictures.get((layer, cache))) is None:
            with self._error_context(layer):
                placed = self._pictures[layer, cache] = object_pictures.placed(layer, cache)
        if not len(placed):
            return
        place = float(shift[0] - area[0]), float(shift[1] - area[1]), float(area[1])
        if isinstance(layer, ImageLayer):
            placed = object_pictures.repeated(layer, placed, place[:2], area[2:])
        tables = cache.keyframes, self.atlas.arrays.frames
        count, lasts_ms = _list_pictures(placed, place, style, *tables, self._room_for(len(placed)))
        self._count, self.lasts_ms = self._count + count, min(self.lasts_ms, lasts_ms)

    def _cache(self, layer: Layer) -> TileCache:
        kind = min(rgba(layer.tint)) < 255, layer.depth is Depth.SORTED, self.scale_of(layer)
        if kind not in self._caches:
            self._caches[kind] = TileCache(self.data, self._store, *kind)
        return self._caches[kind]

    def _learn(self, layer: TileLayer, gids: NDArray[np.uint32]) -> None:
        with self._error_context(layer):
            self._cache(layer).learn(np.unique(gids.astype(np.uint32)).tolist())

    def _room_for(self, more: int) -> NDArray[Any]:
        if self._count + more > len(self._commands):
            self._commands, old = np.zeros(2 * (self._count + more), DRAW_COMMAND), self.commands
            self._commands[: self._count] = old
        return self._commands[self._count :]

    @contextmanager
    def _error_context(self, layer: Layer) -> Iterator[None]:
        try:
            yield
        except DataError as error:
            raise layer_fault(self.data, layer, str(error)) from None


def layer_fault(data: MapData, layer: Layer, cause: str) -> DataError:
    return DataError(f'{data.source or "map"}: layer "{layer.name}": {cause}')


@kernel
def _list_cells(
    cells: Pixels2D,
    bases: Int32s2D,
    grid: _Grid,
    style: _Style,
    cache: Tiles,
    keyframes: Keyframes,
    frames: Frames,
    commands: DrawCommands,
) -> tuple[int, int]:
    """Return the command count and the milliseconds they stay valid; -1 if a gid is uncached."""
    rows, cols = cells.shape
    for row in range(rows):
        for col in range(cols):
            place = find(cache, i64(cells[row, np.uint64(col)]))
            if place < 0:
                return -1, 0
            cells[row, np.uint64(col)] = place

    count, soonest = 0, FOREVER
    for down in range(rows):
        row = rows - 1 - down if grid.upward else down
        for across in range(cols):
            col = cols - 1 - across if grid.leftward else across
            if cells[row, col] == 0:
                continue
            entry = cache[cells[row, col]]
            keyframe, lasts_ms = keyframe_at(keyframes, i64(entry["keyframe"]), style.time_ms)
            left = grid.left + i64((grid.first_col + col) * grid.cell_width)
            bottom = grid.top + i64((grid.first_row + row + 1) * grid.cell_height)
            top = bottom - i64(entry["height"])
            soonest = min(soonest, lasts_ms)
            command = commands[np.uint64(count)]
            if _fill_command(command, frames, keyframes[keyframe], left, top, style):
                if len(bases):
                    # A window painted on a house from a later layer must not slip behind it.
                    bases[row, col] = max(bases[row, col], base_row(cache, cells, row, col))
                    line = (grid.first_row + i64(bases[row, col])) * grid.cell_height
                    commands[count]["y"] = grid.world_top + i64(line)
                count += 1
    return count, soonest


@kernel
def _list_pictures(
    placed: Annotated[Records, ArrayOf(object_pictures.PLACED_PICTURE)],
    place: tuple[float, float, float],
    style: _Style,
    keyframes: Keyframes,
    frames: Frames,
    commands: DrawCommands,
) -> tuple[int, int]:
    """Return the command count, and the milliseconds for which they stay valid."""
    shift_x, shift_y, area_top = place
    count, soonest = 0, FOREVER
    for picture in placed:
        x, y = picture["x"] + shift_x, picture["y"] + shift_y
        if abs(x) < 2**31 and abs(y) < 2**31:
            keyframe, lasts_ms = keyframe_at(keyframes, i64(picture["keyframe"]), style.time_ms)
            soonest, command = min(soonest, lasts_ms), commands[count]
            left, top = math.floor(x + 0.5), math.floor(y + 0.5)
            if _fill_command(command, frames, keyframes[keyframe], left, top, style):
                command["y"] = math.floor(picture["line"] + shift_y + area_top + 0.5)
                command["opacity"] = i64(style.opacity * picture["opacity"] + 0.5)
                count += 1
    return count, soonest


@inline
def _fill_command(
    command: Any, frames: Frames, keyframe: Any, x: int, y: int, style: _Style
) -> bool:
    """Fill in a command, unless nothing of it would be in the area."""
    frame = frames[np.uint64(keyframe["frame"])]
    left, top = x + i64(keyframe["left"]), y + i64(keyframe["top"])
    if not -i64(frame["width"]) < left + i64(frame["left"]) < style.width:
        return False
    if not -i64(frame["height"]) < top + i64(frame["top"]) < style.height:
        return False
    command["frame"], command["left"], command["top"] = keyframe["frame"], left, top
    command["layer"], command["y"] = 0, 0
    command["tint"], command["opacity"] = style.tint, style.opacity
    return True
