"""Fitting a layer's tiles into grids.

LDtk lists tiles in the order of drawing, at any pixel and any number to a cell. A tile layer has
one to a cell, and is drawn row by row. So a layer becomes a stack of grids, in which any two tiles
that overlap keep their order.
"""

from collections.abc import Iterator
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.errors import DataError
from ecs_tiles.formats import limits
from ecs_tiles.formats.ldtk import schema
from ecs_tiles.formats.ldtk.level_tilesets import Tilesets
from ecs_tiles.formats.map_data import FLIP_X, FLIP_Y, MapData, Tile, Tileset

Ints = NDArray[np.int64]

FLIPS = np.array([0, FLIP_X, FLIP_Y, FLIP_X | FLIP_Y])
MOST_SQUARES = 2**24
"""The squares of its own grid that a layer's tiles may cover between them, counting overlaps."""


class Stack(NamedTuple):
    height: int
    places: Ints
    """Each tile's index among the cells of all the grids, the lowest grid first."""
    gids: Ints

    @classmethod
    def empty(cls, height: int) -> "Stack":
        return cls(height, np.zeros(0, np.int64), np.zeros(0, np.int64))

    def grids(self, data: MapData) -> Iterator[NDArray[np.uint32]]:
        cells = np.zeros((self.height, data.height, data.width), np.uint32)
        cells.put(self.places, self.gids)
        return iter(cells)


