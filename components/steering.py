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
    """The seconds until Wander next attends to it."""


@component(packed=True, needs=[Steered])
class Course:
    """How far a unit has got in finding its way to a cell."""

    goal: Internal[int] = -1
    """The index of that cell, or -1."""
    col: Internal[int] = -1
    """The column of the next cell on the way, or -1 without a plan."""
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
