"""Two armies and a gate. Drag to select blue soldiers, right-click to send them, B to build."""

from importlib.resources import files
from pathlib import Path

import numpy as np
import pygame

from ecs_tiles import Entity, TileMap, World, component, play
from ecs_tiles.components import Body, Shape, Sprite

ART = Path(str(files("ecs_tiles.assets")))
GRASS, ROCK = 0, 4
WIDTH, HEIGHT = 80, 45
SPEED, RANGE = 90, 110
"""In pixels a second, and in pixels."""


@component(packed=True)
class Soldier:
    life: float = 1.0


@component(packed=True)
class Blue:
    selected: bool = False


@component(packed=True)
class Red:
    """The other side, which marches by itself."""


def blue_fights(
    blue: Blue, own: Soldier, sprite: Sprite, me: Entity, world: World, dt: float
) -> None:
    light = int(90 + 165 * own.life)
    sprite.tint = (light, light, 60) if blue.selected else (light // 3, light // 2, light)
    strike(world, world.grid.nearest(me, Red, within=RANGE), dt)


def red_fights(red: Red, own: Soldier, sprite: Sprite, me: Entity, world: World, dt: float) -> None:
    light = int(90 + 165 * own.life)
    sprite.tint = (light, light // 3, light // 3)
    strike(world, world.grid.nearest(me, Blue, within=RANGE), dt)


def strike(world: World, foe: int | None, dt: float) -> None:
    """A helper is compiled along with the rules that call it."""
    if foe is not None:
        world.get(foe, Soldier).life -= 0.25 * dt
        if world.get(foe, Soldier).life <= 0:
            world.despawn(foe)


def fight(world: World, dt: float) -> None:
    world.each(blue_fights)
    world.each(red_fights)


def raise_army(world: World, side: Blue | Red, left: int, count: int) -> list[int]:
    ranks = np.column_stack(np.divmod(np.arange(count), 40)) * 0.6 + (left, 10.5)
    body = Body((16, 16), shape=Shape.ROUND, mass=1)
    return world.spawn_many(Sprite(ART / "guard.png", (32, 48)), body, Soldier(), side, at=ranks)


def put_up_house(world: World, picture: pygame.Surface, cell: tuple[int, int]) -> None:
    """A building is just a large unit. Those on the march plan their way round it."""
    x, y = (np.array(cell) + 0.5) * 32
    if not world.grid.overlapping(x - 80, y - 48, 160, 96, Body):
        world.spawn(Sprite(picture, offset_y=-48), Body((160, 96)), at=cell)


class Commander:
    """The player's mouse and keys."""

    def __init__(self, house: pygame.Surface) -> None:
        self.house = house
        self.corner: tuple[int, int] | None = None

    def __call__(self, world: World, dt: float) -> None:
        keys, cell = world.input, world.cell_at()
        if keys.pressed("click"):
            self.corner = keys.pointer
        if self.corner and keys.released("click"):
            x, y = world.camera.screen_to_world(*self.corner)
            right, bottom = world.camera.screen_to_world(*keys.pointer)
            boxed = world.grid.in_rect(x, y, right - x, bottom - y, Blue)
            with world.arrays(Blue) as (blues,):
                blues.selected = np.isin(blues.entities, boxed)
            self.corner = None
        if cell and keys.pressed("order"):
            with world.arrays(Blue) as (blues,):
                chosen = blues.entities[blues.selected]
            world.send(chosen, cell, SPEED, nearest=True)
        if cell and keys.pressed("build"):
            put_up_house(world, self.house, cell)

    def draw(self, world: World, screen: pygame.Surface) -> None:
        if self.corner:
            box = pygame.Rect(self.corner, pygame.Vector2(world.input.pointer) - self.corner)
            box.normalize()
            pygame.draw.rect(screen, "gold", box, width=2)


def build(count: int = 800) -> World:
    world = World(TileMap.blank(WIDTH, HEIGHT), view=(1280, 720))
    world.camera.zoom = 0.5
    ground = np.full((HEIGHT, WIDTH), GRASS)
    ground[:20, 40] = ground[24:, 40] = ROCK
    world.add_layer("Ground", ART / "tiles.png", ground)
    world.map.solid = ground == ROCK

    house = pygame.image.load(ART / "tiles.png").subsurface(256, 32, 160, 160).copy()
    for cell in (28, 14), (28, 31), (52, 22):
        put_up_house(world, house, cell)
    raise_army(world, Blue(), 3, count)
    world.send(raise_army(world, Red(), 64, count), (26, 22), SPEED)

    world.input.bind("order", "mouse right")
    world.input.bind("build", "b")
    commander = Commander(house)
    world.add_system(commander, stage="input")
    world.add_system(fight, stage="late")
    world.add_system(commander.draw, stage="overlay")
    return world


if __name__ == "__main__":
    play(build(), "Battle")
