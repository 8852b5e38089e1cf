"""A tile's pixels as Tiled shows them: cut out, flipped, scaled and turned."""

import math
from typing import NamedTuple

import numpy as np

from ecs_tiles.errors import DataError
from ecs_tiles.formats import limits
from ecs_tiles.formats.map_data import FLIP_DIAGONAL, FLIP_X, FLIP_Y, Color, Picture, Tile, Tileset
from ecs_tiles.render.pictures import Rgba, load

Size = tuple[float, float]
TileSource = tuple[Picture | None, int, int, int, int, Color | None]
"""Where a tile's pixels come from: a picture, x, y, width and height in it, and a fill colour."""

_PLAIN_TILE = Tile()


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class Pose(NamedTuple):
    """Pixels, and where their top-left corner lies from the point that they are placed by."""

    pixels: Rgba
    left: int = 0
    top: int = 0


class TileCutter:
    """Cuts tiles from their pictures, each of which it decodes once."""

    def __init__(self) -> None:
        self._decoded: dict[Picture, Rgba] = {}

    def decode(self, picture: Picture) -> Rgba:
        if picture not in self._decoded:
            self._decoded[picture] = load(picture)
        return self._decoded[picture]

    def knows(self, picture: Picture) -> bool:
        return picture in self._decoded

    def cut(self, tileset: Tileset, tile_id: int) -> Rgba:
        """A tile's pixels, which must not be written to."""
        picture, x, y, width, height, color = source_of(tileset, tile_id)
        if picture is None:
            return np.full((height, width, 4), color or 0, np.uint8)
        part = self.decode(picture)[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)]
        if part.shape[:2] == (height, width):
            return part
        pixels = np.full((height, width, 4), color or 0, np.uint8)  # It overhangs the picture.
        pixels[max(-y, 0) :, max(-x, 0) :][: part.shape[0], : part.shape[1]] = part
        return pixels


def source_of(tileset: Tileset, tile_id: int) -> TileSource:
    tile, (width, height) = tileset.tiles.get(tile_id, _PLAIN_TILE), tileset.size_of(tile_id)
    if tile.picture:
        x, y = tile.rect[:2] if tile.rect else (0, 0)
        return tile.picture, x, y, width, height, tile.color
    row, col = divmod(tile_id, max(tileset.columns, 1)) if tileset.picture else (0, 0)
    x = tileset.margin + col * (width + tileset.spacing)
    y = tileset.margin + row * (height + tileset.spacing)
    return tileset.picture, x, y, width, height, tile.color


def faded(pixels: Rgba, opacity: float) -> Rgba:
    if opacity >= 1:
        return pixels
    result = pixels.copy()
    result[..., 3] = pixels[..., 3] * max(opacity, 0) + 0.5
    return result


def resampled(pixels: Rgba, crop: tuple[float, ...], size: tuple[int, int]) -> Rgba:
    """A part of a picture that repeats in all directions, scaled to `size` by nearest pixels."""
    check_size(*size)
    cols, rows = (
        np.floor(start + (np.arange(count) + 0.5) * length / count).astype(np.intp)
        for start, length, count in zip(crop[:2], crop[2:], size, strict=True)
    )
    result: Rgba = pixels[np.ix_(rows % pixels.shape[0], cols % pixels.shape[1])]
    return result


def fit(tileset: Tileset, tile_id: int, size: Size, flips: int) -> Box:
    """What a tile covers when it is drawn in a box of `size`, from that box's top-left."""
    width, height = tileset.size_of(tile_id)
    scale_x, scale_y = size[0] / max(width, 1), size[1] / max(height, 1)
    if tileset.keep_aspect:
        scale_x = scale_y = min(scale_x, scale_y)
    x, y = size[0] / 2 + tileset.offset[0] * scale_x, size[1] / 2 + tileset.offset[1] * scale_y
    across, down = width * scale_x, height * scale_y
    if flips & FLIP_DIAGONAL:  # The bottom-left corner stays where it is.
        slide = (size[1] - size[0]) / 2
        x, y, across, down = x + slide, y + slide, down, across
    return Box(x - across / 2, y - down / 2, across, down)


def flipped(pixels: Rgba, flips: int) -> Rgba:
    if flips & FLIP_DIAGONAL:
        pixels = pixels.swapaxes(0, 1)
    return pixels[:: -1 if flips & FLIP_Y else 1, :: -1 if flips & FLIP_X else 1]


def turn(x: float, y: float, degrees: float) -> tuple[float, float]:
    """A point turned clockwise about (0, 0)."""
    cos, sin = (round(part(math.radians(degrees)), 12) for part in (math.cos, math.sin))
    return x * cos - y * sin, x * sin + y * cos


def posed(pixels: Rgba, box: Box, degrees: float = 0.0) -> Pose:
    """`pixels` stretched over `box`, then turned about (0, 0). The nearest pixel is taken."""
    height, width = pixels.shape[:2]
    if not degrees and (box.width, box.height) == (width, height):
        return Pose(pixels, math.floor(box.left + 0.5), math.floor(box.top + 0.5))
    if min(width, height, box.width, box.height) <= 0:
        return Pose(pixels[:0, :0])
    sides = (box.left, box.left + box.width), (box.top, box.top + box.height)
    corners = np.floor(np.array([turn(x, y, degrees) for x in sides[0] for y in sides[1]]) + 0.5)
    check_size(*np.ptp(corners, axis=0))
    (left, top), (right, bottom) = map(int, corners.min(axis=0)), map(int, corners.max(axis=0))

    result = np.zeros((bottom - top, right - left, 4), np.uint8)
    cos, sin = turn(1, 0, degrees)
    x = np.arange(left, right) + 0.5
    for band in range(top, bottom, 64):  # In bands, to keep the working memory small.
        y = np.arange(band, min(band + 64, bottom))[:, None] + 0.5
        cols = np.ceil((x * cos + y * sin - box.left) * width / box.width).astype(np.intp) - 1
        rows = np.ceil((y * cos - x * sin - box.top) * height / box.height).astype(np.intp) - 1
        inside = (cols >= 0) & (cols < width) & (rows >= 0) & (rows < height)
        result[band - top :][: len(y)][inside] = pixels[rows[inside], cols[inside]]
    return Pose(result, left, top)


def check_size(width: float, height: float) -> None:
    if not limits.picture_fits(width, height):
        raise DataError(
            f"would be {width:.0f}x{height:.0f} pixels. A picture may have "
            f"{limits.PICTURE_SIDE:,} a side, and {limits.PICTURE_PIXELS:,} in all."
        )


def ready_for_tint(pixels: Rgba) -> Rgba:
    """Tiled tints a translucent pixel as if it lay on white. Bake that in for a plain multiply."""
    result = pixels.copy()
    alpha = pixels[..., 3:].astype(np.uint16)
    result[..., :3] = 255 - ((255 - pixels[..., :3]) * alpha + 127) // 255
    return result
