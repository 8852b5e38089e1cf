"""A tile layer's data, in any encoding and compression, as an array of gids."""

import binascii
import zlib
from array import array

import numpy as np
import zstandard
from numpy.typing import NDArray

from ecs_tiles.errors import DataError
from ecs_tiles.formats.tiled import elements

ZLIB_OR_GZIP = zlib.MAX_WBITS | 32


def read_cells(chunk: elements.Chunk, layer: elements.Layer, where: str) -> NDArray[np.uint32]:
    """The gids of one chunk of `layer`, by `[row, col]`."""
    count = chunk.width * chunk.height
    if isinstance(chunk.data, list):
        gids = np.frombuffer(array("I", chunk.data), np.uint32)
    elif layer.encoding == "base64":
        packed = _unpack(read_base64(chunk.data, where), layer.compression, 4 * count, where)
        gids = np.frombuffer(packed, "<u4", len(packed) // 4).astype(np.uint32)
    else:
        gids = _read_csv(chunk.data, where)
    if len(gids) != count:
        fault = f"is cut off after {len(gids):,} of" if len(gids) < count else "runs past"
        raise DataError(f"{where}: its data {fault} its {chunk.width}x{chunk.height} tiles.")
    return gids.reshape(chunk.height, chunk.width)


def read_base64(text: str, where: str) -> bytes:
    try:
        return binascii.a2b_base64(text)
    except ValueError as error:
        raise DataError(f"{where}: its base64 data is cut off or damaged: {error}.") from None


def _unpack(packed: bytes, compression: str, size: int, where: str) -> bytes:
    """Expands to at most one gid past `size`: enough to show that there is too much."""
    try:
        if compression == "zstd":
            return zstandard.ZstdDecompressor().stream_reader(packed).read(size + 4)
        if compression:
            return zlib.decompressobj(ZLIB_OR_GZIP).decompress(packed, size + 4)
    except (zlib.error, zstandard.ZstdError) as error:
        raise DataError(f"{where}: its {compression} data is damaged: {error}.") from None
    return packed


def _read_csv(text: str, where: str) -> NDArray[np.uint32]:
    fault = DataError(f"{where}: its data must be whole numbers from 0 up, between commas.")
    try:
        gids = np.fromstring(text.strip(), np.int64, sep=",")
    except (ValueError, DeprecationWarning):  # Before 2.3, numpy only warns and stops short.
        raise fault from None
    if gids.view(np.uint64).max(initial=0) >= 2**32:
        raise fault
    return gids.astype(np.uint32)
