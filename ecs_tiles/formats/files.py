"""Finding and reading the files that data names."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path

from ecs_tiles.errors import DataError, hint
from ecs_tiles.model import limits
from ecs_tiles.model.names import fold

Lookup = tuple[str, str, Path]
"""Where a path was written, how it was written, and the file that it was found to mean."""

_lookups: ContextVar[list[Lookup] | None] = ContextVar("lookups", default=None)
_dead_ends: ContextVar[set[Path] | None] = ContextVar("dead ends", default=None)


def find(written: str, folder: Path, where: str) -> Path:
    """The file or folder that a path written in data means, on any system.

    Backslashes, letter case and the way accents are encoded make no difference. `where` begins
    the message if there is no such file.
    """
    path = folder.absolute()
    for part in Path(written.strip().replace("\\", "/")).parts:
        path = path / part if part == ".." or Path(part).anchor else _entry(path, part, where)
    path = Path(os.path.normpath(path))
    if (lookups := _lookups.get()) is not None:
        lookups.append((where, written, path))
    return path


@lru_cache(64)
def _listing(folder: Path) -> dict[str, list[str]]:
    """A folder's names by their folded form. It is remembered: a tileset may name thousands."""
    listing: dict[str, list[str]] = {}
    with suppress(OSError):  # A folder may let us through without letting us list it.
        for name in os.listdir(folder):  # noqa: PTH208 (names are all that is needed)
            listing.setdefault(fold(name), []).append(name)
    return listing


def _entry(folder: Path, name: str, where: str) -> Path:
    exists = os.path.exists  # It never raises, unlike Path.exists.
    matches = _listing(folder).get(fold(name), [])
    if not (len(matches) == 1 and exists(folder / matches[0])):
        _listing.cache_clear()
        matches = _listing(folder).get(fold(name), [])
    if name in matches or (not matches and exists(folder / name)):
        matches = [name]
    if len(matches) != 1 and (folders := _dead_ends.get()) is not None:
        folders.add(Path(os.path.normpath(folder)))
    if not matches:
        names = [other for spellings in _listing(folder).values() for other in spellings]
        raise DataError(f'{where}: there is no "{name}" in {folder}.{hint(name, names)}')
    if len(matches) > 1:
        choices = " or ".join(sorted(matches))
        raise DataError(f'{where}: "{name}" could be {choices}. Spell it exactly.')
    return folder / matches[0]


@contextmanager
def recording() -> Iterator[list[Lookup]]:
    """Gather every path that `find` resolves inside the block."""
    lookups: list[Lookup] = []
    token = _lookups.set(lookups)
    try:
        yield lookups
    finally:
        _lookups.reset(token)


@contextmanager
def dead_ends() -> Iterator[set[Path]]:
    """Gather the folders in which `find` fails inside the block."""
    folders: set[Path] = set()
    token = _dead_ends.set(folders)
    try:
        yield folders
    finally:
        _dead_ends.reset(token)


def read_bytes(path: Path) -> bytes:
    """A data file's contents."""
    try:
        if not path.is_file():
            raise DataError(f"{path}: no such file.")
        if path.stat().st_size > limits.FILE_BYTES:
            raise DataError(f"{path}: larger than the limit of {limits.FILE_BYTES >> 20} MiB.")
        return path.read_bytes()
    except OSError as error:
        raise DataError(f"{path}: cannot be read: {error.strerror}.") from None
