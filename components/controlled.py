"""A unit that the player steers."""

from ecs_tiles.components.position import Direction, Position, Velocity
from ecs_tiles.ecs.component import component
from ecs_tiles.formats.fields import Internal, NonNegative


@component(packed=True, needs=[Position, Velocity, Direction])
class Controlled:
    """The actions up, right, down and left set this unit's Velocity."""

    speed: NonNegative = 120.0
    """Pixels a second."""
    enabled: bool = True
    """If not, the unit stands still unless something else steers it, and ignores the keys."""
    keys: Internal[int] = 0
    """Tile by tile: the directions by when they were pressed, as digits, the newest lowest."""
    tapped: Internal[int] = 0
    """The digit of a direction that was pressed during a step, and is to be the next; or 0."""
    tapped_during: Internal[tuple[int, int]] = (-1, -1)
    """The cell that that step led to."""
