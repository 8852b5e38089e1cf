"""DoorSystem: notices a controlled unit stepping into a doorway."""

from ecs_tiles.components import Controlled, Door, Position
from ecs_tiles.ecs.dispatch import Events
from ecs_tiles.ecs.hooks import Relocation
from ecs_tiles.ecs.system import BuiltInSystem, Resources
from ecs_tiles.events import EnteredDoor
from ecs_tiles.jit.types import Slots
from ecs_tiles.tilemap.map import TileMap


class DoorSystem(BuiltInSystem):
    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._tiles, self._events = resources[TileMap], resources[Events]
        self._entities.hooks.relocated.append(self._on_relocated)

    def _has_work(self) -> bool:
        return EnteredDoor in self._events.handlers

    def _run(self, dt: float) -> None:
        for event in self._survey():
            if self._entities.exists(event.entity) and self._entities.exists(event.door):
                self._events.emit(event)

    def _on_relocated(self, slots: Slots, cause: Relocation) -> None:
        if cause == "door":  # Arriving in a doorway is not stepping into it.
            self._survey()

    def _survey(self) -> list[EnteredDoor]:
        """Note which doorways are occupied, and list those that were not before."""
        entered = []
        players = [(e, at.x, at.y) for e, (at, _) in self._entities.query((Position, Controlled))]
        for entity, (door, at) in self._entities.query((Door, Position)):
            across, down = map(max, door.size, self._tiles.data.tile_size)
            left, top = at.x - across / 2, at.y - down / 2
            inside = [e for e, x, y in players if 0 <= x - left < across and 0 <= y - top < down]
            if inside and not door.occupied:
                entered.append(EnteredDoor(inside[0], entity))
            door.occupied = bool(inside)
        return entered
