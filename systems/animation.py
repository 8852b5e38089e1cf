"""AnimationSystem: times Clips. Idle and walk need no work: they are worked out when drawn."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from ecs_tiles.components import Clip, Direction, Facing, Sprite
from ecs_tiles.ecs.access import Has, Read, Write
from ecs_tiles.ecs.dispatch import Events
from ecs_tiles.ecs.system import BuiltInSystem, Resources
from ecs_tiles.errors import hint
from ecs_tiles.events import ClipEnded
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.sheet_data import ROUNDING, Sheet
from ecs_tiles.render.sheets import for_each_clip, read_sheet


class Animated(NamedTuple):
    clip: Write[Clip]
    sprite: Read[Sprite]
    has_direction: Has[Direction]
    direction: Read[Direction]


class AnimationSystem(BuiltInSystem):
    _runs_for = Clip

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._clips, self._sprites = self._entities.table(Clip), self._entities.table(Sprite)
        self._sheets: dict[Hashable, Sheet] = {}
        self._entities.hooks.map_changed.append(self.reload)

    def _run(self, dt: float, units: Animated, events: Events) -> None:
        entities, clips = self._entities, units.clip
        slots, lengths = for_each_clip(entities, self._lengths)
        facing = np.where(units.has_direction[slots], units.direction["facing"][slots], Facing.DOWN)
        seconds, frames = lengths.reshape(-1, len(Facing), 2)[np.arange(len(slots)), facing % 4].T
        clips["elapsed"][slots] += dt
        with np.errstate(all="ignore"):
            played = clips["elapsed"][slots] + ROUNDING
            by_fps = played * units.sprite["fps"][slots] >= frames
        ended = slots[np.where(seconds > 0, played >= seconds, by_fps) & ~clips["loop"][slots]]
        for entity, clip in [
            (int(entities.ids[slot]), self._clips.handles[slot]) for slot in ended
        ]:
            if entities.find(entity, Clip) is clip:  # An earlier handler may have replaced it.
                events.emit(ClipEnded(entity, entities.remove(entity, Clip).name))

    def reload(self) -> None:
        """Read every sheet's timings again when they are next needed."""
        self._sheets.clear()

    def _lengths(self, slot: int) -> list[tuple[float, int]]:
        """For each facing, a slot's clip as (seconds, frames). Seconds are 0 if `fps` times it."""
        shared = self._sprites.shared
        if (key := shared[slot]) not in self._sheets:
            known = self._sheets.keys() & set(shared.values)
            self._sheets = {other: self._sheets[other] for other in known}
            self._sheets[key] = read_sheet(self._sprites.handles[slot]).sheet
        clips, name = self._sheets[key].clips, self._clips.handles[slot].name
        if fold(name) not in clips:
            entity = int(self._entities.ids[slot])
            self._entities.remove(entity, Clip)
            raise ValueError(f'Entity {entity} has no clip "{name}".{hint(name, clips)}')
        return [(sum(run.durations), len(run.cuts)) for run in clips[fold(name)]]
