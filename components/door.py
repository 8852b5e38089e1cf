"""A way to another scene."""

from ecs_tiles.components.position import Position
from ecs_tiles.ecs.component import component
from ecs_tiles.formats.fields import Internal, NonNegative, SceneName
from ecs_tiles.sealed import Sealed


@component(needs=[Position])
class Door(Sealed):
    """In a Game, a controlled unit that steps onto this goes to another scene."""

    scene: SceneName | None = None
    """A scene file, a map, `FILE#LEVEL` or `#LEVEL`. Without it, the door's own scene."""
    arrive: str | tuple[int, int] = ""
    """The name of a map object or unit there, or a cell. By default, where its player starts."""
    size: tuple[NonNegative, NonNegative] = (0.0, 0.0)
    """The doorway, centred on the feet, in pixels. It is at least a tile."""
    fade: NonNegative = 0.0
    """The seconds in which the picture goes black, and as many in which it comes back."""
    occupied: Internal[bool] = False
    """Whether a controlled unit is in it. It opens only as one steps in."""
