"""A k-d tree of units' feet, for when many ask who is nearest. Its cost ignores how far that is."""

import math
from typing import Any, NamedTuple

import numpy as np

from ecs_tiles.jit.intrinsics import fmax, fmin, i64
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.types import Ints, Records, record

POINT = record(("x", np.float64), ("y", np.float64), ("slot", np.int64))
NODE = record(
    *[(edge, np.float64) for edge in ("left", "top", "right", "bottom")],  # Tight round its points.
    ("middle", np.float64),  # Where it is split: along x if it is `wide`, and otherwise along y.
    ("start", np.int32),
    ("stop", np.int32),
    ("child", np.int32),  # The first of two that lie together, or 0 in a leaf.
    ("depth", np.int16),
    ("wide", np.bool_),
)
LEAF = 24
"""A node with more points than this is split."""
DEEPEST = 62
"""A search's stack needs two more places than this."""


class Nearest(NamedTuple):
    slot: int
    """0 for nobody."""
    square: float
    """Its squared distance or, for nobody, the greatest that will do."""


@inline
def beats(slot: int, square: float, best: Nearest) -> bool:
    """Of equals, the lowest slot wins."""
    return square < best.square or (square == best.square and (slot < best.slot or not best.slot))


@inline
def build(points: Records, nodes: Records) -> None:
    """Reorder `points`, and fill `nodes`, which has room for twice as many and one more."""
    _begin(nodes[0], i64(0), len(points), i64(0))
    index, count = 0, 1
    while index < count:
        node = nodes[index]
        start, stop = i64(node.start), i64(node.stop)
        _enclose(node, points[start:stop])
        if stop - start > LEAF and node.depth < DEEPEST:
            middle = start + _split(node, points[start:stop])
            if start < middle < stop:
                node.child = count
                _begin(nodes[count], start, middle, i64(node.depth) + 1)
                _begin(nodes[count + 1], middle, stop, i64(node.depth) + 1)
                count += 2
        index += 1


@inline
def _begin(node: Any, start: int, stop: int, depth: int) -> None:
    node.start, node.stop, node.child, node.depth = start, stop, 0, depth


@inline
def _enclose(node: Any, points: Records) -> None:
    left, top, right, bottom = math.inf, math.inf, -math.inf, -math.inf
    for point in points:
        left, right = fmin(left, point.x), fmax(right, point.x)
        top, bottom = fmin(top, point.y), fmax(bottom, point.y)
    node.left, node.top, node.right, node.bottom = left, top, right, bottom


@inline
def _split(node: Any, points: Records) -> int:
    """Put first the points before the middle of the longer side, and count them."""
    wide = node.right - node.left > node.bottom - node.top
    middle = (node.left + node.right if wide else node.top + node.bottom) / 2
    node.wide, node.middle, count = wide, middle, 0
    for point in points:  # It always swaps, since a branch here would be mispredicted.
        x, y, slot, other = point.x, point.y, point.slot, points[np.uint64(count)]
        point.x, point.y, point.slot = other.x, other.y, other.slot
        other.x, other.y, other.slot = x, y, slot
        count += (x if wide else y) < middle
    return count


@inline
def search(
    points: Records, nodes: Records, stack: Ints, ids: Ints, x: float, y: float, best: Nearest
) -> tuple[Nearest, int]:
    """Improve on `best`, passing over slots whose id is 0. Also counts how often it did that."""
    stack[0], height, passed = 0, 1, 0
    while height:
        height -= 1
        node = nodes[np.uint64(stack[height])]
        if _gap(node, x, y) > best.square:
            continue
        while node.child:
            gap = (x if node.wide else y) - node.middle
            beyond = gap >= 0
            stack[height] = node.child + (not beyond)
            height += gap * gap <= best.square
            node = nodes[np.uint64(node.child + beyond)]
        leaf = points[np.uint64(node.start) : np.uint64(node.stop)]
        closest, tied = _closest(leaf, x, y)
        if closest.square > best.square:
            continue
        if not tied and ids[np.uint64(closest.slot)]:
            best = closest if beats(closest.slot, closest.square, best) else best
            continue
        for point in leaf:
            square = _square(point, x, y)
            if beats(point.slot, square, best):
                if ids[np.uint64(point.slot)]:
                    best = Nearest(point.slot, square)
                else:
                    passed += 1
    return best, passed


@inline
def _closest(points: Records, x: float, y: float) -> tuple[Nearest, bool]:
    """The closest point, and whether another may be as close. It has no branch to mispredict."""
    slot, least, tied = 0, math.inf, False
    for point in points:
        square, its = _square(point, x, y), point.slot
        tied |= square == least
        slot, least = its if square < least else slot, fmin(least, square)
    return Nearest(slot, least), tied


@inline
def _square(point: Any, x: float, y: float) -> float:
    return float((point.x - x) * (point.x - x) + (point.y - y) * (point.y - y))


@inline
def _gap(node: Any, x: float, y: float) -> float:
    """The squared distance to a node's box."""
    dx = fmax(fmax(node.left - x, x - node.right), 0.0)
    dy = fmax(fmax(node.top - y, y - node.bottom), 0.0)
    return dx * dx + dy * dy
