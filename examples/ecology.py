"""Wolves, sheep and grass: rules for one animal, which hunt, breed and die. Arrows: look round."""

import atexit
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pygame
from numpy.typing import NDArray

from ecs_tiles import Entity, TileMap, World, component, play
from ecs_tiles.components import GridCell, Velocity

TILE = 16
REGROWTH = 14.0
"""The seconds that a grazed cell takes to grow back."""
UNITS = """
[animal]
life = {}
velocity = {}

[sheep]
extends = "animal"
sheep = {}
sprite = { sheet = "sheep.png", offset_y = -4 }

[wolf]
extends = "animal"
wolf = {}
sprite = { sheet = "wolf.png", offset_y = -4 }
"""
ART = {
    "sheep": [".wwww...", "wwwwwwkk", "wwwwwwkk", ".wwwww..", ".k..k..."],
    "wolf": [".....k.k", "k....kkk", ".kkkkkrk", ".kkkkk..", ".k...k.."],
}
COLORS = {"w": (245, 242, 230), "k": (45, 40, 55), "r": (255, 80, 60), ".": (0, 0, 0, 0)}
BARE, LUSH = pygame.Color(150, 125, 80), pygame.Color(80, 150, 70)

Grass = NDArray[np.float64]


@component(packed=True)
class Life:
    energy: float = 4.0
    """The seconds that it can go without food."""


@component(packed=True)
class Sheep:
    pass


@component(packed=True)
class Wolf:
    pass


def roam(walk: Velocity, speed: float, world: World) -> None:
    if world.rng.random() < 0.03:
        walk.x, walk.y = world.rng.uniform(-speed, speed), world.rng.uniform(-speed, speed)


def graze(_: Sheep, life: Life, walk: Velocity, at: GridCell, world: World, grass: Grass) -> None:
    """Written for one sheep. `each` compiles it, with the helper and the calls on the World."""
    roam(walk, 24, world)
    if grass[at.row, at.col] >= 1:
        grass[at.row, at.col] = 0
        life.energy += 3
    if life.energy > 10:
        life.energy -= 5
        world.spawn("sheep", at=(at.col, at.row))


def hunt(_: Wolf, life: Life, walk: Velocity, at: GridCell, me: Entity, world: World) -> None:
    prey = world.grid.nearest(me, Sheep, within=32) if life.energy < 12 else None
    if prey is None:
        roam(walk, 30, world)
    else:
        (x, y), (prey_x, prey_y) = world.grid.feet(me), world.grid.feet(prey)
        walk.x, walk.y = 4 * (prey_x - x), 4 * (prey_y - y)
        if abs(prey_x - x) + abs(prey_y - y) < 5:
            life.energy += 5
            world.despawn(prey)  # It is gone at once, so no other wolf can eat it.
    if life.energy > 8 and world.rng.random() < 0.002:
        life.energy -= 4
        world.spawn("wolf", at=(at.col, at.row))


def starve(life: Life, me: Entity, world: World, dt: float) -> None:
    life.energy -= dt
    if life.energy <= 0:
        world.despawn(me)


def load_art(world: World, grass: Grass) -> NDArray[np.uint32]:
    """Paint the animals and four shades of grass, and give the ground's tiles."""
    atexit.register(shutil.rmtree, folder := Path(tempfile.mkdtemp()))
    for name, rows in ART.items():
        picture = pygame.Surface((8, 5), pygame.SRCALPHA)
        for y, x in np.ndindex(5, 8):
            picture.set_at((x, y), COLORS[rows[y][x]])
        pygame.image.save(pygame.transform.scale_by(picture, 2), folder / f"{name}.png")
    shades = pygame.Surface((4 * TILE, TILE))
    for shade in range(4):
        shades.fill(BARE.lerp(LUSH, shade / 3), (shade * TILE, 0, TILE, TILE))
    pygame.image.save(shades, folder / "grass.png")
    (folder / "units.toml").write_text(UNITS)
    world.load_units(folder / "units.toml")
    return world.add_layer("Grass", folder / "grass.png", (3 * grass).astype(int)).tiles


def build(side: int = 96) -> World:
    world = World(TileMap.blank(side, side, TILE))
    grass = np.minimum(world.rng.uniform(0, 1.5, (side, side)), 1)
    tiles = load_art(world, grass)
    for name, count in ("sheep", side * side // 8), ("wolf", side * side // 100):
        energy = world.rng.uniform(2, 9, count)
        world.spawn_many(name, at=world.rng.integers(0, side, (count, 2)), life={"energy": energy})
    world.step()  # That gives every animal its GridCell.
    bare = world.map.gid("grass", 0)

    def live(world: World, dt: float) -> None:
        np.minimum(grass + dt / REGROWTH, 1, out=grass)
        world.each(graze, grass)
        world.each(hunt)
        world.each(starve)
        tiles[:] = bare + (3 * grass).astype(int)

    def look(world: World, dt: float) -> None:
        x, y = world.input.direction()
        world.camera.x += 6 * x
        world.camera.y += 6 * y

    world.add_system(live)
    world.add_system(look)
    return world


if __name__ == "__main__":
    play(build(), "Ecology")
