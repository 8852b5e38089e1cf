"""Layers made in code."""

from pathlib import Path

import numpy as np
import pygame
import pytest

from ecs_tiles import DataError, Depth, TileMap, World
from ecs_tiles.components import Sprite

COLORS = ["red", "green", "blue", "yellow"]


@pytest.fixture
def world(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, colors in ("land.png", COLORS), ("sea.png", COLORS[::-1]):
        picture = pygame.Surface((20, 12))
        for number, color in enumerate(colors):
            picture.fill(color, (number % 2 * 10, number // 2 * 6, 10, 6))
        pygame.image.save(picture, name)
    return World(TileMap.blank(3, 2, (10, 6)), view=(30, 12))


def shown(world):
    """The colour of each cell, as its initial; "." for black."""
    world.draw(screen := pygame.Surface((30, 12)))
    names = {tuple(pygame.Color(name)): name[0] for name in [*COLORS, "white"]}
    rows = [[tuple(screen.get_at((x, y))) for x in (5, 15, 25)] for y in (1, 7)]
    return ["".join(names.get(color, ".") for color in row) for row in rows]


def test_numbers_count_along_the_picture_and_minus_one_is_empty(world):
    world.add_layer("Ground", "land.png", [[0, 1, 2], [3, -1, 0]])
    assert shown(world) == ["rgb", "y.r"]
    assert not world.map.solid.any()


def test_later_layers_lie_on_top_even_in_mid_play(world):
    world.add_layer("Ground", "land.png", 0)
    assert shown(world) == ["rrr", "rrr"]
    world.add_layer("Water", "sea.png", [[-1, 0, -1], [-1, -1, 1]])
    world.add_layer("Moss", "land.png", [[1, -1, -1], [-1, -1, -1]])
    assert shown(world) == ["gyr", "rrb"]
    assert [tileset.name for tileset in world.map.data.tilesets] == ["land", "sea"]


@pytest.mark.parametrize(("depth", "seen"), [("below", "w"), ("Above", "r"), (Depth.ABOVE, "r")])
def test_depth(world, depth, seen):
    world.add_layer("Roof", "land.png", 0, depth)
    (white := pygame.Surface((4, 4))).fill("white")
    world.spawn(Sprite(white), at=(0, 0))
    assert shown(world)[0][0] == seen


def test_it_can_be_edited_and_restored_like_any_layer(world):
    world.map.solid[0, 0] = True
    layer = world.add_layer("Ground", "land.png", np.zeros((2, 3), np.uint8))
    before = world.snapshot()
    world.map.set_tile("Ground", 0, 0, world.map.gid("land", 2))
    assert world.map.tile_layer("ground") is layer
    assert shown(world) == ["brr", "rrr"]
    assert world.map.solid[0, 0]
    world.restore(before)
    assert shown(world) == ["rrr", "rrr"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("ground", "sea.png", 0), 'already has a layer "ground"'),
        (("New", "see.png", 0), 'Did you mean "sea.png"'),
        (("New", "sea.png", 4), "no tile 4: the tileset has 4"),
        (("New", "sea.png", -2), "no tile -2"),
        (("New", "sea.png", 0.5), "whole numbers"),
        (("New", "sea.png", np.zeros((3, 2), int)), r"of shape \(2, 3\)"),
        (("New", "sea.png", 0, "abov"), 'Did you mean "above"'),
    ],
)
def test_a_fault_changes_nothing(world, arguments, message):
    world.add_layer("Ground", "land.png", 0)
    with pytest.raises(DataError, match=message):
        world.add_layer(*arguments)
    assert len(world.map.layers) == len(world.map.data.tilesets) == 1


def test_a_save_loads_into_a_world_with_the_same_layers_added(world):
    world.add_layer("Ground", "land.png", [[0, 1, 2], [3, -1, 0]])
    world.add_layer("Water", "sea.png", [[-1, 0, -1], [-1, -1, 1]])
    world.save("slot")
    twin = World(TileMap.blank(3, 2, (10, 6)), view=(30, 12))
    twin.add_layer("Ground", "land.png", 0)
    twin.add_layer("Water", "sea.png", -1)
    twin.load("slot")
    assert shown(twin) == ["ryb", "y.b"]


def test_pictures_of_one_name_are_tilesets_of_two(world):
    Path("deep").mkdir()
    Path("sea.png").rename("deep/land.png")
    world.add_layer("Ground", "land.png", 0)
    world.add_layer("Water", "deep/land.png", -1)
    world.map.set_tile("Water", 1, 0, world.map.gid("land 2", 0))
    assert shown(world) == ["ryr", "rrr"]
