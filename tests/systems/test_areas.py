import math
import random

import pytest

from ecs_tiles import EnteredArea, LeftArea, TileMap, World
from ecs_tiles.components import Position, Velocity
from ecs_tiles.formats.map_data import MapData, MapObject, ObjectLayer
from ecs_tiles.world import engine_of


def scene(*objects, offset=(0, 0)):
    layer = ObjectLayer(objects=list(objects), offset=offset)
    world = World(TileMap(MapData(width=10, height=10, tile_size=(32, 32), layers=[layer])))
    heard = []
    world.on(EnteredArea, heard.append)
    world.on(LeftArea, heard.append)
    return world, heard


def box(name, x, width):
    return MapObject(name=name, x=x, y=0, width=width, height=320)


def test_feet_enter_at_the_left_edge_and_leave_at_the_right():
    world, heard = scene(box("Pond", 20, 10), offset=(6, 0))
    unit = world.spawn(Position(0, 0), Velocity(60, 0))
    counts = []
    for _ in range(22):
        world.step()
        counts.append(len(heard))
    assert heard == [EnteredArea(unit, "Pond"), LeftArea(unit, "Pond")]
    assert counts == [0] * 9 + [1] * 10 + [2] * 3


def test_a_fast_unit_does_not_miss_a_thin_area_but_a_teleport_does():
    world, heard = scene(box("wire", 100, 1))
    runner, jumper = world.spawn(Position(0, 0), Velocity(9000, 0)), world.spawn(Position(0, 0))
    world.step()
    world.move_to(jumper, 200, 0)
    world.step(3)
    assert heard == [EnteredArea(runner, "wire"), LeftArea(runner, "wire")]


def test_objects_of_one_name_are_one_area_and_leaving_comes_first():
    world, heard = scene(box("beach", 100, 900), box("Swamp", -50, 110), box("swamp", 50, 50))
    unit = world.spawn(Position(0, 0), Velocity(300, 0))
    world.step(60)
    assert heard == [
        EnteredArea(unit, "Swamp"),
        LeftArea(unit, "Swamp"),
        EnteredArea(unit, "beach"),
    ]


def test_what_has_no_name_or_encloses_nothing_is_no_area():
    line = MapObject(name="road", shape="polyline", points=((0, 0), (300, 0), (0, 300)))
    world, heard = scene(
        box("", 0, 99), box("flat", 50, 0), line, MapObject(name="dot", x=16, y=16)
    )
    world.spawn(Position(0, 0), Velocity(300, 0))
    world.step(30)
    assert heard == []


@pytest.mark.parametrize(
    "shape, depth",
    [
        (
            {"shape": "ellipse", "x": 60, "y": 110, "width": 200, "height": 100},
            lambda x, y: 1 - math.hypot((x - 160) / 100, (y - 160) / 50),
        ),
        (
            {"x": 160, "y": 60, "width": 100 * 2**0.5, "height": 100 * 2**0.5, "rotation": 45},
            lambda x, y: 100 - abs(x - 160) - abs(y - 160),
        ),
        (
            {"shape": "polygon", "points": ((0, 0), (160, 160), (320, 0), (320, 320), (0, 320))},
            lambda x, y: y - 160 + abs(x - 160),
        ),
    ],
)
def test_any_shape_holds_the_points_that_its_formula_does(shape, depth):
    world, heard = scene(MapObject(name="it", **shape))
    rng = random.Random(1)
    points = [(rng.uniform(16, 304), rng.uniform(16, 304)) for _ in range(300)]
    units = {world.spawn(Position(x - 16, y - 16)): depth(x, y) for x, y in points}
    world.step()
    clear = {unit for unit in units if abs(units[unit]) > 0.01}
    assert {event.entity for event in heard} & clear == {unit for unit in clear if units[unit] > 0}


def test_areas_are_read_again_when_the_map_changes():
    world, heard = scene(pond := box("Pond", 200, 32))
    unit = world.spawn(at=(0, 0))
    world.step()
    pond.x = 64
    engine_of(world).entities.hooks.map_changed()
    world.move_to(unit, 64, 0)
    world.step()
    assert heard == [EnteredArea(unit, "Pond")]
