"""A `cell` body's steps to the cells beside its own, to get past another."""

from typing import Any

from ecs_tiles.jit.kernel import inline, subroutine
from ecs_tiles.navigation.clearance import is_clear
from ecs_tiles.navigation.fixtures import Fixtures
from ecs_tiles.navigation.graph import WAY_COL, WAY_ROW
from ecs_tiles.navigation.heading import Agent, Walkers, point_of
from ecs_tiles.physics.boxes import at_node
from ecs_tiles.physics.ground import Ground, held_by_another, is_held, on_map
from ecs_tiles.tilemap.forms import Shapes


@inline
def side_step(
    ground: Ground,
    shapes: Shapes | None,
    fixtures: Fixtures,
    walkers: Walkers,
    me: Agent,
    x: float,
    y: float,
    group: int,
) -> int:
    """The free cell beside a unit's own that is nearest to a Position, if it is nearer; or -1.

    One of a `group` of several may also take a cell at a corner of its own.
    """
    own_x, own_y = point_of(me, me.col, me.row)
    dx, dy, link = x - own_x, y - own_y, walkers.link[me.walker.slot]
    best, least = -1, dx * dx + dy * dy
    for way in range(8 if group > 1 else 4):
        col, row = me.col + WAY_COL[way], me.row + WAY_ROW[way]
        left_x, left_y = dx - WAY_COL[way] * ground.x.tile, dy - WAY_ROW[way] * ground.y.tile
        # Of two that are as near, it takes the one to its right.
        left = left_x * left_x + left_y * left_y - (WAY_ROW[way] * dx - WAY_COL[way] * dy) / 64
        if (
            left < least
            and on_map(ground, col, row)
            and not is_held(ground, row * ground.y.stride + col)
            and _can_reach(ground, shapes, fixtures, me, link, col, row)
        ):
            best, least = row * ground.y.stride + col, left
    return best


@inline
def _can_reach(
    ground: Ground,
    shapes: Shapes | None,
    fixtures: Fixtures,
    me: Agent,
    link: Any,
    col: int,
    row: int,
) -> bool:
    """Whether a unit can get to a cell next to its own, by free cells, along one axis at a time."""
    for via_col, via_row in ((col, me.row), (me.col, row)):
        if (
            (via_col != me.col or via_row != me.row)
            and is_free(ground, shapes, fixtures, me, link, me.col, me.row, via_col, via_row)
            and is_free(ground, shapes, fixtures, me, link, via_col, via_row, col, row)
        ):
            return True
    return False


@inline
def is_free(
    ground: Ground,
    shapes: Shapes | None,
    fixtures: Fixtures,
    me: Agent,
    link: Any,
    col: int,
    row: int,
    to_col: int,
    to_row: int,
) -> bool:
    cell = to_row * ground.y.stride + to_col
    if not on_map(ground, to_col, to_row) or held_by_another(ground, link, cell):
        return False
    return _has_room(ground, shapes, fixtures, me, col, row, to_col, to_row)


@subroutine
def _has_room(
    ground: Ground,
    shapes: Shapes | None,
    fixtures: Fixtures,
    me: Agent,
    col: int,
    row: int,
    to_col: int,
    to_row: int,
) -> bool:
    box_x, box_y = at_node(me.box_x, col), at_node(me.box_y, row)
    x, y = point_of(me, to_col, to_row)
    return is_clear(ground, shapes, fixtures, me.walker, box_x, box_y, x, y)
