"""Paints commands on a canvas, front to back, so that hidden pixels cost next to nothing.

One bit for each canvas pixel says that it is covered. An opaque pixel is written if it is not
covered yet. Translucent ones need what is behind them, so they wait, and are blended at the end,
back to front. The picture is the same as that of plain back-to-front blits.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from ecs_tiles.jit.intrinsics import i64, prefetch
from ecs_tiles.jit.kernel import inline, kernel
from ecs_tiles.jit.pixels import LANES, first_set_bit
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
from ecs_tiles.render.turning import FRACTION, Turns, band_of, row_mask, sample

DRAW_COMMAND = record(
    ("frame", np.int32),  # An id in the atlas.
    ("left", np.int32),  # The frame's top-left corner, in canvas pixels.
    ("top", np.int32),
    ("layer", np.int32),  # Commands are sorted by (layer, y). Painting ignores both.
    ("y", np.int32),  # In world pixels. A unit's is floor(Position.y), half a tile above its feet.
    ("tint", np.uint32),  # 0xRRGGBB, which multiplies the frame's colours.
    ("opacity", np.uint8),  # 0 to 255.
    ("flash", np.uint8),  # How far toward white, 0 to 255.
    ("source", np.uint8),  # One of the three below.
)
"""One frame at one place."""
DrawCommands = Annotated[Records, ArrayOf(DRAW_COMMAND)]

NO_TINT = 0xFF_FFFF
PLAIN_FRAME, KEPT_TURN, TURNED = range(3)
"""A frame of the atlas; of the turn cache; or of the atlas, in the box of the command's `TURN`."""

_SPAN = record(
    ("chosen", np.uint64),
    ("color", np.int64),  # Its top byte is its command's `source`.
    ("source", np.uint32),
    ("target", np.uint32),
)
Spans = Annotated[Records, ArrayOf(_SPAN)]

WAITING_SPANS = 2**18
"""How many translucent rows can be deferred. After that, the rest are painted back to front."""


class _Canvas(NamedTuple):
    pixels: Pixels
    top: int
    width: int
    height: int
    covered: Masks
    """A bit for each pixel, in upright strips like a frame's masks."""
    step: int


class Turning(NamedTuple):
    """What turned commands refer to."""

    turns: Turns
    kept: AtlasArrays


class _Turning(NamedTuple):
    turns: Turns
    kept: AtlasArrays
    samples: Pixels
    """The turned rows that are waiting, and then the one that is being painted."""


