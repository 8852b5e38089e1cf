"""The public names, which `ecs_tiles` hands on."""

from ecs_tiles.colors import Color
from ecs_tiles.ecs.component import component
from ecs_tiles.errors import DataError, EntityError
from ecs_tiles.events import (
    Arrived,
    Bumped,
    ClipEnded,
    ClipEvent,
    EnteredArea,
    EnteredCell,
    EnteredDoor,
    EnteredScene,
    Expired,
    Interacted,
    LeftArea,
    LeftCell,
    SaveFailed,
    SendFailed,
    Signalled,
    Touched,
)
from ecs_tiles.formats.fields import Byte, Entity, NonNegative, Positive, Shared
from ecs_tiles.formats.map_data import Depth, MapObject, TileLayer
from ecs_tiles.input import Input
from ecs_tiles.physics.grid import Grid
from ecs_tiles.render.camera import Camera, Zone
from ecs_tiles.saves.replay import Recorder, ReplayDiffers, play_back
from ecs_tiles.scenes.game import Game
from ecs_tiles.scenes.loading import load_scene
from ecs_tiles.tilemap.map import TileMap
from ecs_tiles.tools.tool import Tool
from ecs_tiles.window import play
from ecs_tiles.world import World

__all__ = [
    "Arrived",
    "Bumped",
    "Byte",
    "Camera",
    "ClipEnded",
    "ClipEvent",
    "Color",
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
    "Signalled",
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
