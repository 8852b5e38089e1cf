"""One level as a map: its size and cell, its background, and its layers."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from ecs_tiles.errors import DataError, ErrorList
from ecs_tiles.formats import limits
from ecs_tiles.formats.ldtk import schema
from ecs_tiles.formats.ldtk.entity_reader import EntityReader
from ecs_tiles.formats.ldtk.int_grids import int_grid_layer
from ecs_tiles.formats.ldtk.level_tilesets import Tilesets, find_picture
from ecs_tiles.formats.ldtk.stacking import Stack, stacked
from ecs_tiles.formats.map_data import (
    ImageLayer,
    Layer,
    MapData,
    MapObject,
    Measure,
    ObjectLayer,
    TileLayer,
)
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.tiled.properties import read_color
from ecs_tiles.formats.typed_json import decode

DEFAULT_CELL = 16
"""For a level without layers."""


class LevelReader:
    def __init__(
        self,
        level: schema.Level,
        defs: schema.Definitions,
        source: Path,
        level_names: Mapping[str, str],
        solid: Collection[str],
        measure: Measure,
    ) -> None:
        """`level_names` has the name of each level of the project, by its iid."""
        self._level, self._source, self._measure = level, source, measure
        self._layers = (level.layer_instances or [])[::-1]
        self._layer_defs = {each.uid: each for each in defs.layers}
        self._solid = {fold(name.partition("/")[0]) for name in solid}
        blocking = [layer for layer in self._layers if fold(layer.identifier) in self._solid]
        cell = min((layer.grid for layer in blocking or self._layers), default=DEFAULT_CELL)
        self._data = MapData(
            width=-(-level.px_wid // cell),
            height=-(-level.px_hei // cell),
            tile_size=(cell, cell),
            source=source,
            parallax_origin=(level.px_wid / 2, level.px_hei / 2),
        )
        self._tilesets = Tilesets(self._data, defs.tilesets, source, measure)
        self._entities = EntityReader(level, defs, source, level_names, cell)

    def objects(self) -> list[MapObject]:
        return [item for layer in self._layers for item in self._entities.read(layer)]

    def read(self) -> MapData:
        data, level = self._data, self._level
        self._check_room(sum(layer.type != "Entities" for layer in self._layers), self._layers)
        data.background = read_color(level.color or "", f"{self._source}: __bgColor")
        with ErrorList() as errors:
            with errors.caught():
                data.properties = self._entities.level_properties()
            with errors.caught():
                data.layers += self._background()
            for layer in self._layers:
                with errors.caught():
                    data.layers += self._read_layer(layer)
        return data

    def _check_room(self, grids: int, layers: Collection[object] = ()) -> None:
        """Refuse the level if `grids` more tile layers, or these `layers`, would pass a limit."""
        data = self._data
        if len(data.layers) + max(grids, len(layers)) > limits.LAYERS:
            raise DataError(
                f"{self._source}: has more layers than the limit of {limits.LAYERS:,}, "
                "counting one for each tile of a stack."
            )
        grids += sum(isinstance(layer, TileLayer) for layer in data.layers)
        limits.check_map(self._source, data.width, data.height, grids * data.width * data.height)

    def _background(self) -> list[Layer]:
        level, where = self._level, f"{self._source}: background"
        if not level.bg_rel_path:
            return []
        picture = find_picture(level.bg_rel_path, self._source.parent, where, self._measure)
        layer = ImageLayer(name="Background picture", picture=picture)
        if level.bg_pos == "Repeat":
            left = level.bg_pivot_x * (picture.size[0] - level.px_wid)
            top = level.bg_pivot_y * (picture.size[1] - level.px_hei)
            layer.crop = left, top, level.px_wid, level.px_hei
            layer.size = level.px_wid, level.px_hei
        elif place := level.placement:
            layer.offset, layer.crop = place.top_left_px, place.crop_rect
            width, height = place.crop_rect[2] * place.scale[0], place.crop_rect[3] * place.scale[1]
            layer.size = max(round(width), 1), max(round(height), 1)
        width, height = layer.size or picture.size
        if not limits.picture_fits(width, height):
            raise DataError(f"{where}: {width}x{height} pixels is past the limits for a picture.")
        return [layer]

    def _read_layer(self, layer: schema.Layer) -> list[Layer]:
        where = f'{self._source}: layer "{layer.identifier}"'
        definition = self._layer_defs.get(layer.layer_def_uid) or schema.LayerDef()
        if layer.type == "Entities":
            objects = self._entities.read(layer)
            offset = layer.offset_x, layer.offset_y
            name, visible = layer.identifier, layer.visible
            return [ObjectLayer(name=name, visible=visible, offset=offset, objects=objects)]
        values = []
        if layer.type == "IntGrid":
            self._check_room(1)
            values = [int_grid_layer(self._data, layer, definition, where)]
        stack = self._stack(layer, definition, where)
        self._check_room(len(values) + stack.height)
        return [*values, *self._tile_layers(layer, definition, stack)]

    def _stack(self, layer: schema.Layer, definition: schema.LayerDef, where: str) -> Stack:
        is_painted = layer.type == "Tiles"
        text = layer.grid_tiles if is_painted else layer.auto_layer_tiles
        tiles = decode(text, list[schema.Tile], f"{where}: tiles")
        tileset = self._tilesets.of_layer(layer.tileset_uid, bool(tiles), where)
        if tileset is None or not tiles:
            return Stack.empty(height=int(layer.type != "IntGrid"))
        # Rules have already put the pivot into the places of their tiles.
        pivot = (definition.tile_pivot_x, definition.tile_pivot_y) if is_painted else (0.0, 0.0)
        blocks = layer.type != "IntGrid" and fold(layer.identifier) in self._solid
        return stacked(self._data, self._tilesets, tileset, layer, tiles, pivot, blocks, where)

    def _tile_layers(
        self, layer: schema.Layer, definition: schema.LayerDef, stack: Stack
    ) -> Iterator[Layer]:
        """They are `Name/tiles 1` and so on. Without values, the lowest is just `Name`."""
        parallax = 1 - definition.parallax_factor_x, 1 - definition.parallax_factor_y
        for number, gids in enumerate(stack.grids(self._data), 1):
            is_first = number == 1 and layer.type != "IntGrid"
            yield TileLayer(
                name=layer.identifier if is_first else f"tiles {number}",
                groups=() if is_first else (layer.identifier,),
                visible=layer.visible,
                opacity=min(layer.opacity, 1.0),
                offset=(layer.offset_x, layer.offset_y),
                parallax=parallax,
                parallax_scales=definition.parallax_scaling and parallax != (1, 1),
                tiles=gids,
            )
