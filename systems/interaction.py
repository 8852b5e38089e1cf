"""InteractionSystem: lets the player's units act on what they face."""

from ecs_tiles.components import Claimed, Controlled, Direction, Position
from ecs_tiles.ecs.dispatch import Events
from ecs_tiles.ecs.system import BuiltInSystem, Resources
from ecs_tiles.events import Interacted
from ecs_tiles.input import Input
from ecs_tiles.physics.grid import Grid


class InteractionSystem(BuiltInSystem):
    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._input, self._events = resources[Input], resources[Events]

    def _has_work(self) -> bool:
        return Interacted in self._events.handlers and self._input.pressed("interact")

    def _run(self, dt: float, grid: Grid) -> None:
        for entity, (controlled, *_) in self._entities.query((Controlled, Position, Direction)):
            if controlled.enabled and not self._entities.has(entity, Claimed):
                self._events.emit(interaction(grid, entity))


def interaction(grid: Grid, entity: int) -> Interacted:
    return Interacted(entity, grid.cell_ahead(entity), grid.facing(entity))
