import copy
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecs_tiles import Arrived, EntityError, SendFailed, TileMap, World
from ecs_tiles.components import (
    Body,
    Chase,
    Controlled,
    Direction,
    GridCell,
    Patrol,
    Position,
    Sent,
    TileStep,
    Velocity,
    Wander,
)
from ecs_tiles.physics.movers import LastMove
from ecs_tiles.systems import MovementSystem, SendSystem
from ecs_tiles.world import engine_of

OPEN = "\n".join(["........"] * 5)
WALL = """
    ...#...
    ...#...
    .......
    """
either_gait = pytest.mark.parametrize("gait", [[], [TileStep]], ids=["free", "tile by tile"])


def scene(rows=OPEN, tile_size=32, dt=1 / 60):
    tiles = rows if isinstance(rows, TileMap) else TileMap.from_ascii(rows, tile_size)
    world, endings = World(tiles, dt=dt), []
    world.on(Arrived, endings.append)
    world.on(SendFailed, endings.append)
    return world, endings


def walker(world, at, goal, gait=(), speed=120, **options):
    unit = world.spawn(Body(), *(kind() for kind in gait), at=at)
    world.send(unit, goal, speed, **options)
    return unit


def finish(world, limit=3000):
    for tick in range(limit):
        if not any(world.query(Sent)):
            return tick
        world.step()
    pytest.fail("Still walking.")


def place(world, unit):
    position = world.get(unit, Position)
    return position.x, position.y


def test_the_system_runs_alone():
    world, endings = scene(WALL)
    unit = walker(world, (0, 0), (6, 0))
    for _ in range(200):
        world.system(SendSystem).process(1 / 60)
        world.system(MovementSystem).process(1 / 60)
    assert (place(world, unit), endings) == ((192, 0), [Arrived(unit, (6, 0))])
    assert world.get(unit, Velocity) == Velocity(0, 0)


@either_gait
@pytest.mark.parametrize("speed, rate", [(70, 60), (70, 7), (900, 30), (1e6, 60)])
def test_a_straight_walk_keeps_its_speed_and_never_overshoots(gait, speed, rate):
    world, _ = scene(tile_size=(30, 18), dt=1 / rate)
    unit = walker(world, (0, 1), (7, 1), gait, speed)
    for tick in range(1, math.ceil(210 / speed * rate) + 3):
        world.step()
        assert place(world, unit) == pytest.approx((min(tick * speed / rate, 210), 18))


def test_open_ground_is_crossed_diagonally_without_turning_to_and_fro():
    world, _ = scene(tile_size=30)
    unit, facings = walker(world, (0, 0), (4, 4), speed=77), set()
    for _ in range(math.ceil(math.hypot(120, 120) / 77 * 60)):
        world.step()
        facings.add(world.get(unit, Direction).facing)
    assert (place(world, unit), len(facings)) == (pytest.approx((120, 120)), 1)


@given(
    seed=st.integers(0, 10**6),
    tile=st.sampled_from([(32, 32), (30, 18), (7, 23)]),
    share=st.sampled_from([None, 0, 0.2, 0.97, 1]),
    tiled=st.booleans(),
    speed=st.sampled_from([130, 333, 5000]),
    rate=st.sampled_from([9, 30]),
)
def test_a_unit_arrives_exactly_when_there_is_a_way(seed, tile, share, tiled, speed, rate):
    rng, tiles = np.random.default_rng(seed), TileMap.blank(19, 11, tile)
    tiles.solid = rng.random((11, 19)) < 0.27
    start, goal = (tuple(c) for c in rng.choice(np.argwhere(~tiles.solid.T), 2).tolist())
    world, endings = scene(tiles, dt=1 / rate)
    body = [] if share is None else [Body((share * tile[0], share * tile[1]))]
    unit = world.spawn(*body, *[TileStep()] * tiled, at=start)
    world.send(unit, goal, speed)
    path = world.find_path(start, goal, crosses=["ground"] if body else ["ground", "wall"])
    ticks = finish(world)
    if path is None:
        assert endings == [SendFailed(unit, goal, "unreachable")]
    else:
        assert endings == [Arrived(unit, goal)]
        assert place(world, unit) == (goal[0] * tile[0], goal[1] * tile[1])
        assert ticks <= len(path) * (max(tile) / speed * rate + 2) + 2


