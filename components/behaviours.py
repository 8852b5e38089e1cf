"""What a unit does by itself.

Of several, the first of these wins: a Script, the player's keys, Sent, Chase while it has a target,
Patrol, Wander.
"""

from ecs_tiles.components.steering import Course, Steered
from ecs_tiles.ecs.component import component
from ecs_tiles.formats.fields import Entity, Internal, NonNegative, Shared


@component(packed=True, needs=[Steered])
class Wander:
    """Strolls a few tiles, pauses, and strolls on."""

    speed: NonNegative = 60.0
    """Pixels a second."""
    radius: NonNegative = 0.0
    """How far it strays from `home`, in pixels. 0 means any distance."""
    home: tuple[float, float] = (-1.0, -1.0)
    """A Position, in pixels. If negative, the engine sets it to where the unit begins."""
    goal: Internal[tuple[float, float]] = (-1.0, -1.0)
    """The Position that it is strolling to, or negative in a pause."""


@component(packed=True, needs=[Course])
class Chase:
    """Runs after a target, round walls."""

    target: Shared[str | Entity] = ""
    """A name, a unit type or an entity id; by default any Controlled unit. The nearest is taken."""
    speed: NonNegative = 100.0
    """Pixels a second."""
    sight: NonNegative = 0.0
    """How near the target must come, in pixels as the crow flies. 0 means any distance."""
    quarry: Internal[Entity] = 0
    """The unit that it is after now, or 0."""
    lead: Internal[int] = 0
    """How many steps away the quarry was when last in sight."""
    retry_in: Internal[float] = 0.0
    """The seconds until it looks again, having found no way to a target."""


@component(packed=True, needs=[Course])
class Patrol:
    """Walks from waypoint to waypoint, finding its way between them."""

    route: Shared[str | tuple[tuple[int, int], ...]] = ()
    """A list of `(col, row)` cells, or the name of a polyline or polygon on the map."""
    speed: NonNegative = 60.0
    """Pixels a second."""
    loop: Shared[bool | None] = None
    """True goes round and round, False back and forth. By default all but a polyline loop."""
    pause: NonNegative = 0.0
    """The seconds that it stands at each waypoint."""
    waypoint: Internal[int] = 0
    """The one that it is heading for, counting on along the way back."""
    resting: Internal[float] = 0.0
    """The seconds left of a pause."""


@component(packed=True, needs=[Course])
class Sent:
    """On its way to a cell: `world.send` adds this, and it is removed at the end."""

    cell: tuple[int, int] = (0, 0)
    """Where to, as `(col, row)`."""
    speed: NonNegative = 120.0
    """Pixels a second."""
    nearest: bool = False
    """Whether to settle for the nearest cell that it can reach. `cell` then changes to that."""
