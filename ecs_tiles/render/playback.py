"""Playback: how far a unit has got through the clip that it shows."""

from typing import Any, NamedTuple

import numpy as np

from ecs_tiles.components import Clip, Controlled, Direction, Facing, Sprite, TileStep, Velocity
from ecs_tiles.ecs.access import Has, Ids, Read
from ecs_tiles.formats.sheet_data import ROUNDING
from ecs_tiles.jit.intrinsics import fmax, fmin, i64
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.types import Records
from ecs_tiles.physics.movers import Gait

DOWN, FACINGS = int(Facing.DOWN), len(Facing)
IDLE, WALK = 0, 1
IN_STEP, DRIFTING = 0.5, 2.0
"""The seconds for which walkers keep in step, and those in which they then drift apart."""


class Actors(NamedTuple):
    ids: Ids
    has_sprite: Has[Sprite]
    has_velocity: Has[Velocity]
    has_direction: Has[Direction]
    has_clip: Has[Clip]
    has_tile_step: Has[TileStep]
    has_controlled: Has[Controlled]
    sprite: Read[Sprite]
    velocity: Read[Velocity]
    direction: Read[Direction]
    clip: Read[Clip]
    tile_step: Read[TileStep]
    gait: Read[Gait]


@inline
def is_walking(units: Actors, slot: int) -> bool:
    velocity = units.velocity[slot]
    if units.has_velocity[slot] and (velocity.x != 0 or velocity.y != 0):
        return True
    return bool(units.has_tile_step[slot] and units.tile_step[slot].col >= 0)


@inline
def facing_of(units: Actors, slot: int) -> int:
    return i64(units.direction[slot].facing % FACINGS if units.has_direction[slot] else DOWN)


@inline
def idle_phase(units: Actors, slot: int, time: float) -> tuple[float, float]:
    """A phase is the seconds for which a clip has played, and the share of it that was skipped."""
    return time, _spread(units.ids[slot])


@inline
def walk_phase(units: Actors, slot: int, time: float, first_stride: float) -> tuple[float, float]:
    """A walk begins on its first stride. Those who set off together then drift out of step."""
    gait, head_start = units.gait[slot], first_stride
    seconds = time - gait.began if gait.walking else 0.0
    drift = fmin(fmax(seconds - IN_STEP, 0.0) / DRIFTING, 1.0) if gait.has_stood else 1.0
    if not units.has_controlled[slot]:
        head_start += (1 - head_start) * drift * _spread(units.ids[slot] - 1)
    return seconds, head_start


@inline
def _spread(entity: int) -> float:
    """From 0 to 1. Steps of the golden ratio spread any run of ids evenly."""
    return float(entity * 40503 & 0xFFFF) / 0x10000


@inline
def progress(run: Any, phase: tuple[float, float], fps: float) -> tuple[float, float]:
    """How much of a run has played, and its length: in seconds, or in frames if `fps` times it."""
    length = run["seconds"] if run["seconds"] else run["count"] * 1.0
    rate = 1.0 if run["seconds"] else float(fps)
    played = (float(phase[0]) + ROUNDING) * rate + float(phase[1] * length)
    return played if 0 <= played < 1e15 else 0.0, length


@inline
def cel_at(run: Any, cels: Records, phase: tuple[float, float], fps: float, loop: bool) -> int:
    """Which of a run's cels shows, from 0."""
    played, length = progress(run, phase, fps)
    if loop:
        played -= np.floor(played / length) * length
    index, last = 0, run["count"] - 1
    if not run["seconds"]:
        return max(min(i64(played), last), 0)
    while index < last and played >= cels[run["first"] + index]["end"]:
        index += 1
    return index
