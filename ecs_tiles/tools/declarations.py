"""What a dataclass declares, for the tools that describe it: types, defaults and docstrings."""

import ast
import dataclasses
import inspect
import json
import math
import re
from collections.abc import Mapping
from enum import Enum, Flag
from functools import cache
from itertools import pairwise
from pathlib import Path
from textwrap import dedent
from typing import Any, NamedTuple

from ecs_tiles.formats.fields import (
    INTERNAL,
    SEQUENCES,
    FieldType,
    describe,
    field_types,
    variant_name,
)
from ecs_tiles.formats.files import relative


class Field(NamedTuple):
    name: str
    type: FieldType
    default: Any
    """None if it has none, as well as if that is its default."""
    required: bool
    doc: str

    @property
    def internal(self) -> bool:
        return INTERNAL in self.type.marks


def fields_of(kind: Any) -> list[Field]:
    """The fields that data can set. A variant's first goes by the variant's name."""
    types = field_types(kind)
    docs = {name: doc for base in kind.__mro__[::-1] for name, doc in _field_docs(base).items()}
    found = []
    for field in dataclasses.fields(kind):
        if field.name in types and types[field.name].in_data().form != "other":
            factory = field.default_factory
            default = field.default if factory is dataclasses.MISSING else factory()
            required = default is dataclasses.MISSING
            default, doc = None if required else default, docs.get(field.name, "")
            found.append(Field(field.name, types[field.name], default, required, doc))
    if name := variant_name(kind):
        first = found[0] if found else Field(name, describe(bool), None, True, "")
        found[:1] = [first._replace(name=name, default=None, required=True)]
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
    if isinstance(value, Flag) and len(value) != 1:
        return [as_data(member) for member in value]
    if isinstance(value, Enum):
        return value.name.lower() if value.name else None
    if isinstance(value, Path):
        return relative(value, folder) if value.is_absolute() else value.as_posix()
    if isinstance(value, SEQUENCES):
        items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
        return [as_data(item, folder) for item in items]
    if dataclasses.is_dataclass(value):
        own = {field: getattr(value, field.name) for field in dataclasses.fields(value)}
        first = {}
        if name := variant_name(type(value)):
            first[name] = own.pop(next(iter(own))) if own else True
        value = first | {field.name: item for field, item in own.items() if item != field.default}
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
