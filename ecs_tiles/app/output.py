"""Writing the files that commands make."""

from pathlib import Path

from ecs_tiles.errors import DataError


def write_file(path: Path, contents: bytes) -> None:
    """Write a file, and make its folder if need be."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)
    except OSError as error:
        raise DataError(f"{path}: cannot be written: {error.strerror}.") from None
