"""Tilesets whose picture has gained or lost columns since they were saved.

Tiles are numbered row by row, so a new width would move nearly all of them. They keep the numbers
that the tileset was saved with, unless the map was evidently made with the new picture.
"""

from dataclasses import dataclass, replace

import numpy as np

from ecs_tiles.formats.map_data import GID_MASK, MapData, TileLayer, Tileset, tiles_in, used_gids
from ecs_tiles.formats.tiled import elements


@dataclass
class Resized:
    tileset: Tileset
    where: str
    saved_columns: int
    columns: int
    rows: int
    """With `columns`, what the picture has now."""

    def number_by(self, columns: int) -> None:
        self.tileset.columns, self.tileset.count = columns, columns * self.rows

    def finish(self, data: MapData) -> None:
        """Empty the cells whose tiles have been cut off, as Tiled does, and say what happened."""
        kept = self.tileset.columns == self.saved_columns
        emptied = 0
        if kept and self.columns < self.saved_columns:
            for layer in data.layers:
                if isinstance(layer, TileLayer):
                    lost = list(filter(self._is_lost, used_gids(layer.tiles)))
                    cells = np.isin(layer.tiles & np.uint32(GID_MASK), lost)
                    layer.tiles[cells] = 0
                    emptied += int(cells.sum())
        outcome = "keep their places in it" if kept else "are numbered by the new picture"
        loss = f", and {emptied:,} cells whose tiles were cut off are empty" if emptied else ""
        data.warnings.append(
            f"{self.where}: its picture has {self.columns} columns, but had {self.saved_columns} "
            f"when it was saved. Tiles {outcome}{loss}. Save the tileset and its maps in Tiled."
        )

    def _is_lost(self, gid: int) -> bool:
        tile_id = gid - self.tileset.first_gid
        return self.tileset.has(tile_id) and tile_id % self.saved_columns >= self.columns


def resized(tileset: Tileset, found: elements.Tileset, gids: int, where: str) -> Resized | None:
    """Notice a change of width, and number the tiles. `gids` is how many the map set aside."""
    assert tileset.picture
    if found.imagewidth == tileset.picture.size[0]:
        return None
    saved = replace(tileset.picture, size=(int(found.imagewidth), int(found.imageheight)))
    by_width, saved_rows = tiles_in(saved, tileset.tile_size, found.margin, found.spacing)
    claims = {columns for columns in (by_width, found.columns) if columns > 0}
    if len(claims) != 1 or tileset.columns in claims or not tileset.count:
        return None  # Nothing has changed, or the file contradicts itself and the picture decides.
    rows = tileset.count // tileset.columns
    change = Resized(tileset, where, claims.pop(), tileset.columns, rows)
    was_count = change.saved_columns * (saved_rows or rows)
    saved_since = gids == tileset.count != was_count
    replaced = saved_rows not in (0, rows) and change.columns > 2 * change.saved_columns
    if not (saved_since or replaced):
        change.number_by(change.saved_columns)
    return change
