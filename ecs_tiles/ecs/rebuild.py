"""Replacing all the entities at once, with given ids, as loading a save does."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple

import esper
import numpy as np

from ecs_tiles.collector import collector_paused
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.jit.types import Records, Slots


class PackedKind(NamedTuple):
    owners: Slots
    """Indexes into the population's `ids`, ascending."""
    records: Records
    shared: list[tuple[Any, ...]]
    """What the records' `shared` field is an index into."""


class Population(NamedTuple):
    ids: Slots
    """Ascending."""
    last_id: int
    """The last id that was given out."""
    doomed: list[int]
    """Those that esper will delete at the next tick."""
    packed: Mapping[type[Any], PackedKind]
    plain: Sequence[tuple[int, Any]]
    """Pairs of an index into `ids`, and a component that is not packed."""


def replace(entities: Entities, new: Population) -> None:
    """Make the entities those of `new`, in slots from 1 on. Every side table becomes zero.

    A handle stays live if its entity still has that kind. The esper context must be current.
    """
    ids = new.ids.tolist()
    with collector_paused():
        same = ids == list(entities.slot_of) and set(new.doomed) == entities.context.doomed
        old_slots = np.fromiter(map(entities.slot_of.get, ids, repeat(0)), np.int64, len(ids))
        entities.lay_out(ids)
        for kind in dict.fromkeys([*entities.tables, *new.packed]):
            if not ((table := entities.table(kind)).size or kind in new.packed):
                table.writes.count += 1  # The slots have changed, so readers must look again.
                continue
            owners, records, shared = new.packed.get(kind) or (old_slots[:0], table.records[:0], [])
            same &= table.take(owners + 1, old_slots[owners], records, shared)

        if same:
            count = len(new.plain) + sum(table.size for table in entities.tables.values())
            same = count == sum(map(len, entities.context.database.values())) and all(
                esper.try_component(ids[index], type(part)) is part for index, part in new.plain
            )
        if not same:
            entities.context.refill(ids, _by_entity(entities, new))
            for entity in new.doomed:
                esper.delete_entity(entity)
            entities.forget_queries()
        entities.newest = entities.context.last_id = new.last_id
        entities.context.accept()


def _by_entity(entities: Entities, new: Population) -> Iterable[Sequence[Any]]:
    count = len(new.ids)
    universal = [table for table in entities.tables.values() if table.size == count]
    columns = [table.handles[1 : count + 1] for table in universal]
    parts: list[tuple[Any, ...]] = list(zip(*columns, strict=True)) or [()] * count
    for kind, (owners, _, _) in new.packed.items():
        if (table := entities.table(kind)) not in universal:
            for index in owners.tolist():
                parts[index] += (table.handles[index + 1],)
    for index, component in new.plain:
        parts[index] += (component,)
    return parts
