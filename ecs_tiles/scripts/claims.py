"""Taking units from the keys and their behaviours, and giving them back."""

import numpy as np

from ecs_tiles.components import (
    Claimed,
    Controlled,
    Course,
    Position,
    Script,
    Sent,
    Steered,
    Velocity,
)
from ecs_tiles.ecs.changes import Changes
from ecs_tiles.ecs.dispatch import Events
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.events import SendFailed
from ecs_tiles.input import Input, use_up
from ecs_tiles.navigation.sending import send
from ecs_tiles.navigation.steering import Steering
from ecs_tiles.tilemap.axes import Cell


class Claims:
    """A claim lasts only while its script is `walking` or `holding`, so none is left behind."""

    def __init__(self, steering: Steering, events: Events, input: Input) -> None:
        self._steering, self._events, self._input = steering, events, input
        self._entities: Entities = steering.entities
        self._scripts, self._claims, self._sent = map(self._entities.table, (Script, Claimed, Sent))
        tables = map(self._entities.table, (Script, Claimed, Sent, Position, Velocity))
        self._changes = Changes(self._claims.writes, *(table.members for table in tables))
        self._just_sent: list[int] = []

    def walk(
        self, owner: int, script: Script, unit: int, cell: Cell, speed: float | None, nearest: bool
    ) -> None:
        self._claim(unit).walked_by, script.walking = owner, True
        send(self._entities, unit, cell, speed, nearest, by_script=True)
        self._just_sent.append(unit)

    def hold(self, owner: int, script: Script, unit: int) -> None:
        self._claim(unit).held_by, script.holding = owner, True

    def release(self, unit: int) -> None:
        if claim := self._entities.find(unit, Claimed):
            claim.held_by = 0

    def call_off_walks(self, script: Script) -> None:
        script.walking = False
        self._claims.writes.count += 1

    def _claim(self, unit: int) -> Claimed:
        entities = self._entities
        if (claim := entities.find(unit, Claimed)) is None:
            entities.add(unit, claim := Claimed())
            if entities.has(unit, Sent):
                claim.has_refused, claim.refused = True, entities.remove(unit, Sent).cell
            if velocity := entities.find(unit, Velocity):
                velocity.x = velocity.y = 0.0
            slots = np.array([entities.slot_of[unit]])
            for kind in (Steered, Course):
                entities.table(kind).reset(slots)
        return claim

    def set_off(self, dt: float) -> None:
        """Steer the units whose walks have just begun."""
        if self._just_sent:
            entities, units, self._just_sent = self._entities, self._just_sent, []
            slots = np.unique([entities.slot_of.get(unit, 0) for unit in units])
            self._steering.set_off(np.intersect1d(slots, self._steering.slots(Sent), True), dt)

    def update(self) -> None:
        """End the claims that are over, and wake the scripts whose walks all are."""
        if not self._changes.take():
            return
        entities, claims, scripts = self._entities, self._claims.records, self._scripts.records
        units, owners = entities.slots(Claimed), entities.slots(Script)
        if not len(walking := owners[scripts["walking"][owners]]) + len(units):
            return
        holding = owners[scripts["holding"][owners]]
        is_sent = np.isin(units, self._steering.slots(Sent))
        is_walked = is_sent & np.isin(claims["walked_by"][units], entities.ids[walking])
        is_held = np.isin(claims["held_by"][units], entities.ids[holding])

        done = walking[~np.isin(entities.ids[walking], claims["walked_by"][units[is_walked]])]
        scripts["length"][done] = np.maximum(scripts["length"][done], scripts["elapsed"][done])
        scripts["walking"][done], scripts["wake"][done] = False, -np.inf
        self._scripts.writes.count += 1

        called_off = units[self._sent.has[units] & ~is_walked]
        refusing = units[claims["has_refused"][units]]
        failures = [
            SendFailed(entities.ids.item(slot), self._claims.handles[slot].refused, "cancelled")
            for slot in refusing.tolist()
        ]
        claims["walked_by"][units[~is_walked]] = claims["held_by"][units[~is_held]] = 0
        claims["has_refused"][refusing] = False
        freed = units[~is_walked & ~is_held]
        if entities.table(Controlled).has[freed].any():
            use_up(self._input, "interact")  # Or the press that ends a talk would begin it again.
        for kind, slots in ((Sent, called_off), (Claimed, freed)):
            for unit in entities.ids[slots].tolist():
                entities.remove(unit, kind)
        self._changes.take()
        for failure in failures:
            if entities.exists(failure.entity):
                self._events.emit(failure)
