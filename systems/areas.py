"""AreaSystem: tells of units that enter and leave the map's named objects."""

from collections.abc import Iterator
from functools import cache, partial

from ecs_tiles.ecs.system import Resources
from ecs_tiles.events import EnteredArea, LeftArea
from ecs_tiles.jit.kernel import kernel
from ecs_tiles.jit.types import Ints, Slots
from ecs_tiles.physics.contacts import Colliders, add_contact
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.triggers import Change, Trigger
from ecs_tiles.tilemap.area_shapes import BLOCKS, Areas, areas_of, blocks_between, reaches
from ecs_tiles.tilemap.map import TileMap


class AreaSystem(Trigger):
    """A unit that walks right through an area in one tick enters it, and leaves it in the next."""

    _kinds = EnteredArea, LeftArea

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._areas = cache(partial(areas_of, resources[TileMap]))
        self._entities.hooks.map_changed.append(self._areas.cache_clear)

    def _find(self, ground: Ground, units: Colliders, slots: Slots, _: Slots, buffer: Ints) -> None:
        find_areas(ground, units, self._areas()[1], slots, buffer)

    def _events_for(self, changes: list[Change], units: Colliders) -> Iterator[object]:
        names, _ = self._areas()
        for entity, began, area in changes:
            known = 0 <= area < len(names)  # A restored state may come from a map that had more.
            yield (EnteredArea if began else LeftArea)(entity, names[area]) if known else None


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