class _Strip(NamedTuple):
    """The part of one strip of a command that is on the canvas, described by its top row."""

    width: int
    height: int
    first: int
    """The first of its rows that the canvas's `step` does not pass over."""
    color: int
    kind: int
    """Its command's `source`."""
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
        self._samples = np.zeros(0, np.uint32)

    def paint(
        self,
        canvas: Pixels2D,
        commands: DrawCommands,
        order: Ints | None = None,
        top: int = 0,
        turning: Turning | None = None,
        step: int = 1,
    ) -> None:
        """Paint `DRAW_COMMAND`s, back to front, on a C-contiguous `[y, x]` array of 0xFFRRGGBB.

        With `order`, paint `commands[order]` instead. Commands may lie partly or wholly outside.
        To paint one horizontal band of a larger canvas, pass the band's first row as `top`.
        Only every `step`-th row of that larger canvas is painted.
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
        target = _Canvas(pixels, top, width, height, self._covered[:words], step)
        if turning and not len(self._samples):
            self._samples = np.empty((WAITING_SPANS + 2) * STRIP, np.uint32)
        effects = turning and _Turning(*turning, self._samples)
        commands = np.ascontiguousarray(commands)
        _paint(target, self.atlas.arrays, commands, order, self._waiting, effects)
        if tiny:
            canvas.flat[:] = pixels

    def covers_corner(self, commands: DrawCommands, index: int, turning: Turning | None) -> bool:
        """Whether a command that was made for a canvas of one pixel shows there."""
        frame, left, top, *_, source = commands[index].item()
        arrays = turning.kept if turning and source == KEPT_TURN else self.atlas.arrays
        if turning and source == TURNED:
            turn, stored = turning.turns[index], arrays.frames[frame]
            left = -int(stored["left"] + (turn["u"] >> FRACTION))
            top = -int(stored["top"] + (turn["v"] >> FRACTION))
        return arrays.shows(frame, -left, -top)


@kernel
def _paint(
    canvas: _Canvas,
    atlas: AtlasArrays,
    commands: DrawCommands,
    order: Ints,
    waiting: Spans,
    effects: _Turning | None,
) -> None:
    target, covered = canvas.pixels, canvas.covered
    for index in range(len(covered)):
        covered[index] = 0

    # From the front for as long as there is room for translucent rows to wait, then from the back.
    back, front, count, sampled, may_wait = 0, len(order), i64(0), i64(LANES), True
    while back < front:
        prefetch(commands, order[max(front - 12, 0)])
        index = order[front - 1 if may_wait else back]
        command, own, is_plain = commands[index], atlas, True
        if effects is not None:
            _prefetch_turns(effects, commands, order, front)
            own = effects.kept if command["source"] == KEPT_TURN else atlas
        if 0 <= command["frame"] < len(own.frames) and command["opacity"] > 0:
            frame = own.frames[command["frame"]]
            width, height = frame["width"], frame["height"]
            if effects is not None and command["source"] == TURNED:
                turn, is_plain = effects.turns[index], False
                width, height = turn["width"], turn["height"]
            if may_wait and count + (width // STRIP + 1) * height > len(waiting):
                may_wait = False
                continue
            for column in range(0, width, STRIP):
                if is_plain:
                    strip = _clip(canvas, command, frame, column)
                    if effects is not None and may_wait and strip.kind == KEPT_TURN:
                        count = _defer_strip(canvas, own, strip, waiting, count)
                    else:
                        count = _paint_strip(canvas, own, strip, may_wait, waiting, count)
                elif effects is not None:
                    count, sampled = _paint_turned(
                        canvas,
                        atlas,
                        effects,
                        command,
                        index,
                        column,
                        may_wait,
                        waiting,
                        count,
                        sampled,
                    )
        back, front = back + (not may_wait), front - may_wait

    for index in range(count - 1, -1, -1):
        span = waiting[np.uint64(index)]
        to, source, pixels = i64(span["target"]), i64(span["source"]), atlas.pixels
        if effects is not None:
            kind, soon = span["color"] >> 56, waiting[np.uint64(max(index - 16, 0))]
            first = first_set_bit(soon["chosen"])
            prefetch(effects.kept.pixels, soon["source"] + first)
            prefetch(effects.kept.pixels, soon["source"] + first + 12)
            prefetch(target, soon["target"] + first)
            pixels = (pixels, effects.kept.pixels, effects.samples)[kind]
        paint_span(target, to, pixels, source, span["chosen"], span["color"] & (1 << 56) - 1)


@inline
def _prefetch_turns(effects: _Turning, commands: DrawCommands, order: Ints, front: int) -> None:
    """The cache is too large for the processor's own, so its parts are fetched in three steps."""
    kept, later, soon = effects.kept, order[max(front - 7, 0)], commands[order[max(front - 4, 0)]]
    if commands[later]["source"] == KEPT_TURN:
        prefetch(kept.frames, commands[later]["frame"])
    else:
        prefetch(effects.turns, later)
    if soon["source"] == KEPT_TURN:
        frame = kept.frames[soon["frame"]]
        for row in range(0, frame["height"] + 7, 8):
            prefetch(kept.shown, frame["masks"] + row)
            prefetch(kept.solid, frame["masks"] + row)


@inline
def _paint_strip(
    canvas: _Canvas,
    atlas: AtlasArrays,
    strip: _Strip,
    may_wait: bool,
    waiting: Spans,
    count: int,
) -> int:
    _prefetch_above(canvas, strip)
    for row in range(strip.first, strip.height, canvas.step):
        mask = np.uint64(strip.mask + row)  # Unsigned indexes spare the check for negative ones.
        shown = atlas.shown[mask] >> strip.clipped & _uncovered(canvas, strip, row)
        if shown:
            source, solid = strip.source + row * strip.pitch, atlas.solid[mask] >> strip.clipped
            rest = _paint_row(canvas, strip, row, atlas.pixels, source, shown, solid, may_wait)
            if rest:
                count = _wait(canvas, strip, row, source, rest, waiting, count)
    return count


@inline
def _defer_strip(
    canvas: _Canvas, atlas: AtlasArrays, strip: _Strip, waiting: Spans, count: int
) -> int:
    """Like `_paint_strip`, but even opaque pixels wait, so that they can be fetched ahead.

    It has no branches, since turned frames leave the processor no pattern to go by.
    """
    can_hide = ~np.uint64(0) if strip.color >> 24 & 255 == 255 else np.uint64(0)
    for row in range(strip.first, strip.height, canvas.step):
        mask, span = np.uint64(strip.mask + row), waiting[np.uint64(count)]
        shown = atlas.shown[mask] >> strip.clipped & _uncovered(canvas, strip, row)
        _cover(canvas, strip, row, atlas.solid[mask] >> strip.clipped & shown & can_hide)
        span["chosen"], span["color"] = shown, strip.kind << 56 | strip.color
        span["target"] = strip.target + row * canvas.width
        span["source"] = strip.source + row * strip.pitch
        count += shown != 0
    return count


