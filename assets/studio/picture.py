"""A small paint box over numpy. Art is drawn at half size and doubled when saved."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import pygame
from numpy.typing import NDArray
from palette import INK, SHADOW, Colour, Ramp

CELL = 16
ZOOM = 2
Mask = NDArray[np.bool_]
Field = NDArray[Any]


def shifted(values: Field, right: int, down: int) -> Field:
    """The array moved, its edges repeated into the gap."""
    height, width = values.shape
    rows = np.clip(np.arange(height) - down, 0, height - 1)
    return values[rows][:, np.clip(np.arange(width) - right, 0, width - 1)]


def grown(mask: Mask) -> Mask:
    """The mask, one pixel wider on all four sides."""
    across = shifted(mask, 1, 0) | shifted(mask, -1, 0)
    return np.asarray(mask | across | shifted(mask, 0, 1) | shifted(mask, 0, -1))


def scatter(x: Any, y: Any, seed: int = 0) -> Field:
    """A number in [0, 1) for each whole x and y: random to the eye, the same on any machine."""
    mixed = np.asarray(x, np.int64) * 7919 + np.asarray(y, np.int64) * 104729 + seed * 611953
    for _ in range(3):
        mixed = ((mixed ^ mixed >> 15) * 48271 + 11) % 2**31
    return np.asarray(mixed / 2**31)


class Picture:
    """RGBA pixels, with the coordinates of each in `x` and `y` for building masks."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.pixels = np.zeros((height, width, 4), np.uint8)
        self.y, self.x = np.indices((height, width))

    @property
    def drawn(self) -> Mask:
        return np.asarray(self.pixels[..., 3] == 255)

    def box(self, left: int, top: int, width: int, height: int) -> Mask:
        across = (self.x >= left) & (self.x < left + width)
        return np.asarray(across & (self.y >= top) & (self.y < top + height))

    def oval(self, x: float, y: float, half_width: float, half_height: float) -> Mask:
        across, down = (self.x + 0.5 - x) / half_width, (self.y + 0.5 - y) / half_height
        return np.asarray(across**2 + down**2 <= 1)

    def fill(self, mask: Mask, colour: Colour) -> None:
        self.pixels[mask] = colour

    def shade(self, mask: Mask, ramp: Ramp, level: Field) -> None:
        """Fill with the step of the ramp that `level` gives for each pixel."""
        self.pixels[mask] = np.array(ramp)[np.clip(level[mask], 0, len(ramp) - 1).astype(int)]

    def bevel(self, mask: Mask, ramp: Ramp, level: int = 2) -> None:
        """Fill a shape lit along its top and left, and dark along its bottom and right."""
        lit = ~(shifted(mask, 0, 1) & shifted(mask, 1, 0))
        dark = ~(shifted(mask, 0, -1) & shifted(mask, -1, 0))
        self.shade(mask, ramp, level + lit - dark)

    def ball(self, x: float, y: float, half_width: float, half_height: float, ramp: Ramp) -> None:
        """An oval lit from the upper left."""
        away = np.hypot((self.x - x) / half_width + 0.4, (self.y - y) / half_height + 0.6)
        self.shade(self.oval(x, y, half_width, half_height), ramp, len(ramp) * (1.1 - away * 0.62))

    def sketch(self, art: str, inks: Mapping[str, Colour], left: int = 0, top: int = 0) -> Self:
        """Draw rows of letters, parted by white space. A dot leaves the pixel as it is."""
        for y, row in enumerate(art.split(), top):
            for x, letter in enumerate(row, left):
                if letter != "." and 0 <= x < self.width and 0 <= y < self.height:
                    self.pixels[y, x] = inks[letter]
        return self

    def paste(self, other: "Picture", left: int = 0, top: int = 0) -> Self:
        """Lay a picture over this one. Translucent pixels blend with opaque ones below."""
        above = other.pixels[max(-top, 0) : self.height - top, max(-left, 0) : self.width - left]
        below = self.pixels[max(top, 0) :, max(left, 0) :][: above.shape[0], : above.shape[1]]
        alpha = above[..., 3:].astype(int)
        blend = (above * alpha + below * (255 - alpha)) // 255
        blend[..., 3] = 255
        below[:] = np.where(below[..., 3:] == 255, blend, np.where(alpha > 0, above, below))
        return self

    def tint(self, mask: Mask, colour: Colour = SHADOW) -> None:
        veil = Picture(self.width, self.height)
        veil.fill(mask, colour)
        self.paste(veil)

    def outline(self, colour: Colour = INK) -> Self:
        self.fill(grown(self.drawn) & ~self.drawn, colour)
        return self

    def shadow(self, x: float, y: float, half_width: float, half_height: float) -> Self:
        self.fill(self.oval(x, y, half_width, half_height) & (self.pixels[..., 3] == 0), SHADOW)
        return self

    def mirrored(self) -> "Picture":
        result = Picture(self.width, self.height)
        result.pixels[:] = self.pixels[:, ::-1]
        return result

    def save(self, path: Path) -> None:
        large = self.pixels.repeat(ZOOM, 0).repeat(ZOOM, 1)
        size = (self.width * ZOOM, self.height * ZOOM)
        pygame.image.save(pygame.image.frombytes(large.tobytes(), size, "RGBA"), path)


def inks(**ramps: Ramp) -> dict[str, Colour]:
    """Letters for a sketch: `inks(abc=WOOD[1:])` makes a, b and c three steps of wood."""
    pairs = (pair for letters, ramp in ramps.items() for pair in zip(letters, ramp, strict=False))
    return {"#": INK, **dict(pairs)}


def symmetric(half: str) -> str:
    """A whole sketch from its left half."""
    return " ".join(row + row[::-1] for row in half.split())


def sheet(rows: Sequence[Sequence[Picture]]) -> Picture:
    width, height = rows[0][0].width, rows[0][0].height
    result = Picture(width * len(rows[0]), height * len(rows))
    for row, frames in enumerate(rows):
        for column, frame in enumerate(frames):
            result.paste(frame, column * width, row * height)
    return result


def four_ways(up: list[Picture], right: list[Picture], down: list[Picture]) -> Picture:
    return sheet([up, right, down, [frame.mirrored() for frame in right]])