@pytest.mark.parametrize("goal, end", [((3, 0), (2, 0)), ((-5, 1), (0, 1)), ((5, 0), (2, 0))])
def test_a_cell_out_of_reach_fails_unless_the_nearest_will_do(goal, end):
    world, endings = scene("...#..\n...#..")
    unit = walker(world, (1, 1), goal)
    finish(world)
    world.send(unit, goal, nearest=True)
    finish(world)
    assert endings == [SendFailed(unit, goal, "unreachable"), Arrived(unit, end)]


def test_a_ghost_goes_through_walls_and_a_mole_keeps_to_them():
    world, endings = scene(WALL)
    ghost = world.spawn(Body(crosses=("ground", "wall")), at=(0, 0))
    mole = world.spawn(Body(crosses=("wall",), blocks=False), at=(3, 1))
    world.send(ghost, (6, 0), 192)
    world.send(mole, (3, 2))
    assert finish(world) == 61
    assert endings == [SendFailed(mole, (3, 2), "unreachable"), Arrived(ghost, (6, 0))]


def test_a_wall_that_appears_is_walked_round_and_a_teleport_is_walked_back_from():
    world, endings = scene()
    unit = walker(world, (0, 0), (7, 0))
    world.step(20)
    world.map.solid[:4, 4] = True
    world.step(60)
    world.move_to(unit, 5, 99)
    finish(world)
    assert endings == [Arrived(unit, (7, 0))]


def test_the_speed_is_the_units_own_by_default():
    world, _ = scene()
    for parts, speed in ([Controlled(90), Wander(10)], 90), ([Wander(10)], 10), ([], 120):
        unit = world.spawn(*parts, at=(0, 0))
        world.send(unit, (5, 0))
        assert world.get(unit, Sent).speed == speed


def test_bad_calls_are_refused_at_once():
    world, _ = scene()
    unit = world.spawn(at=(0, 0))
    with pytest.raises(EntityError, match="999"):
        world.send(999, (1, 1))
    with pytest.raises(TypeError, match="whole numbers"):
        world.send(unit, (1.5, 1))
    with pytest.raises(ValueError, match="speed"):
        world.send(unit, (1, 1), math.nan)
    assert not world.has(unit, Sent)


def test_the_players_keys_cancel_it():
    world, endings = scene()
    hero = world.spawn(Controlled(60), at=(0, 0))
    world.send(hero, (7, 0))
    world.step(10)
    world.input.press("down")
    world.step(10)
    assert place(world, hero) == pytest.approx((10, 10))
    assert endings == [SendFailed(hero, (7, 0), "cancelled")]


def test_it_beats_the_other_behaviours_and_a_handler_can_send_again():
    world, endings = scene()
    world.spawn(at=(0, 4), name="hero")
    unit = world.spawn(Chase("hero"), Patrol([(0, 0)]), Wander(), at=(0, 0))
    world.on(Arrived, lambda event: event.cell == (7, 0) and world.send(unit, (7, 4)))
    world.send(unit, (7, 0), 300)
    finish(world)
    world.step(200)
    assert endings == [Arrived(unit, (7, 0)), Arrived(unit, (7, 4))]
    assert place(world, unit) == pytest.approx((0, 128))


def test_an_army_sets_off_a_few_at_a_time_and_all_arrive():
    world, endings = scene(WALL)
    for unit in world.spawn_many(Body(blocks=False), at=[(0, 0)] * 200):
        world.send(unit, (6, 0), 600)
    finish(world, 45)
    assert [type(ending) for ending in endings] == [Arrived] * 200


