"""Paints commands on a canvas, front to back, so that hidden pixels cost next to nothing.

One bit for each canvas pixel says that it is covered. An opaque pixel is written if it is not
covered yet. Translucent ones need what is behind them, so they wait, and are blended at the end,
back to front. The picture is the same as that of plain back-to-front blits.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from ecs_tiles.jit.intrinsics import i64, prefetch
from ecs_tiles.jit.kernel import inline, kernel
from ecs_tiles.jit.pixels import LANES
from ecs_tiles.jit.types import (
    ArrayOf,
    Ints,
    Masks,
    Pixels,
    Pixels2D,
    Records,
    record,
)
from ecs_tiles.render.atlas import Atlas, AtlasArrays
from ecs_tiles.render.spans import STRIP, copy_span, paint_span

DRAW_COMMAND = record(
    ("frame", np.int32),  # An id in the atlas.
    ("left", np.int32),  # The frame's top-left corner, in canvas pixels.
    ("top", np.int32),
    ("layer", np.int32),  # Commands are sorted by (layer, y). Painting ignores both.
    ("y", np.int32),  # In world pixels. A unit's is floor(Position.y), half a tile above its feet.
    ("tint", np.uint32),  # 0xRRGGBB, which multiplies the frame's colours.
    ("opacity", np.uint8),  # 0 to 255.
)
"""One frame at one place."""
DrawCommands = Annotated[Records, ArrayOf(DRAW_COMMAND)]

NO_TINT = 0xFF_FFFF

_SPAN = record(
    ("chosen", np.uint64),
    ("source", np.int64),
    ("target", np.uint32),
    ("color", np.uint32),
)
Spans = Annotated[Records, ArrayOf(_SPAN)]

WAITING_SPANS = 2**17
"""How many translucent rows can be deferred. After that, the rest are painted back to front."""


class _Canvas(NamedTuple):
    pixels: Pixels
    top: int
    width: int
    height: int
    covered: Masks
    """A bit for each pixel, in upright strips like a frame's masks."""


