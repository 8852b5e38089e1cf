"""Finding units by the names that data uses."""

from typing import Any, NamedTuple

import numpy as np

from ecs_tiles.components import Chase, Controlled, Identity, Position
from ecs_tiles.ecs.changes import Changes, Counter
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.shared import Derived
from ecs_tiles.errors import EntityError, hint
from ecs_tiles.formats.names import fold
from ecs_tiles.jit.types import Ints, Slots

SIDES: Any = "left", "right"
MOST_REMEMBERED = 10_000
FEW_SPAWNS = 32
"""Up to this many new units are checked one by one. After more, every name is searched again."""


class Names:
    """Finds units by name or type. A unit's names are folded once, when first seen."""

    def __init__(self, entities: Entities) -> None:
        self._entities, self._table = entities, entities.table(Identity)
        self._kinds: dict[frozenset[str], int] = {}
        """A number for each unit type, which goes by its own name and those of its bases."""
        self._name_of = Derived(self._table.shared, lambda its: hash(fold(its["name"])), np.int64)
        self._kind_of = Derived(self._table.shared, self._kind, np.int64)
        self._found: dict[str, list[int]] = {}
        self._newest = 0
        additions = entities.additions.setdefault(Identity, Counter())
        self._renamings = Changes(self._table.writes, additions)

    def ids(self, name: str) -> list[int]:
        """The ids of the units that `find` gives. Other units' spawns don't cost a new search."""
        self._forget_outdated()
        found = self._found.get(key := fold(name))
        if found is None or not all(map(self._entities.slot_of.__contains__, found)):
            found = self._found[key] = self._entities.ids[self.find([name])[0]].tolist()
        return found

    def _forget_outdated(self) -> None:
        entities = self._entities
        entities.sync()
        new, self._newest = range(self._newest + 1, entities.newest + 1), entities.newest
        if self._renamings.take() or len(new) > FEW_SPAWNS or len(self._found) > MOST_REMEMBERED:
            self._found.clear()
        for entity in new if self._found else ():
            if its := entities.find(entity, Identity):
                for word in (its.name, its.type, *its.extends):
                    self._found.pop(fold(word), None)

    def one(self, name: str) -> int:
        if len(ids := self.ids(name)) > 1:
            raise EntityError(f'"{name}" could be any of {len(ids)} units. Give one a name.')
        if not ids:
            values = self._table.shared.values
            known = {word for fields in values if fields for word in fields[:2] if word}
            near = hint(name, sorted(word for word in known if fold(word) != fold(name)))
            raise EntityError(f'No unit has the name or type "{name}".{near}')
        return ids[0]

    def find(self, names: list[str]) -> list[Slots]:
        """For each, the units of that name or else those of that type or one that extends it."""
        if not self._table.size:
            return [np.zeros(0, np.int64) for _ in names]
        names, codes, kinds = list(map(fold, names)), self._name_of.array(), self._kind_of.array()
        wanted = np.array(list(map(hash, names)), np.int64)
        known = np.sort(wanted)
        is_named = known.take(known.searchsorted(codes), mode="clip") == codes
        is_typed = np.array([not kind.isdisjoint(names) for kind in self._kinds])[kinds]
        # One pass over all the units leaves the few that matter.
        column, end = self._table.records["shared"], self._entities.end
        matters = (is_named | is_typed).take(column[:end], mode="clip")
        slots = (matters & self._table.has[:end]).nonzero()[0]
        shared = column[slots]
        hits = is_named[shared].nonzero()[0]
        hits = hits[codes[shared[hits]].argsort(kind="stable")]
        starts, stops = (codes[shared[hits]].searchsorted(wanted, side).tolist() for side in SIDES)
        named, found = slots[hits], []
        for name, start, stop in zip(names, starts, stops, strict=True):
            if start == stop and any(fits := [name in kind for kind in self._kinds]):
                found.append(slots[np.array(fits)[kinds[shared]]])
            else:
                found.append(named[start:stop])
        return found

    def _kind(self, fields: dict[str, Any]) -> int:
        names = frozenset(map(fold, (fields["type"], *fields["extends"])))
        return self._kinds.setdefault(names, len(self._kinds))


class TargetLists(NamedTuple):
    wanted: Ints
    """By a Chase's `shared`: an entity, or minus the number of a list."""
    slots: Slots
    starts: Ints
    """List `n` has the `slots` from `starts[n]` up to `starts[n + 1]`. List 0 is empty."""


class ChaseTargets:
    def __init__(self, entities: Entities, names: Names) -> None:
        self._entities, self._names, table = entities, names, entities.table
        self._numbers: dict[str, int] = {}
        self._wanted = Derived(table(Chase).shared, self._number, np.int64)
        members = (table(kind).members for kind in (Identity, Controlled, Position))
        self._changes = Changes(table(Identity).writes, *members)
        self._lists = np.zeros(0, np.int64), np.zeros(2, np.int64)

    def lists(self) -> TargetLists:
        entities = self._entities
        if len(self._numbers) > 64 + 2 * len(entities.table(Chase).shared.values):
            self._numbers.clear()
            self._wanted.forget()
        wanted = self._wanted.array()
        if self._changes.take() and self._numbers:
            names = list(filter(None, self._numbers))
            named = iter(self._names.find(names) if names else ())
            lists = [next(named) if name else entities.slots(Controlled) for name in self._numbers]
            slots = np.concatenate(lists)
            placed = entities.table(Position).has[slots]
            ends = np.cumsum([0, 0, *map(len, lists)])
            self._lists = slots[placed], np.concatenate([[0], placed.cumsum()])[ends]
        return TargetLists(wanted, *self._lists)

    def among(self, number: int) -> Slots:
        slots, starts = self._lists
        return slots[starts[number] : starts[number + 1]]

    def _number(self, fields: dict[str, Any]) -> int:
        if not isinstance(target := fields["target"], str):
            return int(target) if isinstance(target, int | np.integer) and 0 < target < 2**62 else 0
        if target not in self._numbers:
            self._numbers[target] = len(self._numbers) + 1
            self._changes.reset()
        return -self._numbers[target]
