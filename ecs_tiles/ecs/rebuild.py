"""Replacing all the entities at once, with given ids. Saves rest on this."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple

import esper
import numpy as np

from ecs_tiles.ecs.bridge import use_up_ids
from ecs_tiles.ecs.collector import collector_paused
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.table import Records, Rows


class PackedKind(NamedTuple):
    owners: Rows
    """Indexes into the population's `ids`, ascending."""
    records: Records
    shared: list[tuple[Any, ...]]
    """What the records' `shared` field is an index into."""


class Population(NamedTuple):
    ids: Rows
    """Ascending."""
    last_id: int
    """The last id that was given out."""
    doomed: list[int]
    """Those that esper will delete at the next tick."""
    packed: Mapping[type[Any], PackedKind]
    plain: Sequence[tuple[int, Any]]
    """Components that are not packed, each after its index into `ids`."""


def last_id(entities: Entities) -> int:
    """The last id that esper gave out.

    Plain esper calls can use ids up unseen. The only way to find out is to take the next one, and
    the only way to give that back is to fill the database again.
    """
    if entities.doubted == entities.newest:
        ids = list(entities.row_of)
        parts: list[Sequence[Any]] = list(map(esper.components_for_entity, ids))
        _refill(entities, ids, parts, esper.create_entity() - 1, doomed_among(ids))
    return entities.newest


def doomed_among(ids: Iterable[int]) -> list[int]:
    return [entity for entity in ids if not esper.entity_exists(entity)]


def replace(entities: Entities, new: Population) -> None:
    """Make the entities those of `new`, in rows from 1 on. Every scratch record becomes zero.

    A handle stays live if its entity still has that kind. The esper context must be current.
    """
    ids = new.ids.tolist()
    with collector_paused():
        same = ids == list(entities.row_of) and new.doomed == doomed_among(ids)
        same &= entities.doubted != entities.newest == new.last_id
        old_rows = np.fromiter(map(entities.row_of.get, ids, repeat(0)), np.int64, len(ids))
        entities.lay_out(ids)
        for kind in dict.fromkeys([*entities.tables, *new.packed]):
            table = entities.table(kind)
            owners, records, shared = new.packed.get(kind) or (old_rows[:0], table.records[:0], [])
            same &= table.take(owners + 1, old_rows[owners], records, shared)

        if same:
            count = len(new.plain) + sum(table.size for table in entities.tables.values())
            same = count == sum(map(len, map(esper.components_for_entity, ids))) and all(
                esper.try_component(ids[index], type(part)) is part for index, part in new.plain
            )
        if not same:
            _refill(entities, ids, _by_entity(entities, new), new.last_id, new.doomed)
            entities.forget_queries()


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


def _refill(
    entities: Entities, ids: list[int], parts: Iterable[Sequence[Any]], last: int, doomed: list[int]
) -> None:
    """esper's id counter cannot be set, so it is run again from the start."""
    esper.clear_database()
    made = 0
    for entity, components in zip(ids, parts, strict=True):
        if entity > made + 1:
            use_up_ids(entity - made - 1)
        made = esper.create_entity(*components)
    use_up_ids(last - made)
    for entity in doomed:
        esper.delete_entity(entity)
    entities.newest, entities.doubted = last, -1
    entities.context.accept()
