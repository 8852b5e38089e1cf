"""Getting a crowd round a corner, where the shortest ways of all its units run together."""

import math
from typing import Any

from ecs_tiles.jit.intrinsics import fmax
from ecs_tiles.jit.kernel import inline, subroutine
from ecs_tiles.navigation.clearance import is_clear
from ecs_tiles.navigation.fixtures import Fixtures
from ecs_tiles.navigation.heading import Agent, Walkers, first_step
from ecs_tiles.physics.boxes import moved
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.outlines import gives_way
from ecs_tiles.tilemap.axes import clamp
from ecs_tiles.tilemap.forms import Shapes

TURN = 0.5
"""Those who are wedged at a corner take turns of so many seconds to let the others by."""


@inline
def has_the_turn(walkers: Walkers, unit: int) -> bool:
    """Whether a wedged unit may go. It is a hash of its id and its wait, so it is deterministic."""
    toss = walkers.ids[unit] % 1021 + int(walkers.course[unit].lingered / TURN) % 1021 * 7919
    return not toss * toss * 40503 >> 12 & 1


@inline
def is_at_corner(course: Any, me: Agent, order: Any) -> bool:
    is_near = max(abs(course.col - me.col), abs(course.row - me.row)) <= 1
    return bool(is_near and course.steps > 0 and not (course.direct or order.guided))


@inline
def backs_out(walkers: Walkers, unit: int) -> bool:
    """Whether a body with a mass is wedged, and it is its turn to let the others by."""
    is_wedged = walkers.course[unit].lingered > 3 * TURN and gives_way(walkers, unit)
    return is_wedged and not has_the_turn(walkers, unit)


@subroutine
def give_berth(
    ground: Ground,
    shapes: Shapes | None,
    fixtures: Fixtures,
    course: Any,
    me: Agent,
    group: int,
    x: float,
    y: float,
) -> tuple[float, float]:
    """A Position wide of the corner at (x, y), so that a `group` need not pass in single file."""
    in_x, in_y = x - me.x, y - me.y
    on_x, on_y = first_step(course.steps)
    if not course.steps or in_x * on_y == in_y * on_x:
        return x, y
    way_in, way_on = math.sqrt(in_x * in_x + in_y * in_y), math.sqrt(on_x * on_x + on_y * on_y)
    out_x, out_y = in_x / way_in - on_x / way_on, in_y / way_in - on_y / way_on
    length = math.sqrt(out_x * out_x + out_y * out_y)
    berth = math.sqrt(group) * me.box_x.half / 3 / fmax(length, 1e-9)
    wide_x, wide_y = clamp(ground.x, x + out_x * berth), clamp(ground.y, y + out_y * berth)
    box_x, box_y = moved(me.box_x, x), moved(me.box_y, y)
    if is_clear(ground, shapes, fixtures, me.walker, box_x, box_y, wide_x, wide_y):
        return wide_x, wide_y
    return x, y
