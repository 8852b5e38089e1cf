"""A command's upright strips on a canvas, and which of their pixels are covered already."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from ecs_tiles.jit.intrinsics import i64, prefetch
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.types import ArrayOf, Masks, Pixels, Records, record
from ecs_tiles.render.draw_commands import color_of
from ecs_tiles.render.spans import STRIP

SPAN = record(
    ("chosen", np.uint64),  # 0 stands for pixels of a turned frame, which have a route instead.
    ("color", np.int64),
    ("source", np.int32),
    ("target", np.uint32),
)
"""Translucent pixels of one row, which wait for what is behind them."""
Spans = Annotated[Records, ArrayOf(SPAN)]


class Canvas(NamedTuple):
    pixels: Pixels
    top: int
    width: int
    height: int
    covered: Masks
    """A bit for each pixel, in upright strips like a frame's masks."""
    step: int


class Strip(NamedTuple):
    """The part of one strip of a command that is on the canvas, described by its top row."""

    width: int
    height: int
    first: int
    """The first of its rows that the canvas's `step` does not pass over."""
    color: int
    target: int
    cut_left: np.uint64
    cut_top: int
    """How many pixels and rows are off the canvas."""
    near: int
    far: int
    shift: np.uint64
    """It starts at bit `shift` of `covered[near]`, and ends in `covered[far]`."""


@inline
def clip(canvas: Canvas, command: Any, box: Any, column: int) -> Strip:
    """The strip from `column` on, of a box that has a left, top, width and height in the frame."""
    left = i64(command["left"]) + i64(box.left) + column
    top = i64(command["top"]) + i64(box.top) - canvas.top
    x, y = max(left, 0), max(top, 0)
    width = min(left + min(i64(box.width) - column, STRIP), canvas.width) - x
    height = min(top + i64(box.height), canvas.height) - y if width > 0 else 0
    first = -(canvas.top + y) % canvas.step if canvas.step > 1 else 0
    color, target = color_of(command), y * canvas.width + x
    near, far = x // STRIP * canvas.height + y, (x + STRIP - 1) // STRIP * canvas.height + y
    cut_left, shift = np.uint64(x - left), np.uint64(x % STRIP)
    return Strip(width, height, first, color, target, cut_left, y - top, near, far, shift)


@inline
def uncut(strip: Strip) -> Strip:
    """The same strip, where it is known to have its full width and every row."""
    _, height, _, color, target, _, cut_top, near, far, shift = strip
    return Strip(STRIP, height, 0, color, target, np.uint64(0), cut_top, near, far, shift)


@inline
def uncovered(canvas: Canvas, strip: Strip, row: int) -> np.uint64:
    near = canvas.covered[np.uint64(strip.near + row)] >> strip.shift
    far = canvas.covered[np.uint64(strip.far + row)] << _rest(i64(strip.shift))
    return np.uint64(~(near | far) & ~np.uint64(0) >> _rest(strip.width))


@inline
def cover(canvas: Canvas, strip: Strip, row: int, solid: Any) -> None:
    near, far, covered = np.uint64(strip.near + row), np.uint64(strip.far + row), canvas.covered
    covered[near], covered[far] = (  # Both are read first, in case they are the same one.
        covered[near] | solid << strip.shift,
        covered[far] | solid >> _rest(i64(strip.shift)),
    )


@inline
def _rest(bits: int) -> np.uint64:
    """How many more bits would fill a whole number of masks."""
    return np.uint64(-bits & STRIP - 1)


@inline
def hiding(strip: Strip) -> np.uint64:
    """A mask of every pixel if the command is opaque, and otherwise of none."""
    return ~np.uint64(0) if strip.color >> 24 & 255 == 255 else np.uint64(0)


@inline
def prefetch_above(canvas: Canvas, strip: Strip) -> None:
    """A crowd is painted from the bottom up, so the rows just above are needed next."""
    for above in range(2, 7):
        target = strip.target + (strip.first - above * canvas.step) * canvas.width
        prefetch(canvas.pixels, target)
        prefetch(canvas.pixels, target + 16)
