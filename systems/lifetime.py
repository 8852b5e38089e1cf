"""LifetimeSystem: counts Lifetimes down, and despawns the entities whose time is up."""

from functools import partial
from typing import NamedTuple

from ecs_tiles.components import Lifetime
from ecs_tiles.ecs.access import Has, Ids, Write
from ecs_tiles.ecs.commands import CommandBuffer, Commands, despawn
from ecs_tiles.ecs.dispatch import Events
from ecs_tiles.ecs.system import BuiltInSystem
from ecs_tiles.events import Expired
from ecs_tiles.jit.kernel import kernel

ROUNDING = 1e-3
"""Less than this share of a tick is no time at all: rounding must not add a tick to a life."""


class Timers(NamedTuple):
    ids: Ids
    has_lifetime: Has[Lifetime]
    lifetime: Write[Lifetime]


class LifetimeSystem(BuiltInSystem):
    _runs_for = Lifetime

    def _run(self, dt: float, timers: Timers, commands: Commands, events: Events) -> None:
        end = self._entities.end
        expire = partial(self._expire, events) if events.wanted(Expired) else None
        commands.run(count_down, timers, end, dt, room=end, may_despawn=expire)

    def _expire(self, events: Events, entity: int) -> bool:
        if self._is_due(entity):
            events.emit(Expired(entity))
        return self._is_due(entity)

    def _is_due(self, entity: int) -> bool:
        """A handler may have despawned it, or given it more time."""
        lifetime = self._entities.find(entity, Lifetime)
        return lifetime is not None and not lifetime.seconds > 0


@kernel
def count_down(timers: Timers, end: int, dt: float, commands: CommandBuffer) -> None:
    for slot in range(end):
        if timers.has_lifetime[slot]:
            lifetime = timers.lifetime[slot]
            lifetime.seconds -= dt
            if not lifetime.seconds > ROUNDING * dt:
                lifetime.seconds = 0.0
                despawn(commands, timers.ids[slot])
