"""The map and the grid as kernels see them. A cell's units are a linked list of their slots.

So changing cell takes constant time. Slot 0 ends a list. A blocking Body of the `cell` shape
*holds* cells, which keeps others like it out: its own, or a block if it is large or between tiles.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.ecs.table import SideTable
from ecs_tiles.jit.intrinsics import i64
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.types import Bytes, Flags, Int32s, Ints, record
from ecs_tiles.tilemap.axes import Axis, tile_under
from ecs_tiles.tilemap.map import TileMap, axes_of

NOWHERE = -1
EVERYWHERE = -1
"""The crossing mask of a unit without a Body."""


class GridLink(SideTable):
    """A unit's place in its cell's list."""

    dtype = record(
        ("cell", np.int32),
        ("before", np.int32),
        ("after", np.int32),
        ("low", np.int32),  # The top-left and bottom-right cells of the block that it holds.
        ("high", np.int32),
        ("registered", np.bool_),  # Without this, the other fields mean nothing.
        ("holds", np.bool_),
    )


class Ground(NamedTuple):
    """Every array except `crossing` is indexed by cell."""

    x: Axis
    y: Axis
    solid: Flags
    obstacle: Bytes
    first: Int32s
    """The first slot in each cell."""
    held: Int32s
    """How many bodies hold each cell."""
    held_bits: Bytes
    """One bit a cell for `held > 0`, to fit the CPU cache. It has a spare map row at either end."""
    crossing: Ints
    """Each Body's `crossing_mask`, indexed by its `shared` field."""

    @classmethod
    def of(cls, tiles: TileMap) -> "Ground":
        return cls(
            *axes_of(tiles),
            tiles.solid.reshape(-1),
            tiles.obstacle.reshape(-1),
            np.zeros(tiles.solid.size, np.int32),
            np.zeros(tiles.solid.size, np.int32),
            np.zeros((tiles.solid.size + 2 * tiles.width) // 8 + 1, np.uint8),
            np.zeros(0, np.int64),
        )


@inline
def crossing_of(ground: Ground, units: Any, slot: Any) -> int:
    return int(ground.crossing[units.body[slot].shared]) if units.has_body[slot] else EVERYWHERE


@inline
def cell_under(ground: Ground, x: float, y: float) -> int:
    return tile_under(ground.y, y) * ground.y.stride + tile_under(ground.x, x)


@inline
def on_map(ground: Ground, col: int, row: int) -> bool:
    return (col >= 0) & (col < ground.x.tiles) & (row >= 0) & (row < ground.y.tiles)


@inline
def stops(ground: Ground, cell: int, crossing: int) -> bool:
    """Whether a cell stops a Body with this `crossing_mask`."""
    if crossing == 1:  # The usual case need not wait for `obstacle` to come from memory.
        return bool(ground.solid[np.uint64(cell)])
    kind = 1 + (int(ground.obstacle[cell]) & 31) if ground.solid[cell] else 0
    return not (int(crossing) >> kind) & 1


@inline
def register(
    ground: Ground, links: NDArray[Any], slot: Any, cell: int, holds: bool, low: int, high: int
) -> None:
    link = links[slot]
    link.cell, link.low, link.high = cell, low, high
    link.before = 0
    link.after = ground.first[cell]
    link.registered = True
    link.holds = holds
    links[link.after].before = slot
    ground.first[cell] = slot
    hold(ground, link, 1)


@inline
def unregister(ground: Ground, links: NDArray[Any], slot: Any) -> None:
    link = links[slot]
    if link.registered:
        if link.before:
            links[link.before].after = link.after
        else:
            ground.first[link.cell] = link.after
        links[link.after].before = link.before
        hold(ground, link, -1)
        link.registered = False


@inline
def hold(ground: Ground, link: Any, change: int) -> None:
    """Add `change` to the count of holders in each cell of a link's block."""
    cell, stride, more = i64(link.low), ground.y.stride, link.holds
    while more:
        ground.held[cell] += change
        byte, bit = (cell + stride) >> 3, (cell + stride) & 7
        others = int(ground.held_bits[byte]) & ~(1 << bit)
        ground.held_bits[byte] = others | int(ground.held[cell] > 0) << bit
        more = cell != link.high
        if more:
            ends_row = (link.high - cell) % stride == 0
            cell += stride - (link.high - link.low) % stride if ends_row else 1


@inline
def in_block(ground: Ground, link: Any, cell: int) -> bool:
    """Whether a unit holds a cell."""
    stride = ground.y.stride
    if not (link.holds & (link.low <= cell) & (cell <= link.high)):
        return False
    return bool(link.low % stride <= cell % stride <= link.high % stride)


@inline
def held_by_another(ground: Ground, link: Any, cell: int) -> bool:
    """It seldom has to wait for `held` to come from memory."""
    return is_held(ground, cell) and (not in_block(ground, link, cell) or ground.held[cell] > 1)


@inline
def is_held(ground: Ground, cell: int) -> bool:
    """Whether a body holds a cell, which may lie one step off the map."""
    place = cell + ground.y.stride
    return (int(ground.held_bits[np.uint64(place >> 3)]) >> (place & 7)) & 1 != 0
