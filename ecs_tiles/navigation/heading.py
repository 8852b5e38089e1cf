"""Setting a Velocity that takes a unit to a point, and never past it."""

import math
from typing import NamedTuple

from ecs_tiles.components import Body, Course, Position, Steered, TileStep, Velocity
from ecs_tiles.ecs.access import Has, Ids, Read, Write
from ecs_tiles.jit.kernel import inline
from ecs_tiles.physics.ground import Ground, crossing_of, on_map, stops
from ecs_tiles.physics.movers import LastMove
from ecs_tiles.tilemap.axes import clamp, tile_under

NEAR = 1e-7
"""Points fewer pixels apart than this are the same point."""


class Walkers(NamedTuple):
    """The tables that steering works on."""

    ids: Ids
    has_body: Has[Body]
    has_tile_step: Has[TileStep]
    position: Read[Position]
    body: Read[Body]
    tile_step: Read[TileStep]
    last_move: Read[LastMove]
    velocity: Write[Velocity]
    steered: Write[Steered]
    course: Write[Course]


class Stance(NamedTuple):
    """A unit as it stands at the start of a tick."""

    x: float
    y: float
    col: int
    row: int
    """Where its path starts: the cell under its feet, or the one that it is stepping to."""
    feet: int
    """The index of the cell under its feet."""
    crossing: int
    blocks: bool
    tiled: bool
    """Whether it moves tile by tile."""
    pace: float
    """The speed of the tile step under way, or 0."""
    bumped: bool


@inline
def stance(ground: Ground, walkers: Walkers, unit: int) -> Stance:
    position, body, last = walkers.position[unit], walkers.body[unit], walkers.last_move[unit]
    x, y = clamp(ground.x, position.x), clamp(ground.y, position.y)
    col, row = tile_under(ground.x, x), tile_under(ground.y, y)
    feet, pace = row * ground.y.stride + col, 0.0
    tiled, has_body = walkers.has_tile_step[unit], walkers.has_body[unit]
    if tiled:
        under_way = walkers.tile_step[unit]
        if on_map(ground, under_way.col, under_way.row) and under_way.speed > 0:
            col, row, pace = under_way.col, under_way.row, under_way.speed
    crossing = crossing_of(ground, walkers, unit)
    bumped = (last.bump_x | last.bump_y) != 0
    return Stance(x, y, col, row, feet, crossing, has_body & body.blocks, tiled, pace, bumped)


@inline
def is_open(ground: Ground, me: Stance, col: int, row: int) -> bool:
    return on_map(ground, col, row) and not stops(ground, row * ground.y.stride + col, me.crossing)


@inline
def is_taken(ground: Ground, me: Stance, col: int, row: int) -> bool:
    """Whether another unit keeps this one out of a cell, which must be on the map."""
    cell = row * ground.y.stride + col
    return bool(me.blocks & (ground.held[cell] > (cell == me.feet)))


@inline
def head_for(
    ground: Ground, me: Stance, x: float, y: float, speed: float, dt: float
) -> tuple[float, float]:
    """The Velocity toward a Position. With TileStep, that must be in the unit's row or column."""
    dx, dy = x - me.x, y - me.y
    lead_in = 0.0
    if me.tiled:
        # The Velocity applies once the unit is on its cell, for the rest of the tick.
        own_x, own_y = me.col * ground.x.tile, me.row * ground.y.tile
        lead_in = abs(own_x - me.x) + abs(own_y - me.y)
        dx = x - own_x
        dy = y - own_y if dx == 0 else 0.0
        if me.pace > 0:
            dt, lead_in = max(dt - lead_in / me.pace, dt * NEAR), 0.0
        elif dx == 0 and dy == 0:
            dx, lead_in = lead_in, 0.0
    elif abs(abs(dx) - abs(dy)) < NEAR:  # Rounding must not flip its facing on a diagonal.
        dy = math.copysign(dx, dy)
    distance = math.sqrt(dx * dx + dy * dy)
    if not (distance > NEAR and speed > 0 and dt > 0):
        return 0.0, 0.0
    speed = min(speed, (distance + lead_in) / dt)
    return dx / distance * speed, dy / distance * speed


@inline
def drive(walkers: Walkers, unit: int, x: float, y: float) -> None:
    velocity, steered = walkers.velocity[unit], walkers.steered[unit]
    velocity.x = steered.x = x
    velocity.y = steered.y = y
    steered.sleep = 0.0