@inline
def _cover(canvas: _Canvas, strip: _Strip, row: int, solid: Any) -> None:
    near, far = np.uint64(strip.cover + row), np.uint64(strip.cover + canvas.height + row)
    canvas.covered[near] |= solid << strip.shift
    canvas.covered[far] |= solid >> np.uint64(1) >> np.uint64(63) - strip.shift


@inline
def _paint_turned(
    canvas: _Canvas,
    atlas: AtlasArrays,
    turning: _Turning,
    command: Any,
    index: int,
    column: int,
    may_wait: bool,
    waiting: Spans,
    count: int,
    sampled: int,
) -> tuple[int, int]:
    """A turn's box lies within the whole canvas, but perhaps not within this band of it."""
    frame, turn, samples = atlas.frames[command["frame"]], turning.turns[index], turning.samples
    x, top = i64(command["left"]) + column, i64(command["top"]) - canvas.top
    y, width = max(top, 0), min(turn["width"] - column, STRIP)
    height, cover = min(top + turn["height"], canvas.height) - y, x // STRIP * canvas.height + y
    target, shift, first = y * canvas.width + x, np.uint64(x % STRIP), _first_row(canvas, y)
    strip = _Strip(
        width, height, first, color_of(command), TURNED, target, 0, 0, 0, np.uint64(0), cover, shift
    )
    across = band_of(turn["u"], turn["u_across"], turn["u_down"], frame["width"])
    down = band_of(turn["v"], turn["v_across"], turn["v_down"], frame["height"])
    _prefetch_above(canvas, strip)
    for row in range(first, height, canvas.step):
        wanted = _uncovered(canvas, strip, row)
        if wanted:
            own_row = row + y - top
            wanted &= row_mask(across, down, own_row, column)
            shown, solid = sample(
                atlas.pixels, frame, turn, column, own_row, wanted, samples, sampled
            )
            rest = _paint_row(canvas, strip, row, samples, sampled, shown, solid, may_wait)
            if rest:
                count = _wait(canvas, strip, row, sampled, rest, waiting, count)
                sampled += width
    return count, sampled


@inline
def _prefetch_above(canvas: _Canvas, strip: _Strip) -> None:
    """A crowd is painted from the bottom up, so the rows just above are needed next."""
    for above in range(2, 7):
        target = strip.target + (strip.first - above * canvas.step) * canvas.width
        prefetch(canvas.pixels, target)
        prefetch(canvas.pixels, target + 16)


@inline
def _uncovered(canvas: _Canvas, strip: _Strip, row: int) -> np.uint64:
    near, far = np.uint64(strip.cover + row), np.uint64(strip.cover + canvas.height + row)
    rest = np.uint64(63) - strip.shift  # A shift by 64 has to be made in two.
    covered = canvas.covered[near] >> strip.shift | canvas.covered[far] << np.uint64(1) << rest
    return np.uint64(~covered & ~np.uint64(0) >> np.uint64(STRIP - strip.width & STRIP - 1))


@inline
def _paint_row(
    canvas: _Canvas,
    strip: _Strip,
    row: int,
    pixels: Pixels,
    source: int,
    shown: Any,
    solid: Any,
    may_wait: bool,
) -> np.uint64:
    """Write the uncovered pixels that are opaque, and give those that have to wait."""
    target, color = strip.target + row * canvas.width, strip.color
    if not may_wait:
        paint_span(canvas.pixels, target, pixels, source, shown, color)
        return np.uint64(0)
    solid &= shown & (~np.uint64(0) if color >> 24 & 255 == 255 else np.uint64(0))
    if solid:
        copy_span(canvas.pixels, target, pixels, source, solid, color)
        _cover(canvas, strip, row, solid)
    return np.uint64(shown ^ solid)


@inline
def _wait(
    canvas: _Canvas, strip: _Strip, row: int, source: int, chosen: Any, waiting: Spans, count: int
) -> int:
    span, target = waiting[np.uint64(count)], strip.target + row * canvas.width
    span["chosen"], span["color"] = chosen, strip.kind << 56 | strip.color
    span["target"], span["source"] = target, source
    prefetch(canvas.pixels, target + strip.width // 2)
    return count + 1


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
    kind, first = i64(command["source"]), _first_row(canvas, y)
    return _Strip(
        width, height, first, color, kind, target, source, pitch, mask, clipped, cover, shift
    )


@inline
def _first_row(canvas: _Canvas, y: int) -> int:
    return -(canvas.top + y) % canvas.step if canvas.step > 1 else 0


@inline
def color_of(command: Any) -> int:
    """What a command's pixels are multiplied by, as 0xAARRGGBB, with its flash above that."""
    opacity, flash = i64(command["opacity"]), i64(command["flash"])
    return flash << 32 | opacity << 24 | i64(command["tint"]) & NO_TINT
