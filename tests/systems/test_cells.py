import esper
import pytest

from ecs_tiles import EnteredCell, LeftCell, TileMap, World
from ecs_tiles.components import Position, Velocity
from ecs_tiles.world import engine_of


@pytest.fixture
def world():
    return World(TileMap.blank(9, 4))


def listen(world):
    heard = []
    world.on(EnteredCell, heard.append)
    world.on(LeftCell, heard.append)
    return heard


def test_a_walker_leaves_one_cell_and_then_enters_the_next(world):
    unit, heard = world.spawn(Velocity(60, 0), at=(1, 2)), listen(world)
    world.step(15)
    assert heard == [EnteredCell(unit, (1, 2))]
    world.step()
    assert heard[1:] == [LeftCell(unit, (1, 2)), EnteredCell(unit, (2, 2))]


def test_a_fast_unit_enters_and_leaves_each_cell_on_its_way(world):
    unit = world.spawn(Velocity(3 * 32 * 60, 0), at=(0, 0))
    world.step()
    heard = listen(world)
    world.step()
    steps = [(LeftCell(unit, (col, 0)), EnteredCell(unit, (col + 1, 0))) for col in (3, 4, 5)]
    assert heard == [event for step in steps for event in step]


def test_a_late_handler_hears_no_old_news_and_misses_no_teleport(world):
    first, second, _ = (world.spawn(at=(col, 0)) for col in range(3))
    world.step()
    world.move_to(first, 0, 32)
    world.step()
    heard = listen(world)
    world.move_to(second, 32, 96)
    world.get(first, Position).x = 999
    world.step(2)
    assert heard == [
        LeftCell(first, (0, 1)),
        EnteredCell(first, (8, 1)),
        LeftCell(second, (1, 0)),
        EnteredCell(second, (1, 3)),
    ]


def test_a_handler_that_comes_back_hears_nothing_of_the_time_between(world):
    unit, heard = world.spawn(at=(0, 0)), []
    world.on(LeftCell, heard.append)
    world.step()
    world.off(LeftCell, heard.append)
    world.move_to(unit, 64, 0)
    world.step()
    world.on(LeftCell, heard.append)
    world.step()
    assert heard == []


@pytest.mark.parametrize("despawn", [World.despawn, lambda _, entity: esper.delete_entity(entity)])
def test_handlers_may_spawn_and_despawn(world, despawn):
    first, second = world.spawn(at=(0, 0)), world.spawn(at=(1, 0))
    heard, born = listen(world), []

    def replace_second(event):
        if event.entity == first:
            despawn(world, second)
            born.extend(world.spawn_many(Position(), count=200))

    world.on(EnteredCell, replace_second)
    world.step(2)
    assert heard == [EnteredCell(entity, (0, 0)) for entity in [first, *born]]


def test_slots_that_close_up_after_despawns_make_no_events(world):
    units = world.spawn_many(at=[(index % 9, index % 4) for index in range(400)])
    heard = listen(world)
    world.step()
    for unit in units[:300]:
        world.despawn(unit)
    world.step(30)
    assert (engine_of(world).entities.end, len(heard)) == (101, 400)


@pytest.mark.parametrize("listening", [True, False])
def test_a_restore_makes_no_events_and_hides_none_whoever_was_listening(world, listening):
    unit = world.spawn(at=(0, 0))
    if listening:
        listen(world)
    world.step()
    twin = World(world.map)
    heard = listen(twin)
    twin.restore(world.snapshot())
    twin.move_to(unit, 32, 0)
    twin.step()
    assert heard == [LeftCell(unit, (0, 0)), EnteredCell(unit, (1, 0))]
