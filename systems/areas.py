"""AreaSystem: tells of units that enter and leave the map's named objects."""

from collections.abc import Iterator
from functools import cached_property

from ecs_tiles.ecs.table import Rows
from ecs_tiles.events import EnteredArea, LeftArea
from ecs_tiles.jit.kernel import kernel
from ecs_tiles.physics.broad_phase import Crowd
from ecs_tiles.physics.triggers import Change, Watcher, note
from ecs_tiles.tilemap.area_shapes import BLOCKS, Areas, areas_of, blocks_between, reaches


class AreaSystem(Watcher):
    """A unit that walks right through an area in one tick enters it, and leaves it in the next."""

    kinds = EnteredArea, LeftArea

    @cached_property
    def _areas(self) -> tuple[list[str], Areas]:
        return areas_of(self._placement.tiles)

    def look(self, rows: Rows, notes: Rows) -> None:
        note_areas(Crowd.of(self._placement), self._areas[1], rows, notes)

    def events(self, changes: list[Change]) -> Iterator[EnteredArea | LeftArea]:
        names, _ = self._areas
        for entity, began, area in changes:
            if 0 <= area < len(names):  # A restored state may come from a map that had more.
                yield (EnteredArea if began else LeftArea)(entity, names[area])


@kernel
def note_areas(crowd: Crowd, areas: Areas, rows: Rows, notes: Rows) -> None:
    for row in rows:
        if not crowd.links[row].registered:
            continue
        trail = crowd.trails[row]
        from_x, x = trail.from_x + crowd.x.tile / 2, trail.x + crowd.x.tile / 2
        from_y, y = trail.from_y + crowd.y.tile / 2, trail.y + crowd.y.tile / 2
        left, right = blocks_between(areas.block_width, from_x, x)
        top, bottom = blocks_between(areas.block_height, from_y, y)
        for line in range(top, bottom):
            first, last = areas.lists[line * BLOCKS + left], areas.lists[line * BLOCKS + right]
            for index in range(first, last):
                if reaches(areas, areas.listed[index], from_x, from_y, x, y):
                    note(notes, row, areas.area[areas.listed[index]])
