"""DoorSystem: notices a controlled unit stepping into a doorway, or right through it."""

from ecs_tiles.components import Controlled, Door, Position
from ecs_tiles.ecs.dispatch import Events
from ecs_tiles.ecs.hooks import Relocation
from ecs_tiles.ecs.system import BuiltInSystem, Resources
from ecs_tiles.events import EnteredDoor
from ecs_tiles.jit.kernel import uncompiled
from ecs_tiles.jit.types import Slots
from ecs_tiles.physics.passing import closer_than
from ecs_tiles.render.tracking import locator
from ecs_tiles.tilemap.map import TileMap

_closer_than = uncompiled(closer_than)


class DoorSystem(BuiltInSystem):
    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._tiles, self._events = resources[TileMap], resources[Events]
        self._locate = locator(self._entities)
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
        """Note which doorways are occupied. List those just entered, in the order of the steps."""
        entered, controlled = [], self._entities.query((Controlled,))
        players = [(entity, seen) for entity, _ in controlled if (seen := self._locate(entity))]
        for entity, (door, at) in self._entities.query((Door, Position)):
            across, down = map(max, door.size, self._tiles.data.tile_size)
            left, top = at.x - across / 2, at.y - down / 2
            was_occupied, door.occupied, entries = door.occupied, False, []
            for player, ((x, y), (from_x, from_y)) in players:
                inside = 0 <= x - left < across and 0 <= y - top < down
                door.occupied |= inside
                if inside or (min(x, from_x) < left + across and max(x, from_x) > left):
                    xs = _closer_than(across / 2, from_x - at.x, x - from_x)
                    ys = _closer_than(down / 2, from_y - at.y, y - from_y)
                    start = max(xs[0], ys[0])
                    passed = 0 <= start < min(xs[1], ys[1], 1) and (x, y) != (from_x, from_y)
                    if inside or passed:
                        entries.append((max(start, 0), entity, player))
            if entries and not was_occupied:
                entered.append(min(entries))
        return [EnteredDoor(player, door) for _, door, player in sorted(entered)]
