"""Finding the units in a region, by scanning its cells or all candidates, whichever is quicker."""

import math
from typing import Any

import numpy as np

from ecs_tiles.components import Body, Position
from ecs_tiles.ecs.access import Access
from ecs_tiles.ecs.changes import Changes, Counter
from ecs_tiles.ecs.component import PACKED, Kinds
from ecs_tiles.jit.kernel import kernel, uncompiled
from ecs_tiles.jit.types import Flags, Floats, Slots
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.placement import Placement
from ecs_tiles.physics.regions import (
    Boxes,
    Region,
    Standing,
    cell_count,
    circle,
    find_among,
    find_by_cells,
    keep_overlapping,
    widened,
)

__all__ = ["Nearby", "Region"]

FEW = 64
"""Up to this many candidates, measuring to each is quicker than searching outward."""

CELLS_PER_PACKED, CELLS_PER_PLAIN = 2, 64
"""How many cells can be scanned in the time that checking one candidate takes."""


_circle, _cell_count = uncompiled(circle), uncompiled(cell_count)


class Nearby:
    def __init__(self, placement: Placement) -> None:
        self._placement = placement
        self._entities = placement.entities
        self._positions = placement.entities.table(Position)
        self._units = Access(placement.entities, Standing)
        self._boxes = Access(placement.entities, Boxes)
        self._room = np.zeros(0, np.int64), np.zeros(0)
        additions = placement.entities.additions.setdefault(Body, Counter())
        self._resizings = Changes(placement.entities.table(Body).writes, additions)
        self._largest, self._newest = 0.0, 0
        """The longest side of a Body among the entities up to that id, or more."""

    def within(self, region: Region, kinds: Kinds) -> list[int]:
        """The entities in a region that have all of `kinds`, by ascending id."""
        ids: list[int] = self._entities.ids[self.slots_within(region, kinds)].tolist()
        return ids

    def slots_within(self, region: Region, kinds: Kinds) -> Slots:
        """Like `within`, but as slots. The next search may overwrite the array."""
        slots, _ = self._find(region, kinds, *self._rarest(kinds))
        slots.sort()
        return slots

    def overlapping(self, box: Region, kinds: Kinds) -> list[int]:
        """The entities whose boxes overlap a rectangle, by ascending id."""
        slots = self.slots_within(uncompiled(widened)(box, self.reach()), kinds)
        count = _keep_overlapping(self._placement.last_ground, self._boxes(), box, slots)
        ids: list[int] = self._entities.ids[slots[:count]].tolist()
        return ids

    def reach(self) -> float:
        """No unit's box extends this far from its feet. Spawns cost by their number."""
        entities, bodies, tiles = self._entities, self._entities.table(Body), self._placement.tiles
        entities.sync()
        bodies.reconcile()
        if self._resizings.take():
            self._largest, self._newest = 0.0, 0
        if new := entities.newest - self._newest:
            slots = slice(max(entities.end - new, 0), entities.end)  # They are in order of id.
            sizes = bodies.records["size"][slots][bodies.has[slots]]
            self._largest = float(np.fmax.reduce(sizes, axis=None, initial=self._largest))
            self._newest = entities.newest
        return max(self._largest, tiles.tile_width, tiles.tile_height) / 2 + 1

    def nearest(self, x: float, y: float, limit: float, kinds: Kinds, but: int) -> int | None:
        """Search ever wider circles, up to a radius of `limit`, for an entity other than `but`."""
        (rarest, size), tiles = self._rarest(kinds), self._placement.tiles
        radius = math.inf if size <= FEW else 3.0 * tiles.tile_width
        while True:
            slots, squares = self._find(_circle(x, y, min(radius, limit)), kinds, rarest, size)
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
        if _cell_count(ground, region) <= size * (CELLS_PER_PACKED if packed else CELLS_PER_PLAIN):
            wanted = entities.table(rarest).has if packed else self._positions.has
            count = _find_by_cells(ground, self._units(), region, wanted, size, slots, squares)
        unchecked = [kind for kind in kinds if kind is not rarest or (count >= 0 and not packed)]
        if count < 0:
            count = _find_among(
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
def _find_by_cells(
    ground: Ground,
    units: Standing,
    region: Region,
    wanted: Flags,
    most: int,
    found: Slots,
    squares: Floats,
) -> int:
    return find_by_cells(ground, units, region, wanted, most, found, squares)


@kernel
def _find_among(
    ground: Ground, units: Standing, region: Region, slots: Slots, found: Slots, squares: Floats
) -> int:
    return find_among(ground, units, region, slots, found, squares)


@kernel
def _keep_overlapping(ground: Ground, units: Boxes, box: Region, slots: Slots) -> int:
    return keep_overlapping(ground, units, box, slots)
