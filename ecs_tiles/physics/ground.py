"""The grid: who is in each cell. A cell's members are a linked list, so a move takes constant time.

Members are known by their storage row, and 0 ends a list.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.jit.kernel import fmax, fmin, inline, record
from ecs_tiles.tilemap.map import TileMap

NOWHERE = -1

LINK = record(
    ("cell", np.int32),
    ("before", np.int32),
    ("after", np.int32),
    ("reserved", np.int32),  # A cell that it holds besides its own, or NOWHERE.
    ("registered", np.bool_),  # Without this, the other fields mean nothing.
    ("holds", np.bool_),
)


class Axis(NamedTuple):
    tile: float
    """A tile's length along it, in pixels."""
    tiles: int
    stride: int
    """What a step along it adds to a cell's index."""


class Ground(NamedTuple):
    """The map as kernels see it. Its arrays go by cell index."""

    x: Axis
    y: Axis
    solid: NDArray[np.bool_]
    obstacle: NDArray[np.uint8]
    first: NDArray[np.int32]
    """The first member of each cell."""
    held: NDArray[np.int32]
    """How many bodies hold each cell."""
    held_bits: NDArray[np.uint8]
    """Whether any do, packed small enough to stay in cache. It has a spare row at either end."""

    @classmethod
    def of(cls, tiles: TileMap) -> "Ground":
        return cls(
            Axis(float(tiles.tile_width), tiles.width, 1),
            Axis(float(tiles.tile_height), tiles.height, tiles.width),
            tiles.solid.reshape(-1),
            tiles.obstacle.reshape(-1),
            np.zeros(tiles.solid.size, np.int32),
            np.zeros(tiles.solid.size, np.int32),
            np.zeros((tiles.solid.size + 2 * tiles.width) // 8 + 1, np.uint8),
        )


@inline
def clamp(axis: Axis, position: float) -> float:
    return fmin(fmax(position, 0.0), (axis.tiles - 1) * axis.tile)


@inline
def tile_under(axis: Axis, position: float) -> int:
    """The column or row under the feet of a unit at a clamped position."""
    return int(position / axis.tile + 0.5)


@inline
def cell_under(ground: Ground, x: float, y: float) -> int:
    return tile_under(ground.y, y) * ground.y.stride + tile_under(ground.x, x)


@inline
def on_map(ground: Ground, col: int, row: int) -> bool:
    return (col >= 0) & (col < ground.x.tiles) & (row >= 0) & (row < ground.y.tiles)


@inline
def stops(ground: Ground, cell: int, crossing: int) -> bool:
    """Whether a cell stops a body that can cross the kinds in this mask of `TileMap.crossing`."""
    if crossing == 1:  # The usual case need not wait for `obstacle` to come from memory.
        return bool(ground.solid[np.uint64(cell)])
    kind = 1 + (int(ground.obstacle[cell]) & 31) if ground.solid[cell] else 0
    return not (int(crossing) >> kind) & 1


@inline
def register(ground: Ground, links: NDArray[Any], member: Any, cell: int, holds: bool) -> None:
    link = links[member]
    link.cell = cell
    link.before = 0
    link.after = ground.first[cell]
    link.reserved = NOWHERE
    link.registered = True
    link.holds = holds
    links[link.after].before = member
    ground.first[cell] = member
    hold(ground, cell, int(holds))


@inline
def unregister(ground: Ground, links: NDArray[Any], member: Any) -> None:
    link = links[member]
    if link.registered:
        reserve(ground, link, NOWHERE)
        if link.before:
            links[link.before].after = link.after
        else:
            ground.first[link.cell] = link.after
        links[link.after].before = link.before
        hold(ground, link.cell, -int(link.holds))
        link.registered = False


@inline
def reserve(ground: Ground, link: Any, cell: int) -> None:
    """Hold `cell`, in place of any cell reserved before."""
    if link.reserved != NOWHERE:
        hold(ground, link.reserved, -1)
    link.reserved = cell if link.holds else NOWHERE
    if link.reserved != NOWHERE:
        hold(ground, link.reserved, 1)


@inline
def hold(ground: Ground, cell: int, change: int) -> None:
    if change:
        ground.held[cell] += change
        byte, bit = (cell + ground.y.stride) >> 3, int(cell + ground.y.stride) & 7
        others = int(ground.held_bits[byte]) & ~(1 << bit)
        ground.held_bits[byte] = others | int(ground.held[cell] > 0) << bit


@inline
def is_held(ground: Ground, cell: int) -> bool:
    """Whether a body holds a cell, which may lie one step off the map."""
    place = cell + ground.y.stride
    return (int(ground.held_bits[np.uint64(place >> 3)]) >> (place & 7)) & 1 != 0
