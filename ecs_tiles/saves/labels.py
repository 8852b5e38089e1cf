"""What a save calls a class, and finding it again among those that exist. Nothing is imported.

A component has its name in data, and any other class its own name. Only where two classes share
a name does a label have the module too: `shop:Item`.
"""

import sys
from collections.abc import Collection, Container, Iterator
from dataclasses import is_dataclass
from enum import Enum
from typing import Any

from ecs_tiles.ecs.component import NAMED, name_of, named
from ecs_tiles.errors import DataError
from ecs_tiles.formats.fields import remembered
from ecs_tiles.formats.names import fold
from ecs_tiles.saves.classes import declared, is_built_in, is_record
from ecs_tiles.saves.document import needs_migration

_found: dict[tuple[str, int], list[type[Any]]] = {}
"""The last answers of `_published`."""


def label_of(kind: type[Any], taken: Container[str]) -> str:
    label = name if NAMED.get(name := _data_name(kind)) is kind else _class_label(kind)
    return _qualified(kind) if label in taken else label


def short(label: str) -> str:
    return label.replace(":", ".").rpartition(".")[2]


def same_name(one: str, other: str) -> bool:
    """Whether two names differ only in letter case and underscores."""
    return fold(one).replace("_", "") == fold(other).replace("_", "")


def find(
    label: str, fields: Collection[str], in_use: Collection[type[Any]], is_enum: bool
) -> type[Any]:
    """The class with a label. Of namesakes, one that is in use or has the `fields` goes first."""
    name = short(label)
    if label in NAMED and not is_enum:
        return NAMED[label]
    known = [kind for kind in in_use if kind.__name__ == name]
    found = [k for k in (*_published(name), *known) if issubclass(k, Enum) == is_enum]
    if not found or (":" in label and label not in map(_qualified, found)):
        found = [kind for kind in _descendants(object) if _is_called(kind, name)]
        found = [kind for kind in found if issubclass(kind, Enum) == is_enum]
    if not found:
        cause = (
            f'there is no component or class "{name}". If it is your own, import its module first'
            " (--import on the command line)."
        )
        raise needs_migration(cause, name)
    if not (savable := list(filter(_is_savable, found))):
        raise DataError(f"a save cannot hold a {name}.")

    if len(set(savable)) == 1:
        return savable[0]

    def likelihood(kind: type[Any]) -> tuple[bool, ...]:
        is_ours = is_built_in(kind) and (":" not in label or label.startswith("ecs_tiles."))
        exact, fitting = _qualified(kind) == label, set(fields) <= set(declared(kind))
        return (
            exact,
            is_ours and fitting,
            _is_current(kind),
            kind in known,
            kind is named(name),
            fitting,
        )

    likeliest: type[Any] = max(reversed(savable), key=likelihood)
    return likeliest


_data_name = remembered(name_of)


@remembered
def _class_label(kind: type[Any]) -> str:
    _found.clear()
    rivals = {*filter(_is_savable, _published(kind.__name__)), named(kind.__name__) or kind}
    return kind.__name__ if rivals <= {kind} or is_built_in(kind) else _qualified(kind)


def _is_called(kind: type[Any], name: str) -> bool:
    """A component may have become a plain dataclass, but a library's namesake is not it."""
    if not same_name(kind.__name__, name):
        return False
    return kind.__name__ == name or (is_dataclass(kind) and _is_current(kind))


def _qualified(kind: type[Any]) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"


def _is_savable(kind: type[Any]) -> bool:
    return issubclass(kind, Enum) or is_record(kind)


def _is_current(kind: type[Any]) -> bool:
    """Whether its module has it under its name, and not a newer class."""
    holder: Any = sys.modules.get(kind.__module__)
    for part in kind.__qualname__.split("."):
        holder = getattr(holder, "__dict__", {}).get(part)
    return holder is kind


def _published(name: str) -> list[type[Any]]:
    """The classes that modules have under a name. Looking takes a millisecond, so it is kept."""
    key = name, len(sys.modules)
    if not (_found.get(key) and all(map(_is_current, _found[key]))):
        held = (getattr(each, "__dict__", {}).get(name) for each in list(sys.modules.values()))
        kinds = dict.fromkeys(kind for kind in held if isinstance(kind, type))
        _found[key] = [kind for kind in kinds if kind.__name__ == name and _is_current(kind)]
    return _found[key]


def _descendants(kind: type[Any]) -> Iterator[type[Any]]:
    for child in type.__subclasses__(kind):
        yield child
        yield from _descendants(child)
