"""Commands: despawns that a kernel asks for. They are carried out in order after it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ecs_tiles.ecs.entities import Entities
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.types import Ints


class CommandBuffer(NamedTuple):
    """What a kernel writes its commands to."""

    entities: Ints
    total: Ints
    """One number: the commands so far."""


class Commands:
    def __init__(self, entities: Entities) -> None:
        self._entities = entities
        self._buffer = CommandBuffer(np.empty(0, np.int64), np.zeros(1, np.int64))

    def run(
        self,
        kernel: Callable[..., object],
        *arguments: Any,
        room: int,
        may_despawn: Callable[[int], bool] | None = None,
    ) -> None:
        """Call a kernel with a buffer for `room` commands as its last argument, and obey it."""
        if len(self._buffer.entities) < room:
            self._buffer = self._buffer._replace(entities=np.empty(2 * room, np.int64))
        entities, total = self._buffer
        total[0] = 0
        kernel(*arguments, self._buffer)
        if (count := total.item()) > room:
            raise RuntimeError(f"{kernel.__name__} gave {count} commands, with room for {room}.")
        if count and may_despawn:
            for entity in filter(may_despawn, entities[:count].tolist()):
                self._entities.despawn(entity)
        elif count:
            self._entities.despawn(entities[:count].tolist())


@inline
def despawn(buffer: CommandBuffer, entity: int) -> None:
    if buffer.total[0] < len(buffer.entities):
        buffer.entities[buffer.total[0]] = entity
    buffer.total[0] += 1
