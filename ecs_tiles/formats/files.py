"""Finding and reading the files that data names."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from ecs_tiles.errors import DataError, hint
from ecs_tiles.model import limits
from ecs_tiles.model.names import fold

Lookup = tuple[str, str, Path]
"""Where a path was written, how it was written, and the file that it was found to mean."""

_lookups: ContextVar[list[Lookup] | None] = ContextVar("lookups", default=None)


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


def _entry(folder: Path, name: str, where: str) -> Path:
    try:
        names = os.listdir(folder)  # noqa: PTH208 (names are all that is needed)
    except OSError:  # A folder may let us through without letting us list it.
        names = [name] if os.path.exists(folder / name) else []  # noqa: PTH110 (never raises)
    matches = [name] if name in names else [other for other in names if fold(other) == fold(name)]
    if not matches:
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
