"""The games on ecs-tiles, in plain Python and `each`."""

import math

import numpy as np

from benchmarks.games import rules
from benchmarks.games.rules import DAMAGE, FLASH_SECONDS, RANGE, RING, TILE, Game, Moment
from ecs_tiles import Entity, Touched, World, component, load_scene
from ecs_tiles.components import Lifetime, Position, Sprite, Velocity

PUSH_SHARE = rules.PUSH / rules.BOLT_SPEED
LOOKS = f"frame = {list(rules.SPRITE)}"
ROUND = f'body = {{ size = {[2 * rules.RADIUS] * 2}, shape = "round", mass = 1 }}'
SURVIVORS = f"""
[hero]
sprite = {{ sheet = "unit1.png", {LOOKS}, layer = 1 }}
body = {{ size = {[2 * rules.HERO_RADIUS] * 2}, shape = "round" }}
velocity = {{}}
hero = {{}}

[foe]
sprite = {{ sheet = "unit0.png", {LOOKS} }}
{ROUND}
chase = {{ target = "hero", speed = {rules.FOE_SPEED} }}
foe = {{}}

[bolt]
sprite = {{ sheet = "bolt.png", aims = true, layer = 1 }}
velocity = {{}}
lifetime = {{ seconds = {rules.BOLT_TICKS / 60} }}
bolt = {{}}
[bolt.body]
size = {[2 * rules.BOLT_RADIUS] * 2}
shape = "round"
blocks = false
crosses = ["ground", "wall"]

[gem]
sprite = {{ sheet = "gem.png", layer = 1 }}
lifetime = {{ seconds = {rules.GEM_SECONDS} }}
gem = {{}}

[number]
label = {{ color = "yellow", offset_y = {rules.SPRITE[1]} }}
velocity = {{ y = {-rules.NUMBER_SPEED} }}
lifetime = {{ seconds = {rules.NUMBER_SECONDS} }}
"""
BATTLE = "".join(
    f"""
[{side}]
sprite = {{ sheet = "unit{number}.png", {LOOKS} }}
{ROUND}
bar = {{ of = "soldier.life", full = 1, color = "green", size = [14, 2] }}
soldier = {{}}
{side} = {{}}
"""
    for number, side in enumerate(("blue", "red"))
)


@component(packed=True)
class Hero:
    kills: int = 0
    gems: int = 0


@component(packed=True)
class Foe:
    life: float = rules.FOE_LIFE


@component(packed=True)
class Bolt:
    pass


@component(packed=True)
class Gem:
    pass


@component(packed=True)
class Soldier:
    life: float = 1.0
    target: int = 0


@component(packed=True)
class Blue:
    pass


@component(packed=True)
class Red:
    pass


class Ours(Game):
    def __init__(self, scene, units):
        super().__init__(scene)
        (scene.folder / "units.toml").write_text(units)
        text = 'map = "map.tmx"\nunits = "units.toml"\nsolid = "Walls"\n'
        (scene.folder / "scene.toml").write_text(text)
        self.world = load_scene(scene.folder / "scene.toml", view=rules.VIEW)
        self.world.camera.zoom = scene.zoom

    def frame(self):
        self.world.step()
        self.world.draw(self.screen)

    def close(self):
        self.world.close()

    def rows(self, kind, holder, field):
        """As in a `Moment`."""
        rows = []
        for unit, (at, _) in self.world.query(Position, kind):
            way = self.world.get(unit, Velocity) if self.world.has(unit, Velocity) else Velocity()
            number = getattr(self.world.get(unit, holder), field)
            rows.append((at.x + TILE / 2, at.y + TILE / 2, way.x, way.y, number))
        return np.array(rows)

    def crowd(self):
        return np.concatenate(self.moment().crowds)[:, :2]


def suffer(
    foe: Foe, sprite: Sprite, at: Position, me: Entity, world: World, hero: int, dt: float
) -> None:
    """One that dies leaves a gem, and another comes from out of sight."""
    sprite.flash = max(sprite.flash - dt / FLASH_SECONDS, 0.0)
    if foe.life <= 0:
        world.spawn("gem", position={"x": at.x, "y": at.y})
        world.despawn(me)
        world.get(hero, Hero).kills += 1
        middle = world.get(hero, Position)
        turn, far = world.rng.uniform(0, math.tau), world.rng.uniform(RING[0], RING[1])
        x, y = middle.x + far * math.cos(turn), middle.y + far * math.sin(turn)
        world.spawn("foe", position={"x": x, "y": y})


