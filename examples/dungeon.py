"""A dungeon from a numpy array: `python dungeon.py [SEED]`. Arrows or click: walk to the ember."""

import sys
from importlib.resources import files
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ecs_tiles import TileMap, Touched, World, play
from ecs_tiles.components import Body, ClipLayout, Controlled, Sprite

ART = Path(str(files("ecs_tiles.assets")))
WIDTH, HEIGHT = 48, 36
START = WIDTH // 2, HEIGHT // 2
# The cave's tile for each set of corners in rock: top left 1, top right 2, bottom 4 and 8.
BY_CORNERS = np.array([731, 715, 773, 709, 754, 746, 0, 708, 758, 0, 727, 774, 759, 753, 762, 704])
CLIFF, CLIFF_TOP = 709, 706
EMPTY, BONES, MUSHROOMS, PEBBLES = -1, 841, 842, 846


def dig(rng: np.random.Generator) -> NDArray[np.bool_]:
    """Where the rock is, by [row, col]. Each room has a corridor to the one before."""
    rock = np.ones((HEIGHT // 2, WIDTH // 2), np.bool_)
    col, row = START[0] // 2, START[1] // 2
    for x, y in rng.integers(2, (WIDTH // 2 - 2, HEIGHT // 2 - 2), (11, 2)):
        rock[row, min(col, x) : max(col, x) + 1] = False
        rock[min(row, y) : max(row, y) + 1, x] = False
        rock[y - 1 : y + 2, x - 1 : x + 2] = False
        col, row = x, y
    return rock.repeat(2, axis=0).repeat(2, axis=1)


def tiles_for(rock: NDArray[np.bool_]) -> NDArray[np.int64]:
    corners = sliding_window_view(np.pad(rock, 1, "edge"), (2, 2)).all(axis=(2, 3))
    tiles: NDArray[np.int64] = BY_CORNERS[
        (sliding_window_view(corners, (2, 2)) * [[1, 2], [4, 8]]).sum(axis=(2, 3))
    ]
    tiles[:-1][tiles[1:] == CLIFF] = CLIFF_TOP
    return tiles


def build(seed: int = 0) -> World:
    world = World(TileMap.blank(WIDTH, HEIGHT), seed=seed)
    rock = dig(world.rng)
    litter = world.rng.choice(
        [EMPTY, BONES, MUSHROOMS, PEBBLES], rock.shape, p=[0.86, 0.02, 0.04, 0.08]
    )
    world.map.solid = rock
    world.add_layer("Ground", ART / "tiles.png", tiles_for(rock))
    world.add_layer("Litter", ART / "tiles.png", np.where(rock, EMPTY, litter))

    hero = world.spawn(
        Sprite(ART / "hero.png", (32, 48)), Body((20, 12)), Controlled(160), at=START, name="hero"
    )
    world.camera.follow(hero)
    walks = world.distance_field(START)
    row, col = divmod(int(np.where(rock, 0, walks).argmax()), WIDTH)  # The longest walk away.
    flicker = {"idle": ClipLayout(frames=(0, 1, 2, 3, 4, 5))}
    world.spawn(Sprite(ART / "ember.png", (32, 48), clips=flicker), at=(col, row), name="ember")

    def click_to_walk(world: World, dt: float) -> None:
        if world.input.pressed("click") and (cell := world.cell_at()):
            world.send(hero, cell, nearest=True)

    world.add_system(click_to_walk, stage="input")
    world.on(Touched, lambda event: world.despawn(event.other), having=Controlled)
    return world


if __name__ == "__main__":
    play(build(*map(int, sys.argv[1:2])), "Dungeon")
