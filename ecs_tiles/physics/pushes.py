"""Pushes: velocities that add to a unit's own, and fade evenly to nothing."""

from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_tiles.components import Position
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.hooks import Relocation
from ecs_tiles.ecs.ids import OneOrMany, as_ids
from ecs_tiles.jit.kernel import kernel
from ecs_tiles.jit.types import ArrayOf, Records, Slots, joined, record
from ecs_tiles.physics.movers import FIRST, IN_TURN, Movers, set_aside

FIELDS = "x", "y", "left", "seconds"
PUSH = record(("entity", np.int64), *((name, np.float64) for name in FIELDS))
"""Its velocity at the start, and the seconds that it has `left` of all its `seconds`."""
PushList = Annotated[Records, ArrayOf(PUSH)]
NUMBERS = {int, float}
FASTEST = 1e100
"""No sum of such speeds overflows."""


class Pushes:
    def __init__(self, entities: Entities) -> None:
        self._entities = entities
        self.active = np.zeros(0, PUSH)
        self._new: list[Any] = []
        self._slots: Slots = np.zeros(0, np.int64)
        """Where the units of `active` were last found."""
        entities.hooks.cleared.append(lambda: self.replace(self.active[:0]))
        entities.hooks.relocated.append(self._on_relocated)

    def __bool__(self) -> bool:
        return bool(self._new or len(self.active))

    def add(self, entities: OneOrMany, x: ArrayLike, y: ArrayLike, seconds: ArrayLike) -> None:
        """Each argument is one number for all, or one for each."""
        known, positions = self._entities, self._entities.table(Position)
        if type(entities) is int and {type(x), type(y), type(seconds)} <= NUMBERS:
            rows: list[Any] = [(entities, x, y, seconds, seconds)]
        else:
            ids = as_ids(entities)
            try:
                columns = [
                    np.broadcast_to(np.asarray(v, np.float64), ids.shape).tolist()
                    for v in (x, y, seconds)
                ]
            except ValueError:
                raise ValueError(
                    f"Give one number, or one for each of the {len(ids)} entities."
                ) from None
            rows = list(zip(ids.tolist(), *columns, columns[2], strict=True))
        known.sync()
        for entity, across, down, time, _ in rows:
            if positions.handles[known.slot_of.get(entity, 0)] is None:
                known.get(entity, Position)  # It raises the error.
            if not (abs(across) < FASTEST and abs(down) < FASTEST and 0 < time < FASTEST):
                raise ValueError(
                    f"Entity {entity} cannot be pushed at ({across}, {down}) for {time} seconds."
                )
        self._new += rows

    def current(self) -> PushList:
        """The pushes that have yet to fade, on entities that still exist, oldest first."""
        pushes = joined(self.active, np.array(self._new, PUSH)) if self._new else self.active
        entities, slots = self._entities, np.zeros(len(pushes), np.int64)
        slots[: len(self._slots)] = self._slots
        stale = np.flatnonzero(entities.ids[slots] != pushes["entity"])
        slots[stale] = [entities.slot_of.get(each, 0) for each in pushes["entity"][stale].tolist()]
        kept = (slots > 0) & (pushes["left"] > 0)
        self.replace(pushes.compress(kept))
        self._slots = slots[kept]
        return self.active

    def replace(self, pushes: PushList) -> None:
        self.active, self._new = pushes, []
        self._slots = self._slots[:0]

    def state(self) -> dict[str, NDArray[Any]]:
        pushes = self.current()
        return {name: pushes[name].copy() for name in ("entity", *FIELDS)}

    def restore(self, state: Mapping[str, NDArray[Any]]) -> None:
        pushes = np.zeros(len(state["entity"]), PUSH)
        for name in ("entity", *FIELDS):
            pushes[name] = state[name]
        in_range = all((abs(pushes[name]) < FASTEST).all() for name in FIELDS)
        if not (in_range and (pushes["left"] <= pushes["seconds"]).all()):
            raise ValueError("a push is out of range")
        self.replace(pushes)

    def begin_tick(self, units: Movers, dt: float) -> None:
        apply_pushes(units, self.current(), self._slots, dt)

    def end_tick(self, units: Movers) -> None:
        units.push["x"][self._slots] = units.push["y"][self._slots] = 0.0
        units.sweep["when"][self._slots] = FIRST

    def _on_relocated(self, slots: Slots, cause: Relocation) -> None:
        if cause == "load":  # An old save has no pushes to restore.
            self.replace(self.active[:0])
        elif cause == "door" and self:  # A traveller may have left a push behind on its last visit.
            pushes = self.current()
            self.replace(pushes[~np.isin(self._slots, slots)])


@kernel
def apply_pushes(units: Movers, pushes: PushList, slots: Slots, dt: float) -> None:
    """Each counts by its mean over the tick, so that it carries as far at any tick rate."""
    for index in range(len(pushes) if dt > 0 else 0):
        push, total = pushes[index], units.push[slots[index]]
        lasts = min(dt, push.left)
        share = (push.left - lasts / 2) / push.seconds * (lasts / dt)
        total.x, total.y = total.x + push.x * share, total.y + push.y * share
        push.left = push.left - dt if push.left > dt * 1.001 else 0.0
        set_aside(units, slots[index], IN_TURN)
