"""The dark panels and small lettering of the tools that draw over a game."""

from functools import lru_cache

import pygame

Color = tuple[int, int, int]

INK, WHITE, GREY, DIM = (16, 18, 28), (240, 242, 248), (168, 176, 196), (112, 120, 142)
GOLD, RED, GREEN, CYAN = (255, 208, 92), (255, 96, 96), (120, 232, 140), (96, 224, 255)
LINE, PADDING, MARGIN = 15, 10, 8
"""In pixels: the height of a line of text, and the space inside a panel and round it."""


class Pen:
    def __init__(self, size: int = 18) -> None:
        pygame.font.init()
        self._font = pygame.font.Font(None, size)
        self._render = lru_cache(1024)(self._font.render)

    def width(self, text: str) -> int:
        return self._font.size(text)[0]

    def write(
        self, surface: pygame.Surface, text: str, color: Color, x: int, y: int, right: bool = False
    ) -> int:
        """Write from `x` on or, with `right`, up to it. Gives the x at which the text ends."""
        label = self._render(text, True, color)
        left = x - label.get_width() if right else x
        surface.blit(label, (left, y))
        return left + label.get_width()

    def wrap(self, text: str, width: int) -> list[str]:
        """Break text into lines: at spaces, or else anywhere."""
        lines = []
        while text:
            fit = max(1, min(len(text), width // 3))
            while fit > 1 and self.width(text[:fit]) > width:
                fit -= 1 + fit // 32
            if fit < len(text) and (space := text.rfind(" ", 0, fit + 1)) > 0:
                fit = space
            lines.append(text[:fit])
            text = text[fit:].lstrip()
        return lines


def panel(width: int, height: int, edge: Color = (62, 68, 92)) -> pygame.Surface:
    box = pygame.Surface((width, height), pygame.SRCALPHA)
    pygame.draw.rect(box, (*INK, 236), box.get_rect(), border_radius=7)
    pygame.draw.rect(box, edge, box.get_rect(), width=1, border_radius=7)
    return box
