"""Tilesets, embedded or in files of their own, and the pictures that they name."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.errors import DataError, ErrorList, hint
from ecs_tiles.formats.files import find
from ecs_tiles.formats.map_data import (
    GID_MASK,
    MapData,
    MapObject,
    Measure,
    Picture,
    Properties,
    Tile,
    Tileset,
    tiles_in,
    used_gids,
)
from ecs_tiles.formats.tiled import elements
from ecs_tiles.formats.tiled.class_defaults import ClassDefaults
from ecs_tiles.formats.tiled.documents import open_document
from ecs_tiles.formats.tiled.objects import ForeignTileset, ObjectReader
from ecs_tiles.formats.tiled.properties import read_color
from ecs_tiles.formats.tiled.resized import Resized, resized
from ecs_tiles.formats.tiled.tile_data import read_base64

ALIGNMENTS = {
    "topleft": (0.0, 0.0),
    "top": (0.5, 0.0),
    "topright": (1.0, 0.0),
    "left": (0.0, 0.5),
    "center": (0.5, 0.5),
    "right": (1.0, 0.5),
    "bottomleft": (0.0, 1.0),
    "bottom": (0.5, 1.0),
    "bottomright": (1.0, 1.0),
    "unspecified": (0.0, 1.0),
}


def read_picture(
    owner: elements.Pictured, folder: Path, where: str, measure: Measure
) -> Picture | None:
    """The picture of a tileset, tile or image layer, if it has one."""
    source: Path | bytes
    if owner.image:
        source = find(owner.image, folder, f"{where}: image")
    elif owner.imagedata.strip():
        source = read_base64(owner.imagedata, f"{where}: image")
    else:
        return None
    key = read_color(owner.transparentcolor, f"{where}: transparent colour")
    try:
        return Picture(source, measure(source), key and key[:3])
    except DataError as error:
        raise DataError(f"{where}: {error}") from None


class TilesetReader:
    """Adds tilesets to a map: those that it lists, then any that only its templates name."""

    def __init__(
        self, data: MapData, objects: ObjectReader, classes: ClassDefaults, measure: Measure
    ) -> None:
        self.resized: list[Resized] = []
        self._data = data
        self._classes = classes
        self._stated: dict[int, Properties] = {}
        self._first_gids: list[int] = []
        self._objects = objects
        self._measure = measure
        self._by_path: dict[Path, Tileset] = {}
        self._first_unlisted_gid = GID_MASK + 1

    def add_listed(self, entries: list[elements.Table], path: Path) -> None:
        with ErrorList() as errors:
            links = []
            for entry in entries:
                with errors.caught():
                    link = elements.check(entry, elements.TilesetLink, f"{path}: tileset")
                    links.append((link, entry))
            self._first_gids = sorted(link.firstgid for link, _ in links)
            for link, entry in links:
                with errors.caught():
                    if link.source:
                        source = find(link.source, path.parent, f"{path}: tileset")
                        self._open(source, link.firstgid)
                    else:
                        self._add(entry, path, link.firstgid)
        self._data.tilesets.sort(key=lambda tileset: tileset.first_gid)

    def stated_by(self, tile: Tile) -> Properties:
        """A tile's properties without its class's defaults, which is what its objects inherit."""
        return self._stated.get(id(tile), {})

    def check_gids(self, tiles: NDArray[np.uint32], where: str) -> None:
        """Raise if a layer has a gid that no tileset has."""
        unbroken = 1
        for tileset in self._data.tilesets:
            if tileset.first_gid <= unbroken and tileset.first_gid < self._first_unlisted_gid:
                unbroken = tileset.first_gid + tileset.count
        # Most maps' gids run on without gaps, and then the highest settles it.
        if (tiles & np.uint32(GID_MASK)).max() >= unbroken:
            for gid in used_gids(tiles):
                self.renumber(gid, None, where)

    def renumber(self, gid: int, foreign: ForeignTileset | None, where: str) -> int:
        """The map's gid for one in the map, or in a template with a tileset of its own."""
        plain = gid & GID_MASK
        if foreign is None:
            if plain >= self._first_unlisted_gid or not self._has(plain):
                raise DataError(f"{where}: no tileset has gid {plain}.{self._ranges()}")
            return gid
        if foreign.path not in self._by_path:
            first_gid = self._data.free_gid
            self._first_unlisted_gid = min(self._first_unlisted_gid, first_gid)
            self._open(foreign.path, first_gid)
        tileset, tile_id = self._by_path[foreign.path], plain - foreign.first_gid
        if not (tileset.has(tile_id) or self._has_when_renumbered(tileset, tile_id)):
            raise DataError(f"{where}: its template's tile {tile_id} is not in {foreign.path}.")
        return gid - plain + tileset.first_gid + tile_id

    def _has(self, gid: int) -> bool:
        if self._data.locate(gid):
            return True
        before = [tileset for tileset in self._data.tilesets if tileset.first_gid <= gid]
        return bool(before) and self._has_when_renumbered(before[-1], gid - before[-1].first_gid)

    def _has_when_renumbered(self, tileset: Tileset, tile_id: int) -> bool:
        """If only the widened picture has this tile, the map was made with it: number by that."""
        for change in self.resized:
            if change.tileset is tileset and 0 <= tile_id < change.columns * change.rows:
                change.number_by(change.columns)
                return True
        return False

    def _ranges(self) -> str:
        return "".join(
            f' "{tileset.name}" has {tileset.first_gid} to {tileset.end_gid - 1}.'
            for tileset in self._data.tilesets[:8]
        )

    def _open(self, path: Path, first_gid: int) -> None:
        self._by_path[path] = self._add(open_document(path, "tileset"), path, first_gid)

    def _add(self, raw: elements.Table, path: Path, first_gid: int) -> Tileset:
        where = f'{path}: tileset "{raw.get("name", "")!s:.80}"'
        found = elements.check(raw, elements.Tileset, where)
        if found.objectalignment not in ALIGNMENTS:
            near = hint(found.objectalignment, ALIGNMENTS)
            raise DataError(f"{where}: objectalignment: no such alignment.{near}")
        stated = self._classes.reader.read(found, path.parent, where)
        tileset = Tileset(
            name=found.name,
            class_name=found.class_name,
            first_gid=first_gid,
            tile_size=(max(found.tilewidth, 1), max(found.tileheight, 1)),
            picture=read_picture(found, path.parent, where, self._measure),
            margin=found.margin,
            spacing=found.spacing,
            offset=(found.tileoffset.x, found.tileoffset.y),
            alignment=ALIGNMENTS[found.objectalignment],
            fit_to_grid=found.tilerendersize == "grid",
            keep_aspect=found.fillmode == "preserve-aspect-fit",
            properties=self._classes.added(stated, found.class_name, "tileset"),
        )
        if tileset.picture:
            if not found.tilewidth or not found.tileheight:
                raise DataError(f"{where}: tilewidth and tileheight must be at least 1.")
            tileset.columns, rows = tiles_in(
                tileset.picture, tileset.tile_size, found.margin, found.spacing
            )
            tileset.count = tileset.columns * rows
            next_gid = next((gid for gid in self._first_gids if gid > first_gid), first_gid)
            if change := resized(tileset, found, next_gid - first_gid, where):
                self.resized.append(change)
        with ErrorList() as errors:
            for entry in _tile_entries(found):
                with errors.caught():
                    self._add_tile(tileset, entry, path.parent, where)
        self._drop_missing_frames(tileset, where)
        if tileset.end_gid > GID_MASK:
            raise DataError(f"{where}: its gids go past the limit of {GID_MASK:,}.")
        self._data.tilesets.append(tileset)
        return tileset

    def _add_tile(self, tileset: Tileset, raw: elements.Table, folder: Path, where: str) -> None:
        where = f"{where}: tile {raw.get('id', '')!s:.20}"
        found = elements.check(raw, elements.Tile, where)
        picture = None if tileset.picture else read_picture(found, folder, where, self._measure)
        if not picture and not tileset.has(found.id):
            return  # Tiled keeps data for tiles whose picture is gone. Using one is the fault.
        group = found.objectgroup or elements.Layer()
        read, class_name = self._classes.reader.read, found.class_name or found.type
        # Tiled 1.0 put a tile's properties on its group of shapes.
        stated = read(group, folder, where) | read(found, folder, where)
        tile = tileset.tiles[found.id] = Tile(
            class_name=class_name,
            picture=picture,
            rect=_sub_rectangle(found, picture, where) if picture else None,
            animation=_animation(found.animation),
            shapes=[self._shape(shape, folder, where) for shape in group.objects],
            properties=self._classes.added(stated, class_name, "tile"),
        )
        self._stated[id(tile)] = stated

    def _shape(self, raw: elements.Table, folder: Path, where: str) -> MapObject:
        shape = self._objects.read(raw, folder, where, renumber=lambda *_: 0)
        shape.properties = self._classes.added(shape.properties, shape.class_name, "object")
        if shape.shape == "tile":  # Only its box counts, which stands on its anchor.
            shape.shape, shape.y = "rectangle", shape.y - shape.height
        return shape

    def _drop_missing_frames(self, tileset: Tileset, where: str) -> None:
        for tile_id, tile in tileset.tiles.items():
            frames = tuple(frame for frame in tile.animation if tileset.has(frame[0]))
            if frames != tile.animation:
                tile.animation = frames
                self._data.warnings.append(
                    f"{where}: tile {tile_id}: its animation names tiles that the tileset lacks."
                )


