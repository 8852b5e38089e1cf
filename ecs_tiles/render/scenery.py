"""Which tiles of a sorted layer make up one tree or house, and on which row that stands."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.errors import DataError
from ecs_tiles.formats.map_data import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    GID_MASK,
    Properties,
    Tileset,
    property_named,
)
from ecs_tiles.jit.intrinsics import i64
from ecs_tiles.jit.kernel import inline
from ecs_tiles.render.pictures import Rgba
from ecs_tiles.render.transforms import TileCutter

TALLEST = 16
"""How many rows below a tile its base is looked for."""

WIDEST = 8
"""How many columns to each side of a tile its base is looked for."""

UNSET = -(2**31)
"""The `stands` of a tile that has no such property."""


def stands(properties: Properties) -> int:
    """The `stands` property: the rows from a tile down to its object's base."""
    value = property_named(properties, "stands")
    if value is None:
        return UNSET
    try:
        if not isinstance(value, bool) and float(value) in range(-1000, 1001):
            return int(float(value))
    except (TypeError, ValueError, OverflowError):
        pass
    raise DataError(f"stands: must be a whole number of rows, up to 1000, not {value!r}.")


def continuation(cutter: TileCutter, tileset: Tileset, gid: int, across: int, down: int) -> int:
    """The gid that carries on a tile's drawing in a neighbouring cell, or 0 if it ends there."""
    across, down = -across if gid & FLIP_X else across, -down if gid & FLIP_Y else down
    if gid & FLIP_DIAGONAL:
        across, down = down, across
    tile_id = (gid & GID_MASK) - tileset.first_gid
    other_id = tile_id + down * tileset.columns + across
    if not tileset.picture or not 0 <= other_id < tileset.count:
        return 0
    if not 0 <= tile_id % tileset.columns + across < tileset.columns:
        return 0
    first, second = (cutter.cut(tileset, each) for each in sorted((tile_id, other_id)))
    if first.shape != second.shape:
        return 0
    joined = (
        _is_one_thing(first, second) if down else (first[:, -1] & second[:, 0])[:, 3].max() > 127
    )
    return gid + other_id - tile_id if joined else 0


def _is_one_thing(upper: Rgba, lower: Rgba) -> bool:
    """Whether two tiles touch, and not just as one tree's trunk touches the next tree's crown."""
    above, below = upper[..., 3] > 127, lower[..., 3] > 127
    contact = np.count_nonzero(above[-1] & below[0])
    waist = above[0].any() and np.count_nonzero(below) > 2 * contact * len(below)
    return bool(contact and not waist)


@inline
def base_row(cache: NDArray[Any], cells: NDArray[np.uint32], row: int, col: int) -> int:
    """The row that a cell's tile stands on. `cells` holds indexes into `cache`."""
    own = cache[cells[row, col]]
    base = _column_base(cache, cells, row, col, col)
    if own["stands"] != UNSET:
        return base
    # A crown that overhangs stands where the column with the trunk does.
    for side in (-1, 1):
        entry, at = own, col + side
        while 0 <= at < cells.shape[1] and abs(at - col) <= WIDEST:
            wanted = entry["left"] if side < 0 else entry["right"]
            entry = cache[cells[row, at]]
            if wanted == 0 or entry["gid"] != wanted:
                break
            base = max(base, _column_base(cache, cells, row, at, col))
            at += side
    return base


@inline
def _column_base(
    cache: NDArray[Any], cells: NDArray[np.uint32], row: int, col: int, own_col: int
) -> int:
    """Follow a drawing down one column to its base. Repeated tiles are skipped in `own_col` only.

    Otherwise the back wall of a yard would stand where its front wall does.
    """
    entry, base = cache[cells[row, col]], row
    for at in range(row + 1, min(row + TALLEST + 1, len(cells))):
        if entry["stands"] != UNSET or entry["below"] == 0:
            break
        under = cache[cells[at, col]]
        if under["gid"] == entry["below"]:
            entry, base = under, at
        elif not (col == own_col and under["gid"] == entry["gid"]):
            break
    return base if entry["stands"] == UNSET else base + i64(entry["stands"])
