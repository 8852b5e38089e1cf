"""The working state of behaviours. They bring these along, and the engine sets every field."""

from ecs_tiles.components.position import Direction, Position, Velocity
from ecs_tiles.ecs.component import component
from ecs_tiles.formats.fields import Entity


@component(packed=True, needs=[Position, Velocity, Direction])
class Steered:
    """A behaviour sets this unit's Velocity."""

    x: float = 0.0
    """The Velocity.x that it was last given, in pixels a second. Set by the engine."""
    y: float = 0.0
    """The Velocity.y that it was last given, in pixels a second. Set by the engine."""
    sleep: float = 0.0
    """The seconds until Wander next attends to it. Set by the engine."""


@component(packed=True, needs=[Steered])
class Course:
    """How far a unit has got in finding its way to a cell."""

    goal: int = -1
    """The index of that cell, or -1. Set by the engine."""
    col: int = -1
    """The column of the next cell on the way, or -1 without a plan. Set by the engine."""
    row: int = -1
    """The row of that cell. Set by the engine."""
    steps: int = 0
    """The steps after it, four bits each, the first lowest. Set by the engine."""
    waited: float = 0.0
    """The seconds for which it has been held up. Set by the engine."""
    tries: int = 0
    """How often it has been held up without getting any nearer. Set by the engine."""
    best: int = 0
    """The fewest steps that were left at a hold-up, or 0. Set by the engine."""
    detour: bool = False
    """Whether its plan goes round other units. Set by the engine."""
    yields_to: Entity = 0
    """The unit that it is giving way to, or 0. Set by the engine."""
    refuge: int = -1
    """The index of the cell where it lets that unit pass. Set by the engine."""
