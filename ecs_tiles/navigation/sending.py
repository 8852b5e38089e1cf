"""Giving units the order to walk to a cell."""

import math
from itertools import repeat

import numpy as np

from ecs_tiles.components import Chase, Claimed, Controlled, Course, Patrol, Position, Sent, Wander
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.ids import OneOrMany, as_ids
from ecs_tiles.jit.types import Floats, Slots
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
    ids, cell, nearest = as_ids(units), as_cell("cell", cell), bool(nearest)
    if speed is not None and np.ndim(speed):
        raise TypeError("send() takes one speed for all. Leave it out, and each keeps its own.")
    with entities:
        slots = np.fromiter(map(entities.slot_of.get, ids.tolist(), repeat(0)), np.int64, len(ids))
        for entity in ids[~entities.table(Position).has[slots]].tolist():
            entities.get(entity, Position)  # It raises the error.
        speeds = _own_speeds(entities, slots) if speed is None else np.full(len(ids), speed * 1.0)
        for index in np.flatnonzero(~((speeds > 0) & (speeds < math.inf))).tolist():
            raise ValueError(f"Entity {ids[index]} cannot be sent at a speed of {speeds[index]:g}.")
        order, course, sent = Sent(cell, nearest=nearest), Course(), entities.table(Sent)
        if not by_script and (claims := entities.tables.get(Claimed)):
            free = ~claims.has[slots]
            for slot in slots[~free].tolist():
                claims.handles[slot].has_refused, claims.handles[slot].refused = True, cell
            slots, speeds = slots[free], speeds[free]
        # Sending every tick, as under a held mouse button, must not restart a unit's wait.
        entities.add_many(slots[~sent.has[slots]], order, course)
        for name, values in ("cell", cell), ("speed", speeds), ("nearest", nearest):
            sent.records[name][slots] = values
        sent.writes.count += 1


def _own_speeds(entities: Entities, slots: Slots) -> Floats:
    """Of each unit, the first that it has of these components' speeds."""
    speeds = np.full(len(slots), Sent().speed)
    for table in map(entities.table, reversed((Controlled, Sent, Patrol, Wander, Chase))):
        if table.size:
            own = table.records["speed"][slots]
            speeds = np.where(table.has[slots] & (own != 0), own, speeds)
    return speeds
