"""Draws a map in three parts: below units, sorted with them, and above them."""

from collections.abc import Callable
from functools import cached_property
from itertools import groupby, takewhile
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.colors import rgba
from ecs_tiles.errors import hint
from ecs_tiles.formats.map_data import Color, Depth, Layer, MapData, ObjectLayer, TileLayer
from ecs_tiles.jit.types import (
    Pixels2D,
)
from ecs_tiles.render.atlas import Atlas
from ecs_tiles.render.backdrop import Area, Backdrop, blocks_under
from ecs_tiles.render.blending import MODES, blend
from ecs_tiles.render.depth import back_to_front
from ecs_tiles.render.draw_commands import DRAW_COMMAND
from ecs_tiles.render.layer_commands import LayerCommands, Shift, layer_fault
from ecs_tiles.render.picture_store import PictureStore
from ecs_tiles.render.tile_cache import FOREVER

BLACK = 0xFF00_0000

_NO_COMMANDS = np.zeros(0, DRAW_COMMAND)
_SETTINGS = attrgetter("visible", "depth", "opacity", "tint", "offset", "parallax", "blend")


class _Stack(NamedTuple):
    """The visible layers, by how they are drawn."""

    kept: list[Layer]
    """Cached in `PaintedGround`: those below units, up to the first with parallax or a blend."""
    loose: list[Layer]
    """The other layers below units, which are painted every frame."""
    among: list[Layer]
    above: list[Layer]