def _tile_entries(tileset: elements.Tileset) -> list[elements.Table]:
    if isinstance(tileset.tiles, list) and not tileset.tileproperties:
        return tileset.tiles
    by_id = tileset.tiles if isinstance(tileset.tiles, dict) else {}
    return [
        {
            "id": tile_id,
            "properties": tileset.tileproperties.get(tile_id),
            "propertytypes": tileset.tilepropertytypes.get(tile_id, {}),
            **by_id.get(tile_id, {}),
        }
        for tile_id in by_id | tileset.tileproperties
    ]


def _sub_rectangle(
    tile: elements.Tile, picture: Picture, where: str
) -> tuple[int, int, int, int] | None:
    """The part of its picture that a tile shows, cut to the real picture. None means all."""
    if not (tile.x or tile.y or tile.width or tile.height):
        return None
    room_x, room_y = picture.size[0] - tile.x, picture.size[1] - tile.y
    if room_x <= 0 or room_y <= 0:
        raise DataError(f"{where}: its rectangle lies outside its picture.")
    return tile.x, tile.y, min(tile.width or room_x, room_x), min(tile.height or room_y, room_y)


def _animation(frames: list[elements.Frame]) -> tuple[tuple[int, int], ...]:
    played = []
    for frame in frames:
        played.append((frame.tileid, frame.duration or elements.FAR))
        if not frame.duration:  # Tiled stops on such a frame.
            break
    return tuple(played)
