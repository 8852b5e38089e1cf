"""The steps of a Script: declaring them, and the built-in ones."""

import dataclasses
from collections.abc import Iterator, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias, TypeVar, dataclass_transform

from ecs_tiles.components.position import Facing
from ecs_tiles.ecs.columns import frozen
from ecs_tiles.ecs.component import name_of
from ecs_tiles.ecs.field_paths import field_path
from ecs_tiles.formats.convert import Location, convert, read_variant
from ecs_tiles.formats.fields import Entity, NonNegative, Positive, Variants, field_types

S = TypeVar("S")

STEPS = Variants("step")

if TYPE_CHECKING:  # Code may give a list, or a direction's name. Each is converted as in data.
    Steps: TypeAlias = Sequence[Any]
    Way: TypeAlias = Facing | str
else:
    Steps = tuple[Annotated[Any, STEPS], ...]
    Way = Facing

Who: TypeAlias = str | Entity
"""A unit's name, its type if it is the only one, or its id. Empty means the script's own."""

Ease: TypeAlias = Literal["linear", "in", "out", "in_out"]


@dataclass_transform(frozen_default=True, field_specifiers=(dataclasses.field,))
def step(kind: type[S], /) -> type[S]:
    """Make a class a frozen dataclass, and let scripts in data name it in snake case.

    It may have the methods `start(world, entity)`, which is called once, and
    `update(world, entity, elapsed)`, which is called in every tick until it gives True.
    """
    declared: Any = kind
    if "__dataclass_fields__" not in vars(kind):
        declared = dataclasses.dataclass(frozen=True)(kind)
    if not declared.__dataclass_params__.frozen:
        raise TypeError(f"{kind.__name__}: a step is shared by many units, so it must be frozen.")
    fill_in, place = declared.__init__, Location(kind.__name__)

    @wraps(fill_in)
    def fill_in_and_check(self: Any, *args: Any, **keywords: Any) -> None:
        fill_in(self, *args, **keywords)
        given = {name: getattr(self, name) for name in field_types(declared)}
        for name, value in read_variant(declared, next(iter(given), ""), given, place).items():
            object.__setattr__(self, name, frozen(value))

    declared.__init__ = fill_in_and_check
    STEPS.add(name_of(kind), declared)
    return kind


@step
class Wait:
    """Lets time pass."""

    seconds: NonNegative
    """How long."""


@step
class Signal:
    """Emits `Signalled`, and releases the scripts that wait for it."""

    name: str
    """Any text."""


@step
class WaitFor:
    """Waits for a signal."""

    name: str
    """The signal's, in any letter case."""


@step
class Walk:
    """Walks a unit somewhere. It ends when the unit arrives, or cannot."""

    to: tuple[int, int] | str | Entity
    """A cell as `(col, row)`, or a map object to stand on, or a unit to stand beside and face."""
    who: Who = ""
    """The unit, by name or type. By default it is the script's own."""
    speed: Positive | None = None
    """Pixels a second. By default it is that of the unit's `controlled` or other behaviour."""
    nearest: bool = False
    """Whether to settle for the nearest cell that it can reach."""


@step
class Face:
    """Turns a unit."""

    direction: Way
    """Which way."""
    who: Who = ""
    """The unit, by name or type. By default it is the script's own."""


@step
class LookAt:
    """Turns a unit toward something."""

    target: str | Entity
    """Another unit, or a map object."""
    who: Who = ""
    """The unit, by name or type. By default it is the script's own."""


@step
class Play:
    """Plays a clip of a unit's Sprite, and lasts as long as that does."""

    clip: str
    """Its name."""
    who: Who = ""
    """The unit, by name or type. By default it is the script's own."""
    loop: bool = False
    """Whether it plays over and over. The script then goes on at once."""


@step
class Pan:
    """Glides the camera."""

    target: tuple[float, float] | str | Entity
    """A unit, which it then follows; a map object; or a point in world pixels."""
    seconds: NonNegative = 1.0
    """How long it takes."""


@step
class Hold:
    """Has a unit ignore the keys and its behaviours, until it is released or the script ends."""

    who: Who = ""
    """The unit, by name or type. By default it is the script's own."""


@step
class Release:
    """Ends a hold."""

    who: Who = ""
    """The unit, by name or type. By default it is the script's own."""


@step
class Despawn:
    """Removes a unit. For the script's own, that ends the script."""

    who: Who = ""
    """The unit, by name or type. By default it is the script's own."""


@step
class Set:
    """Assigns to a field."""

    field: str
    """A component and a field, such as "sprite.visible"."""
    to: Any
    """The value, as a unit file would give it."""
    who: Who = ""
    """The unit, by name or type. By default it is the script's own."""

    @staticmethod
    def _refine(fields: dict[str, Any], first: Location, place: Location) -> dict[str, Any]:
        wanted = field_path(fields["field"], first).type
        if "to" not in fields:
            return fields
        return fields | {"to": convert(fields["to"], wanted, place.at("to"))}


@step
class Tween:
    """Moves a number, or several, from where it stands to a new value."""

    field: str
    """A component and a field, such as "sprite.opacity"; or "position", for both x and y."""
    to: Any
    """The value at the end."""
    seconds: NonNegative = 1.0
    """How long it takes."""
    ease: Ease = "linear"
    """Where it goes slowly: `in` at the start, `out` at the end, `in_out` at both."""
    who: Who = ""
    """The unit, by name or type. By default it is the script's own."""

    @staticmethod
    def _refine(fields: dict[str, Any], first: Location, place: Location) -> dict[str, Any]:
        wanted = field_path(fields["field"], first).type
        parts = wanted.parts if wanted.fixed else [wanted]
        if any(part.kind not in (int, float) for part in parts):
            raise first.fault(f'"{fields["field"]}" is no number. Change it with a `set` step.')
        return Set._refine(fields, first, place)


@step
class Together:
    """Begins several steps at once, and ends with the last of them."""

    steps: Steps
    """Those steps."""


def parts_of(each: Any) -> Sequence[Any]:
    """The steps that run side by side in one step: itself, unless it is a Together."""
    if type(each) is not Together:
        return (each,)
    return [part for inner in each.steps for part in parts_of(inner)]


def located(steps: Steps, place: Location) -> Iterator[tuple[Any, Location]]:
    """Every step but the Togethers, at any depth, with its place in a file."""
    for index, each in enumerate(steps):
        if type(each) is Together:
            yield from located(each.steps, place.at(index).at("together"))
        else:
            yield each, place.at(index)
