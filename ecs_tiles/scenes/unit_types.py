"""Unit types: named sets of components, read from data."""

import os
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ecs_tiles.components import Attachments, Bar, Clip, Identity, Label, Position, Script, Sprite
from ecs_tiles.components.script_steps import Play, located
from ecs_tiles.ecs.columns import ATOMS
from ecs_tiles.ecs.component import NAMED, PACKED, name_of, named
from ecs_tiles.errors import MOST_FAULTS, DataError, ErrorList, abridged, hint
from ecs_tiles.formats import limits
from ecs_tiles.formats.convert import Location, as_table, build, convert, missing, read_fields
from ecs_tiles.formats.names import fold, meant
from ecs_tiles.formats.toml import read_toml
from ecs_tiles.render.gauges import gauged_field
from ecs_tiles.render.lettering import read_font
from ecs_tiles.render.sheets import no_clip, read_sheet

Parts = dict[type[Any], dict[str, Any] | None]
"""Values for some fields of some components. None leaves a component out."""

LARGEST_FAMILY = 1000
FOLDER_ENTRIES = 50_000
"""How many files and folders a folder of unit files may hold, at any depth."""


def component_named(key: str, place: Location) -> type[Any]:
    if (kind := named(key)) is None:
        unknown = " If it is your own, import its module first (--import on the command line)."
        remedy = hint(key, NAMED) if meant(key, NAMED) else unknown
        raise place.at(key).fault(f"no such component.{remedy}")
    return kind


def read_parts(table: Mapping[str, Any], place: Location) -> Parts:
    """A table with a key for each component."""
    parts: Parts = {}
    with ErrorList() as errors:
        for key, value in table.items():
            try:
                kind = component_named(key, place)
                if kind in parts:
                    raise place.at(key).fault("given twice, in different letter case.")
                fields = {} if value is True else value
                parts[kind] = None if value is False else read_fields(fields, kind, place.at(key))
            except DataError as error:
                errors.found += error.faults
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
    place: Location
    extends: list[str]
    """The types that it names."""
    own: Parts
    """What its own table says."""
    parts: Parts = field(default_factory=dict)
    """What it has in all, once resolved."""
    origins: dict[tuple[type[Any], str], str] = field(default_factory=dict)
    """The type that each component's field came from. The field "" is the component."""
    ancestors: tuple[str, ...] = ()
    """The types that it extends, directly or not."""
    depth: int = 0
    flawed: set[type[Any]] = field(default_factory=set)
    """The components that a fault, here or in a base, has left incomplete."""
    _models: dict[type[Any], Any] = field(default_factory=dict)

    def components(self, overrides: Parts, place: Location) -> dict[type[Any], Any]:
        """Fresh components for one unit, which share nothing that can change with the type."""
        made, models = {}, self._models
        for kind, fields in (self.parts | overrides if overrides else self.parts).items():
            if fields is None:
                continue
            if kind in overrides:
                made[kind] = self._overridden(kind, fields, place)
            elif kind in models or kind in PACKED:
                made[kind] = (models[kind] if kind in models else self._model(kind)).__copy__()
            else:
                made[kind] = build(kind, _unshared(fields), place.at(name_of(kind)))
        return made

    def _model(self, kind: type[Any]) -> Any:
        """A packed component as the type has it, to be copied."""
        self._models[kind] = build(kind, self.parts[kind] or {}, self.place.at(name_of(kind)))
        return self._models[kind]

    def _overridden(self, kind: Any, fields: dict[str, Any], place: Location) -> Any:
        own = self.parts.get(kind)
        if own and kind in PACKED and kind._layout.plain_init:
            try:
                component = (self._models.get(kind) or self._model(kind)).__copy__()
                for name, value in fields.items():
                    setattr(component, name, value)
                return component
            except (DataError, TypeError, ValueError):
                pass  # `build` has the better message.
        fields = own | fields if own else fields
        return build(kind, fields if kind in PACKED else _unshared(fields), place.at(name_of(kind)))


def _unshared(fields: dict[str, Any]) -> dict[str, Any]:
    return fields if ATOMS.issuperset(map(type, fields.values())) else deepcopy(fields)


