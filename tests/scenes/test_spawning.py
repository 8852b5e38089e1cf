import math
from dataclasses import field, fields
from functools import partial
from typing import Annotated

import numpy as np
import pygame
import pytest
from msgspec import Meta

from ecs_tiles import DataError, EntityError, Positive, TileMap, World, component
from ecs_tiles.components import Attached, Body, Chase, Clip, Direction, Facing, Identity, Sprite
from ecs_tiles.formats.convert import Location, read_fields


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


@component(packed=True)
class Limited:
    above: Positive = 1.0
    share: Annotated[float, Meta(ge=0, lt=1)] = 0.0
    byte: Annotated[int, Meta(gt=0, le=255)] = 1
    even: Annotated[int, Meta(multiple_of=2)] = 0
    free: float = 0.0
    on: bool = False


EDGES = [0, 0.0, 5e-324, 1, 1.0, 2, 2.5, 255, 256, -1, 2**63, 10**400, 1e308, math.inf, math.nan]


def outcome(call):
    try:
        return repr(call())
    except DataError as error:
        return str(error).partition(": ")[2]


@pytest.mark.parametrize("name", [field.name for field in fields(Limited)])
def test_a_spawn_judges_a_number_as_a_data_file_does(name):
    world = World(TileMap.blank(4, 4))

    def from_data(value):
        return read_fields({name: value}, Limited, Location("file", ("limited",)))[name]

    def from_spawn(value):
        return getattr(world.get(world.spawn(limited={name: value}), Limited), name)

    def from_many(value):
        return getattr(world.get(world.spawn_many(limited={name: [value]})[0], Limited), name)

    for value in [*EDGES, True, np.float32(0.5), np.int64(4)]:
        expected = outcome(partial(from_data, value))
        assert outcome(partial(from_spawn, value)) == expected
        assert outcome(partial(from_many, value)) == expected


@pytest.mark.parametrize("count", [1, 5, 200])
def test_many_are_the_same_as_one_by_one(count, tmp_path):
    (tmp_path / "units.toml").write_text("[imp]\nbody = { size = [9, 9] }\nknapsack = {}")
    worlds = one, many = World(TileMap.blank(9, 9)), World(TileMap.blank(9, 9))
    cells = np.random.default_rng(1).integers(0, 9, (count, 2))
    for world in worlds:
        world.load_units(tmp_path)
    for mass, cell in enumerate(cells.tolist()):
        one.spawn("imp", Clip("bow"), at=cell, body={"mass": mass}, knapsack={"weight": mass + 1})
    body, knapsack = {"mass": np.arange(count)}, {"weight": range(1, count + 1)}
    many.spawn_many("imp", Clip("bow"), at=cells, body=body, knapsack=knapsack)
    assert one.digest() == many.digest()
    assert many.get(count, Body) == Body((9, 9), mass=count - 1)


def test_a_bad_multiple_is_found_in_the_middle_of_a_long_array():
    with pytest.raises(DataError, match=r"limited\.even: .* not 1"):
        World(TileMap.blank(4, 4)).spawn_many(limited={"even": np.arange(101)})


@pytest.mark.parametrize("count", [1, 3, 200])
def test_one_missing_parent_spawns_nobody(count):
    world = World(TileMap.blank(4, 4))
    parents = [*world.spawn_many(Body(), count=count - 1), 999]
    with pytest.raises(EntityError, match="999 does not exist"):
        world.spawn_many(attached={"parent": parents})
    assert not list(world.query(Attached))
