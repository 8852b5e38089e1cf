"""The games as an expert writes them: numpy, numba, a ready background and run-length blits.

Every picture is made beforehand: each flash, angle, number and bar, at the size that is shown.
"""

import numpy as np
import pygame
import pytmx
from scipy.ndimage import maximum_filter

from benchmarks.games import rules
from benchmarks.games import tuned_kernels as kernels
from benchmarks.games.rules import TILE, VIEW, Game
from benchmarks.games.tuned_kernels import FIELDS, FLASH, ID, LIFE, SIDE, WAY_X, WAY_Y, X, Y
from benchmarks.scenes import DT

FLASHES, ANGLES, LEVELS = 10, 64, 8
BOLT_SPEED = 2 * rules.BOLT_SPEED
"""This crowd stands stiller than ours, so its bolts must be faster to hit as often."""


def run_length(pictures):
    pictures = np.array(pictures, object)
    for picture in pictures.ravel():
        picture.set_alpha(255, pygame.RLEACCEL)
    return pictures


class Tuned(Game):
    def __init__(self, scene, moment):
        super().__init__(scene, moment.tick)
        self.near_wall, self.ids = maximum_filter(scene.solid, 3), 0
        armies = [self.enlist(rows, rows[:, 4], side) for side, rows in enumerate(moment.crowds)]
        self.units = np.concatenate(armies)
        ground = pygame.Surface([side * TILE for side in scene.tiles]).convert()
        for layer in pytmx.load_pygame(str(scene.folder / "map.tmx")).visible_layers:
            ground.fblits([(tile, (x * TILE, y * TILE)) for x, y, tile in layer.tiles()])
        self.ground = pygame.transform.scale_by(ground, scene.zoom)

    def enlist(self, places, life, side=0):
        units = np.zeros((len(places), FIELDS), np.float32)
        units[:, :2], units[:, LIFE], units[:, SIDE] = places[:, :2], life, side
        units[:, ID], self.ids = self.ids + np.arange(len(units)), self.ids + len(units)
        return units

    def jostle(self, speed, firm):
        self.units, *buckets = kernels.jostle(
            self.units, speed, self.scene.solid, self.near_wall, firm
        )
        return buckets

    def blit(self, pictures, x, y):
        places = zip(x.tolist(), y.tolist(), strict=True)
        self.screen.fblits(zip(pictures.tolist(), places, strict=True))

    def frame(self):
        self.step()
        self.draw()
        self.tick += 1

    def crowd(self):
        return self.units[:, :2]


