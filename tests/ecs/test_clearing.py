"""`esper.clear_database` begins the ids again. A unit inherits nothing from its id's last owner."""

import esper
import pytest

from ecs_tiles import EnteredCell, LeftCell, TileMap, World
from ecs_tiles.components import Position

pytestmark = pytest.mark.parametrize("plain", [False, True])


def begin_again(world, plain, position):
    esper.clear_database()
    return esper.create_entity(position) if plain else world.spawn(position)


def test_the_camera_stays_put_until_told_to_follow_the_new_unit(plain):
    world = World(TileMap.blank(40, 40), view=(64, 64))
    world.camera.follow(old := world.spawn(Position(320, 320)))
    world.step()
    assert begin_again(world, plain, Position(640, 640)) == old
    assert world.camera.corner() == (304, 304)
    world.step()
    assert (world.camera.target, world.camera.x) == (None, 304)
    world.camera.follow(old)
    assert world.camera.x == 624


@pytest.mark.parametrize("col", [1, 2])
def test_the_new_unit_enters_its_cell_and_leaves_none(plain, col):
    world, heard = World(TileMap.blank(4, 4)), []
    world.spawn(Position(32, 0))
    world.step()
    world.on(EnteredCell, heard.append)
    world.on(LeftCell, heard.append)
    new = begin_again(world, plain, Position(32 * col, 0))
    world.step()
    assert heard == [EnteredCell(new, (col, 0))]


def test_other_plain_calls_leave_the_camera_alone(plain):
    world = World(TileMap.blank(40, 40), view=(64, 64))
    world.camera.follow(hero := world.spawn(Position(320, 320)))
    (esper.add_component if plain else world.add)(hero, Position(640, 640))
    world.step()
    assert (world.camera.target, world.camera.x) == (hero, 624)
