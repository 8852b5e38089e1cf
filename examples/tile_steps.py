"""Tile-by-tile movement. Arrows: push the crates onto the sand. R: start again."""

from importlib.resources import files
from pathlib import Path

import numpy as np
import pygame

from ecs_tiles import Bumped, TileMap, World, component, play
from ecs_tiles.components import Body, Controlled, Direction, GridCell, Sprite, TileStep

ART = Path(str(files("ecs_tiles.assets")))
PLAN = """
    ##########
    #*..#...*#
    #.@.c..o.#
    #..c.#.o.#
    #.#..c.o.#
    #*......*#
    ##########
"""
GRASS, SAND, BUSH, FLOWERS = 0, 2, 5, 7
CELLS = np.array([list(row) for row in PLAN.split()])


@component
class Crate:
    """The hero can push it."""


def solved(world: World) -> bool:
    return all(CELLS[cell.row, cell.col] == "o" for _, (_, cell) in world.query(Crate, GridCell))


def build() -> World:
    world = World(TileMap.from_ascii(PLAN), view=(640, 448))
    world.camera.zoom = 2
    ground = np.select([CELLS == "#", CELLS == "o", CELLS == "*"], [BUSH, SAND, FLOWERS], GRASS)
    world.add_layer("Ground", ART / "tiles.png", ground)

    # TileStep is all that it takes: under the same keys, a unit now goes from cell to cell.
    hero = Sprite(ART / "hero.png", (32, 48), offset_y=-8)
    world.spawn(hero, Body(), TileStep(), Controlled(128), at=(2, 2), name="hero")
    crate = pygame.image.load(ART / "tiles.png").subsurface(256, 832, 32, 32)
    for row, col in np.argwhere(CELLS == "c").tolist():
        world.spawn(Sprite(crate, offset_y=-16), Body(), TileStep(), Crate(), at=(col, row))

    def push(event: Bumped) -> None:
        if event.other and world.has(event.other, Crate):
            across, down = world.get(event.entity, Direction).facing.step
            col, row = event.cell[0] + across, event.cell[1] + down
            if not world.map.solid[row, col] and not world.grid.at(col, row):
                world.send(event.other, (col, row), speed=128)

    def restart(world: World, dt: float) -> None:
        if world.input.pressed("restart"):
            world.restore(start)

    def cheer(world: World, screen: pygame.Surface) -> None:
        if solved(world):
            screen.blit(banner, banner.get_rect(center=(screen.get_width() // 2, 32)))

    pygame.font.init()
    banner = pygame.font.Font(None, 48).render(" Solved! ", True, "gold", "black")
    world.input.bind("restart", "r")
    world.on(Bumped, push, having=Controlled)
    world.add_system(restart)
    world.add_system(cheer, stage="overlay")
    start = world.snapshot()
    return world


if __name__ == "__main__":
    play(build(), "Tile steps")
