"""Finding the clips' named frames that have begun in a tick."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ecs_tiles.components import Clip
from ecs_tiles.ecs.access import Write
from ecs_tiles.events import ClipEvent
from ecs_tiles.formats.sheet_data import Run, Sheet
from ecs_tiles.jit.kernel import inline, kernel_for
from ecs_tiles.jit.types import Floats2D, Slots
from ecs_tiles.render.baked_sheets import RUN, Runs
from ecs_tiles.render.playback import (
    IDLE,
    WALK,
    Actors,
    facing_of,
    idle_phase,
    is_walking,
    progress,
    walk_phase,
)

CLIP_EVENTS = "clip_events"
"""The feature that this kernel is for."""
CHOSEN = -1
"""Beside IDLE and WALK: the clip that a Clip names."""
JUST_BEFORE = 1e-4
"""Seconds. A clip is taken to come from so far before its start, so that its first frame begins."""
MOST_LAPS = 100
"""The most times that one unit's event is emitted in one tick."""

Timed = tuple[int, float, ClipEvent]
"""An entity, a time in laps of the clip, and the event. Events are sorted by the first two."""


class ClipTiming:
    """One clip's length and events, for each facing."""

    def __init__(self, sheet: Sheet, name: str) -> None:
        self.name, runs = name, sheet.clips[name]
        self.events = list(sheet.events[name])
        self.runs = np.array([(0, 0, 0, len(run.cuts), sum(run.durations)) for run in runs], RUN)
        frames = [*sheet.events[name].values()]
        shares = []
        for run, idle in zip(runs, sheet.clips["idle"], strict=True):
            first_stride = int(run.cuts[0] == idle.cuts[0])  # It skips a frame that is standing.
            shares.append([_share(run, frame) for frame in (first_stride, *frames)])
        self.shares = np.array(shares)
        """How far through the clip a walk's first stride begins, and then each event's frame."""

    def passed(
        self, units: Actors, clips: Any, slots: Slots, role: int, time: float, dt: float
    ) -> Iterator[Timed]:
        """For units that have this clip as their `role`. It notes how far each Clip has got."""
        laps = np.empty((len(slots), 3))
        count_laps(units, clips, slots, role, self.runs, self.shares, time, dt, laps)
        shares = self.shares[laps[:, 2].astype(np.int64), 1:]
        first, last = np.floor(laps[:, :1] - shares) + 1, np.floor(laps[:, 1:2] - shares)
        for index, number in np.argwhere(last >= first).tolist():
            entity, end = units.ids.item(slots[index]), int(last[index, number]) + 1
            for lap in range(max(int(first[index, number]), end - MOST_LAPS), end):
                event = ClipEvent(entity, self.name, self.events[number])
                yield entity, lap + shares[index, number], event


def _share(run: Run, frame: int) -> float:
    seconds = run.durations
    return sum(seconds[:frame]) / sum(seconds) if seconds else frame / len(run.cuts)


@kernel_for(CLIP_EVENTS)
def count_laps(
    units: Actors,
    clips: Write[Clip],
    slots: Slots,
    role: int,
    runs: Runs,
    shares: Floats2D,
    time: float,
    dt: float,
    laps: Floats2D,
) -> None:
    """For each: the lengths of the clip that it had played a tick ago, and now; and its facing."""
    for index in range(len(slots)):
        slot, before, now = slots[index], 0.0, 0.0
        facing, fps, clip = facing_of(units, slot), units.sprite[slot].fps, clips[slot]
        run, walks = runs[facing], is_walking(units, slot)
        if role == CHOSEN:
            now = _laps(run, (clip.elapsed, 0.0), fps)
            now = now if clip.loop else min(now, 1 - 1e-9)
            if not clip.loop and clip.elapsed > 1.5 * dt:  # A lower fps must not repeat an event.
                now = max(now, clip.laps)
            goes_on = 0 <= clip.laps <= now
            before = clip.laps if goes_on else _just_before(run, (clip.elapsed - dt, 0.0), fps)
            clip.laps = now
        elif role == WALK and walks and units.gait[slot].walking:
            phase = walk_phase(units, slot, time - dt, shares[facing, 0])
            before = _laps(run, phase, fps) if phase[0] > dt / 2 else _just_before(run, phase, fps)
            now = _laps(run, walk_phase(units, slot, time, shares[facing, 0]), fps)
        elif role == IDLE and not walks:
            before = _laps(run, idle_phase(units, slot, time - dt), fps)
            now = _laps(run, idle_phase(units, slot, time), fps)
        laps[index, 0], laps[index, 1], laps[index, 2] = before, now, facing


@inline
def _laps(run: Any, phase: tuple[float, float], fps: float) -> float:
    played, length = progress(run, phase, fps)
    return played / length


@inline
def _just_before(run: Any, phase: tuple[float, float], fps: float) -> float:
    tiny = _laps(run, (JUST_BEFORE, 0.0), fps) + 1e-12
    return _laps(run, phase, fps) - tiny
