"""Movement tile by tile."""

import math
from typing import Any

from ecs_tiles.jit.kernel import inline
from ecs_tiles.physics.ground import NOWHERE, Ground, cell_under, crossing_of, on_map, stops
from ecs_tiles.physics.movers import Movers, velocity_of
from ecs_tiles.physics.walking import Walk
from ecs_tiles.tilemap.axes import tile_under

FREE, EDGE = 0, 2**31 - 1
ARRIVED = 1e-6
"""A step with fewer pixels than this to go is over: rounding must not cost it a tick."""


@inline
def step_under_way(ground: Ground, tile_step: Any, x: float, y: float) -> int:
    """The cell that a unit at (x, y) is stepping to. A step that a teleport broke is called off."""
    col, row = tile_step.col, tile_step.row
    if 0 <= col < ground.x.tiles and 0 <= row < ground.y.tiles and tile_step.speed > 0:
        dx, dy = abs(col * ground.x.tile - x), abs(row * ground.y.tile - y)
        inside = col == tile_under(ground.x, x) and row == tile_under(ground.y, y)
        if inside or (dx == 0 and dy <= ground.y.tile) or (dy == 0 and dx <= ground.x.tile):
            return int(row * ground.y.stride + col)
    tile_step.col = tile_step.row = -1
    return NOWHERE


@inline
def take_steps(ground: Ground, units: Movers, slot: Any, dt: float) -> tuple[Walk, float, float]:
    """Finish the step under way, and begin more while the Velocity and the tick last.

    Also gives the way that the unit should now face, as a vector.
    """
    tile_step, start, blocks = units.tile_step[slot], units.position[slot], units.link[slot].holds
    x, y, crossing = start.x, start.y, crossing_of(ground, units, slot)
    wish_x, wish_y = velocity_of(units, slot)
    sideways = abs(wish_x) >= abs(wish_y)
    heading_x, heading_y = 0.0, 0.0
    step_under_way(ground, tile_step, x, y)  # The game may have written anything to it.
    while dt > 0:
        if tile_step.col < 0:
            if wish_x == 0 and wish_y == 0:
                break
            col, row = tile_under(ground.x, x), tile_under(ground.y, y)
            if x == col * ground.x.tile and y == row * ground.y.tile:  # Or it steps there first.
                own = cell_under(ground, start.x, start.y)
                across = obstacle(ground, col + sign(wish_x), row, wish_x, crossing, blocks, own)
                down = obstacle(ground, col, row + sign(wish_y), wish_y, crossing, blocks, own)
                if across != FREE and down != FREE:
                    bump_x, bump_y = across * (across != EDGE), down * (down != EDGE)
                    return Walk(x, y, bump_x, bump_y), wish_x, wish_y
                if across == FREE and (sideways or down != FREE):
                    col += sign(wish_x)
                else:
                    row += sign(wish_y)
            tile_step.col, tile_step.row = col, row
            tile_step.speed = math.sqrt(wish_x * wish_x + wish_y * wish_y)

        dx, dy = tile_step.col * ground.x.tile - x, tile_step.row * ground.y.tile - y
        heading_x, heading_y = dx, dy
        reach, rest = tile_step.speed * dt, abs(dx) + abs(dy)
        if reach < rest - ARRIVED:
            x = x + sign(dx) * reach if reach < abs(dx) else tile_step.col * ground.x.tile
            y += sign(dy) * max(reach - abs(dx), 0.0)
            break
        x, y = tile_step.col * ground.x.tile, tile_step.row * ground.y.tile
        dt = dt - rest / tile_step.speed if reach > rest + ARRIVED else 0.0
        tile_step.col = tile_step.row = -1
    return Walk(x, y, 0, 0), heading_x, heading_y


@inline
def obstacle(
    ground: Ground, col: int, row: int, wish: float, crossing: int, blocks: bool, own: int
) -> int:
    """FREE, EDGE if there is no such step, or else a bump as `LastMove` has it.

    The unit holds the cell `own`, which a fast one can leave and turn back to within a tick.
    """
    if wish == 0 or not on_map(ground, col, row):
        return EDGE
    cell = row * ground.y.stride + col
    if stops(ground, cell, crossing):
        return cell + 1
    return -(cell + 1) if blocks and ground.held[cell] > (cell == own) else FREE


@inline
def sign(value: float) -> int:
    return int(value > 0) - int(value < 0)
