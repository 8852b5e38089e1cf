"""The sheets that a world's Sprites use, kept in an atlas while they are in use."""

from collections.abc import Hashable

import numpy as np

from ecs_tiles.components import Attached, Clip, Sprite
from ecs_tiles.ecs.access import Access, Read
from ecs_tiles.ecs.changes import Changes
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.formats.names import fold
from ecs_tiles.jit.intrinsics import fmax, fmin
from ecs_tiles.jit.kernel import kernel
from ecs_tiles.jit.types import (
    Flags,
    Int32s,
)
from ecs_tiles.physics.families import Kin
from ecs_tiles.render.baked_sheets import BakedSheets
from ecs_tiles.render.sheets import for_each_clip, read_sheet
from ecs_tiles.render.sprite_commands import LARGEST_SCALE, Art

UNUSED, WANTED = -1, -2


class SpriteCache:
    def __init__(self, entities: Entities, sheets: BakedSheets) -> None:
        self.sheets, self._releases = sheets, sheets.releases
        self.first_runs = np.zeros(0, np.int32)
        """Where each sheet starts in `sheets.runs`, or `UNUSED`. Indexed by a Sprite's `shared`."""
        self.reach = 0.0
        """No picture extends further than this from its unit's feet, in pixels."""
        self.has_effects = False
        """Whether any Sprite is turned or scaled."""
        self._largest = 0
        """The longest side of a frame among the `first_runs`."""
        self._playing = np.zeros(0, np.int32)
        self._entities, self._sprites = entities, entities.table(Sprite)
        self._records = Access(entities, Read[Sprite])
        self._preloaded: set[Hashable] = set()
        self._wanted = sheets.wanted[self] = set[Hashable]()
        self._new_sheets = Changes(self._sprites.shared.changes)
        self._changes = Changes(self._sprites.members, self._sprites.writes)

    def preload(self, sprite: Sprite) -> None:
        key = tuple(getattr(sprite, name) for name in self._sprites.shared.names)
        if key not in self.sheets.baked:
            self.sheets.add(key, read_sheet(sprite))
        self._preloaded.add(key)
        self._wanted.add(key)

    def forget(self) -> None:
        self.sheets.keep(())
        self._new_sheets.reset()

    def update(self) -> None:
        """After any change to Sprites, bake new sheets and find how far pictures reach."""
        sprites, sheets, entities = self._sprites, self.sheets, self._entities
        shared = sprites.shared
        if self._new_sheets.take() or self._releases != sheets.releases:
            self._wanted = sheets.wanted[self] = {*shared.values, *self._preloaded}
            sheets.release_unwanted()
            self._releases = sheets.releases
            self.first_runs = np.full(len(shared.values), UNUSED, np.int32)
            self._largest = 0
            self._changes.reset()
        if not self._changes.pending():
            return
        offset, scale, self.has_effects, any_wanted = survey(
            sprites.has[: entities.end], self._records(), self.first_runs
        )
        if any_wanted:
            self._bake_wanted()
        # A child may take on its parent's offset and scale, and a turned frame reaches further.
        growth = 1.25 * scale * scale if self.has_effects else 1
        self.reach = float(2 * offset + self._largest * growth + 2)
        self._changes.take()  # Only now: a sheet that could not be read is tried again.

    def _bake_wanted(self) -> None:
        sheets, shared = self.sheets, self._sprites.shared
        wanted = np.flatnonzero(self.first_runs == WANTED)
        self.first_runs[wanted] = UNUSED
        for index in wanted.tolist():
            if (key := shared.values[index]) not in sheets.baked:
                sprite = Sprite(**dict(zip(shared.names, key or (), strict=True)))
                sheets.add(key, read_sheet(sprite))
            self.first_runs[index] = sheets.baked[key].first_run
            self._largest = max(self._largest, *sheets.baked[key].sheet.frame)

    def art(self, kin: Kin | None) -> Art:
        entities = self._entities
        if entities.table(Clip).size:
            if len(self._playing) < entities.end:
                self._playing = np.zeros(len(entities.ids), np.int32)
            slots = players = entities.slots(Clip, Sprite)
            self._playing[slots] = for_each_clip(entities, self._clip_number, slots, players)
            if kin is not None:
                children = entities.slots(Attached, Sprite)
                slots = children[entities.table(Clip).has[kin["model"][children]]]
                players = kin["model"][slots]
                self._playing[slots] = for_each_clip(entities, self._clip_number, slots, players)
        return Art(self.first_runs, self.sheets.runs, self.sheets.cels, self._playing)

    def _clip_number(self, slot: int, player: int) -> int:
        """The index of a player's Clip among the clips of a slot's sheet, or -1."""
        names = list(self.sheets.baked[self._sprites.shared[slot]].sheet.clips)
        name = fold(self._entities.table(Clip).handles[player].name)
        return names.index(name) if name in names else -1


@kernel
def survey(
    has: Flags, sprites: Read[Sprite], first_runs: Int32s
) -> tuple[float, float, bool, bool]:
    """Mark the sheets that are newly in use as `WANTED`.

    Gives the largest offset and scale, whether any is turned or scaled, and whether any is wanted.
    """
    largest, scale, has_effects, any_wanted = 0.0, 1.0, False, False
    for slot in range(len(has)):
        if has[slot]:
            sprite = sprites[slot]
            if 0 <= sprite.shared < len(first_runs) and first_runs[sprite.shared] == UNUSED:
                first_runs[sprite.shared], any_wanted = WANTED, True
            offset = abs(sprite.offset_x) + abs(sprite.offset_y)
            largest, scale = fmax(largest, offset), fmax(scale, sprite.scale)
            has_effects |= sprite.aims | (sprite.angle != 0) | (sprite.scale != 1)
    return largest, fmin(scale, LARGEST_SCALE), has_effects, any_wanted
