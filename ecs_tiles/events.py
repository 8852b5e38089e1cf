"""The built-in events. Every entity that an event names exists when the event is emitted."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ecs_tiles.tilemap.axes import Cell


@dataclass(frozen=True, slots=True)
class EnteredCell:
    """A unit's feet are in a new cell: it walked, was teleported or was spawned there."""

    entity: int
    cell: Cell


@dataclass(frozen=True, slots=True)
class LeftCell:
    """A unit's feet are no longer in a cell."""

    entity: int
    cell: Cell


@dataclass(frozen=True, slots=True)
class EnteredArea:
    """A unit's feet have come into a named object of the map."""

    entity: int
    area: str
    """The object's name. `world.map.object(area)` has its properties."""


@dataclass(frozen=True, slots=True)
class LeftArea:
    """A unit's feet are no longer in a named object of the map."""

    entity: int
    area: str
    """The object's name."""


@dataclass(frozen=True, slots=True)
class Touched:
    """Two units have come into contact. Each of them gets one of these."""

    entity: int
    other: int


@dataclass(frozen=True, slots=True)
class Bumped:
    """Something has begun to stop a unit's walk."""

    entity: int
    cell: Cell
    """The solid cell, or the cell in which `other` stands."""
    other: int | None
    """The unit in the way, or None for a solid cell."""


@dataclass(frozen=True, slots=True)
class Interacted:
    """A unit acts on what it faces."""

    entity: int
    cell: Cell | None
    """The cell ahead, or None if that is off the map."""
    other: int | None
    """The unit that it faces, if any."""


@dataclass(frozen=True, slots=True)
class Expired:
    """An entity's Lifetime has run out. Unless a handler gives it more, it is despawned next."""

    entity: int


@dataclass(frozen=True, slots=True)
class Arrived:
    """A sent unit stands on its cell."""

    entity: int
    cell: Cell


@dataclass(frozen=True, slots=True)
class SendFailed:
    """A sent unit has given up."""

    entity: int
    cell: Cell
    reason: Literal["unreachable", "blocked", "cancelled"]
    """Walls leave no way, other units leave none, or the player or a script took over."""


@dataclass(frozen=True, slots=True)
class EnteredDoor:
    """A controlled unit has stepped into a doorway."""

    entity: int
    door: int
    """The entity with the Door."""


@dataclass(frozen=True, slots=True)
class ClipEvent:
    """A frame that the clip's `events` name has begun."""

    entity: int
    clip: str
    name: str


@dataclass(frozen=True, slots=True)
class ClipEnded:
    """A unit's `Clip` has played to its end, and has been removed."""

    entity: int
    name: str


@dataclass(frozen=True, slots=True)
class Signalled:
    """A script's `Signal` step has run, or `world.signal` has been called."""

    entity: int | None
    """The one with that script, or None."""
    name: str


@dataclass(frozen=True)
class EnteredScene:
    """Travellers have arrived. It is emitted in their new scene."""

    scene: str
    travellers: tuple[int, ...]
    first_visit: bool


@dataclass(frozen=True)
class SaveFailed:
    """A save that was asked for during a tick could not be made. Unheard, it is a DataError."""

    path: Path
    message: str
