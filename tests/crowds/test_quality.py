"""How well crowds keep apart, stand still and get there. Bodies are round and 16 px unless said."""

import math
from copy import copy
from dataclasses import replace

import numpy as np
import pytest

from ecs_tiles import Arrived, SendFailed, TileMap, World
from ecs_tiles.components import (
    Body,
    Chase,
    Controlled,
    GridCell,
    Position,
    Shape,
    TileStep,
    Velocity,
)
from ecs_tiles.jit import threads
from ecs_tiles.testing import collect, press, until

ROUND, CELL = Body((16, 16), shape=Shape.ROUND, mass=1), Body()


def ground(width, height, rocks=0.0, seed=1, tile=32):
    world = World(TileMap.blank(width, height, tile))
    world.map.solid = np.random.default_rng(seed).random((height, width)) < rocks
    return world


def with_gate(rocks=0.0, gap=4):
    world = ground(80, 50, rocks)
    world.map.solid[:, 40] = True
    world.map.solid[23 : 23 + gap, 38:43] = False
    return world


def army(world, body, count, centre, *more):
    """On the open cells nearest a cell."""
    cells = np.argwhere(~world.map.solid.T)
    nearest = np.abs(cells - centre).max(axis=1).argsort(kind="stable")[:count]
    return world.spawn_many(body, *more, at=cells[nearest])


def places(world, kind=Body):
    with world.arrays(Position, kind) as (at, _):
        return np.column_stack([at.x, at.y])


def overlaps(points):
    """With the nearest neighbour, as a share of the diameter."""
    order = points[points[:, 0].argsort()]
    nearest = np.full(len(order), 16.0)
    for step in range(1, min(len(order), 250)):
        gaps = np.hypot(*(order[step:] - order[:-step]).T)
        nearest[step:] = np.minimum(nearest[step:], gaps)
        nearest[:-step] = np.minimum(nearest[:-step], gaps)
    return 1 - nearest / 16


def march(world, orders, seconds):
    """Send groups, and see that all arrive in time."""
    endings = collect(world, Arrived, SendFailed)
    for units, goal in orders:
        world.map.solid[goal[::-1]] = False
        world.send(units, goal, 120)
    until(world, lambda: len(endings) == sum(len(units) for units, _ in orders), limit=60 * seconds)
    assert {type(ending) for ending in endings} == {Arrived}
    return endings


