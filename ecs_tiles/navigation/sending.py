"""Giving units the order to walk to a cell."""

import math
from copy import copy

import numpy as np

from ecs_tiles.components import Chase, Claimed, Controlled, Course, Patrol, Position, Sent, Wander
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.ids import OneOrMany, as_ids
from ecs_tiles.tilemap.axes import Cell, as_cell


def send(
    entities: Entities,
    units: OneOrMany,
    cell: Cell,
    speed: float | None,
    nearest: bool,
    by_script: bool = False,
) -> None:
    """A unit that is `Claimed` refuses all but a script's order."""
    ids, cell, nearest = as_ids(units).tolist(), as_cell("cell", cell), bool(nearest)
    if speed is not None and np.ndim(speed):
        raise TypeError("send() takes one speed for all. Leave it out, and each keeps its own.")
    with entities:
        for entity in ids:
            entities.get(entity, Position)
        slots = [entities.slot_of[entity] for entity in ids]
        own = [entities.table(kind).handles for kind in (Controlled, Sent, Patrol, Wander, Chase)]
        usual = Sent().speed
        speeds = [
            next((each[slot].speed for each in own if each[slot] and each[slot].speed), usual)
            if speed is None
            else speed
            for slot in slots
        ]
        for entity, its_speed in zip(ids, speeds, strict=True):
            if not 0 < its_speed < math.inf:
                raise ValueError(f"Entity {entity} cannot be sent at a speed of {its_speed}.")
        order, course = Sent(cell, usual, nearest), Course()
        claims = None if by_script else entities.tables.get(Claimed)
        for entity, slot, its_speed in zip(ids, slots, speeds, strict=True):
            if claims and (claim := claims.handles[slot]):
                claim.has_refused, claim.refused = True, cell
            elif (sent := entities.table(Sent).handles[slot]) is None:
                order.speed = its_speed  # Copying a component is quicker than making one.
                entities.add(entity, copy(order), copy(course))
            else:  # Sending every tick, as under a held mouse button, must not restart its wait.
                sent.cell, sent.speed, sent.nearest = cell, its_speed, nearest
