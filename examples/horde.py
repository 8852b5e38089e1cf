"""Three thousand chasers, and rules that run over all of them at once. Arrows: walk."""

import math
from importlib.resources import files
from pathlib import Path

import numpy as np
import pygame

from ecs_tiles import TileMap, World, component, play
from ecs_tiles.components import Body, Chase, Controlled, Position, Sprite

ART = Path(str(files("ecs_tiles.assets")))
GRASS, ROCK, BUSH, FLOWERS = 0, 4, 5, 7
SIDE = 64
"""The map's, in tiles."""
AURA = 120.0
"""How far the hero's heat reaches, in pixels."""


@component(packed=True)  # Its fields lie in arrays, as `each` and `arrays` need.
class Scorch:
    amount: float = 0.0
    """At 1 the monster is done for."""


def heat(position: Position, scorch: Scorch, sprite: Sprite, x: float, y: float, dt: float) -> None:
    """Written for one monster. `each` compiles it, and runs it on all."""
    if math.hypot(position.x - x, position.y - y) < AURA:
        scorch.amount = min(scorch.amount + 1.5 * dt, 1.0)
    cool = int(255 * (1 - scorch.amount))
    sprite.tint = (255, cool, cool)


def burn(world: World, dt: float) -> None:
    hero = world.get(world.find("hero"), Position)
    world.each(heat, hero.x, hero.y)


def start_again(world: World, dt: float) -> None:
    """With numpy: those that are done for come back at the map's left or right edge."""
    with world.arrays(Position, Scorch) as (position, scorch):
        done = scorch.amount >= 1
        last = (SIDE - 1) * world.map.tile_width
        position.x[done] = world.rng.choice([0, last], done.sum())
        position.y[done] = world.rng.uniform(0, last, done.sum())
        scorch.amount[done] = 0


def show_aura(world: World, screen: pygame.Surface) -> None:
    pygame.draw.circle(screen, "gold", world.on_screen(world.find("hero")), AURA, width=2)


def build(count: int = 3000) -> World:
    world = World(TileMap.blank(SIDE, SIDE))
    ground = world.rng.choice([GRASS, FLOWERS, ROCK, BUSH], (SIDE, SIDE), p=[0.9, 0.04, 0.02, 0.04])
    ground[32, 32] = ground[:, 0] = ground[:, -1] = GRASS
    world.add_layer("Ground", ART / "tiles.png", ground)
    world.map.solid = np.isin(ground, [ROCK, BUSH])

    hero = world.spawn(
        Sprite(ART / "hero.png", (32, 48)), Body(), Controlled(170), at=(32, 32), name="hero"
    )
    world.camera.follow(hero)
    open_cells = np.argwhere(~world.map.solid)[:, ::-1]  # From [row, col] to (col, row).
    world.spawn_many(
        Sprite(ART / "monster.png", (32, 48)),
        Body((20, 12), blocks=False),
        Chase("hero"),
        Scorch(),
        at=world.rng.choice(open_cells, count),
        chase={"speed": world.rng.uniform(30, 90, count)},
    )

    world.add_system(burn)
    world.add_system(start_again)
    world.add_system(show_aura, stage="overlay")
    return world


if __name__ == "__main__":
    play(build(), "Horde")
