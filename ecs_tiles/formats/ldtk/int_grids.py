"""The values of an IntGrid layer, as a hidden layer with a tile for each value."""

import numpy as np

from ecs_tiles.errors import DataError
from ecs_tiles.formats.ldtk import schema
from ecs_tiles.formats.ldtk.level_tilesets import add_tileset
from ecs_tiles.formats.map_data import IntGridLayer, MapData, Tile, Tileset
from ecs_tiles.formats.tiled.properties import read_color
from ecs_tiles.formats.typed_json import decode


def int_grid_layer(
    data: MapData, layer: schema.Layer, definition: schema.LayerDef, where: str
) -> IntGridLayer:
    """Each of the map's cells gets the value at its centre. This adds the layer's tileset."""
    values = np.array(decode(layer.int_grid_csv, list[schema.Value], f"{where}: intGridCsv"), "u4")
    columns, rows = max(layer.columns, 0), max(layer.rows, 0)
    if len(values) != columns * rows:
        raise DataError(f"{where}: has {len(values):,} values for its {columns}x{rows} cells.")

    tiles = {value: _tile(value) for value in np.unique(values).tolist()}
    groups = {group.uid: group.identifier for group in definition.int_grid_values_groups}
    for each in definition.int_grid_values:
        tiles[each.value] = _tile(each.value, each.identifier, groups.get(each.group_uid))
        tiles[each.value].color = read_color(each.color, f"{where}: value {each.value}")
    tiles.pop(0, None)
    tileset = Tileset(name=f"{layer.identifier} values", tile_size=data.tile_size, tiles=tiles)
    add_tileset(data, tileset, where)

    gids = np.zeros((data.height, data.width), np.uint32)
    cell = data.tile_size[0]
    col = (np.arange(data.width) * cell + cell // 2 - layer.offset_x) // layer.grid
    row = (np.arange(data.height) * cell + cell // 2 - layer.offset_y) // layer.grid
    has_col, has_row = (col >= 0) & (col < columns), (row >= 0) & (row < rows)
    values[values > 0] += tileset.first_gid
    shown = values.reshape(rows, columns)[np.ix_(row[has_row], col[has_col])]
    gids[np.ix_(has_row, has_col)] = shown
    return IntGridLayer(name=layer.identifier, visible=False, tiles=gids)


def _tile(value: int, identifier: str | None = None, group: str | None = None) -> Tile:
    properties = {"value": value, "identifier": identifier or "", "group": group or ""}
    return Tile(class_name=identifier or "", properties=properties)