# Other units in the way


@either_gait
def test_a_blocked_unit_waits_and_then_goes_round(gait):
    world, endings = scene()
    world.spawn(Body(), at=(1, 2))
    unit = walker(world, (0, 2), (4, 2), gait)
    world.step(15)
    assert place(world, unit) == (0, 64)
    finish(world)
    assert endings == [Arrived(unit, (4, 2))]


@either_gait
def test_a_long_way_round_is_taken_to_its_end(gait):
    world, endings = scene("\n".join(["...", *[".#."] * 25, "..."]))
    world.spawn(Body(), at=(1, 0))
    unit = walker(world, (0, 0), (2, 0), gait, 600)
    finish(world)
    assert endings == [Arrived(unit, (2, 0))]


@either_gait
@pytest.mark.parametrize("niche", [1, 3, 5, 8])
@pytest.mark.parametrize("speeds", [(120, 120), (40, 300)])
def test_two_in_a_corridor_pass_at_a_niche(gait, niche, speeds):
    world, endings = scene("." * 10 + "\n" + "#" * niche + "." + "#" * (9 - niche))
    east = walker(world, (0, 0), (9, 0), gait, speeds[0])
    west = walker(world, (9, 0), (0, 0), gait, speeds[1])
    finish(world)
    assert set(endings) == {Arrived(east, (9, 0)), Arrived(west, (0, 0))}


@either_gait
def test_two_files_pass_in_a_corridor_between_rooms(gait):
    world, endings = scene("...######...\n............\n...######...")
    trips = [((2, 1), (11, 0)), ((1, 1), (11, 2)), ((9, 1), (0, 0)), ((10, 1), (0, 2))]
    expected = {Arrived(walker(world, start, goal, gait), goal) for start, goal in trips}
    finish(world)
    assert set(endings) == expected


@either_gait
def test_two_swap_places_in_a_dead_end(gait):
    world, endings = scene("..####\n......\n..####")
    inner, outer = walker(world, (5, 1), (4, 1), gait), walker(world, (4, 1), (5, 1), gait)
    finish(world)
    assert endings == [Arrived(outer, (5, 1)), Arrived(inner, (4, 1))]


@either_gait
def test_two_that_meet_do_not_both_dodge_for_ever(gait):
    world, endings = scene(".....\n.###.\n.....")
    east, west = walker(world, (0, 0), (4, 0), gait, 30), walker(world, (4, 0), (0, 0), gait, 30)
    finish(world)
    assert set(endings) == {Arrived(east, (4, 0)), Arrived(west, (0, 0))}


@either_gait
def test_with_no_place_to_give_way_they_give_up(gait):
    world, endings = scene("......")
    east, west = walker(world, (0, 0), (5, 0), gait), walker(world, (5, 0), (0, 0), gait)
    finish(world, 600)
    assert set(endings) == {
        SendFailed(east, (5, 0), "blocked"),
        SendFailed(west, (0, 0), "blocked"),
    }


def test_sent_to_an_occupied_cell_the_nearest_is_beside_it():
    world, endings = scene()
    world.spawn(Body(), at=(4, 0))
    unit = walker(world, (0, 0), (4, 0), nearest=True)
    finish(world, 120)
    assert endings == [Arrived(unit, (3, 0))]


def test_a_world_rebuilt_from_its_components_carries_on_bit_for_bit():
    def build():
        world = World(TileMap.from_ascii("...####...\n..........\n...####..."), seed=5)
        world.spawn(Body(), Patrol([(0, 1), (9, 1)], 150), at=(0, 1), name="guard")
        world.spawn(Body(), Chase("guard", 90), TileStep(), at=(9, 0))
        world.spawn(Body(), Wander(), at=(0, 0))
        world.send(world.spawn(Body(), Wander(), at=(9, 1)), (1, 2))
        return world

    def state(world):
        return [
            sorted(map(repr, engine_of(world).entities.components(e)))
            for e, _ in world.query(GridCell)
        ]

    for ticks in 17, 75, 140:
        first = build()
        first.step(ticks)
        second = World(first.map, seed=5)
        for unit, _ in first.query(GridCell):
            second.spawn(*map(copy.copy, engine_of(first).entities.components(unit)))
        engine_of(second).placement.ground()
        old, new = (engine_of(world).entities.side_table(LastMove) for world in (first, second))
        new.records[:5] = old.records[:5]
        second.clock.tick = first.clock.tick
        first.step(200)
        second.step(200)
        assert state(first) == state(second)


