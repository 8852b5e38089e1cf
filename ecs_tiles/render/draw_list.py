"""The draw list: the commands of the scenery and of the units in view."""

from typing import NamedTuple

import numpy as np

from ecs_tiles.ecs.system import Resources
from ecs_tiles.jit.types import Records, Slots
from ecs_tiles.physics.families import KIN, Families
from ecs_tiles.physics.nearby import Nearby, Region
from ecs_tiles.physics.placement import Placement
from ecs_tiles.render.draw_commands import DRAW_COMMAND
from ecs_tiles.render.playback import Actors
from ecs_tiles.render.sprite_cache import SpriteCache
from ecs_tiles.render.sprite_commands import Effects, Listing, Places, View, list_sprites
from ecs_tiles.render.turning import POSE, Turning

GRID_FROM = 20_000
"""With fewer units than this, culling each is quicker than asking the grid."""
LONGEST_STEP = 256
"""Between ticks, a unit whose step ends more than this many pixels out of view may be culled."""
NO_KIN = np.zeros(0, KIN)


class Listed(NamedTuple):
    commands: Records
    turning: Turning | None
    owners: Slots
    """For each command after the scenery's, its unit's slot."""


class DrawList:
    """Its buffers are used again by the next call."""

    def __init__(self, resources: Resources) -> None:
        self._placement, self._families = resources[Placement], resources[Families]
        self._places, self._actors = resources.getter(Places), resources.getter(Actors)
        self._entities, self._nearby = self._placement.entities, Nearby(self._placement)
        self._commands, self._poses = np.zeros(0, DRAW_COMMAND), np.zeros(0, POSE)
        self._candidates = self._owners = np.zeros(0, np.int64)

    def list(self, view: View, sprites: SpriteCache, scenery: Records) -> Listed:
        """The scenery's commands, and then the units' by id, with each family's together."""
        end, first = self._entities.end, len(scenery)
        if len(self._commands) < first + end:
            room = 2 * (first + end)
            self._commands, self._poses = np.zeros(room, DRAW_COMMAND), np.zeros(room, POSE)
            self._candidates, self._owners = np.zeros((2, room), np.int64)
        if first:  # Records are copied much faster as bytes.
            self._commands[:first].view(np.uint8)[:] = scenery.view(np.uint8)
        kin = self._families.kin() if self._families.table.size else None
        effects, turning = None, None
        if kin is not None or sprites.has_effects:
            effects = Effects(NO_KIN if kin is None else kin, self._poses[first:])
            turning = Turning(self._poses, sprites.sheets.releases) if sprites.has_effects else None
        out = Listing(self._candidates[:end], self._commands[first:], self._owners)
        units = self._places(), self._actors(), sprites.art(kin)
        count = first + list_sprites(view, *units, effects, out, self._ask_grid(view))
        return Listed(self._commands[:count], turning, self._owners)

    def _ask_grid(self, view: View) -> int:
        """List and count the slots near the view, or give -1 if the grid is slower or stale."""
        if self._entities.end < GRID_FROM or not self._placement.is_settled():
            return -1
        reach = view.reach + LONGEST_STEP * (view.alpha < 1)
        right, bottom = view.left + view.width + reach, view.top + view.height + reach
        region = Region(view.left - reach, view.top - reach, right, bottom)
        map_width, map_height = self._placement.tiles.pixel_size
        if (right - region.left) * (bottom - region.top) > map_width * map_height / 16:
            return -1
        slots = self._nearby.slots_within(region, ())
        self._candidates[: len(slots)] = slots
        return len(slots)
