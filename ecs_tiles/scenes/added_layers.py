"""Tile layers that are made in code, from an array and a picture."""

from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from ecs_tiles.formats.convert import Location, convert
from ecs_tiles.formats.files import find
from ecs_tiles.formats.map_data import Depth, MapData, Picture, TileLayer, Tileset, tiles_in
from ecs_tiles.formats.names import fold
from ecs_tiles.render.pictures import measure

PLACE = Location("add_layer")


def add_layer(
    data: MapData, name: str, tileset: str | Path, tiles: ArrayLike, depth: Depth | str
) -> TileLayer:
    level = convert(depth, Depth, PLACE.at("depth"))
    if any(fold(layer.name) == fold(name) for layer in data.layers):
        raise PLACE.at("name").fault(f'the map already has a layer "{name}".')
    trial = replace(data, tilesets=list(data.tilesets))
    source = tileset_for(trial, find(str(tileset), Path(), str(PLACE.at("tileset"))))
    numbers, shape = np.asarray(tiles), (data.height, data.width)
    if numbers.dtype.kind not in "biu" or numbers.shape not in ((), shape):
        raise PLACE.at("tiles").fault(
            f"expected whole numbers by [row, col], of shape {shape}; "
            f"not {numbers.dtype} of shape {numbers.shape}."
        )
    for number in int(numbers.min()), int(numbers.max()):
        if not -1 <= number < source.count:
            cause = f"there is no tile {number}: the tileset has {source.count}, from 0."
            raise PLACE.at("tiles").fault(cause)

    gids = np.where(numbers < 0, 0, numbers.astype(np.int64) + source.first_gid)
    layer = TileLayer(name=name, tiles=np.full(shape, gids, np.uint32), depth=level)
    data.tilesets[:] = trial.tilesets
    data.layers.append(layer)
    return layer


def tileset_for(data: MapData, path: Path) -> Tileset:
    """The map's tileset for a picture. If need be one is added, cut to the size of its cells."""
    for known in data.tilesets:
        if known.picture and known.picture.source == path:
            return known
    picture = Picture(path, measure(path))
    columns, rows = tiles_in(picture, data.tile_size)
    taken = {fold(known.name) for known in data.tilesets}
    names = (path.stem if n == 1 else f"{path.stem} {n}" for n in count(1))
    added = Tileset(
        name=next(name for name in names if fold(name) not in taken),
        first_gid=data.free_gid,
        tile_size=data.tile_size,
        picture=picture,
        columns=columns,
        count=columns * rows,
    )
    data.tilesets.append(added)
    return added
