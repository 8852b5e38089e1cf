"""Moving the numbers of tweens: in bulk for packed fields, and one by one for the rest."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from ecs_tiles.components import Position, Script
from ecs_tiles.components.script import Tweening
from ecs_tiles.components.script_steps import Tween
from ecs_tiles.ecs.component import PACKED
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.field_paths import FieldPath, field_path
from ecs_tiles.ecs.shared import Derived
from ecs_tiles.errors import DataError
from ecs_tiles.formats.sheet_data import ROUNDING
from ecs_tiles.jit.types import record
from ecs_tiles.scripts.glides import Glides

EASES = {"linear": (1, 0, 0), "in": (0, 1, 0), "out": (2, -1, 0), "in_out": (0, 3, -2)}
"""Each is a cubic: the factors of t, of t squared and of t cubed."""

CURVE = record(
    ("unit", np.int64),
    ("column", np.int64),
    ("start", np.float64),
    ("end", np.float64),
    ("seconds", np.float64),
    ("ease", np.float64, (3,)),
)
"""One number of a tween."""

Column = tuple[type[Any], str, int]
"""A packed component, a field, and an index into that field or -1."""


def value_at(elapsed: Any, seconds: Any, start: Any, end: Any, ease: Any) -> Any:
    """For numbers, or for arrays of them."""
    time = elapsed / seconds
    return start + (end - start) * time * (ease[0] + time * (ease[1] + time * ease[2]))


class Tweens:
    def __init__(self, entities: Entities, glides: Glides) -> None:
        self._entities, self._glides = entities, glides
        self._scripts = self._entities.table(Script)
        self._columns: dict[Column, int] = {}
        self._curves = Derived(self._scripts.shared, self._curves_of, np.object_)
        self._counts = Derived(self._scripts.shared, self._count_of, np.int64)

    def start(self, tween: Tween, unit: int, owner: int) -> Tweening | None:
        """None if the unit lacks the component."""
        path = field_path(tween.field, "tween")
        if (component := self._entities.find(unit, path.kind)) is None:
            return None
        ends = (path.get(component), tween.to)
        start, end = (tuple(map(float, each if path.type.fixed else [each])) for each in ends)
        return Tweening(tween.field, unit * (unit != owner), start, end, tween.seconds, tween.ease)

    def advance(self, owner: int, script: Script) -> float:
        """Finish the tweens that are over, and keep the rest. Gives the time to look again."""
        wake, going_on = np.inf, []
        for tween in script.tweens:
            if (path := _path_of(tween)) is None:
                continue
            if script.elapsed + ROUNDING >= tween.seconds:
                self._write(tween, tween.unit or owner, path, tween.end)
                continue
            going_on.append(tween)
            wake = min(wake, tween.seconds if _is_packed(path) else -np.inf)
            if not _is_packed(path):
                time, ease = max(script.elapsed, 0.0), EASES[tween.ease]
                pairs = zip(tween.start, tween.end, strict=True)
                values = tuple(value_at(time, tween.seconds, *pair, ease) for pair in pairs)
                self._write(tween, tween.unit or owner, path, values)
        if script.tweens != tuple(going_on):
            script.tweens = tuple(going_on)
        return wake

    def _write(self, tween: Tweening, unit: int, path: FieldPath, values: Any) -> None:
        if (component := self._entities.find(unit, path.kind)) is None:
            return
        types = path.type.parts if path.type.fixed else [path.type]
        values = [round(v) if its.kind is int else v for v, its in zip(values, types, strict=True)]
        if path.kind is Position and tween.seconds:
            for axis, value in zip(path.names, values, strict=True):
                self._glides.note(self._entities.slot_of[unit], axis, value)
        path.set(component, tuple(values) if path.type.fixed else values[0])

    def apply(self) -> None:
        """Bring every packed field that is being tweened up to date."""
        entities, scripts = self._entities, self._scripts.records
        if not (counts := self._counts.array()).any():
            return
        owners = entities.slots(Script)
        if not len(owners := owners[counts[scripts["shared"][owners]] > 0]):
            return
        shared = scripts["shared"][owners]
        curves = np.frombuffer(b"".join(self._curves.array()[shared].tolist()), CURVE)
        slots = owners.repeat(counts[shared])
        time = scripts["elapsed"][slots].clip(0, curves["seconds"])
        values = value_at(time, curves["seconds"], curves["start"], curves["end"], curves["ease"].T)
        others = np.flatnonzero(curves["unit"])
        slots[others] = [entities.slot_of.get(unit, 0) for unit in curves["unit"][others].tolist()]
        columns = list(self._columns)
        for number in np.flatnonzero(np.bincount(curves["column"])).tolist():
            kind, name, part = columns[number]
            table = entities.table(kind)
            chosen = (curves["column"] == number) & table.has[slots]
            where, new = slots[chosen], values[chosen]
            if kind is Position:
                self._glides.note(where, name, new)
            column = table.records[name] if part < 0 else table.records[name][:, part]
            column[where] = new if column.dtype.kind == "f" else np.rint(new)
            table.writes.count += 1

    def _count_of(self, fields: dict[str, Any]) -> int:
        return sum(1 for _ in self._rows(fields["tweens"])) if fields["tweens"] else 0

    def _curves_of(self, fields: dict[str, Any]) -> bytes:
        """As bytes, which are joined much faster than arrays."""
        return np.array(list(self._rows(fields["tweens"])), CURVE).tobytes()

    def _rows(self, tweens: tuple[Tweening, ...]) -> Iterator[tuple[Any, ...]]:
        for tween in tweens:
            if (path := _path_of(tween)) and _is_packed(path):
                is_tuple = path.type.fixed and len(path.names) == 1
                for index, ends in enumerate(zip(tween.start, tween.end, strict=True)):
                    field = (path.names[0], index) if is_tuple else (path.names[index], -1)
                    column = self._columns.setdefault((path.kind, *field), len(self._columns))
                    yield tween.unit, column, *ends, tween.seconds, EASES[tween.ease]


def end_glides(script: Script) -> None:
    """Call off its tweens of Position."""
    paths = zip(script.tweens, map(_path_of, script.tweens), strict=True)
    script.tweens = tuple(tween for tween, path in paths if path and path.kind is not Position)


def _path_of(tween: Tweening) -> FieldPath | None:
    """None if a patch has taken the field away, or changed its length."""
    with suppress(DataError):
        path = field_path(tween.field, "")
        length = len(path.type.parts) if path.type.fixed else 1
        return path if length == len(tween.start) == len(tween.end) else None
    return None


def _is_packed(path: FieldPath) -> bool:
    return path.kind in PACKED and not set(path.names) & set(path.kind._layout.shared)
