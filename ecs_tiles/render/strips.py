"""A command's upright strips on a canvas, and which of their pixels are covered already."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from ecs_tiles.jit.intrinsics import i64, prefetch
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.types import ArrayOf, Masks, Pixels, Records, record
from ecs_tiles.render.draw_commands import color_of
from ecs_tiles.render.spans import STRIP

SPAN = record(
    ("chosen", np.uint64),
    ("color", np.int64),
    ("source", np.int32),  # In the atlas or, if negated, among the samples of turned frames.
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
    cover: int
    shift: np.uint64
    """It starts at bit `shift` of `covered[cover]`, and may run on into the next strip."""


@inline
def clip(canvas: Canvas, command: Any, box: Any, column: int) -> Strip:
    """The strip from `column` on, of a box that has a left, top, width and height in the frame."""
    left = i64(command["left"]) + i64(box.left) + column
    top = i64(command["top"]) + i64(box.top) - canvas.top
    x, y = max(left, 0), max(top, 0)
    width = min(left + min(i64(box.width) - column, STRIP), canvas.width) - x
    height = min(top + i64(box.height), canvas.height) - y if width > 0 else 0
    first = -(canvas.top + y) % canvas.step if canvas.step > 1 else 0
    target, cover = y * canvas.width + x, x // STRIP * canvas.height + y
    cut_left, shift = np.uint64(x - left), np.uint64(x % STRIP)
    return Strip(width, height, first, color_of(command), target, cut_left, y - top, cover, shift)


@inline
def uncovered(canvas: Canvas, strip: Strip, row: int) -> np.uint64:
    near, far = np.uint64(strip.cover + row), np.uint64(strip.cover + canvas.height + row)
    rest = np.uint64(63) - strip.shift  # A shift by 64 has to be made in two.
    covered = canvas.covered[near] >> strip.shift | canvas.covered[far] << np.uint64(1) << rest
    return np.uint64(~covered & ~np.uint64(0) >> np.uint64(STRIP - strip.width & STRIP - 1))


@inline
def cover(canvas: Canvas, strip: Strip, row: int, solid: Any) -> None:
    near, far = np.uint64(strip.cover + row), np.uint64(strip.cover + canvas.height + row)
    canvas.covered[near] |= solid << strip.shift
    canvas.covered[far] |= solid >> np.uint64(1) >> np.uint64(63) - strip.shift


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
