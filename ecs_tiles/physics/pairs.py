"""The pairs of a crowd that are near enough to touch.

The map's grid is too coarse for this: with large tiles, a cell holds dozens. So the crowd is sorted
into *buckets* of its own, squares about one body wide, and is solved in that order. The buckets are
numbered row by row, and wrap round in a table whose size goes by the crowd and not by the map.
"""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np

from ecs_tiles.jit.intrinsics import fmax, fmin, i64
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.types import ArrayOf, Int32s, Records, record

DISC = record(
    *((name, np.float64) for name in ("x", "y", "core_x", "core_y", "radius")),
    ("weight", np.float32),  # One over its mass, or 0 if it is firm.
    ("row", np.int32),  # Of its bucket.
    ("is_circle", np.bool_),
)
"""A body in the solver, which need not be round."""
PAIR = record(("a", np.uint32), ("b", np.uint32))
Discs = Annotated[Records, ArrayOf(DISC)]
Pairs = Annotated[Records, ArrayOf(PAIR)]

MARGIN = 0.25
"""Bodies are paired if the gap between them is under this share of a typical half size."""
MOST_PAIRS = 10
"""How many pairs a typical body may add, so that a heap on one spot takes no quadratic time."""


class Buckets(NamedTuple):
    half: float
    """Bodies up to this half size are *typical*: they reach no further than the next bucket."""
    scale: float
    """Buckets to a pixel."""
    stride: int
    starts: Int32s
    """Bucket `k` has the bodies from `starts[k]` up to `starts[k + 1]`."""


@inline
def buckets_for(half: float, width: float, starts: Int32s) -> Buckets:
    """For a crowd of this `width`. `starts` has a power of two of places, and one more."""
    scale = 1 / (half * (2 + MARGIN))
    stride = min(int(width * scale) + 4, 2 * int(math.sqrt(len(starts))) + 1)
    return Buckets(half, scale, stride, starts)


@inline
def bucket_of(buckets: Buckets, col: int, row: int) -> int:
    return (row * buckets.stride + col) & (len(buckets.starts) - 2)


@inline
def half_of(disc: Any) -> float:
    return fmax(disc.core_x, disc.core_y) + float(disc.radius)


@inline
def pair_typical(buckets: Buckets, discs: Discs, index: int, pairs: Pairs, count: int) -> int:
    """Add the pairs of a typical body with others like it: onward in its row, and in the next."""
    disc, most = discs[np.uintp(index)], min(count + MOST_PAIRS, len(pairs))
    col = int(disc.x * buckets.scale)
    for below in range(2):
        row = disc.row + below
        start, stop = _between(buckets, col - below, col + 1, row, len(discs))
        for place in range(start if below else index + 1, stop):
            other = np.uintp(place - len(discs) * (place >= len(discs)))
            if count >= most:
                return count
            pair, its = pairs[np.uintp(count)], discs[other]
            pair.a, pair.b = index, other
            is_typical = half_of(its) <= buckets.half
            count += (its.row == row) & is_typical & _are_near(buckets, disc, its)
    return count


@inline
def pair_other(
    buckets: Buckets, discs: Discs, crowd: int, index: int, reach: float, pairs: Pairs, count: int
) -> int:
    """Add the pairs of a large body with smaller ones, or those of a firm body.

    Firm bodies come after the `crowd` in `discs`.
    """
    disc = discs[index]
    own, far = half_of(disc), reach + buckets.half * MARGIN
    far_x, far_y = disc.core_x + disc.radius + far, disc.core_y + disc.radius + far
    left = int(fmax(disc.x - far_x, 0.0) * buckets.scale)
    right = int(fmin(disc.x + far_x, 1e9) * buckets.scale)
    top = int(fmax(disc.y - far_y, 0.0) * buckets.scale)
    bottom = int(fmin(disc.y + far_y, 1e9) * buckets.scale)
    everywhere = (bottom - top) * float(right - left) > len(buckets.starts) or right - left > crowd
    for row in range(top, top + 1 if everywhere else bottom + 1):
        start, stop = (0, crowd) if everywhere else _between(buckets, left, right, row, crowd)
        for place in range(start, stop):
            other = place - crowd * (place >= crowd)
            its = discs[other]
            is_lesser = half_of(its) < own or (half_of(its) == own and other > index)
            is_mine = index >= crowd or is_lesser
            if (everywhere or its.row == row) and is_mine and count < len(pairs):
                pairs[count].a, pairs[count].b = index, other
                count += _are_near(buckets, disc, its)
    return count


@inline
def _between(buckets: Buckets, left: int, right: int, row: int, crowd: int) -> tuple[int, int]:
    """The places of the bodies in some buckets of a row. Those from `crowd` up wrap round to 0."""
    first, last = bucket_of(buckets, left, row), bucket_of(buckets, right, row)
    stop = buckets.starts[np.uintp(last + 1)] + crowd * (last < first)
    return i64(buckets.starts[np.uintp(first)]), stop


@inline
def _are_near(buckets: Buckets, a: Any, b: Any) -> bool:
    x = fmax(abs(a.x - b.x) - a.core_x - b.core_x, 0.0)
    y = fmax(abs(a.y - b.y) - a.core_y - b.core_y, 0.0)
    reach = a.radius + b.radius + buckets.half * MARGIN
    return bool(x * x + y * y < reach * reach)
