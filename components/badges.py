"""Text and gauges over a unit's picture."""

from numbers import Real
from typing import Annotated

from msgspec import Meta

from ecs_tiles.colors import Color
from ecs_tiles.components.position import Position
from ecs_tiles.ecs.component import component
from ecs_tiles.formats.fields import File, Positive, Share, Shared, Spelling

LONGEST_TEXT = 250


def _as_text(value: object) -> str:
    if not isinstance(value, str | Real) or len(text := str(value)) > LONGEST_TEXT:
        raise ValueError
    return text


_Text = Annotated[str, Spelling(_as_text, f"text of up to {LONGEST_TEXT} characters")]
_Pixels = Annotated[int, Meta(ge=1, le=256)]


@component(packed=True, needs=[Position])
class Label:
    """Text over a unit's picture and its Bar or, without those, standing on its feet."""

    text: Shared[_Text] = ""
    """What it says, in one line or several: up to 250 characters, or a number."""
    color: Color = (255, 255, 255)
    """The colour of the letters."""
    size: Shared[_Pixels] = 12
    """The height of the letters, in pixels."""
    font: Shared[File | None] = None
    """A TrueType file. By default it is pygame's own."""
    opacity: Share = 1.0
    """From 0, unseen, to 1."""
    offset_y: float = 0.0
    """Moves it up, in pixels."""
    outline: Shared[bool] = True
    """Whether the letters have a black edge, so as to show on any ground."""


@component(packed=True, needs=[Position])
class Bar:
    """A gauge over a unit's picture."""

    of: Shared[str]
    """A number in one of the unit's packed components, such as "health.hp"."""
    full: Positive = 100.0
    """The value at which it is full."""
    color: Color = (80, 220, 80)
    """The colour of the part that is filled. The rest, and the border, are black."""
    size: Shared[tuple[_Pixels, Annotated[int, Meta(ge=1, le=64)]]] = (24, 3)
    """Its width and height inside the border, in pixels."""
    offset_y: float = 0.0
    """Moves it up, in pixels."""
