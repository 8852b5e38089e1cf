"""A busy scene for each seed. As a script: load each `SEED.save`, run it, and print its digest."""

import sys
from dataclasses import dataclass, field
from pathlib import Path

import esper
import numpy as np
import pygame

from ecs_tiles import Bumped, EnteredCell, TileMap, Touched, World
from ecs_tiles.components import (
    Body,
    Chase,
    Clip,
    Controlled,
    Lifetime,
    Patrol,
    Position,
    Sprite,
    TileStep,
    Velocity,
    Wander,
)

SIDE = 14
SHEET = pygame.Surface((16, 8))


@dataclass
class Diary:
    heard: dict = field(default_factory=dict)
    words: set = field(default_factory=set)


@dataclass
class Marked:
    pass


def gust(velocity: Velocity, body: Body, wind: float):
    velocity.x += wind * body.blocks


def make(seed):
    rng = np.random.default_rng(seed)
    tiles = TileMap.blank(SIDE, SIDE, (24, 20))
    tiles.solid = rng.random((SIDE, SIDE)) < 0.12
    world = World(tiles, (160, 120), seed)
    hero = world.spawn(Controlled(), Body(), diary := Diary(), at=(7, 7))
    world.camera.smoothing, world.camera.dead_zone = 0.2, (10, 6)
    world.camera.follow(hero)
    for _ in range(rng.integers(5, 40)):
        add_unit(world)

    def hear(event):
        name = type(event).__name__
        diary.heard[name] = diary.heard.get(name, 0) + event.entity
        diary.words.add(f"{name} {event.entity % 5}")

    world.on(Bumped, hear)
    for kind in (EnteredCell, Touched):
        world.on(kind, hear, having=Marked)
    world.add_system(meddle)
    return world


def cell(world):
    return tuple(world.rng.integers(SIDE, size=2).tolist())


def add_unit(world):
    rng = world.rng
    parts = [
        [Velocity(*rng.uniform(-90, 90, 2))],
        [Wander()],
        [Chase(sight=120)],
        [Patrol((cell(world), cell(world)), pause=0.1)],
    ][rng.integers(4)]
    extras = Body(blocks=rng.random() < 0.7), TileStep(), Lifetime(rng.uniform(0.2, 4))
    parts += [Sprite(SHEET, (8, 8)), Clip("walk")] if rng.random() < 0.5 else []
    world.spawn(*parts, *(extra for extra in extras if rng.random() < 0.6), at=cell(world))


def meddle(world, dt):
    rng, units = world.rng, [entity for entity, _ in world.query(Position, Velocity)]
    unit = units[rng.integers(len(units))]
    match rng.integers(40):
        case 0 | 1 | 2 | 3:
            add_unit(world)
        case 4 if unit > 1:
            world.despawn(unit)
        case 5 if unit > 1:
            esper.delete_entity(unit)
        case 6:
            esper.delete_entity(esper.create_entity(), immediate=True)
        case 7:
            world.map.solid[cell(world)] = rng.random() < 0.12
        case 8:
            world.send(unit, cell(world), nearest=True)
        case 9:
            world.get(unit, Position).x += 31
        case 10:
            world.input.press(rng.choice(["up", "right", "down", "left"]), rng.integers(2))
        case 11 | 12 | 13 | 14:
            world.remove(unit, Marked) if world.has(unit, Marked) else world.add(unit, Marked())
        case 15:
            world.each(gust, rng.uniform(-20, 20))
        case 16:
            with world.arrays(Position, Velocity) as (position, velocity):
                position.y += 3
                world.move_to(unit, 48, 40)
                velocity.y[position.y == 40] = world.get(units[0], Position).y


def digest_after_a_while(seed):
    with make(seed) as world:
        world.step(100)
        return world.digest()


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        with make(int(path.stem)) as world:
            world.load(path)
            world.step(1000)
            print(world.digest())
