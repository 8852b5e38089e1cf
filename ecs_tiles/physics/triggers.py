"""Noticing when something begins or ends: the part that the event systems share.

A system finds *facts*: that a unit is in a cell or an area, or is up against something. Each is a
unit and a number, its *subject*. Events are the difference between two ticks' facts.
"""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Any, ClassVar

import esper
import numpy as np
from numpy.typing import NDArray

from ecs_tiles.components import Position
from ecs_tiles.ecs.dispatch import Events
from ecs_tiles.ecs.table import Rows
from ecs_tiles.jit.kernel import inline, kernel
from ecs_tiles.physics.placement import Placement

UNIT = 2**31
"""A subject from here up is another unit: this plus its row when noted, and its id ever after."""

Change = tuple[int, bool, int]
"""An entity, whether the fact began or ended, and its subject."""


class Watcher(esper.Processor):
    kinds: ClassVar[tuple[type[Any], ...]]
    """The events that it emits. While nobody listens to any, it sleeps."""

    def __init__(self, placement: Placement, events: Events) -> None:
        self._placement = placement
        self._entities = placement.entities
        self._events = events
        self._facts: Rows | None = None  # Sorted pairs of an entity and a subject; None asleep.
        self._newest = 0  # Entities above this id have been spawned since the last tick.
        self._notes = np.zeros(64, np.int64)
        self._audience: set[type[Any]] | None = None

    @abstractmethod
    def look(self, rows: Rows, notes: Rows) -> None:
        """`note` every fact that holds now for these rows."""

    @abstractmethod
    def events(self, changes: list[Change]) -> Iterable[Any]:
        """The events for a tick's changes, which are sorted."""

    def process(self, dt: float) -> None:
        handlers = self._events.handlers
        if handlers and not handlers.keys().isdisjoint(self.kinds):
            self._wake()
            changes = self._compare()
            self._newest = self._entities.newest
            if len(changes):
                self._emit(sorted(zip(*changes.T.tolist(), strict=True)))
        else:
            self._facts, self._newest = None, self._entities.newest

    def on_listen(self, world: object, kind: type[Any]) -> None:
        """Hear that a handler has been added, so as to miss nothing from that moment on."""
        if kind in self.kinds:
            if self._audience != self._events.audience(self.kinds):
                self._facts = None  # Of those that it did not watch, all is old news.
            self._wake()

    def forget_units(self) -> None:
        """Take every unit from now on for newly spawned, whatever its id."""
        self._newest = 0
        if self._facts is not None:
            self._facts = self._facts[:0]

    def _wake(self) -> None:
        """Take what holds now as old news, but for the units that no tick has seen yet."""
        if self._facts is None:
            self._facts = np.zeros((0, 2), np.int64)
            self._compare()
            youngest = np.maximum(self._facts[:, 0], self._facts[:, 1] - UNIT)
            self._facts = self._facts[youngest <= self._newest]

    def state(self) -> dict[str, NDArray[Any]]:
        return {
            "awake": np.array([self._facts is not None]),
            "facts": np.zeros((0, 2), np.int64) if self._facts is None else self._facts.copy(),
            "newest": np.array([self._newest], np.int64),
        }

    def restore(self, state: Mapping[str, NDArray[Any]]) -> None:
        """Call this once the entities have been restored."""
        self._newest = int(state["newest"].item())
        facts = np.array(state["facts"], np.int64, order="C").reshape(-1, 2)
        self._facts = facts if state["awake"].item() else None
        if any(map(self._events.wanted, self.kinds)):
            self._wake()

    def _compare(self) -> Rows:
        """Bring the facts up to date, and give the changes."""
        assert self._facts is not None
        self._placement.update()
        self._audience = self._events.audience(self.kinds)
        rows = reduce(np.union1d, map(self._entities.rows_with, self._audience or [Position]))
        while True:
            self._notes[0] = 0
            self.look(rows, self._notes)
            if (count := self._notes.item(0)) < len(self._notes):
                break
            self._notes = np.zeros(2 * count, np.int64)
        notes = self._notes[1 : 1 + count]
        notes.sort(kind="stable")  # They are nearly in order, which this sort makes use of.
        facts = np.empty((count, 2), np.int64)
        facts = facts[: name_facts(notes, self._entities.ids, facts)]
        changes = np.empty((len(facts) + len(self._facts), 3), np.int64)
        count = differences(self._facts, facts, changes)
        self._facts = facts
        return changes[:count]

    def _emit(self, changes: list[Change]) -> None:
        exists, emit = self._entities.exists, self._events.emit
        for event in self.events(changes):
            other = getattr(event, "other", None)
            if exists(event.entity) and (other is None or exists(other)):
                emit(event)


@inline
def note(notes: Rows, row: Any, subject: Any) -> None:
    """Add a fact, if there is room; `notes[0]` counts it anyway. Noting one twice does no harm."""
    notes[0] += 1
    if notes[0] < len(notes):
        notes[notes[0]] = (row << 32) + subject


@kernel
def name_facts(notes: Rows, ids: Rows, facts: Rows) -> int:
    """Turn sorted notes into facts, each once, with ids for rows. That keeps their order."""
    count = 0
    for index in range(len(notes)):
        if index == 0 or notes[index] != notes[index - 1]:
            subject = notes[index] & 0xFFFFFFFF
            facts[count, 0] = ids[notes[index] >> 32]
            facts[count, 1] = subject if subject < UNIT else UNIT + ids[subject - UNIT]
            count += 1
    return count


@kernel
def differences(before: Rows, now: Rows, changes: Rows) -> int:
    """Go down two sorted lists of facts together, and write a `Change` for each that one lacks."""
    old = new = count = 0
    while old < len(before) or new < len(now):
        if old == len(before) or new == len(now):
            order = 1 if old == len(before) else -1
        else:
            order = before[old, 0] - now[new, 0] or before[old, 1] - now[new, 1]
        if order:
            changes[count, 0] = now[new, 0] if order > 0 else before[old, 0]
            changes[count, 1] = order > 0
            changes[count, 2] = now[new, 1] if order > 0 else before[old, 1]
            count += 1
        old += int(order <= 0)
        new += int(order >= 0)
    return count
