"""Parents and children."""

from dataclasses import field

from ecs_tiles.components.position import Position
from ecs_tiles.ecs.component import component
from ecs_tiles.formats.fields import Entity, Internal, Shared


@component(packed=True, needs=[Position])
class Attached:
    """Makes a unit a child, which moves, is drawn, travels and is despawned with its parent."""

    parent: Entity = 0
    """The unit that carries it. With 0 it stands alone."""
    offset: tuple[float, float] = (0.0, 0.0)
    """From the parent's Position to its own, in pixels."""
    share_frame: bool = False
    """Whether it shows its parent's clip, direction and frame, and takes on its effects."""
    behind: bool = False
    """Whether it is drawn just behind its parent, and not just over it."""
    root: Internal[Entity] = field(default=0, compare=False, repr=False)
    """The unit at the top of its family."""


@component(packed=True, needs=[Position])
class Attachments:
    """Spawns a unit's children along with it."""

    types: Shared[tuple[str, ...]] = ()
    """A unit type for each child. Its own `attached` says where it goes."""
    spawned: Internal[Shared[tuple[str, ...]]] = field(default=(), compare=False, repr=False)
    """The types for which children have been spawned."""
