"""Keeping up with a unit, in whole pixels and without jitter."""

import math
from dataclasses import dataclass
from typing import NamedTuple


class Sighting(NamedTuple):
    """Where a unit is, and where its last step began. The two are equal after a teleport."""

    position: tuple[float, float]
    previous: tuple[float, float]


@dataclass
class Track:
    """The camera's pursuit of a unit along one axis."""

    position: float
    """Where the unit was last seen."""
    anchor: float
    """The position that the camera has got to. It trails behind with a dead zone or smoothing."""
    pixel: int
    """The anchor in whole pixels."""
    last_pixel: int
    last_lag: int = 0

    @classmethod
    def at(cls, position: float) -> "Track":
        return cls(position, position, math.floor(position), math.floor(position))

    def advance(self, position: float, slack: float, easing: float) -> None:
        self.last_pixel, self.last_lag = self.pixel, math.floor(self.position) - self.pixel
        goal = min(max(self.anchor, position - slack), position + slack)
        anchor = goal + (self.anchor - goal) * easing
        # Rounding the lag, not the anchor, keeps a steadily walking unit still on screen. The pixel
        # goes only the way that the anchor goes, so the map never steps back.
        pixel = math.floor(position) - round(position - anchor)
        if (pixel - self.pixel) * (anchor - self.anchor) > 0 or not (slack or easing):
            self.pixel = pixel
        self.position, self.anchor = position, anchor

    def between(self, previous: float, alpha: float) -> int:
        """The pixel, `alpha` of the way through the last tick."""
        lag = math.floor(self.position) - self.pixel
        drawn = math.floor(previous + (self.position - previous) * alpha)
        pixel = drawn - round(self.last_lag + (lag - self.last_lag) * alpha)
        return sorted((self.last_pixel, pixel, self.pixel))[1]
