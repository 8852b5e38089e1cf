"""How data and code refer to a unit."""

from ecs_tiles.ecs.component import component
from ecs_tiles.formats.fields import Shared


@component(packed=True)
class Identity:
    """A unit's type and name. Every unit made from a type has one."""

    type: Shared[str] = ""
    """The unit type that it was made from."""
    name: Shared[str] = ""
    """The name of its spawn or map object, if that has one."""
    extends: Shared[tuple[str, ...]] = ()
    """The types that its type extends, directly or not."""
