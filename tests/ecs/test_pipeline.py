import esper
import pygame
import pytest

from ecs_tiles import TileMap, World
from ecs_tiles.components import GridCell, Position, Velocity


class Logger(esper.Processor):
    def __init__(self, log, name):
        self.log, self.name = log, name

    def process(self):
        self.log.append(self.name)


class TimedLogger(Logger):
    def process(self, dt):
        self.log.append((self.name, dt))


@pytest.fixture
def world():
    return World(TileMap.blank(9, 9), view=(64, 64), dt=0.5)


def test_stages_run_in_order_and_systems_in_the_order_added(world):
    log = []
    position = Position()
    world.spawn(position, Velocity(2, 0))
    world.add_system(Logger(log, "overlay"), stage="overlay")
    world.add_system(lambda world, dt: log.append(("late", position.x)), stage="late")
    world.add_system(TimedLogger(log, "first"))
    esper.add_processor(TimedLogger(log, "plain"))
    world.add_system(lambda world, dt: log.append(("third", position.x)))
    world.add_system(Logger(log, "input"), stage="input")
    world.step()
    assert log == ["input", ("first", 0.5), ("plain", 0.5), ("third", 0), ("late", 1)]
    world.draw(pygame.Surface((64, 64)))
    assert log[5:] == ["overlay"]


def test_one_of_two_systems_of_a_class_can_remove_itself_mid_tick(world):
    log = []
    first, second = TimedLogger(log, "first"), TimedLogger(log, "second")
    world.add_system(first)
    world.add_system(lambda world, dt: world.remove_system(first))
    world.add_system(second)
    world.step(2)
    assert [name for name, _ in log] == ["first", "second", "second"]
    assert world.system(TimedLogger) is second


def test_the_grid_is_current_after_a_late_teleport(world):
    position = Position()
    entity = world.spawn(position)
    world.add_system(lambda world, dt: setattr(position, "x", 9999), stage="late")
    world.step()
    assert (position.x, world.get(entity, GridCell).col) == (256, 8)


def test_a_plain_esper_tick_is_a_whole_tick(world):
    entity = esper.create_entity(Position(), Velocity(10, 0))
    esper.process(2.0)
    assert (world.get(entity, Position).x, world.clock.tick, world.clock.time) == (20, 1, 2)


def test_an_unknown_stage_names_the_near_one(world):
    with pytest.raises(ValueError, match='Did you mean "late"'):
        world.add_system(lambda world, dt: None, stage="lat")


def test_systems_added_mid_tick_run_from_the_next_and_make_none_run_twice(world):
    log = []

    def recruit(world, dt):
        log.append("recruit")
        if world.clock.tick == 1:
            world.add_system(TimedLogger(log, "a"), stage="input")
            world.add_system(TimedLogger(log, "b"), stage="late")
            world.add_system(brief := TimedLogger(log, "never"))
            world.remove_system(brief)

    world.add_system(recruit)
    world.step(2)
    assert log == ["recruit", ("a", 0.5), "recruit", ("b", 0.5)]


def test_a_removed_system_stays_out_of_a_plain_esper_tick(world):
    log = []
    world.add_system(TimedLogger(log, "gone"))
    world.remove_system(TimedLogger)
    esper.process(1.0)
    assert log == []


def test_one_processor_keeps_its_stage_in_each_of_two_worlds(world):
    log = []
    shared = TimedLogger(log, "shared")
    world.add_system(shared, stage="input")
    other = World(TileMap.blank(9, 9), dt=0.25)
    other.add_system(shared, stage="late")
    for each in (world, other):
        each.add_system(Logger(log, "update"))
    world.step()
    other.step()
    assert log == [("shared", 0.5), "update", "update", ("shared", 0.25)]


def test_a_system_added_between_ticks_runs_after_one_added_in_the_tick_before():
    world, log = World(TileMap.blank(4, 4)), []

    def recruit(world, dt):
        world.add_system(lambda world, dt: log.append("first"))
        world.remove_system(recruit)

    world.add_system(recruit)
    world.step()
    world.add_system(lambda world, dt: log.append("second"))
    world.step()
    assert log == ["first", "second"]


def test_a_tick_that_fails_does_not_write_the_save_that_it_asked_for(tmp_path):
    def save_and_fail(world, dt):
        world.save(tmp_path / "half.save")
        raise ZeroDivisionError

    world = World(TileMap.blank(4, 4))
    world.add_system(save_and_fail)
    with pytest.raises(ZeroDivisionError):
        world.step()
    assert list(tmp_path.iterdir()) == []
