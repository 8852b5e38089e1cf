"""The broad phase: going through the units that are registered in a block of cells.

at = first_unit(ground, links, block)
while at.slot:
    ...
    at = next_unit(ground, links, block, at)
"""

from typing import NamedTuple

from ecs_tiles.jit.intrinsics import i64
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.types import Records
from ecs_tiles.physics.ground import Ground
from ecs_tiles.tilemap.axes import clamp, tile_under

MARGIN = 1e-6
"""In pixels. It keeps rounding from leaving out a unit on the edge."""


class Block(NamedTuple):
    """The first and last columns and rows of some cells."""

    left: int
    top: int
    right: int
    bottom: int


class Cursor(NamedTuple):
    slot: int
    """0 after the last unit."""
    col: int
    row: int


@inline
def cells_between(ground: Ground, left: float, top: float, right: float, bottom: float) -> Block:
    """The cells of the units whose Positions are within these bounds."""
    x, y = ground.x, ground.y
    return Block(
        tile_under(x, clamp(x, left - MARGIN)),
        tile_under(y, clamp(y, top - MARGIN)),
        tile_under(x, clamp(x, right + MARGIN)),
        tile_under(y, clamp(y, bottom + MARGIN)),
    )


@inline
def cells_around(ground: Ground, cell: int, reach: int) -> Block:
    col, row = cell % ground.y.stride, min(cell // ground.y.stride, ground.y.tiles - 1)
    right, bottom = min(col + reach, ground.x.tiles - 1), min(row + reach, ground.y.tiles - 1)
    return Block(max(col - reach, 0), max(row - reach, 0), right, bottom)


@inline
def first_unit(ground: Ground, links: Records, block: Block) -> Cursor:
    return next_unit(ground, links, block, Cursor(i64(0), block.left - 1, block.top))


@inline
def next_unit(ground: Ground, links: Records, block: Block, at: Cursor) -> Cursor:
    slot, col, row = i64(links[at.slot].after), at.col, at.row
    while slot == 0:
        col += 1
        if col > block.right:
            col, row = block.left, row + 1
            if row > block.bottom:
                break
        slot = i64(ground.first[row * ground.y.stride + col])
    return Cursor(slot, col, row)
