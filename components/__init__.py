"""The built-in components: data only."""

from ecs_tiles.components.attached import Attached, Attachments
from ecs_tiles.components.badges import Bar, Label
from ecs_tiles.components.behaviours import Chase, Patrol, Sent, Wander
from ecs_tiles.components.body import Body, Shape, TileStep
from ecs_tiles.components.controlled import Controlled
from ecs_tiles.components.door import Door
from ecs_tiles.components.identity import Identity
from ecs_tiles.components.lifetime import Lifetime
from ecs_tiles.components.position import Direction, Facing, GridCell, Position, Velocity
from ecs_tiles.components.script import Claimed, Script
from ecs_tiles.components.sprite import Clip, Sprite
from ecs_tiles.components.steering import Course, Steered
from ecs_tiles.formats.sheet_data import ClipLayout

__all__ = [
    "Attached",
    "Attachments",
    "Bar",
    "Body",
    "Chase",
    "Claimed",
    "Clip",
    "ClipLayout",
    "Controlled",
    "Course",
    "Direction",
    "Door",
    "Facing",
    "GridCell",
    "Identity",
    "Label",
    "Lifetime",
    "Patrol",
    "Position",
    "Script",
    "Sent",
    "Shape",
    "Sprite",
    "Steered",
    "TileStep",
    "Velocity",
    "Wander",
]
