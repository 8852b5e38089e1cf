"""What one cell has that stops a Body: a wall that fills it, parts of shapes, or a one-way rule.

A Body that cannot be on the ground, such as a boat, goes by whole cells.
"""

import math
from typing import Any

from ecs_tiles.jit.intrinsics import fmax, fmin
from ecs_tiles.jit.kernel import inline, subroutine
from ecs_tiles.physics.boxes import CONTACT, Extent, edge_tile
from ecs_tiles.physics.ground import Ground, on_map, stops
from ecs_tiles.tilemap.forms import FILLED, KINDS, Shapes

DENT = 1e-4
"""A box that is less than this many pixels into a shape only touches it."""
WALL = 2
"""The bit for "wall" in a crossing mask."""


@inline
def is_shaped(shapes: Shapes | None, cell: int) -> bool:
    if shapes is None:
        return False
    return bool(shapes.form_at[cell] > KINDS)


@inline
def is_filled(ground: Ground, shapes: Shapes | None, cell: int, crossing: int) -> bool:
    """Whether all of a cell stops a Body with this `crossing_mask`."""
    if shapes is not None:
        number = shapes.form_at[cell]
        if KINDS < number < FILLED and crossing & 1 and ground.solid[cell]:
            form = shapes.forms[number]
            if form.code:  # Or else the game has made it solid.
                fill = form["fill"]
                return bool(fill) and _blocks(ground, cell, form.code, fill, crossing)
    return stops(ground, cell, crossing)


@inline
def is_wrong_way(shapes: Shapes, cell: int, along: Extent, side: int, crossing: int) -> bool:
    """Whether a cell is one-way, and not to be entered so."""
    way = shapes.forms[shapes.form_at[cell] & ~FILLED].one_way
    return bool(way and way != side * (1 + along.axis.number) and not crossing & WALL)


@inline
def all_open(ground: Ground, shapes: Shapes | None, x: Extent, y: Extent, crossing: int) -> bool:
    """Whether the cells under a box have nothing at all that could stop it."""
    for row in range(edge_tile(y, -1), edge_tile(y, 1) + 1):
        for col in range(edge_tile(x, -1), edge_tile(x, 1) + 1):
            cell = row * y.axis.stride + col * x.axis.stride
            if stops(ground, cell, crossing) or is_shaped(shapes, cell):
                return False
    return True


@subroutine
def meet_parts(
    ground: Ground,
    shapes: Shapes,
    cell: int,
    along: Extent,
    across: Extent,
    side: int,
    crossing: int,
) -> tuple[float, float]:
    """Where a box that goes to one side meets the parts in a cell. Each answer is inf if none.

    The first is where it touches the nearest part ahead, and the second where it is first clear of
    one that it overlaps. Both are positions times `side`, so that more is always further on.
    """
    touch = clear = math.inf
    form, (row, col) = shapes.forms[shapes.form_at[cell] & ~FILLED], divmod(cell, ground.y.stride)
    line, lane = (row, col) if along.axis.number else (col, row)
    low = fmax(across.position - across.half + CONTACT, (lane - 0.5) * across.axis.tile)
    high = fmin(across.position + across.half - CONTACT, (lane + 0.5) * across.axis.tile)
    centre, middle = along.position * side, line * along.axis.tile * side
    for index in range(form.first, form.stop if crossing & 1 else 0):
        part = shapes.parts[index]
        if _is_standing(ground, shapes, part, col + part.owner_col, row + part.owner_row, crossing):
            x, y = (col + part.col) * ground.x.tile, (row + part.row) * ground.y.tile
            origin, offset = (y, x) if along.axis.number else (x, y)
            near, far = _span(shapes, part, along.axis.number, side, low - offset, high - offset)
            near = fmax(near + origin * side, middle - along.axis.tile / 2)
            far = fmin(far + origin * side, middle + along.axis.tile / 2)
            if near <= far and far > centre:
                touch = fmin(touch, near - along.half)
            overlaps = near + DENT < centre + along.half and far - DENT > centre - along.half
            if near <= far and overlaps:
                clear = fmin(clear, far + along.half)
    return touch, clear


@inline
def _is_standing(
    ground: Ground, shapes: Shapes, part: Any, col: int, row: int, crossing: int
) -> bool:
    """Whether a part blocks, given the cell that owns it. The game may have opened that."""
    if not on_map(ground, col, row):
        return not crossing >> part.code & 1
    owner = row * ground.y.stride + col
    if not ground.solid[owner] or shapes.form_at[owner] >= FILLED:
        return False
    return _blocks(ground, owner, shapes.forms[shapes.form_at[owner]].code, part.code, crossing)


@inline
def _blocks(ground: Ground, cell: int, drawn: int, code: int, crossing: int) -> bool:
    """Whether a wall of kind `code` blocks. If the game has changed `obstacle`, that wins."""
    kind = 1 + (int(ground.obstacle[cell]) & 31)
    return not crossing >> (code if kind == drawn else kind) & 1


@inline
def _span(
    shapes: Shapes, part: Any, axis: int, side: int, low: float, high: float
) -> tuple[float, float]:
    """The least and greatest place on an axis, times `side`, of a piece's slice across it."""
    near, far, corners = math.inf, -math.inf, shapes.corners
    before = part.stop - 1
    for corner in range(part.first, part.stop):
        start, end = corners[before, 1 - axis], corners[corner, 1 - axis]
        if fmax(start, end) >= low and fmin(start, end) <= high:
            tail = head = corners[corner, axis] * side
            if start != end:
                lean = (corners[before, axis] * side - head) / (start - end)
                tail += lean * (fmin(fmax(start, low), high) - end)
                head += lean * (fmin(fmax(end, low), high) - end)
            else:
                tail = corners[before, axis] * side
            near, far = fmin(near, fmin(tail, head)), fmax(far, fmax(tail, head))
        before = corner
    return near, far