@pytest.mark.parametrize("count, rocks, tile", [(10_000, 0, 32), (2000, 0.02, 32), (600, 0, 64)])
def test_a_pressing_crowd_stays_apart_and_still(count, rocks, tile):
    side = int(math.sqrt(count) * 1.1)
    world = ground(side, side, rocks, tile=tile)
    world.map.solid[side // 2, side // 2] = False
    army(world, ROUND, count, (side // 2,) * 2, Chase(world.spawn(at=(side // 2,) * 2), 120))
    world.step(900)
    before = places(world)
    world.step()
    median, worst = np.percentile(overlaps(before), [50, 99])
    assert median < 0.05 and worst < 0.2
    assert np.hypot(*(places(world) - before).T).mean() < 0.1


def test_a_ring_closes_as_a_ring():
    world, turns = ground(64, 64), np.linspace(0, math.tau, 90, endpoint=False)
    hero, ways = world.spawn(at=(32, 32)), np.column_stack([np.cos(turns), np.sin(turns)])
    world.spawn_many(ROUND, Chase(hero, 120), at=32 + 28 * ways)
    world.step(240)
    assert places(world) == pytest.approx(1024 + (28 * 32 - 480) * ways)


@pytest.mark.parametrize("rocks, goal", [(0, (58, 25)), (0.02, (56, 15)), (0, (47, 25))])
@pytest.mark.parametrize("body, seconds", [(ROUND, 25), (CELL, 120)], ids=["round", "cell"])
def test_five_hundred_get_through_a_gate_and_leave_it_clear(rocks, goal, body, seconds):
    world = with_gate(rocks)
    endings = march(world, [(army(world, body, 500, (26, 25)), goal)], seconds)
    assert min(ending.cell[0] for ending in endings) > 40
    assert places(world)[:, 0].min() > 40 * 32  # Latecomers may nudge one back a little.
    assert np.hypot(*(places(world) / 32 - goal).T).max() < (12 if body is ROUND else 21)


@pytest.mark.parametrize("rocks", [0, 0.03])
def test_four_hundred_pass_through_four_hundred(rocks):
    world = ground(90, 50, rocks)
    east, west = army(world, ROUND, 400, (15, 25)), army(world, ROUND, 400, (75, 25))
    march(world, [(east, (75, 25)), (west, (15, 25))], 45)


@pytest.mark.parametrize(
    "count, rocks, gait", [(484, 0, []), (484, 0.03, []), (49, 0, []), (49, 0.1, [TileStep()])]
)
def test_cell_bodies_all_cross_open_ground_and_stand_together(count, rocks, gait):
    world = ground(110, 50, rocks)
    units = army(world, CELL, count, (16, 25), *gait)
    endings = march(world, [(units, (81, 25))], 75 if rocks else 60)
    cells = {unit: (cell.col, cell.row) for unit, (cell,) in world.query(GridCell)}
    assert {ending.entity: ending.cell for ending in endings} == cells
    assert endings[0].cell == (81, 25)
    assert max(math.dist(cell, (81, 25)) for cell in cells.values()) < math.sqrt(count)


@pytest.mark.parametrize("body", [ROUND, CELL], ids=["round", "cell"])
def test_those_who_vanish_on_arrival_each_get_to_the_goal(body):
    world = ground(40, 20)
    world.on(Arrived, lambda event: world.despawn(event.entity))
    endings = march(world, [(army(world, body, 40, (5, 10)), (35, 10))], 40)
    assert max(math.dist(ending.cell, (35, 10)) for ending in endings) <= (body is ROUND)


@pytest.mark.parametrize("body", [ROUND, CELL], ids=["round", "cell"])
def test_those_sent_one_by_one_gather_round_the_first(body):
    world = ground(20, 9)
    for _ in range(6):
        (ending,) = march(world, [(army(world, body, 1, (0, 4)), (15, 4))], 15)[-1:]
        assert math.dist(ending.cell, (15, 4)) < 4


def test_units_wait_in_a_queue_that_moves():
    world = ground(40, 60)
    world.map.solid[:, 8:13] = True
    world.map.solid[[12, 59], 8:13] = False
    cells = [(col, row) for col in range(2, 6) for row in range(10, 15)]
    rows = []
    world.add_system(lambda world, dt: rows.append(places(world)[:, 1].max() / 32))
    march(
        world,
        [
            (world.spawn_many(CELL, at=[(col, row)]), (20 + 2 * col, 2 * row - 12))
            for col, row in cells
        ],
        40,
    )
    assert max(rows) < 20


def test_one_at_rest_makes_way_and_the_hero_ploughs_through():
    world = ground(30, 9)
    hero = world.spawn(Body((24, 24), shape=Shape.ROUND), Controlled(), at=(0, 4))
    army(world, ROUND, 25, (8, 4))
    walker, idler = world.spawn_many(ROUND, Velocity(), at=[(15, 1), (17, 1)])
    world.get(walker, Velocity).x = 120
    press(world, "right", ticks=180)
    assert world.get(hero, Position).x == 360
    assert world.get(walker, Position).x > world.get(idler, Position).x + 100


def test_a_heap_on_one_spot_spreads_out():
    world = ground(30, 30)
    world.spawn_many(ROUND, count=300, at=(15, 15))
    world.step(300)
    assert overlaps(places(world)).max() < 0.05


@pytest.mark.parametrize("body", [ROUND, CELL], ids=["round", "cell"])
def test_a_jam_goes_on_the_same_on_two_cores_and_after_a_save(body, monkeypatch):
    def jam():
        world = with_gate(0.02)
        world.spawn(Body((96, 96)), at=(45, 20))
        units = army(world, body, 200, (32, 25))
        world.send(units, (50, 25))
        world.send(army(world, body, 30, (52, 30)), (20, 25))
        world.step(400)
        world.despawn(units[::9])
        world.push(units[1::9], 200, 50)
        world.step(3)
        return world

    world, loaded = jam(), with_gate(0.02)
    loaded.restore(world.snapshot())
    monkeypatch.setattr(threads, "LEAST_WORK", 0)
    worlds = world, loaded, jam()
    for each in worlds:
        each.step(400)
    assert len({each.digest() for each in worlds}) == 1


@pytest.mark.parametrize(
    "body", [Body((24, 24), shape=s, mass=1) for s in (Shape.ROUND, Shape.BOX)]
)
def test_those_who_come_to_a_door_from_both_sides_take_turns(body):
    world = ground(24, 21)
    world.map.solid[:, 12], world.map.solid[10, 12] = True, False
    march(
        world, [(world.spawn_many(body, at=[(11, 13), (11, 7), (10, 13), (10, 7)]), (20, 10))], 20
    )


def test_a_queue_turns_back_from_a_bridge_that_is_closed():
    world = ground(48, 36)
    world.map.solid[:, 20:30], world.map.solid[17:19] = True, False
    world.send(units := army(world, CELL, 20, (5, 18)), (38, 18), 120)
    world.step(300)
    world.map.solid[17:19, 28], world.map.solid[3:5] = True, False
    march(world, [(units, (38, 18))], 60)


@pytest.mark.parametrize(
    "bodies", [[ROUND, CELL] * 2, [Body((60, 60))] * 4], ids=["mixed", "large"]
)
def test_groups_of_other_bodies_arrive(bodies):
    world = ground(48, 36)
    units = [world.spawn(copy(body), at=(3, 9 + 3 * row)) for row, body in enumerate(bodies)]
    march(world, [(units, (38, 18))], 30)


def test_a_group_gathers_round_whoever_stands_on_its_goal():
    world = ground(48, 36)
    world.spawn(Body(), at=(38, 18))
    march(world, [(army(world, ROUND, 30, (5, 18)), (38, 18))], 20)


def test_every_order_ends_when_a_gate_is_plugged_for_good():
    world = with_gate(gap=2)
    world.spawn_many(CELL, at=[(40, 23), (40, 24)])
    endings = collect(world, Arrived, SendFailed)
    world.send(army(world, CELL, 30, (30, 25)), (58, 25))
    until(world, lambda: len(endings) >= 30, limit=60 * 60)
    assert len({ending.entity for ending in endings if ending.reason == "blocked"}) == 30


FIRM_ROUND, FIRM_BOX = Body((24, 24), shape=Shape.ROUND), Body((20, 20), shape=Shape.BOX)


@pytest.mark.parametrize("body", [CELL, FIRM_BOX], ids=["cell", "box"])
@pytest.mark.parametrize(
    "count, width, length", [(1, 1, 10), (3, 1, 10), (10, 1, 1), (10, 1, 6), (30, 2, 1), (30, 2, 8)]
)
def test_groups_that_cannot_shove_pass_each_other_in_a_passage(body, count, width, length):
    world = ground(60, 40)
    world.map.solid[:, 28 : 28 + length], world.map.solid[20 : 20 + width] = True, False
    east, west = army(world, body, count, (10, 20)), army(world, body, count, (52, 20))
    march(world, [(east, (52, 20)), (west, (10, 20))], 90)


@pytest.mark.parametrize(
    "body, count",
    [(ROUND, 150), (replace(FIRM_ROUND, mass=1), 60), (FIRM_ROUND, 12), (FIRM_BOX, 40), (CELL, 40)],
    ids=["small", "large", "firm", "box", "cell"],
)
def test_a_group_files_into_a_room_by_one_door(body, count):
    world = ground(48, 36)
    world.map.solid[12:23, 28:39] = True
    world.map.solid[13:22, 29:38] = world.map.solid[17, 28] = False
    endings = march(world, [(army(world, body, count, (8, 18)), (33, 17))], 90)
    assert min(ending.cell[0] for ending in endings) > 28


@pytest.mark.parametrize("body", [ROUND, CELL], ids=["round", "cell"])
def test_a_group_that_is_sent_into_the_gate_itself_gathers_round_it(body):
    world = with_gate()
    march(world, [(army(world, body, 60, (26, 25)), (40, 25))], 30)
    assert np.hypot(*(places(world) / 32 - (40, 25)).T).max() < 9


def test_a_controlled_unit_that_is_sent_to_another_ends_beside_it():
    world = ground(12, 5)
    world.spawn(Body(), at=(8, 2))
    hero, endings = world.spawn(Body(), Controlled(), at=(1, 2)), collect(world, Arrived)
    world.send(hero, (8, 2), nearest=True)
    until(world, lambda: endings, limit=300)
    assert endings == [Arrived(hero, (7, 2))]
