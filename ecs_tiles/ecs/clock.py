"""Game time."""

import math
from dataclasses import dataclass
from operator import index

from ecs_tiles.sealed import Sealed


@dataclass
class Clock(Sealed):
    dt: float = 1 / 60
    """The length of a tick, in seconds."""
    tick: int = 0
    """The ticks begun so far."""
    time: float = 0.0
    """The seconds that they add up to."""
    seed: int = 0
    """With the tick and an entity's id, it decides what behaviours leave to chance."""

    def __post_init__(self) -> None:
        if not 0 < self.dt < math.inf:
            raise ValueError(f"dt is a tick's length in seconds, above 0, not {self.dt}.")
        if not hasattr(self.seed, "__index__") or self.seed < 0:
            raise ValueError(f"A seed is a whole number from 0 up, not {self.seed!r}.")
        self.dt, self.seed = float(self.dt), index(self.seed)


def check_dt(dt: float) -> None:
    if not 0 <= dt < math.inf:
        raise ValueError(f"A tick cannot last {dt} seconds.")
