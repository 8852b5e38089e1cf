"""Finding the units in a region: through its cells or down a list, whichever is shorter."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.components import Position
from ecs_tiles.core.component import PACKED
from ecs_tiles.core.table import Flags, Records, Rows
from ecs_tiles.kernel import kernel, step
from ecs_tiles.motion.placement import NO_ROWS, Placement
from ecs_tiles.space.grid import Axis, Ground, clamp, tile_under

Kinds = tuple[type[Any], ...]

CELLS_PER_PACKED, CELLS_PER_PLAIN = 2, 64
"""How many cells can be looked into in the time that one unit on a list takes."""


class Region(NamedTuple):
    """What lies in both a box and a circle, in world pixels. The box's far edges are outside."""

    left: float
    top: float
    right: float
    bottom: float
    x: float = 0.0
    y: float = 0.0
    radius: float = math.inf

    @classmethod
    def circle(cls, x: float, y: float, radius: float) -> "Region":
        reach = radius + 1
        return cls(x - reach, y - reach, x + reach, y + reach, x, y, radius)


class Finds(NamedTuple):
    rows: Rows
    squares: NDArray[np.float64]
    """Each one's squared distance from the centre of the region's circle."""


class Nearby:
    def __init__(self, placement: Placement) -> None:
        self._placement = placement
        self._entities = placement.entities
        self._positions = placement.entities.table(Position)
        self._room = Finds(NO_ROWS, np.zeros(0))

    def find(self, region: Region, kinds: Kinds) -> Finds:
        """The units in a region that have all of `kinds`, in no order. The next call reuses it."""
        placement, entities = self._placement, self._entities
        placement.update()
        if len(self._room.rows) < entities.end:
            self._room = Finds(np.zeros(len(entities.ids), np.int64), np.zeros(len(entities.ids)))
        rarest, size = Position, self._positions.size
        for kind in kinds:
            if (its_size := self.count(kind)) <= size:
                rarest, size = kind, its_size
        packed = rarest in PACKED
        arrays = placement.ground, placement.links.records, placement.trails.records, self._room
        wanted = entities.table(rarest).has if packed else self._positions.has
        cells = size * (CELLS_PER_PACKED if packed else CELLS_PER_PLAIN)

        count = find_by_cells(*arrays, region, wanted, cells, size)
        unchecked = [kind for kind in kinds if kind is not rarest or (count >= 0 and not packed)]
        if count < 0:
            count = find_among(*arrays, region, self._rows(rarest))
        rows, squares = self._room.rows[:count], self._room.squares[:count]
        for kind in unchecked:
            keep = entities.table(kind).has[rows] if kind in PACKED else self._having(rows, kind)
            rows, squares = rows[keep], squares[keep]
        return Finds(rows, squares)

    def count(self, kind: type[Any]) -> int:
        """At least as many as the entities that have a component, and not many more."""
        if kind in PACKED:
            return self._entities.table(kind).size
        loop: Any = self._entities.query((kind,))
        return len(loop.ids)

    def _rows(self, kind: type[Any]) -> Rows:
        if kind in PACKED:
            return self._entities.rows(kind)
        row_of = self._entities.row_of
        return np.array([row_of[entity] for entity, _ in self._entities.query((kind,))], np.int64)

    def _having(self, rows: Rows, kind: type[Any]) -> Flags:
        has = self._entities.has
        return np.array([has(e, kind) for e in self._entities.ids[rows].tolist()], np.bool_)


@kernel
def find_by_cells(
    ground: Ground,
    links: Records,
    trails: Records,
    finds: Finds,
    region: Region,
    wanted: Flags,
    most_cells: int,
    most_units: int,
) -> int:
    """Gives the number found, or -1 rather than look at more cells or units than it may."""
    left, right = span(ground.x, region.left - ground.x.tile / 2, region.right - ground.x.tile / 2)
    top, bottom = span(ground.y, region.top - ground.y.tile / 2, region.bottom - ground.y.tile / 2)
    if (right - left) * (bottom - top) > most_cells:
        return -1
    count = 0
    for line in range(top, bottom):
        for col in range(left, right):
            row = int(ground.first[line * ground.y.stride + col])
            while row:
                most_units -= 1
                if most_units < 0:
                    return -1
                if wanted[row]:
                    count += note_if_inside(ground, trails[row], region, finds, count, row)
                row = int(links[row].after)
    return count


@kernel
def find_among(
    ground: Ground, links: Records, trails: Records, finds: Finds, region: Region, rows: Rows
) -> int:
    count = 0
    for index in range(len(rows)):
        row = rows[index]
        if links[row].registered:
            count += note_if_inside(ground, trails[row], region, finds, count, row)
    return count


@step
def span(axis: Axis, low: float, high: float) -> tuple[int, int]:
    """The range of columns or rows that hold the units with a Position from `low` to `high`."""
    return tile_under(axis, clamp(axis, low - 1e-6)), tile_under(axis, clamp(axis, high + 1e-6)) + 1


@step
def note_if_inside(
    ground: Ground, trail: Any, region: Region, finds: Finds, count: int, row: int
) -> int:
    x, y = trail.x + ground.x.tile / 2, trail.y + ground.y.tile / 2
    square = (x - region.x) * (x - region.x) + (y - region.y) * (y - region.y)
    finds.rows[count], finds.squares[count] = row, square
    in_box = (region.left <= x) & (x < region.right) & (region.top <= y) & (y < region.bottom)
    return int(in_box & (square <= region.radius * region.radius))
