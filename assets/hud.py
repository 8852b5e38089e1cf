"""The sample game's hearts, embers, speech box and line of help."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import pygame

from ecs_tiles import World
from ecs_tiles.systems import RenderSystem

INK, PAPER, GOLD = (43, 30, 48), (250, 238, 210), (255, 205, 100)
HELP = ("Arrows, click: walk", "Space: jump", "X: sword", "E: talk", "F5, F9: save, load")


class Hud:
    """An overlay system."""

    def __init__(self, flags: dict[str, Any], embers: int, hearts: int) -> None:
        self.flags, self.embers, self.hearts = flags, embers, hearts

    def __call__(self, world: World, screen: pygame.Surface) -> None:
        area = screen.get_rect()
        screen.blit(
            tally(self.flags["hearts"], self.hearts, self.flags["embers"], self.embers), (8, 8)
        )
        zone = world.camera.zone.name.lower().replace("_", " ")
        order = world.system(RenderSystem).order
        view = f"Tab: {world.camera.mode} mode", f"O: {order} order", f"Zone: {zone}"
        bar = help_bar((*HELP, "F11: full screen", *view), area.width)
        area.height -= screen.blit(bar, bar.get_rect(bottomleft=area.bottomleft)).height
        if self.flags["line_left"]:
            box = speech(self.flags["line"], area.width)
            screen.blit(box, box.get_rect(midbottom=(area.centerx, area.bottom - 14)))


@cache
def font(size: int) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(None, size)


@lru_cache(32)
def text(words: str, size: int, color: tuple[int, ...], behind: tuple[int, ...]) -> pygame.Surface:
    return font(size).render(words, True, color, behind)


def wrap(parts: Sequence[str], gap: str, size: int, width: int) -> list[str]:
    """Joins the parts into lines that are at most `width` pixels long."""
    lines = list(parts[:1])
    for part in parts[1:]:
        if font(size).size(lines[-1] + gap + part)[0] <= width:
            lines[-1] += gap + part
        else:
            lines.append(part)
    return lines


@lru_cache(4)
def help_bar(hints: tuple[str, ...], width: int) -> pygame.Surface:
    lines = wrap(hints, "   ", 17, width - 16)
    bar = pygame.Surface((width, 15 * len(lines) + 7))
    bar.fill(INK)
    for row, line in enumerate(lines):
        bar.blit(text(line, 17, PAPER, INK), (8, 6 + 15 * row))
    return bar


@lru_cache(4)
def speech(words: str, width: int) -> pygame.Surface:
    lines = [text(line, 26, INK, PAPER) for line in wrap(words.split(" "), " ", 26, width - 52)]
    box = panel(max(line.get_width() for line in lines) + 36, 22 * len(lines) + 24, PAPER, INK)
    for row, line in enumerate(lines):
        box.blit(line, line.get_rect(center=(box.get_width() // 2, 23 + 22 * row)))
    return box


@lru_cache(4)
def tally(hearts: int, most_hearts: int, embers: int, most_embers: int) -> pygame.Surface:
    box = panel(30 * most_hearts + 100, 44, INK, GOLD)
    for index in range(most_hearts):
        box.blit(picture("heart.png"), (8 + 30 * index, 6), (32 * (index >= hearts), 0, 32, 32))
    box.blit(picture("ember.png"), (30 * most_hearts + 14, 3), (0, 0, 32, 38))
    box.blit(text(f"{embers}/{most_embers}", 30, GOLD, INK), (30 * most_hearts + 52, 13))
    return box


def panel(width: int, height: int, fill: tuple[int, ...], edge: tuple[int, ...]) -> pygame.Surface:
    box = pygame.Surface((width, height), pygame.SRCALPHA)
    pygame.draw.rect(box, fill, box.get_rect(), border_radius=8)
    pygame.draw.rect(box, edge, box.get_rect(), width=2, border_radius=8)
    return box


@cache
def picture(name: str) -> pygame.Surface:
    return pygame.image.load(Path(__file__).with_name(name))
