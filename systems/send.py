"""SendSystem: walks units to the cells that they were sent to, and reports how that ended."""

import math

import esper
import numpy as np

from ecs_tiles.components import Chase, Controlled, Course, Patrol, Position, Sent, Wander
from ecs_tiles.ecs.dispatch import Events
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.events import Arrived, SendFailed
from ecs_tiles.navigation.following import HELD_UP, NO_WAY, THERE, WALKING
from ecs_tiles.navigation.paths import Cell, as_cell
from ecs_tiles.navigation.steering import Steering

TRIES = 20
"""How often a blocked unit looks for a way on, without getting nearer, before it gives up."""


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


class SendSystem(esper.Processor):
    def __init__(self, steering: Steering, events: Events) -> None:
        self._steering = steering
        self._entities = steering.entities
        self._sent = steering.entities.table(Sent)
        self._events = events

    def process(self, dt: float) -> None:
        self._entities.sync()
        if not self._sent.size:
            return
        steering, sent = self._steering, self._sent.records
        rows = steering.rows(Sent)
        endings: list[Arrived | SendFailed] = [
            SendFailed(self._entities.ids.item(unit), self._sent.handles[unit].cell, "cancelled")
            for unit in steering.taken_over(Sent).tolist()
        ]
        orders = steering.orders(rows, sent["cell"][rows], sent["speed"][rows])
        if steering.carry_out(orders, dt):
            yields_to = self._entities.table(Course).records["yields_to"][rows]
            yields = yields_to != 0
            yielding = dict(zip(yields_to[yields].tolist(), rows[yields].tolist(), strict=True))
            for unit, outcome in orders[["unit", "outcome"]][orders["outcome"] != WALKING].tolist():
                other = yielding.get(self._entities.ids.item(unit)) if outcome == THERE else None
                if other and steering.planner.let_through(unit, other):
                    continue
                if ending := self._ending(unit, outcome, dt):
                    steering.stop(np.array([unit]))
                    endings.append(ending)
        # Handlers come last, since they may send units again, or despawn them.
        for ending in endings:
            self._entities.remove(ending.entity, Sent)
        for ending in sorted(endings, key=lambda ending: ending.entity):
            if self._entities.exists(ending.entity):
                self._events.emit(ending)

    def _ending(self, unit: int, outcome: int, dt: float) -> Arrived | SendFailed | None:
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
            position, tiles = table(Position).handles[unit], steering.placement.tiles
            position.x, position.y = sent.cell * np.array([tiles.tile_width, tiles.tile_height])
            return Arrived(entity, sent.cell)
        course = table(Course).handles[unit]
        if outcome == HELD_UP:
            here, occupied = steering.planner.cell(unit), (course.col, course.row) == sent.cell
            if sent.nearest and here != sent.cell and course.tries > (1 if occupied else TRIES):
                sent.cell = here
            elif course.tries > TRIES:
                return SendFailed(entity, sent.cell, "blocked")
        return None
