"""Finding the units in a region, by scanning its cells or all candidates, whichever is quicker."""

import math
from typing import Any, NamedTuple

import numpy as np

from ecs_tiles.components import Position
from ecs_tiles.ecs.access import Access, Read
from ecs_tiles.ecs.component import PACKED, Kinds
from ecs_tiles.jit.kernel import inline, kernel
from ecs_tiles.jit.types import Flags, Floats, Slots
from ecs_tiles.physics.broad_phase import cells_between, first_unit, next_unit
from ecs_tiles.physics.ground import GridLink, Ground
from ecs_tiles.physics.movers import LastMove
from ecs_tiles.physics.placement import Placement

FEW = 64
"""Up to this many candidates, measuring to each is quicker than searching outward."""

CELLS_PER_PACKED, CELLS_PER_PLAIN = 2, 64
"""How many cells can be scanned in the time that checking one candidate takes."""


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


class Standing(NamedTuple):
    link: Read[GridLink]
    last_move: Read[LastMove]


class Nearby:
    def __init__(self, placement: Placement) -> None:
        self._placement = placement
        self._entities = placement.entities
        self._positions = placement.entities.table(Position)
        self._units = Access(placement.entities, Standing)
        self._room = np.zeros(0, np.int64), np.zeros(0)

    def within(self, region: Region, kinds: Kinds) -> list[int]:
        """The entities in a region that have all of `kinds`, by ascending id."""
        ids: list[int] = self._entities.ids[self.slots_within(region, kinds)].tolist()
        return ids

    def slots_within(self, region: Region, kinds: Kinds) -> Slots:
        """Like `within`, but as slots. The next search may overwrite the array."""
        slots, _ = self._find(region, kinds, *self._rarest(kinds))
        slots.sort()
        return slots

    def nearest(self, x: float, y: float, limit: float, kinds: Kinds, but: int) -> int | None:
        """Search ever wider circles, up to a radius of `limit`, for an entity other than `but`."""
        (rarest, size), tiles = self._rarest(kinds), self._placement.tiles
        radius = math.inf if size <= FEW else 3.0 * tiles.tile_width
        while True:
            slots, squares = self._find(
                Region.circle(x, y, min(radius, limit)), kinds, rarest, size
            )
            if len(slots) > FEW:
                close = squares <= np.partition(squares, 1)[1]
                slots, squares = slots[close], squares[close]
            for _, slot in sorted(zip(squares.tolist(), slots.tolist(), strict=True)):
                if (entity := self._entities.ids.item(slot)) != but:
                    return int(entity)
            if radius >= limit:
                return None
            radius = 3 * radius if radius < max(tiles.pixel_size) else math.inf

    def _rarest(self, kinds: Kinds) -> tuple[type[Any], int]:
        """The component that the fewest entities have, and how many do."""
        self._entities.sync()
        rarest, size = Position, self._positions.size
        for kind in kinds:
            if (its_size := self._count(kind)) <= size:
                rarest, size = kind, its_size
        return rarest, size

    def _find(
        self, region: Region, kinds: Kinds, rarest: type[Any], size: int
    ) -> tuple[Slots, Floats]:
        """Slots in no order, and their squared distances from the region's `(x, y)`."""
        entities = self._entities
        if len(self._room[0]) < entities.end:
            self._room = np.zeros(len(entities.ids), np.int64), np.zeros(len(entities.ids))
        (slots, squares), ground, count = self._room, self._placement.ground(), -1
        packed = rarest in PACKED
        cells = (region.right - region.left) / ground.x.tile + 1
        cells *= (region.bottom - region.top) / ground.y.tile + 1
        if cells <= size * (CELLS_PER_PACKED if packed else CELLS_PER_PLAIN):
            wanted = entities.table(rarest).has if packed else self._positions.has
            count = find_by_cells(ground, self._units(), region, wanted, size, slots, squares)
        unchecked = [kind for kind in kinds if kind is not rarest or (count >= 0 and not packed)]
        if count < 0:
            count = find_among(
                ground, self._units(), region, entities.slots_with(rarest), slots, squares
            )
        slots, squares = slots[:count], squares[:count]
        for kind in unchecked:
            keep = entities.table(kind).has[slots] if kind in PACKED else self._having(slots, kind)
            slots, squares = slots[keep], squares[keep]
        return slots, squares

    def _count(self, kind: type[Any]) -> int:
        """At least as many as the entities that have a component, and not many more."""
        if kind in PACKED:
            return self._entities.table(kind).size
        loop: Any = self._entities.query((kind,))
        return len(loop.ids)

    def _having(self, slots: Slots, kind: type[Any]) -> Flags:
        find, ids = self._entities.find, self._entities.ids[slots].tolist()
        return np.array([find(entity, kind) is not None for entity in ids], np.bool_)


@kernel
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


@kernel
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
def measure(ground: Ground, region: Region, last: Any) -> tuple[bool, float]:
    """Whether a unit's feet are in a region, and their squared distance from its `(x, y)`."""
    x, y = last.x + ground.x.tile / 2, last.y + ground.y.tile / 2
    square = (x - region.x) * (x - region.x) + (y - region.y) * (y - region.y)
    in_box = (region.left <= x) & (x < region.right) & (region.top <= y) & (y < region.bottom)
    return bool(in_box & (square <= region.radius * region.radius)), square
