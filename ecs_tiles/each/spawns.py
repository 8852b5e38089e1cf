"""`world.spawn` in compiled code.

The first spawn at a site is made by Python, and later ones are copies of that one.
"""

from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

from ecs_tiles.components import Body, Position
from ecs_tiles.each.calls import in_python
from ecs_tiles.each.state import clone, id_in
from ecs_tiles.ecs.component import PACKED
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.formats.convert import Location, build, field_named
from ecs_tiles.formats.fields import FieldType, field_types
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.pointers import as_real
from ecs_tiles.jit.world_calls import Operand
from ecs_tiles.scenes.overrides import divisors, sure_range
from ecs_tiles.scenes.unit_types import UnitTypes, component_named

PLACE = Location("spawn")

SOURCE = """
def spawn(call, at):
    state, values = call[0], call[2]
    col, row = at
    col, row, across, down = as_real(col), as_real(row), state.ground.x, state.ground.y
    slot = clone(state, call[1]) if {checks} else 0
    if not slot:
        return in_python(call)
    {writes}
    return id_in(state, slot)
"""


class Override(NamedTuple):
    """A field whose value is worked out by the compiled code."""

    kind: type[Any]
    field: str
    value: Operand


def read_overrides(tables: Mapping[str, Any]) -> list[Override]:
    found = []
    for key, table in tables.items():
        if not isinstance(table, dict | bool):
            raise TypeError(f'write out the fields in the call, as {key}={{"field": value}}')
        kind = component_named(key, PLACE)
        for name, value in table.items() if isinstance(table, dict) else ():
            if not isinstance(name, str):
                raise TypeError(f"write out the names of the fields of {key}")
            field = field_named(kind, name, PLACE.at(key))
            if type(value) is Operand:
                packed = kind in PACKED and field in kind._layout.packed_names
                if not (packed and field_types(kind)[field].form == "single"):
                    cause = f"{key}.{field} is no packed number or bool, so it must be a constant"
                    raise TypeError(f"{cause}. Or assign it after the spawn")
                found.append(Override(kind, field, value))
            elif isinstance(value, dict | type):
                raise TypeError(f"{key}.{field} cannot be given here. Put it in a unit type")
    return found


def spawner(
    overrides: list[Override], has_cell: bool, handle: Callable[[type[Any]], tuple[int, Any]]
) -> Any:
    """A compiled `(call, at)`. `handle` gives a component's table, and its maker of handles."""
    scope: dict[str, Any] = {"__name__": __name__, "as_real": as_real, "in_python": in_python}
    scope |= {"clone": clone, "id_in": id_in}
    checks, writes = ["True"], []

    def write(kind: type[Any], field: str, value: str) -> None:
        table, maker = handle(kind)
        scope[f"handle_{table}"] = maker
        writes.append(f"handle_{table}(state.tables, {table}, slot).{field} = {value}")

    for kind, field, operand in overrides:
        value = f"values[{operand.position}]"
        checks += _checks(field_types(kind)[field], value)
        write(kind, field, value)
    if has_cell:
        checks.append("0 <= col < across.tiles and 0 <= row < down.tiles")
        write(Position, "x", "col * across.tile")
        write(Position, "y", "row * down.tile")
    exec(SOURCE.format(checks=" and ".join(checks), writes="; ".join(writes)), scope)
    return inline(scope["spawn"])


def _checks(declared: FieldType, value: str) -> list[str]:
    """The conditions under which `convert` is sure to take a number as it is."""
    if declared.kind is bool:
        return []
    low, high = sure_range(declared)
    checks = [f"{low} <= as_real({value}) <= {high}" if low <= high else "False"]
    steps = divisors(declared) + [1] * (declared.kind is int)
    return checks + [f"{value} % {step} == 0" for step in steps]


class Prefab:
    """What a site spawns, taken from a unit that has just been spawned from these `parts`."""

    def __init__(
        self, entities: Entities, types: UnitTypes, entity: int, parts: Mapping[type[Any], Any]
    ) -> None:
        slot, kinds = entities.slot_of[entity], list(entities.context.database[entity])
        tables = [entities.table(kind) for kind in kinds if kind in PACKED]
        self.records = {table.kind: table.records[slot : slot + 1].copy() for table in tables}
        """For each packed component, an array of one record."""
        self.plain = {kind: parts.get(kind) or {} for kind in kinds if kind not in PACKED}
        """For each other component, the fields to make one from."""
        self.columns: list[tuple[int, int, int]] = []
        """As in `State.columns`."""
        for table, record in zip(tables, self.records.values(), strict=True):
            self.columns.append((address(table.records), record.itemsize, address(record)))
            self.columns.append((address(table.has), 1, TRUE_AT))
        self.lasts = not entities.checks.keys() & kinds and all(
            table.kind in parts or table.layout.plain_init for table in tables
        )
        """False if a later run might refuse the same spawn, or bring along other values."""
        self.reach = max(entities.get(entity, Body).size) / 2 + 1 if Body in kinds else 0.0
        """See `Nearby.reach`. A prefab may outlive its first unit."""
        self._shared = [
            (table.shared.values, table.records["shared"].item(slot), table.shared[slot])
            for table in tables
            if table.layout.shared
        ]
        self._made_for = len(entities.ids), types.revision

    def is_current(self, entities: Entities, types: UnitTypes) -> bool:
        """False once the tables have grown, the types have changed, or a shared value is freed."""
        return self._made_for == (len(entities.ids), types.revision) and all(
            values[index] is fields for values, index, fields in self._shared
        )

    def components(self, entities: Entities, slots: list[int], placed: int) -> list[list[Any]]:
        """A list of each component, for the copies in `slots`. Those below `placed` are placed."""
        waiting = [slot for slot in slots if slot >= placed]
        packed = [entities.table(kind).adopt(slots, logged=waiting) for kind in self.records]
        plain = self.plain.items()
        return packed + [[build(k, deepcopy(its), PLACE) for _ in slots] for k, its in plain]


def address(array: Any) -> int:
    return int(array.ctypes.data)


TRUE = np.ones(1, np.bool_)
TRUE_AT = address(TRUE)
