"""The built-in systems, one a file."""

from ecs_tiles.systems.camera import CameraSystem
from ecs_tiles.systems.control import ControlSystem
from ecs_tiles.systems.door import DoorSystem
from ecs_tiles.systems.movement import MovementSystem

__all__ = [
    "CameraSystem",
    "ControlSystem",
    "DoorSystem",
    "MovementSystem",
]
