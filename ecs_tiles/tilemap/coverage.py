"""Which cells a shape covers.

A shape covers each cell whose middle it enters: all of the cell but a margin of a quarter of a
tile. What it has in the margins beside those cells is overhang, and covers nothing. Any other part,
such as a thin fence along a grid line, covers the cell that it is in.
"""

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.tilemap.shapes import BOX, Points

Cells = NDArray[np.int64]
"""A column and a row in each row."""

MARGIN = 0.25 + 1e-6
SAMPLES_PER_CELL = 16


def covered(corners: Points, closed: bool, start: Cells, stop: Cells) -> Cells:
    """The cells from `start` up to `stop` that a shape covers, row by row. Corners are in tiles."""
    low, high = corners.min(axis=0), corners.max(axis=0)
    # One cell more is worked out all round, to know what overhangs into the cells asked for.
    first = np.maximum(np.floor(low).astype(np.int64), start - 1)
    size = np.minimum(np.floor(high).astype(np.int64), stop) + 1 - first
    if (size <= 0).any():
        return np.empty((0, 2), np.int64)
    corners = corners - first
    tails = corners if closed or len(corners) == 1 else corners[:-1]
    heads = np.roll(corners, -1, axis=0)[: len(tails)]
    grid = _centres_inside(tails, heads, size) if closed else np.zeros(size[::-1], np.bool_)

    def under(points: Points) -> tuple[Cells, Cells]:
        cells = np.clip(np.floor(points).astype(np.int64), 0, size - 1)
        return cells[..., 1], cells[..., 0]

    edge = _along(tails, heads, size)
    grid[under(edge[(np.abs(edge % 1 - 0.5) < 0.5 - MARGIN).all(axis=1)])] = True
    overhang = grid[under(edge + (2 * BOX[:, None] - 1) * MARGIN)].any(axis=0)
    # Pull the other points in from the shape's ends, so that a fence's tip covers no further cell.
    inset = np.minimum(MARGIN, (high - low) / 2)
    grid[under(np.clip(edge[~overhang], low - first + inset, high - first - inset))] = True
    cells: Cells = np.argwhere(grid)[:, ::-1] + first
    wanted: Cells = cells[((start <= cells) & (cells < stop)).all(axis=1)]
    return wanted


def crossed(corners: Points, closed: bool, start: Cells, stop: Cells) -> Cells:
    """The cells from `start` up to `stop` that a shape's outline passes through, row by row.

    Running along a cell's border counts only for a line, and for the cell below or to the right.
    """
    tails = corners if closed else corners[:-1]
    heads = np.roll(corners, -1, axis=0)[: len(tails)]

    def between(ends: Points, axis: int) -> tuple[Cells, Cells]:
        first, last = np.floor(ends.min(axis=0)), np.ceil(ends.max(axis=0))
        last = last if closed else np.maximum(last, first + 1)
        first, last = np.clip([first, last], start[axis], stop[axis]).astype(np.int64)
        owner, step = _ranges(last - first)
        return owner, first[owner] + step

    edge, rows = between(np.stack([tails[:, 1], heads[:, 1]]), 1)
    tail, run = tails[edge], (heads - tails)[edge]
    level = run[:, 1] == 0
    shares = (np.stack([rows, rows + 1]) - tail[:, 1]) / np.where(level, 1, run[:, 1])
    shares = np.where(level, [[0], [1]], shares.clip(0, 1))
    stretch, cols = between((tail[:, 0] + shares * run[:, 0]).round(9), 0)
    pairs = sorted(set(zip(rows[stretch].tolist(), cols.tolist(), strict=True)))
    return np.array(pairs, np.int64).reshape(-1, 2)[:, ::-1]


def encloses(corners: Points, cells: Cells) -> NDArray[np.bool_]:
    """Whether the centre of each cell is inside a polygon."""
    first = cells.min(axis=0, initial=1 << 32)
    tails, (cols, rows) = corners - first, (cells - first).T
    size = (cells - first).max(axis=0, initial=0) + 1
    inside: NDArray[np.bool_] = _centres_inside(tails, np.roll(tails, -1, axis=0), size)[rows, cols]
    return inside


def _centres_inside(tails: Points, heads: Points, size: Cells) -> NDArray[np.bool_]:
    """A centre is inside if an odd number of edges pass to its left."""
    rows = np.clip(np.ceil(np.stack([tails[:, 1], heads[:, 1]]) - 0.5), 0, size[1]).astype(np.int64)
    edge, step = _ranges(np.abs(rows[1] - rows[0]))
    row = rows.min(axis=0)[edge] + step
    tail, run = tails[edge], (heads - tails)[edge]
    x = tail[:, 0] + run[:, 0] * ((row + 0.5 - tail[:, 1]) / run[:, 1])
    crossings = np.zeros((size[1], size[0] + 1), np.bool_)
    col = np.clip(np.ceil(x - 0.5), 0, size[0]).astype(np.int64)
    np.logical_xor.at(crossings, (row, col), True)
    return np.logical_xor.accumulate(crossings, axis=1)[:, :-1]


def _along(tails: Points, heads: Points, size: Cells) -> Points:
    """Points close together on those parts of the edges that lie within `size`."""
    run = heads - tails
    slope = np.where(np.abs(run) < 1e-30, 1e-30, run)
    limits = np.stack([-1e-9 - tails, size - tails]) / slope
    enter = np.maximum(limits.min(axis=0).max(axis=1), 0)
    leave = np.minimum(limits.max(axis=0).min(axis=1), 1)
    within = enter <= leave
    tails, run = (tails + run * enter[:, None])[within], (run * (leave - enter)[:, None])[within]
    steps = (np.abs(run).max(axis=1) * SAMPLES_PER_CELL).astype(np.int64) + 1
    edge, step = _ranges(steps + 1)
    points: Points = tails[edge] + run[edge] * (step / steps[edge])[:, None]
    return points


def _ranges(lengths: Cells) -> tuple[Cells, Cells]:
    """Every `(i, j)` with `j` in `range(lengths[i])`, as two arrays."""
    owner = np.repeat(np.arange(len(lengths)), lengths)
    return owner, np.arange(len(owner)) - (np.cumsum(lengths) - lengths)[owner]
