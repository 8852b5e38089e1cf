"""The envelope of saves and replays: a header, a checksum, compression and an atomic write."""

import os
import secrets
import struct
import zlib
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Literal

import zstandard

from ecs_tiles.errors import DataError
from ecs_tiles.formats import limits
from ecs_tiles.formats.files import find, read_bytes

Kind = Literal["world save", "game save", "replay"]

VERSION = 2
MAGIC: dict[Kind, bytes] = {
    "world save": b"ECSTWRLD",
    "game save": b"ECSTGAME",
    "replay": b"ECSTPLAY",
}
HEADER = struct.Struct("<8sII")
"""The magic, the format's version, and the CRC-32 of all that follows."""


class Disk:
    """Where a game's saves go. A replay puts a stand-in of its own in `DISK`."""

    def write(self, path: str | Path, kind: Kind, contents: bytes) -> None:
        write(path, kind, contents)

    def read(self, path: str | Path, *kinds: Kind) -> bytes:
        return read(path, *kinds)


DISK = ContextVar("disk", default=Disk())  # noqa: B039 (it has no state)


def write(path: str | Path, kind: Kind, contents: bytes) -> None:
    """Whatever goes wrong, the file is either as it was or wholly new."""
    body = zstandard.compress(contents, 1)
    if len(contents) > limits.SAVE_BYTES or HEADER.size + len(body) > limits.FILE_BYTES:
        raise DataError(f"{path}: this {kind} is too large to be loaded again.")
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{target.name[:40]}.{secrets.token_hex(4)}.tmp"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.write(HEADER.pack(MAGIC[kind], VERSION, zlib.crc32(body)))
            file.write(body)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise DataError(f"{path}: cannot be written: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def read(path: str | Path, *kinds: Kind) -> bytes:
    found = Path(path)
    if not os.path.exists(path):  # noqa: PTH110 (it never raises)
        with suppress(DataError):
            found = find(str(path), Path(), "")
    data = read_bytes(found)
    magic, version, checksum = HEADER.unpack(data[: HEADER.size].ljust(HEADER.size))
    if magic not in map(MAGIC.get, kinds):
        other = next((f"a {name}, " for name in MAGIC if MAGIC[name] == magic), "")
        raise DataError(f"{path}: is {other}not a {kinds[0]}.")
    body = memoryview(data)[HEADER.size :]
    if body and version > VERSION:
        raise DataError(
            f"{path}: has format version {version}, and this ecs-tiles reads up to {VERSION}."
            " A newer one wrote it."
        )
    with suppress(zstandard.ZstdError):
        if version and zlib.crc32(body) == checksum:
            if not 0 <= zstandard.frame_content_size(body) <= limits.SAVE_BYTES:
                raise DataError(f"{path}: is past the limit of {limits.SAVE_BYTES >> 20} MiB.")
            return zstandard.decompress(body)
    raise DataError(f"{path}: is cut short or damaged.")
