"""What a field's annotation means. Packing, loading, saving and schemas all read it from here."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum
from functools import lru_cache
from pathlib import Path
from types import UnionType
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Literal,
    NamedTuple,
    TypeAlias,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

from msgspec import Meta

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

SHARED, ENTITY, INTERNAL = "shared", "entity", "internal"
LEVEL = "level"
SEQUENCES = (tuple, list, set, frozenset)

Shared: TypeAlias = Annotated[T, SHARED]
"""Lets a packed component have a field of any immutable type. Equal values are stored once."""

Entity: TypeAlias = Annotated[int, ENTITY]
"""The id of another entity, or 0 for none."""

Internal: TypeAlias = Annotated[T, INTERNAL]
"""A field that the engine sets. The tools don't offer it to authors."""

if TYPE_CHECKING:  # Code may name a file with text. Data is always read into a Path.
    File: TypeAlias = Path | str
else:
    File = Path

SceneName: TypeAlias = Annotated[File, LEVEL]
"""A scene or a map, which `#LEVEL` may follow."""

Byte: TypeAlias = Annotated[int, Meta(ge=0, le=255)]
Positive: TypeAlias = Annotated[float, Meta(gt=0)]
NonNegative: TypeAlias = Annotated[float, Meta(ge=0)]
Share: TypeAlias = Annotated[float, Meta(ge=0, le=1)]


class Spelling(NamedTuple):
    """Marks a type that can also be given in other forms, which `read` turns into it."""

    read: Callable[[Any], Any]
    described: str

    def __repr__(self) -> str:
        """The same in every process, since saves and the kernel cache go by annotations' text."""
        return f"Spelling({self.described!r})"


class Variants:
    """Marks a type that is any one of some dataclasses, to which a game can add its own.

    In data each is a table, in which the variant's name is the key of its first field.
    """

    def __init__(self, noun: str) -> None:
        self.noun = noun
        self.named: dict[str, type[Any]] = {}
        """By name in data. Of two with one name, the later wins."""

    def add(self, name: str, kind: Any) -> None:
        self.named[name], kind._variant = kind, (self, name)

    def __contains__(self, value: object) -> bool:
        return getattr(type(value), "_variant", (None,))[0] is self

    def __repr__(self) -> str:
        return f"Variants({self.noun!r})"


def variant_name(kind: type[Any]) -> str:
    """Empty for a class that is no variant."""
    return getattr(kind, "_variant", (None, ""))[1]


class Named(Mapping[str, T_co]):
    """A table of values by name that cannot change, and so can be a `Shared` field."""

    def __init__(self, items: Mapping[str, T_co] | Iterable[tuple[str, T_co]] = ()) -> None:
        self._items = dict(items)

    def __getitem__(self, name: str) -> T_co:
        return self._items[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def __repr__(self) -> str:
        return f"Named({self._items!r})"


class FieldType(NamedTuple):
    """An annotation, taken apart."""

    hint: Any
    """The annotation as it was written."""
    form: Literal[
        "single", "path", "choice", "either", "list", "named", "table", "variant", "any", "other"
    ]
    kind: Any
    """Its class, without arguments or marks."""
    marks: tuple[Any, ...]
    """What `Annotated` adds, such as `SHARED` or a number's limits."""
    parts: tuple["FieldType", ...] = ()
    """A union's members ("either"), a list's items, or a mapping's keys and values ("named")."""
    fixed: bool = False
    """Whether a list has exactly one item for each of `parts`."""
    choices: Mapping[Any, Any] = Named()
    """The values of a choice, or the classes of a variant, by what a data file calls them."""

    def has_mark(self, mark: str) -> bool:
        """Whether it, or any part of it, has the mark."""
        return mark in self.marks or any(part.has_mark(mark) for part in self.parts)

    def spelling(self) -> Spelling | None:
        """Its own, or that of one of its alternatives."""
        options = (self, *self.parts) if self.form == "either" else (self,)
        marks = (mark for option in options for mark in option.marks)
        return next((mark for mark in marks if isinstance(mark, Spelling)), None)

    def in_data(self) -> "FieldType":
        """A union without the members that no data file can give, such as None or a Surface."""
        if self.form != "either":
            return self
        if len(members := tuple(part for part in self.parts if part.form != "other")) > 1:
            return self._replace(parts=members)
        return members[0] if members else self._replace(form="other")


def remembered(question: Callable[[Any], T]) -> Callable[[Any], T]:
    """Cache a function that takes a class. The result is shared, so do not change it."""
    return lru_cache(1024)(question)


def describe(hint: Any) -> FieldType:
    bare, *marks = get_args(hint) if get_origin(hint) is Annotated else [hint]
    kind, arguments = get_origin(bare) or bare, get_args(bare)
    found = FieldType(hint, "other", kind, tuple(marks))
    if marks and isinstance(marks[0], Variants):
        return found._replace(form="variant", choices=marks[0].named)
    if kind is Literal:
        return found._replace(form="choice", choices={value: value for value in arguments})
    if isinstance(kind, type) and issubclass(kind, Enum):
        members = {name.lower(): member for name, member in kind.__members__.items()}
        return found._replace(form="choice", choices=members)
    parts = tuple(describe(argument) for argument in arguments if argument is not Ellipsis)
    if kind in (Union, UnionType):
        return found._replace(form="either", parts=parts)
    if kind in SEQUENCES:
        fixed = kind is tuple and 0 < len(parts) == len(arguments)
        return found._replace(form="list", parts=parts or (describe(Any),), fixed=fixed)
    if kind in (dict, Named, Mapping):
        return found._replace(form="named", parts=parts or (describe(Any), describe(Any)))
    if kind in (float, int, bool, str):
        return found._replace(form="single")
    if dataclasses.is_dataclass(kind):
        return found._replace(form="table")
    if kind in (Path, Any):
        return found._replace(form="path" if kind is Path else "any")
    return found._replace(parts=parts)


@remembered
def annotated_types(owner: Any) -> dict[str, FieldType]:
    """The annotations of a class or a function, by name."""
    hints = get_type_hints(owner, include_extras=True)
    return {name: describe(hint) for name, hint in hints.items() if name != "return"}


@remembered
def known_types(kind: Any) -> dict[str, FieldType]:
    """`annotated_types`, or none if they name something that only a type checker can see."""
    try:
        return annotated_types(kind)
    except (NameError, TypeError):
        return {}


@remembered
def field_types(kind: Any) -> dict[str, FieldType]:
    """The fields of a dataclass that data can set."""
    types = annotated_types(kind)
    return {field.name: types[field.name] for field in dataclasses.fields(kind) if field.init}


class PackedField(NamedTuple):
    """A field of a packed component that lies in the record itself."""

    name: str
    code: str
    """Its `struct` format character."""
    shape: tuple[int, ...] = ()
    enum: type[Enum] | None = None
