"""Turning tables, lists and plain values into the types that a declaration asks for.

msgspec judges each single value. What is added here is what people need: names in any letter
case, near matches, paths that are looked up, and every fault at once.
"""

import dataclasses
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Flag
from pathlib import Path
from types import NoneType
from typing import Any, NamedTuple, TypeVar

import msgspec
import numpy as np

from ecs_tiles.errors import DataError, ErrorList, hint
from ecs_tiles.formats import limits
from ecs_tiles.formats.fields import LEVEL, SEQUENCES, FieldType, Named, describe, field_types
from ecs_tiles.formats.files import find
from ecs_tiles.formats.level_paths import find_level
from ecs_tiles.formats.names import bare, fold
from ecs_tiles.formats.typed_text import bare_items, looks_like_list, readings

T = TypeVar("T")

WORDS = {float: "a number", int: "a whole number", bool: "true or false", str: "text"}


class Location(NamedTuple):
    """Where a value was written."""

    file: Path | str
    """A file, or the name of the call that was given it."""
    keys: tuple[str, ...] = ()
    textual: bool = False
    """Whether text may stand for a number or a list, as it has to in Tiled's properties."""

    def __str__(self) -> str:
        return f"{self.file}: {self.key}" if self.key else str(self.file)

    @property
    def key(self) -> str:
        return ".".join(self.keys).replace(".[", "[")

    def at(self, key: str | int) -> "Location":
        name = f"[{key}]" if isinstance(key, int) else key
        return Location(self.file, (*self.keys, name), self.textual)

    def fault(self, cause: str) -> DataError:
        return DataError(f"{self}: {cause}")

    @property
    def folder(self) -> Path:
        return self.file.parent if isinstance(self.file, Path) else Path()


def field_named(kind: Any, key: str, place: Location) -> str:
    names = field_types(kind)
    if key in names:
        return key
    for name in names:
        if fold(name) == fold(str(key)):
            return name
    raise place.at(key).fault(f"no such field.{hint(str(key), names)}")


def read_fields(table: Any, kind: Any, place: Location) -> dict[str, Any]:
    """The values that a table gives for some of a dataclass's fields."""
    fields: dict[str, Any] = {}
    with ErrorList() as errors:
        for key, value in as_table(table, place).items():
            try:
                name = field_named(kind, key, place)
                if name in fields:
                    raise place.at(key).fault("given twice, in different letter case.")
                fields[name] = convert(value, field_types(kind)[name], place.at(key))
            except DataError as error:
                errors.found += error.faults
    return fields


def build(kind: type[T], fields: Mapping[str, Any], place: Location) -> T:
    try:
        return kind(**fields)
    except (TypeError, ValueError) as error:
        cause = str(error) if str(error).endswith("?") else f"{str(error).rstrip('.')}."
        raise place.fault(missing(kind, fields) or cause) from None


def required(kind: type[Any]) -> list[str]:
    """The fields that have no default."""
    fields = (field for field in dataclasses.fields(kind) if field.init)
    return [f.name for f in fields if f.default is f.default_factory is dataclasses.MISSING]


def missing(kind: type[Any], given: Mapping[str, Any]) -> str:
    """Says which fields have neither a value nor a default, if any."""
    names = [name for name in required(kind) if name not in given]
    return f"needs a value for {', '.join(names)}." if names else ""


def is_flags(wanted: FieldType) -> bool:
    """Whether a field holds any number of its choices at once."""
    return isinstance(wanted.kind, type) and issubclass(wanted.kind, Flag)


def as_table(value: Any, place: Location) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise _unexpected(value, "a table, such as { key = 1 }", place)
    return value


def convert(value: Any, wanted: Any, place: Location) -> Any:
    """`value` as the type `wanted`, or a DataError with every fault in it."""
    wanted = wanted if isinstance(wanted, FieldType) else describe(wanted)
    if wanted.hint is float and type(value) is float and math.isfinite(value):
        return value
    if len(place.keys) > limits.NESTING:
        raise place.fault(f"nested deeper than the limit of {limits.NESTING}.")
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if place.textual and isinstance(value, str):
        return _from_text(value, wanted, place)
    return _convert(value, wanted, place)


