"""Paints stamps on a canvas, front to back, so that hidden pixels cost next to nothing.

One bit for each canvas pixel says that it is covered. An opaque pixel is written if it is not
covered yet. Translucent ones need what is behind them, so they wait, and are blended at the end,
back to front. The picture is the same as that of plain back-to-front blits.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.art.atlas import Atlas, AtlasArrays
from ecs_tiles.art.spans import STRIP, Pixels, copy_span, paint_span
from ecs_tiles.kernel import kernel, prefetch, step

_STAMP_FIELDS = [
    ("frame", np.int32),  # An id in the atlas.
    ("left", np.int32),  # The frame's top-left corner, in canvas pixels.
    ("top", np.int32),
    ("layer", np.int32),  # With y, in world pixels, what stamps are sorted by. Painting ignores
    ("y", np.int32),  # both. A unit's y is floor(Position.y): that of its feet, less half a tile.
    ("tint", np.uint32),  # 0xRRGGBB, which multiplies the frame's colours.
    ("opacity", np.uint8),  # 0 to 255.
]
STAMP = np.dtype((np.record, np.dtype(_STAMP_FIELDS, align=True)))
"""One frame at one place."""

NO_TINT = 0xFF_FFFF

_SPAN_FIELDS = [
    ("chosen", np.uint64),
    ("source", np.int64),
    ("target", np.int64),
    ("width", np.int32),
    ("color", np.uint32),
]
_SPAN = np.dtype((np.record, np.dtype(_SPAN_FIELDS, align=True)))

WAITING_SPANS = 2**17
"""The translucent rows that can wait. The stamps behind those are painted back to front."""


class _Canvas(NamedTuple):
    pixels: Pixels
    top: int
    width: int
    height: int
    covered: NDArray[np.uint64]
    """A bit for each pixel, in upright strips like a frame's masks."""


class _Strip(NamedTuple):
    """The part of one strip of a stamp that is on the canvas, described by its top row."""

    width: int
    height: int
    target: int
    source: int
    mask: int
    clipped: np.uint64
    """The pixels cut off on the left."""
    cover: int
    shift: np.uint64
    """It starts at bit `shift` of `covered[cover]`, and may run on into the next strip."""


