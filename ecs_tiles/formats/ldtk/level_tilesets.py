"""The tilesets of one level.

A cell holds only a gid. So tiles that are translucent or off the grid come from a *variant*: a
copy of their tileset with that opacity and offset.
"""

from collections.abc import Iterable
from copy import copy
from pathlib import Path

from ecs_tiles.errors import DataError
from ecs_tiles.formats import limits
from ecs_tiles.formats.files import find
from ecs_tiles.formats.ldtk import schema
from ecs_tiles.formats.map_data import GID_MASK, MapData, Measure, Picture, Tile, Tileset


class Tilesets:
    """Adds tilesets to a map as its layers ask for them."""

    def __init__(
        self, data: MapData, definitions: list[schema.TilesetDef], source: Path, measure: Measure
    ) -> None:
        self._data, self._source, self._measure = data, source, measure
        self._definitions = {each.uid: each for each in definitions}
        self._by_uid: dict[int, Tileset] = {}
        self._variants: dict[str, Tileset] = {}

    def of_layer(self, uid: int | None, has_tiles: bool, where: str) -> Tileset | None:
        """A layer's tileset. A fault in it is ignored if the layer has no tiles."""
        try:
            if uid is None or uid not in self._definitions:
                lost = "no tileset" if uid is None else f"a tileset, uid {uid}, that is not defined"
                raise DataError(f"{where}: has tiles, but {lost}. Choose one in LDtk.")
            if uid not in self._by_uid:
                self._by_uid[uid] = self._read(self._definitions[uid])
        except DataError:
            if has_tiles:
                raise
            return None
        tileset = self._by_uid[uid]
        if has_tiles and not tileset.picture:
            self._data.warnings.append(
                f'{where}: its tiles are not drawn, as tileset "{tileset.name}" has no picture '
                "file. LDtk's own icons are not in a project."
            )
        return tileset

    def variant(
        self, base: Tileset, offset: tuple[int, int], opacity: float, ids: Iterable[int]
    ) -> Tileset:
        """The tileset that shows these tiles of `base` with an offset and an opacity."""
        if (offset, opacity) == (base.offset, base.opacity):
            return base
        name = f"{base.name} ({offset[0]}, {offset[1]}, {opacity:.0%})"
        if name not in self._variants:
            self._variants[name] = made = copy(base)
            made.name, made.offset, made.opacity = name, offset, opacity
            made.tiles, made.properties = {}, {}
            add_tileset(self._data, made, str(self._source))
        self._variants[name].tiles |= {each: base.tiles[each] for each in ids if each in base.tiles}
        return self._variants[name]

    def _read(self, definition: schema.TilesetDef) -> Tileset:
        where = f'{self._source}: tileset "{definition.identifier}"'
        side, picture = definition.tile_grid_size, None
        if definition.rel_path:
            picture = find_picture(definition.rel_path, self._source.parent, where, self._measure)
        width, height = picture.size if picture else (0, 0)
        # Unlike Tiled, LDtk counts the part of a tile that may be left at the right and bottom.
        columns, rows = (
            max(-((2 * definition.padding - whole) // (side + definition.spacing)), 0)
            for whole in (definition.px_wid or width, max(definition.px_hei, height))
        )
        tileset = Tileset(
            name=definition.identifier,
            tile_size=(side, side),
            picture=picture,
            columns=columns,
            count=columns * rows,
            margin=definition.padding,
            spacing=definition.spacing,
            offset=(0, side - self._data.tile_size[1]),  # Its top is at the top of its cell.
        )
        marks = [(i, tag.enum_value_id, True) for tag in definition.enum_tags for i in tag.tile_ids]
        texts = [(each.tile_id, "data", each.data) for each in definition.custom_data]
        for tile_id, name, value in (*marks, *texts):
            if tile_id < tileset.count:
                tileset.tiles.setdefault(tile_id, Tile()).properties[name] = value
        add_tileset(self._data, tileset, where)
        return tileset


def add_tileset(data: MapData, tileset: Tileset, where: str) -> None:
    tileset.first_gid = data.tilesets[-1].end_gid if data.tilesets else 1
    if tileset.end_gid > GID_MASK or len(data.tilesets) >= limits.TILESETS:
        raise DataError(
            f"{where}: the level is past the limit of {limits.TILESETS:,} tilesets or "
            f"{GID_MASK:,} tiles in them, counting a tileset for each offset and opacity."
        )
    data.tilesets.append(tileset)


def find_picture(written: str, folder: Path, where: str, measure: Measure) -> Picture:
    path = find(written, folder, where)
    try:
        return Picture(path, measure(path))
    except DataError as error:
        raise DataError(f"{where}: {error}") from None
