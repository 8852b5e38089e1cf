"""How the camera follows a unit, in whole pixels and without jitter."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ecs_tiles.components import Position
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.physics.families import Families
from ecs_tiles.physics.movers import LastMove


class Sighting(NamedTuple):
    """Where a unit is, and where its last step began. The two are equal after a teleport."""

    position: tuple[float, float]
    previous: tuple[float, float]


Locator = Callable[[int], Sighting | None]


def locator(entities: Entities) -> Locator:
    positions, last_moves = entities.table(Position).handles, entities.side_table(LastMove)

    def locate(entity: int) -> Sighting | None:
        entities.sync()
        if (position := positions[slot := entities.slot_of.get(entity, 0)]) is None:
            return None
        here = position.x, position.y
        if not math.isfinite(here[0] + here[1]):
            return None
        x, y, from_x, from_y, _, _ = last_moves.records.item(slot)
        return Sighting(here, (from_x, from_y) if (x, y) == here else here)

    return locate


def as_drawn(locate: Locator, families: Families) -> Locator:
    """A child is drawn a whole number of pixels from its root, so a camera follows it there."""

    def locate_drawn(entity: int) -> Sighting | None:
        if not families.table.size:
            return locate(entity)
        root, dx, dy = families.anchor(entity)
        if (seen := locate(root)) is None or not math.isfinite(dx + dy):
            return None
        return Sighting(*((x + math.floor(dx), y + math.floor(dy)) for x, y in seen))

    return locate_drawn


@dataclass
class Track:
    """The camera's state as it follows a unit along one axis."""

    position: float
    """Where the unit was last seen."""
    anchor: float
    """The position that the camera has got to. It trails behind with a dead zone or smoothing."""
    pixel: int
    """The anchor in whole pixels."""
    last_pixel: int
    last_lag: int = 0
    skew: int = 0
    last_skew: int = 0
    """How many pixels from its own the unit is drawn, at the end of the tick and at its start."""

    @classmethod
    def at(cls, position: float) -> "Track":
        return cls(position, position, math.floor(position), math.floor(position))

    def advance(self, position: float, slack: float, easing: float, skew: int) -> None:
        self.last_pixel, self.last_lag = self.pixel, self._lag()
        self.last_skew, self.skew = self.skew, skew
        if not (slack or easing):
            self.position = self.anchor = position
            self.pixel = math.floor(position) + skew
            return
        goal = min(max(self.anchor, position - slack), position + slack)
        anchor = goal + (self.anchor - goal) * easing
        # Rounding the lag, not the anchor, keeps a steadily walking unit still on screen. The pixel
        # goes only the way that the anchor goes, so the map never steps back.
        pixel = math.floor(position) + skew - round(position - anchor)
        if (pixel - self.pixel) * (anchor - self.anchor) > 0:
            self.pixel = pixel
        self.position, self.anchor = position, anchor

    def between(self, previous: float, alpha: float, skew: int) -> int:
        """The pixel, `alpha` of the way through the last tick."""
        drawn = pixel_between(previous, self.position, alpha) + skew
        pixel = drawn - round(self.last_lag + (self._lag() - self.last_lag) * alpha)
        return sorted((self.last_pixel, pixel, self.pixel))[1]

    def _lag(self) -> int:
        return math.floor(self.position) + self.skew - self.pixel


def pixel_between(previous: float, position: float, alpha: float) -> int:
    return math.floor(previous + (position - previous) * alpha)


def diagonal_skew(seen: Sighting, down: Track) -> int:
    """How far to move a unit's picture up or down, so that it changes row as it changes column.

    On a diagonal, x and y mostly reach whole pixels in different ticks, which would shake the view.
    So y is held back, by less than a pixel.
    """
    (x, y), (from_x, from_y) = seen
    dx, dy = x - from_x, y - from_y
    if abs(abs(dx) - abs(dy)) > 1e-6 or abs(dy - round(dy)) < 1e-6:
        return 0
    slope, side = (1 if dx * dy > 0 else -1), (1 if dy > 0 else -1)
    offset = side * math.floor(side * (y - slope * x) + 1e-6) - (slope < 0)
    row = offset + slope * math.floor(x)
    steps_back = (row - math.floor(from_y) - down.skew) * side < 0
    return (math.floor(from_y) + down.skew if steps_back else row) - math.floor(y)


def skew_between(seen: Sighting, down: Track, alpha: float) -> int:
    """`Track.skew`, `alpha` of the way through the last tick."""
    (x, y), (from_x, from_y) = seen
    if alpha >= 1:
        return down.skew
    first, last = math.floor(from_y) + down.last_skew, math.floor(y) + down.skew
    columns = abs(pixel_between(from_x, x, alpha) - math.floor(from_x))
    row = pixel_between(from_y, y, alpha)
    on_diagonal = abs(abs(x - from_x) - abs(y - from_y)) <= 1e-6
    wanted = first + (columns if y > from_y else -columns) if on_diagonal else row
    return sorted((first, wanted, last))[1] - row
