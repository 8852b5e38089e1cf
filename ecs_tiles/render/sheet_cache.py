"""The layout and timing of the sheets that are in use, without their pixels."""

from collections.abc import Hashable

from ecs_tiles.components import Sprite
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.formats.sheet_data import Sheet
from ecs_tiles.render.clip_events import ClipTiming
from ecs_tiles.render.sheets import read_sheet


class SheetCache:
    def __init__(self, entities: Entities) -> None:
        self._sprites = entities.table(Sprite)
        self._known: dict[Hashable, tuple[Sheet, dict[str, ClipTiming]]] = {}
        entities.hooks.map_changed.append(self.clear)

    def __getitem__(self, slot: int) -> tuple[Sheet, dict[str, ClipTiming]]:
        """The sheet of the Sprite in a slot, and the timing of its clips that have events."""
        shared = self._sprites.shared
        if (key := shared[slot]) not in self._known:
            in_use = self._known.keys() & set(shared.values)
            self._known = {other: self._known[other] for other in in_use}
            sheet = read_sheet(self._sprites.handles[slot]).sheet
            self._known[key] = sheet, {name: ClipTiming(sheet, name) for name in sheet.events}
        return self._known[key]

    def clear(self) -> None:
        self._known.clear()
