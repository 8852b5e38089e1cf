"""HaltSystem: stops a unit whose last behaviour has been removed."""

import esper

from ecs_tiles.components import Course, Steered, Velocity
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.navigation.steering import BEHAVIOURS


class HaltSystem(esper.Processor):
    def __init__(self, entities: Entities) -> None:
        self._entities = entities
        self._steered = entities.table(Steered)

    def process(self, dt: float) -> None:
        entities = self._entities
        entities.sync()
        if not self._steered.size:
            return
        for entity in entities.ids[entities.rows(Steered, without=BEHAVIOURS)].tolist():
            steered, velocity = entities.remove(entity, Steered), entities.find(entity, Velocity)
            # A Velocity that the game has set since is the game's.
            if velocity is not None and (velocity.x, velocity.y) == (steered.x, steered.y):
                velocity.x = velocity.y = 0.0
            if entities.has(entity, Course):
                entities.remove(entity, Course)
