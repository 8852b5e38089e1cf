"""What a dataclass declares, for the tools that describe it: types, defaults and docstrings."""

import ast
import dataclasses
import inspect
import json
import math
import os
import re
from collections.abc import Mapping
from enum import Enum
from functools import cache
from itertools import pairwise
from pathlib import Path
from textwrap import dedent
from typing import Any, Literal, NamedTuple, Union, get_args

from msgspec import Meta

from ecs_tiles.formats.convert import SEQUENCES, WORDS, field_types, taken_apart
from ecs_tiles.formats.fields import Named

BY_THE_ENGINE = "Set by the engine."


class Field(NamedTuple):
    name: str
    hint: Any
    default: Any
    """None if it has none, as well as if that is its default."""
    required: bool
    doc: str

    @property
    def internal(self) -> bool:
        return self.doc.endswith(BY_THE_ENGINE)


class Shape(NamedTuple):
    """An annotation, taken apart the way that loading takes it."""

    form: Literal["single", "path", "choice", "either", "list", "named", "table", "any", "other"]
    kind: Any
    parts: tuple[Any, ...] = ()
    """The names of a choice, the members of an either, or the items of a list or a named."""
    fixed: bool = False
    """Whether a list has exactly one item for each of `parts`."""
    limits: tuple[Meta, ...] = ()


def shape_of(hint: Any) -> Shape:
    kind, parts = taken_apart(hint)
    if kind is Union:
        members = tuple(part for part in parts if shape_of(part).form != "other")
        if len(members) > 1:
            return Shape("either", kind, members)
        return shape_of(members[0]) if members else Shape("other", kind)
    if kind in SEQUENCES:
        fixed = kind is tuple and bool(parts) and parts[-1] is not Ellipsis
        return Shape("list", kind, parts if fixed else parts[:1] or (Any,), fixed)
    if kind in (dict, Named, Mapping):
        return Shape("named", kind, parts[-1:] or (Any,))
    if kind is Literal:
        return Shape("choice", kind, parts)
    if isinstance(kind, type) and issubclass(kind, Enum):
        return Shape("choice", kind, tuple(name.lower() for name in kind.__members__))
    if kind in WORDS:
        return Shape("single", kind, limits=tuple(m for m in get_args(hint) if isinstance(m, Meta)))
    if dataclasses.is_dataclass(kind):
        return Shape("table", kind)
    return Shape("path" if kind is Path else "any" if kind is Any else "other", kind)


def fields_of(kind: Any) -> list[Field]:
    """The fields that data can set."""
    hints = field_types(kind)
    docs = {name: doc for base in kind.__mro__[::-1] for name, doc in _field_docs(base).items()}
    found = []
    for field in dataclasses.fields(kind):
        if field.name in hints and shape_of(hints[field.name]).form != "other":
            factory = field.default_factory
            default = field.default if factory is dataclasses.MISSING else factory()
            required = default is dataclasses.MISSING
            default, doc = None if required else default, docs.get(field.name, "")
            found.append(Field(field.name, hints[field.name], default, required, doc))
    return found


def doc_of(kind: Any) -> str:
    """A class's docstring on one line, but not the signature that a dataclass gets for one."""
    doc = kind.__doc__ or ""
    return "" if doc.startswith(f"{kind.__name__}(") else " ".join(doc.split())


@cache
def _field_docs(kind: Any) -> dict[str, str]:
    """The strings that follow the fields in a class's source. Python itself keeps none."""
    try:
        [declaration] = ast.parse(dedent(inspect.getsource(kind))).body
    except (OSError, TypeError, SyntaxError, ValueError):
        return {}
    docs = {}
    for pair in pairwise(getattr(declaration, "body", ())):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(ast.Constant(str(text))):
                docs[name] = " ".join(text.split())
    return docs


def as_data(value: Any, folder: Path = Path()) -> Any:
    """A value as a file in `folder` would give it, or None if no file can."""
    if isinstance(value, Enum):
        return value.name.lower() if value.name else None
    if isinstance(value, Path):
        return Path(os.path.relpath(value, folder) if value.is_absolute() else value).as_posix()
    if isinstance(value, SEQUENCES):
        items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
        return [as_data(item, folder) for item in items]
    if dataclasses.is_dataclass(value):
        own = {field: getattr(value, field.name) for field in dataclasses.fields(value)}
        value = {field.name: item for field, item in own.items() if item != field.default}
    if isinstance(value, Mapping):
        items = [(str(key), as_data(item, folder)) for key, item in value.items()]
        return {key: item for key, item in items if item is not None}
    if isinstance(value, float):
        return int(value) if value.is_integer() else value if math.isfinite(value) else None
    return value if isinstance(value, int | str) else None


def as_toml(data: Any) -> str:
    """What `as_data` gives, on one line of TOML."""
    if isinstance(data, list):
        return f"[{', '.join(map(as_toml, data))}]"
    if isinstance(data, dict) and data:
        keys = [key if re.fullmatch(r"[\w-]+", key, re.ASCII) else as_toml(key) for key in data]
        pairs = [f"{key} = {as_toml(item)}" for key, item in zip(keys, data.values(), strict=True)]
        return f"{{ {', '.join(pairs)} }}"
    return "none" if data is None else json.dumps(data, ensure_ascii=False)
