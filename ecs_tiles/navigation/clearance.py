"""Whether a Body can walk straight from one place to another."""

import math
from typing import NamedTuple

from ecs_tiles.jit.intrinsics import fmax, fmin
from ecs_tiles.jit.kernel import subroutine
from ecs_tiles.navigation.fixtures import BY_CELLS, NOBODY, SEVERAL, Fixtures, barrier, boxes_of
from ecs_tiles.physics.boxes import CONTACT, Extent, edge_tile, moved, swept
from ecs_tiles.physics.cell_walls import is_filled, is_shaped, is_wrong_way, meet_parts
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.passing import closer_than
from ecs_tiles.tilemap.forms import Shapes

NO_BEND, X_FIRST, Y_FIRST = range(3)
STRETCHES = 4
"""Past a shape, a slanting line is checked as this many boxes to a cell."""


class Walker(NamedTuple):
    """What decides where a unit can go, besides its box. `crossing` is its `crossing_mask`."""

    crossing: int
    meets: int
    """NOBODY, BY_CELLS or BY_OUTLINE."""
    slot: int
    target: int
    """Neither it nor the unit in this slot counts as being in the way."""


@subroutine
def is_clear(
    ground: Ground,
    shapes: Shapes | None,
    fixtures: Fixtures,
    walker: Walker,
    x: Extent,
    y: Extent,
    to_x: float,
    to_y: float,
) -> bool:
    """Whether no wall or fixture is in the way. Very near a shape, it may say no wrongly."""
    dx, dy = to_x - x.position, to_y - y.position
    along, across, run, rise = (x, y, dx, dy) if abs(dx) >= abs(dy) else (y, x, dy, dx)
    side, slope = 1 if run >= 0 else -1, rise / run if run else 0.0
    low, high, reach = fmin(run, 0.0), fmax(run, 0.0), along.half + along.axis.tile / 2
    has_fixtures = len(fixtures.at) > 0 and walker.meets != NOBODY
    crossing, end = walker.crossing, edge_tile(moved(along, along.position + run), side)
    for tile in range(edge_tile(along, -side), end + side, side):
        # How far the box has come when it begins and ceases to be over this column or row.
        middle = tile * along.axis.tile - along.position
        first, last = fmin(fmax(middle - reach, low), high), fmin(fmax(middle + reach, low), high)
        band = swept(moved(across, across.position + first * slope), across.position + last * slope)
        part = first, last
        for lane in range(edge_tile(band, -1), edge_tile(band, 1) + 1):
            cell = tile * along.axis.stride + lane * across.axis.stride
            if is_filled(ground, shapes, cell, crossing):
                return False
            if (
                shapes is not None
                and is_shaped(shapes, cell)
                and _meets_form(ground, shapes, cell, along, across, run, slope, part, crossing)
            ):
                return False
            stamp = fixtures.at[cell] if has_fixtures else 0
            if stamp and _meets_fixtures(ground, fixtures, stamp, walker, x, y, dx, dy):
                return False
    return True


@subroutine
def find_bend(
    ground: Ground,
    shapes: Shapes | None,
    fixtures: Fixtures,
    walker: Walker,
    x: Extent,
    y: Extent,
    to_x: float,
    to_y: float,
) -> int:
    """The axis to take first, for a clear walk along one and then the other; or NO_BEND."""
    for bend, via_x, via_y in ((X_FIRST, to_x, y.position), (Y_FIRST, x.position, to_y)):
        if is_clear(ground, shapes, fixtures, walker, x, y, via_x, via_y) and is_clear(
            ground, shapes, fixtures, walker, moved(x, via_x), moved(y, via_y), to_x, to_y
        ):
            return bend
    return NO_BEND


@subroutine
def _meets_form(
    ground: Ground,
    shapes: Shapes,
    cell: int,
    along: Extent,
    across: Extent,
    run: float,
    slope: float,
    part: tuple[float, float],
    crossing: int,
) -> bool:
    """`part` is the stretch of the `run` in which the box may be over this cell."""
    (row, col), (first, last) = divmod(cell, ground.y.stride), part
    tile, lane = (row, col) if along.axis.number else (col, row)
    # A slanting step goes x before y, so it may enter by either side that it has yet to reach.
    for way, place, length in ((along, tile, run), (across, lane, run * slope)):
        enters = length != 0 and not edge_tile(way, -1) <= place <= edge_tile(way, 1)
        if enters and is_wrong_way(shapes, cell, way, 1 if length > 0 else -1, crossing):
            return True
    count = STRETCHES if slope else 1
    for index in range(count):
        start = first + (last - first) * index / count
        stop = first + (last - first) * (index + 1) / count
        stretch = swept(moved(along, along.position + start), along.position + stop)
        band = swept(moved(across, across.position + start * slope), across.position + stop * slope)
        if meet_parts(ground, shapes, cell, stretch, band, 1, crossing)[1] < math.inf:
            return True
    return False


@subroutine
def _meets_fixtures(
    ground: Ground,
    fixtures: Fixtures,
    stamp: int,
    walker: Walker,
    x: Extent,
    y: Extent,
    dx: float,
    dy: float,
) -> bool:
    """A unit that is too near a fixture already may go along it, or away."""
    for index in range(len(fixtures.units)) if stamp == SEVERAL else range(stamp - 1, stamp):
        fixture = fixtures.units[index]
        if fixture.slot != walker.slot and fixture.slot != walker.target:
            by_cells = fixture.holds and walker.meets == BY_CELLS
            its_x, its_y = boxes_of(ground, fixture)
            wide, tall = barrier(its_x, x, by_cells), barrier(its_y, y, by_cells)
            gap_x, gap_y = x.position - wide.position, y.position - tall.position
            depth = fmin(wide.half - abs(gap_x), tall.half - abs(gap_y))
            depth = fmax(depth, 0.0) * (walker.slot != 0) + CONTACT
            start_x, stop_x = closer_than(wide.half - depth, gap_x, dx)
            start_y, stop_y = closer_than(tall.half - depth, gap_y, dy)
            if max(max(start_x, start_y), 0.0) < min(min(stop_x, stop_y), 1.0):
                return True
    return False
