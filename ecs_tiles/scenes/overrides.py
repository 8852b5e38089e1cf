"""Reading a spawn's keyword overrides. `convert` judges every value but the plainest."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from ecs_tiles.ecs.component import NAMED, name_of
from ecs_tiles.errors import DataError
from ecs_tiles.formats.convert import Location, convert
from ecs_tiles.formats.fields import SHARED, FieldType, Spelling, field_types
from ecs_tiles.scenes.unit_types import Parts, read_parts

LARGEST = {float: 1e300, int: math.nextafter(2.0**63, 0)}


def sure_range(declared: FieldType) -> tuple[float, float]:
    """The numbers that `convert` is sure to take, but for `divisors`. It may be empty."""
    if declared.form != "single" or declared.kind not in LARGEST or declared.spelling():
        return math.inf, -math.inf
    low, high = -LARGEST[declared.kind], LARGEST[declared.kind]
    for mark in declared.marks:
        ge, gt, le, lt = (getattr(mark, name, None) for name in ("ge", "gt", "le", "lt"))
        low = low if ge is None else max(low, ge)
        low = low if gt is None else max(low, math.nextafter(gt, math.inf))
        high = high if le is None else min(high, le)
        high = high if lt is None else min(high, math.nextafter(lt, -math.inf))
    return low, high


def divisors(declared: FieldType) -> list[float]:
    """What a number must be a multiple of."""
    return [step for mark in declared.marks if (step := getattr(mark, "multiple_of", None))]


class FieldReader:
    """`convert`, for one field."""

    def __init__(self, declared: FieldType, place: Location) -> None:
        self.declared, self.place, self._kind = declared, place, declared.kind
        self._low, self._high = sure_range(declared)
        self.takes_numbers = self._low <= self._high or declared.hint is bool
        self.has_gaps = bool(divisors(declared))
        """Whether a number between two good ones may be bad."""
        self._types = {int, declared.kind} if self._low <= self._high and not self.has_gaps else ()
        marks = [mark for mark in declared.marks if mark is not SHARED]
        is_text = declared.kind is str and all(isinstance(mark, Spelling) for mark in marks)
        self._as_text = is_text and (marks[0].read if marks else str)

    def read(self, value: Any) -> Any:
        if type(value) in self._types and self._low <= value <= self._high:
            return self._kind(value)
        if type(value) is str and self._as_text:
            try:
                return self._as_text(value)
            except ValueError:
                pass
        return convert(value, self.declared, self.place)


@lru_cache(1024)
def readers_of(kind: Any, call: str) -> dict[str, FieldReader]:
    """By field. Their errors name the `call`."""
    place = Location(call).at(name_of(kind))
    return {name: FieldReader(its, place.at(name)) for name, its in field_types(kind).items()}


def read_overrides(tables: Mapping[str, Any], call: str) -> Parts:
    """`read_parts`, but quicker where the names are exact and nothing is wrong."""
    parts: Parts = {}
    try:
        for key, table in tables.items():
            if type(table) is not dict:
                break
            kind: Any = NAMED[key]
            readers = readers_of(kind, call)
            parts[kind] = fields = {}
            for name, value in table.items():
                fields[name] = readers[name].read(value)
        else:
            return parts
    except (KeyError, DataError):
        pass
    return read_parts(tables, Location(call))
