"""Where a unit is, how it moves and which way it looks."""

from enum import IntEnum

from ecs_tiles.ecs.component import component


@component(packed=True)
class GridCell:
    """The tile under a unit's feet. The MovementSystem keeps it; writing to it moves nothing."""

    col: int = -1
    """From the left."""
    row: int = -1
    """From the top."""
    index: int = -1
    """`row * width + col`, or -1 while the unit is not on the map."""


@component(packed=True, needs=[GridCell])
class Position:
    """`(col * T, row * T)` stands on that tile. Assigning to it teleports; Velocity walks."""

    x: float = 0.0
    """Pixels from the left."""
    y: float = 0.0
    """Pixels from the top."""


@component(packed=True)
class Velocity:
    """How a unit walks."""

    x: float = 0.0
    """Pixels a second to the right."""
    y: float = 0.0
    """Pixels a second downward."""


class Facing(IntEnum):
    UP = 0
    RIGHT = 1
    DOWN = 2
    LEFT = 3

    @property
    def step(self) -> tuple[int, int]:
        """The `(col, row)` offset of the cell that lies this way."""
        return ((0, -1), (1, 0), (0, 1), (-1, 0))[self]


@component(packed=True)
class Direction:
    """Which way a unit looks. It turns to the clearly faster axis of its Velocity."""

    facing: Facing = Facing.DOWN
    """Up, right, down or left."""
