import math

import numpy as np
import pytest

from ecs_tiles import EntityError, TileMap, World
from ecs_tiles.components import (
    Body,
    Chase,
    Controlled,
    Direction,
    Facing,
    Patrol,
    Position,
    Sent,
    Shape,
    TileStep,
    Velocity,
    Wander,
)


def field(dt=1 / 60):
    return World(TileMap.blank(40, 9), seed=1, dt=dt)


@pytest.mark.parametrize("rate", [3, 7, 60, 144])
@pytest.mark.parametrize("body", [[], [Body()], [Body(shape=Shape.ROUND, mass=1)]])
def test_a_push_carries_half_its_speed_times_its_seconds_and_pushes_add_up(rate, body):
    world = field(1 / rate)
    (unit,) = world.spawn_many(Direction(), *body, at=[(0, 0)])
    world.push(unit, 300, 0)
    world.push(unit, 0, 100, seconds=0.7)
    world.step(rate)
    at = world.get(unit, Position)
    assert ((at.x, at.y), world.get(unit, Direction).facing) == (
        pytest.approx((30, 35)),
        Facing.DOWN,
    )


def test_it_fades_evenly_on_top_of_the_keys():
    world = field(0.1)
    hero, xs = world.spawn(Controlled(50), at=(0, 0)), [0]
    world.input.press("right")
    world.push(hero, 400, 0, 0.4)
    for _ in range(6):
        world.step()
        xs.append(world.get(hero, Position).x)
    assert np.diff(xs) == pytest.approx([40, 30, 20, 10, 5, 5])
    assert world.get(hero, Velocity) == Velocity(50, 0)


def test_walls_stop_it_and_a_tile_stepper_ends_on_a_cell():
    world = World(TileMap.from_ascii("...#\n...."))
    free, tiled = world.spawn(Body(), at=(0, 0)), world.spawn(Body(), TileStep(), at=(0, 1))
    world.push(np.array([free, tiled]), [1e6, 400], 0)
    world.step(30)
    assert [world.get(unit, Position).x for unit in (free, tiled)] == [68, 32]


def test_it_goes_on_across_a_save_and_ends_with_its_unit():
    world, twin = field(), field()
    gone, unit = world.spawn_many(count=2, at=(0, 0))
    world.push([gone, unit], 300, 0)
    world.step(4)
    world.despawn(gone)
    twin.restore(world.snapshot())
    twin.step(20)
    assert twin.get(unit, Position).x == pytest.approx(30)


@pytest.mark.parametrize(
    "others, arguments, error",
    [
        ([99], (1, 0), EntityError),
        ([1], ([1, math.nan], 0), ValueError),
        ([1], (1, 0, 0), ValueError),
        ([1], ([1, 2, 3], 0), ValueError),
        ([1.5], (1, 0), TypeError),
    ],
)
def test_a_bad_push_pushes_nobody(others, arguments, error):
    world = field()
    unit = world.spawn(at=(0, 0))
    with pytest.raises(error):
        world.push([unit, *others], *arguments)
    world.step(5)
    assert world.get(unit, Position).x == 0


@pytest.mark.parametrize("factor", [0.5, 1.5])
@pytest.mark.parametrize(
    "will", [Wander(60), Chase("goal", 60), Patrol([(39, 4)]), Sent((39, 4), 60), Controlled(60)]
)
def test_mud_is_the_same_for_all_and_ends_with_the_behaviour(factor, will):
    def mud(world, dt):
        velocity.x, velocity.y = velocity.x * factor, velocity.y * factor
        speeds.append(math.hypot(velocity.x, velocity.y))

    world, speeds = field(), []
    world.spawn(at=(39, 4), name="goal")
    (unit,) = world.spawn_many(will, at=[(20, 4)])
    velocity = world.get(unit, Velocity)
    world.input.press("right")
    world.add_system(mud)
    world.step(14)
    assert speeds == pytest.approx([60 * factor] * 14)
    world.remove(unit, type(will))
    world.step()
    assert speeds[-1] == 0
