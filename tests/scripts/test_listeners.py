import pytest

from ecs_tiles import Signalled
from ecs_tiles.components import Position, Script
from ecs_tiles.steps import Signal, Together, Wait, WaitFor
from ecs_tiles.testing import collect


def test_a_signal_releases_those_who_wait_for_it_in_any_letter_case(world):
    events = collect(world, Signalled)
    gate, other = (world.spawn(Script([WaitFor(name), Signal("on")])) for name in ("Gate", "x"))
    world.step(5)
    world.signal("GATE")
    world.step()
    assert events == [Signalled(None, "GATE"), Signalled(gate, "on")]
    assert world.has(other, Script)


def test_a_script_listens_from_the_moment_it_is_added_but_not_before(world, log):
    world.signal("go")
    world.spawn(Script([WaitFor("go"), Signal("late")]))
    world.step(3)
    world.spawn(Script([WaitFor("go"), WaitFor("on"), Wait(0.5), Signal("new")]))
    assert log == [(0, "go")]
    world.signal("go")
    world.signal("on")
    world.step(40)
    assert log[3:] == [(4, "late"), (33, "new")]


@pytest.mark.parametrize("order", [1, -1])
def test_the_order_of_ids_does_not_decide_who_hears(world, log, order):
    sender = [Wait(0.105), Signal("a"), Signal("b")]
    listener = [Wait(0.105), WaitFor("a"), WaitFor("b"), Wait(0.395), Signal("done")]
    for steps in [sender, listener][::order]:
        world.spawn(Script(steps))
    world.step(40)
    assert log == [(7, "a"), (7, "b"), (30, "done")]


@pytest.mark.parametrize("steps", [lambda *parts: parts, lambda *parts: [Together(parts)]])
def test_a_handler_can_answer_at_once(world, log, steps):
    world.on(Signalled, lambda event: event.name == "ask" and world.signal("answer"))
    world.spawn(Script([*steps(Signal("ask"), WaitFor("answer")), Signal("done")]))
    world.step()
    assert log == [(1, "ask"), (1, "answer"), (1, "done")]


def test_a_script_does_not_hear_its_own_earlier_signal(world):
    unit = world.spawn(Script([Signal("a"), WaitFor("a")]))
    world.step(5)
    assert world.get(unit, Script).step == 1


def test_a_loop_hears_every_signal_of_another_script(world, log):
    world.spawn(Script([WaitFor("hit"), Signal("ouch")], loop=True))
    world.spawn(Script([Signal("hit")] * 3))
    world.step()
    assert [name for _, name in log] == ["hit", "ouch"] * 3


def test_a_handler_sees_the_steps_before_the_signal_and_prepares_those_after(world):
    world.on(Signalled, lambda event: world.spawn(Position(), name="ghost"))
    world.spawn(script={"steps": [{"signal": "a"}, {"set": "position.x", "to": 9, "who": "ghost"}]})
    world.step()
    assert world.get(world.find("ghost"), Position).x == 9


def test_many_wait_through_churn_and_a_restore(world):
    waiting = world.spawn_many(Script([WaitFor("go")]), count=300)
    for _ in range(12):
        passing = world.spawn_many(Script([WaitFor("never")]), count=400)
        world.step()
        world.despawn(passing)
    before = world.snapshot()
    for _ in range(2):
        assert [entity for entity, _ in world.query(Script)] == waiting
        world.signal("go")
        world.step()
        assert not list(world.query(Script))
        world.restore(before)
