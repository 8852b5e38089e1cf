"""ControlSystem: turns the player's actions into Velocity."""

from ecs_tiles.components import Controlled, Velocity
from ecs_tiles.ecs.system import BuiltInSystem
from ecs_tiles.input import Input


class ControlSystem(BuiltInSystem):
    _runs_for = Controlled

    def _run(self, dt: float, input: Input) -> None:
        x, y = input.direction()
        for _, (controlled, velocity) in self._entities.query((Controlled, Velocity)):
            velocity.x, velocity.y = x * controlled.speed, y * controlled.speed
