"""The games on the usual stack: esper, pymunk and pyscroll, as their docs show."""

import math
import random
from collections import deque
from dataclasses import dataclass
from itertools import count
from operator import itemgetter

import esper
import numpy as np
import pygame
import pymunk
import pyscroll
import pytmx

from benchmarks.games import rules
from benchmarks.games.rules import RADIUS, TILE, VIEW, Game
from benchmarks.scenes import DT

FOE, BOLT, HERO, GEM = range(1, 5)
"""Collision types."""
GRIP = 0.05
"""How far a body's velocity goes toward its wish in a tick. With more, the crowd collapses."""
_contexts = count()


@dataclass(slots=True)
class Physics:
    body: pymunk.Body
    shape: pymunk.Shape


@dataclass(slots=True)
class Walker:
    frames: list
    life: float
    facing: int = 2
    flash: float = 0.0


@dataclass(slots=True)
class Item:
    picture: pygame.Surface
    turns: bool


@dataclass(slots=True)
class Number:
    picture: pygame.Surface
    x: float
    y: float


@dataclass(slots=True)
class Lifetime:
    seconds: float


@dataclass(slots=True)
class Soldier:
    side: int
    target: int = 0


class Usual(Game):
    def __init__(self, scene, moment):
        super().__init__(scene, moment.tick)
        self.context = f"usual game {next(_contexts)}"
        esper.switch_world(self.context)
        data = pyscroll.TiledMapData(pytmx.load_pygame(str(scene.folder / "map.tmx")))
        self.renderer = pyscroll.BufferedRenderer(data, VIEW, zoom=scene.zoom)
        self.space = pymunk.Space()
        self.space.use_spatial_hash(2 * RADIUS, 10 * sum(map(len, moment.crowds)))
        for row, col in np.argwhere(scene.solid).tolist():
            corners = [((col + x) * TILE, (row + y) * TILE) for x, y in np.ndindex(2, 2)]
            self.space.add(wall := pymunk.Poly(self.space.static_body, corners))
            wall.filter = pymunk.ShapeFilter(categories=4)

    def spawn(self, place, velocity, radius, *components, body_type=pymunk.Body.DYNAMIC):
        body = pymunk.Body(1, math.inf, body_type)
        body.position, body.velocity = place, velocity
        self.space.add(body, shape := pymunk.Circle(body, radius))
        shape.entity = esper.create_entity(Physics(body, shape), *components)
        return shape

    def despawn(self, entity):
        if physics := esper.try_component(entity, Physics):
            self.space.remove(physics.body, physics.shape)
        esper.delete_entity(entity, immediate=True)

    def frame(self):
        esper.switch_world(self.context)
        self.step()
        self.draw()
        self.tick += 1

    def close(self):
        esper.switch_world("default")
        esper.delete_world(self.context)

    def crowd(self):
        esper.switch_world(self.context)
        units = esper.get_components(Physics, Walker)
        return np.array([physics.body.position for _, (physics, _) in units])

    def walkers_in_view(self):
        """From back to front, each with the corner of its picture."""
        view, (dx, dy) = self.renderer.view_rect.inflate(64, 64), self.renderer.get_center_offset()
        dx, dy, seen = dx - rules.SPRITE[0] // 2, dy - rules.SPRITE[1], []
        for _, (physics, walker) in esper.get_components(Physics, Walker):
            x, y = physics.body.position
            if view.collidepoint(x, y):
                seen.append((x + dx, y + dy, walker))
        return sorted(seen, key=itemgetter(1))

    def show(self, pictures):
        layered = [(picture, picture.get_rect(topleft=at), 2) for picture, at in pictures]
        self.renderer.draw(self.screen, self.screen.get_rect(), layered)


def steer(body, walker, goal, speed):
    (x, y), (vx, vy) = body.position, body.velocity
    dx, dy = goal[0] - x, goal[1] - y
    scale = speed / (math.hypot(dx, dy) or 1)
    body.velocity = vx + (dx * scale - vx) * GRIP, vy + (dy * scale - vy) * GRIP
    walker.facing = (1 if dx > 0 else 3) if abs(dx) > abs(dy) else (2 if dy > 0 else 0)


