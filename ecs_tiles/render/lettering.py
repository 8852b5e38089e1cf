"""Lays out and draws a Tiled text object in its box."""

import math
from pathlib import Path

import numpy as np
import pygame

from ecs_tiles.errors import DataError
from ecs_tiles.formats.files import find
from ecs_tiles.formats.map_data import Text
from ecs_tiles.render.pictures import Rgba, from_surface
from ecs_tiles.render.transforms import check_size

_SHARE_OF_SLACK = {"center": 0.5, "right": 1.0, "bottom": 1.0}
_BUILT_IN_SHRINKS_BY = 0.6875


def set_text(text: Text, width: float, height: float) -> Rgba:
    """The text's pixels, cut off at its box. A side of 0 is as long as the text needs."""
    check_size(text.size, text.size)
    try:
        font = _font(text)
        room = width if width > 0 and "wrap" in text.styles else math.inf
        paragraphs = text.text.replace("\0", "").expandtabs(4).splitlines()
        lines = [line for paragraph in paragraphs for line in _wrapped(paragraph, font, room)]
        longest = max((font.size(line)[0] for line in lines), default=0)
        pitch = font.get_linesize()
        width = width if width > 0 else longest
        height = height if height > 0 else pitch * len(lines)
        check_size(max(width, longest), max(height, pitch))

        page = pygame.Surface((math.ceil(width), math.ceil(height)), pygame.SRCALPHA)
        across, down = (_SHARE_OF_SLACK.get(side, 0) for side in text.align)
        for index, line in enumerate(lines):
            top = (height - pitch * len(lines)) * down + index * pitch
            if -pitch < top < height and (length := font.size(line)[0]):
                page.blit(font.render(line, True, text.color[:3]), ((width - length) * across, top))
    except pygame.error as error:
        raise DataError(f"its text cannot be drawn: {error}.") from None
    page.set_alpha(text.color[3])
    return from_surface(page) if width and height else np.zeros((0, 0, 4), np.uint8)


def read_font(file: Path | str | None, size: int, where: str) -> pygame.font.Font:
    """Like `open_font`, for a file that a game names. `where` begins any error."""
    path = None if file is None else find(str(file), Path(), where)
    try:
        font = open_font(path, size)
        font.size("0")  # pygame may open a file that is no font, and then crash in other methods.
    except (pygame.error, OSError, ValueError) as error:
        raise DataError(f"{where}: {path} is not a font that pygame can read.") from error
    return font


def open_font(path: Path | str | None, size: int) -> pygame.font.Font:
    """Without a path, pygame's own."""
    pygame.font.init()
    return pygame.font.Font(path, max(size if path else math.ceil(size / _BUILT_IN_SHRINKS_BY), 1))


def _font(text: Text) -> pygame.font.Font:
    """The family that the text names if it is installed, or else pygame's own font."""
    pygame.font.init()
    path = None if text.font == Text.font else pygame.font.match_font(text.font)
    font = open_font(path, text.size)
    font.bold, font.italic = "bold" in text.styles, "italic" in text.styles
    font.underline, font.strikethrough = "underline" in text.styles, "strikeout" in text.styles
    return font


def _wrapped(paragraph: str, font: pygame.font.Font, room: float) -> list[str]:
    if room == math.inf:
        return [paragraph]
    first, *words = paragraph.split(" ")
    lines = [first]
    for word in words:
        if font.size(longer := f"{lines[-1]} {word}")[0] <= room:
            lines[-1] = longer
        else:
            lines.append(word)
    return lines