class MapPainter:
    """Draws a map as it is now. Pictures are decoded at the first draw.

    A canvas is a C-contiguous `[y, x]` array of 0xFFRRGGBB, and (left, top) is the world pixel at
    its corner. A `background` takes the place of the map's own, and of the black beyond the map.
    """

    def __init__(
        self,
        data: MapData,
        pictures: Atlas | PictureStore,
        *,
        parallax: bool = True,
        objects: bool = True,
        background: Color | None = None,
    ) -> None:
        self.store = PictureStore(pictures) if isinstance(pictures, Atlas) else pictures
        self.data, self.atlas = data, self.store.atlas
        self.parallax, self.objects, self.background = parallax, objects, background
        self.compositor = self.store.compositors[0]
        self._ground = self.store.ground
        self._settings: list[Any] = []
        self._stacked = _Stack([], [], [], [])
        # What the ground was last made from: an area, the cells under it, and what they held.
        self._ground_area: Area | None = None
        self._ground_cells: list[tuple[TileLayer, tuple[slice, slice]]] = []
        self._ground_shows: list[Any] = []
        self._ground_times, self._ground_update = range(0), -1

    def paint(
        self,
        canvas: Pixels2D,
        left: int,
        top: int,
        time_ms: int,
        among: Callable[[NDArray[Any]], None] | None = None,
        step: int = 1,
    ) -> None:
        """Fill the whole canvas, or at least every `step`-th row of it.

        `among` takes over painting the sorted layers' commands, to put units among them.
        Those with the same `y` must be painted in the order given, and before units with that `y`.
        """
        stack, time_ms = self._stack(), min(max(int(time_ms), 0), FOREVER - 1)
        view = int(left), int(top), canvas.shape[1], len(canvas)
        self._update_ground(stack.kept, blocks_under(*view), time_ms)
        self._ground.show(canvas, view[0], view[1], step)
        if stack.loose:
            self._paint(stack.loose, canvas, view, time_ms, step)
        scenery = self._commands(stack.among, view, time_ms) if stack.among else _NO_COMMANDS
        if among:
            among(scenery)
        else:
            self.compositor.paint(canvas, scenery, back_to_front(scenery))
        if stack.above:
            self._paint(stack.above, canvas, view, time_ms, step)

    def refresh(self) -> None:
        """Read the map's objects and image layers again. Other changes are noticed without it."""
        self._list.forget_objects()
        self._ground_area = None

    @cached_property
    def _list(self) -> LayerCommands:
        return LayerCommands(self.data, self.store, self.parallax)

    def _stack(self) -> _Stack:
        layers = self.data.layers
        settings = [self.parallax, self.objects, *layers, *map(_SETTINGS, layers)]
        if settings != self._settings:
            shown = [layer for layer in layers if layer.visible]
            shown = [layer for layer in shown if self.objects or not isinstance(layer, ObjectLayer)]
            below, among, above = (
                [layer for layer in shown if layer.depth is depth]
                for depth in (Depth.BELOW, Depth.SORTED, Depth.ABOVE)
            )
            for layer in among:
                if (mode := layer.blend) != "normal":
                    cause = f'blend mode "{mode}" works below or above units, not among them.'
                    raise layer_fault(self.data, layer, cause)
            kept = list(takewhile(self._can_keep, below))
            self._stacked = _Stack(kept, below[len(kept) :], among, above)
            self._settings, self._ground_area = settings, None
            self._list.parallax = self.parallax
        return self._stacked

    def _can_keep(self, layer: Layer) -> bool:
        return layer.blend == "normal" and (layer.parallax == (1, 1) or not self.parallax)

    def _update_ground(self, layers: list[Layer], area: Area, time_ms: int) -> None:
        if area != self._ground_area:
            tiled = [layer for layer in layers if isinstance(layer, TileLayer)]
            self._ground_cells = [(t, self._list.cells_in(t, t.offset, area)) for t in tiled]
            self._ground_area, self._ground_shows = area, []
        data = self.data
        shows: list[Any] = [data.width, data.height, data.background, self.background]
        for layer, cells in self._ground_cells:
            shows.append(layer.tiles[cells].tobytes())
        is_ours = self._ground.updates == self._ground_update
        if shows != self._ground_shows or time_ms not in self._ground_times or not is_ours:
            self._ground.update(area, self._backdrop(), self._commands(layers, area, time_ms))
            self._ground_shows, self._ground_update = shows, self._ground.updates
            self._ground_times = range(time_ms, time_ms + self._list.lasts_ms)

    def _backdrop(self) -> Backdrop:
        data, within = self.data, BLACK
        if color := self.background or data.background:
            red, green, blue, alpha = rgba(color)
            within |= red * alpha // 255 << 16 | green * alpha // 255 << 8 | blue * alpha // 255
        width, height = data.width * data.tile_size[0], data.height * data.tile_size[1]
        return width, height, within, within if self.background else BLACK

    def _paint(
        self, layers: list[Layer], canvas: Pixels2D, area: Area, time_ms: int, step: int
    ) -> None:
        for mode, run in groupby(layers, attrgetter("blend")):
            commands = self._commands(alike := list(run), area, time_ms)
            if mode == "normal":
                self.compositor.paint(canvas, commands, step=step)
            elif mode in MODES:
                blend(canvas, commands, self.atlas, mode)
            else:
                cause = f'no blend mode "{mode}".{hint(mode, MODES)}'
                raise layer_fault(self.data, alike[0], cause)

    def _commands(self, layers: list[Layer], area: Area, time_ms: int) -> NDArray[Any]:
        self._list.clear()
        for layer in layers:
            self._list.add(layer, self._shift(layer, area), area, time_ms)
        return self._list.commands

    def _shift(self, layer: Layer, view: Area) -> Shift:
        """As in Tiled, parallax moves nothing while the view's centre is on the parallax origin."""
        x, y = layer.offset
        if self.parallax:
            (left, top, width, height), origin = view, self.data.parallax_origin
            if isinstance(layer, TileLayer) and layer.parallax_scales:
                scale, origin = self._list.scale_of(layer), (0, 0)
                x, y = x * scale, y * scale
            x += (1 - layer.parallax[0]) * (left + width / 2 - origin[0])
            y += (1 - layer.parallax[1]) * (top + height / 2 - origin[1])
        return x, y
