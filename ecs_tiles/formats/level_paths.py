"""Paths that name one level of a file, as `world.ldtk#Cave` does.

The level stays in the last part of the Path, so that `parent` is still the file's folder.
"""

import os
import re
from pathlib import Path

from ecs_tiles.errors import DataError
from ecs_tiles.formats.files import find


def find_level(written: str, folder: Path, where: str) -> Path:
    """Like `find`, where `#LEVEL` may follow the file. A file's own name may have a `#` too.

    `#LEVEL` alone stays as it is, for `seen_from` to complete.
    """
    written, fault = written.strip().replace("\\", "/"), None
    for mark in re.finditer("#", written):
        file, level = written[: mark.start()], written[mark.end() :]
        if os.path.exists(folder / f"{file}#{level.partition('/')[0]}"):  # noqa: PTH110 (it never raises)
            continue
        if not file:
            return Path(f"#{one_part(level)}")
        try:
            if (path := find(file, folder, where)).is_file():
                return with_level(path, level)
        except DataError as error:
            fault = error if Path(file).suffix else fault
    try:
        return find(written, folder, where)
    except DataError as error:
        raise fault or error from None


def split_level(path: Path) -> tuple[Path, str]:
    """The file and the level, which may be "", of a path that `find_level` gave."""
    name = path.name
    for end in [len(name), *reversed([mark.start() for mark in re.finditer("#", name)])]:
        if end and os.path.isfile(file := path.parent / name[:end]):  # noqa: PTH113 (it never raises)
            return file, name[end + 1 :]
    return path, ""


def with_level(file: Path, level: str) -> Path:
    return file.with_name(f"{file.name}#{one_part(level)}") if level.strip() else file


def one_part(level: str) -> str:
    """A level's name with dots for slashes, as in `maps.cave.tmx`."""
    return level.strip().replace("\\", ".").replace("/", ".")


def is_level_alone(path: Path | str) -> bool:
    return str(path).startswith("#")


def seen_from(scene: Path, target: Path | str | None) -> Path:
    """Where a door in `scene` leads: to `target`, to a `#LEVEL` of the same file, or to `scene`."""
    if target and is_level_alone(target):
        return with_level(split_level(scene)[0], str(target)[1:])
    return Path(target or scene)
