"""Regions of the map, and the searches in them that Python and `each` share."""

import math
from typing import Any, NamedTuple

from ecs_tiles.components import Body
from ecs_tiles.ecs.access import Has, Read
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.types import Flags, Floats, Slots
from ecs_tiles.physics.boxes import half_size
from ecs_tiles.physics.broad_phase import cells_between, first_unit, next_unit
from ecs_tiles.physics.ground import GridLink, Ground
from ecs_tiles.physics.movers import LastMove
from ecs_tiles.tilemap.axes import Axis


class Region(NamedTuple):
    """What lies in both a box and a circle, in world pixels. The box's far edges are outside."""

    left: float
    top: float
    right: float
    bottom: float
    x: float = 0.0
    y: float = 0.0
    radius: float = math.inf


@inline
def circle(x: float, y: float, radius: float) -> Region:
    reach = radius + 1
    return Region(x - reach, y - reach, x + reach, y + reach, x, y, radius)


@inline
def rectangle(x: float, y: float, w: float, h: float) -> Region:
    """It may be inside out."""
    right, bottom = x + w, y + h
    return Region(min(x, right), min(y, bottom), max(x, right), max(y, bottom), 0.0, 0.0, math.inf)


@inline
def is_rectangle(x: float, y: float, w: float, h: float) -> bool:
    return not math.isnan((x + w) + (y + h) - x - y)


@inline
def widened(box: Region, by: float) -> Region:
    return Region(box.left - by, box.top - by, box.right + by, box.bottom + by, 0.0, 0.0, math.inf)


@inline
def cell_count(ground: Ground, region: Region) -> float:
    """Roughly how many cells a region covers."""
    across = (region.right - region.left) / ground.x.tile + 1
    return across * ((region.bottom - region.top) / ground.y.tile + 1)


@inline
def foot(axis: Axis, position: float) -> float:
    """Where along an axis a unit with a finite Position stands."""
    return min(max(position, 0.0), (axis.tiles - 1) * axis.tile) + axis.tile / 2


class Standing(NamedTuple):
    link: Read[GridLink]
    last_move: Read[LastMove]


class Boxes(NamedTuple):
    last_move: Read[LastMove]
    has_body: Has[Body]
    body: Read[Body]


@inline
def find_by_cells(
    ground: Ground,
    units: Standing,
    region: Region,
    wanted: Flags,
    most: int,
    found: Slots,
    squares: Floats,
) -> int:
    """Return the number found, or -1 if the cells hold more than `most` units."""
    x, y = ground.x.tile / 2, ground.y.tile / 2
    block = cells_between(
        ground, region.left - x, region.top - y, region.right - x, region.bottom - y
    )
    count, at = 0, first_unit(ground, units.link, block)
    while at.slot and most > 0:
        if wanted[at.slot]:
            inside, square = measure(ground, region, units.last_move[at.slot])
            found[count], squares[count] = at.slot, square
            count += inside
        most, at = most - 1, next_unit(ground, units.link, block, at)
    return -1 if at.slot else count


@inline
def find_among(
    ground: Ground, units: Standing, region: Region, slots: Slots, found: Slots, squares: Floats
) -> int:
    count = 0
    for slot in slots:
        inside, square = measure(ground, region, units.last_move[slot])
        found[count], squares[count] = slot, square
        count += bool(inside & units.link[slot].registered)
    return count


@inline
def keep_overlapping(ground: Ground, units: Boxes, box: Region, slots: Slots) -> int:
    """Move to the front of `slots` those whose boxes overlap a rectangle, and count them."""
    count = 0
    for slot in slots:
        (x, y), size = feet_of(ground, units.last_move[slot]), units.body[slot]["size"]
        across = half_size(ground.x, size[0] if units.has_body[slot] else 0.0)
        down = half_size(ground.y, size[1] if units.has_body[slot] else 0.0)
        beside = x + across <= box.left or x - across >= box.right
        slots[count] = slot
        count += not (beside or y + down <= box.top or y - down >= box.bottom)
    return count


@inline
def feet_of(ground: Ground, last: Any) -> tuple[float, float]:
    """Where the grid last saw a unit stand."""
    return last.x + ground.x.tile / 2, last.y + ground.y.tile / 2


@inline
def measure(ground: Ground, region: Region, last: Any) -> tuple[bool, float]:
    """Whether a unit's feet are in a region, and their squared distance from its `(x, y)`."""
    x, y = feet_of(ground, last)
    square = (x - region.x) * (x - region.x) + (y - region.y) * (y - region.y)
    in_box = (region.left <= x) & (x < region.right) & (region.top <= y) & (y < region.bottom)
    return bool(in_box & (square <= region.radius * region.radius)), square
