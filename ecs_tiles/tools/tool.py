"""The base class of menus, panels and the like."""

import pygame

from ecs_tiles.errors import DataError


class Tool:
    """Something that works beside a game in its window, without being part of the game."""

    window_pixels = False
    """With a fixed resolution, whether it draws and sees the mouse in the window's own pixels."""

    def handle(self, event: pygame.event.Event) -> bool:
        """Look at an event before the game does. True keeps it from the game."""
        return False

    def update(self) -> None:
        """Called before each frame's ticks, even in a pause."""

    def draw(self, surface: pygame.Surface) -> None:
        """Called on the finished frame."""

    def rescue(self, error: DataError) -> bool:
        """Hear of a fault in a file that a tick or a frame ran into. True lets the game go on."""
        return False

    def close(self) -> None:
        """Called when play ends."""
