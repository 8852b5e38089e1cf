"""Getting a canvas, a C-contiguous `[y, x]` array of 0xFFRRGGBB, onto any Surface."""

import traceback
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import pygame

from ecs_tiles.jit.kernel import kernel
from ecs_tiles.jit.pixels import copy_pixels
from ecs_tiles.jit.threads import in_bands
from ecs_tiles.jit.types import (
    Pixels,
    Pixels2D,
)

PIXELS_SCALED = 24
"""Scaling this many pixels takes about as long as moving a unit."""
_CHANNELS = (0xFF_0000, 0xFF00, 0xFF)


class RenderTarget:
    """Paints straight into a Surface's memory if its format allows, and otherwise by a copy."""

    def __init__(self) -> None:
        self._scratch: pygame.Surface | None = None
        self._unzoomed = np.zeros(0, np.uint32)

    def paint(
        self,
        surface: pygame.Surface,
        size: tuple[int, int],
        zoom: float,
        draw: Callable[[Pixels2D, int], None],
    ) -> None:
        """Let `draw` fill a canvas of `size`, and scale it by `zoom` onto the Surface.

        `draw` is also given a step: zoomed out, only every so many rows of the canvas will show.
        """
        target = surface if _is_canvas(surface) else self._scratch_like(surface)
        try:
            self._paint(_pixels(target), size, zoom, draw)
        except BaseException as error:
            traceback.clear_frames(error.__traceback__)  # A live canvas keeps its Surface locked.
            raise
        if target is not surface:
            surface.blit(target, (0, 0))

    def _scratch_like(self, surface: pygame.Surface) -> pygame.Surface:
        if self._scratch is None or self._scratch.get_size() != surface.get_size():
            self._scratch = pygame.Surface(surface.get_size(), 0, 32, (*_CHANNELS, 0))
        return self._scratch

    def _paint(
        self,
        screen: Pixels2D,
        size: tuple[int, int],
        zoom: float,
        draw: Callable[[Pixels2D, int], None],
    ) -> None:
        if zoom == 1:
            draw(screen, 1)
            return
        width, height = size
        if len(self._unzoomed) < width * height:
            self._unzoomed = np.empty(width * height * 3 // 2, np.uint32)
        canvas = self._unzoomed[: width * height].reshape(height, width)
        rows, columns = _nearest(len(screen), height, zoom), _nearest(screen.shape[1], width, zoom)
        draw(canvas, max(int(np.gcd.reduce(rows)), 1) if zoom < 1 else 1)

        def scale_band(top: int, bottom: int) -> None:
            scale(canvas, rows[top:bottom], columns, screen[top:bottom])

        in_bands(scale_band, len(screen), screen.size // PIXELS_SCALED)


@lru_cache(4)
def _nearest(count: int, limit: int, zoom: float) -> Pixels:
    return np.minimum(np.arange(count) / zoom, limit - 1).astype(np.uint32)


def _pixels(surface: pygame.Surface) -> Pixels2D:
    width, height = surface.get_size()
    memory: Any = surface.get_buffer()
    return np.ndarray((height, width), np.uint32, memory)


def _is_canvas(surface: pygame.Surface) -> bool:
    return (
        surface.get_bitsize() == 32
        and surface.get_masks()[:3] == _CHANNELS
        and surface.get_pitch() == 4 * surface.get_width()
        and surface.get_clip() == surface.get_rect()
    )


@kernel
def scale(canvas: Pixels2D, rows: Pixels, columns: Pixels, screen: Pixels2D) -> None:
    """Give each screen pixel the canvas pixel that `rows` and `columns` name for it."""
    halves = True
    for x in range(len(columns)):
        halves &= columns[x] == 2 * x
    for y in range(len(rows)):
        source, target = canvas[rows[y]], screen[y]
        if y > 0 and rows[y] == rows[y - 1]:
            copy_pixels(target, 0, screen[y - 1], 0, len(columns))
        elif halves:  # With a constant stride, this becomes vector instructions.
            for x in range(len(columns)):
                target[x] = source[2 * x]
        else:
            for x in range(len(columns)):
                target[x] = source[columns[x]]
