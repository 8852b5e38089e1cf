"""What makes a unit collide, and move tile by tile."""

from dataclasses import field
from enum import IntEnum

from ecs_tiles.components.position import Position, Velocity
from ecs_tiles.ecs.component import component
from ecs_tiles.formats.fields import Internal, NonNegative, Shared


class Shape(IntEnum):
    """How a Body meets other units. Walls always meet its box."""

    CELL = 0
    BOX = 1
    ROUND = 2


@component(packed=True)
class Body:
    """A box, centred on the feet, that walls stop."""

    size: tuple[NonNegative, NonNegative] = (0.0, 0.0)
    """Width and height in pixels. 0 means three quarters of a tile."""
    blocks: bool = True
    """Whether it is in the way of other blocking bodies, and they in its way."""
    crosses: Shared[tuple[str, ...]] = ("ground",)
    """Where it can be: "ground" (any cell that is not solid), "wall", or the map's own kinds."""
    shape: Shape = Shape.CELL
    """Two `cell` bodies meet by cells, and any other pair by outlines. `round` has round ends."""
    mass: NonNegative = 0.0
    """Where outlines meet, the lighter gives way more. With 0 it is moved by nobody."""
    carried: Internal[bool] = field(default=False, compare=False, repr=False)
    """Whether `blocks` is off only for as long as it is attached."""


@component(packed=True, needs=[Position, Velocity])
class TileStep:
    """Moves a unit tile by tile. Its Velocity picks the next step; one begun is finished."""

    col: Internal[int] = -1
    """The column that it is stepping to, or -1 at rest."""
    row: Internal[int] = -1
    """The row that it is stepping to, or -1 at rest."""
    speed: Internal[NonNegative] = 0.0
    """The speed of that step, in pixels a second."""