class Compositor:
    """Paints frames from one atlas. It keeps its working memory from one call to the next."""

    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self._covered = np.zeros(0, np.uint64)
        self._in_turn = np.zeros(0, np.int32)
        self._waiting = np.empty(WAITING_SPANS, _SPAN)

    def paint(
        self,
        canvas: Pixels,
        stamps: NDArray[Any],
        order: NDArray[np.int32] | None = None,
        top: int = 0,
    ) -> None:
        """Paint `STAMP`s, given back to front, on a C-contiguous `[y, x]` array of 0xFFRRGGBB.

        With `order`, paint `stamps[order]` instead. Stamps may lie partly or wholly outside.
        If the canvas is a band of the one that they are placed on, `top` is its first row.
        """
        if not len(stamps):
            return
        if not canvas.flags.c_contiguous:
            raise ValueError("A canvas must be C-contiguous.")
        if order is None:
            if len(self._in_turn) < len(stamps):
                self._in_turn = np.arange(2 * len(stamps), dtype=np.int32)
            order = self._in_turn[: len(stamps)]
        height, width = canvas.shape
        if len(self._covered) < (words := (width // STRIP + 2) * height):
            self._covered = np.zeros(words, np.uint64)
        self._covered[:words].fill(0)
        target = (canvas.reshape(-1), top, width, height, self._covered)
        # numba is much quicker to take plain arguments than named tuples.
        _paint(*target, *self.atlas.arrays, np.ascontiguousarray(stamps), order, self._waiting)


@kernel
def _paint(
    target: Pixels,
    top: int,
    width: int,
    height: int,
    covered: NDArray[np.uint64],
    frames: NDArray[Any],
    pixels: Pixels,
    shown: NDArray[np.uint64],
    solid: NDArray[np.uint64],
    stamps: NDArray[Any],
    order: NDArray[np.int32],
    waiting: NDArray[Any],
) -> None:
    canvas = _Canvas(target, top, width, height, covered)
    atlas = AtlasArrays(frames, pixels, shown, solid)

    # From the front, for as long as there is room for translucent rows to wait.
    remaining, count = len(order), 0
    while remaining > 0:
        stamp = stamps[order[remaining - 1]]
        if 0 <= stamp["frame"] < len(frames) and stamp["opacity"] > 0:
            frame = frames[stamp["frame"]]
            if count + (frame["width"] // STRIP + 1) * frame["height"] > len(waiting):
                break
            for column in range(0, frame["width"], STRIP):
                count = _paint_solid(canvas, atlas, stamp, frame, column, waiting, count)
        remaining -= 1

    for index in range(remaining):
        stamp = stamps[order[index]]
        if 0 <= stamp["frame"] < len(frames) and stamp["opacity"] > 0:
            frame = frames[stamp["frame"]]
            for column in range(0, frame["width"], STRIP):
                _paint_uncovered(canvas, atlas, stamp, frame, column)

    for index in range(count - 1, -1, -1):
        span = waiting[index]
        color = int(span["color"])
        paint_span(
            target, span["target"], pixels, span["source"], span["width"], span["chosen"], color
        )


@step
def _paint_solid(
    canvas: _Canvas,
    atlas: AtlasArrays,
    stamp: Any,
    frame: Any,
    column: int,
    waiting: NDArray[Any],
    count: int,
) -> int:
    """Write a strip's uncovered opaque pixels, and add its translucent ones to `waiting`."""
    strip, color = _clip(canvas, stamp, frame, column), _color(stamp)
    # A crowd is painted from the bottom up, so the rows just above are needed next.
    prefetch(canvas.pixels, strip.target - 2 * canvas.width)
    prefetch(canvas.pixels, strip.target - 2 * canvas.width + 16)
    can_hide = ~np.uint64(0) if stamp["opacity"] == 255 else np.uint64(0)
    for row in range(strip.height):
        uncovered = _uncovered(canvas, atlas, strip, row)
        if uncovered:
            target, source = strip.target + row * canvas.width, strip.source + row * frame["width"]
            solid = (
                uncovered & can_hide & (atlas.solid[np.uint64(strip.mask + row)] >> strip.clipped)
            )
            if solid:
                copy_span(canvas.pixels, target, atlas.pixels, source, strip.width, solid, color)
                _cover(canvas, strip, row, solid)
            if solid != uncovered:
                span = waiting[np.uint64(count)]
                span["chosen"], span["color"] = uncovered ^ solid, color
                span["target"], span["source"], span["width"] = target, source, strip.width
                count += 1
    return count


@step
def _paint_uncovered(
    canvas: _Canvas, atlas: AtlasArrays, stamp: Any, frame: Any, column: int
) -> None:
    """Blend all of a strip's uncovered pixels on at once."""
    strip, color = _clip(canvas, stamp, frame, column), _color(stamp)
    for row in range(strip.height):
        uncovered = _uncovered(canvas, atlas, strip, row)
        if uncovered:
            target, source = strip.target + row * canvas.width, strip.source + row * frame["width"]
            paint_span(canvas.pixels, target, atlas.pixels, source, strip.width, uncovered, color)


@step
def _clip(canvas: _Canvas, stamp: Any, frame: Any, column: int) -> _Strip:
    left = np.int64(stamp["left"]) + frame["left"] + column
    top = np.int64(stamp["top"]) + frame["top"] - canvas.top
    x, y = max(left, 0), max(top, 0)
    width = min(left + min(frame["width"] - column, STRIP), canvas.width) - x
    height = min(top + frame["height"], canvas.height) - y if width > 0 else 0
    target = y * canvas.width + x
    source = frame["pixels"] + (y - top) * frame["width"] + column + x - left
    mask = frame["masks"] + column // STRIP * frame["height"] + y - top
    cover = x // STRIP * canvas.height + y
    clipped, shift = np.uint64(x - left), np.uint64(x % STRIP)
    return _Strip(width, height, target, source, mask, clipped, cover, shift)


@step
def _color(stamp: Any) -> int:
    return int(np.int64(stamp["opacity"]) << 24 | np.int64(stamp["tint"]) & NO_TINT)


@step
def _uncovered(canvas: _Canvas, atlas: AtlasArrays, strip: _Strip, row: int) -> Any:
    """The visible pixels of a strip's row that nothing in front has covered."""
    # Unsigned indexes spare the check for negative ones. A shift by 64 has to be made in two.
    near = canvas.covered[np.uint64(strip.cover + row)] >> strip.shift
    far = canvas.covered[np.uint64(strip.cover + canvas.height + row)]
    covered = near | far << np.uint64(1) << (np.uint64(63) - strip.shift)
    on_canvas = ~np.uint64(0) >> np.uint64(STRIP - strip.width)
    return atlas.shown[np.uint64(strip.mask + row)] >> strip.clipped & on_canvas & ~covered


@step
def _cover(canvas: _Canvas, strip: _Strip, row: int, pixels: Any) -> None:
    canvas.covered[np.uint64(strip.cover + row)] |= pixels << strip.shift
    overhang = pixels >> np.uint64(1) >> (np.uint64(63) - strip.shift)
    canvas.covered[np.uint64(strip.cover + canvas.height + row)] |= overhang
