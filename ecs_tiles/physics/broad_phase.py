"""Finding the units in a region: through its cells or down a list, whichever is shorter."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.components import Position
from ecs_tiles.ecs.component import PACKED, Kinds
from ecs_tiles.ecs.table import Flags, Records, Rows
from ecs_tiles.jit.kernel import inline, kernel
from ecs_tiles.physics.ground import Axis, clamp, tile_under
from ecs_tiles.physics.placement import Placement

Squares = NDArray[np.float64]

FEW = 64
"""With no more of a kind than this, measuring to each is quicker than searching outward."""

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


class Crowd(NamedTuple):
    """Who stands where: the part of `Ground` and `Units` that questions need. Don't keep one."""

    x: Axis
    y: Axis
    first: NDArray[np.int32]
    links: Records
    trails: Records

    @classmethod
    def of(cls, placement: Placement) -> "Crowd":
        ground, links, trails = placement.ground, placement.links, placement.trails
        return cls(ground.x, ground.y, ground.first, links.records, trails.records)


class Nearby:
    def __init__(self, placement: Placement) -> None:
        self._placement = placement
        self._entities = placement.entities
        self._positions = placement.entities.table(Position)
        self._room = np.zeros(0, np.int64), np.zeros(0)

    def within(self, region: Region, kinds: Kinds) -> list[int]:
        """The entities in a region that have all of `kinds`, by ascending id."""
        ids: list[int] = self._entities.ids[self.rows_within(region, kinds)].tolist()
        return ids

    def rows_within(self, region: Region, kinds: Kinds) -> Rows:
        """Their rows, which last until the next question."""
        rows, _ = self._find(region, kinds, *self._rarest(kinds))
        rows.sort()
        return rows

    def nearest(self, x: float, y: float, limit: float, kinds: Kinds, but: int) -> int | None:
        """Search ever wider circles, up to a radius of `limit`, for an entity other than `but`."""
        (rarest, size), tiles = self._rarest(kinds), self._placement.tiles
        radius = math.inf if size <= FEW else 3.0 * tiles.tile_width
        while True:
            rows, squares = self._find(Region.circle(x, y, min(radius, limit)), kinds, rarest, size)
            if len(rows) > FEW:
                close = squares <= np.partition(squares, 1)[1]
                rows, squares = rows[close], squares[close]
            for _, row in sorted(zip(squares.tolist(), rows.tolist(), strict=True)):
                if (entity := self._entities.ids.item(row)) != but:
                    return int(entity)
            if radius >= limit:
                return None
            radius = 3 * radius if radius < max(tiles.pixel_size) else math.inf

    def _rarest(self, kinds: Kinds) -> tuple[type[Any], int]:
        """Catch up with spawns, and give the kind with the shortest list, and that length."""
        self._placement.update()
        rarest, size = Position, self._positions.size
        for kind in kinds:
            if (its_size := self._count(kind)) <= size:
                rarest, size = kind, its_size
        return rarest, size

    def _find(
        self, region: Region, kinds: Kinds, rarest: type[Any], size: int
    ) -> tuple[Rows, Squares]:
        """Rows in no order, and their squared distances from the region's `(x, y)`."""
        entities = self._entities
        if len(self._room[0]) < entities.end:
            self._room = np.zeros(len(entities.ids), np.int64), np.zeros(len(entities.ids))
        (rows, squares), crowd, count = self._room, Crowd.of(self._placement), -1
        packed = rarest in PACKED
        cells = (region.right - region.left) / crowd.x.tile + 1
        cells *= (region.bottom - region.top) / crowd.y.tile + 1
        if cells <= size * (CELLS_PER_PACKED if packed else CELLS_PER_PLAIN):
            wanted = entities.table(rarest).has if packed else self._positions.has
            count = find_by_cells(crowd, region, wanted, size, rows, squares)
        unchecked = [kind for kind in kinds if kind is not rarest or (count >= 0 and not packed)]
        if count < 0:
            count = find_among(crowd, region, entities.rows_with(rarest), rows, squares)
        rows, squares = rows[:count], squares[:count]
        for kind in unchecked:
            keep = entities.table(kind).has[rows] if kind in PACKED else self._having(rows, kind)
            rows, squares = rows[keep], squares[keep]
        return rows, squares

    def _count(self, kind: type[Any]) -> int:
        """At least as many as the entities that have a component, and not many more."""
        if kind in PACKED:
            return self._entities.table(kind).size
        loop: Any = self._entities.query((kind,))
        return len(loop.ids)

    def _having(self, rows: Rows, kind: type[Any]) -> Flags:
        find, ids = self._entities.find, self._entities.ids[rows].tolist()
        return np.array([find(entity, kind) is not None for entity in ids], np.bool_)


@kernel
def find_by_cells(
    crowd: Crowd, region: Region, wanted: Flags, most: int, found: Rows, squares: Squares
) -> int:
    """Gives the number found, or -1 rather than look at more than `most` units."""
    x, y = crowd.x, crowd.y
    left, right = span(x, region.left - x.tile / 2, region.right - x.tile / 2)
    top, bottom = span(y, region.top - y.tile / 2, region.bottom - y.tile / 2)
    count = 0
    for line in range(top, bottom):
        for col in range(left, right):
            row = crowd.first[line * y.stride + col]
            while row:
                most -= 1
                if most < 0:
                    return -1
                if wanted[row]:
                    inside, square = measure(x, y, region, crowd.trails[row])
                    found[count], squares[count] = row, square
                    count += inside
                row = crowd.links[row].after
    return count


@kernel
def find_among(crowd: Crowd, region: Region, rows: Rows, found: Rows, squares: Squares) -> int:
    count = 0
    for index in range(len(rows)):
        row = rows[index]
        inside, square = measure(crowd.x, crowd.y, region, crowd.trails[row])
        found[count], squares[count] = row, square
        count += bool(inside & crowd.links[row].registered)
    return count


@inline
def span(axis: Axis, low: float, high: float) -> tuple[int, int]:
    """The range of columns or rows that hold the units with a Position from `low` to `high`."""
    return tile_under(axis, clamp(axis, low - 1e-6)), tile_under(axis, clamp(axis, high + 1e-6)) + 1


@inline
def measure(across: Axis, down: Axis, region: Region, trail: Any) -> tuple[bool, float]:
    """Whether a unit's feet are in a region, and their squared distance from its `(x, y)`."""
    x, y = trail.x + across.tile / 2, trail.y + down.tile / 2
    square = (x - region.x) * (x - region.x) + (y - region.y) * (y - region.y)
    in_box = (region.left <= x) & (x < region.right) & (region.top <= y) & (y < region.bottom)
    return bool(in_box & (square <= region.radius * region.radius)), square
