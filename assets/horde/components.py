"""The game's own components. With `game.flags`, they hold all that can change."""

from pathlib import Path
from typing import Literal

from ecs_tiles import NonNegative, Positive, component


@component
class Night:
    """Whoever outlasts it has won."""

    seconds: Positive = 300.0


@component(packed=True)
class Survivor:
    """The hero."""

    life: float = 100.0
    full_life: Positive = 100.0
    speed: NonNegative = 135.0
    """Pixels a second, before upgrades."""
    magnet: NonNegative = 80.0
    """From how far loot flies to the hero, in pixels, before upgrades."""
    level: int = 1
    gems: int = 0
    """Those gathered toward the next level."""
    kills: int = 0

    @property
    def gems_needed(self) -> int:
        return 3 + 2 * self.level + self.level * self.level * self.level // 16


@component(packed=True)
class Enemy:
    life: float = 10.0
    bite: NonNegative = 10.0
    """The life that it takes from the hero in a second."""
    reach: NonNegative = 26.0
    """How near it must be to bite, in pixels."""
    recoil: NonNegative = 1.0
    """The share of a shot's knockback that it takes."""
    gems: int = 1
    """What the gem that it drops is worth."""
    hearts: NonNegative = 0.002
    """The chance that it drops a heart too."""
    wound: NonNegative = 0.0
    """The damage that it has taken in this tick."""
    knockback: NonNegative = 0.0
    """The hardest knockback that it has taken in this tick."""


@component(packed=True)
class Loot:
    gems: int = 0
    life: NonNegative = 0.0
    pull: NonNegative = 0.0
    """How fast it is flying to the hero, in pixels a second."""


@component
class Wave:
    """Brings on foes of one type, evenly over a time."""

    foe: str = ""
    """A unit type."""
    count: int = 1
    start: NonNegative = 0.0
    """In seconds from nightfall."""
    seconds: NonNegative = 0.0
    """With 0, they all come at once."""
    warning: str = ""
    """A line to show as it starts."""
    spawned: int = 0


@component
class Upgrade:
    """A card that a new level may offer."""

    title: str = ""
    text: str = ""
    icon: Path | None = None
    level: int = 0
    most: int = 4
    """The level at which it is no longer offered."""
    gain: float = 0.0
    """The share that each level adds to what it improves."""


@component(needs=[Upgrade])
class Weapon:
    """Fires by itself, once its Upgrade has a level."""

    shot: str = ""
    """A unit type."""
    aim: Literal["nearest", "orbit", "hero", "random"] = "nearest"
    """Shots fly at the nearest foe, circle the hero, land on the hero, or land on any foes."""
    reload: Positive = 1.0
    """The seconds between volleys, before upgrades."""
    counts: tuple[int, ...] = (1,)
    """The shots in a volley, for each level."""
    damages: tuple[int, ...] = (10,)
    """What each shot takes, for each level."""
    wait: float = 0.0
    """The seconds until the next volley."""


@component(packed=True)
class Shot:
    """Hurts each foe that it touches."""

    damage: NonNegative = 0.0
    knockback: NonNegative = 200.0
    """How fast it throws a foe away from the hero, in pixels a second."""
    pierce: int = 0
    """The hits that use it up. With 0 there is no limit."""


@component(packed=True)
class Orbit:
    """Carries a child round its parent."""

    radius: NonNegative = 80.0
    speed: float = 0.6
    """Turns a second."""
    turn: float = 0.0
    """How far round it is. 1 is a whole turn."""
