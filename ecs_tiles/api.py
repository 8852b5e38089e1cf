"""The public names, which `ecs_tiles` hands on."""

from ecs_tiles.core.component import component
from ecs_tiles.errors import DataError, EntityError
from ecs_tiles.model.fields import Byte, Entity, NonNegative, Positive, Shared
from ecs_tiles.space.camera import Zone
from ecs_tiles.space.tilemap import TileMap
from ecs_tiles.world.world import World

__all__ = [
    "Byte",
    "DataError",
    "Entity",
    "EntityError",
    "NonNegative",
    "Positive",
    "Shared",
    "TileMap",
    "World",
    "Zone",
    "component",
]
