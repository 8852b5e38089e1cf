"""Spawning from unit types, component objects and keyword overrides, one unit or many."""

import operator
from collections.abc import Callable, Mapping, Sequence
from copy import copy, deepcopy
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_tiles.components import Identity, Position
from ecs_tiles.ecs.columns import frozen
from ecs_tiles.ecs.component import PACKED, name_of
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.table import Table
from ecs_tiles.errors import DataError
from ecs_tiles.formats.convert import Location, as_table, build, convert, field_named
from ecs_tiles.formats.fields import FieldType, PackedField, field_types
from ecs_tiles.scenes.overrides import FieldReader, read_overrides, readers_of
from ecs_tiles.scenes.unit_types import Parts, UnitTypes, component_named, merged
from ecs_tiles.tilemap.map import TileMap

Columns = dict[type[Any], dict[str, Any]]
"""Fields that have a value of their own for each unit."""
SEVERAL = list, tuple, range, np.ndarray
MANY = Location("spawn_many")
FEW = 32
"""Up to this many values are checked sooner one by one than as an array."""


class Spawner:
    def __init__(self, entities: Entities, tiles: TileMap, types: UnitTypes) -> None:
        self._entities = entities
        self._tiles = tiles
        self._types = types

    def components(
        self,
        given: Sequence[Any],
        at: Sequence[float] | None,
        name: str,
        overrides: Parts,
        place: Location,
    ) -> dict[type[Any], Any]:
        """A unit's components. `given` is a type's name, components, or one then the other."""
        made: dict[type[Any], Any] = {}
        if given and isinstance(given[0], str):
            made = self._types.named(given[0], place).components(overrides, place)
            given = given[1:]
        own = dict(zip(map(type, given), given, strict=False)) if given else {}
        if len(own) < len(given):
            raise ValueError("An entity has only one component of each kind.")
        made |= own
        for kind, fields in overrides.items():
            if fields is not None and kind not in made:
                made[kind] = build(kind, fields, place.at(name_of(kind)))
        if at is not None:
            x, y = self._pixels(at, place)
        if own and (name or not own.keys().isdisjoint(overrides) or at is not None):
            # The caller's own objects are changed only once nothing can refuse the spawn.
            self._entities.check_spawn(given)
            for kind in own.keys() & overrides.keys():
                for field, value in (overrides[kind] or {}).items():
                    setattr(own[kind], field, value)
        if at is not None:
            if Position in own:
                own[Position].x, own[Position].y = x, y
            else:
                made[Position] = Position(x, y)
        if name:
            made.setdefault(Identity, Identity()).name = name
        return made

    def parts(self, name: str, tables: Mapping[str, Any]) -> tuple[Parts, Parts]:
        """What some keyword overrides say, and what a unit of a type comes to with them."""
        overrides = read_overrides(tables, "spawn")
        return overrides, merged(self._types[name].parts, overrides)

    def _pixels(self, cell: Sequence[float], place: Location) -> tuple[float, float]:
        col, row = cell
        (height, width), (across, down) = self._tiles.solid.shape, self._tiles.data.tile_size
        if not (0 <= col < width and 0 <= row < height):
            raise place.at("at").fault(f"({col}, {row}) is off the map of {width} by {height}.")
        return float(col) * across, float(row) * down

    def many(
        self, given: Sequence[Any], count: int | None, at: ArrayLike | None, tables: dict[str, Any]
    ) -> list[int]:
        if "name" in tables and not isinstance(tables["name"], Mapping | bool):
            tables = dict(tables)
            tables["identity"] = {**tables.get("identity", {}), "name": tables.pop("name")}
        common, columns = _split(tables)
        if at is not None:
            cells = np.asarray(at, np.float64)
            x, y = self._columns_at(cells.reshape(-1, 2))
            if cells.ndim == 1 and len(x) == 1 and (columns or count is not None):
                common["position"] = {"x": x[0], "y": y[0]}  # One cell serves them all.
                columns.pop(Position, None)
            else:
                columns[Position] = {"x": x, "y": y}
                common.setdefault("position", {})
        lengths = {len(values) for fields in columns.values() for values in fields.values()}
        if count is not None:
            lengths.add(operator.index(count))
        if len(lengths) != 1 or min(lengths) < 0:
            raise MANY.fault(f"give a count, or arrays of one length; not {sorted(lengths)}.")
        if not (count := lengths.pop()):
            return []
        with self._entities:
            return self._spawn_many(given, count, common, columns)

    def _columns_at(self, cells: NDArray[np.float64]) -> Any:
        """The x and the y of each cell."""
        if 0 < len(cells) <= FEW:
            return zip(*[self._pixels(cell, MANY) for cell in cells.tolist()], strict=True)
        for corner in (cells.min(axis=0), cells.max(axis=0)) if len(cells) else ():
            self._pixels(corner, MANY)
        return (cells * self._tiles.data.tile_size).T

    def _spawn_many(
        self, given: Sequence[Any], count: int, common: dict[str, Any], columns: Columns
    ) -> list[int]:
        self._entities.reserve(count)
        overrides = read_overrides(common, "spawn_many")
        models = self.components([*map(copy, given)], None, "", overrides, MANY)
        ready = {
            kind: _each_its_own(models.pop(kind), columns.pop(kind), count)
            for kind in list(columns)
            if kind not in PACKED
        }
        for kind in columns.keys() & self._entities.checks:
            trial = copy(models[kind])
            for values in zip(*columns[kind].values(), strict=True):
                trial.__setstate__(dict(zip(columns[kind], values, strict=True)))
                self._entities.checks[kind](0, trial)
        start = self._entities.end
        entities = self._entities.spawn_many(count, list(models.values()), ready)
        for kind, fields in columns.items():
            _write(self._entities.table(kind), slice(start, start + count), fields)
        return entities


