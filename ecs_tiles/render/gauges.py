"""What a Bar measures."""

from typing import Any

import numpy as np

from ecs_tiles.components import Bar
from ecs_tiles.ecs.changes import Changes
from ecs_tiles.ecs.component import PACKED, name_of
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.field_paths import no_field, split_path
from ecs_tiles.errors import DataError, hint
from ecs_tiles.formats.names import fold
from ecs_tiles.jit.types import Floats, Slots


class Gauges:
    def __init__(self, entities: Entities) -> None:
        self._entities, self._bars = entities, entities.table(Bar)
        self._changes, self._readings = Changes(self._bars.members, self._bars.writes), np.zeros(0)
        self._groups: list[tuple[type[Any], str, Slots]] = []
        """Each component and field that is measured, and the slots of the Bars that do so."""

    def read(self) -> Floats:
        """By slot, what its Bar measures; or NaN, if it lacks that component."""
        entities = self._entities
        if self._changes.pending():
            self._group()
            self._changes.take()
        if len(self._readings) < entities.end:
            self._readings = np.zeros(len(entities.ids))
        for kind, field, slots in self._groups:
            table = entities.table(kind)
            self._readings[slots] = np.where(table.has[slots], table.records[field][slots], np.nan)
        return self._readings

    def _group(self) -> None:
        slots = self._entities.slots(Bar)
        shared = self._bars.records["shared"][slots]
        used = np.flatnonzero(np.bincount(shared)).tolist()
        groups = [slots[shared == index] for index in used] if len(used) != 1 else [slots]
        self._groups = [
            (*gauged_field(self._bars.handles[own[0]].of, "Bar.of"), own) for own in groups
        ]


def gauged_field(of: str, where: str) -> tuple[type[Any], str]:
    """The component and the field that text such as "health.hp" names."""
    kind, field = split_path(of, where)
    if not field:
        raise no_field(of, where)
    if kind not in PACKED:
        raise DataError(f"{where}: {kind.__name__} must be declared with @component(packed=True).")
    numbers = {fold(f.name): f.name for f in kind._layout.fields if not (f.shape or f.enum)}
    if fold(field) not in numbers:
        near = hint(field, numbers)
        raise DataError(f'{where}: {name_of(kind)} has no number "{field}".{near}')
    return kind, numbers[fold(field)]
