"""Setting a Velocity that takes a unit to a point, and never past it."""

import math
from typing import NamedTuple

from ecs_tiles.components import Body, Controlled, Course, Position, Steered, TileStep, Velocity
from ecs_tiles.ecs.access import Has, Ids, Read, Write
from ecs_tiles.jit.kernel import inline
from ecs_tiles.navigation.clearance import Walker
from ecs_tiles.navigation.fixtures import BY_CELLS, BY_OUTLINE, NOBODY
from ecs_tiles.physics.boxes import Extent, at_node, extents, is_large, nearest_node
from ecs_tiles.physics.ground import GridLink, Ground, crossing_of, on_map
from ecs_tiles.physics.movers import Blocker, LastMove
from ecs_tiles.physics.outlines import blocks, holds_cells
from ecs_tiles.tilemap.axes import clamp

NEAR = 1e-7
"""Points fewer pixels apart than this are the same point."""


class Walkers(NamedTuple):
    """The tables that steering works on."""

    ids: Ids
    has_body: Has[Body]
    has_tile_step: Has[TileStep]
    has_course: Has[Course]
    has_controlled: Has[Controlled]
    position: Read[Position]
    body: Read[Body]
    tile_step: Read[TileStep]
    link: Read[GridLink]
    last_move: Read[LastMove]
    blocker: Read[Blocker]
    velocity: Write[Velocity]
    steered: Write[Steered]
    course: Write[Course]


class Agent(NamedTuple):
    """A unit as steering sees it at the start of a tick."""

    x: float
    y: float
    box_x: Extent
    box_y: Extent
    """Its box at the start of its path: at its Position or, with TileStep, on its node."""
    col: int
    row: int
    """The nearest node, or the one that it is stepping to."""
    walker: Walker
    tiled: bool
    """Whether it moves tile by tile."""
    pace: float
    """The speed of the tile step under way, or 0."""
    bumped: bool


@inline
def agent_of(ground: Ground, walkers: Walkers, unit: int, target: int) -> Agent:
    position, last = walkers.position[unit], walkers.last_move[unit]
    x, y = clamp(ground.x, position.x), clamp(ground.y, position.y)
    box_x, box_y = extents(ground, walkers, unit, x, y)
    col, row = nearest_node(box_x), nearest_node(box_y)
    pace, tiled = 0.0, walkers.has_tile_step[unit]
    if tiled:
        under_way = walkers.tile_step[unit]
        if on_map(ground, under_way.col, under_way.row) and under_way.speed > 0:
            col, row, pace = under_way.col, under_way.row, under_way.speed
        box_x, box_y = at_node(box_x, col), at_node(box_y, row)
    meets = BY_OUTLINE if blocks(walkers, unit) else NOBODY
    meets = BY_CELLS if holds_cells(walkers, unit) else meets
    walker = Walker(crossing_of(ground, walkers, unit), meets, unit, target)
    bumped = (last.bump_x | last.bump_y) != 0
    return Agent(x, y, box_x, box_y, col, row, walker, tiled, pace, bumped)


@inline
def point_of(me: Agent, col: int, row: int) -> tuple[float, float]:
    """The Position of one of a unit's nodes."""
    return at_node(me.box_x, col).position, at_node(me.box_y, row).position


@inline
def is_bulky(me: Agent) -> bool:
    """Whether a unit is larger than a tile, either way."""
    return is_large(me.box_x) or is_large(me.box_y)


@inline
def step_code(across: int, down: int) -> int:
    """A step to a neighbouring node as four bits of `Course.steps`. It is never 0."""
    return (across + 2) | (down + 2) << 2


@inline
def first_step(steps: int) -> tuple[int, int]:
    """The reverse of `step_code`, for the first of a `Course.steps`."""
    return (steps & 3) - 2, (steps >> 2 & 3) - 2


@inline
def head_for(me: Agent, x: float, y: float, speed: float, dt: float) -> tuple[float, float]:
    """The Velocity toward a Position. With TileStep, that must be in the unit's row or column."""
    dx, dy = x - me.x, y - me.y
    lead_in = 0.0
    if me.tiled:
        # The Velocity applies once the unit is on its cell, for the rest of the tick.
        own_x, own_y = me.box_x.position, me.box_y.position
        lead_in = abs(own_x - me.x) + abs(own_y - me.y)
        dx = x - own_x
        dy = y - own_y if dx == 0 else 0.0
        if me.pace > 0:
            dt, lead_in = max(dt - lead_in / me.pace, dt * NEAR), 0.0
        elif dx == 0 and dy == 0:
            dx, lead_in = lead_in, 0.0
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


@inline
def stop(walkers: Walkers, unit: int) -> None:
    """Zero a unit's Velocity, and clear the goal of its Course."""
    drive(walkers, unit, 0.0, 0.0)
    walkers.course[unit].goal = -1