class Survivors(Usual):
    def __init__(self, scene, moment):
        super().__init__(scene, moment)
        pygame.font.init()
        self.font, self.random = pygame.font.Font(None, 17), random.Random(1)
        self.frames, self.collected = scene.frames(0), set()
        self.pictures = {
            kind: pygame.image.load(scene.folder / name).convert_alpha()
            for kind, name in ((BOLT, "bolt.png"), (GEM, "gem.png"))
        }
        look, kinematic = Item(scene.frames(1)[2][0], False), pymunk.Body.KINEMATIC
        hero = self.spawn(moment.hero, (0, 0), rules.HERO_RADIUS, look, body_type=kinematic)
        hero.collision_type, self.hero = HERO, hero.body
        for x, y, _, _, life in moment.crowds[0].tolist():
            self.spawn_foe(x, y, life)
        for kind, rows in (BOLT, moment.bolts), (GEM, moment.gems):
            for x, y, vx, vy, seconds in rows.tolist():
                self.spawn_item(kind, (x, y), (vx, vy), seconds)
        self.space.add_collision_handler(BOLT, FOE).begin = self.hit
        self.space.add_collision_handler(GEM, HERO).begin = self.collect

    def spawn_foe(self, x, y, life):
        shape = self.spawn((x, y), (0, 0), RADIUS, Walker(self.frames, life))
        shape.collision_type, shape.filter = FOE, pymunk.ShapeFilter(categories=1)

    def spawn_item(self, kind, place, velocity, seconds):
        radius, mask = (rules.BOLT_RADIUS, 1) if kind == BOLT else (12, 8)
        parts = Item(self.pictures[kind], kind == BOLT), Lifetime(seconds)
        shape = self.spawn(place, velocity, radius, *parts)
        shape.collision_type, shape.sensor = kind, True
        shape.filter = pymunk.ShapeFilter(categories=2, mask=mask)

    def hit(self, arbiter, space, data):
        bolt, foe = arbiter.shapes
        walker = esper.component_for_entity(foe.entity, Walker)
        walker.life, walker.flash = walker.life - 1, 1.0
        foe.body.apply_impulse_at_local_point(bolt.body.velocity * (rules.PUSH / rules.BOLT_SPEED))
        picture = self.font.render(str(10 + foe.entity % 90), True, "yellow")
        esper.create_entity(Number(picture, *foe.body.position), Lifetime(rules.NUMBER_SECONDS))
        self.counts["hits"] += 1
        return True

    def collect(self, arbiter, space, data):
        esper.component_for_entity(arbiter.shapes[0].entity, Lifetime).seconds = 0
        return True

    def step(self):
        hero, self.hero.velocity = self.hero.position, rules.hero_velocity(self.tick)
        for offset, velocity in rules.volley(self.tick):
            self.spawn_item(BOLT, hero + offset, velocity, rules.BOLT_TICKS / 60)
        for _, (physics, walker) in esper.get_components(Physics, Walker):
            steer(physics.body, walker, hero, rules.FOE_SPEED)
        self.space.step(DT)
        for entity, (physics, walker) in esper.get_components(Physics, Walker):
            walker.flash = max(walker.flash - DT / rules.FLASH_SECONDS, 0.0)
            if walker.life <= 0:
                self.spawn_item(GEM, physics.body.position, (0, 0), rules.GEM_SECONDS)
                self.despawn(entity)
                far = pymunk.Vec2d(self.random.uniform(*rules.RING), 0)
                self.spawn_foe(*hero + far.rotated(self.random.uniform(0, 7)), rules.FOE_LIFE)
                self.counts["deaths"] += 1
        for _, number in esper.get_component(Number):
            number.y -= rules.NUMBER_SPEED * DT
        for entity, lifetime in esper.get_component(Lifetime):
            lifetime.seconds -= DT
            if lifetime.seconds <= 0:
                self.despawn(entity)

    def draw(self):
        self.renderer.center(self.hero.position)
        (dx, dy), column, pictures = self.renderer.get_center_offset(), self.tick // 8 % 4, []
        for x, y, walker in self.walkers_in_view():
            picture = walker.frames[walker.facing][column]
            if walker.flash:
                picture = picture.copy()
                picture.fill([int(255 * walker.flash)] * 3, special_flags=pygame.BLEND_RGB_ADD)
            pictures.append((picture, (x, y)))
        self.show(pictures)
        pictures = []
        for _, (physics, item) in esper.get_components(Physics, Item):
            picture, (x, y) = item.picture, physics.body.position
            if item.turns:
                picture = pygame.transform.rotate(picture, -physics.body.velocity.angle_degrees)
            pictures.append((picture, picture.get_rect(midbottom=(x + dx, y + dy))))
        for _, number in esper.get_component(Number):
            pictures.append((number.picture, (number.x + dx - 6, number.y + dy - 36)))
        self.screen.blits(pictures, doreturn=False)

    def hero_feet(self):
        return self.hero.position


