import itertools
import random

import numpy as np
import pytest

from ecs_tiles import TileMap, Touched, World
from ecs_tiles.components import Body, Position, Shape, Velocity
from ecs_tiles.systems import TouchSystem


def scene(width=20, height=3, tile_size=32):
    world, heard = World(TileMap.blank(width, height, tile_size)), []
    world.on(Touched, lambda event: heard.append((event.entity, event.other)))
    return world, heard


@pytest.mark.parametrize("body", [False, {"blocks": False}])
def test_walking_over_a_pickup_touches_it_once(body):
    world, heard = scene()
    hero, coin = world.spawn(Body(), Velocity(60, 0), at=(0, 1)), world.spawn(at=(1, 1), body=body)
    world.step(8)
    assert heard == []
    world.step()
    assert heard == [(hero, coin), (coin, hero)]
    world.step(90)
    assert len(heard) == 2


def test_blocking_bodies_touch_by_bumping():
    world, heard = scene()
    left = world.spawn(Body(), Velocity(60, 0), at=(0, 1))
    right = world.spawn(Body(), Velocity(-60, 0), at=(3, 1))
    world.step(90)
    assert heard == [(left, right), (right, left)]


def test_a_fast_arrow_hits_what_it_passes_but_a_teleport_does_not():
    world, heard = scene()
    target, _, jumper = (world.spawn(at=cell) for cell in [(9, 1), (9, 0), (0, 0)])
    world.step()
    arrow = world.spawn(Body((2, 2), blocks=False), Velocity(1e6, 0), at=(0, 1))
    world.move_to(jumper, 600, 0)
    world.step(3)
    assert heard == [(target, arrow), (arrow, target)]


def test_a_coin_is_collected_by_one_of_two_who_reach_it_together():
    world, _ = scene()
    left, _, coin = (world.spawn(Position(x, 0)) for x in (0, 40, 20))
    takers = []

    def collect(event):
        takers.append(event.entity)
        world.despawn(event.other)

    world.on(Touched, collect)
    world.step()
    assert (takers, world.exists(coin)) == ([left], False)


def test_contacts_from_before_a_handler_or_a_restore_are_not_told_again():
    world, heard = World(TileMap.blank(3, 3)), []
    world.spawn_many(Position(), count=2)
    world.step()
    world.on(Touched, heard.append)
    world.step()
    twin, heard_by_twin = scene()
    twin.spawn_many(Position(), count=2)
    twin.system(TouchSystem).restore(world.system(TouchSystem).state())
    twin.step()
    assert heard == heard_by_twin == []


def test_a_crowd_of_all_sizes_and_speeds_agrees_with_checking_every_pair_at_many_moments():
    world, heard = scene(14, 14, (30, 18))
    rng, sizes = random.Random(3), {}
    for _ in range(30):
        size, speed = (rng.choice([6, 20, 90]), rng.choice([6, 40])), rng.choice([0, 200, 3000])
        velocity = Velocity(rng.uniform(-speed, speed), rng.uniform(-speed, speed))
        position = Position(rng.uniform(0, 390), rng.uniform(0, 234))
        sizes[world.spawn(position, velocity, Body(size, blocks=False))] = np.array(size)
    moments, before = np.linspace(0, 1, 1000)[:, None], set()
    for _ in range(6):
        starts = {unit: np.array(world.grid.feet(unit)) for unit in sizes}
        heard.clear()
        world.step()
        ways = {u: starts[u] + moments * (world.grid.feet(u) - starts[u]) for u in sizes}
        now = {
            (a, b)
            for a, b in itertools.permutations(sizes, 2)
            if (abs(ways[a] - ways[b]) < (sizes[a] + sizes[b]) / 2).all(axis=1).any()
        }
        assert heard == sorted(now - before) != []
        before = now


@pytest.mark.parametrize("shape", Shape)
def test_touching_lasts_as_long_as_the_contact_with_nobody_listening(shape):
    world = World(TileMap.blank(9, 3))
    hero = world.spawn(Body(shape=shape), at=(4, 1))
    coin = world.spawn(at=(4, 1))
    foe = world.spawn(Body(shape=shape), speed := Velocity(60, 0), at=(1, 1))
    assert world.touching(hero) == [coin]
    world.step(200)
    assert world.touching(hero) == [coin, foe]
    assert (world.touching(hero, Body), world.touching(foe, Body)) == ([foe], [hero])
    speed.x = -60
    world.step(3)
    assert world.touching(hero, Body) == []
