"""What is drawn over the field: the clock, gauges and warnings, and the menus."""

from collections.abc import Mapping
from functools import cache, lru_cache
from math import ceil
from pathlib import Path
from textwrap import wrap
from typing import Any

import pygame

from ecs_tiles import World
from ecs_tiles.assets.horde.components import Night, Survivor, Upgrade, Wave

INK, SLATE, PAPER = "#2b1b33", "#4d436e", "#faeed2"
GOLD, RED, SKY = "#ffd95e", "#e8524f", "#62bdd1"
CARD = 220, 250
WARNING_SECONDS = 3.5


def draw_status(field: World, screen: pygame.Surface) -> None:
    area, hero = screen.get_rect(), field.get(field.find("hero"), Survivor)
    level = pygame.Rect(0, area.bottom - 22, area.width, 22)
    gauge(screen, level, hero.gems / hero.gems_needed, SKY, f"Level {hero.level}")
    life = max(ceil(hero.life), 0)
    gauge(screen, pygame.Rect(10, 10, 212, 24), life / hero.full_life, RED, str(life))
    taken = [upgrade for _, (upgrade,) in field.query(Upgrade) if upgrade.level]
    for index, upgrade in enumerate(taken):
        box = screen.blit(icon(upgrade.icon, 1), (10 + 36 * index, 40))
        write(screen, str(upgrade.level), 18, PAPER, center=(box.right - 4, box.bottom - 2))

    left = field.get(field.find("night"), Night).seconds - field.clock.time
    write(screen, minutes(ceil(max(left, 0))), 52, PAPER, midtop=(area.centerx, 8))
    write(screen, f"{hero.kills:,} slain", 26, PAPER, topright=(area.right - 10, 36))
    for _, (wave,) in field.query(Wave):
        if wave.warning and 0 < field.clock.time - wave.start < WARNING_SECONDS:
            write(screen, wave.warning, 38, GOLD, midtop=(area.centerx, 84))


def draw_menu(field: World, screen: pygame.Surface, flags: Mapping[str, Any]) -> None:
    hero, (x, y) = field.get(field.find("hero"), Survivor), screen.get_rect().center
    if flags["menu"] == "level":
        screen.blit(veil(screen.get_size()), (0, 0))
        write(screen, f"Level {hero.level}", 64, GOLD, center=(x, y - 170))
        for card, box in enumerate(card_boxes(screen.get_size(), len(flags["offers"]))):
            upgrade = field.get(field.find(flags["offers"][card]), Upgrade)
            draw_card(screen, box, upgrade, card + 1, card == flags["cursor"])
        keys = "Choose with 1, 2 or 3, the arrows and Space, or the mouse"
        write(screen, keys, 26, PAPER, center=(x, y + 160))
        return

    tally = f"{hero.kills:,} slain in {minutes(int(field.clock.time))}, at level {hero.level}"
    rules = "Last until dawn. Your weapons fire by themselves.", "Arrows: walk    P: pause"
    title, color, lines = {
        "title": ("The Long Night", GOLD, (*rules, "Press Space to begin")),
        "won": ("Dawn breaks", GOLD, ("You have won!", tally, "Press Space to play again")),
        "lost": ("You have fallen", RED, ("The horde has won.", tally, "Press Space to try again")),
    }[flags["menu"]]
    box = pygame.Rect(x - 290, y - 270, 580, 210).clamp(screen.get_rect())
    panel(screen, box, color)
    write(screen, title, 76, color, center=(x, box.top + 48))
    for row, line in enumerate(lines):
        write(screen, line, 28, SKY if row == 2 else PAPER, center=(x, box.top + 106 + 35 * row))


def card_boxes(view: tuple[int, int], count: int) -> list[pygame.Rect]:
    step = CARD[0] + 20
    middle = pygame.Rect((0, 0), CARD).move((view[0] - CARD[0]) // 2, (view[1] - CARD[1]) // 2)
    return [middle.move(step * card - step * (count - 1) // 2, 0) for card in range(count)]


def draw_card(
    screen: pygame.Surface, box: pygame.Rect, upgrade: Upgrade, key: int, lit: bool
) -> None:
    panel(screen, box, GOLD if lit else SLATE)
    write(screen, str(key), 26, SKY, topleft=(box.left + 12, box.top + 10))
    screen.blit(icon(upgrade.icon, 2), (box.centerx - 32, box.top + 22))
    write(screen, upgrade.title, 34, GOLD if lit else PAPER, center=(box.centerx, box.top + 110))
    step = f"Level {upgrade.level + 1} of {upgrade.most}" if upgrade.level else "New!"
    write(screen, step, 24, SKY, center=(box.centerx, box.top + 140))
    for row, line in enumerate(wrap(upgrade.text, 24)):
        write(screen, line, 23, PAPER, center=(box.centerx, box.top + 174 + 22 * row))


def gauge(screen: pygame.Surface, box: pygame.Rect, share: float, color: str, words: str) -> None:
    inside = screen.fill(INK, box).inflate(-6, -6)
    screen.fill(SLATE, inside)
    screen.fill(color, (inside.topleft, (inside.width * min(share, 1), inside.height)))
    write(screen, words, 22, PAPER, center=box.center)


def panel(screen: pygame.Surface, box: pygame.Rect, edge: str) -> None:
    pygame.draw.rect(screen, INK, box, border_radius=12)
    pygame.draw.rect(screen, edge, box, width=4, border_radius=12)


def write(screen: pygame.Surface, words: str, size: int, color: str, **place: Any) -> None:
    picture = outlined(words, size, color)
    screen.blit(picture, picture.get_rect(**place))


def minutes(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


@lru_cache(64)
def outlined(words: str, size: int, color: str) -> pygame.Surface:
    pygame.font.init()
    font = pygame.font.Font(None, size)
    edge = font.render(words, True, INK)
    picture = pygame.Surface(edge.get_rect().inflate(4, 4).size, pygame.SRCALPHA)
    picture.blits([(edge, (x, y)) for x in (0, 2, 4) for y in (0, 2, 4)])
    picture.blit(font.render(words, True, color), (2, 2))
    return picture


@cache
def icon(path: Path, scale: int) -> pygame.Surface:
    return pygame.transform.scale_by(pygame.image.load(path), scale)


@lru_cache(1)
def veil(size: tuple[int, int]) -> pygame.Surface:
    picture = pygame.Surface(size, pygame.SRCALPHA)
    picture.fill((23, 18, 38, 140))
    return picture
