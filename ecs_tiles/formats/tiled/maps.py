"""A whole map: its extent, its tilesets, and the contents of its layers."""

import os
from pathlib import Path

import numpy as np

from ecs_tiles.errors import DataError, ErrorList
from ecs_tiles.formats import limits
from ecs_tiles.formats.map_data import ImageLayer, MapData, Measure, ObjectLayer, TileLayer
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.tiled import elements
from ecs_tiles.formats.tiled.class_defaults import ClassDefaults
from ecs_tiles.formats.tiled.custom_types import Project
from ecs_tiles.formats.tiled.documents import open_document
from ecs_tiles.formats.tiled.layers import Leaf, flatten
from ecs_tiles.formats.tiled.objects import ObjectReader
from ecs_tiles.formats.tiled.properties import inherit, read_color
from ecs_tiles.formats.tiled.tile_data import read_cells
from ecs_tiles.formats.tiled.tilesets import TilesetReader, read_picture


def read_map(path: str | os.PathLike[str], measure: Measure) -> MapData:
    """Read an orthogonal `.tmx`, `.tmj` or `.json` map. Any fault raises `DataError`.

    `measure` gives the real size of a picture: `ecs_tiles.render.pictures.measure`.
    """
    path = Path(path)
    found = elements.check(open_document(path, "map"), elements.Map, str(path))
    if fold(found.orientation) != "orthogonal":
        raise DataError(
            f"{path}: the map is {found.orientation}; only orthogonal maps can be used."
        )
    data = MapData(
        width=found.width,
        height=found.height,
        tile_size=(found.tilewidth, found.tileheight),
        source=path,
        render_order=found.renderorder,
        background=read_color(found.backgroundcolor, f"{path}: backgroundcolor"),
        class_name=found.class_name,
    )
    _MapReader(data, found, path, measure).read()
    return data


class _MapReader:
    def __init__(self, data: MapData, found: elements.Map, path: Path, measure: Measure) -> None:
        self.data = data
        self.found = found
        self.path = path
        self.folder = path.parent
        self.measure = measure
        self.classes = ClassDefaults(Project(path))
        self.objects = ObjectReader(self.classes.reader)
        self.tilesets = TilesetReader(data, self.objects, self.classes, measure)

    def read(self) -> None:
        data, found = self.data, self.found
        stated = self.classes.reader.read(found, self.folder, str(self.path))
        data.properties = self.classes.added(stated, found.class_name, "map")
        leaves = flatten(found.layers, self.path, self.classes, data.warnings)
        self.set_extent([self.chunks(leaf) for leaf in leaves if leaf.found.type == "tilelayer"])
        data.parallax_origin = self.to_world(found.parallaxoriginx, found.parallaxoriginy)
        self.tilesets.add_listed(found.tilesets, self.path)
        readers = {
            "tilelayer": self.tile_layer,
            "objectgroup": self.object_layer,
            "imagelayer": self.image_layer,
        }
        with ErrorList() as errors:
            for leaf in leaves:
                with errors.caught():
                    data.layers.append(readers[leaf.found.type](leaf))
        for change in self.tilesets.resized:
            change.finish(data)

    def chunks(self, leaf: Leaf) -> list[elements.Chunk]:
        """A tile layer's data in pieces. A finite layer is one piece."""
        layer = leaf.found
        blank = not layer.data or (isinstance(layer.data, str) and layer.data.isspace())
        if layer.chunks or (blank and self.found.infinite):
            return layer.chunks
        width, height = layer.width or self.found.width, layer.height or self.found.height
        return [elements.Chunk(width, height, int(layer.x), int(layer.y), layer.data or "")]

    def set_extent(self, layers: list[list[elements.Chunk]]) -> None:
        """Fit an infinite map round its chunks, and refuse any map that is too large."""
        data = self.data
        chunks = [chunk for layer in layers for chunk in layer]
        if self.found.infinite and chunks:
            data.origin = min(chunk.x for chunk in chunks), min(chunk.y for chunk in chunks)
            data.width = max(chunk.x + chunk.width for chunk in chunks) - data.origin[0]
            data.height = max(chunk.y + chunk.height for chunk in chunks) - data.origin[1]
            elements.check(self.to_world(0, 0), tuple[elements.Number, ...], f"{self.path}: origin")
        elif self.found.infinite:
            data.width, data.height = max(data.width, 1), max(data.height, 1)
        stored = sum(chunk.width * chunk.height for chunk in chunks)
        cells = max(stored, data.width * data.height * len(layers))
        limits.check_map(self.path, data.width, data.height, cells)

    def to_world(self, x: float, y: float) -> tuple[float, float]:
        (col, row), (width, height) = self.data.origin, self.data.tile_size
        return x - col * width, y - row * height

    def tile_layer(self, leaf: Leaf) -> TileLayer:
        data = self.data
        tiles = np.zeros((data.height, data.width), np.uint32)
        for chunk in self.chunks(leaf):
            cells = read_cells(chunk, leaf.found, leaf.where)
            left, top = chunk.x - data.origin[0], chunk.y - data.origin[1]
            inside = cells[max(-top, 0) :, max(-left, 0) :]
            target = tiles[max(top, 0) :, max(left, 0) :][: inside.shape[0], : inside.shape[1]]
            target[...] = inside[: target.shape[0], : target.shape[1]]
            if target.size < cells.size and np.count_nonzero(target) < np.count_nonzero(cells):
                data.warnings.append(f"{leaf.where}: its tiles outside the map are left out.")
        self.tilesets.check_gids(tiles, leaf.where)
        return TileLayer(**vars(leaf.settings), tiles=tiles)

    def object_layer(self, leaf: Leaf) -> ObjectLayer:
        layer = ObjectLayer(**vars(leaf.settings), top_down=leaf.found.draworder == "topdown")
        for raw in leaf.found.objects:
            item = self.objects.read(raw, self.folder, leaf.where, self.tilesets.renumber)
            item.x, item.y = self.to_world(item.x, item.y)
            uses = ["object"]
            if located := self.data.locate(item.gid):
                tile, size = self.data.tile(item.gid), located[0].size_of(located[1])
                item.class_name = item.class_name or tile.class_name
                item.properties = inherit(self.tilesets.stated_by(tile), item.properties)
                if item.class_name == tile.class_name:
                    uses.append("tile")
                item.width, item.height = item.width or size[0], item.height or size[1]
                width, height = round(abs(item.width)), round(abs(item.height))
                if not limits.picture_fits(width, height):
                    raise DataError(
                        f"{leaf.where}: object {item.id}: a tile scaled to {width}x{height} "
                        "pixels is past the limits for a picture."
                    )
            if item.class_name or item.properties:
                item.properties = self.classes.added(item.properties, item.class_name, *uses)
            layer.objects.append(item)
        return layer

    def image_layer(self, leaf: Leaf) -> ImageLayer:
        leaf.settings.offset = self.to_world(*leaf.settings.offset)
        return ImageLayer(
            **vars(leaf.settings),
            picture=read_picture(leaf.found, self.folder, leaf.where, self.measure),
            repeat=(leaf.found.repeatx, leaf.found.repeaty),
        )
