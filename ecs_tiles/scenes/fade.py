"""The fade to black and back round a change of scene."""

import math
from numbers import Real
from typing import NamedTuple

import pygame

LONGEST = 2**31
"""In ticks."""


class Fade(NamedTuple):
    """It counts whole ticks, so that saves and replays agree on when the scene changes."""

    level: int = 0
    """How dark it is, from 0 to `ticks`."""
    ticks: int = 0
    """The length of the way to black, and of the way back. 0 is no fade."""

    @property
    def is_black(self) -> bool:
        return self.level >= self.ticks

    def lasting(self, seconds: float, dt: float) -> "Fade":
        """A new fade that begins as dark as this one is."""
        if not (isinstance(seconds, Real) and 0 <= seconds < math.inf):
            raise ValueError(f"A fade lasts a number of seconds from 0 up, not {seconds!r}.")
        ticks = max(round(min(seconds / dt, LONGEST)), 1) if seconds and dt else 0
        return Fade(self.level * ticks // self.ticks if self.ticks else 0, ticks)

    def darker(self) -> "Fade":
        return self if self.is_black else Fade(self.level + 1, self.ticks)

    def lighter(self) -> "Fade":
        return Fade(self.level - 1, self.ticks) if self.level > 1 else Fade()

    def draw(self, surface: pygame.Surface) -> None:
        if self.level:
            light = 255 - 255 * self.level // self.ticks
            surface.fill((light, light, light), special_flags=pygame.BLEND_RGB_MULT)
