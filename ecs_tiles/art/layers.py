"""Lists what a map's layers show in an area, as stamps for the compositor."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.art import objects
from ecs_tiles.art.atlas import Atlas
from ecs_tiles.art.compositor import NO_TINT, STAMP
from ecs_tiles.art.looks import FOREVER, Looks, find, moment_at, overhang
from ecs_tiles.art.poses import Cutter
from ecs_tiles.art.scenery import TALLEST, WIDEST, base_row
from ecs_tiles.errors import DataError
from ecs_tiles.kernel import kernel, step, whole
from ecs_tiles.model.maps import Depth, ImageLayer, Layer, MapData, ObjectLayer, TileLayer

Area = tuple[int, int, int, int]
"""Left, top, width and height, in world pixels."""

Shift = tuple[float, float]
"""Where a layer's (0, 0) lies in the world."""

_SAMPLE_SIDE = 512
_UNSORTED: NDArray[np.int32] = np.zeros((0, 0), np.int32)


class _Brush(NamedTuple):
    """What all the stamps of one layer have in common."""

    width: int
    height: int
    """The area's. Stamps outside it are left out."""
    time_ms: int
    tint: int
    opacity: int


class _Grid(NamedTuple):
    """How a block of cells lies in the area."""

    left: int
    top: int
    world_top: int
    cell_width: int
    cell_height: int
    upward: int
    leftward: int
    """The render order."""


