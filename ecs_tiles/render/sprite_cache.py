"""The sheets that a world's Sprites use, baked into an atlas for as long as they do."""

from collections.abc import Hashable

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.components import Clip, Sprite
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.table import Flags, Records
from ecs_tiles.formats.names import fold
from ecs_tiles.jit.kernel import kernel, record
from ecs_tiles.render.atlas import Atlas
from ecs_tiles.render.baked_sheets import BakedSheets
from ecs_tiles.render.sheets import read_sheet

UNUSED, WANTED = -1, -2


class SpriteCache:
    def __init__(self, entities: Entities, atlas: Atlas) -> None:
        self.sheets = BakedSheets(atlas)
        self.first_runs = np.zeros(0, np.int32)
        """By a Sprite's `shared`: where its sheet starts in `sheets.runs`, or `UNUSED`."""
        self.reach = 0.0
        """No picture extends further than this from its unit's feet, in pixels."""
        self._entities, self._sprites = entities, entities.table(Sprite)
        # Row 0 is no entity's. Restoring a state wipes it, which calls for a new survey.
        self._surveyed = entities.scratch("cache of surveys", record(("valid", np.bool_)))
        self._preloaded: set[Hashable] = set()
        self._shared_version = self._table_version = -1

    def preload(self, sprite: Sprite) -> None:
        key = tuple(getattr(sprite, name) for name in self._sprites.shared.names)
        if key not in self.sheets.baked:
            self.sheets.add(key, read_sheet(sprite))
        self._preloaded.add(key)

    def forget(self) -> None:
        self.sheets.keep(())
        self._shared_version = -1

    def update(self) -> None:
        """After any change to Sprites, bake new sheets and find how far pictures reach."""
        sprites, sheets, entities = self._sprites, self.sheets, self._entities
        shared, valid = sprites.shared, self._surveyed.records["valid"]
        if self._shared_version != shared.version:
            sheets.keep({*shared.values, *self._preloaded})
            self.first_runs = np.full(len(shared.values), UNUSED, np.int32)
            self._shared_version, valid[0] = shared.version, False
        changed = sprites.written or entities.pins or self._table_version != sprites.version
        if valid[0] and not changed:
            return
        valid[0] = False
        offset = survey(sprites.has[: entities.end], sprites.records, self.first_runs)
        wanted = np.flatnonzero(self.first_runs == WANTED)
        self.first_runs[wanted] = UNUSED
        for index in wanted.tolist():
            if (key := shared.values[index]) not in sheets.baked:
                sprite = Sprite(**dict(zip(shared.names, key or (), strict=True)))
                sheets.add(key, read_sheet(sprite))
            self.first_runs[index] = sheets.baked[key].first_run
        largest = max(sheets.runs[side].max(initial=0) for side in ("width", "height"))
        self.reach = float(offset + largest + 2)
        self._table_version, sprites.written, valid[0] = sprites.version, False, True

    def clip_number(self, row: int) -> int:
        """The place of a row's Clip among those of its sheet, or -1."""
        names = list(self.sheets.baked[self._sprites.shared[row]].sheet.clips)
        name = fold(self._entities.table(Clip).handles[row].name)
        return names.index(name) if name in names else -1


@kernel
def survey(has: Flags, sprites: Records, first_runs: NDArray[np.int32]) -> float:
    """Mark the sheets that are newly in use as `WANTED`, and give the largest offset."""
    largest = 0.0
    for row in range(len(has)):
        if has[row]:
            sprite = sprites[row]
            if 0 <= sprite.shared < len(first_runs) and first_runs[sprite.shared] == UNUSED:
                first_runs[sprite.shared] = WANTED
            offset = abs(sprite.offset_x) + abs(sprite.offset_y)
            if offset > largest:
                largest = offset
    return largest
