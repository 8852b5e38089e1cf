"""Annotations for the fields of components, which packing, loading and schemas all read."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeAlias, TypeVar

from msgspec import Meta

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

SHARED = "shared"
ENTITY = "entity"

Shared: TypeAlias = Annotated[T, SHARED]
"""Lets a packed component have a field of any immutable type. Equal values are stored once."""

Entity: TypeAlias = Annotated[int, ENTITY]
"""The id of another entity, or 0 for none."""

if TYPE_CHECKING:  # Code may name a file with text. Data is always read into a Path.
    File: TypeAlias = Path | str
else:
    File = Path

Byte: TypeAlias = Annotated[int, Meta(ge=0, le=255)]
Positive: TypeAlias = Annotated[float, Meta(gt=0)]
NonNegative: TypeAlias = Annotated[float, Meta(ge=0)]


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
