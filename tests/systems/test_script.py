"""The order and the timing of steps."""

import pytest

from ecs_tiles import Signalled, TileMap, World
from ecs_tiles.components import Direction, Facing, Position, Script
from ecs_tiles.steps import Face, Signal, Together, Wait, WaitFor, step
from ecs_tiles.systems import ScriptSystem
from ecs_tiles.testing import run


@pytest.fixture
def world():
    with World(TileMap.blank(9, 9)) as world:
        yield world


def heard(world):
    """A list that gains the tick and the name of each signal."""
    log = []
    world.on(Signalled, lambda event: log.append((world.clock.tick, event.name)))
    return log


def test_it_runs_alone(world):
    unit = world.spawn(Position(), Script([Wait(0.5), Face("left")]))
    run(world, ScriptSystem, ticks=30)
    assert world.get(unit, Direction).facing is Facing.LEFT


def test_steps_follow_with_no_tick_between_and_the_script_is_removed_at_its_end(world):
    log = heard(world)
    steps = [Signal("a"), Signal("b"), Wait(0.5), Signal("c"), Wait(0.25), Wait(0.25), Signal("d")]
    timer = world.spawn(Script(steps))
    world.step(59)
    assert world.has(timer, Script)
    world.step()
    assert log == [(1, "a"), (1, "b"), (30, "c"), (60, "d")]
    assert world.exists(timer) and not world.has(timer, Script)


@pytest.mark.parametrize("rate", [20, 60, 144])
@pytest.mark.parametrize("hundredths", [1, 7, 10, 33])
def test_a_loop_does_not_drift(rate, hundredths):
    world = World(TileMap.blank(2, 2), dt=1 / rate)
    log = heard(world)
    world.spawn(Script([Wait(hundredths / 100), Signal("lap")], loop=True))
    world.step(10 * rate)
    laps = range(1, 1000 // hundredths + 1)
    assert [tick for tick, _ in log] == [-(-lap * hundredths * rate // 100) for lap in laps]


@pytest.mark.parametrize(
    "steps", [[Signal("a")], [Face("up"), Signal("a")], [Signal("a"), Wait(0)]]
)
def test_a_loop_that_takes_no_time_runs_once_a_tick(world, steps):
    log = heard(world)
    world.spawn(Position(), Script(steps, loop=True))
    world.step(3)
    assert log == [(1, "a"), (2, "a"), (3, "a")]


def test_no_loop_holds_up_a_tick(world):
    log = heard(world)
    world.spawn(Script([Wait(1e-5), Signal("tiny")], loop=True))
    world.spawn(Script([Signal("ping"), WaitFor("pong")], loop=True))
    world.spawn(Script([WaitFor("ping"), Signal("pong")], loop=True))
    empty = world.spawn(Script([], loop=True))
    world.step()
    assert log.count((1, "tiny")) == 100 and len(log) <= 300
    assert not world.has(empty, Script)


def test_together_ends_with_the_last_of_its_parts(world):
    log = heard(world)
    both = Together([Wait(0.5), Signal("a"), Together([Wait(1), WaitFor("go")]), Together([])])
    world.spawn(Script([both, Signal("early")]))
    world.step(10)
    world.signal("go")
    world.spawn(Script([both, Signal("late")]))
    world.step(80)
    world.signal("go")
    world.step()
    assert [entry for entry in log if len(entry[1]) > 2] == [(60, "early"), (91, "late")]


def test_a_script_that_has_ended_can_be_added_again(world):
    log, unit, script = heard(world), world.spawn(), Script([Wait(0.1), Signal("a")])
    for _ in range(2):
        world.add(unit, script)
        world.step(10)
    assert log == [(6, "a"), (16, "a")]


def test_removing_a_script_pauses_it_and_a_new_one_starts_afresh(world):
    log, steps = heard(world), [Wait(0.5), Signal("a")]
    unit = world.spawn(Script(steps))
    world.step(20)
    script = world.remove(unit, Script)
    world.step(100)
    world.add(unit, script)
    world.step(10)
    world.add(unit, Script(steps))
    world.step(20)
    world.add(unit, Script(steps))
    world.step(40)
    assert log == [(130, "a"), (180, "a")]


@pytest.mark.parametrize("act", ["despawn", "remove", "replace"])
def test_a_handler_may_end_the_script_that_signalled(world, act):
    log = heard(world)
    unit = world.spawn(Script([Signal("a"), Signal("never")]))
    acts = {
        "despawn": lambda: world.despawn(unit),
        "remove": lambda: world.remove(unit, Script),
        "replace": lambda: world.add(unit, Script([Wait(0.1), Signal("b")])),
    }
    world.on(Signalled, lambda event: event.name == "a" and acts[act]())
    world.step(20)
    assert log == [(1, "a"), *[(7, "b")] * (act == "replace")]


def test_steps_that_are_appended_are_run(world):
    log, unit = heard(world), world.spawn(Script([Signal("a"), Wait(0.5)]))
    world.step(10)
    world.get(unit, Script).steps += (Signal("b"),)
    world.step(30)
    assert log == [(1, "a"), (30, "b")]


def test_a_step_of_ones_own(world):
    calls = []

    @step
    class Count:
        to: int
        who: str = ""

        def start(self, world, entity):
            calls.append(("start", entity))

        def update(self, world, entity, elapsed):
            calls.append(round(elapsed * 60))
            return round(elapsed * 60) >= self.to

    log, bob = heard(world), world.spawn(name="bob")
    world.spawn(script={"steps": [{"count": 3, "who": "Bob"}, {"signal": "a"}]})
    world.step(5)
    assert calls == [("start", bob), 1, 2, 3] and log == [(3, "a")]

    world.spawn(Script([Count(1000, "bob"), Signal("b")]))
    world.step()
    world.despawn(bob)
    world.step()
    assert log[1:] == [(7, "b")]


def test_a_handler_that_raises_loses_no_other_script_its_turn(world):
    log = heard(world)
    world.on(Signalled, lambda event: 1 / (event.name != "bad"))
    world.spawn(Script([Signal("bad"), Signal("after")]))
    world.spawn(Script([Signal("other")]))
    with pytest.raises(ZeroDivisionError):
        world.step()
    world.step()
    assert sorted(name for _, name in log) == ["after", "bad", "other"]


def test_a_world_without_scripts_has_no_table_for_them(world):
    world.spawn(Position())
    world.warm_up()
    world.restore(world.snapshot())
    world.step()
    assert Script not in world._entities.tables
