"""The arrays that movement works on, as one bundle for kernels."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.ecs.table import Flags, Records
from ecs_tiles.jit.kernel import inline, record
from ecs_tiles.physics.ground import Ground, clamp

TRAIL = record(
    # Where the engine last put the unit. A Position that differs has been assigned to.
    ("x", np.float64),
    ("y", np.float64),
    # Where its last step began, for drawing between ticks.
    ("from_x", np.float64),
    ("from_y", np.float64),
    # What stopped that step on each axis: 0, a solid cell's index + 1, or -(a held cell's + 1).
    ("bump_x", np.int32),
    ("bump_y", np.int32),
)

PLAN = record(
    # How a unit goes on while nothing changes: see `coasting`.
    ("speed_x", np.float64),
    ("speed_y", np.float64),
    ("until", np.int64),  # The last tick of movement for which it holds.
    ("ahead_x", np.int32),  # The cells that it is heading for, and whether they were held.
    ("ahead_y", np.int32),
    ("held_x", np.bool_),
    ("held_y", np.bool_),
    ("free_x", np.bool_),  # Whether it moves along each axis, or is pinned.
    ("free_y", np.bool_),
    ("blocks", np.bool_),
    ("facing", np.uint8),
)

EVERYWHERE = -1
"""The crossing mask of a unit without a Body."""


class Units(NamedTuple):
    """Every array but `crossing` goes by storage row."""

    has_position: Flags
    has_velocity: Flags
    has_body: Flags
    has_tile_step: Flags
    position: Records
    velocity: Records
    body: Records
    tile_step: Records
    direction: Records
    grid_cell: Records
    link: Records
    trail: Records
    plan: Records
    crossing: NDArray[np.int64]
    """By a Body's `shared`: what it can cross, as `TileMap.crossing` gives it."""


@inline
def crossing_of(units: Units, row: Any) -> int:
    return int(units.crossing[units.body[row].shared]) if units.has_body[row] else EVERYWHERE


@inline
def velocity_of(units: Units, row: Any) -> tuple[float, float]:
    velocity = units.velocity[row]
    return (velocity.x, velocity.y) if units.has_velocity[row] else (0.0, 0.0)


@inline
def is_sound(ground: Ground, units: Units, row: Any) -> bool:
    """Whether a unit is on the map, and all its numbers are finite."""
    at, size = units.position[row], units.body[row]["size"]
    speed_x, speed_y = velocity_of(units, row)
    on_map = (clamp(ground.x, at.x) == at.x) & (clamp(ground.y, at.y) == at.y)
    sized = (not units.has_body[row]) | (math.isfinite(size[0]) & math.isfinite(size[1]))
    return bool(on_map & sized & math.isfinite(speed_x) & math.isfinite(speed_y))
