import numpy as np
import pytest

from ecs_tiles import TileMap, World
from ecs_tiles.components import Position
from ecs_tiles.ecs.commands import CommandBuffer, Commands, despawn, spawn
from ecs_tiles.jit.kernel import kernel
from ecs_tiles.jit.types import Ints
from ecs_tiles.world import engine_of


@kernel
def split(parents: Ints, children: Ints, commands: CommandBuffer) -> None:
    """Each parent gives way to two children, of which the second is despawned at once."""
    for index in range(len(parents)):
        children[index] = spawn(commands, 0, 10.0 * parents[index], 0.0)
        despawn(commands, spawn(commands, 0, 0.0, 0.0))
        despawn(commands, parents[index])


def run_split(world, parents, room):
    children, prefab = np.zeros(len(parents), np.int64), lambda x, y: [Position(x, y)]
    commands = Commands(engine_of(world).entities)
    commands.run(split, np.array(parents), children, room=room, prefabs=(prefab,))
    return children.tolist()


def test_commands_are_carried_out_in_order_with_the_ids_that_were_promised():
    world = World(TileMap.blank(4, 4))
    parents = world.spawn_many(Position(), count=2)
    assert run_split(world, parents, room=8) == [3, 5]
    assert list(world.query(Position)) == [(3, (Position(10, 0),)), (5, (Position(20, 0),))]


def test_too_many_commands_are_an_error_and_none_is_carried_out():
    world = World(TileMap.blank(4, 4))
    parents = world.spawn_many(Position(), count=2)
    with pytest.raises(RuntimeError, match="split gave 8 commands, with room for 3"):
        run_split(world, parents, room=3)
    assert [entity for entity, _ in world.query(Position)] == parents