def stacked(
    data: MapData,
    tilesets: Tilesets,
    tileset: Tileset,
    layer: schema.Layer,
    tiles: list[schema.Tile],
    pivot: tuple[float, float],
    blocks: bool,
    where: str,
) -> Stack:
    """Tiles that lie wholly outside the level are left out, as LDtk hides them."""
    cell, side, size = data.tile_size[0], tileset.tile_size[0], np.array([data.width, data.height])
    spots, ids = _pairs(tiles, "px"), _tile_ids(tileset, _pairs(tiles, "src"))
    flips = np.fromiter(map(attrgetter("f"), tiles), np.int64, len(tiles))
    alphas = np.fromiter(map(attrgetter("a"), tiles), np.float64, len(tiles))
    corners = spots + _shifts(layer.grid, side, pivot)[flips]
    if (ids < 0).any():
        cause = f'its tiles from outside tileset "{tileset.name}" are left out.'
        data.warnings.append(f"{where}: {cause}")
    in_level = np.add(corners, (layer.offset_x, layer.offset_y))
    kept = ((in_level > -side) & (in_level < size * cell)).all(axis=1) & (ids >= 0)
    if not kept.any():
        return Stack.empty(height=1)
    spots, ids, flips, alphas, corners = (a[kept] for a in (spots, ids, flips, alphas, corners))
    if len(ids) * (-(-max(side, layer.grid) // min(layer.grid, cell))) ** 2 > MOST_SQUARES:
        raise DataError(f"{where}: its tiles cover more than the limit of {MOST_SQUARES:,} cells.")
    if not tileset.picture:
        tileset.tiles |= {each: Tile() for each in set(ids.tolist()) - tileset.tiles.keys()}

    homes = ((spots + min(layer.grid, cell) // 2) // cell).clip(0, size - 1)
    offsets = corners - homes * cell + tileset.offset
    gids = _gids(tilesets, tileset, ids, offsets, alphas) | FLIPS[flips]
    cells, area = _indexes(homes, data.width), data.width * data.height
    if side <= cell and (corners == homes * cell).all():  # The usual case: no tile leaves its cell.
        places = cells + _earlier_equals(cells) * area
    else:
        places = _places(cells, corners, side, area)

    # A tile of a coarser grid spans several cells. Invisible copies give them all its properties.
    if layer.grid > cell:
        counts = blocks | np.isin(ids, list(tileset.tiles))
        others, owners = _other_cells(homes[counts], spots[counts] + layer.grid, cell, size)
        if len(copied := ids[counts][owners]):
            unseen = tilesets.variant(tileset, (0, 0), 0.0, set(copied.tolist()))
            gids = np.concatenate([gids, unseen.first_gid + copied])
            places = _in_free_places(places, _indexes(others, data.width), area)
    return Stack(int(places.max()) // area + 1, places, gids)


def _pairs(tiles: list[schema.Tile], name: str) -> Ints:
    numbers = chain.from_iterable(map(attrgetter(name), tiles))
    return np.fromiter(numbers, np.int64, 2 * len(tiles)).reshape(-1, 2)


def _tile_ids(tileset: Tileset, sources: Ints) -> Ints:
    """From places in the picture. -1 for one that is outside it."""
    col, row = ((sources - tileset.margin) // (tileset.tile_size[0] + tileset.spacing)).T
    ids = row * tileset.columns + col
    return np.where((col >= 0) & (col < tileset.columns) & (ids < tileset.count), ids, -1)


def _shifts(grid: int, side: int, pivot: tuple[float, float]) -> Ints:
    """From a square's corner to that of its tile, for each flip. A flip mirrors the square."""
    flipped = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])
    shares = np.where(flipped, np.subtract(1, pivot), pivot)
    shifts: Ints = np.floor(shares * (grid - side) + 0.5).astype(np.int64)
    return shifts


def _gids(
    tilesets: Tilesets, base: Tileset, ids: Ints, offsets: Ints, alphas: NDArray[np.float64]
) -> Ints:
    """Each tile's gid, in the variant of the tileset that has its offset and opacity."""
    percents = np.rint(np.minimum(alphas, 1) * 100).astype(np.int64)
    gids = ids + base.first_gid
    unusual = np.flatnonzero((offsets != base.offset).any(axis=1) | (percents != 100))
    looks = np.column_stack([offsets, percents])[unusual]
    order = np.lexsort(looks.T)
    starts = np.flatnonzero(np.diff(looks[order], axis=0, prepend=-1).any(axis=1))
    for start, members in zip(starts, np.split(unusual[order], starts)[1:], strict=True):
        x, y, percent = looks[order[start]].tolist()
        variant = tilesets.variant(base, (x, y), percent / 100, set(ids[members].tolist()))
        gids[members] += variant.first_gid - base.first_gid
    return gids


def _earlier_equals(values: Ints) -> Ints:
    """For each value, how often it has come before."""
    order = np.argsort(values, kind="stable")
    counts = np.empty_like(values)
    counts[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    return counts


def _places(cells: Ints, corners: Ints, side: int, area: int) -> Ints:
    """For each tile, the first free place in its cell that is drawn after all that it overlaps.

    Overlaps are found by squares of half a tile, since pivots put stamps on the half grid.
    """
    unit = side if side % 2 else side // 2
    squares, rests = np.divmod(corners - corners.min(axis=0) // unit * unit, unit)
    stride, span = int(squares[:, 0].max()) + 3, side // unit
    # The squares that a tile touches, from its first. Off their grid, it reaches one further.
    blocks = [
        [row * stride + col for row in range(span + down) for col in range(span + across)]
        for down in (0, 1)
        for across in (0, 1)
    ]
    firsts, reaches = _indexes(squares, stride).tolist(), _indexes(rests > 0, 2).tolist()
    last_in: dict[int, int] = {}
    taken: dict[int, None] = {}
    for cell, first, reach in zip(cells.tolist(), firsts, reaches, strict=True):
        touched = [first + step for step in blocks[reach]]
        after = max([last_in.get(square, -1) for square in touched])
        place = cell if cell > after else cell + ((after - cell) // area + 1) * area
        taken[place := _first_free(taken, place, area)] = None
        last_in.update(dict.fromkeys(touched, place))
    return np.array(list(taken))


def _first_free(taken: dict[int, None], place: int, area: int) -> int:
    while place in taken:
        place += area
        if place > limits.LAYERS * area:  # The level will be refused, so any free place will do.
            place += len(taken) * area
    return place


def _in_free_places(places: Ints, cells: Ints, area: int) -> Ints:
    taken = dict.fromkeys(places.tolist())
    for cell in cells.tolist():
        taken[_first_free(taken, cell, area)] = None
    return np.array(list(taken))


def _other_cells(homes: Ints, ends: Ints, cell: int, size: Ints) -> tuple[Ints, Ints]:
    """The cells after each home whose centres lie before its end, and the index of that home."""
    spans = np.minimum((ends + (cell - 1) // 2) // cell, size) - homes
    most = max(int(spans.max(initial=1)), 1)
    steps = np.argwhere(np.ones((most, most)))[1:]
    owners, chosen = np.nonzero((steps < spans[:, None]).all(axis=2))
    return homes[owners] + steps[chosen], owners


def _indexes(cells: NDArray[Any], width: int) -> NDArray[np.int64]:
    """Of `(col, row)` pairs, in a grid of that width."""
    return np.asarray(cells[:, 0] + cells[:, 1] * width, np.int64)
