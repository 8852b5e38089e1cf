"""A camera's pans and shakes."""

from typing import NamedTuple

from ecs_tiles.formats.sheet_data import ROUNDING
from ecs_tiles.portable import cos_sin

Point = tuple[float, float]
GOLDEN_ANGLE = 137.50776


class Pan(NamedTuple):
    start: Point
    """The corner from which it began."""
    point: Point | None
    """What it will bring to the focus, or None for the followed unit."""
    seconds: float
    eases_in: bool
    elapsed: float = 0.0

    @property
    def is_over(self) -> bool:
        return self.elapsed + ROUNDING >= self.seconds

    def toward(self, goal: Point) -> list[float]:
        """The corner, on its way to a goal that may be moving."""
        if self.is_over:
            return list(goal)
        time = round(self.elapsed / self.seconds, 9)  # A sum of ticks may fall just short.
        left = (1 - time) * (1 - time)
        share = time * time * (3 - 2 * time) if self.eases_in else 1 - left * left
        return [start + (end - start) * share for start, end in zip(self.start, goal, strict=True)]


class Shake(NamedTuple):
    pixels: float
    seconds: float
    elapsed: float = 0.0
    ticks: int = 0

    @property
    def strength(self) -> float:
        """It fades evenly to nothing."""
        is_over = self.elapsed + ROUNDING >= self.seconds
        return 0.0 if is_over else self.pixels * (1 - self.elapsed / self.seconds)

    def offset(self) -> tuple[int, int]:
        """Steps of the golden angle jump about like chance, and need no random numbers."""
        cos, sin = cos_sin(self.ticks * GOLDEN_ANGLE)
        return round(cos * self.strength), round(sin * self.strength)
