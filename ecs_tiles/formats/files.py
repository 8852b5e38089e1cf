"""Finding and reading the files that data names."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ecs_tiles.errors import DataError, hint
from ecs_tiles.formats import limits
from ecs_tiles.formats.names import fold

Lookup = tuple[str, str, Path]
"""Where a path was written, how it was written, and the file that it was found to mean."""


class Searches(NamedTuple):
    """What `find` has done."""

    found: list[Lookup]
    dead_ends: set[Path]
    """The folders in which it has failed."""


_searches: ContextVar[Searches | None] = ContextVar("searches", default=None)


def find(written: str, folder: Path, where: str) -> Path:
    """The file or folder that a path written in data means, on any system.

    Backslashes, letter case and the way accents are encoded make no difference. `where` begins
    the message if there is no such file. From a folder that is a symbolic link, `..` leads to
    where the link lies, as in Tiled, or else to where the real folder does.
    """
    parts = Path(written.strip().replace("\\", "/")).parts
    try:
        path = _follow(Path(os.path.normpath(folder.absolute())), parts, where)
    except DataError as error:
        if ".." not in parts:
            raise
        try:
            path = _follow(Path(os.path.realpath(folder)), parts, where)
        except DataError:
            raise error from None
    if searches := _searches.get():
        searches.found.append((where, written, path))
    return path


def find_or_new(written: str | Path) -> Path:
    """A file to write or to read: found as far as its folders exist, and as written from there."""
    path = Path()
    for part in Path(str(written).replace("\\", "/")).parts:
        try:
            path = find(part, path, "")
        except DataError:
            path /= part
    return path


def joined(written: str, folder: Path) -> Path:
    """The full form of a path written in data. Unlike with `find`, nothing need be there."""
    path = folder.absolute() / written.replace("\\", "/")
    plain = os.path.normpath(path)
    exists = os.path.exists  # It never raises, unlike Path.exists.
    only_through_link = ".." in path.parts and not exists(plain) and exists(path)
    return Path(os.path.realpath(path) if only_through_link else plain)


def relative(path: Path, folder: Path) -> str:
    """A path as a file in `folder` would write it. One on another drive stays in full."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:
        return path.as_posix()


def _follow(path: Path, parts: tuple[str, ...], where: str) -> Path:
    for part in parts:
        if part == "..":
            path = path.parent
        else:
            path = path / part if Path(part).anchor else _entry(path, part, where)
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
    if len(matches) != 1 and (searches := _searches.get()):
        searches.dead_ends.add(Path(os.path.normpath(folder)))
    if not matches:
        names = [other for spellings in _listing(folder).values() for other in spellings]
        raise DataError(f'{where}: there is no "{name}" in {folder}.{hint(name, names)}')
    if len(matches) > 1:
        choices = " or ".join(sorted(matches))
        raise DataError(f'{where}: "{name}" could be {choices}. Spell it exactly.')
    return folder / matches[0]


@contextmanager
def recording() -> Iterator[Searches]:
    """Note what `find` does inside the block."""
    token = _searches.set(searches := Searches([], set()))
    try:
        yield searches
    finally:
        _searches.reset(token)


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


def read_text(path: Path) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise DataError(f"{path}: the text is not UTF-8. Save it again as UTF-8.") from None
