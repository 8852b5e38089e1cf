"""The two games as every stack plays them: their numbers, maps and pictures, and the checks.

Ours plays each game until it is in full swing. The peers start from a copy of that moment.
"""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pygame
from scipy.spatial import cKDTree

from benchmarks.scenes import Scene

TILE, RADIUS, VIEW, SPRITE = 32, 8, (1280, 720), (16, 24)

# Survivors
FOES, FOE_SPEED, FOE_LIFE, RING = 8000, 120, 10, (850, 950)
HERO_RADIUS, HERO_SPEED, HERO_START = 11, 20, (64, 64)
BOLTS, BOLT_RADIUS, BOLT_SPEED, BOLT_TICKS = 500, 3, 15, 240
PUSH, FLASH_SECONDS = 15, 0.15
NUMBER_SPEED, NUMBER_SECONDS, GEM_SECONDS = 40, 0.5, 5.0

# Battle
ARMY, SOLDIER_SPEED, RANGE, DAMAGE, ORDER_EVERY = 2000, 120, 160, 0.04, 60
BATTLEFIELD, WALL, GAP = (80, 45), 40, slice(20, 24)


class Meadow(Scene):
    """The survivors' map, with no rock where the hero walks."""

    def __init__(self):
        super().__init__("survivors", (128, 128), 0.01, 0, sprite=SPRITE)

    def build_walls(self):
        self.solid[63:70, 61:68] = False

    def prepare(self):
        super().prepare()
        bolt, gem = (pygame.Surface(size, pygame.SRCALPHA) for size in ((16, 8), (8, 8)))
        pygame.draw.polygon(bolt, "orange", [(0, 0), (15, 4), (0, 7), (4, 4)])
        pygame.draw.polygon(gem, "cyan", [(4, 0), (7, 4), (4, 7), (0, 4)])
        pygame.image.save(bolt, self.folder / "bolt.png")
        pygame.image.save(gem, self.folder / "gem.png")
        return self


class Battlefield(Scene):
    def __init__(self):
        super().__init__("battle", BATTLEFIELD, 0, 0, sprite=SPRITE, zoom=0.5)

    def build_walls(self):
        self.solid[:, WALL] = True
        self.solid[GAP, WALL] = False


def hero_velocity(tick):
    """The hero walks round a circle, two tiles in radius."""
    turn = tick / 60 * HERO_SPEED / (2 * TILE)
    return HERO_SPEED * math.cos(turn), HERO_SPEED * math.sin(turn)


def volley(tick, speed=BOLT_SPEED):
    """The new bolts of a tick: how far each is from the hero, and its velocity.

    They appear all over the view, and are slow, since 500 fast ones would hit ten times as often.
    """
    for shot in range(tick * BOLTS // BOLT_TICKS, (tick + 1) * BOLTS // BOLT_TICKS):
        offset = (shot * 0.7549 % 1 - 0.5) * 1200, (shot * 0.5698 % 1 - 0.5) * 660
        yield offset, (speed * math.cos(shot), speed * math.sin(shot))


def order(tick):
    """Each second one side is brought up to strength, and all of it is sent to a new cell."""
    if tick % ORDER_EVERY:
        return None
    turn = tick // ORDER_EVERY
    return turn % 2, (74 - 69 * (turn % 2), 15 + turn * 7 % 15)


def recruits(side, count):
    """The feet of new soldiers, in ranks at their own end of the field."""
    rank, file = np.divmod(np.arange(count), 68)
    x = 40.0 + 20 * rank
    return np.column_stack([BATTLEFIELD[0] * TILE - x if side else x, 50.0 + 20 * file])


@dataclass
class Moment:
    """A game's state. Each array has a row for each unit: its feet, its velocity, and a number."""

    tick: int
    crowds: list
    """The foes, or the two armies, with their lives."""
    hero: tuple = ()
    bolts: np.ndarray | None = None
    gems: np.ndarray | None = None
    """These two with the seconds that they have left."""


class Game:
    """`frame` is one step and one draw. `crowd` gives the feet of all who jostle."""

    def __init__(self, scene, tick=0):
        self.scene, self.tick = scene, tick
        self.screen = pygame.display.set_mode(VIEW).copy()
        self.start_counting()

    def start_counting(self):
        self.counted_from, self.counts = self.tick, Counter()

    def each_second(self, what):
        return self.counts[what] * 60 / (self.tick - self.counted_from)

    def close(self):
        pass

    def pixels_of(self, *colors):
        shown = pygame.surfarray.array3d(self.screen)
        return min((shown == pygame.Color(color)[:3]).all(axis=2).sum() for color in colors)

    def check_crowd(self):
        """The bodies keep apart, and out of the walls."""
        feet = self.crowd()
        gaps = cKDTree(feet).query(feet, 2)[0][:, 1]
        assert np.median(gaps) > 0.9 * 2 * RADIUS, f"neighbours are {np.median(gaps)} px apart"
        cols, rows = (feet // TILE).astype(int).T
        assert self.scene.solid[rows, cols].mean() < 0.002
        return feet


def check_survivors(game):
    feet = game.check_crowd()
    in_view = (abs(feet - game.hero_feet()) < np.divide(VIEW, 2)).all(axis=1).mean()
    hits, deaths = game.each_second("hits"), game.each_second("deaths")
    seen = f"{type(game).__module__}: {in_view:.0%} in view, {hits:.0f} hits, {deaths:.0f} deaths"
    assert len(feet) == FOES and 0.42 < in_view < 0.6, seen
    assert 1600 < hits < 2500 and 150 < deaths < 280, seen
    assert game.pixels_of("orange", "cyan", "yellow") > 2000, "bolts, gems or numbers are missing"


def check_battle(game):
    feet = game.check_crowd()
    in_gap = (abs(feet[:, 0] - (WALL + 0.5) * TILE) < 2 * TILE).sum()
    blows = game.each_second("blows") / 60
    seen = f"{type(game).__module__}: {in_gap} at the gap, {blows:.0f} blows a tick"
    assert len(feet) > 1.9 * ARMY and in_gap > 30 and blows > 400, seen
    assert game.pixels_of("green") > 20_000, "the bars are missing"