class Battle(Usual):
    def __init__(self, scene, moment):
        super().__init__(scene, moment)
        self.frames, self.ways = [scene.frames(side) for side in range(2)], {}
        self.renderer.center((VIEW[0], VIEW[1]))
        for side, army in enumerate(moment.crowds):
            for x, y, _, _, life in army.tolist():
                self.enlist(side, x, y, life)
        for back in range(2 * rules.ORDER_EVERY):
            if order := rules.order(self.tick - back):
                self.plan(*order)

    def enlist(self, side, x, y, life):
        shape = self.spawn((x, y), (0, 0), RADIUS, Walker(self.frames[side], life), Soldier(side))
        shape.filter = pymunk.ShapeFilter(categories=1 << side)

    def plan(self, side, goal):
        """A breadth-first search gives each cell the point to walk to."""
        solid, (width, height) = self.scene.solid.tolist(), rules.BATTLEFIELD
        steps = (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)
        ways, queue = {goal: ((goal[0] + 0.5) * TILE, (goal[1] + 0.5) * TILE)}, deque([goal])
        while queue:
            col, row = queue.popleft()
            for x, y in ((col + dx, row + dy) for dx, dy in steps):
                is_new = 0 <= x < width and 0 <= y < height and (x, y) not in ways
                if is_new and not (solid[y][x] or solid[row][x] or solid[y][col]):
                    ways[x, y] = (col + 0.5) * TILE, (row + 0.5) * TILE
                    queue.append((x, y))
        self.ways[side] = ways

    def step(self):
        if order := rules.order(self.tick):
            side = order[0]
            alive = sum(soldier.side == side for _, soldier in esper.get_component(Soldier))
            for x, y in rules.recruits(side, rules.ARMY - alive).tolist():
                self.enlist(side, x, y, 1.0)
            self.plan(*order)
        for _, (physics, walker, soldier) in esper.get_components(Physics, Walker, Soldier):
            x, y = physics.body.position
            goal = self.ways[soldier.side].get((x // TILE, y // TILE), VIEW)
            steer(physics.body, walker, goal, rules.SOLDIER_SPEED)
        self.space.step(DT)
        foes = [pymunk.ShapeFilter(mask=2), pymunk.ShapeFilter(mask=1)]
        for _, (physics, soldier) in esper.get_components(Physics, Soldier):
            at, reach = physics.body.position, rules.RANGE - RADIUS
            found = self.space.point_query_nearest(at, reach, foes[soldier.side])
            soldier.target = found.shape.entity if found else 0
            if found:
                esper.component_for_entity(soldier.target, Walker).life -= rules.DAMAGE * DT
                self.counts["blows"] += 1
        for entity, walker in esper.get_component(Walker):
            if walker.life <= 0:
                self.despawn(entity)

    def draw(self):
        seen, column = self.walkers_in_view(), self.tick // 8 % 4
        self.show([(walker.frames[walker.facing][column], (x, y)) for x, y, walker in seen])
        for x, y, walker in seen:
            pygame.draw.rect(self.screen, "black", (x / 2, y / 2 - 3, 8, 2))
            pygame.draw.rect(self.screen, "green", (x / 2, y / 2 - 2, 7 * walker.life, 1))
