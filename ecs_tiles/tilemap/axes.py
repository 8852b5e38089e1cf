"""Cells and pixels: the clamp, and the one conversion from a Position to a cell."""

from operator import index
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_tiles.jit.intrinsics import fmax, fmin
from ecs_tiles.jit.kernel import inline, uncompiled

Cell = tuple[int, int]


class Axis(NamedTuple):
    """The map along x or y."""

    tile: float
    """A tile's length along it, in pixels."""
    tiles: int
    stride: int
    """What a step along it adds to a cell's index."""
    number: int = 0
    """0 for x, and 1 for y."""


@inline
def clamp(axis: Axis, position: float) -> float:
    """The nearest position on the map. NaN becomes 0."""
    return fmin(fmax(0.0, position), (axis.tiles - 1) * axis.tile)


@inline
def tile_under(axis: Axis, position: float) -> int:
    """The column or row under the feet of a unit at a clamped position."""
    return int(position / axis.tile + 0.5)


def cell_under_feet(axes: tuple[Axis, Axis], x: float, y: float) -> Cell:
    """`tile_under` for Python, on both axes and for any Position."""
    col, row = (
        min(uncompiled(tile_under)(axis, min(max(0.0, position), 2.0**60)), axis.tiles - 1)
        for axis, position in zip(axes, (x, y), strict=True)
    )
    return col, row


def tiles_under(axis: Axis, positions: NDArray[np.float64]) -> NDArray[np.int64]:
    """`tile_under` for an array of any positions."""
    tiles: NDArray[np.float64] = np.fmin(np.fmax(positions / axis.tile + 0.5, 0), axis.tiles - 1)
    return tiles.astype(np.int64)


def as_cell(name: str, cell: Cell) -> Cell:
    """`cell` as two plain ints, or an error that says what `name` should be."""
    try:
        col, row = cell
        return index(col), index(row)
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be (col, row) in whole numbers, not {cell!r}") from None


def as_layer(name: str, values: ArrayLike, dtype: type, shape: tuple[int, ...]) -> NDArray[Any]:
    """A value for each cell, as the kind of array that kernels take. It is copied if need be."""
    layer: NDArray[Any] = np.asarray(values, dtype, order="C")
    if layer.shape != shape:
        raise ValueError(f"{name} must have the map's shape {shape}, not {layer.shape}")
    return layer if layer.flags.carray else layer.copy()
