"""A sword in the hero's hand, with knockback, flashes and health bars. Arrows; space: swing."""

from importlib.resources import files
from pathlib import Path

import numpy as np
import pygame

from ecs_tiles import ClipEvent, TileMap, World, component, play
from ecs_tiles.components import (
    Attached,
    Bar,
    Body,
    Chase,
    Clip,
    ClipLayout,
    Controlled,
    Direction,
    Label,
    Lifetime,
    Position,
    Shape,
    Sprite,
    Velocity,
)

ART = Path(str(files("ecs_tiles.assets")))
GRASS, ROCK = 0, 4
SWING, ARC = 0.24, 160
"""In seconds, and in degrees."""
SLASH = ClipLayout(frames=(1, 0, 3), durations=(SWING / 3,), events={"strike": 1})


@component(packed=True)
class Health:
    hp: float = 30.0


def draw_sword() -> pygame.Surface:
    """It points right. A picture turns about its centre, so the hilt is there."""
    picture = pygame.Surface((72, 12), pygame.SRCALPHA)
    pygame.draw.polygon(picture, "gray90", [(50, 4), (66, 4), (71, 6), (66, 8), (50, 8)])
    picture.fill("sienna", (42, 5, 8, 3))
    picture.fill("gold", (48, 1, 3, 11))
    return picture


def wound(world: World, foe: int, away: pygame.Vector2) -> None:
    damage, health, at = world.rng.integers(8, 15), world.get(foe, Health), world.get(foe, Position)
    health.hp -= damage
    world.get(foe, Sprite).flash = 1
    world.push(foe, 500 * away.x, 500 * away.y, seconds=0.3)
    world.spawn(
        Label(str(damage), "gold"), Position(at.x, at.y - 52), Velocity(0, -40), Lifetime(0.6)
    )
    world.camera.shake(3, 0.2)
    if health.hp <= 0:
        world.remove(foe, Health)  # Its bar goes with that.
        world.add(foe, Lifetime(0.25))


def fade_flash(sprite: Sprite, dt: float) -> None:
    sprite.flash = max(sprite.flash - 5 * dt, 0.0)


def build() -> World:
    world = World(TileMap.blank(24, 14), view=(640, 360))
    ground = np.pad(np.full((12, 22), GRASS), 1, constant_values=ROCK)
    world.add_layer("Ground", ART / "tiles.png", ground)
    world.map.solid = ground == ROCK
    world.input.bind("swing", "space", "pad a")

    look = Sprite(ART / "hero.png", (32, 48), clips={"slash": SLASH})
    hero = world.spawn(look, Body((20, 20), shape=Shape.ROUND), Controlled(140), at=(12, 7))
    world.spawn(blade := Sprite(draw_sword(), offset_y=10), grip := Attached(hero))
    world.camera.follow(hero)

    for cell, size in ((4, 4), 1), ((20, 3), 1), ((19, 11), 1), ((3, 10), 2):
        world.spawn(
            Sprite(ART / "monster.png", (32, 48), scale=size),
            Body((20 * size, 20 * size), shape=Shape.ROUND, mass=size),
            Chase(hero, 50),
            Health(30 * size * size),
            Bar("health.hp", full=30 * size * size, color="red", size=(24 * size, 3)),
            at=cell,
        )

    def fence(world: World, dt: float) -> None:
        if world.input.pressed("swing") and not world.has(hero, Clip):
            world.add(hero, Clip("slash"))
        swung = world.get(hero, Clip).elapsed / SWING if world.has(hero, Clip) else 0
        ahead = world.get(hero, Direction).facing.step
        blade.angle = pygame.Vector2(1, 0).angle_to(ahead) + ARC * (swung - 0.5)
        grip.behind = pygame.Vector2(1, 0).rotate(blade.angle).y < 0
        world.each(fade_flash)

    def strike(event: ClipEvent) -> None:
        ahead = pygame.Vector2(world.get(hero, Direction).facing.step)
        x, y = ahead * 26 + world.grid.feet(hero)
        for foe in world.grid.overlapping(x - 22, y - 22, 44, 44, Health):
            wound(world, foe, ahead)

    world.add_system(fence, stage="late")
    world.on(ClipEvent, strike, having=Controlled)
    return world


if __name__ == "__main__":
    play(build(), "Sword fight", resolution=(640, 360))
