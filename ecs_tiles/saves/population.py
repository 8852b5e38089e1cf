"""Entities in a save: their ids, their components, and their side tables."""

from collections import defaultdict
from operator import attrgetter
from typing import Any, NamedTuple

import esper
import numpy as np
from numpy.typing import NDArray

from ecs_tiles.components import Door
from ecs_tiles.ecs.component import PACKED, Kinds
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.rebuild import PackedKind, Population, replace
from ecs_tiles.ecs.table import SideTable
from ecs_tiles.errors import DataError, ErrorList
from ecs_tiles.formats import limits
from ecs_tiles.jit.types import Slots
from ecs_tiles.saves import classes
from ecs_tiles.saves.document import (
    SYMPTOMS,
    Array,
    NeedsMigration,
    SavedEntities,
    Value,
    error_context,
    fault,
)
from ecs_tiles.saves.reader import Reader, refill
from ecs_tiles.saves.tables import is_laid_out_alike, read_table, rows, selection, write_table
from ecs_tiles.saves.writer import Writer

NAME = attrgetter("__name__", "__module__")


class LoadedEntities(NamedTuple):
    """Entities that have been read and checked."""

    population: Population
    side_tables: dict[type[SideTable], dict[str, NDArray[Any]]]
    loose: list[tuple[int, Any]]
    """Pairs of an entity and a packed component whose layout has changed since the save."""

    @property
    def doors(self) -> list[Door]:
        return [part for _, part in self.population.plain if type(part) is Door]


def write_entities(entities: Entities, writer: Writer, without: Kinds = ()) -> SavedEntities:
    """What is written for a digest has no side tables."""
    living = selection(np.flatnonzero(entities.ids[: entities.end]))
    plain: list[tuple[int, Value]] = []
    ids = list(entities.slot_of)
    for index, component in plain_components(entities):
        try:
            if esper.try_component(ids[index], type(component)) is not component:
                raise DataError(f"a {type(component).__name__} under a type_alias cannot be saved.")
            plain.append((index, writer.value(component)))
        except SYMPTOMS as error:
            raise fault(f"entity {ids[index]}", error) from None
    if (last := entities.newest) > limits.ENTITY_IDS:
        raise DataError(f"more than {limits.ENTITY_IDS:,} ids are used up, too many to load again.")

    kinds = sorted((kind for kind, table in entities.tables.items() if table.size), key=NAME)
    kinds = [kind for kind in kinds if kind not in without]
    tables = [write_table(entities.tables[kind], living, writer) for kind in kinds]
    side_tables: dict[str, dict[str, Array]] = {}
    for name, side in () if writer.for_digest else sorted(_saved_side_tables(entities).items()):
        for field in sorted(side.dtype.names or ()):
            if (column := side.records[field][living].copy()).any():
                side_tables.setdefault(name, {})[field] = Array.of(column)
    doomed = sorted(entity for entity in entities.context.doomed if entity in entities.slot_of)
    return SavedEntities(Array.of(entities.ids[living]), last, doomed, tables, plain, side_tables)


def plain_components(entities: Entities) -> list[tuple[int, Any]]:
    """Pairs of an index among the living entities, and a component that is not packed."""
    ids = list(entities.slot_of)
    spare = np.zeros(entities.end, np.int16)
    living = np.flatnonzero(entities.ids[: entities.end])
    spare[living] = list(map(len, entities.context.database.values()))
    for table in entities.tables.values():
        spare -= table.has[: entities.end]
    found = []
    for index in np.flatnonzero(spare[living]).tolist():
        every: tuple[Any, ...] = esper.components_for_entity(ids[index])
        parts = [part for part in every if type(part) not in entities.tables]
        if len(parts) > 1:
            parts.sort(key=lambda part: NAME(type(part)))
        found += [(index, part) for part in parts]
    return found


def read_entities(
    saved: SavedEntities, entities: Entities, reader: Reader, errors: ErrorList
) -> LoadedEntities:
    """A component that needs a migration is noted in `errors`, and left out."""
    ids: Slots = saved.ids.read_ids().copy()
    bounds = np.concatenate([[0], ids, [saved.last_id + 1]])
    if len(ids) > limits.ENTITIES or (bounds[1:] <= bounds[:-1]).any():
        raise ValueError("the entities' ids are out of order")
    if saved.doomed and not np.isin(saved.doomed, ids).all():
        raise ValueError("an entity to be deleted does not exist")
    packed: dict[type[Any], PackedKind] = {}
    singly, plain, loose = list(saved.plain), {}, []
    for table in saved.tables:
        with errors.caught(NeedsMigration):
            if is_laid_out_alike(table, reader):
                packed.update([read_table(table, len(ids), reader)])
            else:
                singly += rows(table, len(ids))
    for index, written in singly:
        entity = ids.item(index)
        try:
            component = reader.value(written)
        except NeedsMigration as error:
            errors.found += error.faults
            continue
        except SYMPTOMS as error:
            raise fault(f"entity {entity}", error) from None
        if type(component) in PACKED:
            loose.append((entity, component))
        else:
            plain[index, type(component)] = index, component

    known = _saved_side_tables(entities)
    side_tables: dict[Any, dict[str, NDArray[Any]]] = defaultdict(dict)
    for name, columns in saved.side_tables.items():
        if name not in known:
            raise DataError(f'has the side table "{name}", which no system here keeps.')
        for field, column in columns.items():
            with error_context(f"{name}.{field}"):
                dtype = known[name].dtype[field]
                side_tables[type(known[name])][field] = column.read(dtype, (len(ids),))
    doomed = sorted(set(saved.doomed))
    population = Population(ids, saved.last_id, doomed, packed, [*plain.values()])
    return LoadedEntities(population, side_tables, loose)


def admit(entities: Entities, loaded: LoadedEntities) -> None:
    """Replace the entities. Plain components that are there already are refilled, and stay live."""
    if entities.blocks:
        raise RuntimeError("Entities cannot be restored inside an `arrays` block.")
    population, ids = loaded.population, loaded.population.ids.tolist()
    plain = []
    refilled: set[int] = set()
    for index, component in population.plain:
        kind = type(component)
        live = esper.try_component(ids[index], kind)
        if type(live) is kind and id(live) not in refilled and classes.is_refillable(kind):
            component = refill(live, component)
            refilled.add(id(live))
        plain.append((index, component))
    replace(entities, population._replace(plain=plain))
    for kind, columns in loaded.side_tables.items():
        for field, column in columns.items():
            entities.side_table(kind).records[field][1 : len(ids) + 1] = column
    for entity, component in loaded.loose:
        entities.add(entity, component)


def _saved_side_tables(entities: Entities) -> dict[str, SideTable]:
    return {table.saved_as: table for table in entities.side_tables.values() if table.saved_as}
