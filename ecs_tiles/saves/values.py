"""Values as a save spells them, for changing a save whose classes may no longer exist."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from ecs_tiles.errors import DataError
from ecs_tiles.saves.document import Value
from ecs_tiles.saves.folders import Folders
from ecs_tiles.saves.reader import MAPPINGS, SEQUENCES, Reader
from ecs_tiles.saves.writer import Writer


def nodes(values: Iterable[Value]) -> Iterator[list[Any]]:
    """Each of the values that has a tag, and each such value inside them."""
    for value in values:
        if isinstance(value, list):
            yield value
            if value[0] in ("object", "without"):
                yield from nodes(list(value[2].values()))
            elif value[0] in MAPPINGS or value[0] == "defaultdict":
                yield from nodes(chain.from_iterable(value[-1]))
            elif value[0] in SEQUENCES or value[0] == "deque":
                yield from nodes(value[-1])


class Record(dict[str, Any]):
    """The saved fields of an object."""

    label = ""

    def __hash__(self) -> int:  # type: ignore[override]
        return id(self)


class StandIn(str):
    """The name of an enum's lost member, or "picture". It is written back as it was."""

    written: Value


class DictReader(Reader):
    """Gives a `Record` for each object."""

    def __init__(self, folders: Folders) -> None:
        super().__init__(folders, {}, [])

    def value(self, written: Value) -> Any:
        match written:
            case ["object", str(label), dict(fields)]:
                with suppress(DataError):  # Its class tells which enum a name means.
                    self.kind(label)
                record = Record({name: self.value(item) for name, item in fields.items()})
                record.label = label
                return record
            case ["enum", _, which]:
                with suppress(DataError):
                    return super().value(written)
                return _stand_in(which, written)
            case ["picture", _]:
                return _stand_in("picture", written)
        return super().value(written)


class DictWriter(Writer):
    """Writes what a `DictReader` gave."""

    def value(self, value: Any, depth: int = 0) -> Value:
        if type(value) is Record:
            fields = {name: self.value(item, depth + 1) for name, item in value.items()}
            return ["object", value.label, fields]
        return value.written if type(value) is StandIn else super().value(value, depth)


def _stand_in(text: object, written: Value) -> StandIn:
    stand_in = StandIn(text)
    stand_in.written = written
    return stand_in