def test_a_unit_that_an_earlier_handler_despawned_does_not_arrive():
    world, endings = scene()
    first, second = (walker(world, (0, row), (1, row)) for row in (0, 2))
    world.on(Arrived, lambda event: world.despawn(second))
    world.step(30)
    assert endings == [Arrived(first, (1, 0))]


def test_a_swimmer_plans_round_a_wall_that_went_up_since_its_last_walk():
    world, endings = scene("..#..\n.....\n.....")
    world.map.set_obstacle(0, 2, "water")
    unit = world.spawn(Body(crosses=("ground", "water")), at=(1, 0))
    world.send(unit, (3, 0), 600)
    finish(world)
    world.map.solid[1, 2] = True
    world.send(unit, (1, 0), 600)
    finish(world, limit=100)
    assert endings == [Arrived(unit, (3, 0)), Arrived(unit, (1, 0))]


def test_sending_again_replaces_the_whole_order():
    world, _ = scene()
    unit = walker(world, (0, 0), (7, 0), speed=60)
    world.step()
    world.send(unit, (0, 4), 200, nearest=True)
    assert world.get(unit, Sent) == Sent((0, 4), 200, nearest=True)


def test_the_endings_of_one_tick_come_in_order_of_id():
    world, endings = scene()
    villager, hero = walker(world, (0, 0), (0, 0)), walker(world, (0, 4), (7, 4), [Controlled])
    world.input.press("right")
    world.step()
    assert endings == [Arrived(villager, (0, 0)), SendFailed(hero, (7, 4), "cancelled")]


def test_a_bad_id_among_many_sends_nobody():
    world, _ = scene()
    unit = world.spawn(at=(0, 0))
    with pytest.raises(EntityError, match="999"):
        world.send(np.array([unit, 999]), (1, 1))
    world.send([], (1, 1))
    assert not world.has(unit, Sent)


@pytest.mark.parametrize("factor", [0.2, 2])
def test_a_unit_in_mud_still_arrives_on_the_very_cell(factor):
    world, endings = scene()
    unit = walker(world, (0, 0), (1, 0), speed=130)
    velocity = world.get(unit, Velocity)
    world.add_system(lambda world, dt: setattr(velocity, "x", velocity.x * factor))
    assert finish(world) <= 32 / (130 * factor) * 60 + 3
    assert (place(world, unit), endings) == ((32, 0), [Arrived(unit, (1, 0))])


def test_one_order_to_many_does_what_an_order_to_each_does():
    def run(send):
        world, _ = scene("\n".join(["." * 20] * 20))
        extras = [], [Velocity(5, 0)], [Wander()], [Patrol(((1, 1), (9, 1)))], [Sent((0, 9))]
        units = [
            world.spawn(*map(copy.copy, extras[number % 5]), at=(number % 20, number // 20))
            for number in range(100)
        ]
        world.step(20)
        assert len(list(world.query(Sent, Velocity))) == 20
        with world.arrays(Velocity) as (velocity,):
            velocity.y += 1
            send(world, units[::-1] + units[:9])
        assert [unit for unit, _ in world.query(Sent, Velocity)] == units
        first = world.digest()
        world.step(60)
        return first, world.digest()

    together = run(lambda world, units: world.send(units, (15, 15), 90))
    assert together == run(lambda world, units: [world.send(u, (15, 15), 90) for u in units])
