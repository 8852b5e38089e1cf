"""Slots: where entities lie in the packed tables.

An entity has the same slot in every table, and slots are always in order of entity id. So a kernel
that goes through them settles contests by id, and no result depends on the slots themselves.
A despawn leaves a hole, which `tidy` closes a little at a time. Slot 0 is never used.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ecs_tiles.ecs.component import PACKED
from ecs_tiles.ecs.hooks import Hooks
from ecs_tiles.ecs.table import SideTable, Table, grown
from ecs_tiles.formats import limits
from ecs_tiles.jit.types import Ints, Slots

SLOTS_TIDIED_PER_HOLE = 4
SLOTS_TIDIED_PER_TICK = 16
SMALLEST_SLIDE = 768
"""The fewest slots to compact at once, since each compaction has a fixed cost of some hundreds."""
SPREAD = 4
"""After mass deaths, a tick does only one part in this many of the compacting that is due."""


class Selection:
    """The slots that are in all of some tables, and in none of some others."""

    def __init__(self, wanted: list[Table], barred: list[Table]) -> None:
        self._wanted, self._barred = wanted, barred
        self._counters = [table.members for table in wanted + barred]
        self._seen = -1

    def slots(self, end: int) -> Slots:
        changes = 0
        for counter in self._counters:
            changes += counter.count
        if changes != self._seen:
            self._seen, self._slots = changes, self._find(end)
        return self._slots

    def _find(self, end: int) -> Slots:
        if not all(table.size for table in self._wanted):
            return np.zeros(0, np.int64)
        chosen = self._wanted[0].has[:end]
        for table in self._wanted[1:]:
            chosen = chosen & table.has[:end]
        for table in self._barred:
            chosen = chosen > table.has[:end] if table.size else chosen
        return chosen.nonzero()[0]


class Storage:
    def __init__(self) -> None:
        self.ids: Ints = np.zeros(64, np.int64)
        """The entity in each slot, or 0."""
        self.slot_of: dict[int, int] = {}
        """Each entity's slot, by ascending id."""
        self.end = 1
        """One past the last slot in use."""
        self.tables: dict[type[Any], Table] = {}
        self.side_tables: dict[type[SideTable], SideTable] = {}
        self.hooks = Hooks()
        self.blocks: list[Any] = []
        """The `arrays` blocks that are open. While there are any, entities keep their slots."""
        self._selections: dict[object, Selection] = {}
        self._sharing: list[Table] = []
        self._new_holes = self._owed = 0
        self._gap: tuple[int, int] | None = None

    def table(self, kind: type[Any]) -> Table:
        if kind not in self.tables:
            if kind not in PACKED:
                name = getattr(kind, "__name__", kind)
                raise TypeError(f"{name} is not packed: declare it with @component(packed=True).")
            table = self.tables[kind] = Table(kind, len(self.ids))
            self._sharing += [table] if table.layout.shared else []
        return self.tables[kind]

    def side_table(self, kind: type[SideTable]) -> SideTable:
        if kind not in self.side_tables:
            self.side_tables[kind] = kind(len(self.ids))
        return self.side_tables[kind]

    def slots(self, *kinds: type[Any], without: Iterable[type[Any]] = ()) -> Slots:
        """The slots that have all of these packed components. Don't write to it."""
        key = (kinds, tuple(without))
        if (selection := self._selections.get(key)) is None:
            selection = Selection(*([*map(self.table, some)] for some in key))
            self._selections[key] = selection
        return selection.slots(self.end)

    def reserve(self, count: int) -> None:
        """Make room for `count` more slots."""
        if len(self.slot_of) + count > limits.ENTITIES:
            raise ValueError(f"A world holds at most {limits.ENTITIES:,} entities.")
        if self.end + count > len(self.ids):
            capacity = max(2 * len(self.ids), (self.end + count) * 9 // 8)
            self.ids = grown(self.ids, capacity)
            for table in self._all():
                table.grow(capacity)

    def append(self, entity: int) -> int:
        """Give a reserved slot to an entity whose id is the highest yet."""
        slot = self.slot_of[entity] = self.end
        self.ids[slot] = entity
        self.end = slot + 1
        return slot

    def extend(self, entities: list[int], slots: list[int]) -> None:
        """`append` for many, who are to have the `slots` from `end` on."""
        self.slot_of.update(zip(entities, slots, strict=True))
        self.ids[self.end : self.end + len(slots)] = entities
        self.end += len(slots)

    def lay_out(self, entities: list[int]) -> None:
        """Begin again with these entities in the slots from 1 on. Every table must then `take`."""
        self.slot_of.clear()
        self.ids[:] = 0
        self.end, self._new_holes, self._gap = 1, 0, None
        for table in self.side_tables.values():
            table.wipe(slice(None))
        self.reserve(len(entities))
        self.extend(entities, list(range(1, len(entities) + 1)))

    def release(self, entity: int, kinds: Iterable[type[Any]]) -> None:
        """Free an entity's slot. `kinds` must include all of its packed components."""
        for listener in self.hooks.despawning:
            listener(entity)
        slot, tables = self.slot_of.pop(entity), self.tables
        self.ids[slot] = 0
        self._new_holes += 1
        for kind in kinds:
            if kind in tables and (table := tables[kind]).handles[slot] is not None:
                table.detach(slot)

    def release_many(self, entities: list[int]) -> None:
        for listener in self.hooks.despawning:
            for entity in entities:
                listener(entity)
        slots = np.fromiter(map(self.slot_of.pop, entities), np.int64, len(entities))
        self.ids[slots] = 0
        self._new_holes += len(slots)
        for table in self.tables.values():
            if table.size:
                table.detach_many(slots)

    def tidy(self) -> bool:
        """Free unused shared values, and close a few holes. True if entities have changed slots."""
        for table in self._sharing:
            if table.shared.crowded:
                table.shared.keep(np.unique(table.records["shared"][table.has]).tolist())
        if self._gap is None and self.end > 64 + len(self.slot_of) * 5 // 4:
            first_hole = 1 + int(self.ids[1 : self.end].argmin())
            self._gap = first_hole, first_hole
        holes, self._new_holes = self._new_holes, 0
        if self.blocks or not self._gap:
            return False
        self._owed += SLOTS_TIDIED_PER_TICK + SLOTS_TIDIED_PER_HOLE * holes
        if self._owed < min(SMALLEST_SLIDE, self.end - self._gap[1]):
            return False
        self._slide(*self._gap, count := max(SMALLEST_SLIDE, self._owed // SPREAD))
        self._owed = max(self._owed - count, 0) if self._gap else 0
        return True

    def _slide(self, start: int, source: int, count: int) -> None:
        """Slide the entities in `count` slots from `source` down into the gap at `start`."""
        stop = min(source + count, self.end)
        self.hooks.compacting(source, stop)
        slots = source + np.flatnonzero(self.ids[source:stop])
        filled = start + len(slots)
        vacated = slice(max(filled, source), stop)
        self.ids[start:filled] = moved = self.ids[slots]
        self.ids[vacated] = 0
        self.slot_of.update(zip(moved.tolist(), range(start, filled), strict=True))
        for table in self._all():
            table.move(slots, start)
            table.wipe(vacated)
        if stop == self.end:
            self.end, self._gap = filled, None
        else:
            self._gap = filled, stop

    def _all(self) -> list[SideTable]:
        return [*self.tables.values(), *self.side_tables.values()]
