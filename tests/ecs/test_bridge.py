"""What the bridge assumes of esper. Raise esper's upper bound only once these pass on it."""

import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import esper
import pytest

from ecs_tiles import TileMap, World, component
from ecs_tiles.components import GridCell, Lifetime, Position, Velocity, Wander
from ecs_tiles.ecs.bridge import Context
from ecs_tiles.world import engine_of


@component
class Tag:
    pass


CHANGES = {
    "create": lambda: esper.create_entity(),
    "add": lambda: esper.add_component(1, 2.5),
    "remove": lambda: esper.remove_component(1, str),
    "try_remove": lambda: esper.try_remove_component(1, str),
    "delete": lambda: esper.delete_entity(1, immediate=True),
    "delete later": lambda: (esper.delete_entity(1), esper.process()),
    "clear": esper.clear_database,
}


@pytest.mark.parametrize("asked", [False, True])
@pytest.mark.parametrize("change", CHANGES)
def test_every_change_is_noticed_and_made_in_the_same_dictionaries(change, asked):
    context = Context()
    esper.create_entity("text")
    context.accept()
    assert context.is_as_known()
    CHANGES[change]()
    if asked:
        esper.get_component(str)
    assert not context.is_as_known()
    assert context.was_cleared() == (change == "clear")
    assert context.database == {
        entity: {type(part): part for part in esper.components_for_entity(entity)}
        for entity in esper.get_entities()
    }
    assert context.owners.get(str, set()) == {entity for entity, _ in esper.get_component(str)}
    context.close()


def test_the_id_counter_can_be_read_and_set_and_outlasts_a_switch():
    context = Context()
    context.last_id = 10**12
    Context().close()
    with context:
        assert (context.last_id, context.was_cleared()) == (10**12, False)
        assert esper.create_entity() == 10**12 + 1
    context.close()


def test_a_world_with_a_trillion_ids_behind_it_saves_and_loads():
    world = World(TileMap.blank(3, 3))
    engine_of(world).entities.spawn_as(10**12)
    unit, moment = world.spawn(Position(7, 0)), world.snapshot()
    world.despawn(unit)
    esper.create_entity()
    world.restore(moment)
    assert (world.get(unit, Position).x, world.spawn()) == (7, 10**12 + 2)


def test_components_that_plain_calls_swap_or_move_are_followed():
    world = World(TileMap.blank(9, 9), dt=1)
    slow, fast, still = (world.spawn(Position(), Velocity(x, 0)) for x in (1, 50, 0))
    world.remove(still, Velocity)
    world.step()
    one, other = (esper.component_for_entity(unit, Velocity) for unit in (slow, fast))
    esper.add_component(slow, other), esper.add_component(fast, one)
    world.step()
    esper.add_component(still, esper.remove_component(slow, Velocity))
    world.step()
    assert [position.x for _, (position,) in world.query(Position)] == [51, 52, 50]


@pytest.mark.parametrize("kind", [Position, Tag])
@pytest.mark.parametrize("change", ["delete", "clear"])
def test_a_loop_skips_what_esper_deletes_under_it(kind, change):
    world, seen = World(TileMap.blank(3, 3)), []
    world.spawn_many(kind(), count=3)
    for entity, _ in world.query(kind):
        seen.append(entity)
        if entity == 1:
            esper.clear_database() if change == "clear" else esper.delete_entity(2, immediate=True)
    assert seen == ([1] if change == "clear" else [1, 3])


def play(seed):
    with World(TileMap.blank(20, 20), seed=seed) as world:
        world.spawn_many(Wander(), count=20, at=(9, 9))
        world.add_system(lambda world, dt: esper.create_entity(Position(), Lifetime(0.1)))
        for tick in range(150):
            unit = world.spawn(Velocity(40, 40), Lifetime(0.2), at=(tick % 20, 3))
            world.add(unit, Tag())
            world.step()
            assert world.grid.nearest(unit, Wander) and world.get(unit, GridCell).row == 3
        return world.digest()


def test_worlds_on_two_threads_end_as_they_do_alone(request):
    request.addfinalizer(partial(sys.setswitchinterval, sys.getswitchinterval()))
    alone = [play(seed) for seed in range(4)]
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(play, range(4))) == alone
