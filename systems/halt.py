"""HaltSystem: stops a unit whose last behaviour has been removed."""

from ecs_tiles.components import Course, Steered, Velocity
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.system import BuiltInSystem
from ecs_tiles.navigation.steering import BEHAVIOURS


class HaltSystem(BuiltInSystem):
    _runs_for = Steered

    def _run(self, dt: float, entities: Entities) -> None:
        for entity in entities.ids[entities.slots(Steered, without=BEHAVIOURS)].tolist():
            steered, velocity = entities.remove(entity, Steered), entities.find(entity, Velocity)
            # A Velocity that the game has set since is the game's.
            if velocity is not None and (velocity.x, velocity.y) == (steered.x, steered.y):
                velocity.x = velocity.y = 0.0
            if entities.has(entity, Course):
                entities.remove(entity, Course)
