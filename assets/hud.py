"""The sample game's hearts, embers, speech box and line of help."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import pygame

from ecs_tiles import World
from ecs_tiles.systems import RenderSystem

INK, PAPER, GOLD = (43, 30, 48), (250, 238, 210), (255, 205, 100)
HELP = "Arrows or click: walk    Space: jump    E: talk    F5, F9: save, load"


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
        line = f"{HELP}    Tab: camera ({world.camera.mode})    O: order ({order})    Zone: {zone}"
        screen.fill(INK, (0, area.bottom - 22, area.width, 22))
        screen.blit(text(line, 17, PAPER, INK), (8, area.bottom - 16))
        if self.flags["line_left"]:
            box = speech(self.flags["line"])
            screen.blit(box, box.get_rect(midbottom=(area.centerx, area.bottom - 36)))


@lru_cache(32)
def text(words: str, size: int, color: tuple[int, ...], behind: tuple[int, ...]) -> pygame.Surface:
    pygame.font.init()
    return pygame.font.Font(None, size).render(words, True, color, behind)


@lru_cache(4)
def speech(line: str) -> pygame.Surface:
    words = text(line, 26, INK, PAPER)
    box = panel(words.get_width() + 36, 46, PAPER, INK)
    box.blit(words, words.get_rect(center=box.get_rect().center))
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
