"""The tables that movement works on."""

import math
from typing import Any, NamedTuple

import numpy as np

from ecs_tiles.components import Body, Controlled, Direction, GridCell, Position, TileStep, Velocity
from ecs_tiles.ecs.access import Has, Read, Write
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.table import SideTable
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.types import record
from ecs_tiles.physics.ground import GridLink, Ground
from ecs_tiles.tilemap.axes import clamp

OUTLINE = -(2**30)
"""The bump of a unit that another's outline has stopped. `Blocker` says whose."""
FIRST, IN_TURN, LAST = range(3)
"""When a unit moves: with the crowd, in its turn after those, or among the outlines."""


class LastMove(SideTable):
    saved_as = "last_move"
    dtype = record(
        # Where the engine last put the unit. A Position that differs has been assigned to.
        ("x", np.float64),
        ("y", np.float64),
        # Where that move began, for drawing between ticks.
        ("from_x", np.float64),
        ("from_y", np.float64),
        # What stopped it on each axis: 0, a solid cell's index + 1, -(a held cell's + 1),
        # or OUTLINE.
        ("bump_x", np.int32),
        ("bump_y", np.int32),
    )


class Blocker(SideTable):
    """For each axis whose bump is OUTLINE, the entity that was in the way."""

    saved_as = "blocker"
    dtype = record(("x", np.int64), ("y", np.int64))


class Gait(SideTable):
    """For the walk clip, and for a Sprite that aims."""

    saved_as = "gait"
    dtype = record(
        ("began", np.float64),  # The clock's time as it set off.
        ("x", np.float64),  # The last Velocity that was not zero.
        ("y", np.float64),
        ("walking", np.bool_),
        ("has_stood", np.bool_),  # False for one that has walked ever since it was spawned.
    )


class Push(SideTable):
    """The velocity that pushes add in this tick."""

    dtype = record(("x", np.float64), ("y", np.float64))


class SweepCache(SideTable):
    """The step that a unit repeats while nothing changes: see `sweep_cache`."""

    dtype = record(
        ("speed_x", np.float64),
        ("speed_y", np.float64),
        ("until", np.int64),  # The last tick of movement for which it is valid.
        ("ahead_x", np.int32),  # The cells that it is heading for, and whether they were held.
        ("ahead_y", np.int32),
        ("held_x", np.bool_),
        ("held_y", np.bool_),
        ("free_x", np.bool_),  # Whether it moves along each axis, or is stopped.
        ("free_y", np.bool_),
        ("blocks", np.bool_),
        ("facing", np.uint8),
        ("wait", np.uint8),  # Ticks for which it must keep its Velocity before a step is cached.
        ("when", np.uint8),  # FIRST, unless it has been set aside for this tick.
    )


class Movers(NamedTuple):
    has_position: Has[Position]
    has_velocity: Has[Velocity]
    has_body: Has[Body]
    has_tile_step: Has[TileStep]
    has_controlled: Has[Controlled]
    position: Write[Position]
    velocity: Read[Velocity]
    body: Read[Body]
    tile_step: Write[TileStep]
    direction: Write[Direction]
    grid_cell: Write[GridCell]
    link: Write[GridLink]
    last_move: Write[LastMove]
    sweep: Write[SweepCache]
    gait: Write[Gait]
    push: Write[Push]


@inline
def velocity_of(units: Any, slot: Any) -> tuple[float, float]:
    velocity = units.velocity[slot]
    return (velocity.x, velocity.y) if units.has_velocity[slot] else (0.0, 0.0)


@inline
def note_gait(units: Movers, slot: Any, time: float) -> None:
    speed_x, speed_y = velocity_of(units, slot)
    stepping = units.has_tile_step[slot] and units.tile_step[slot].col >= 0
    gait, walking = units.gait[slot], speed_x != 0 or speed_y != 0 or stepping
    gait.began = gait.began if gait.walking or not walking else time
    gait.walking, gait.has_stood = walking, gait.has_stood or not walking
    note_heading(gait, speed_x, speed_y)


@inline
def note_heading(gait: Any, speed_x: float, speed_y: float) -> None:
    if speed_x != 0 or speed_y != 0:
        gait.x, gait.y = speed_x, speed_y


@inline
def set_aside(units: Movers, slot: Any, when: int) -> None:
    units.sweep[slot].when, units.sweep[slot].until = max(units.sweep[slot].when, when), 0


@inline
def is_valid(ground: Ground, units: Movers, slot: Any) -> bool:
    """Whether a unit is on the map, and all its numbers are finite."""
    at, size = units.position[slot], units.body[slot]["size"]
    speed_x, speed_y = velocity_of(units, slot)
    on_map = (clamp(ground.x, at.x) == at.x) & (clamp(ground.y, at.y) == at.y)
    sized = (not units.has_body[slot]) | (math.isfinite(size[0]) & math.isfinite(size[1]))
    return bool(on_map & sized & math.isfinite(speed_x) & math.isfinite(speed_y))


def not_finite(entities: Entities, slot: int) -> ValueError:
    """The error for a slot in which a kernel met a number that it cannot use."""
    handles = (entities.table(kind).handles[slot] for kind in (Position, Velocity, Body))
    parts = ", ".join(map(str, filter(None, handles)))
    return ValueError(f"Entity {entities.ids[slot]} has a number that is not finite: {parts}.")
