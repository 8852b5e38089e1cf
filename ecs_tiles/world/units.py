"""Unit types: named sets of components, read from data."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy, deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ecs_tiles.components import Identity, Position
from ecs_tiles.core.component import NAMED, PACKED, name_of, named
from ecs_tiles.errors import DataError, Faults, hint
from ecs_tiles.formats.convert import Place, as_table, build, convert, missing, read_fields
from ecs_tiles.formats.toml import read_toml
from ecs_tiles.model import limits
from ecs_tiles.model.names import fold

Parts = dict[type[Any], dict[str, Any] | None]
"""Values for some fields of some components. None leaves a component out."""


def component_named(key: str, place: Place) -> type[Any]:
    if (kind := named(key)) is None:
        remedy = hint(key, NAMED)
        if "Did you mean" not in remedy:
            remedy = " If it is your own, import its module first (--import on the command line)."
        raise place.at(key).fault(f"no such component.{remedy}")
    return kind


def read_parts(table: Mapping[str, Any], place: Place) -> Parts:
    """A table with a key for each component."""
    parts: Parts = {}
    with Faults() as faults:
        for key, value in table.items():
            try:
                kind = component_named(key, place)
                if kind in parts:
                    raise place.at(key).fault("given twice, in different letter case.")
                fields = {} if value is True else value
                parts[kind] = None if value is False else read_fields(fields, kind, place.at(key))
            except DataError as error:
                faults.found += error.faults
    return parts


def merged(base: Parts, later: Parts) -> Parts:
    """Field by field; later wins."""
    return base | {
        kind: None if fields is None else (base.get(kind) or {}) | fields
        for kind, fields in later.items()
    }


@dataclass
class UnitType:
    name: str
    place: Place
    extends: list[str]
    """The types that it names."""
    own: Parts
    """What its own table says."""
    parts: Parts = field(default_factory=dict)
    """What it has in all, once resolved."""
    origins: dict[tuple[type[Any], str], str] = field(default_factory=dict)
    """The type that each component's field came from."""
    ancestors: tuple[str, ...] = ()
    """The types that it extends, directly or not."""
    depth: int = 0
    _models: dict[type[Any], Any] = field(default_factory=dict)

    def components(self, overrides: Parts, place: Place) -> dict[type[Any], Any]:
        """Fresh components for one unit, which share nothing that can change with the type."""
        made = {}
        for kind, fields in (merged(self.parts, overrides) if overrides else self.parts).items():
            if fields is None:
                continue
            if kind not in PACKED:
                made[kind] = build(kind, deepcopy(fields), place.at(name_of(kind)))
            elif kind in overrides:
                made[kind] = build(kind, fields, place.at(name_of(kind)))
            else:
                if kind not in self._models:
                    self._models[kind] = build(kind, fields, self.place.at(name_of(kind)))
                made[kind] = copy(self._models[kind])
        return made


class UnitTypes(Mapping[str, UnitType]):
    """The unit types that a world knows, by name in any letter case."""

    def __init__(self) -> None:
        self._types: dict[str, UnitType] = {}

    def __getitem__(self, name: str) -> UnitType:
        return self._types[name if name in self._types else fold(name)]

    def __iter__(self) -> Iterator[str]:
        return (unit.name for unit in self._types.values())

    def __len__(self) -> int:
        return len(self._types)

    def named(self, name: str, place: Place) -> UnitType:
        if (unit := self.get(name)) is None:
            raise place.fault(f'there is no unit type "{name}".{hint(name, self)}')
        return unit

    def load(self, paths: Iterable[Path]) -> None:
        """Read files and folders. If anything in them is faulty, nothing changes."""
        with Faults() as faults:
            types = self.read(paths, faults)
        self.adopt(types)

    def adopt(self, types: "UnitTypes") -> None:
        self._types = types._types

    def read(self, paths: Iterable[Path], faults: Faults) -> "UnitTypes":
        """These types and those in the files, as far as they are sound; the rest is noted.

        A type that is read again replaces the old one.
        """
        fresh: dict[str, UnitType] = {}
        for file in dict.fromkeys(file for path in paths for file in _files(path)):
            with faults.caught():
                for name, table in read_toml(file).items():
                    if other := fresh.get(fold(name)):
                        faults.add(f"{file}: {name}: is also defined in {other.place.file}.")
                    fresh[fold(name)] = _declared(name, table, Place(file).at(name), faults)
        result = UnitTypes()
        for key, unit in (self._types | fresh).items():
            result._types[key] = UnitType(unit.name, unit.place, unit.extends, unit.own)
        for unit in result._types.values():
            result._resolve(unit, [], faults)
        bases = {name for unit in result._types.values() for name in unit.ancestors}
        for unit in result._types.values():
            with faults.caught():
                _check(unit, is_base=unit.name in bases)
        return result

    def _resolve(self, unit: UnitType, chain: list[str], faults: Faults) -> None:
        if unit.parts:
            return
        parts: Parts = {}
        place = unit.place.at("extends")
        for name in unit.extends:
            with faults.caught():
                base = self.named(name, place)
                if base.name in (*chain, unit.name):
                    raise place.fault(f"a cycle: {' -> '.join([*chain, unit.name, base.name])}.")
                if len(chain) >= limits.NESTING:
                    raise place.fault(f"more than {limits.NESTING} types deep.")
                self._resolve(base, [*chain, unit.name], faults)
                parts = merged(parts, base.parts)
                unit.origins |= base.origins
                unit.ancestors = tuple(dict.fromkeys([*unit.ancestors, *base.ancestors, base.name]))
                unit.depth = max(unit.depth, base.depth + 1)
                if unit.depth > limits.NESTING:
                    unit.depth, unit.ancestors = 0, ()
                    raise place.fault(f"more than {limits.NESTING} types deep.")
        for kind, fields in unit.own.items():
            unit.origins |= {(kind, name): unit.name for name in fields or ()}
        parts = merged(parts, unit.own)
        identity = {"type": unit.name, "extends": unit.ancestors}
        unit.parts = merged(parts, {Position: {}, Identity: identity})


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.rglob("[!.]*") if file.suffix.lower() == ".toml")


def _declared(name: str, table: Any, place: Place, faults: Faults) -> UnitType:
    unit = UnitType(name.strip(), place, [], {})
    with faults.caught():
        tables = dict(as_table(table, place))
        for key in [key for key in tables if fold(key) == "extends"]:
            with faults.caught():
                unit.extends += convert(tables.pop(key), list[str], place.at(key))
        unit.own = read_parts(tables, place)
    return unit


def _check(unit: UnitType, is_base: bool) -> None:
    """Make one of each component. A type that others extend may leave required fields to them."""
    with Faults() as faults:
        for kind, fields in unit.parts.items():
            if fields is not None and not (is_base and missing(kind, fields)):
                with faults.caught():
                    place = unit.place.at(name_of(kind))
                    check_component(build(kind, deepcopy(fields), place), place)


def check_component(component: Any, place: Place) -> None:
    """Raise the faults that show only when a component is held against the files that it names."""
