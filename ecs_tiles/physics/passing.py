"""What a straight step passes through."""

import math
from collections.abc import Iterator

from ecs_tiles.jit.intrinsics import fmax, fmin
from ecs_tiles.jit.kernel import inline
from ecs_tiles.physics.outlines import Outline
from ecs_tiles.tilemap.axes import Axis, Cell, cell_under_feet


@inline
def closer_than(limit: float, gap: float, change: float) -> tuple[float, float]:
    """The interval of `t` in which `abs(gap + t * change) < limit`."""
    if change == 0:
        return 0.0, 1.0 if abs(gap) < limit else 0.0
    middle, half = -gap / change, limit / abs(change)
    return middle - half, middle + half


@inline
def passes_through(
    outline: Outline, margin: float, x: float, y: float, dx: float, dy: float
) -> bool:
    """Whether a step from a point enters an outline round (0, 0) that is grown by `margin`."""
    radius = outline.radius + margin
    start_x, stop_x = closer_than(outline.core_x + radius, x, dx)
    start_y, stop_y = closer_than(outline.core_y + radius, y, dy)
    start, stop = max(max(start_x, start_y), 0.0), min(min(stop_x, stop_y), 1.0)
    if not (start < stop and outline.radius > 0):
        return start < stop
    # It is in the box round the outline. It misses only if it keeps to one corner, outside the arc.
    corner_x = math.copysign(outline.core_x, x + start * dx)
    corner_y = math.copysign(outline.core_y, y + start * dy)
    for t in (start, stop):
        if (x + t * dx - corner_x) * math.copysign(1.0, corner_x) < 0:
            return True
        if (y + t * dy - corner_y) * math.copysign(1.0, corner_y) < 0:
            return True
    x, y = x - corner_x, y - corner_y
    t = fmin(fmax(-(x * dx + y * dy) / fmax(dx * dx + dy * dy, 1e-200), start), stop)
    return (x + t * dx) * (x + t * dx) + (y + t * dy) * (y + t * dy) < radius * radius


def cells_passed(
    axes: tuple[Axis, Axis], start: tuple[float, float], end: tuple[float, float]
) -> Iterator[Cell]:
    """The cells that feet cross between two Positions, in order, without the first and the last."""
    cell, last = [*cell_under_feet(axes, *start)], cell_under_feet(axes, *end)
    crossings: dict[float, list[tuple[int, int]]] = {}
    for number, (axis, origin, goal) in enumerate(zip(axes, start, end, strict=True)):
        side = 1 if goal > origin else -1
        for tile in range(cell[number], last[number], side):
            when = ((tile + side / 2) * axis.tile - origin) / (goal - origin)
            crossings.setdefault(round(when, 9), []).append((number, side))
    for when in sorted(crossings)[:-1]:
        for number, side in crossings[when]:
            cell[number] += side
        yield cell[0], cell[1]
