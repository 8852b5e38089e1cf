import numpy as np
import pytest

from ecs_tiles import TileMap, World
from ecs_tiles.components import Body, Position, Velocity
from ecs_tiles.ecs.changes import Changes
from ecs_tiles.tilemap.wall_edits import WallEdits
from ecs_tiles.world import engine_of


def slow_down(body: Body, velocity: Velocity):
    velocity.x = 100 / (1 + body.size[0])


def widen(body):
    body.size = (9, 9)


def widen_by_helper(body: Body):
    widen(body)


def through_arrays(world, add):
    with world.arrays(Body) as (body,):
        body.size[:] += add


@pytest.mark.parametrize(
    ("use", "is_a_change"),
    [
        (lambda world: world.get(1, Body).size, False),
        (lambda world: world.each(slow_down), False),
        (lambda world: through_arrays(world, 0), False),
        (lambda world: world.step(), False),
        (lambda world: setattr(world.get(1, Body), "blocks", False), True),
        (lambda world: world.each(widen_by_helper), True),
        (lambda world: through_arrays(world, 1), True),
    ],
)
def test_each_of_two_readers_hears_of_a_write_once_and_of_a_read_never(use, is_a_change):
    world = World(TileMap.blank(4, 4))
    world.spawn_many(Body(), Position(), Velocity(), count=3)
    readers = [Changes(engine_of(world).entities.table(Body).writes) for _ in range(2)]
    assert all(reader.take() for reader in readers)
    use(world)
    assert [bool(reader.take()) for reader in readers * 2] == [is_a_change] * 2 + [False] * 2


def test_the_map_counts_edits_however_they_are_made_and_names_the_cells():
    tiles = TileMap.blank(4, 3)
    walls = WallEdits(tiles)
    reader, solid = Changes(walls), tiles.solid
    assert reader.take() and not reader.take()
    np.logical_or(solid, np.eye(3, 4, dtype=bool), out=solid)
    assert (reader.take(), walls.cells(1).tolist()) == (1, [0, 5, 10])
    tiles.set_obstacle(0, 0, "water")
    assert (reader.take(), walls.cells(1)) == (1, None)
    tiles.obstacle[1, 1] = 1
    assert (reader.take(), walls.cells(1).tolist()) == (1, [5])
