"""Each parent's children, so that a despawn finds them without looking through them all."""

from collections.abc import Iterable

import numpy as np

from ecs_tiles.components import Attached
from ecs_tiles.ecs.changes import Changes
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.table import SideTable
from ecs_tiles.jit.types import record


class Indexed(SideTable):
    """The parent under which a child was last listed."""

    dtype = record(("parent", np.int64))


class ChildrenIndex:
    def __init__(self, entities: Entities) -> None:
        self._entities, self._table = entities, entities.table(Attached)
        self._children: dict[int, set[int]] = {}
        """It may also list those that were once children."""
        self._listed = 0
        self._writes, self._changed = Changes(self._table.writes), list[int]()
        self._table.logs.append(self._changed)
        entities.dependents = self._table, self.descendants

    def children(self, parent: int) -> list[int]:
        self.refresh()
        return self._living(parent)

    def descendants(self, entities: Iterable[int]) -> list[int]:
        if not self._table.size:
            return []
        self.refresh()
        found: dict[int, None] = {}
        parents = list(filter(self._children.__contains__, entities))
        for parent in parents:  # The list grows as children are found.
            new = [child for child in self._living(parent) if child not in found]
            found |= dict.fromkeys(new)
            parents += filter(self._children.__contains__, new)
        return list(found)

    def refresh(self) -> None:
        entities, table = self._entities, self._table
        table.reconcile()
        known, parents = entities.side_table(Indexed).records["parent"], table.records["parent"]
        if self._listed > 1000 + 3 * table.size:
            self._children, self._listed, known[:] = {}, 0, 0
            self._writes.reset()
        if self._writes.take():
            slots = entities.slots(Attached)
            self._changed += slots[parents[slots] != known[slots]].tolist()
        for slot in filter(table.has.__getitem__, self._changed):
            known[slot] = parent = parents.item(slot)
            self._children.setdefault(parent, set()).add(entities.ids.item(slot))
        self._listed += len(self._changed)
        self._changed.clear()

    def _living(self, parent: int) -> list[int]:
        slot_of, links = self._entities.slot_of, self._table.handles
        listed = ((child, links[slot_of.get(child, 0)]) for child in self._children.get(parent, ()))
        return sorted(child for child, link in listed if link and link.parent == parent)
