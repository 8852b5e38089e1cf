"""ControlSystem: turns the player's actions into Velocity."""

import esper

from ecs_tiles.components import Controlled, Velocity
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.input import Input


class ControlSystem(esper.Processor):
    def __init__(self, entities: Entities, input: Input) -> None:
        self._entities = entities
        self._input = input
        self._controlled = entities.table(Controlled)

    def process(self, dt: float) -> None:
        self._entities.sync()
        if self._controlled.size:
            x, y = self._input.direction()
            for _, (controlled, velocity) in self._entities.query((Controlled, Velocity)):
                velocity.x, velocity.y = x * controlled.speed, y * controlled.speed