def _write(table: Table, slots: slice, columns: dict[str, Any]) -> None:
    """Give new units, which all have the same values so far, each its own."""
    shared = table.layout.shared
    for name, values in columns.items():
        if name not in shared:
            table.records[name][slots] = values
    if shared and columns.keys() & shared:
        common = zip(shared, table.shared[slots.start], strict=True)
        each = [columns.get(name) or [value] * (slots.stop - slots.start) for name, value in common]
        table.records["shared"][slots] = list(map(table.shared.index, zip(*each, strict=True)))


def _split(tables: dict[str, Any]) -> tuple[dict[str, Any], Columns]:
    """Set apart the fields that are given a value for each unit. The first stands in for them."""
    common: dict[str, Any] = {}
    columns: Columns = {}
    for key, table in tables.items():
        kind: Any = component_named(key, MANY)
        fields: dict[str, Any] = {}
        common[name_of(kind)] = table if isinstance(table, bool) else fields
        readers = readers_of(kind, "spawn_many")
        for field, values in () if isinstance(table, bool) else as_table(table, MANY).items():
            name = field if field in readers else field_named(kind, field, MANY.at(key))
            column = _column(kind, name, values, readers[name])
            if column is None:
                fields[name] = values
            else:
                columns.setdefault(kind, {})[name] = column
                if len(column):
                    fields[name] = (column if readers[name].takes_numbers else values)[0]
    return common, columns


def _column(kind: Any, name: str, values: Any, reader: FieldReader) -> Any:
    """`values` as one for each unit, or None if they are one value for all."""
    if not isinstance(values, SEVERAL) or not getattr(values, "ndim", 1):
        return None
    if reader.takes_numbers and (len(values) <= FEW or reader.has_gaps):
        return [*map(reader.read, values.tolist() if isinstance(values, np.ndarray) else values)]
    wanted, place = reader.declared, reader.place
    if kind not in PACKED:
        return values if isinstance(values, np.ndarray) or _several(values, wanted, place) else None
    layout = kind._layout
    if name == layout.id_field and isinstance(values, np.ndarray) and values.dtype.kind in "iu":
        return values.tolist() if values.ndim == 1 else None
    if name in layout.shared:
        several = _several(values, wanted, place)
        return _for_each(values, lambda v: frozen(convert(v, wanted, place))) if several else None
    packed = next(packed for packed in layout.fields if packed.name == name)
    if packed.enum:
        order = None if issubclass(packed.enum, int) else list(packed.enum)
        members = _for_each(values, lambda value: convert(value, wanted, place))
        return [order.index(member) if order else member.value for member in members]
    if wanted.spelling() and (not isinstance(values, np.ndarray) or values.dtype.kind == "U"):
        values = [v if isinstance(v, Real) else convert(v, wanted, place) for v in values]
    if np.ndim(values) <= len(packed.shape):
        return None
    return _numbers(np.asarray(values), packed, wanted, place)


def _several(values: Any, wanted: FieldType, place: Location) -> bool:
    """Where the field can itself be a list, one that suits it is a single value."""
    choices = wanted.parts if wanted.form == "either" else (wanted,)
    if not any(choice.form in ("list", "any") for choice in choices):
        return True
    return (
        not _suits(values, wanted, place) and len(values) > 0 and _suits(values[0], wanted, place)
    )


def _suits(value: Any, wanted: FieldType, place: Location) -> bool:
    try:
        convert(value, wanted, place)
    except DataError:
        return False
    return True


def _for_each(values: Any, read: Callable[[Any], Any]) -> list[Any]:
    """`read` of each value, called once for each that is distinct."""
    values = values.tolist() if isinstance(values, np.ndarray) else values
    keys = [(type(value), frozen(value)) for value in values]
    results = {key: read(value) for key, value in dict(zip(keys, values, strict=True)).items()}
    return [results[key] for key in keys]


def _numbers(
    values: NDArray[Any], packed: PackedField, wanted: Any, place: Location
) -> NDArray[Any]:
    """Check a whole array by its least and greatest values."""
    if not len(values):
        return values
    if values.dtype.kind not in "biuf":
        raise place.fault("expected an array of numbers.")
    convert(values.min(axis=0), wanted, place)
    convert(values.max(axis=0), wanted, place)
    if packed.code != "d" and values.dtype.kind == "f" and (values % 1).any():
        raise place.fault("expected whole numbers.")
    return values


def _each_its_own(model: Any, columns: dict[str, Any], count: int) -> list[Any]:
    kind: Any = type(model)
    types, place = field_types(kind), MANY.at(name_of(kind))
    common = {name: getattr(model, name) for name in types if name not in columns}

    def own(index: int) -> dict[str, Any]:
        return {n: convert(columns[n][index], types[n], place.at(n)) for n in columns}

    return [kind(**deepcopy(common), **own(index)) for index in range(count)]
