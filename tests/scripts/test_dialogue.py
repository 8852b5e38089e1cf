"""Talking: a step of the game's own, and the steps round it."""

from itertools import product

import pytest

from ecs_tiles import Interacted, Signalled, TileMap, World
from ecs_tiles.components import Body, Claimed, Controlled, Direction, Facing, Script, Shape
from ecs_tiles.steps import Despawn, Hold, LookAt, Signal, Together, Wait, Walk, step
from ecs_tiles.testing import collect, press, until


@pytest.fixture
def tell():
    @step
    class Tell:
        line: str

        def update(self, world, entity, elapsed):
            return elapsed > 0.1 and world.input.pressed("interact")

    return Tell


def test_the_press_that_ends_a_talk_does_not_begin_it_again(world, tell):
    hero, elder = world.spawn(Controlled(), Direction(), at=(1, 1)), world.spawn(at=(1, 2))
    world.on(Interacted, lambda event: world.add(elder, Script([Hold(hero), tell("Hello")])))
    held = []
    for _ in range(4):
        press(world, "interact", ticks=20)
        held.append(world.has(hero, Claimed))
    assert held == [True, False, True, False]


def test_current_has_the_steps_under_way_and_follows_a_patch(world, tell):
    world.spawn(script := Script([Together([tell("One"), Wait(1)]), tell("Two")]))
    assert script.current == []
    world.step(20)
    assert script.current == [tell("One"), Wait(1)]
    press(world, "interact")
    assert script.current == [Wait(1)]
    world.step(60)
    assert script.current == [tell("Two")]
    script.steps = script.steps[:1]
    world.step()
    assert script.current == []


@pytest.mark.parametrize("shape", Shape)
def test_one_who_walks_up_to_another_ends_facing_it(shape):
    for start in product((0, 7, 14), (0, 5, 10)):
        world = World(TileMap.blank(15, 11, tile_size=16))
        hero = world.spawn(Body((12, 10), shape=shape), at=(7, 4))
        walker = world.spawn(Body((12, 10), shape=shape), Script([Walk(hero)]), at=start)
        until(world, lambda world=world, walker=walker: not world.has(walker, Script))
        world.step(5)
        assert world.grid.facing(walker) == hero


@pytest.mark.parametrize(
    ("cell", "facing"),
    [((5, 3), Facing.RIGHT), ((0, 1), Facing.LEFT), ((2, 0), Facing.UP), ((4, 5), Facing.DOWN)],
)
def test_look_at(world, cell, facing):
    world.spawn(at=cell, name="hero")
    elder = world.spawn(Script([LookAt("hero")]), at=(3, 2))
    world.step()
    assert world.get(elder, Direction).facing is facing


def test_despawn_takes_another_unit_or_ends_its_own_script(world):
    gate, heard = world.spawn(at=(1, 1), name="gate"), collect(world, Signalled)
    timer = world.spawn(Script([Despawn("gate"), Signal("open"), Despawn(), Signal("never")]))
    world.step(2)
    assert not (world.exists(gate) or world.exists(timer))
    assert [event.name for event in heard] == ["open"]