def _from_text(text: str, wanted: FieldType, place: Location) -> Any:
    """A list, if the field takes one and the text spells one. Else the text, or what it spells."""
    members = wanted.parts if wanted.form == "either" else (wanted,)
    lists = [member for member in members if member.form == "list"]
    if any(member.form not in ("list", "other") for member in members):
        # Any text would pass for a list of one, so here it has to look like a list.
        blank = not text.strip()
        lists = [m for m in lists if looks_like_list(text) or (blank and m.parts[0].form == "list")]
    errors: list[DataError] = []
    for member in lists:
        for items in _lists(text, member):
            try:
                return _sequence(items, member, place)
            except DataError as error:
                errors.append(error)
    if errors and (
        (wanted.form == "list" and not wanted.spelling()) or text.lstrip().startswith("[[")
    ):
        raise errors[0]
    try:
        return _convert(text, wanted, place)
    except DataError as error:
        for value in readings(text):
            with suppress(DataError):
                return _convert(value, wanted, place)
        raise error from None


def _lists(text: str, wanted: FieldType) -> Iterator[list[Any]]:
    yield from (value for value in readings(text) if isinstance(value, list))
    items = bare_items(text)
    # In a list of lists, commas separate the inner items, so the outer ones need a line each.
    if items is not None and (wanted.parts[0].form != "list" or "\n" in text.strip()):
        yield items


def _convert(value: Any, wanted: FieldType, place: Location) -> Any:
    kind = wanted.kind
    if wanted.form != "either" and (spelling := wanted.spelling()):
        try:
            value = spelling.read(value)
        except (TypeError, ValueError, OverflowError):
            raise _unexpected(value, spelling.described, place) from None
    match wanted.form:
        case "either":
            return _first_fit(value, wanted.parts, place)
        case "list":
            return _sequence(value, wanted, place)
        case "named":
            items = _each(as_table(value, place), wanted.parts[-1:] * len(value), place)
            return items if kind is dict else Named(items)
        case "single":
            return _single(value, kind, wanted.hint, place)
        case "path":
            if not isinstance(value, str | Path) or not str(value).strip():
                raise _unexpected(value, "a path", place)
            finder = find_level if LEVEL in wanted.marks else find
            return finder(str(value), place.folder, str(place))
        case "variant":
            return value if value in wanted.marks[0] else _variant(value, wanted, place)
        case form if form == "any" or (isinstance(kind, type) and isinstance(value, kind)):
            return value
        case "choice":
            choices = {str(name): choice for name, choice in wanted.choices.items()}
            if is_flags(wanted):
                return _flags(value, kind, choices, place)
            return _choice(value, choices, place)
        case "table":
            return build(kind, read_fields(value, kind, place), place)
    raise place.fault(f"a {getattr(kind, '__name__', kind)} cannot be given in data.")


def _variant(value: Any, wanted: FieldType, place: Location) -> Any:
    noun, table = wanted.marks[0].noun, dict(as_table(value, place))
    known = {bare(name): kind for name, kind in wanted.choices.items()}
    if not (kinds := {key: known[bare(key)] for key in table if bare(str(key)) in known}):
        fields = {name for kind in known.values() for name in list(field_types(kind))[1:]}
        key = next((str(key) for key in table if fold(str(key)) not in fields), "")
        cause = f"no such {noun}." if key else f"names no {noun}."
        raise (place.at(key) if key else place).fault(cause + hint(key, wanted.choices))

    def rivals(key: str) -> list[str]:
        """A variant's field may have the name of another variant."""
        own = list(map(fold, field_types(kinds[key])))[1:]
        return [other for other in kinds if other != key and fold(other) not in own]

    if others := rivals(key := min(kinds, key=lambda key: len(rivals(key)))):
        raise place.fault(f'"{key}" and "{others[0]}" are two {noun}s. Give each its own table.')
    return build(kinds[key], read_variant(kinds[key], key, table, place), place)


def read_variant(kind: Any, key: str, table: dict[str, Any], place: Location) -> dict[str, Any]:
    """A variant's fields, of which `key` gives the first.

    Where one field decides the type of another, the class has a method `_refine` to read that.
    """
    fields, first = {}, table.pop(key, None)
    with ErrorList() as errors:
        with errors.caught():
            for name, wanted in list(field_types(kind).items())[:1]:
                if name in map(fold, table):
                    raise place.at(name).fault(f'"{key}" gives this already.')
                fields[name] = convert(first, wanted, place.at(key))
        fields |= read_fields(table, kind, place)
    return kind._refine(fields, place.at(key), place) if hasattr(kind, "_refine") else fields


