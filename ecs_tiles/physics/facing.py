"""Which way a walking unit looks."""

from typing import Any

from ecs_tiles.components import Facing
from ecs_tiles.jit.kernel import inline

UP, RIGHT, DOWN, LEFT = map(int, Facing)
CLEARLY = 1.2
"""How many times faster the other axis has to be, to turn a unit from a facing that fits."""


@inline
def face(direction: Any, x: float, y: float) -> None:
    """Turn along the faster axis. Near a diagonal, keep a facing that still fits."""
    sideways, upright = RIGHT if x > 0 else LEFT, DOWN if y > 0 else UP
    if x != 0 or y != 0:
        across = abs(x) * (CLEARLY if direction.facing == sideways else 1.0)
        down = abs(y) * (CLEARLY if direction.facing == upright else 1.0)
        direction.facing = sideways if across >= down else upright
