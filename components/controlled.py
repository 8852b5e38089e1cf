"""A unit that the player steers."""

from ecs_tiles.components.position import Direction, Position, Velocity
from ecs_tiles.ecs.component import component
from ecs_tiles.formats.fields import NonNegative


@component(packed=True, needs=[Position, Velocity, Direction])
class Controlled:
    """The actions up, right, down and left set this unit's Velocity."""

    speed: NonNegative = 120.0
    """Pixels a second."""
