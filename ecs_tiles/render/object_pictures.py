"""Where the pictures of object layers and image layers go."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.errors import DataError
from ecs_tiles.formats.map_data import ImageLayer, MapObject, ObjectLayer
from ecs_tiles.jit.types import (
    record,
)
from ecs_tiles.render.lettering import set_text
from ecs_tiles.render.scenery import UNSET, stands
from ecs_tiles.render.tile_cache import TileCache
from ecs_tiles.render.transforms import Box, Pose, posed, resampled, turn

PLACED_PICTURE = record(
    ("x", np.float64),  # The point that the picture is placed by, in the layer's pixels.
    ("y", np.float64),
    ("line", np.float64),  # Its sort key: the y of a unit that stands level with it.
    ("opacity", np.float64),
    ("keyframe", np.int64),
)

Placed = tuple[float, float, float, float, int]

_LEAST_REPEAT = 256
"""A repeating picture is tiled to at least this many pixels a side, to need fewer commands."""


def placed(layer: ObjectLayer | ImageLayer, cache: TileCache) -> NDArray[Any]:
    """A `PLACED_PICTURE` for each picture in a layer, back to front."""
    if isinstance(layer, ImageLayer):
        return np.array(_image(layer, cache), PLACED_PICTURE)
    shown = [each for each in layer.objects if each.visible and (each.gid or each.text)]
    found = []
    for each in sorted(shown, key=lambda each: each.y) if layer.top_down else shown:
        try:
            found.append(_object(each, cache))
        except DataError as error:
            raise DataError(f"object {each.id}: {error}") from None
    return np.array(found, PLACED_PICTURE)


def repeated(
    layer: ImageLayer, picture: NDArray[Any], corner: tuple[float, float], view: tuple[int, int]
) -> NDArray[Any]:
    """Copies of an image layer's picture to fill a view, in which the layer starts at `corner`."""
    starts = []
    axes = zip(_stored_size(layer), layer.repeat, corner, view, strict=True)
    for side, repeats, start, room in axes:
        pixel = math.floor(start + 0.5)
        starts.append(range(-pixel // side * side, room - pixel, side) if repeats else range(1))
    _, _, line, opacity, keyframe = picture[0].item()
    return np.array(
        [(x, y, line + y, opacity, keyframe) for y in starts[1] for x in starts[0]], PLACED_PICTURE
    )


def _image(layer: ImageLayer, cache: TileCache) -> list[Placed]:
    if not layer.picture:
        return []
    pixels, (width, height) = cache.cutter.decode(layer.picture), _stored_size(layer)
    if layer.crop or layer.size:
        pixels = resampled(pixels, layer.crop or (0, 0, *layer.picture.size), _shown_size(layer))
    pixels = np.tile(pixels, (height // pixels.shape[0], width // pixels.shape[1], 1))
    return [(0, 0, height - cache.data.tile_size[1], 1, cache.add_still(Pose(pixels)))]


def _shown_size(layer: ImageLayer) -> tuple[int, int]:
    return layer.size or (layer.picture.size if layer.picture else (1, 1))


def _stored_size(layer: ImageLayer) -> list[int]:
    sides = zip(_shown_size(layer), layer.repeat, strict=True)
    return [side * math.ceil(_LEAST_REPEAT / side) if repeats else side for side, repeats in sides]


def _object(thing: MapObject, cache: TileCache) -> Placed:
    x, y, size, degrees = thing.x, thing.y, (thing.width, thing.height), thing.rotation % 360
    properties = [thing.properties]
    if thing.text:
        pixels = set_text(thing.text, *size)
        pose = posed(pixels, Box(0, 0, pixels.shape[1], pixels.shape[0]), degrees)
        size, keyframe = (pixels.shape[1], pixels.shape[0]), cache.add_still(pose)
    else:
        tileset, tile_id = cache.locate(thing.gid)
        natural = tileset.size_of(tile_id)
        size = size[0] or natural[0], size[1] or natural[1]
        anchor = turn(size[0] * tileset.alignment[0], size[1] * tileset.alignment[1], degrees)
        x, y, keyframe = x - anchor[0], y - anchor[1], cache.animate(thing.gid, size, degrees)
        properties.append(cache.data.tile(thing.gid).properties)

    # It sorts like a tile whose cell has the same bottom edge.
    bottom = y + max(turn(dx, dy, degrees)[1] for dx in (0, size[0]) for dy in (0, size[1]))
    rows = next((rows for rows in map(stands, properties) if rows != UNSET), 0)
    line = bottom + (rows - 1) * cache.data.tile_size[1]
    return x, y, line, min(max(thing.opacity, 0), 1), keyframe
