"""The working state of behaviours. They bring these along, and the engine sets every field."""

from ecs_tiles.components.position import Direction, Position, Velocity
from ecs_tiles.ecs.component import component
from ecs_tiles.formats.fields import Entity, Internal


@component(packed=True, needs=[Position, Velocity, Direction])
class Steered:
    """A behaviour sets this unit's Velocity."""

    x: Internal[float] = 0.0
    """The Velocity.x that it was last given, in pixels a second."""
    y: Internal[float] = 0.0
    """The Velocity.y that it was last given, in pixels a second."""
    sleep: Internal[float] = 0.0
    """The seconds until Wander next looks where it is going."""


@component(packed=True, needs=[Steered])
class Course:
    """How far a unit has got in finding its way to a cell."""

    goal: Internal[int] = -1
    """The index of that cell, or -1."""
    col: Internal[int] = -1
    """The column of the cell that it is heading straight for, or -1 without a plan."""
    row: Internal[int] = -1
    """The row of that cell."""
    steps: Internal[int] = 0
    """The steps after it, four bits each, the first lowest."""
    waited: Internal[float] = 0.0
    """The seconds for which it has been held up."""
    tries: Internal[int] = 0
    """How often it has been held up without getting any nearer."""
    best: Internal[int] = 0
    """The fewest steps that were left at a hold-up, or 0."""
    detour: Internal[bool] = False
    """Whether its plan goes round other units."""
    yields_to: Internal[Entity] = 0
    """The unit that it is giving way to, or 0."""
    refuge: Internal[int] = -1
    """The index of the cell where it lets that unit pass."""
    direct: Internal[bool] = False
    """Whether the straight way to its goal is clear."""
    bend: Internal[int] = 0
    """If the cell that it is heading for is round a corner: 1 to go along x first, or 2 along y."""
    complete: Internal[bool] = False
    """Whether its plan leads all the way."""
    winding: Internal[bool] = False
    """Whether its way is so roundabout that searches for it go by landmarks."""
    landing: Internal[bool] = False
    """Whether its last Velocity was meant to end on the goal."""
    reviewed_at: Internal[int] = -1
    """The index of the cell in which it last checked its plan, or -1 to do so again at once."""
    review_in: Internal[float] = 0.0
    """The seconds until it does so anyway."""
    blocker: Internal[Entity] = 0
    """The unit that is holding it up, or 0."""
    stalled: Internal[float] = 0.0
    """The seconds since it, or the queue ahead of it, last moved."""
    queueing: Internal[bool] = False
    """Whether its blocker is in a queue that is moving, and that goes the same way."""
    grouped: Internal[bool] = False
    """Whether others are walking to the same cell."""
    ceding: Internal[float] = 0.0
    """The seconds for which it will keep clear of a unit that has the right of way."""
    cedes_to: Internal[Entity] = 0
    """That unit."""
    backing: Internal[float] = 0.0
    """The seconds for which it will back away from it."""
    vacates: Internal[int] = -1
    """The index of the cell that it is to leave free."""
    anchor: Internal[int] = -1
    """The index of a cell that it has stayed in or beside, or -1."""
    lingered: Internal[float] = 0.0
    """The seconds for which it has done so."""
    aside: Internal[int] = -1
    """The index of a cell that it is stepping to, to get past another unit; or -1."""
