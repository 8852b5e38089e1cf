"""Tiles by their tileset and id. A gid will not do in a save: Tiled renumbers them."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.formats.map_data import GID_MASK, MapData, Tileset, used_gids
from ecs_tiles.saves.map_settings import tile_name, tilesets_of

Names = dict[int, tuple[str, str]]
UNKNOWN = "", ""
"""Stands for the name of a gid that no tileset has."""


def names_of(data: MapData, gids: Iterable[int]) -> Names:
    tilesets = {id(tileset): name for name, tileset in tilesets_of(data).items()}
    found = {gid: data.locate(gid) for gid in sorted(gids)}
    return {g: (tilesets[id(at[0])], tile_name(*at)) if at else UNKNOWN for g, at in found.items()}


def gids_named(
    tilesets: Mapping[str, Tileset], names: Names
) -> Callable[[NDArray[np.uint32]], NDArray[np.int64]]:
    """A function from saved gids to today's, flipped alike. -1 is a tile that is gone."""
    today = {0: 0} | {gid: _gid(tilesets.get(owner), tile) for gid, (owner, tile) in names.items()}

    def renumbered(gids: NDArray[np.uint32]) -> NDArray[np.int64]:
        used = [0, *used_gids(gids)]
        if (numbers := [today[gid] for gid in used]) == used:
            return gids.astype(np.int64)
        found = np.take(numbers, np.searchsorted(used, gids & GID_MASK))
        return np.where(found < 0, -1, found | gids & ~np.uint32(GID_MASK))

    return renumbered


def _gid(tileset: Tileset | None, tile: str) -> int:
    if tileset is None:
        return -1
    if len(tile) > 1:
        ids = [int(tile[1:])]
    else:
        ids = [tile_id for tile_id in tileset.tiles if tile_name(tileset, tile_id) == tile]
    return tileset.first_gid + ids[0] if ids and tileset.has(ids[0]) else -1
