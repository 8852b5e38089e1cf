"""Movement tile by tile, from node to node."""

import math
from typing import Any

from ecs_tiles.jit.kernel import inline, subroutine
from ecs_tiles.physics.boxes import Extent, at_node, first_node, moved, nearest_node
from ecs_tiles.physics.ground import Ground, on_map
from ecs_tiles.physics.movers import OUTLINE
from ecs_tiles.physics.outlines import Obstacles
from ecs_tiles.physics.walking import Mover, Walk, go
from ecs_tiles.tilemap.forms import Shapes

FREE, EDGE = 0, 2**31 - 1
ARRIVED = 1e-6
"""A step with fewer pixels than this to go is over: rounding must not cost it a tick."""
RECOVERY = 4
"""In tiles a second: how fast a unit that a push has left between cells steps onto the nearest."""


@inline
def is_stepping(ground: Ground, tile_step: Any, x: Extent, y: Extent) -> bool:
    """Whether a step is under way. One that a teleport or the game has broken is called off."""
    col, row = tile_step.col, tile_step.row
    if on_map(ground, col - first_node(x), row - first_node(y)) and on_map(ground, col, row):
        dx = abs(at_node(x, col).position - x.position)
        dy = abs(at_node(y, row).position - y.position)
        inside = col == nearest_node(x) and row == nearest_node(y)
        in_line = (dx == 0 and dy <= ground.y.tile) or (dy == 0 and dx <= ground.x.tile)
        if tile_step.speed > 0 and (inside or in_line):
            return True
    tile_step.col = tile_step.row = -1
    return False


@inline
def step_to_nearest(tile_step: Any, x: Extent, y: Extent) -> None:
    tile_step.col, tile_step.row = nearest_node(x), nearest_node(y)
    tile_step.speed = RECOVERY * x.axis.tile


@subroutine
def take_steps(
    ground: Ground,
    shapes: Shapes | None,
    others: Obstacles | None,
    mover: Mover,
    tile_step: Any,
    x: Extent,
    y: Extent,
    wish: tuple[float, float],
    dt: float,
) -> tuple[Walk, tuple[float, float], bool]:
    """Finish the step under way, and begin more while the Velocity and the tick last.

    A step is called off if something has come in its way. Also gives the way that the unit should
    now face, and whether it is stuck between nodes, and so has to walk freely.
    """
    (wish_x, wish_y), heading, began_x, began_y = wish, (0.0, 0.0), x.position, y.position
    mover = Mover(mover.crossing, mover.holds, mover.low, mover.high, False)
    while dt > 0:
        begins = not is_stepping(ground, tile_step, x, y)
        if begins:
            if wish_x == 0 and wish_y == 0:
                break
            col, row = nearest_node(x), nearest_node(y)
            # A unit that is off its node steps there first.
            if x.position == at_node(x, col).position and y.position == at_node(y, row).position:
                across = obstacle(ground, shapes, others, mover, x, y, wish_x)
                down = obstacle(ground, shapes, others, mover, y, x, wish_y)
                if across != FREE and down != FREE:
                    bump_x, bump_y = across * (across != EDGE), down * (down != EDGE)
                    return Walk(x.position, y.position, bump_x, bump_y), wish, False
                if across == FREE and (abs(wish_x) >= abs(wish_y) or down != FREE):
                    col += sign(wish_x)
                else:
                    row += sign(wish_y)
            tile_step.col, tile_step.row = col, row
            tile_step.speed = math.sqrt(wish_x * wish_x + wish_y * wish_y)

        to_x, to_y = at_node(x, tile_step.col).position, at_node(y, tile_step.row).position
        dx, dy = to_x - x.position, to_y - y.position
        heading = (dx, dy) if begins else heading
        reach, rest = tile_step.speed * dt, abs(dx) + abs(dy)
        finishes = reach >= rest - ARRIVED
        if not finishes:
            to_x = x.position + sign(dx) * reach if reach < abs(dx) else to_x
            to_y = y.position + sign(dy) * max(reach - abs(dx), 0.0)
        end_x, bump_x = go(ground, shapes, others, mover, x, y, to_x)
        end_y, bump_y = go(ground, shapes, others, mover, y, moved(x, end_x), to_y)
        x, y = moved(x, end_x), moved(y, end_y)
        dt = dt - rest / tile_step.speed if reach > rest + ARRIVED else 0.0
        if min(bump_x, bump_y) <= OUTLINE and not begins:
            if dx * wish_x + dy * wish_y > 0:  # It presses on, as against a crate that has jammed.
                return Walk(end_x, end_y, bump_x, bump_y), heading, False
            if nearest_node(x) != tile_step.col or nearest_node(y) != tile_step.row:
                step_to_nearest(tile_step, x, y)
                return Walk(end_x, end_y, bump_x, bump_y), heading, False
        if finishes or bump_x or bump_y:
            tile_step.col = tile_step.row = -1
        if bump_x or bump_y:
            stuck = end_x == began_x and end_y == began_y
            return Walk(end_x, end_y, bump_x, bump_y), wish if stuck else heading, stuck
    return Walk(x.position, y.position, 0, 0), heading, False


@inline
def obstacle(
    ground: Ground,
    shapes: Shapes | None,
    others: Obstacles | None,
    mover: Mover,
    along: Extent,
    across: Extent,
    wish: float,
) -> int:
    """FREE, EDGE if there is no such step, or else the bump that it would end in."""
    node = nearest_node(along) + sign(wish)
    if wish == 0 or not first_node(along) <= node < along.axis.tiles:
        return EDGE
    return go(ground, shapes, others, mover, along, across, at_node(along, node).position)[1]


@inline
def sign(value: float) -> int:
    return int(value > 0) - int(value < 0)
