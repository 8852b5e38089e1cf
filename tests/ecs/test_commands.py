import numpy as np
import pytest

from ecs_tiles import TileMap, World
from ecs_tiles.components import Position
from ecs_tiles.ecs.commands import CommandBuffer, Commands, despawn
from ecs_tiles.jit.kernel import kernel
from ecs_tiles.jit.types import Ints
from ecs_tiles.world import engine_of


@kernel
def cull(entities: Ints, commands: CommandBuffer) -> None:
    for entity in entities:
        despawn(commands, entity)


def test_commands_are_carried_out_in_order_unless_refused():
    world, asked = World(TileMap.blank(4, 4)), []
    world.spawn_many(Position(), count=4)

    def may_despawn(entity):
        asked.append(entity)
        return entity != 1

    commands = Commands(engine_of(world).entities)
    commands.run(cull, np.array([3, 1, 2]), room=3, may_despawn=may_despawn)
    assert (asked, [entity for entity, _ in world.query(Position)]) == ([3, 1, 2], [1, 4])


def test_too_many_commands_are_an_error_and_none_is_carried_out():
    world = World(TileMap.blank(4, 4))
    units = world.spawn_many(Position(), count=8)
    with pytest.raises(RuntimeError, match="cull gave 8 commands, with room for 3"):
        Commands(engine_of(world).entities).run(cull, np.array(units), room=3)
    assert [entity for entity, _ in world.query(Position)] == units