class Survivors(Ours):
    def __init__(self, scene):
        super().__init__(scene, SURVIVORS)
        world, count = self.world, np.arange(rules.FOES)
        self.hero = world.spawn("hero", at=rules.HERO_START)
        world.camera.follow(self.hero)
        spiral = np.sqrt(count + 4) * np.array([np.cos(2.4 * count), np.sin(2.4 * count)])
        lives = world.rng.integers(1, rules.FOE_LIFE + 1, rules.FOES)
        lives[rules.FOES // 3 :] = rules.FOE_LIFE  # Only those in the middle have been hit yet.
        world.spawn_many("foe", at=spiral.T * 10 / TILE + rules.HERO_START, foe={"life": lives})
        world.on(Touched, self.hit, having=Bolt, other=Foe)
        world.on(Touched, self.collect, having=Hero, other=Gem)
        world.add_system(self.walk_and_shoot)
        world.add_system(self.reap, stage="late")

    def walk_and_shoot(self, world, dt):
        at, velocity = world.get(self.hero, Position), world.get(self.hero, Velocity)
        velocity.x, velocity.y = rules.hero_velocity(self.tick)
        for (dx, dy), (x, y) in rules.volley(self.tick):
            world.spawn("bolt", Position(at.x + dx, at.y + dy), Velocity(x, y))
        self.tick += 1

    def hit(self, event):
        world, foe = self.world, event.other
        at, flight = world.get(foe, Position), world.get(event.entity, Velocity)
        world.get(foe, Foe).life -= 1
        world.get(foe, Sprite).flash = 1
        world.push(foe, flight.x * PUSH_SHARE, flight.y * PUSH_SHARE)
        world.spawn("number", Position(at.x, at.y), label={"text": str(10 + foe % 90)})
        self.counts["hits"] += 1

    def collect(self, event):
        self.world.get(self.hero, Hero).gems += 1
        self.world.despawn(event.other)

    def reap(self, world, dt):
        score = world.get(self.hero, Hero)
        before = score.kills
        world.each(suffer, self.hero)
        self.counts["deaths"] += score.kills - before

    def hero_feet(self):
        return self.world.grid.feet(self.hero)

    def moment(self):
        bolts, gems = (self.rows(kind, Lifetime, "seconds") for kind in (Bolt, Gem))
        return Moment(self.tick, [self.rows(Foe, Foe, "life")], self.hero_feet(), bolts, gems)


def blue_fights(blue: Blue, own: Soldier, me: Entity, world: World, dt: float) -> None:
    strike(own, world.grid.nearest(me, Red, within=RANGE), world, dt)


def red_fights(red: Red, own: Soldier, me: Entity, world: World, dt: float) -> None:
    strike(own, world.grid.nearest(me, Blue, within=RANGE), world, dt)


def strike(own: Soldier, foe: int | None, world: World, dt: float) -> None:
    own.target = 0
    if foe is not None:
        own.target = foe
        world.get(foe, Soldier).life -= DAMAGE * dt
        if world.get(foe, Soldier).life <= 0:
            world.despawn(foe)


class Battle(Ours):
    def __init__(self, scene):
        super().__init__(scene, BATTLE)
        self.muster(*rules.order(rules.ORDER_EVERY))
        self.world.add_system(self.command, stage="input")
        self.world.add_system(self.fight, stage="late")

    def command(self, world, dt):
        if order := rules.order(self.tick):
            self.muster(*order)
        self.tick += 1

    def muster(self, side, goal):
        with self.world.arrays((Blue, Red)[side]) as (soldiers,):
            army = soldiers.entities.tolist()
        places = rules.recruits(side, rules.ARMY - len(army)) / TILE - 0.5
        army += self.world.spawn_many(("blue", "red")[side], at=places)
        self.world.send(army, goal, rules.SOLDIER_SPEED)

    def fight(self, world, dt):
        world.each(blue_fights)
        world.each(red_fights)
        with world.arrays(Soldier) as (soldiers,):
            self.counts["blows"] += np.count_nonzero(soldiers.target)

    def moment(self):
        return Moment(self.tick, [self.rows(kind, Soldier, "life") for kind in (Blue, Red)])
