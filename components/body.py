"""What makes a unit collide, and move tile by tile."""

from ecs_tiles.components.position import Position, Velocity
from ecs_tiles.ecs.component import component
from ecs_tiles.formats.fields import Internal, NonNegative, Shared


@component(packed=True)
class Body:
    """A box, centred on the feet, that solid tiles stop."""

    size: tuple[NonNegative, NonNegative] = (0.0, 0.0)
    """Width and height in pixels. 0 means three quarters of a tile."""
    blocks: bool = True
    """Whether it holds its cell against other blocking bodies, and is stopped by theirs."""
    crosses: Shared[tuple[str, ...]] = ("ground",)
    """Where it can be: "ground" (any cell that is not solid), "wall", or the map's own kinds."""


@component(packed=True, needs=[Position, Velocity])
class TileStep:
    """Moves a unit tile by tile. Its Velocity picks the next step; one begun is finished."""

    col: Internal[int] = -1
    """The column that it is stepping to, or -1 at rest."""
    row: Internal[int] = -1
    """The row that it is stepping to, or -1 at rest."""
    speed: Internal[NonNegative] = 0.0
    """The speed of that step, in pixels a second."""
