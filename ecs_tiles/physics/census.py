"""The blocking bodies of a world, sorted by how they meet others."""

from typing import NamedTuple

import numpy as np

from ecs_tiles.components import Body, Position, TileStep
from ecs_tiles.ecs.access import Access, Has, Read
from ecs_tiles.ecs.changes import Changes
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.jit.intrinsics import fmax
from ecs_tiles.jit.kernel import kernel
from ecs_tiles.jit.types import Ints, Ints2D, Slots
from ecs_tiles.physics.boxes import extents, is_large
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.outlines import blocks, gives_way, holds_cells


class Bodies(NamedTuple):
    has_position: Has[Position]
    has_tile_step: Has[TileStep]
    has_body: Has[Body]
    body: Read[Body]


class Census(NamedTuple):
    """Slots, in order."""

    firm: Slots
    """Those that nobody can shove."""
    crowd: Slots
    """Those that give way."""
    outlined: Slots
    """Those of either list whose shape is not `cell`."""
    large: Slots
    """The firm ones that are larger than a tile."""
    reach: tuple[float, float]
    """Half the greatest width and height among them all, or zeros if none is outlined."""


class BodyCensus:
    def __init__(self, entities: Entities) -> None:
        self._entities, self._bodies = entities, Access(entities, Bodies)
        members = (entities.table(kind).members for kind in (Body, Position, TileStep))
        self._changes = Changes(entities.table(Body).writes, *members)
        self._lists = np.zeros((4, 0), np.int64)
        self._axes: object = None

    def take(self, ground: Ground) -> Census:
        """It is counted again only after a change. The next count overwrites its lists."""
        if self._changes.take() or ground.x is not self._axes:
            if self._lists.shape[1] < self._entities.end:
                self._lists = np.zeros((4, len(self._entities.ids)), np.int64)
            counts, self._axes = np.zeros(4, np.int64), ground.x
            reach = count(ground, self._bodies(), self._entities.end, self._lists, counts)
            firm, crowd, outlined, large = (
                slots[:length] for slots, length in zip(self._lists, counts.tolist(), strict=True)
            )
            reach = reach if len(outlined) else (0.0, 0.0)
            self._census = Census(firm, crowd, outlined, large, reach)
        return self._census


@kernel
def count(
    ground: Ground, units: Bodies, end: int, lists: Ints2D, counts: Ints
) -> tuple[float, float]:
    reach_x = reach_y = 0.0
    firm = crowd = outlined = large = 0
    for slot in range(end):
        if units.has_position[slot] & blocks(units, slot):
            x, y = extents(ground, units, slot, 0.0, 0.0)
            reach_x = fmax(reach_x, x.half)
            reach_y = fmax(reach_y, y.half)
            yields = gives_way(units, slot)
            lists[0, firm] = lists[1, crowd] = lists[2, outlined] = lists[3, large] = slot
            firm, crowd = firm + (not yields), crowd + yields
            outlined += not holds_cells(units, slot)
            large += (not yields) & (is_large(x) | is_large(y))
    counts[0], counts[1], counts[2], counts[3] = firm, crowd, outlined, large
    return reach_x, reach_y
