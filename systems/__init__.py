"""The built-in systems, one a file."""

from ecs_tiles.systems.animation import AnimationSystem
from ecs_tiles.systems.areas import AreaSystem
from ecs_tiles.systems.attachment import AttachmentSystem
from ecs_tiles.systems.bump import BumpSystem
from ecs_tiles.systems.camera import CameraSystem
from ecs_tiles.systems.cells import CellSystem
from ecs_tiles.systems.chase import ChaseSystem
from ecs_tiles.systems.control import ControlSystem
from ecs_tiles.systems.door import DoorSystem
from ecs_tiles.systems.halt import HaltSystem
from ecs_tiles.systems.interaction import InteractionSystem
from ecs_tiles.systems.lifetime import LifetimeSystem
from ecs_tiles.systems.movement import MovementSystem
from ecs_tiles.systems.patrol import PatrolSystem
from ecs_tiles.systems.render import RenderSystem
from ecs_tiles.systems.script import ScriptSystem
from ecs_tiles.systems.send import SendSystem
from ecs_tiles.systems.touch import TouchSystem
from ecs_tiles.systems.wander import WanderSystem

__all__ = [
    "AnimationSystem",
    "AreaSystem",
    "AttachmentSystem",
    "BumpSystem",
    "CameraSystem",
    "CellSystem",
    "ChaseSystem",
    "ControlSystem",
    "DoorSystem",
    "HaltSystem",
    "InteractionSystem",
    "LifetimeSystem",
    "MovementSystem",
    "PatrolSystem",
    "RenderSystem",
    "ScriptSystem",
    "SendSystem",
    "TouchSystem",
    "WanderSystem",
]
