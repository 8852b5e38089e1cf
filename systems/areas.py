"""AreaSystem: tells of units that enter and leave the map's named objects."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.ecs.system import Resources
from ecs_tiles.events import EnteredArea, LeftArea
from ecs_tiles.formats.map_data import OBJECT_EDITS
from ecs_tiles.formats.names import fold
from ecs_tiles.jit.kernel import kernel
from ecs_tiles.jit.types import Ints, Slots
from ecs_tiles.physics.contacts import Colliders, add_contact
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.triggers import Change, Trigger
from ecs_tiles.tilemap.area_shapes import (
    BLOCKS,
    Areas,
    area_numbers,
    areas_of,
    blocks_between,
    reaches,
)
from ecs_tiles.tilemap.map import TileMap


class AreaSystem(Trigger):
    """A unit that walks right through an area in one tick enters it, and leaves it in the next."""

    _kinds = EnteredArea, LeftArea

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._tiles = tiles = resources[TileMap]
        self._areas = lru_cache(1)(lambda edits: areas_of(tiles))
        self._entities.hooks.map_changed.append(self._areas.cache_clear)

    def _find(self, ground: Ground, units: Colliders, slots: Slots, _: Slots, buffer: Ints) -> None:
        find_areas(ground, units, self._areas(OBJECT_EDITS[0]), slots, buffer)

    def _events_for(self, changes: list[Change], units: Colliders) -> Iterator[object]:
        objects = self._tiles.objects
        for entity, began, area in changes:
            yield (EnteredArea if began else LeftArea)(entity, objects[area].name)

    def state(self) -> dict[str, NDArray[Any]]:
        """Each contact's area is given by name."""
        state = super().state()
        names = [self._tiles.objects[area].name for area in state["contacts"][:, 1].tolist()]
        return state | {"contacts": state["contacts"][:, 0], "names": np.array(names, np.str_)}

    def restore(self, state: Mapping[str, NDArray[Any]]) -> None:
        known = area_numbers(self._tiles) if len(state["contacts"]) else {}
        contacts = zip(state["contacts"].tolist(), map(fold, state["names"].tolist()), strict=True)
        pairs = sorted({(entity, known[name]) for entity, name in contacts if name in known})
        super().restore({**state, "contacts": np.array(pairs, np.int64)})


@kernel
def find_areas(ground: Ground, units: Colliders, areas: Areas, slots: Slots, buffer: Ints) -> None:
    for slot in slots:
        if not units.link[slot].registered:
            continue
        move = units.last_move[slot]
        from_x, x = move.from_x + ground.x.tile / 2, move.x + ground.x.tile / 2
        from_y, y = move.from_y + ground.y.tile / 2, move.y + ground.y.tile / 2
        left, right = blocks_between(areas.block_width, from_x, x)
        top, bottom = blocks_between(areas.block_height, from_y, y)
        for row in range(top, bottom):
            first, last = areas.lists[row * BLOCKS + left], areas.lists[row * BLOCKS + right]
            for index in range(first, last):
                if reaches(areas, areas.listed[index], from_x, from_y, x, y):
                    add_contact(buffer, slot, areas.area[areas.listed[index]])
