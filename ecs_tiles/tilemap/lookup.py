"""Finding a map's layers and tiles by name."""

from ecs_tiles.errors import DataError, hint
from ecs_tiles.formats.map_data import IntGridLayer, Layer, MapData, Tile
from ecs_tiles.formats.names import enclosed, fold, is_within


def title(data: MapData) -> str:
    """How a message about the map begins."""
    return str(data.source or "map")


def full_name(layer: Layer) -> str:
    return "/".join([*layer.groups, layer.name])


def layers_named(data: MapData, name: str, key: str) -> list[Layer]:
    """The layers that `name` means: a layer, all of a group, or either as `Group/Name`."""
    found = [layer for layer in data.layers if is_within(name, full_name(layer))]
    if not found:
        known = [part for layer in data.layers for part in (*layer.groups, layer.name)]
        if "/" in name:
            known += map(full_name, data.layers)
        raise DataError(f'{title(data)}: {key}: there is no layer "{name}".{hint(name, known)}')
    return found


def blockers_named(data: MapData, name: str, key: str) -> tuple[list[Layer], list[Tile]]:
    """The layers that `name` makes solid or, for `IntGrid/value`, the tiles of that value.

    An IntGrid layer blocks by its values, and not by the tiles that its rules have drawn.
    """
    head, slash, wanted = map(fold, name.partition("/"))
    for layer in data.layers:
        if isinstance(layer, IntGridLayer) and fold(layer.name) == head:
            if not slash:
                return [layer], []
            tiles = next(t.tiles for t in data.tilesets if fold(t.name) == f"{head} values")
            spellings = [
                (str(tile.properties[name]), tile)
                for name in ("identifier", "group", "value")
                for tile in tiles.values()
            ]
            if found := [tile for spelling, tile in spellings if fold(spelling) == wanted != ""]:
                return [], found
            near = hint(wanted, (spelling for spelling, _ in spellings if spelling))
            cause = f'layer "{layer.name}" has no value "{name.partition("/")[2]}".{near}'
            raise DataError(f"{title(data)}: {key}: {cause}")
    return layers_named(data, name, key), []


def one_layer(data: MapData, name: str) -> Layer:
    """The single layer that `name` means. Its full name goes before a name within a group."""
    found = layers_named(data, name, "layer")
    own = [layer for layer in found if enclosed(full_name(layer)).endswith(enclosed(name))]
    exact = [layer for layer in own if enclosed(full_name(layer)) == enclosed(name)]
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
