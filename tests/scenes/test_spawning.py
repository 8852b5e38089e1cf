from dataclasses import field

import numpy as np
import pygame
import pytest

from ecs_tiles import DataError, Positive, TileMap, World, component
from ecs_tiles.components import Body, Chase, Clip, Direction, Facing, Identity, Sprite


@component
class Knapsack:
    weight: Positive = 1.0
    items: list[str] = field(default_factory=list)


RED, BLUE = pygame.Surface((8, 8)), pygame.Surface((8, 8))


@pytest.mark.parametrize(
    "kind, name, values",
    [
        (Sprite, "sheet", [RED, BLUE, RED]),
        (Sprite, "frame", [(4, 4), (8, 8), None]),
        (Clip, "name", np.array(["bow", "wave", "bow"])),
        (Chase, "target", np.array([5, 6, 5])),
        (Chase, "target", ["hero", 6, ""]),
        (Body, "crosses", [("ground",), ("ground", "wall"), ()]),
        (Direction, "facing", [Facing.UP, Facing.LEFT, Facing.UP]),
        (Knapsack, "weight", [1.0, 2.0, 3.0]),
        (Knapsack, "items", [["map"], [], ["key", "key"]]),
    ],
)
def test_any_field_may_have_a_value_for_each_unit(kind, name, values):
    world = World(TileMap.blank(4, 4))
    units = world.spawn_many(**{kind.__name__.lower(): {name: values}})
    assert [world.get(unit, kind) for unit in units] == [kind(**{name: v}) for v in values]


def test_a_list_that_suits_the_field_is_one_value_for_all():
    world = World(TileMap.blank(4, 4))
    sprite = {"frame": [4, 8], "sheet": [RED, BLUE]}
    units = world.spawn_many(sprite=sprite, body={"crosses": ["ground", "wall"]})
    assert [world.get(unit, Sprite) for unit in units] == [Sprite(s, (4, 8)) for s in (RED, BLUE)]
    assert {world.get(unit, Body).crosses for unit in units} == {("ground", "wall")}


def test_each_unit_may_have_a_name():
    world = World(TileMap.blank(4, 4))
    units = world.spawn_many(Identity("guard"), name=["Ada", "Bo"])
    assert (world.find("Bo"), world.get(units[0], Identity)) == (units[1], Identity("guard", "Ada"))


def test_one_bad_value_spawns_nobody():
    world = World(TileMap.blank(4, 4))
    with pytest.raises(DataError, match=r"clip\.name: expected text, not 3"):
        world.spawn_many(clip={"name": ["bow", 3]})
    assert not list(world.query(Clip))
