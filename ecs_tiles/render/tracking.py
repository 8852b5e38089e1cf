"""How the camera follows a unit, in whole pixels and without jitter."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ecs_tiles.components import Position
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.physics.movers import LastMove


class Sighting(NamedTuple):
    """Where a unit is, and where its last step began. The two are equal after a teleport."""

    position: tuple[float, float]
    previous: tuple[float, float]


def locator(entities: Entities) -> Callable[[int], Sighting | None]:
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
