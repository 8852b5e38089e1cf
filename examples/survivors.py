"""Thousands of foes close in, and your bolts fly at the nearest by themselves. Arrows: walk."""

import math
from importlib.resources import files
from pathlib import Path

import numpy as np
import pygame

from ecs_tiles import Entity, TileMap, Touched, World, component, play
from ecs_tiles.components import (
    Body,
    Chase,
    ClipLayout,
    Controlled,
    Lifetime,
    Position,
    Shape,
    Sprite,
    Velocity,
)

ART = Path(str(files("ecs_tiles.assets")))
GRASS, ROCK, FLOWERS = 0, 4, 7
SIDE = 128
"""The map's, in tiles."""
SIX_FRAMES = ClipLayout(frames=(0, 1, 2, 3, 4, 5))


@component(packed=True)
class Foe:
    life: float = 2.0
    hurt: float = 0.0
    """The seconds for which it still flashes."""


@component(packed=True)
class Bolt:
    """It pierces, and pushes back each foe that it passes."""


@component(packed=True)
class Score:
    kills: int = 0


def spawn_foes(world: World, count: int) -> None:
    """On a ring round the hero, out of sight."""
    hero, turn = world.get(world.find("hero"), Position), world.rng.uniform(0, math.tau, count)
    ring = np.column_stack([np.cos(turn), np.sin(turn)]) * world.rng.uniform(18, 30, (count, 1))
    world.spawn_many(
        Sprite(ART / "monster.png", (32, 48)),
        Body((18, 18), shape=Shape.ROUND, mass=1),  # With a mass, it gives way as one of a crowd.
        Chase("hero"),
        Foe(),
        at=(ring + np.array([hero.x, hero.y]) / 32).clip(0, SIDE - 1),
        chase={"speed": world.rng.uniform(50, 70, count)},
    )


def shoot(world: World, dt: float) -> None:
    hero = world.find("hero")
    if world.clock.tick % 30 or not (foe := world.grid.nearest(hero, Foe, within=320)):
        return
    aim = pygame.Vector2(world.grid.feet(foe)) - world.grid.feet(hero) or pygame.Vector2(1, 0)
    speeds = np.array([aim.normalize().rotate(turn) * 420 for turn in range(0, 360, 30)])
    start = world.get(hero, Position)
    world.spawn_many(
        Sprite(ART / "ember.png", (32, 48), clips={"walk": SIX_FRAMES}),
        Body((14, 14), blocks=False),
        Position(start.x, start.y),
        Lifetime(0.7),
        Bolt(),
        velocity={"x": speeds[:, 0], "y": speeds[:, 1]},
    )


def suffer(foe: Foe, sprite: Sprite, me: Entity, world: World, hero: int, dt: float) -> None:
    """Written for one foe. `each` compiles it, World and all."""
    foe.hurt = max(foe.hurt - dt, 0.0)
    sprite.flash = foe.hurt / 0.15
    if foe.life <= 0 and not foe.hurt:
        world.get(hero, Score).kills += 1
        world.despawn(me)


def build(count: int = 3000) -> World:
    world = World(TileMap.blank(SIDE, SIDE), view=(1280, 720))
    ground = world.rng.choice([GRASS, FLOWERS, ROCK], (SIDE, SIDE), p=[0.95, 0.04, 0.01])
    ground[64, 64] = GRASS
    world.add_layer("Ground", ART / "tiles.png", ground)
    world.map.solid = ground == ROCK

    body = Body((22, 22), shape=Shape.ROUND)  # Without a mass, it shoves the others.
    look = Sprite(ART / "hero.png", (32, 48))
    hero = world.spawn(look, body, Controlled(150), Score(), at=(64, 64), name="hero")
    world.camera.follow(hero)
    spawn_foes(world, count)

    def hit(event: Touched) -> None:
        foe, flight = world.get(event.other, Foe), world.get(event.entity, Velocity)
        foe.life, foe.hurt = foe.life - 1, 0.15
        world.push(event.other, flight.x / 3, flight.y / 3)

    def reap(world: World, dt: float) -> None:
        world.each(suffer, hero)
        with world.arrays(Foe) as (foes,):
            missing = count - len(foes)
        if missing >= 20:
            spawn_foes(world, missing)

    def show_score(world: World, screen: pygame.Surface) -> None:
        text = f"{world.get(hero, Score).kills} slain"
        screen.blit(font.render(text, True, "white", "black"), (12, 12))

    pygame.font.init()
    font = pygame.font.Font(None, 32)
    world.on(Touched, hit, having=Bolt, other=Foe)
    world.add_system(shoot)
    world.add_system(reap, stage="late")
    world.add_system(show_score, stage="overlay")
    return world


if __name__ == "__main__":
    play(build(), "Survivors")
