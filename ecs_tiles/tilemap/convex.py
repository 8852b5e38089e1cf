"""Cutting a shape into convex pieces, against which a box is easy to sweep."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ecs_tiles.tilemap.shapes import Points

THINNEST = 1 / 256
"""A band this many tiles high is not cut again, even if edges cross in it."""


def convex_pieces(corners: Points, closed: bool) -> list[Points]:
    """Corners are in tiles. A line's pieces are its segments."""
    corners = corners[np.append(True, np.diff(corners, axis=0).any(axis=1))]
    if not closed or len(corners) < 3:
        return [corners[index : index + 2] for index in range(max(len(corners) - 1, 1))]
    runs = np.roll(corners, -1, axis=0) - corners
    runs = runs[runs.any(axis=1)]
    after = np.roll(runs, -1, axis=0)
    turns = runs[:, 0] * after[:, 1] - runs[:, 1] * after[:, 0]
    slopes = np.sign(runs[runs[:, 1] != 0, 1])
    goes_round_once = np.count_nonzero(slopes != np.roll(slopes, 1)) <= 2
    if goes_round_once and ((turns >= -1e-9).all() or (turns <= 1e-9).all()):
        return [corners]
    return list(_trapezoids(corners))


def _trapezoids(corners: Points) -> Iterator[Points]:
    """Cut a polygon into level bands. In each, the inside lies between pairs of its edges."""
    tails, heads = corners, np.roll(corners, -1, axis=0)
    tops, bottoms = np.sort([tails[:, 1], heads[:, 1]], axis=0)
    lean = (heads - tails)[:, 0] / np.where(tops < bottoms, (heads - tails)[:, 1], 1)

    def x_at(edges: list[int], y: float) -> Points:
        xs: Points = tails[edges, 0] + lean[edges] * (y - tails[edges, 1])
        return xs

    bands = list(pairwise(np.unique(corners[:, 1]).tolist()))[::-1]
    spans: dict[tuple[int, int], list[list[float]]] = {}
    while bands:
        top, bottom = bands.pop()
        edges, middle = np.flatnonzero((tops <= top) & (bottoms >= bottom)), (top + bottom) / 2
        order = edges[x_at(edges.tolist(), middle).argsort(kind="stable")].tolist()
        crossing = min(np.diff(x_at(order, y)).min() for y in (top, bottom)) < -1e-9
        if crossing and bottom - top > THINNEST:
            bands += (middle, bottom), (top, middle)
            continue
        for pair in zip(order[::2], order[1::2], strict=True):
            if (known := spans.setdefault(pair, [])) and known[-1][1] == top:
                known[-1][1] = bottom
            else:
                known.append([top, bottom])
    for (left, right), heights in spans.items():
        for top, bottom in heights:
            xs = [*x_at([left, right], top), *x_at([right, left], bottom)]
            yield np.column_stack([xs, [top, top, bottom, bottom]])
