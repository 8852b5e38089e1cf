"""What a window shows while kernels compile, on the first run ever."""

import time

import pygame

from ecs_tiles.devices.screen import Screen


class Closed(Exception):
    """The window was closed during the wait."""


class LoadingScreen:
    """A watcher of the compiler. It shows the progress, and raises Closed to end the wait."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._start = self._drawn = time.perf_counter()

    def __call__(self, done: float | None) -> None:
        if pygame.event.peek(pygame.QUIT):
            raise Closed
        if (now := time.perf_counter()) - self._drawn > 1 / 15:
            self._drawn = now
            self.show(f"Compiling, on this first run only: {now - self._start:.0f} s", done)

    def show(self, text: str, done: float | None = None) -> None:
        pygame.event.pump()
        window = self._screen.window()
        width, height = window.get_size()
        bar = pygame.Rect(width // 5, height // 2 + 8, width * 3 // 5, max(height // 40, 4))
        label = pygame.font.Font(None, max(width // 28, 12)).render(text, True, "white")
        window.fill("black")
        window.blit(label, label.get_rect(midbottom=(width // 2, height // 2)))
        if done is not None:
            window.fill("gray25", bar)
            window.fill("white", (*bar.topleft, round(bar.width * done), bar.height))
        pygame.display.flip()
