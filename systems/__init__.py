"""The built-in systems, one a file."""

from ecs_tiles.systems.camera import CameraSystem
from ecs_tiles.systems.chase import ChaseSystem
from ecs_tiles.systems.control import ControlSystem
from ecs_tiles.systems.door import DoorSystem
from ecs_tiles.systems.halt import HaltSystem
from ecs_tiles.systems.movement import MovementSystem
from ecs_tiles.systems.patrol import PatrolSystem
from ecs_tiles.systems.send import SendSystem
from ecs_tiles.systems.wander import WanderSystem

__all__ = [
    "CameraSystem",
    "ChaseSystem",
    "ControlSystem",
    "DoorSystem",
    "HaltSystem",
    "MovementSystem",
    "PatrolSystem",
    "SendSystem",
    "WanderSystem",
]
