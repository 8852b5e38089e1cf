"""Triggers: the systems whose events are the difference between two ticks' contacts.

If every handler has `having=`, only those units are watched. A copy of the tables is then kept for
a tick, so that the last contacts of a unit that gains the component can still be found.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any, ClassVar, cast

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.components import Position
from ecs_tiles.ecs.access import Access
from ecs_tiles.ecs.changes import Changes, Counter
from ecs_tiles.ecs.dispatch import Events
from ecs_tiles.ecs.system import BuiltInSystem, Resources
from ecs_tiles.jit.types import Ints, Ints2D, Slots
from ecs_tiles.physics.contacts import UNIT, Colliders, differences, list_pairs
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.placement import Placement

Change = tuple[int, int, int]
"""An entity, whether its contact began (1) or ended (0), and the subject."""

NO_PAIRS = np.zeros((0, 2), np.int64)


@dataclass
class Contacts:
    """The contacts at one moment."""

    pairs: Ints2D
    """Each an entity and a subject, sorted."""
    newest: int
    """Entities above this id had not been through a tick, and so had no contacts."""
    watched: Ints | None = None
    """The ids of the units whose contacts are all in `pairs`, or None for everyone."""
    tables: Colliders | None = None
    """A copy from that moment, from which the contacts of the others can be found."""

    def lacks(self, watched: Ints | None) -> bool:
        if self.watched is None or watched is None:
            return self.watched is not None
        old = watched[: watched.searchsorted(self.newest, "right")]
        if not (len(old) and len(self.watched)):
            return len(old) > 0
        return bool((self.watched.take(self.watched.searchsorted(old), mode="clip") != old).any())


class Trigger(BuiltInSystem):
    _kinds: ClassVar[tuple[type[Any], ...]]
    """The events that it emits. While nobody listens to any, it does no work."""
    _mutual: ClassVar[bool] = False
    """Whether a contact between two units is a change for each of them."""

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._events, self._placement = resources[Events], resources[Placement]
        self._tables = cast(Access[Colliders], resources.getter(Colliders))
        self._last: Contacts | None = None
        self._newest = 0
        self._buffer = np.zeros(64, np.int64)
        self._events.subscribed.append(lambda kind: self._start())
        self._entities.hooks.map_changed.append(lambda: self._restart(self._newest))
        self._entities.hooks.cleared.append(self._forget_units)

    def _find(
        self, ground: Ground, units: Colliders, slots: Slots, everyone: Slots, buffer: Ints
    ) -> None:
        """Add to the buffer every contact of the units in `slots`."""
        raise NotImplementedError

    def _events_for(self, changes: list[Change], units: Colliders) -> Iterable[Any]:
        """For each change an event, a list of them, or None."""
        raise NotImplementedError

    def _has_work(self) -> bool:
        if self._last and self._events.handlers.keys().isdisjoint(self._kinds):
            self._last = None
        if not self._last and self._newest != self._entities.newest:
            self._newest = self._entities.newest
        return self._last is not None

    def _run(self, dt: float, ground: Ground, units: Colliders) -> None:
        before = cast(Contacts, self._last)
        slots, everyone = self._watched_slots(), self._entities.slots(Position)
        self._newest = self._entities.newest
        pairs = self._pairs(ground, units, everyone if slots is None else slots, everyone)
        now = self._last = Contacts(pairs, self._newest)
        if slots is not None:
            now.watched, now.tables = units.ids[slots], self._tables.copy()
        changes = self._changes(self._widen(before, now.watched), pairs)
        wanted = self._wanted(changes)
        if len(wanted) and (done := self._emit(_listed(wanted), units, now, wanted is not changes)):
            # A handler has made more units matter, and they may have events later in the order.
            changes = self._changes(self._widen(before, None), self._widen(now, None))
            rest = [change for change in _listed(changes) if change > done]
            self._emit(rest, now.tables or units, now, False)

    def _wanted(self, changes: Ints2D) -> Ints2D:
        """Leave out, in bulk, the changes that no handler's `other=` would let through."""
        sides = self._events.sides(self._kinds)
        if not (len(changes) and any(other for _, other in sides)):
            return changes
        ones, others = changes[:, 0].tolist(), (changes[:, 2] - UNIT).tolist()
        owners, wanted = self._entities.context.owners, set[int]()
        for kinds in sides:
            rows: Iterable[int] = range(len(changes))
            for kind, entities in zip(kinds, (ones, others), strict=True):
                if kind:
                    having = owners.get(kind, ())
                    rows = [row for row in rows if entities[row] in having]
            wanted.update(rows)
        return changes.take(list(wanted), axis=0)

    def _emit(
        self, changes: list[Change], units: Colliders, now: Contacts, sifted: bool
    ) -> Change | None:
        """Emit the events. If a handler makes more units matter, stop, and give the last change."""
        entities, emit = self._entities, self._events.emit
        kinds = {kind for kinds in self._events.sides(self._kinds) for kind in kinds if kind}
        additions = [entities.additions.setdefault(kind, Counter()) for kind in kinds]
        audience = Changes(self._events.subscriptions, *additions)
        audience.take()
        for change, event in zip(changes, self._events_for(changes, units), strict=True):
            if event and entities.exists(change[0]):
                if type(event) is list:
                    for each in takewhile(lambda each: entities.exists(each.entity), event):
                        emit(each)
                elif change[2] < UNIT or entities.exists(change[2] - UNIT):
                    emit(event)
                if (sifted or now.watched is not None) and audience.take():
                    slots = self._watched_slots()
                    if sifted or now.lacks(None if slots is None else entities.ids[slots]):
                        return change
        return None

    def _watched_slots(self) -> Slots | None:
        kinds = {having for having, _ in self._events.sides(self._kinds)}
        if None in kinds:
            return None
        watched = np.zeros(self._entities.end, np.bool_)
        for kind in filter(None, kinds):
            watched[self._entities.slots_with(kind)] = True
        return watched.nonzero()[0]

    def _widen(self, contacts: Contacts, watched: Ints | None) -> Ints2D:
        """The pairs of an earlier moment, for at least these units."""
        if (units := contacts.tables) and contacts.lacks(watched):
            ground, link = self._placement.last_ground, units.link
            everyone = np.flatnonzero(link["registered"])
            heads, first = everyone[link["before"][everyone] == 0], np.zeros_like(ground.first)
            first[link["cell"][heads]] = heads
            slots = everyone if watched is None else everyone[np.isin(units.ids[everyone], watched)]
            pairs = self._pairs(ground._replace(first=first), units, slots, everyone)
            contacts.pairs = pairs[np.maximum(pairs[:, 0], pairs[:, 1] - UNIT) <= contacts.newest]
            contacts.watched = watched
        return contacts.pairs

    def _pairs(self, ground: Ground, units: Colliders, slots: Slots, everyone: Slots) -> Ints2D:
        while True:
            self._buffer[0] = 0
            self._find(ground, units, slots, everyone, self._buffer)
            if (count := self._buffer.item(0)) < len(self._buffer):
                break
            self._buffer = np.zeros(2 * count, np.int64)
        found, pairs = self._buffer[1 : 1 + count], np.empty((count, 2), np.int64)
        found.sort(kind="stable")  # They are nearly in order, which this sort makes use of.
        return pairs[: list_pairs(found, units.ids, pairs)]

    def _changes(self, before: Ints2D, now: Ints2D) -> Ints2D:
        """A row for each `Change`, in no order."""
        table = np.empty((len(before) + len(now), 3), np.int64)
        changes = table[: differences(before, now, table)]
        if self._mutual and len(changes):
            changes = changes.compress(changes[:, 1], axis=0)
            return np.concatenate([changes, np.add(changes[:, ::-1], (-UNIT, 0, UNIT))])
        return changes

    def _start(self) -> None:
        """Units that have been through a tick get no events for the contacts they already have."""
        if self._last is None and any(map(self._events.wanted, self._kinds)):
            with self._entities:
                self._placement.ground()
                self._last = Contacts(NO_PAIRS, self._newest, NO_PAIRS[:, 0], self._tables.copy())

    def _restart(self, newest: int) -> None:
        self._last, self._newest = None, newest
        self._start()

    def _forget_units(self) -> None:
        self._last, self._newest = self._last and Contacts(NO_PAIRS, 0), 0

    def state(self) -> dict[str, NDArray[Any]]:
        """Contacts that `restore` can find again from the tables are left out."""
        last = self._last
        if last and last.tables and all(map(_same_bytes, last.tables, self._tables.copy())):
            last = None
        pairs = NO_PAIRS if last is None else self._widen(replace(last), None).copy()
        newest = np.array([self._newest], np.int64)
        return {"awake": np.array([last is not None]), "contacts": pairs, "newest": newest}

    def restore(self, state: Mapping[str, NDArray[Any]]) -> None:
        """Call this once the entities have been restored."""
        if state["awake"].item():
            self._newest = int(state["newest"].item())
            pairs = np.array(state["contacts"], np.int64, order="C").reshape(-1, 2)
            self._last = Contacts(pairs, self._newest)
        else:
            self._restart(int(state["newest"].item()))


def _listed(changes: Ints2D) -> list[Change]:
    return sorted(zip(*changes.T.tolist(), strict=True))


def _same_bytes(one: NDArray[Any], other: NDArray[Any]) -> bool:
    return one is other or one.tobytes() == other.tobytes()
