"""The public names, which `ecs_tiles` hands on."""

from ecs_tiles.app.window import play
from ecs_tiles.components.behaviours import Arrived, SendFailed
from ecs_tiles.core.component import component
from ecs_tiles.errors import DataError, EntityError
from ecs_tiles.game.game import EnteredScene, Game
from ecs_tiles.model.fields import Byte, Entity, NonNegative, Positive, Shared
from ecs_tiles.space.camera import Zone
from ecs_tiles.space.tilemap import TileMap
from ecs_tiles.systems.door import EnteredDoor
from ecs_tiles.world.scene import load_scene
from ecs_tiles.world.world import World

__all__ = [
    "Arrived",
    "Byte",
    "DataError",
    "EnteredDoor",
    "EnteredScene",
    "Entity",
    "EntityError",
    "Game",
    "NonNegative",
    "Positive",
    "SendFailed",
    "Shared",
    "TileMap",
    "World",
    "Zone",
    "component",
    "load_scene",
    "play",
]
