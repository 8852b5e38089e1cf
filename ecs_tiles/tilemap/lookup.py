"""Finding a map's layers and tiles by name."""

from ecs_tiles.errors import DataError, hint
from ecs_tiles.formats.map_data import Layer, MapData
from ecs_tiles.formats.names import fold


def title(data: MapData) -> str:
    """How a message about the map begins."""
    return str(data.source or "map")


def full_name(layer: Layer) -> str:
    return "/".join([*layer.groups, layer.name])


def layers_named(data: MapData, name: str, key: str) -> list[Layer]:
    """The layers that `name` means: a layer, all of a group, or either as `Group/Name`."""
    found = [layer for layer in data.layers if _enclosed(name) in _enclosed(full_name(layer))]
    if not found:
        known = [part for layer in data.layers for part in (*layer.groups, layer.name)]
        if "/" in name:
            known += map(full_name, data.layers)
        raise DataError(f'{title(data)}: {key}: there is no layer "{name}".{hint(name, known)}')
    return found


def one_layer(data: MapData, name: str) -> Layer:
    """The single layer that `name` means. Its full name goes before a name within a group."""
    found = layers_named(data, name, "layer")
    own = [layer for layer in found if _enclosed(full_name(layer)).endswith(_enclosed(name))]
    exact = [layer for layer in own if _enclosed(full_name(layer)) == _enclosed(name)]
    if len(best := exact or own or found) > 1:
        choices = " or ".join(f'"{full_name(layer)}"' for layer in best)
        raise DataError(f'{title(data)}: layer: "{name}" could be {choices}. Name just one.')
    return best[0]


def gid_of(data: MapData, name: str, tile_id: int) -> int:
    for tileset in data.tilesets:
        if fold(tileset.name) == fold(name):
            if not tileset.has(tile_id):
                raise DataError(f'{title(data)}: tileset "{tileset.name}" has no tile {tile_id}.')
            return tileset.first_gid + tile_id
    near = hint(name, (tileset.name for tileset in data.tilesets))
    raise DataError(f'{title(data)}: there is no tileset "{name}".{near}')


def _enclosed(name: str) -> str:
    return f"/{'/'.join(map(fold, name.split('/')))}/"
