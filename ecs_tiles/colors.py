"""Fields that hold a colour, and take whatever pygame does."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import pygame

from ecs_tiles.formats.fields import Byte, Spelling


def rgba(color: Any) -> tuple[int, int, int, int]:
    """Takes all that pygame does, and also spaces round a name, or any sequence of numbers."""
    if isinstance(color, Iterable):
        color = color.strip() if isinstance(color, str) else tuple(map(int, color))
    red, green, blue, alpha = pygame.Color(color)
    return red, green, blue, alpha


def rgb(color: Any) -> Any:
    """A colour without its alpha. Three numbers pass unchanged: the field checks their range."""
    is_three = isinstance(color, tuple | list) and len(color) == 3
    return color if is_three or color is None else rgba(color)[:3]


if TYPE_CHECKING:  # Any of these may be assigned, and three numbers are read back.
    Color: TypeAlias = tuple[int, int, int] | Any
else:
    Color = Annotated[
        tuple[Byte, Byte, Byte], Spelling(rgb, 'a colour, such as "red" or "#ff8000"')
    ]
