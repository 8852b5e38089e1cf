"""The map in a save: its tiles, what is solid, and its layers' settings."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec.structs import asdict
from numpy.typing import NDArray

from ecs_tiles.errors import DataError
from ecs_tiles.formats.map_data import Depth, Layer, TileLayer
from ecs_tiles.saves.document import Array, LayerSettings, SavedMap, error_context
from ecs_tiles.tilemap.map import TileMap
from ecs_tiles.tilemap.solids import KINDS


def write_map(tiles: TileMap) -> SavedMap:
    layers = [
        (
            layer.name,
            _settings(layer),
            Array.of(layer.tiles) if isinstance(layer, TileLayer) else None,
        )
        for layer in tiles.layers
    ]
    return SavedMap(Array.of(tiles.solid), Array.of(tiles.obstacle), [*tiles.obstacles], layers)


def _settings(layer: Layer) -> LayerSettings:
    red, green, blue, alpha = map(int, (*layer.tint, 255)[:4])
    left, top, across, down = map(float, (*layer.offset, *layer.parallax))
    if not np.isfinite([layer.opacity, left, top, across, down]).all():
        raise DataError(f'layer "{layer.name}": its opacity, offset or parallax is not finite.')
    return LayerSettings(
        bool(layer.visible),
        float(layer.opacity),
        (red, green, blue, alpha),
        (left, top),
        (across, down),
        layer.blend,
        Depth(layer.depth),
    )


def read_map(saved: SavedMap, tiles: TileMap) -> Callable[[], None]:
    """Check a saved map against the live one, and give the function that applies it."""
    shape = tiles.solid.shape
    if saved.solid.shape != shape:
        size = "x".join(map(str, reversed(saved.solid.shape)))
        raise DataError(f"was saved on a {size} map, and this is {tiles.width}x{tiles.height}.")
    names = [name for name, _, _ in saved.layers]
    if names != [layer.name for layer in tiles.layers]:
        raise DataError(f"was saved on a map with other layers: {', '.join(names) or 'none'}.")
    if not 0 < len(saved.obstacles) <= KINDS:
        raise ValueError("the kinds of obstacle are too few or too many")
    writes: list[tuple[NDArray[Any], NDArray[Any]]] = [
        (tiles.solid, saved.solid.read(np.bool_)),
        (tiles.obstacle, saved.obstacle.read(np.uint8, shape)),
    ]
    for layer, (name, _, gids) in zip(tiles.layers, saved.layers, strict=True):
        if isinstance(layer, TileLayer):
            with error_context(f'layer "{name}"'):
                if gids is None:
                    raise DataError("was not a tile layer.")
                writes.append((layer.tiles, gids.read(layer.tiles.dtype, shape)))

    def apply() -> None:
        tiles.obstacles[:] = saved.obstacles
        for target, values in writes:
            target[...] = values
        for layer, (_, settings, _) in zip(tiles.layers, saved.layers, strict=True):
            vars(layer).update(asdict(settings))

    return apply
