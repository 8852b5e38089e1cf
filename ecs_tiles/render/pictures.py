"""Picture files and Surfaces as arrays of straight RGBA. Nothing here needs a display."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pygame
from numpy.typing import NDArray

from ecs_tiles.errors import DataError
from ecs_tiles.formats import limits
from ecs_tiles.formats.file_kinds import read_as
from ecs_tiles.formats.map_data import Picture

Rgba = NDArray[np.uint8]
"""Pixels by `[y, x, channel]`."""


def measure(source: Path | bytes) -> tuple[int, int]:
    """A picture's width and height. A PNG, JPEG, GIF or BMP is measured without decoding it."""
    with _opened(source) as file:
        size = _stated_size(file)
    return _within_limits(size, source) if size else _decode(source).get_size()


def load(picture: Picture) -> Rgba:
    """A picture's pixels, with its colour key made transparent."""
    if measure(picture.source) != picture.size:
        raise DataError(f"{_name(picture.source)}: its size has changed since it was first read.")
    return key_out(from_surface(_decode(picture.source)), picture.color_key)


def key_out(pixels: Rgba, color_key: tuple[int, ...] | None) -> Rgba:
    """Make the pixels of one colour transparent, in place."""
    if color_key is not None:
        pixels[(pixels[..., :3] == tuple(color_key)[:3]).all(axis=2)] = 0
    return pixels


def from_surface(surface: pygame.Surface) -> Rgba:
    """A copy of a Surface's pixels, as transparent as a blit shows them."""
    width, height = surface.get_size()
    raw = pygame.image.tobytes(surface, "RGBA")
    pixels = np.frombuffer(raw, np.uint8).reshape(height, width, 4).copy()
    if surface.get_colorkey() is not None:
        # With a key, `tobytes` gives only 0 or 255 and forgets each pixel's own alpha.
        pixels[..., 3] &= pygame.surfarray.array_alpha(surface).T
    if (alpha := surface.get_alpha()) not in (None, 255):
        pixels[..., 3] = (pixels[..., 3].astype(np.uint16) * alpha + 127) // 255
    return pixels


def _name(source: Path | bytes) -> str:
    return "embedded picture" if isinstance(source, bytes) else str(source)


@contextmanager
def _opened(source: Path | bytes) -> Iterator[BinaryIO]:
    if isinstance(source, Path) and not source.is_file():
        raise DataError(f"{source}: no such file.")
    try:
        with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
            yield file
    except (OSError, pygame.error, struct.error) as error:
        raise DataError(f"{_name(source)}: cannot be read as a picture: {error}.") from None


def _decode(source: Path | bytes) -> pygame.Surface:
    path = source if isinstance(source, Path) else Path()
    with read_as("picture", path), _opened(source) as file:
        surface = pygame.image.load(file, path.name)
    _within_limits(surface.get_size(), source)
    return surface


def _within_limits(size: tuple[int, int], source: Path | bytes) -> tuple[int, int]:
    width, height = size
    if min(size) < 1 or not limits.picture_fits(width, height):
        raise DataError(
            f"{_name(source)}: is {width}x{height} pixels. A picture may have 1 to "
            f"{limits.PICTURE_SIDE:,} a side, and {limits.PICTURE_PIXELS:,} in all."
        )
    return size


def _stated_size(file: BinaryIO) -> tuple[int, int] | None:
    """The size in a picture's header, or None for a format whose header we don't read."""
    head = file.read(26)
    if head.startswith(b"\x89PNG"):
        width, height = struct.unpack_from(">II", head, 16)
    elif head.startswith(b"GIF8"):
        width, height = struct.unpack_from("<HH", head, 6)
    elif head.startswith(b"BM"):
        oldest_header = head[14:15] == b"\x0c"
        width, height = struct.unpack_from("<HH" if oldest_header else "<ii", head, 18)
    elif head.startswith(b"\xff\xd8"):
        return _jpeg_size(file)
    else:
        return None
    return width, abs(height)  # A BMP that is stored top down has a negative height.


def _jpeg_size(file: BinaryIO) -> tuple[int, int] | None:
    file.seek(2)
    while True:
        marker, length = struct.unpack(">HH", file.read(4))
        if marker in (0xFFC0, 0xFFC1, 0xFFC2):  # The start of a frame.
            height, width = struct.unpack(">xHH", file.read(5))
            return width, height
        if length < 2 or not 0xFF00 < marker < 0xFFFF:
            return None
        file.seek(length - 2, io.SEEK_CUR)
