"""The public names, which `ecs_tiles` hands on."""

from ecs_tiles.app.replay import Recorder, ReplayDiffers, play_back
from ecs_tiles.app.window import Tool, play
from ecs_tiles.core.component import component
from ecs_tiles.core.input import Input
from ecs_tiles.errors import DataError, EntityError
from ecs_tiles.game.game import EnteredScene, Game
from ecs_tiles.model.fields import Byte, Entity, NonNegative, Positive, Shared
from ecs_tiles.model.maps import Depth, MapObject, TileLayer
from ecs_tiles.motion.events import (
    Arrived,
    Bumped,
    ClipEnded,
    EnteredArea,
    EnteredCell,
    EnteredDoor,
    Expired,
    Interacted,
    LeftArea,
    LeftCell,
    SendFailed,
    Touched,
)
from ecs_tiles.motion.grid import Grid
from ecs_tiles.saves.state import SaveFailed
from ecs_tiles.space.camera import Camera, Zone
from ecs_tiles.space.tilemap import TileMap
from ecs_tiles.world.scene import load_scene
from ecs_tiles.world.world import World

__all__ = [
    "Arrived",
    "Bumped",
    "Byte",
    "Camera",
    "ClipEnded",
    "DataError",
    "Depth",
    "EnteredArea",
    "EnteredCell",
    "EnteredDoor",
    "EnteredScene",
    "Entity",
    "EntityError",
    "Expired",
    "Game",
    "Grid",
    "Input",
    "Interacted",
    "LeftArea",
    "LeftCell",
    "MapObject",
    "NonNegative",
    "Positive",
    "Recorder",
    "ReplayDiffers",
    "SaveFailed",
    "SendFailed",
    "Shared",
    "TileLayer",
    "TileMap",
    "Tool",
    "Touched",
    "World",
    "Zone",
    "component",
    "load_scene",
    "play",
    "play_back",
]
