"""MovementSystem: applies Velocity, and keeps every unit on the map and in the grid."""

import math
from typing import Any

import esper

from ecs_tiles.components import Facing
from ecs_tiles.kernel import kernel, step
from ecs_tiles.motion.placement import Placement, put
from ecs_tiles.motion.stepping import take_steps
from ecs_tiles.motion.units import EVERYWHERE, Units
from ecs_tiles.motion.walking import Walk, walk
from ecs_tiles.space.grid import Ground, clamp

UP, RIGHT, DOWN, LEFT = map(int, Facing)


class MovementSystem(esper.Processor):
    def __init__(self, placement: Placement) -> None:
        self._placement = placement

    def process(self, dt: float) -> None:
        if not 0 <= dt < math.inf:
            raise ValueError(f"A tick cannot last {dt} seconds.")
        placement = self._placement
        placement.settle()
        if faulty := move(placement.ground, placement.units(), placement.entities.end, float(dt)):
            placement.refuse(faulty)


@kernel
def move(ground: Ground, units: Units, end: int, dt: float) -> int:
    """Move every unit, lowest id first. Gives a row with a number that is not finite, or 0."""
    faulty = 0
    for row in range(end):
        if not units.has_position[row]:
            continue
        position, trail = units.position[row], units.trail[row]
        trail.from_x, trail.from_y = position.x, position.y
        trail.bump_x = trail.bump_y = 0
        if not units.has_velocity[row]:
            continue
        if not usable(units, row):
            faulty = row
            continue
        end_of_walk = walk_unit(ground, units, row, dt)
        trail.bump_x, trail.bump_y = end_of_walk.bump_x, end_of_walk.bump_y
        put(ground, units, row, end_of_walk.x, end_of_walk.y)
    return faulty


@step
def walk_unit(ground: Ground, units: Units, row: int, dt: float) -> Walk:
    position, velocity, body = units.position[row], units.velocity[row], units.body[row]
    crossing = units.crossing[body.shared] if units.has_body[row] else EVERYWHERE
    if units.has_tile_step[row]:
        blocks = units.has_body[row] and body.blocks
        end, heading_x, heading_y = take_steps(
            ground, units.tile_step[row], position, velocity, crossing, blocks, dt
        )
        face(units.direction[row], heading_x, heading_y)
        return end

    face(units.direction[row], velocity.x, velocity.y)
    x = clamp(ground.x, position.x + velocity.x * dt)
    y = clamp(ground.y, position.y + velocity.y * dt)
    return walk(ground, body, crossing, position, x, y) if units.has_body[row] else Walk(x, y, 0, 0)


@step
def face(direction: Any, x: float, y: float) -> None:
    """Turn along the faster axis. On a tie, keep a facing that still fits."""
    sideways, upright = RIGHT if x > 0 else LEFT, DOWN if y > 0 else UP
    if abs(y) > abs(x):
        direction.facing = upright
    elif abs(x) > abs(y) or (x != 0 and direction.facing != upright):
        direction.facing = sideways


@step
def usable(units: Units, row: int) -> bool:
    velocity, size = units.velocity[row], units.body[row]["size"]
    sized = not units.has_body[row] or (math.isfinite(size[0]) and math.isfinite(size[1]))
    return sized and math.isfinite(velocity.x) and math.isfinite(velocity.y)