class Survivors(Tuned):
    """Bolts, gems and numbers are rows of a place, a velocity and the seconds left."""

    def __init__(self, scene, moment):
        super().__init__(scene, moment)
        self.rng, self.hero = np.random.default_rng(1), np.array(moment.hero)
        self.bolts, self.gems, self.numbers = moment.bolts.copy(), moment.gems, np.zeros((0, 5))
        self.bolts[:, 2:4] *= BOLT_SPEED / rules.BOLT_SPEED
        self.touching = np.full((len(self.bolts), 8), -1, np.float32)
        self.hits = np.zeros(8 * 2 * rules.BOLTS, np.int64)

        flashed = [scene.frames(0) for _ in range(FLASHES)]
        for level, frames in enumerate(flashed):
            for frame in np.ravel(frames):
                frame.fill([255 * level // (FLASHES - 1)] * 3, special_flags=pygame.BLEND_RGB_ADD)
        self.foe_pictures, self.hero_picture = run_length(flashed), scene.frames(1)[2][0]
        bolt, gem = (pygame.image.load(scene.folder / f"{name}.png") for name in ("bolt", "gem"))
        turned = [pygame.Surface((20, 20), pygame.SRCALPHA) for _ in range(ANGLES)]
        for index, square in enumerate(turned):
            picture = pygame.transform.rotate(bolt, -360 * index / ANGLES)
            square.blit(picture, picture.get_rect(center=(10, 10)))
        self.bolt_pictures, self.gem_pictures = (
            run_length(turned),
            run_length([gem.convert_alpha()]),
        )
        pygame.font.init()
        self.number_pictures = run_length([outlined(str(number)) for number in range(10, 100)])

    def step(self):
        self.hero += np.multiply(rules.hero_velocity(self.tick), DT)
        volley = rules.volley(self.tick, BOLT_SPEED)
        new = [[*self.hero + at, *way, rules.BOLT_TICKS / 60] for at, way in volley]
        self.bolts = np.concatenate([self.bolts, new])
        self.touching = np.concatenate([self.touching, np.full((len(new), 8), -1, np.float32)])
        self.bolts[:, :2] += self.bolts[:, 2:4] * DT
        self.numbers[:, Y] -= rules.NUMBER_SPEED * DT
        kernels.chase(self.units, *self.hero)
        buckets = self.jostle(rules.FOE_SPEED, (*self.hero, float(rules.HERO_RADIUS)))

        foes, reach = self.units, rules.RADIUS + rules.BOLT_RADIUS
        push = rules.PUSH / BOLT_SPEED
        count = kernels.pierce(foes, *buckets, self.bolts, self.touching, reach, push, self.hits)
        hit, numbers = foes[self.hits[:count]], np.full((count, 5), rules.NUMBER_SECONDS)
        numbers[:, :2], numbers[:, 2] = hit[:, :2], hit[:, ID] % 90
        foes[:, FLASH] = np.maximum(foes[:, FLASH] - DT / rules.FLASH_SECONDS, 0)

        dead = np.flatnonzero(foes[:, LIFE] <= 0)
        gems = np.full((len(dead), 5), rules.GEM_SECONDS)
        gems[:, :2] = foes[dead, :2]
        turn, far = self.rng.uniform((0, rules.RING[0]), (7, rules.RING[1]), (len(dead), 2)).T
        ring = np.column_stack([far * np.cos(turn), far * np.sin(turn)])
        foes[dead] = self.enlist(self.hero + ring, rules.FOE_LIFE)
        self.counts.update(hits=count, deaths=len(dead))

        away = abs(self.gems[:, :2] - self.hero) > 23
        self.gems = np.concatenate([self.gems.compress(away[:, 0] | away[:, 1], axis=0), gems])
        self.numbers = np.concatenate([self.numbers, numbers])
        self.touching = self.touching.compress(self.bolts[:, 4] > DT, axis=0)
        self.bolts, self.gems, self.numbers = map(aged, (self.bolts, self.gems, self.numbers))

    def draw(self):
        left, top = int(self.hero[0]) - VIEW[0] // 2, int(self.hero[1]) - VIEW[1] // 2
        self.screen.blit(self.ground, (0, 0), (left, top, *VIEW))
        seen, facing, x, y = kernels.line_up(self.units, left, top, 1.0, *VIEW)
        flash = (self.units[:, FLASH].take(seen) * (FLASHES - 1)).astype(int)
        pictures = self.foe_pictures[:, :, self.tick // 8 % 4].ravel().take(4 * flash + facing)
        self.blit(pictures, x - 8, y - 24)
        self.screen.blit(self.hero_picture, (VIEW[0] // 2 - 8, VIEW[1] // 2 - 24))
        angles = np.arctan2(self.bolts[:, WAY_Y], self.bolts[:, WAY_X]) * (ANGLES / 2 / np.pi)
        for rows, pictures, (dx, dy) in (
            (self.gems, self.gem_pictures.repeat(len(self.gems)), (4, 8)),
            (self.bolts, self.bolt_pictures[angles.round().astype(int)], (10, 14)),
            (self.numbers, self.number_pictures[self.numbers[:, 2].astype(int)], (7, 38)),
        ):
            x, y = rows[:, X].astype(int), rows[:, Y].astype(int)
            self.blit(pictures, x - (left + dx), y - (top + dy))

    def hero_feet(self):
        return self.hero


def aged(rows):
    rows[:, 4] -= DT
    return rows.compress(rows[:, 4] > 0, axis=0)


def outlined(text):
    font = pygame.font.Font(None, 17)
    picture = pygame.Surface(np.add(font.size(text), 2), pygame.SRCALPHA)
    for place in (0, 1), (2, 1), (1, 0), (1, 2):
        picture.blit(font.render(text, False, "black"), place)
    picture.blit(font.render(text, True, "yellow"), (1, 1))
    return picture


class Battle(Tuned):
    def __init__(self, scene, moment):
        super().__init__(scene, moment)
        self.ways = np.zeros((2, *scene.solid.shape, 2), np.float32)
        for back in range(2 * rules.ORDER_EVERY):
            if order := rules.order(self.tick - back):
                kernels.plan(scene.solid, *order[1], self.ways[order[0]])
        frames = np.array([scene.frames(side) for side in range(2)], object)
        self.pictures = run_length(np.frompyfunc(pygame.transform.scale_by, 2, 1)(frames, 0.5))
        self.bars = np.array([pygame.Surface((8, 2)).convert() for _ in range(LEVELS)], object)
        for level, bar in enumerate(self.bars):
            bar.fill("green", (1, 1, level, 1))

    def step(self):
        if order := rules.order(self.tick):
            side, goal = order
            missing = rules.ARMY - np.count_nonzero(self.units[:, SIDE] == side)
            recruits = self.enlist(rules.recruits(side, missing), 1, side)
            self.units = np.concatenate([self.units, recruits])
            kernels.plan(self.scene.solid, *goal, self.ways[side])
        kernels.march(self.units, self.ways)
        self.jostle(rules.SOLDIER_SPEED, (0.0, 0.0, 0.0))
        size = (side * TILE for side in rules.BATTLEFIELD)
        self.counts["blows"] += kernels.fight(self.units, *size, rules.RANGE, rules.DAMAGE * DT)
        if not (alive := self.units[:, LIFE] > 0).all():
            self.units = self.units.compress(alive, axis=0)

    def draw(self):
        self.screen.blit(self.ground, (0, 0))
        seen, facing, x, y = kernels.line_up(self.units, 0, 0, 0.5, *VIEW)
        sides, lives = self.units[:, SIDE].take(seen), self.units[:, LIFE].take(seen)
        pictures = self.pictures[:, :, self.tick // 8 % 4].ravel()
        self.blit(pictures.take(4 * sides.astype(int) + facing), x - 4, y - 12)
        self.blit(self.bars.take((lives * (LEVELS - 1) + 0.5).astype(int)), x - 4, y - 15)
