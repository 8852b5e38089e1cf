"""The pictures of Labels and Bars. They are white, and take their colours as a tint.

Each digit is a picture, and so is each stretch of other characters. So a number that changes needs
no new picture, and words keep their kerning.
"""

import re
from array import array
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pygame

from ecs_tiles.errors import DataError
from ecs_tiles.jit.types import Int32s2D
from ecs_tiles.render.atlas import Atlas
from ecs_tiles.render.lettering import read_font
from ecs_tiles.render.pictures import Rgba, from_surface

PIECES = re.compile(r"[0-9]|[^0-9]+")
LAYOUTS_KEPT, PIXELS_KEPT = 4096, 2**20
"""The cache is emptied when it holds this much more than twice what was last in use."""


class Piece(NamedTuple):
    frame: int
    width: int
    height: int
    baseline: int
    """How far below its top the letters stand. An accent pushes that down."""


class BadgePictures:
    """A *layout* is some rows of `parts`. The first has their count, half its width and its height.

    Each of the others has a frame, and its left and top from the layout's bottom centre.
    """

    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self.generation = 0
        """Counts the times that every layout has been forgotten."""
        self._parts = array("i")
        self._layouts: dict[Hashable, int] = {}
        self._pictures: dict[Hashable, Piece] = {}
        self._fonts: dict[Hashable, pygame.font.Font] = {}
        """Opening one is slow. They are kept only for a frame, since `pygame.quit` closes them."""
        self._pixels, self._most_layouts, self._most_pixels = 0, LAYOUTS_KEPT, PIXELS_KEPT

    def parts(self) -> Int32s2D:
        """A view, which must be dropped before the next layout is made."""
        return np.frombuffer(self._parts, np.int32).reshape(-1, 3)

    def tidy(self, lay_out: Callable[[], object]) -> None:
        """Begin a frame. If too much is kept, forget it, and lay out again what is in use."""
        self._fonts.clear()
        if too_large := self._pixels > self._most_pixels:
            for piece in self._pictures.values():
                self._atlas.release(piece.frame)
            self._pictures, self._pixels = {}, 0
        if too_large or len(self._layouts) > self._most_layouts:
            self._layouts, self._parts, self.generation = {}, array("i"), self.generation + 1
            lay_out()
            self._most_layouts = LAYOUTS_KEPT + 2 * len(self._layouts)
        if too_large:
            self._most_pixels = PIXELS_KEPT + 2 * self._pixels

    def label(self, fields: dict[str, Any]) -> int:
        text, *style = key = fields["text"], fields["size"], fields["font"], fields["outline"]
        if key not in self._layouts:
            lines = [
                [self._letters(piece, *style) for piece in PIECES.findall(line)]
                for line in text.splitlines()
            ]
            pitch, parts, widest = self._letters("0", *style).height, list[int](), 0
            for number, pieces in enumerate(lines, 1 - len(lines)):
                left = -(sum(piece.width for piece in pieces) // 2)
                widest = max(widest, 2 - left)
                below = max((piece.height - piece.baseline for piece in pieces), default=0)
                for frame, width, _, baseline in pieces:
                    parts += frame, left, number * pitch - below - baseline
                    left += width
            self._add(key, widest, pitch * (len(lines) + 1), parts)
        return self._layouts[key]

    def bar(self, fields: dict[str, Any]) -> int:
        """Its parts are the gauge at every level, from empty to full."""
        if (size := fields["size"]) not in self._layouts:
            is_pair = np.shape(size) == (2,)
            if not (is_pair and size[0] in range(1, 257) and size[1] in range(1, 65)):
                raise DataError(f"Bar.size: is from 1x1 to 256x64 whole pixels, not {size}.")
            width, height, parts = int(size[0]) + 2, int(size[1]) + 2, list[int]()
            for filled in range(width - 1):
                if (size, filled) not in self._pictures:
                    pixels = np.full((height, width, 4), (0, 0, 0, 255), np.uint8)
                    pixels[1:-1, 1 : 1 + filled] = 255
                    self._keep((size, filled), pixels)
                parts += self._pictures[size, filled].frame, -(width // 2), -height - 1
            self._add(size, width // 2 + 1, height + 1, parts)
        return self._layouts[size]

    def _letters(self, text: str, size: int, file: Path | str | None, outline: bool) -> Piece:
        if (key := (text, size, file, outline)) not in self._pictures:
            if size not in range(1, 257):
                raise DataError(f"Label.size: is a whole number from 1 to 256, not {size!r}.")
            if not (font := self._fonts.get((file, size))):
                font = self._fonts[file, size] = read_font(file, int(size), "Label.font")
            text = text.replace("\0", "").expandtabs(4).encode(errors="replace").decode()
            try:
                blank = np.zeros((font.get_height(), 0, 4), np.uint8)
                shows = font.size(text)[0] > 0
                pixels = from_surface(font.render(text, True, "white")) if shows else blank
                baseline = max([font.get_ascent(), *(m[3] for m in font.metrics(text) if m)])
            except pygame.error as error:
                raise DataError(f"Label.font: {file} cannot be drawn with: {error}.") from None
            self._keep(key, _outlined(pixels) if outline else pixels, 1 if outline else 0, baseline)
        return self._pictures[key]

    def _keep(self, key: Hashable, pixels: Rgba, margin: int = 0, baseline: int = 0) -> None:
        frame = self._atlas.add(pixels, (-margin, -margin))
        height, width = (side - 2 * margin for side in pixels.shape[:2])
        self._pictures[key] = Piece(frame, width, height, baseline)
        self._pixels += pixels.size // 4 + 64

    def _add(self, key: Hashable, half_width: int, height: int, parts: list[int]) -> None:
        self._layouts[key] = len(self._parts) // 3
        self._parts.extend([len(parts) // 3, half_width, height, *parts])


def _outlined(letters: Rgba) -> Rgba:
    """White letters on an opaque black shape that is a pixel larger all round."""
    ink = np.pad(letters[..., 3], 1)
    bold = ink >= 96
    near = [np.roll(bold, step, axis) for step in (-1, 0, 1) for axis in (0, 1)]
    return np.dstack([ink, ink, ink, np.any(near, axis=0) * np.uint8(255)])
