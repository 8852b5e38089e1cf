"""The built-in components: data only."""

from ecs_tiles.components.body import Body, TileStep
from ecs_tiles.components.controlled import Controlled
from ecs_tiles.components.door import Door
from ecs_tiles.components.identity import Identity
from ecs_tiles.components.position import Direction, Facing, GridCell, Position, Velocity

__all__ = [
    "Body",
    "Controlled",
    "Direction",
    "Door",
    "Facing",
    "GridCell",
    "Identity",
    "Position",
    "TileStep",
    "Velocity",
]
