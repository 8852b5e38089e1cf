"""Components: declaring them, their names in data files, and what counts as one."""

import dataclasses
import re
from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any, TypeVar, dataclass_transform, overload
from weakref import WeakSet

from ecs_tiles.ecs.columns import ATOMS
from ecs_tiles.ecs.packing import packed_class
from ecs_tiles.formats.fields import remembered
from ecs_tiles.formats.names import bare, fold

C = TypeVar("C")
Kinds = tuple[type[Any], ...]

NAMED: dict[str, type[Any]] = {}
"""Components by their name in data. Of two with one name, the later wins."""

PACKED: WeakSet[type[Any]] = WeakSet()


@overload
def component(kind: type[C], /) -> type[C]: ...
@overload
def component(
    *, packed: bool = False, needs: Iterable[type[Any]] = ()
) -> Callable[[type[C]], type[C]]: ...
@dataclass_transform(field_specifiers=(dataclasses.field,))
def component(
    kind: type[Any] | None = None, /, *, packed: bool = False, needs: Iterable[type[Any]] = ()
) -> Any:
    """Make a class a dataclass, unless it is one, and let data files name it in snake case.

    `packed` keeps its fields in arrays. `needs` lists components that come along with it, with
    their defaults, on an entity that lacks them.
    """

    def declare(kind: type[Any]) -> type[Any]:
        own_init = "__init__" in vars(kind) or "__dataclass_fields__" in vars(kind)
        if "__dataclass_fields__" not in vars(kind):
            kind = dataclasses.dataclass(kind)
        if packed:
            kind = packed_class(kind, own_init)
            PACKED.add(kind)
        kind._needs = tuple(dict.fromkeys(n for need in needs for n in (need, *needs_of(need))))
        NAMED[name_of(kind)] = kind
        return kind

    return declare(kind) if kind else declare


def needs_of(kind: type[Any]) -> tuple[type[Any], ...]:
    """All that a component brings along, directly or not."""
    return getattr(kind, "_needs", ())


@remembered
def maker_of(kind: type[C]) -> Callable[[], C]:
    """The quickest way to make a component with its defaults."""
    plain = kind in PACKED and kind._layout.plain_init  # type: ignore[attr-defined]
    return kind().__copy__ if plain else kind  # type: ignore[attr-defined]


@remembered
def name_of(kind: type[Any]) -> str:
    """A component's name in data: `GridCell` is `grid_cell`."""
    return fold(re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", kind.__name__))


def named(name: str) -> type[Any] | None:
    """The component that a name in data means, whatever its letter case and underscores."""
    if name in NAMED:
        return NAMED[name]
    wanted = bare(name)
    return next((kind for known, kind in NAMED.items() if known.replace("_", "") == wanted), None)


def copies(model: Any, count: int) -> list[Any]:
    """Deep copies. Most components hold nothing that can change, and those are copied quickly."""
    if dataclasses.is_dataclass(model) and not hasattr(model, "__post_init__"):
        fields = dataclasses.fields(model)
        values = {field.name: getattr(model, field.name) for field in fields if field.init}
        fixed = all(type(value) in ATOMS or deepcopy(value) is value for value in values.values())
        if fixed and len(values) == len(fields):
            make: Any = type(model)
            return [make(**values) for _ in range(count)]
    return [deepcopy(model) for _ in range(count)]


def check_instance(kind: type[Any]) -> None:
    if issubclass(kind, type):
        raise TypeError("A component is an instance, such as Position(), not the class itself.")
    if kind in (list, tuple):
        raise TypeError(f"A {kind.__name__} is no component. Give each as an argument of its own.")


def already_attached(component: object) -> ValueError:
    return ValueError(
        f"This {type(component).__name__} is already on an entity. Use copy.copy() of it."
    )
