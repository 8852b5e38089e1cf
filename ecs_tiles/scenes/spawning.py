"""Spawning from unit types, component objects and keyword overrides, one unit or many."""

import operator
from collections.abc import Sequence
from copy import copy, deepcopy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_tiles.components import Identity, Position
from ecs_tiles.ecs.component import PACKED, name_of
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.formats.convert import Location, as_table, build, convert, field_named
from ecs_tiles.formats.fields import PackedField, field_types
from ecs_tiles.scenes.unit_types import Parts, UnitTypes, component_named, read_parts
from ecs_tiles.tilemap.map import TileMap

Columns = dict[type[Any], dict[str, Any]]
"""Fields that have a value of their own for each unit."""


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
        own = {type(component): component for component in given}
        if len(own) < len(given):
            raise ValueError("An entity has only one component of each kind.")
        made |= own
        for kind, fields in overrides.items():
            if fields is not None and kind not in made:
                made[kind] = build(kind, fields, place.at(name_of(kind)))
        if at is not None:
            col, row = at
            self._check_cell(col, row, place)
            x, y = float(col) * self._tiles.tile_width, float(row) * self._tiles.tile_height
        # The caller's own objects are changed only once nothing can refuse the spawn.
        self._entities.check_spawn(list(own.values()))
        for kind in own.keys() & overrides.keys():
            for field, value in (overrides[kind] or {}).items():
                setattr(own[kind], field, value)
        if at is not None:
            position = made[Position] = made.get(Position) or Position()
            position.x, position.y = x, y
        if name:
            made.setdefault(Identity, Identity()).name = name
        return made

    def _check_cell(self, col: float, row: float, place: Location) -> None:
        width, height = self._tiles.width, self._tiles.height
        if not (0 <= col < width and 0 <= row < height):
            raise place.at("at").fault(f"({col}, {row}) is off the map of {width} by {height}.")

    def many(
        self, given: Sequence[Any], count: int | None, at: ArrayLike | None, tables: dict[str, Any]
    ) -> list[int]:
        place = Location("spawn_many")
        common, columns = _split(tables, place)
        if at is not None:
            cells = np.asarray(at, np.float64).reshape(-1, 2)
            for corner in (cells.min(axis=0), cells.max(axis=0)) if len(cells) else ():
                self._check_cell(corner[0], corner[1], place)
            x, y = (cells * self._tiles.data.tile_size).T
            if np.ndim(at) == 1 and len(cells) == 1 and (columns or count is not None):
                common["position"] = {"x": x[0], "y": y[0]}  # One cell serves them all.
                columns.pop(Position, None)
            else:
                columns[Position] = {"x": x, "y": y}
                common.setdefault("position", {})
        lengths = {len(values) for fields in columns.values() for values in fields.values()}
        lengths |= set() if count is None else {operator.index(count)}
        if len(lengths) != 1 or min(lengths) < 0:
            raise place.fault(f"give a count, or arrays of one length; not {sorted(lengths)}.")
        if not (count := lengths.pop()):
            return []
        with self._entities:
            return self._spawn_many(given, count, common, columns, place)

    def _spawn_many(
        self,
        given: Sequence[Any],
        count: int,
        common: dict[str, Any],
        columns: Columns,
        place: Location,
    ) -> list[int]:
        self._entities.reserve(count)
        models = self.components(
            [copy(part) for part in given], None, "", read_parts(common, place), place
        )
        ready = {
            kind: _each_its_own(models.pop(kind), columns.pop(kind), count, place.at(name_of(kind)))
            for kind in list(columns)
            if kind not in PACKED
        }
        start = self._entities.end
        entities = self._entities.spawn_many(count, list(models.values()), ready)
        for kind, fields in columns.items():
            for name, values in fields.items():
                self._entities.table(kind).records[name][start : start + count] = values
        return entities


def _split(tables: dict[str, Any], place: Location) -> tuple[dict[str, Any], Columns]:
    """Set apart the fields that are given a value for each unit. The first stands in for them."""
    common: dict[str, Any] = {}
    columns: Columns = {}
    for key, table in tables.items():
        kind = component_named(key, place)
        fields: dict[str, Any] = {}
        common[name_of(kind)] = table if isinstance(table, bool) else fields
        for field, values in () if isinstance(table, bool) else as_table(table, place).items():
            name = field_named(kind, field, place.at(key))
            column = _column(kind, name, values, place.at(key).at(field))
            if column is not None:
                columns.setdefault(kind, {})[name] = column
            if column is None or len(column):
                fields[name] = values if column is None else values[0]
    return common, columns


def _column(kind: Any, name: str, values: Any, place: Location) -> Any:
    """`values` as one for each unit, or None if they are one value for all."""
    wanted = field_types(kind)[name]
    listed = isinstance(values, list | tuple | range | np.ndarray)
    if kind not in PACKED:
        several = isinstance(values, np.ndarray) or wanted.hint in (int, float, bool, str)
        return values if listed and several else None
    packed = next((packed for packed in kind._layout.fields if packed.name == name), None)
    if not listed or packed is None or np.ndim(values) <= len(packed.shape):
        return None
    return _numbers(np.asarray(values), packed, wanted, place)


def _numbers(
    values: NDArray[Any], packed: PackedField, wanted: Any, place: Location
) -> NDArray[Any]:
    """Check a whole array by the values that can show a fault in it."""
    if not len(values):
        return values
    if packed.enum:
        distinct, which = np.unique(values, return_inverse=True)
        members = [convert(value, wanted, place) for value in distinct]
        order = None if issubclass(packed.enum, int) else list(packed.enum)
        return np.array([order.index(m) if order else m.value for m in members])[which]
    if values.dtype.kind not in "biuf":
        raise place.fault("expected an array of numbers.")
    convert(values.min(axis=0), wanted, place)
    convert(values.max(axis=0), wanted, place)
    if packed.code != "d" and values.dtype.kind == "f" and (values % 1).any():
        raise place.fault("expected whole numbers.")
    return values


def _each_its_own(model: Any, columns: dict[str, Any], count: int, place: Location) -> list[Any]:
    kind: Any = type(model)
    types = field_types(kind)
    common = {name: getattr(model, name) for name in types if name not in columns}
    return [
        kind(
            **deepcopy(common),
            **{
                name: convert(columns[name][index], types[name], place.at(name)) for name in columns
            },
        )
        for index in range(count)
    ]
