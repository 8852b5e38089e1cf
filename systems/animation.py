"""AnimationSystem: times Clips, and emits the events of clips. Frames are picked when drawn."""

from collections.abc import Iterator

import numpy as np

from ecs_tiles.components import Clip, Facing, Sprite
from ecs_tiles.ecs.access import Write
from ecs_tiles.ecs.clock import Clock
from ecs_tiles.ecs.dispatch import Events
from ecs_tiles.ecs.system import BuiltInSystem, Resources
from ecs_tiles.errors import hint
from ecs_tiles.events import ClipEnded, ClipEvent
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.sheet_data import ROUNDING
from ecs_tiles.jit.types import Records, Slots
from ecs_tiles.render.clip_events import CHOSEN, Timed
from ecs_tiles.render.playback import IDLE, WALK, Actors
from ecs_tiles.render.sheet_cache import SheetCache
from ecs_tiles.render.sheets import for_each_clip


class AnimationSystem(BuiltInSystem):
    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._clips, self._sprites = self._entities.table(Clip), self._entities.table(Sprite)
        self._events, self._clock = resources[Events], resources[Clock]
        self._sheets = resources[SheetCache]

    def _has_work(self) -> bool:
        return self._clips.size > 0 or ClipEvent in self._events.handlers

    def _run(self, dt: float, units: Actors, clips: Write[Clip]) -> None:
        entities = self._entities
        slots = entities.slots(Clip, Sprite)
        ended = self._advance(units, clips, slots, dt) if len(slots) else slots
        endings = [(int(entities.ids[slot]), self._clips.handles[slot]) for slot in ended]
        for *_, event in sorted(self._passed(units, clips, dt), key=lambda timed: timed[:2]):
            if entities.exists(event.entity):
                self._events.emit(event)
        for entity, clip in endings:
            if entities.find(entity, Clip) is clip:  # An earlier handler may have replaced it.
                self._events.emit(ClipEnded(entity, entities.remove(entity, Clip).name))

    def reload(self) -> None:
        """Read every sheet's timings again when they are next needed."""
        self._sheets.clear()

    def _advance(self, units: Actors, clips: Records, slots: Slots, dt: float) -> Slots:
        """Gives those whose Clips have ended."""
        lengths = for_each_clip(self._entities, self._lengths, slots, slots)
        facing = np.where(units.has_direction[slots], units.direction["facing"][slots], Facing.DOWN)
        seconds, frames = lengths[np.arange(len(slots)), facing % len(Facing)].T
        clips["elapsed"][slots] += dt
        with np.errstate(all="ignore"):
            played = clips["elapsed"][slots] + ROUNDING
            by_fps = played * units.sprite["fps"][slots] >= frames
        is_over = np.where(seconds > 0, played >= seconds, by_fps)
        return slots.compress(is_over & ~clips["loop"][slots])

    def _passed(self, units: Actors, clips: Records, dt: float) -> Iterator[Timed]:
        is_heard, shared = ClipEvent in self._events.handlers, self._sprites.shared
        slots = self._entities.slots(Sprite) if is_heard else self._entities.slots(Clip, Sprite)
        sheets, place = units.sprite["shared"][slots], shared.names.index("clips")
        for index in np.flatnonzero(np.bincount(sheets)).tolist():
            if not any(clip.events for clip in (shared.values[index] or ())[place].values()):
                continue
            own = slots[sheets == index]
            timings, free = self._sheets[own[0]][1], own[~units.has_clip[own]]
            groups = [(name, role, free) for name, role in (("idle", IDLE), ("walk", WALK))]
            names = clips["shared"][playing := own[units.has_clip[own]]]
            for name in np.unique(names).tolist():
                group = playing[names == name]
                groups.append((fold(self._clips.handles[group[0]].name), CHOSEN, group))
            for name, role, group in groups:
                if name in timings and len(group):
                    yield from timings[name].passed(units, clips, group, role, self._clock.time, dt)

    def _lengths(self, slot: int, _: int) -> list[tuple[float, int]]:
        """For each facing, a slot's clip as (seconds, frames). Seconds are 0 if `fps` times it."""
        clips, name = self._sheets[slot][0].clips, self._clips.handles[slot].name
        if fold(name) not in clips:
            entity = int(self._entities.ids[slot])
            self._entities.remove(entity, Clip)
            raise ValueError(f'Entity {entity} has no clip "{name}".{hint(name, clips)}')
        return [(sum(run.durations), len(run.cuts)) for run in clips[fold(name)]]