class LayerStamps:
    """A list of stamps that is filled layer by layer, back to front."""

    def __init__(self, data: MapData, atlas: Atlas) -> None:
        self.data, self.atlas = data, atlas
        self.lasts_ms = FOREVER
        """How soon an animation will change one of the stamps."""
        self._stamps, self._count = np.zeros(1024, STAMP), 0
        self._bases: dict[Shift, NDArray[np.int32]] = {}
        self._cutter = Cutter()
        self._all_looks: dict[tuple[bool, bool], Looks] = {}
        self._spots: dict[tuple[Layer, Looks], NDArray[Any]] = {}
        self._overhang = overhang(data)
        for layer in data.layers:
            if isinstance(layer, TileLayer):
                # Tiles are made ready now rather than in mid play. A vast map is only sampled.
                rows, cols = (-(-side // _SAMPLE_SIDE) or 1 for side in layer.tiles.shape)
                self._learn(layer, layer.tiles[::rows, ::cols])

    @property
    def stamps(self) -> NDArray[Any]:
        """Placed from the area's top-left. They are overwritten after the next `clear`."""
        return self._stamps[: self._count]

    def clear(self) -> None:
        self._count, self.lasts_ms = 0, FOREVER
        self._bases.clear()

    def forget_objects(self) -> None:
        self._spots.clear()

    def add(self, layer: Layer, shift: Shift, area: Area, time_ms: int) -> None:
        red, green, blue, alpha = map(int, layer.tint)
        opacity = round(min(max(layer.opacity, 0), 1) * (alpha & 255))
        brush = area[2], area[3], time_ms, (red << 16 | green << 8 | blue) & NO_TINT, opacity
        if isinstance(layer, TileLayer):
            self._add_cells(layer, shift, area, brush)
        elif isinstance(layer, ObjectLayer | ImageLayer):
            self._add_spots(layer, shift, area, brush)

    def cells_in(self, layer: TileLayer, shift: Shift, area: Area) -> tuple[slice, slice]:
        """The rows and columns that can show in an area, or say how those are sorted."""
        cell_width, cell_height = self.data.tile_size
        left, top = area[0] - math.floor(shift[0] + 0.5), area[1] - math.floor(shift[1] + 0.5)
        leftward, upward, rightward, downward = self._overhang
        beside, under = (WIDEST, TALLEST) if layer.depth is Depth.SORTED else (0, 0)
        first_row = (top - downward) // cell_height
        first_col = (left - rightward) // cell_width - beside
        end_row = (top + area[3] + upward - 1) // cell_height + 1 + under
        end_col = (left + area[2] + leftward - 1) // cell_width + 1 + beside
        return slice(max(first_row, 0), max(end_row, 0)), slice(max(first_col, 0), max(end_col, 0))

    def _add_cells(
        self, layer: TileLayer, shift: Shift, area: Area, brush: tuple[int, ...]
    ) -> None:
        rows, cols = self.cells_in(layer, shift, area)
        cells = layer.tiles[rows, cols].astype(np.uint32, order="C")
        if not cells.size:
            return
        cell_width, cell_height = self.data.tile_size
        left = math.floor(shift[0] + 0.5) + cols.start * cell_width
        top = math.floor(shift[1] + 0.5) + rows.start * cell_height
        order = self.data.render_order
        steps = int(order.endswith("up")), int(order.startswith("left"))
        grid = left - area[0], top - area[1], top, cell_width, cell_height, *steps
        bases = _UNSORTED
        if layer.depth is Depth.SORTED:
            bases = self._bases.get(shift, _UNSORTED)
            if bases.shape != cells.shape:
                bases = self._bases[shift] = np.full(cells.shape, -(2**31), np.int32)

        looks, free = self._looks(layer), self._room_for(cells.size)
        tables = looks.table, looks.moments, self.atlas.arrays.frames
        count, lasts_ms = _list_cells(cells, bases, grid, brush, *tables, free)
        if count < 0:
            self._learn(layer, layer.tiles[rows, cols])
            self._add_cells(layer, shift, area, brush)
        else:
            self._count, self.lasts_ms = self._count + count, min(self.lasts_ms, lasts_ms)

    def _add_spots(
        self, layer: ObjectLayer | ImageLayer, shift: Shift, area: Area, brush: tuple[int, ...]
    ) -> None:
        looks = self._looks(layer)
        if (spots := self._spots.get((layer, looks))) is None:
            with self._blaming(layer):
                spots = self._spots[layer, looks] = objects.spots(layer, looks)
        if not len(spots):
            return
        place = float(shift[0] - area[0]), float(shift[1] - area[1]), float(area[1])
        if isinstance(layer, ImageLayer):
            spots = objects.repeated(layer, spots, place[:2], area[2:])
        tables = looks.moments, self.atlas.arrays.frames
        count, lasts_ms = _list_spots(spots, place, brush, *tables, self._room_for(len(spots)))
        self._count, self.lasts_ms = self._count + count, min(self.lasts_ms, lasts_ms)

    def _looks(self, layer: Layer) -> Looks:
        kind = min(layer.tint) < 255, layer.depth is Depth.SORTED
        if kind not in self._all_looks:
            self._all_looks[kind] = Looks(self.data, self.atlas, self._cutter, *kind)
        return self._all_looks[kind]

    def _learn(self, layer: TileLayer, gids: NDArray[np.uint32]) -> None:
        with self._blaming(layer):
            self._looks(layer).learn(np.unique(gids.astype(np.uint32)).tolist())

    def _room_for(self, more: int) -> NDArray[Any]:
        if self._count + more > len(self._stamps):
            self._stamps, old = np.zeros(2 * (self._count + more), STAMP), self.stamps
            self._stamps[: self._count] = old
        return self._stamps[self._count :]

    @contextmanager
    def _blaming(self, layer: Layer) -> Iterator[None]:
        try:
            yield
        except DataError as error:
            raise layer_fault(self.data, layer, str(error)) from None


def layer_fault(data: MapData, layer: Layer, cause: str) -> DataError:
    return DataError(f'{data.source or "map"}: layer "{layer.name}": {cause}')


@kernel
def _list_cells(
    cells: NDArray[np.uint32],
    bases: NDArray[np.int32],
    placing: tuple[int, ...],
    style: tuple[int, ...],
    looks: NDArray[Any],
    moments: NDArray[Any],
    frames: NDArray[Any],
    stamps: NDArray[Any],
) -> tuple[int, int]:
    """Return the stamps written and how long they last, or -1 for a gid that must be learned."""
    grid, brush = _Grid(*placing), _Brush(*style)
    rows, cols = cells.shape
    for row in range(rows):
        for col in range(cols):
            place = find(looks, whole(cells[row, np.uint64(col)]))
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
            look = looks[cells[row, col]]
            moment, lasts_ms = moment_at(moments, whole(look["moment"]), brush.time_ms)
            left = grid.left + col * grid.cell_width
            top = grid.top + (row + 1) * grid.cell_height - whole(look["height"])
            soonest = min(soonest, lasts_ms)
            if _stamp(stamps[np.uint64(count)], frames, moments[moment], left, top, brush):
                if len(bases):
                    # A window painted on a house from a later layer must not slip behind it.
                    bases[row, col] = max(bases[row, col], base_row(looks, cells, row, col))
                    stamps[count]["y"] = grid.world_top + bases[row, col] * grid.cell_height
                count += 1
    return count, soonest


@kernel
def _list_spots(
    spots: NDArray[Any],
    place: tuple[float, float, float],
    style: tuple[int, ...],
    moments: NDArray[Any],
    frames: NDArray[Any],
    stamps: NDArray[Any],
) -> tuple[int, int]:
    """Return the stamps written and how long they last."""
    brush, (shift_x, shift_y, area_top) = _Brush(*style), place
    count, soonest = 0, FOREVER
    for spot in spots:
        x, y = spot["x"] + shift_x, spot["y"] + shift_y
        if abs(x) < 2**31 and abs(y) < 2**31:
            moment, lasts_ms = moment_at(moments, whole(spot["moment"]), brush.time_ms)
            soonest, stamp = min(soonest, lasts_ms), stamps[count]
            if _stamp(
                stamp, frames, moments[moment], math.floor(x + 0.5), math.floor(y + 0.5), brush
            ):
                stamp["y"] = math.floor(spot["line"] + shift_y + area_top + 0.5)
                stamp["opacity"] = whole(brush.opacity * spot["opacity"] + 0.5)
                count += 1
    return count, soonest


@step
def _stamp(stamp: Any, frames: NDArray[Any], moment: Any, x: int, y: int, brush: _Brush) -> bool:
    """Fill in a stamp, unless nothing of it would be in the area."""
    frame = frames[np.uint64(moment["frame"])]
    left, top = x + whole(moment["left"]), y + whole(moment["top"])
    if not -whole(frame["width"]) < left + whole(frame["left"]) < brush.width:
        return False
    if not -whole(frame["height"]) < top + whole(frame["top"]) < brush.height:
        return False
    stamp["frame"], stamp["left"], stamp["top"] = moment["frame"], left, top
    stamp["layer"], stamp["y"], stamp["tint"], stamp["opacity"] = 0, 0, brush.tint, brush.opacity
    return True
