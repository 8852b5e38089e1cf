"""What a save calls a class, and finding it again among those that exist. Nothing is imported.

A component has its name in data, and a class of the engine's its own name. Any other has its name
and a checksum of where it was declared, `Item#5f3a9c01`, which only tells namesakes apart.
"""

import sys
import zlib
from collections.abc import Collection, Iterator
from dataclasses import is_dataclass
from enum import Enum
from typing import Any
from weakref import WeakValueDictionary

from ecs_tiles.ecs.component import NAMED, name_of, named
from ecs_tiles.errors import DataError
from ecs_tiles.formats.fields import remembered
from ecs_tiles.formats.names import same_name
from ecs_tiles.saves.classes import declared, is_built_in, is_record
from ecs_tiles.saves.document import needs_migration

_found: WeakValueDictionary[str, type[Any]] = WeakValueDictionary()
"""Classes by their own labels."""
_data_name = remembered(name_of)


def label_of(kind: type[Any]) -> str:
    if NAMED.get(name := _data_name(kind)) is kind:
        return name
    _found[label := _own_label(kind)] = kind
    return label


def label_for_path(path: str) -> str:
    """The label of the class at `module:Outer.Name`."""
    name = path.replace(":", ".").rpartition(".")[2]
    return name if path.startswith("ecs_tiles.") else f"{name}#{zlib.crc32(path.encode()):08x}"


def short(label: str) -> str:
    return label.partition("#")[0]


def find(
    label: str, fields: Collection[str], in_use: Collection[type[Any]], is_enum: bool
) -> type[Any]:
    """The class with a label or, if that has moved, the likeliest of its name."""
    if label in NAMED and not is_enum:
        return NAMED[label]
    if (kind := _found.get(label)) and _is_current(kind) and issubclass(kind, Enum) == is_enum:
        return kind
    name = short(label)
    found = [kind for kind in in_use if kind.__name__ == name] or _published(name)
    exact = (kind for kind in found if _own_label(kind) == label)
    if not any(_is_current(kind) or "<locals>" in kind.__qualname__ for kind in exact):
        found = [kind for kind in _descendants(object) if _is_called(kind, name)]
    if not (found := [kind for kind in dict.fromkeys(found) if issubclass(kind, Enum) == is_enum]):
        cause = (
            f'there is no component or class "{name}". If it is your own, import its module first'
            " (--import on the command line)."
        )
        raise needs_migration(cause, name)
    if not (savable := [kind for kind in found if is_enum or is_record(kind)]):
        raise DataError(f"a save cannot hold a {name}.")

    def likelihood(kind: type[Any]) -> tuple[bool, ...]:
        exact, fitting = _own_label(kind) == label, set(fields) <= set(declared(kind))
        same_maker = is_built_in(kind) == (name == label)  # The game's own Label is not ours.
        return exact, same_maker, _is_current(kind), kind in in_use, kind is named(name), fitting

    best: type[Any] = max(reversed(savable), key=likelihood)
    rivals = [kind for kind in savable if likelihood(kind) == likelihood(best)]
    if _is_current(best) and len(rivals) > 1:
        lines = (f'save.rename("{name}", "{_path(kind)}")' for kind in rivals)
        raise DataError(
            f'several classes are called "{name}". Add a migration with {" or ".join(lines)}.'
        )
    _found[_own_label(best)] = best
    return best


@remembered
def _own_label(kind: type[Any]) -> str:
    return kind.__name__ if is_built_in(kind) else label_for_path(_path(kind))


def _path(kind: type[Any]) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"


def _is_called(kind: type[Any], name: str) -> bool:
    """A component may have become a plain dataclass, but a library's namesake is not it."""
    if not same_name(kind.__name__, name):
        return False
    return kind.__name__ == name or (is_dataclass(kind) and _is_current(kind))


def _is_current(kind: type[Any]) -> bool:
    """Whether its module has it under its name, and not a newer class."""
    holder: Any = sys.modules.get(kind.__module__)
    for part in kind.__qualname__.split("."):
        holder = getattr(holder, "__dict__", {}).get(part)
    return holder is kind


def _published(name: str) -> list[type[Any]]:
    """The classes that modules have under a name. That is quicker than going through them all."""
    held = (getattr(each, "__dict__", {}).get(name) for each in list(sys.modules.values()))
    return [kind for kind in held if isinstance(kind, type)]


def _descendants(kind: type[Any]) -> Iterator[type[Any]]:
    for child in type.__subclasses__(kind):
        yield child
        yield from _descendants(child)
