"""Writing the files that commands make."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pygame

from ecs_tiles.errors import DataError

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".tga")


def write_file(path: Path, contents: bytes) -> None:
    """Write a file, and make its folder if need be."""
    with _writing(path, make_folder=True):
        path.write_bytes(contents)


def check_picture_name(path: Path) -> None:
    if path.suffix.lower() not in PICTURE_SUFFIXES:
        raise DataError(f"{path}: the name must end in one of {', '.join(PICTURE_SUFFIXES)}.")


def write_picture(path: Path, picture: pygame.Surface, make_folder: bool = False) -> None:
    """In the format that its name asks for."""
    with _writing(path, make_folder):
        pygame.image.save(picture, encoded := io.BytesIO(), path.name)
        path.write_bytes(encoded.getbuffer())


@contextmanager
def _writing(path: Path, make_folder: bool) -> Iterator[None]:
    try:
        if make_folder:
            path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except (OSError, pygame.error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise DataError(f"{path}: cannot be written: {cause}.") from None
