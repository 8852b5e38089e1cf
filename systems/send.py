"""SendSystem: walks units to the cells that they were sent to, and reports how that ended."""

import math

import numpy as np

from ecs_tiles.components import Chase, Controlled, Course, Patrol, Position, Sent, Wander
from ecs_tiles.ecs.access import Read
from ecs_tiles.ecs.dispatch import Events
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.system import BuiltInSystem, Resources
from ecs_tiles.events import Arrived, SendFailed
from ecs_tiles.navigation.following import HELD_UP, NO_WAY, THERE, WALKING
from ecs_tiles.navigation.steering import Steering
from ecs_tiles.physics.ground import Ground
from ecs_tiles.tilemap.axes import Cell, as_cell

TRIES = 20
"""How many detours a blocked unit tries, without getting nearer, before it gives up."""


def send(entities: Entities, entity: int, cell: Cell, speed: float | None, nearest: bool) -> None:
    entities.get(entity, Position)
    if speed is None:
        kinds = Controlled, Sent, Patrol, Wander, Chase
        speeds = (getattr(entities.find(entity, kind), "speed", 0.0) for kind in kinds)
        speed = next(filter(None, speeds), Sent().speed)
    if not 0 < speed < math.inf:
        raise ValueError(f"Entity {entity} cannot be sent at a speed of {speed}.")
    order = Sent(as_cell("cell", cell), speed, bool(nearest))
    if (sent := entities.find(entity, Sent)) is None:
        entities.add(entity, order, Course())
    else:  # Sending again every tick, as under a held mouse button, must not restart its wait.
        sent.cell, sent.speed, sent.nearest = order.cell, order.speed, order.nearest


class SendSystem(BuiltInSystem):
    _runs_for = Sent

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._steering, self._sent = resources[Steering], self._entities.table(Sent)

    def _run(self, dt: float, ground: Ground, sent: Read[Sent], events: Events) -> None:
        steering = self._steering
        slots = steering.slots(Sent)
        endings: list[Arrived | SendFailed] = [
            SendFailed(self._entities.ids.item(unit), self._sent.handles[unit].cell, "cancelled")
            for unit in steering.taken_over(Sent).tolist()
        ]
        orders = steering.orders(slots, sent["cell"][slots], sent["speed"][slots])
        if steering.carry_out(orders, dt):
            yields_to = self._entities.table(Course).records["yields_to"][slots]
            yields = yields_to != 0
            yielding = dict(zip(yields_to[yields].tolist(), slots[yields].tolist(), strict=True))
            for unit, outcome in orders[["unit", "outcome"]][orders["outcome"] != WALKING].tolist():
                other = yielding.get(self._entities.ids.item(unit)) if outcome == THERE else None
                if other and steering.planner.let_through(unit, other):
                    continue
                if ending := self._ending(ground, unit, outcome, dt):
                    steering.stop(np.array([unit]))
                    endings.append(ending)
        # Handlers come last, since they may send units again, or despawn them.
        for ending in endings:
            self._entities.remove(ending.entity, Sent)
        for ending in sorted(endings, key=lambda ending: ending.entity):
            if self._entities.exists(ending.entity):
                events.emit(ending)

    def _ending(
        self, ground: Ground, unit: int, outcome: int, dt: float
    ) -> Arrived | SendFailed | None:
        steering, table = self._steering, self._entities.table
        entity, sent = self._entities.ids.item(unit), self._sent.handles[unit]
        if outcome == NO_WAY and sent.nearest:
            sent.cell = steering.planner.nearest(unit, sent.cell)
            orders = steering.orders(np.array([unit]), np.array([sent.cell]), sent.speed)
            steering.carry_out(orders, dt)
            outcome = orders["outcome"][0]
        if outcome == NO_WAY:
            return SendFailed(entity, sent.cell, "unreachable")
        if outcome == THERE:  # Rounding may have left it a hair short.
            position = table(Position).handles[unit]
            position.x, position.y = sent.cell[0] * ground.x.tile, sent.cell[1] * ground.y.tile
            return Arrived(entity, sent.cell)
        course = table(Course).handles[unit]
        if outcome == HELD_UP:
            here, occupied = steering.planner.cell(unit), (course.col, course.row) == sent.cell
            if sent.nearest and here != sent.cell and course.tries > (1 if occupied else TRIES):
                sent.cell = here
            elif course.tries > TRIES:
                return SendFailed(entity, sent.cell, "blocked")
        return None
