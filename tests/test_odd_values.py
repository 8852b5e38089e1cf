"""Values that are legal, but not of the very type that the annotations name."""

import copy
import math
import pickle

import esper
import numpy as np
import pygame
import pytest

from ecs_tiles import DataError, TileMap, World
from ecs_tiles.components import Body, Chase, Door, Identity, Patrol, Position, Sprite, Velocity


@pytest.fixture
def world():
    return World(TileMap.blank(40, 30), view=(320, 240))


def test_narrow_numpy_numbers_do_not_wrap(world):
    byte = np.uint8
    near, far = world.spawn(at=(7, 7)), world.spawn(at=np.array([20, 20], byte))
    assert world.get(far, Position) == Position(640, 640)
    assert world.grid.at(byte(20), byte(20)) == [far]
    assert world.grid.in_rect(byte(200), byte(200), byte(100), byte(100)) == [near]
    assert len(world.spawn_many(Position(), count=byte(255))) == 255
    world.camera.x = 400
    assert world.camera.world_to_screen(byte(200), byte(200)) == (-200, 200)
    world.input.point(byte(3), byte(4))
    world.input.press("click")
    world.input.point(1, 1)
    world.step()
    assert world.input.dragged == (-2, -3)


def test_an_id_from_an_array_comes_back_as_an_int(world):
    entity = np.int64(world.spawn(Position()))
    assert not list(world.query(Velocity))
    world.add(entity, Velocity())
    for kinds in ([Velocity], [Position, Velocity]):
        assert [type(found) for found, _ in world.query(*kinds)] == [int]


@pytest.mark.parametrize("point", [np.array([0, 0]), pygame.Vector2(0, 0), [0, 0]])
def test_any_pair_is_a_screen_point(world, point):
    corner = world.spawn(Sprite(pygame.Surface((32, 32))))
    world.input.point(100, 100)
    world.draw(pygame.Surface((320, 240)))
    assert (world.cell_at(point), world.unit_at(point)) == ((0, 0), corner)


@pytest.mark.parametrize("route", [np.array([[1, 1], [5, 1]]), ([1, 1], [np.uint8(5), 1])])
def test_any_list_of_pairs_is_a_route(route):
    assert Patrol(route).route == ((1, 1), (5, 1))


def test_one_name_will_do_for_what_a_body_crosses(world):
    walker = world.spawn(Position(), Body(crosses="ground"), Velocity(60, 0))
    world.step(60)
    assert world.get(walker, Position).x == pytest.approx(60)
    assert world.find_path((0, 0), (1, 0), crosses="ground") == [(1, 0)]


@pytest.mark.parametrize(
    "option", [{"dt": 0}, {"dt": -1}, {"dt": math.nan}, {"seed": None}, {"seed": -1}, {"seed": 0.5}]
)
def test_a_world_that_could_not_run_is_refused_at_once(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        World(TileMap.blank(2, 2), **option)


@pytest.mark.parametrize("dt", [math.nan, math.inf, -1])
def test_a_tick_of_impossible_length_changes_nothing(world, dt):
    before = world.digest()
    with pytest.raises(ValueError, match="cannot last"):
        esper.process(dt)
    assert world.digest() == before


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickle.dumps])
def test_copying_a_world_points_to_snapshots(world, duplicate):
    with pytest.raises(TypeError, match="snapshot"):
        duplicate(world)


def test_a_file_in_place_of_a_map_points_to_load_scene():
    with pytest.raises(TypeError, match="load_scene"):
        World("village.toml")


@pytest.mark.parametrize(
    ("spoil", "name"),
    [
        (lambda world: world.spawn(Identity(name=None)), "Identity.name"),
        (lambda world: world.spawn(Chase(None)), "Chase.target"),
        (lambda world: world.spawn(Door(arrive=(1.5, 2))), "Door.arrive"),
        (lambda world: setattr(world.camera, "dead_zone", (math.inf, 0)), "dead_zone"),
    ],
)
def test_what_would_not_load_is_not_saved(world, spoil, name):
    spoil(world)
    with pytest.raises(DataError, match=name):
        world.snapshot()
