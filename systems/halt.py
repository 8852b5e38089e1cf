"""HaltSystem: stops a unit that has lost Controlled, or its last behaviour."""

from typing import Any

from ecs_tiles.components import Controlled, Course, Steered, Velocity
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.system import BuiltInSystem, Resources
from ecs_tiles.navigation.steering import BEHAVIOURS


class HaltSystem(BuiltInSystem):
    _runs_for = Steered

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._entities.hooks.removed.append(self._on_removed)

    def _run(self, dt: float, entities: Entities) -> None:
        for entity in entities.ids[entities.slots(Steered, without=BEHAVIOURS)].tolist():
            steered, velocity = entities.remove(entity, Steered), entities.find(entity, Velocity)
            # A Velocity that the game has set since is the game's.
            if velocity is not None and (velocity.x, velocity.y) == (steered.x, steered.y):
                velocity.x = velocity.y = 0.0
            if entities.has(entity, Course):
                entities.remove(entity, Course)

    def _on_removed(self, slot: int, kind: type[Any]) -> None:
        if kind is Controlled or kind in BEHAVIOURS:
            velocity, steered = (self._entities.table(k).handles[slot] for k in (Velocity, Steered))
            if velocity and kind is Controlled:
                velocity.x = velocity.y = 0.0
            elif velocity and steered and _signs(velocity) == _signs(steered):
                velocity.x, velocity.y = steered.x, steered.y  # It was only scaled, as by mud.


def _signs(vector: Any) -> tuple[bool, ...]:
    return vector.x > 0, vector.x < 0, vector.y > 0, vector.y < 0
