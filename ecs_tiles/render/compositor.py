"""Paints commands on a canvas, front to back, so that hidden pixels cost next to nothing.

One bit for each canvas pixel says that it is covered. An opaque pixel is written if it is not
covered yet. Translucent ones need what is behind them, so they wait, and are blended at the end,
back to front. The picture is the same as that of plain back-to-front blits.
"""

from functools import cached_property
from typing import Any

import numpy as np

from ecs_tiles.jit.intrinsics import i64, prefetch
from ecs_tiles.jit.kernel import inline, kernel
from ecs_tiles.jit.pixels import LANES
from ecs_tiles.jit.types import Ints, Pixels2D
from ecs_tiles.render.atlas import Atlas, AtlasArrays
from ecs_tiles.render.draw_commands import DrawCommands
from ecs_tiles.render.routes import copy_lagging, paint_deferred
from ecs_tiles.render.sampler import Sampler, Sampling
from ecs_tiles.render.spans import STRIP, copy_span, paint_span
from ecs_tiles.render.strips import (
    SPAN,
    Canvas,
    Spans,
    clip,
    cover,
    hiding,
    prefetch_above,
    uncovered,
)
from ecs_tiles.render.turned_frames import look_ahead, most_spans, paint_turned
from ecs_tiles.render.turning import Turning

WAITING_SPANS = 2**18
"""How many translucent spans can wait. After that, the rest are painted back to front."""


class Compositor:
    """Paints frames from one atlas. It keeps its working memory from one call to the next."""

    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self._covered = np.zeros(0, np.uint64)

    @cached_property
    def _waiting(self) -> Spans:
        return np.empty(WAITING_SPANS, SPAN)

    @cached_property
    def _sampler(self) -> Sampler:
        return Sampler(len(self._waiting))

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
            pixels = np.concatenate([pixels, np.zeros(LANES, np.uint32)])
        if len(self._covered) < (words := (width // STRIP + 2) * height):
            self._covered = np.zeros(words, np.uint64)
        target = Canvas(pixels, top, width, height, self._covered[:words], step)
        effects = turning and self._sampler.begin(turning, width, height)
        commands = np.ascontiguousarray(commands)
        _paint(target, self.atlas.arrays, commands, order, self._waiting, effects)
        if tiny:
            canvas.flat[:] = pixels

    def covers_corner(self, commands: DrawCommands, index: int, turning: Turning | None) -> bool:
        """Whether a command shows at the first pixel of its canvas."""
        corner = np.zeros((1, 1), np.uint32)
        self.paint(corner, commands, np.array([index]), 0, turning)
        return bool(corner.item())


@kernel
def _paint(
    canvas: Canvas,
    atlas: AtlasArrays,
    commands: DrawCommands,
    order: Ints,
    waiting: Spans,
    effects: Sampling | None,
) -> None:
    for index in range(len(canvas.covered)):
        canvas.covered[index] = 0

    # From the front for as long as there is room for translucent spans to wait, then from the back.
    back, front, count, may_wait = 0, len(order), i64(0), True
    while back < front:
        later = order[max(front - 12, 0)]
        prefetch(commands, later)
        if effects is not None:  # A record may lie across two lines of the processor's cache.
            prefetch(commands, later + 1)
            prefetch(effects.poses, later)
            prefetch(effects.poses, later + 1)
        index = order[front - 1 if may_wait else back]
        command = commands[index]
        if 0 <= command["frame"] < len(atlas.frames) and command["opacity"] > 0:
            frame = atlas.frames[command["frame"]]
            needed = i64((frame["width"] // STRIP + 1) * frame["height"])
            if effects is not None and command["turned"]:
                needed = most_spans(canvas, command, effects.poses[index])
            if may_wait and count + needed >= len(waiting):
                may_wait = False
                continue
            if not command["turned"]:
                count = _paint_plain(canvas, atlas, command, frame, may_wait, waiting, count)
            elif effects is not None and needed:
                pose, found = effects.poses[index], look_ahead(effects, order, front)
                count = paint_turned(
                    canvas, atlas, effects, command, pose, found, may_wait, waiting, count
                )
        back, front = back + (not may_wait), front - may_wait

    if effects is not None:
        copy_lagging(canvas.pixels, atlas.pixels, effects)
    for index in range(count - 1, -1, -1):
        span = waiting[np.uint64(index)]
        if effects is not None and not span["chosen"]:
            paint_deferred(canvas.pixels, atlas.pixels, effects, waiting, index)
        else:
            target, source = i64(span["target"]), i64(span["source"])
            paint_span(canvas.pixels, target, atlas.pixels, source, span["chosen"], span["color"])


@inline
def _paint_plain(
    canvas: Canvas,
    atlas: AtlasArrays,
    command: Any,
    frame: Any,
    may_wait: bool,
    waiting: Spans,
    count: int,
) -> int:
    """Write the uncovered pixels that are opaque, and add the others to the `count` that wait."""
    pitch = i64(frame["width"])
    for column in range(0, pitch, STRIP):
        strip = clip(canvas, command, frame, column)
        sources = frame["pixels"] + strip.cut_top * pitch + column + i64(strip.cut_left)
        masks = frame["masks"] + column // STRIP * frame["height"] + strip.cut_top
        prefetch_above(canvas, strip)
        for row in range(strip.first, strip.height, canvas.step):
            mask = np.uint64(masks + row)  # Unsigned indexes spare the check for negative ones.
            shown = atlas.shown[mask] >> strip.cut_left & uncovered(canvas, strip, row)
            if not shown:
                continue
            source, target = sources + row * pitch, strip.target + row * canvas.width
            if not may_wait:
                paint_span(canvas.pixels, target, atlas.pixels, source, shown, strip.color)
                continue
            solid = atlas.solid[mask] >> strip.cut_left & shown & hiding(strip)
            if solid:
                copy_span(canvas.pixels, target, atlas.pixels, source, solid, strip.color)
                cover(canvas, strip, row, solid)
            if shown != solid:
                span, count = waiting[np.uint64(count)], count + 1
                span["chosen"], span["color"] = shown ^ solid, strip.color
                span["target"], span["source"] = target, source
                prefetch(canvas.pixels, target + strip.width // 2)
    return count
