"""Commands: spawns and despawns that a kernel asks for. They are carried out in order after it."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any, NamedTuple

import numpy as np

from ecs_tiles.ecs.entities import Entities
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.types import ArrayOf, Ints, Records, record

COMMAND = record(("entity", np.int64), ("prefab", np.int64), ("x", np.float64), ("y", np.float64))
DESPAWN = -1
COUNT, LAST_ID = 0, 1

Prefab = Callable[[float, float], Iterable[Any]]
"""Makes the components of a new entity at a Position's x and y."""


class CommandBuffer(NamedTuple):
    """What a kernel writes its commands to."""

    commands: Annotated[Records, ArrayOf(COMMAND)]
    totals: Ints
    """At `COUNT`, the commands so far; at `LAST_ID`, the last id that has been promised."""


class Commands:
    def __init__(self, entities: Entities) -> None:
        self._entities = entities
        self._buffer = CommandBuffer(np.empty(0, COMMAND), np.zeros(2, np.int64))

    def run(
        self,
        kernel: Callable[..., object],
        *arguments: Any,
        room: int,
        prefabs: tuple[Prefab, ...] = (),
        may_despawn: Callable[[int], bool] | None = None,
    ) -> None:
        """Call a kernel with a buffer for `room` commands as its last argument, and obey it."""
        if len(self._buffer.commands) < room:
            self._buffer = self._buffer._replace(commands=np.empty(2 * room, COMMAND))
        entities, (commands, totals) = self._entities, self._buffer
        totals[COUNT], totals[LAST_ID] = 0, entities.newest
        kernel(*arguments, self._buffer)
        if (count := totals.item(COUNT)) > room:
            raise RuntimeError(f"{kernel.__name__} gave {count} commands, with room for {room}.")
        for entity, prefab, x, y in commands[:count].tolist() if count else ():
            if prefab != DESPAWN:
                entities.spawn(*prefabs[prefab](x, y))
            elif may_despawn is None or may_despawn(entity):
                entities.despawn(entity)


@inline
def spawn(buffer: CommandBuffer, prefab: int, x: float, y: float) -> int:
    """Ask for an entity from one of the `prefabs`, by index. Gives the id that it will have."""
    buffer.totals[LAST_ID] += 1
    _add(buffer, buffer.totals[LAST_ID], prefab, x, y)
    return int(buffer.totals[LAST_ID])


@inline
def despawn(buffer: CommandBuffer, entity: int) -> None:
    _add(buffer, entity, DESPAWN, 0.0, 0.0)


@inline
def _add(buffer: CommandBuffer, entity: int, prefab: int, x: float, y: float) -> None:
    if buffer.totals[COUNT] < len(buffer.commands):
        command = buffer.commands[buffer.totals[COUNT]]
        command.entity, command.prefab, command.x, command.y = entity, prefab, x, y
    buffer.totals[COUNT] += 1
