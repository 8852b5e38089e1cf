"""An entity that lasts only so long."""

from ecs_tiles.ecs.component import component
from ecs_tiles.formats.fields import NonNegative


@component(packed=True)
class Lifetime:
    """Despawns its entity when the time is up, after an `Expired` event."""

    seconds: NonNegative = 1.0
    """The time left. It counts down."""
