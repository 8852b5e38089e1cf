"""`ecs-tiles render`: a map as a picture file, drawn by the code that draws it in a game."""

from pathlib import Path

import numpy as np
import pygame

from ecs_tiles.errors import DataError
from ecs_tiles.formats import limits
from ecs_tiles.formats.level_paths import find_level
from ecs_tiles.formats.map_data import Color
from ecs_tiles.formats.tiled.properties import read_color
from ecs_tiles.render.atlas import Atlas
from ecs_tiles.render.map_painter import MapPainter
from ecs_tiles.scenes.scene_source import read_map_of
from ecs_tiles.tools.output import check_picture_name, write_picture

_BAND = 1024
"""The picture is drawn in bands of this many rows, which keeps the painter's buffers small."""


def render(
    map_path: str | Path,
    output: str | Path,
    region: tuple[int, int, int, int] | None = None,
    objects: bool = True,
    background: str | None = None,
) -> None:
    """Draw a map at time 0, without parallax.

    `region` is x, y, width and height in the editor's pixels: by default, the whole map.
    `background` is a colour's name, `#RRGGBB` or `#AARRGGBB`, in place of the map's own.
    """
    output = Path(output)
    check_picture_name(output)
    color = None if background is None else _color(background)
    data = read_map_of(find_level(str(map_path), Path(), "map"))
    cell_width, cell_height = data.tile_size
    origin_x, origin_y = data.origin[0] * cell_width, data.origin[1] * cell_height
    whole = origin_x, origin_y, data.width * cell_width, data.height * cell_height
    x, y, width, height = region or whole
    _check(map_path, x, y, width, height)

    painter = MapPainter(data, Atlas(), parallax=False, objects=objects, background=color)
    canvas = np.empty((height, width), np.uint32)
    for row in range(0, height, _BAND):
        painter.paint(canvas[row : row + _BAND], x - origin_x, y - origin_y + row, 0)

    write_picture(output, pygame.image.frombuffer(canvas.data, (width, height), "BGRA"))


def _check(map_path: str | Path, x: int, y: int, width: int, height: int) -> None:
    if max(abs(x), abs(y)) > 2**30:
        raise DataError(f"--region: X and Y must lie within {2**30:,} pixels of 0.")
    if min(width, height) < 1 or not limits.picture_fits(width, height):
        raise DataError(
            f"{map_path}: cannot draw {width}x{height} pixels. A picture may have 1 to "
            f"{limits.PICTURE_SIDE:,} a side, and {limits.PICTURE_PIXELS:,} in all. "
            "Choose a part with --region=X,Y,W,H."
        )


def _color(text: str) -> Color:
    named = pygame.colordict.THECOLORS.get(text.replace(" ", "").lower())
    try:
        color = named or read_color(text, "--background")
    except DataError:
        color = None
    if color is None:
        raise DataError(
            f'--background: "{text}" is not a colour. Write a name such as black, or #RRGGBB.'
        )
    return color
