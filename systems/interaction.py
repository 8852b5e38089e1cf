"""InteractionSystem: lets the player's units act on what they face."""

import esper

from ecs_tiles.components import Controlled, Direction, Position
from ecs_tiles.ecs.dispatch import Events
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.events import Interacted
from ecs_tiles.input import Input
from ecs_tiles.physics.grid import Grid


class InteractionSystem(esper.Processor):
    def __init__(self, entities: Entities, grid: Grid, input: Input, events: Events) -> None:
        self._entities = entities
        self._grid = grid
        self._input = input
        self._events = events

    def process(self, dt: float) -> None:
        if Interacted in self._events.handlers and self._input.pressed("interact"):
            for entity, _ in self._entities.query((Controlled, Position, Direction)):
                self.interact(entity)

    def interact(self, entity: int) -> None:
        event = Interacted(entity, self._grid.cell_ahead(entity), self._grid.facing(entity))
        with self._entities.context:
            self._events.emit(event)