def _single(value: Any, kind: type, wanted: Any, place: Location) -> Any:
    if isinstance(value, float) and kind is not str and not math.isfinite(value):
        raise _unexpected(value, "a finite number", place)
    if kind is int and isinstance(value, float) and value.is_integer():
        value = int(value)
    if kind is float and isinstance(value, int) and not isinstance(value, bool):
        if abs(value) >= 2**1000:
            raise place.fault("the number is too large.")
        value = float(value)
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        raise _unexpected(value, WORDS[kind], place)
    if kind is int and abs(value) >= 2**63:  # type: ignore[arg-type]
        raise place.fault("the number is too large.")
    try:
        return msgspec.convert(value, wanted)
    except msgspec.ValidationError as error:
        limit = str(error).replace(f"Expected `{kind.__name__}`", WORDS[kind])
        raise _unexpected(value, limit, place) from None


def _choice(value: Any, choices: dict[str, Any], place: Location) -> Any:
    for name, choice in choices.items():
        meaning = getattr(choice, "value", choice)
        if isinstance(value, str) and fold(value) in (fold(name), fold(str(meaning))):
            return choice
        if value == meaning and isinstance(value, bool) == isinstance(meaning, bool):
            return choice
    near = hint(value if isinstance(value, str) else "", choices)
    raise place.fault(f"{_shown(value)} is not one of its choices.{near}")


def _flags(value: Any, kind: Any, choices: dict[str, Any], place: Location) -> Any:
    """Several members of a Flag: a list of names, names between commas or bars, or a number."""
    if isinstance(value, int) and not isinstance(value, bool):
        with suppress(ValueError):
            return kind(value)
    if isinstance(value, str):
        value = [name for name in re.split("[,|]", value) if name.strip()]
    flags = kind(0)
    for name in value if isinstance(value, SEQUENCES) else [value]:
        flags |= _choice(name, choices, place)
    return flags


def _sequence(value: Any, wanted: FieldType, place: Location) -> Any:
    parts, fixed = wanted.parts, wanted.fixed
    if not fixed and (isinstance(value, Path) or (isinstance(value, str) and not place.textual)):
        value = [value]  # One name where several may stand.
    if not isinstance(value, SEQUENCES) or (fixed and len(value) != len(parts)):
        raise _unexpected(value, f"a list of {len(parts)}" if fixed else "a list", place)
    types = parts if fixed else parts[:1] * len(value)
    return wanted.kind(_each(dict(enumerate(value)), types, place).values())


def _each(
    values: Mapping[Any, Any], wanted: Iterable[FieldType], place: Location
) -> dict[Any, Any]:
    found = {}
    with ErrorList() as errors:
        for (key, value), part in zip(values.items(), wanted, strict=True):
            with errors.caught():
                found[key] = convert(value, part, place.at(key))
    return found


def _first_fit(value: Any, members: tuple[FieldType, ...], place: Location) -> Any:
    for member in members:
        if value is None and member.kind is NoneType:
            return None
        if member.form == "path" and isinstance(value, str):  # Text that may be a path must be one.
            return _convert(value, member, place)
    errors = []
    for member in members:
        try:
            if member.kind is not NoneType:
                return _convert(value, member, place)
        except DataError as error:
            errors.append(error)
    # Prefer an error from inside the value to one that only says it is of the wrong type.
    shallow = (f"{place}: expected", f"{place}: a ")
    raise min(errors, key=lambda error: str(error).startswith(shallow))


def _unexpected(value: Any, expected: str, place: Location) -> DataError:
    return place.fault(f"expected {expected}, not {_shown(value)}.")


def _shown(value: Any) -> str:
    if isinstance(value, Mapping):
        return "a table"
    if isinstance(value, SEQUENCES):
        return f"a list of {len(value)}"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int) and abs(value) >= 10**60:  # Python refuses to spell the longest.
        return "a huge number"
    return f'"{value[:60]}"' if isinstance(value, str) else str(value)[:60]
