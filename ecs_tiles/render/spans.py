"""Painting the chosen pixels of one short row, a group at a time."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.pixels import LANES, first_set_bit, paint_group
from ecs_tiles.jit.types import Pixels

STRIP = 64
"""Frames are drawn in upright strips this wide, so that a strip's row is one 64-bit mask."""

PLAIN = 0xFFFF_FFFF
"""The colour, as 0xAARRGGBB, that changes nothing when pixels are multiplied by it.

A fifth byte, above those, is how far they are then moved toward white.
"""


def _span_painter(blend: bool) -> Callable[[Pixels, int, Pixels, int, Any, int], None]:
    plain, tinted = paint_group(False, blend), paint_group(True, blend)

    def paint(
        canvas: Pixels, target: int, pixels: Pixels, source: int, chosen: Any, color: int
    ) -> None:
        # A group writes its unchosen pixels back unchanged, so it may cover any pixels of the
        # canvas. At the very end, it starts early so as not to run past the array.
        last = len(canvas) - LANES
        early = max(target - last, 0)
        to, start, waiting = target - early, source - early, chosen << np.uint64(early)
        while waiting:
            x = min(first_set_bit(waiting), last - to)
            bits = waiting >> np.uint64(x)
            waiting &= ~np.uint64(2**LANES - 1) << np.uint64(x)
            if color == PLAIN:
                plain(canvas, to + x, pixels, start + x, bits, color)
            else:
                tinted(canvas, to + x, pixels, start + x, bits, color)

    return inline(paint)


paint_span = _span_painter(blend=True)
"""Multiply by `color` the pixels whose bits are set in `chosen`, and blend them on.

The canvas has at least `LANES` pixels, and `pixels` has `LANES` to spare on each side of the span.
"""

copy_span = _span_painter(blend=False)
"""A quicker `paint_span` for when the chosen pixels and `color` are all opaque."""
