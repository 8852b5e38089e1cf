"""Outlines: a Body as other units meet it. Each is a box with rounded corners, or with sharp ones.

It is all that lies within `radius` of an inner box, its *core*. Two outlines overlap when the
centre of one is inside the outline that has the sum of their cores and radii.
"""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np

from ecs_tiles.components import Shape
from ecs_tiles.jit.intrinsics import fmax, fmin
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.types import ArrayOf, Records, record
from ecs_tiles.physics.boxes import CONTACT, Extent, extents
from ecs_tiles.physics.ground import NOWHERE, Ground
from ecs_tiles.physics.sweeps import no_further_back

CELL, ROUND = int(Shape.CELL), int(Shape.ROUND)

OBSTACLE = record(
    ("slot", np.int64),
    ("centre", np.float64, (2,)),
    ("core", np.float64, (2,)),
    ("radius", np.float64),
)
"""Another unit, as the area that the Position of a unit on the move must stay out of."""
Obstacles = Annotated[Records, ArrayOf(OBSTACLE)]


class Outline(NamedTuple):
    core_x: float
    core_y: float
    """Half the core's width and height."""
    radius: float


@inline
def blocks(units: Any, slot: Any) -> bool:
    return bool(units.has_body[slot] & units.body[slot].blocks)


@inline
def holds_cells(units: Any, slot: Any) -> bool:
    return blocks(units, slot) & bool(units.body[slot]["shape"] == CELL)


@inline
def meet_by_outlines(units: Any, slot: Any, other: Any) -> bool:
    both_hold = holds_cells(units, slot) & holds_cells(units, other)
    return blocks(units, slot) & blocks(units, other) & (not both_hold)


@inline
def gives_way(units: Any, slot: Any) -> bool:
    """Whether a blocking Body can be shoved. One that moves tile by tile cannot."""
    return bool(units.body[slot].mass > 0 and not units.has_tile_step[slot])


@inline
def outline_of(ground: Ground, units: Any, slot: Any) -> Outline:
    x, y = extents(ground, units, slot, 0.0, 0.0)
    is_round = units.has_body[slot] & (units.body[slot]["shape"] == ROUND)
    radius = fmin(x.half, y.half) if is_round else 0.0
    return Outline(x.half - radius, y.half - radius, radius)


@inline
def combined(a: Any, b: Any) -> Outline:
    return Outline(a.core_x + b.core_x, a.core_y + b.core_y, a.radius + b.radius)


@inline
def penetration(pair: Outline, dx: float, dy: float) -> tuple[float, float, float]:
    """How deep a point is in an outline, and the direction of the shortest way out.

    `dx` and `dy` are from its centre. Outside, the depth is minus the distance.
    """
    out_x, out_y = abs(dx) - pair.core_x, abs(dy) - pair.core_y
    if out_x > 0 and out_y > 0:
        distance = math.sqrt(out_x * out_x + out_y * out_y)
        scale = 1 / fmax(distance, 1e-100)
        return (
            pair.radius - distance,
            math.copysign(out_x * scale, dx),
            math.copysign(out_y * scale, dy),
        )
    if out_x > out_y:
        return pair.radius - out_x, math.copysign(1.0, dx), 0.0
    return pair.radius - out_y, 0.0, math.copysign(1.0, dy)


@inline
def set_obstacle(obstacle: Any, slot: int, pair: Outline, x: float, y: float, mover: Any) -> None:
    """If the mover is inside it already, it shrinks to let that move along it and out."""
    depth = fmax(penetration(pair, mover.x - x, mover.y - y)[0], 0.0)
    obstacle.slot, obstacle.radius = slot, fmax(pair.radius - depth, 0.0)
    obstacle.centre[0], obstacle.centre[1] = x, y
    depth = fmax(depth - pair.radius, 0.0)
    obstacle.core[0], obstacle.core[1] = pair.core_x - depth, pair.core_y - depth


@inline
def sweep_obstacles(
    others: Obstacles, along: Extent, across: Extent, target: float
) -> tuple[float, int]:
    """How near `target` a unit gets, and the index of the obstacle that stops it, or NOWHERE."""
    side, axis, hit = 1 if target > along.position else -1, along.axis.number, NOWHERE
    for index in range(len(others)):
        other = others[index]
        aside = abs(across.position - other.centre[1 - axis]) - other.core[1 - axis]
        if aside < other.radius - CONTACT and (other.centre[axis] - along.position) * side > 0:
            bulge = math.sqrt(other.radius * other.radius - fmax(aside, 0.0) * fmax(aside, 0.0))
            stop = no_further_back(
                along, other.centre[axis] - side * (other.core[axis] + bulge), side
            )
            wins_tie = stop == target and hit != NOWHERE and other.slot < others[hit].slot
            if stop * side < target * side or wins_tie:
                target, hit = stop, index
    return target, hit
