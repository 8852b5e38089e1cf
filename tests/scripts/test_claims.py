"""Walks and holds."""

import pytest

from ecs_tiles import Arrived, Interacted, SendFailed
from ecs_tiles.components import (
    Body,
    Chase,
    Claimed,
    Controlled,
    GridCell,
    Patrol,
    Position,
    Script,
    Sent,
    TileStep,
    Velocity,
    Wander,
)
from ecs_tiles.steps import Hold, Release, Signal, Together, Wait, WaitFor, Walk
from ecs_tiles.testing import collect, press, until


def cell(world, unit):
    at = world.get(unit, GridCell)
    return at.col, at.row


def to_the_end(world, limit=900):
    return until(world, lambda: not list(world.query(Script)), limit)


@pytest.fixture
def hero(world):
    return world.spawn(Body(), Controlled(120), at=(0, 0), name="hero")


@pytest.mark.parametrize("tiled", [False, True])
@pytest.mark.parametrize("own", [Controlled(), Wander(), Patrol(((0, 5), (0, 0))), Chase("bait")])
def test_a_walk_outranks_the_keys_and_every_behaviour(world, own, tiled):
    world.spawn(Position(), at=(0, 5), name="bait")
    [unit] = world.spawn_many(Body(), own, *[TileStep()] * tiled, at=[(0, 0)])
    world.add(unit, Script([Walk((5, 0), speed=96)]))
    world.input.press("down")
    for tick in range(1, 101):
        world.step()
        at = world.get(unit, Position)
        assert (at.x, at.y) == pytest.approx((1.6 * tick, 0))
    world.step(200)
    assert not world.has(unit, Script) and not world.has(unit, Claimed)
    assert cell(world, unit) != (5, 0), "it has its own will again"


def test_one_walk_follows_another_without_a_halt(world, hero):
    world.add(hero, Script([Walk((2, 0)), Walk((2, 2)), Walk((0, 2)), Walk((0, 0))], loop=True))
    for _ in range(3 * 128):  # A lap is 256 px, at 2 px a tick.
        world.step()
        assert world.get(hero, Velocity) != Velocity()
    assert world.get(hero, Position) == Position(0, 0)


def test_units_walk_together_and_each_is_free_as_it_arrives(world, hero, log):
    elder = world.spawn(Body(), at=(0, 5), name="elder")
    arrivals = collect(world, Arrived)
    world.add(elder, Script([Together([Walk((6, 5)), Walk((1, 0), "hero")]), Signal("done")]))
    world.step(20)
    press(world, "down", ticks=16)
    to_the_end(world)
    assert arrivals == [Arrived(hero, (1, 0)), Arrived(elder, (6, 5))]
    assert cell(world, hero) == (1, 1) and log == [(97, "done")]


def test_a_walk_to_a_unit_ends_beside_it(world, hero):
    elder = world.spawn(Body(), Script([Walk("hero")]), at=(5, 0))
    to_the_end(world)
    assert cell(world, elder) == (1, 0)


@pytest.mark.parametrize("goal", [(8, 3), (7, 2), (99, 0), (-1, -1), (0, 0)])
def test_a_walk_that_goes_nowhere_ends_at_once(world, hero, log, goal):
    world.add(hero, Script([Walk(goal), Signal("done")]))
    assert to_the_end(world) <= 2 and len(log) == 1
    assert cell(world, hero) == (0, 0) and not world.has(hero, Claimed)


def test_a_walk_that_is_blocked_ends(world, hero):
    world.spawn_many(Body(), at=[(1, 0), (0, 1), (1, 1)])
    failures = collect(world, SendFailed)
    world.add(hero, Script([Walk((5, 5))]))
    to_the_end(world, 2000)
    assert failures == [SendFailed(hero, (5, 5), "blocked")]


@pytest.mark.parametrize("loss", [None, Sent, Position, Velocity, Claimed])
def test_a_walker_that_is_lost_leaves_no_script_hanging(world, hero, log, loss):
    steps = [Walk((11, 0), "hero"), Signal("on"), Wait(0.1), Walk((0, 0), "hero"), Signal("done")]
    world.spawn(Script(steps))
    world.step(10)
    world.remove(hero, loss) if loss else world.despawn(hero)
    to_the_end(world, 60)
    assert log[0] == (11, "on") and log[1][1] == "done"


@pytest.mark.parametrize("end", ["despawn", "remove", "replace", "edit"])
@pytest.mark.parametrize("first", [Walk((11, 0), "hero"), Hold("hero")])
def test_however_a_script_ends_it_gives_its_units_back(world, hero, first, end):
    director = world.spawn(Script([first, Wait(99)]))
    world.step(8)
    if end == "despawn":
        world.despawn(director)
    elif end == "remove":
        world.remove(director, Script)
    elif end == "replace":
        world.add(director, Script([Wait(99)]))
    else:
        world.get(director, Script).steps = []
    world.step(2)
    x = world.get(hero, Position).x
    press(world, "down", ticks=16)
    assert world.get(hero, Position) == Position(x, 32)


def test_a_held_unit_stands_still_until_it_is_released(world, hero):
    hen = world.spawn(Wander(), at=(4, 4), name="hen")
    until(world, lambda: world.get(hen, Velocity) != Velocity())
    events, places = collect(world, Interacted), [*map(repr, world.query(Position))]
    world.spawn(Script([Hold("hero"), Hold("hen"), WaitFor("go"), Release("hero"), Wait(99)]))
    press(world, "right", ticks=200)
    press(world, "interact")
    assert [*map(repr, world.query(Position))] == places and not events
    world.signal("go")
    world.step()
    press(world, "right", ticks=16)
    assert cell(world, hero) == (1, 0) and world.has(hen, Claimed)


def test_a_hold_outlasts_walks(world, hero):
    world.spawn(Script([Hold("hero"), Wait(99)]))
    world.spawn(Script([Walk((1, 0), "hero")]))
    press(world, "down", ticks=60)
    assert world.get(hero, Position) == Position(32, 0)


def test_a_claim_cancels_orders(world, hero):
    failures = collect(world, SendFailed)
    world.send(hero, (0, 5))
    world.add(hero, Script([Walk((5, 0))]))
    world.step(10)
    world.send(hero, (1, 5))
    to_the_end(world)
    world.step(10)
    assert failures == [SendFailed(hero, goal, "cancelled") for goal in [(0, 5), (1, 5)]]
    assert cell(world, hero) == (5, 0)


def test_of_two_scripts_the_later_gets_the_unit_and_both_end(world, hero):
    world.spawn(Script([Walk((11, 0), "hero")]))
    world.spawn(Script([Wait(0.1), Walk((0, 4), hero)]))
    to_the_end(world, 100)
    assert cell(world, hero) == (0, 4)
