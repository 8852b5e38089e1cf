import pytest

from ecs_tiles import EntityError, Interacted, TileMap, World
from ecs_tiles.components import Controlled, Direction, Facing


def scene():
    world, heard = World(TileMap.blank(3, 3)), []
    world.on(Interacted, heard.append)
    return world, heard


def test_holding_the_key_interacts_once_and_only_for_controlled_units():
    world, heard = scene()
    hero = world.spawn(Controlled(), at=(1, 0))
    elder = world.spawn(Direction(Facing.UP), at=(1, 1))
    world.step()
    world.input.press("interact")
    world.step(5)
    assert heard == [Interacted(hero, (1, 1), elder)]


@pytest.mark.parametrize("facing, cell", [(Facing.RIGHT, (1, 0)), (Facing.UP, None)])
def test_code_can_interact_even_with_nothing(facing, cell):
    world, heard = scene()
    unit = world.spawn(Direction(facing), at=(0, 0))
    world.interact(unit)
    assert heard == [Interacted(unit, cell, None)]


def test_a_unit_without_a_direction_faces_nothing():
    world, _ = scene()
    with pytest.raises(EntityError, match="Entity 1 has no Direction"):
        world.interact(world.spawn(at=(0, 0)))
