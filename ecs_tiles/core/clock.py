"""Game time."""

from dataclasses import dataclass


@dataclass
class Clock:
    dt: float = 1 / 60
    """The length of a tick, in seconds."""
    tick: int = 0
    """The ticks begun so far."""
    time: float = 0.0
    """The seconds that they add up to."""
    seed: int = 0
    """With the tick and an entity's id, it decides what behaviours leave to chance."""
