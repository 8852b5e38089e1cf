"""DoorSystem: notices a controlled unit stepping into a doorway."""

import esper

from ecs_tiles.components import Controlled, Door, Position
from ecs_tiles.ecs.dispatch import Events
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.events import EnteredDoor
from ecs_tiles.tilemap.map import TileMap


class DoorSystem(esper.Processor):
    def __init__(self, entities: Entities, tiles: TileMap, events: Events) -> None:
        self._entities = entities
        self._tile_size = tiles.tile_width, tiles.tile_height
        self._events = events

    def process(self, dt: float) -> None:
        if self._events.wanted(EnteredDoor):
            for event in self.survey():
                if self._entities.exists(event.entity) and self._entities.exists(event.door):
                    self._events.emit(event)

    def survey(self) -> list[EnteredDoor]:
        """Note which doorways are occupied, and list those that were not before."""
        entered = []
        players = [(e, at.x, at.y) for e, (at, _) in self._entities.query((Position, Controlled))]
        for entity, (door, at) in self._entities.query((Door, Position)):
            across, down = map(max, door.size, self._tile_size)
            left, top = at.x - across / 2, at.y - down / 2
            inside = [e for e, x, y in players if 0 <= x - left < across and 0 <= y - top < down]
            if inside and not door.occupied:
                entered.append(EnteredDoor(inside[0], entity))
            door.occupied = bool(inside)
        return entered