class _Strip(NamedTuple):
    """The part of one strip of a command that is on the canvas, described by its top row."""

    width: int
    height: int
    color: int
    target: int
    source: int
    pitch: int
    """What a step down adds to `source`."""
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
        self._waiting = np.zeros(0, _SPAN)

    def paint(
        self,
        canvas: Pixels2D,
        commands: DrawCommands,
        order: Ints | None = None,
        top: int = 0,
    ) -> None:
        """Paint `DRAW_COMMAND`s, back to front, on a C-contiguous `[y, x]` array of 0xFFRRGGBB.

        With `order`, paint `commands[order]` instead. Commands may lie partly or wholly outside.
        To paint one horizontal band of a larger canvas, pass the band's first row as `top`.
        """
        if not len(commands):
            return
        if not canvas.flags.c_contiguous:
            raise ValueError("A canvas must be C-contiguous.")
        if order is None:
            order = np.arange(len(commands))
        (height, width), pixels = canvas.shape, canvas.reshape(-1)
        if tiny := len(pixels) < LANES:  # A span needs more room than that.
            pixels = np.resize(pixels, LANES)
        if len(self._covered) < (words := (width // STRIP + 2) * height):
            self._covered = np.zeros(words, np.uint64)
            self._waiting = np.empty(WAITING_SPANS, _SPAN)
        target = _Canvas(pixels, top, width, height, self._covered[:words])
        _paint(target, self.atlas.arrays, np.ascontiguousarray(commands), order, self._waiting)
        if tiny:
            canvas.flat[:] = pixels


@kernel
def _paint(
    canvas: _Canvas, atlas: AtlasArrays, commands: DrawCommands, order: Ints, waiting: Spans
) -> None:
    target, covered, frames, pixels = canvas.pixels, canvas.covered, atlas.frames, atlas.pixels
    for index in range(len(covered)):
        covered[index] = 0

    # From the front for as long as there is room for translucent rows to wait, then from the back.
    back, front, count, may_wait = 0, len(order), i64(0), True
    while back < front:
        prefetch(commands, order[max(front - 8, 0)])
        command = commands[order[front - 1 if may_wait else back]]
        if 0 <= command["frame"] < len(frames) and command["opacity"] > 0:
            frame = frames[command["frame"]]
            if may_wait and count + (frame["width"] // STRIP + 1) * frame["height"] > len(waiting):
                may_wait = False
                continue
            for column in range(0, frame["width"], STRIP):
                strip = _clip(canvas, command, frame, column)
                count = _paint_strip(canvas, atlas, strip, may_wait, waiting, count)
        back, front = back + (not may_wait), front - may_wait

    for index in range(count - 1, -1, -1):
        span = waiting[np.uint64(index)]
        to, color = i64(span["target"]), i64(span["color"])
        paint_span(target, to, pixels, span["source"], span["chosen"], color)


@inline
def _paint_strip(
    canvas: _Canvas,
    atlas: AtlasArrays,
    strip: _Strip,
    may_wait: bool,
    waiting: Spans,
    count: int,
) -> int:
    """Write a strip's uncovered opaque pixels, and add its translucent ones to `waiting`."""
    # A crowd is painted from the bottom up, so the rows just above are needed next.
    for above in range(2, 7):
        prefetch(canvas.pixels, strip.target - above * canvas.width)
        prefetch(canvas.pixels, strip.target - above * canvas.width + 16)
    width, color, shift = strip.width, strip.color, strip.shift
    can_hide = ~np.uint64(0) if color >> 24 == 255 else np.uint64(0)
    on_canvas = ~np.uint64(0) >> np.uint64(STRIP - width & STRIP - 1)
    for row in range(strip.height):
        # Unsigned indexes spare the check for negative ones. A shift by 64 has to be made in two.
        mask, near = np.uint64(strip.mask + row), np.uint64(strip.cover + row)
        far, rest = np.uint64(strip.cover + canvas.height + row), np.uint64(63) - shift
        covered = canvas.covered[near] >> shift | canvas.covered[far] << np.uint64(1) << rest
        uncovered = atlas.shown[mask] >> strip.clipped & on_canvas & ~covered
        if not uncovered:
            continue
        target, source = strip.target + row * canvas.width, strip.source + row * strip.pitch
        if not may_wait:
            paint_span(canvas.pixels, target, atlas.pixels, source, uncovered, color)
            continue
        solid = atlas.solid[mask] >> strip.clipped & uncovered & can_hide
        if solid:
            copy_span(canvas.pixels, target, atlas.pixels, source, solid, color)
            canvas.covered[near] |= solid << shift
            canvas.covered[far] |= solid >> np.uint64(1) >> rest
        if solid != uncovered:
            span = waiting[np.uint64(count)]
            span["chosen"], span["color"] = uncovered ^ solid, color
            span["target"], span["source"] = target, source
            prefetch(canvas.pixels, target + width // 2)
            count += 1
    return count


@inline
def _clip(canvas: _Canvas, command: Any, frame: Any, column: int) -> _Strip:
    left, pitch = i64(command["left"]) + i64(frame["left"]) + column, i64(frame["width"])
    top = i64(command["top"]) + i64(frame["top"]) - canvas.top
    x, y = max(left, 0), max(top, 0)
    width = min(left + min(pitch - column, STRIP), canvas.width) - x
    height = min(top + i64(frame["height"]), canvas.height) - y if width > 0 else 0
    target = y * canvas.width + x
    source = frame["pixels"] + (y - top) * pitch + column + x - left
    mask = frame["masks"] + column // STRIP * frame["height"] + y - top
    cover = x // STRIP * canvas.height + y
    clipped, shift, color = np.uint64(x - left), np.uint64(x % STRIP), color_of(command)
    return _Strip(width, height, color, target, source, pitch, mask, clipped, cover, shift)


@inline
def color_of(command: Any) -> int:
    """What a command's pixels are multiplied by, as 0xAARRGGBB."""
    return i64(command["opacity"]) << 24 | i64(command["tint"]) & NO_TINT