class UnitTypes(Mapping[str, UnitType]):
    """The unit types that a world knows, by name in any letter case."""

    def __init__(self) -> None:
        self._types: dict[str, UnitType] = {}
        self._hints: dict[str, str] = {}
        self.complete = True
        """False if a file could not be read, so that any unknown name may be one of its types."""
        self.loaded: list[Path] = []
        """The files and folders that `load` has been given."""
        self.revision = 0

    def __getitem__(self, name: str) -> UnitType:
        return self._types[name if name in self._types else fold(name)]

    def __iter__(self) -> Iterator[str]:
        return (unit.name for unit in self._types.values())

    def __len__(self) -> int:
        return len(self._types)

    def parts(self) -> dict[str, Parts]:
        """Each type's, by its folded name."""
        return {name: unit.parts for name, unit in self._types.items()}

    def named(self, name: str, place: Location) -> UnitType:
        if (unit := self._types.get(name) or self.get(name)) is None:
            if name not in self._hints and len(self._hints) < MOST_FAULTS:  # Each reads every name.
                self._hints[name] = hint(name, self)
            raise place.fault(f'there is no unit type "{name}".{self._hints.get(name, "")}')
        return unit

    def load(self, paths: Iterable[Path]) -> None:
        """Read files and folders. If anything in them is faulty, nothing changes."""
        with abridged(), ErrorList() as errors:
            types = self.read(paths := list(paths), errors)
        self.adopt(types)
        self.loaded += paths

    def adopt(self, types: "UnitTypes") -> None:
        self._types, self._hints, self.complete = types._types, {}, types.complete
        self.revision += 1

    def read(self, paths: Iterable[Path], errors: ErrorList) -> "UnitTypes":
        """These types and the valid parts of those in the files. Faults go to `errors`.

        A type that is read again replaces the old one.
        """
        fresh: dict[str, UnitType] = {}
        result = UnitTypes()
        for file in dict.fromkeys(file for path in paths for file in _files(path)):
            try:
                tables = read_toml(file)
            except DataError as error:
                errors.found += error.faults
                tables, result.complete = {}, False
            for name, table in tables.items():
                if other := fresh.get(fold(name)):
                    errors.add(f"{file}: {name}: is also defined in {other.place.file}.")
                fresh[fold(name)] = _declared(name, table, Location(file).at(name), errors)
        for key, unit in (self._types | fresh).items():
            result._types[key] = UnitType(unit.name, unit.place, unit.extends, unit.own)
            result._types[key].flawed = set(unit.flawed)
        for unit in result._types.values():
            result._resolve(unit, [], errors)
        bases = {name for unit in result._types.values() for name in unit.ancestors}
        causes: dict[str, list[str]] = {}
        for unit in sorted(result._types.values(), key=lambda unit: unit.depth):
            causes[unit.name] = _check(unit, is_base=unit.name in bases)
            inherited = {cause for name in unit.ancestors for cause in causes.get(name, ())}
            errors.found += [f"{unit.place}.{c}" for c in causes[unit.name] if c not in inherited]
        sizes: dict[str, int] = {}
        for unit in result._types.values():
            with errors.caught():
                result._family_size(unit, [], sizes)
            if not sizes.get(unit.name):
                unit.flawed.add(Attachments)
        return result

    def _family_size(self, unit: UnitType, chain: list[str], known: dict[str, int]) -> int:
        """How many units a spawn of a type makes, with its attachments and theirs."""
        origin = self[unit.origins.get((Attachments, "types"), unit.name)]
        place, line = origin.place.at("attachments").at("types"), [*chain, unit.name]
        if unit.name in chain:
            raise place.fault(f"a cycle: {' -> '.join(line)}.")
        if unit.name not in known:
            known[unit.name], size = 0, 1  # It stays 0 on a fault, which is then raised once.
            for name in (unit.parts.get(Attachments) or {}).get("types", ()):
                if len(line) >= limits.NESTING:
                    raise place.fault(f"more than {limits.NESTING} types deep.")
                if self.complete or name in self:
                    if not (more := self._family_size(self.named(name, place), line, known)):
                        return 0
                    size += more
            if size > LARGEST_FAMILY:
                raise place.fault(f"makes more than the limit of {LARGEST_FAMILY:,} units.")
            known[unit.name] = size
        return known[unit.name]

    def _resolve(self, unit: UnitType, chain: list[str], errors: ErrorList) -> None:
        if unit.parts:
            return
        parts: Parts = {}
        place = unit.place.at("extends")
        for name in unit.extends:
            try:
                base = self.named(name, place)
                if base.name in (*chain, unit.name):
                    raise place.fault(f"a cycle: {' -> '.join([*chain, unit.name, base.name])}.")
                if len(chain) >= limits.NESTING:
                    raise place.fault(f"more than {limits.NESTING} types deep.")
                self._resolve(base, [*chain, unit.name], errors)
                parts = merged(parts, base.parts)
                unit.origins |= base.origins
                unit.flawed |= base.flawed
                unit.ancestors = tuple(dict.fromkeys([*unit.ancestors, *base.ancestors, base.name]))
                unit.depth = max(unit.depth, base.depth + 1)
                if unit.depth > limits.NESTING:
                    unit.depth, unit.ancestors = 0, ()
                    raise place.fault(f"more than {limits.NESTING} types deep.")
            except DataError as error:
                errors.found += error.faults if self.complete or name in self else ()
                unit.flawed |= set(NAMED.values())
        for kind, fields in unit.own.items():
            unit.origins |= {(kind, name): unit.name for name in ("", *(fields or ()))}
        parts = merged(parts, unit.own)
        identity = {"type": unit.name, "extends": unit.ancestors}
        unit.parts = merged(parts, {Position: {}, Identity: identity})


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files, entries, seen = [], 0, set()
    for folder, folders, names in os.walk(path, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:  # A link has led back here.
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        files += [Path(folder, name) for name in names if not name.startswith(".")]
        if (entries := entries + len(folders) + len(names)) > FOLDER_ENTRIES:
            raise DataError(f"{path}: holds more than the limit of {FOLDER_ENTRIES:,} files.")
    return sorted(file for file in files if file.suffix.lower() == ".toml")


def _declared(name: str, table: Any, place: Location, errors: ErrorList) -> UnitType:
    unit = UnitType(name.strip(), place, [], {})
    with errors.caught():
        for key, value in as_table(table, place).items():
            try:
                if fold(key) == "extends":
                    unit.extends += convert(value, list[str], place.at(key))
                elif named(key) in unit.own:
                    raise place.at(key).fault("given twice, in different letter case.")
                else:
                    unit.own |= read_parts({key: value}, place)
            except DataError as error:
                errors.found += error.faults
                intended = meant(key, [*NAMED, "extends"])
                unit.flawed |= {kind for own, kind in NAMED.items() if intended in (own, "extends")}
    return unit


def _check(unit: UnitType, is_base: bool) -> list[str]:
    """The faults that show on making one of each component, each beginning with its name.

    A type that others extend may leave required fields to them.
    """
    errors, made = ErrorList(), {}
    for kind, fields in unit.parts.items():
        if not (fields is None or kind in unit.flawed or (is_base and missing(kind, fields))):
            try:
                made[kind] = build(kind, deepcopy(fields), Location(name_of(kind)))
            except DataError as error:
                errors.found += error.faults
                unit.flawed.add(kind)
    try:
        check_appearance(made, "")
    except DataError as error:
        errors.found += error.faults
        unit.flawed.add(Sprite)
    return errors.found


def check_appearance(components: Mapping[type[Any], Any], lead: str) -> None:
    """Check a unit's Sprite, clips, Bar and Label against their files. `lead` starts a fault."""
    sprite, clip = components.get(Sprite), components.get(Clip)
    if bar := components.get(Bar):
        gauged_field(bar.of, f"{lead}bar.of")
    if (label := components.get(Label)) and label.font:
        read_font(label.font, label.size, f"{lead}label.font")
    if sprite is None or sprite.sheet is None:
        return
    clips = read_sheet(sprite, f"{lead}sprite").sheet.clips
    played = [(clip.name, f"{lead}clip.name")] if clip is not None and clip.name else []
    if script := components.get(Script):
        steps = located(script.steps, Location(""))
        own = ((part, place) for part, place in steps if type(part) is Play and not part.who)
        played += [(part.clip, f"{lead}script.steps{at.key}.play") for part, at in own]
    if faults := [f"{key}: {no_clip(n, clips)}" for n, key in played if fold(n) not in clips]:
        raise DataError(*faults)
