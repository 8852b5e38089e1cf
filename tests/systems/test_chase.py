import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecs_tiles import TileMap, World
from ecs_tiles.components import (
    Body,
    Chase,
    Controlled,
    Direction,
    GridCell,
    Identity,
    Patrol,
    Position,
    TileStep,
    Velocity,
    Wander,
)
from ecs_tiles.navigation import graphs
from ecs_tiles.systems import ChaseSystem, MovementSystem
from ecs_tiles.testing import scene

OPEN = "\n".join(["........"] * 5)
WALL = """
    ...#...
    ...#...
    ...#...
    .......
    """


def place(world, unit):
    position = world.get(unit, Position)
    return pytest.approx((position.x, position.y), abs=1e-6)


def cell(world, unit):
    return world.get(unit, GridCell).col, world.get(unit, GridCell).row


def test_alone_it_goes_round_a_wall_to_the_targets_very_position():
    world = scene(WALL)
    world.spawn(Position(170, 9), name="hero")
    wolf = world.spawn(Chase("Hero", 150), Body(), at=(0, 0))
    for _ in range(200):
        world.system(ChaseSystem).process(1 / 60)
        world.system(MovementSystem).process(1 / 60)
    assert (place(world, wolf), world.get(wolf, Velocity)) == ((170, 9), Velocity(0, 0))


@given(
    seed=st.integers(0, 10**6),
    tile=st.sampled_from([(32, 32), (30, 18), (7, 23)]),
    share=st.sampled_from([None, 0, 0.2, 0.97, 1]),
    tiled=st.booleans(),
    speed=st.sampled_from([130, 333, 5000]),
    rate=st.sampled_from([9, 30]),
)
def test_a_chaser_arrives_exactly_when_there_is_a_way(seed, tile, share, tiled, speed, rate):
    rng, tiles = np.random.default_rng(seed), TileMap.blank(19, 11, tile)
    tiles.solid = rng.random((11, 19)) < 0.27
    start, goal = (tuple(c) for c in rng.choice(np.argwhere(~tiles.solid.T), 2).tolist())
    world = World(tiles, dt=1 / rate)
    body = [] if share is None else [Body((share * tile[0], share * tile[1]))]
    wolf = world.spawn(Chase(world.spawn(at=goal), speed), *body, *[TileStep()] * tiled, at=start)
    path = world.find_path(start, goal, crosses=["ground"] if body else ["ground", "wall"])
    world.step(int(len(path or ()) * (max(tile) / speed * rate + 2)) + 2)
    end = start if path is None else goal
    assert place(world, wolf) == (end[0] * tile[0], end[1] * tile[1])


def test_a_chaser_that_plans_again_every_tick_still_arrives():
    world = scene(WALL)
    hero = world.spawn(at=(6, 0))
    wolf = world.spawn(Chase(hero, 150), Body((32, 32)), at=(0, 0))
    for tick in range(200):
        world.move_to(hero, 192, 32 * (tick % 2))
        world.step()
    assert math.dist(cell(world, wolf), (6, 0.5)) == 0.5


def test_a_hundred_chasers_share_one_search(monkeypatch):
    searches, restart = [], graphs.restart
    monkeypatch.setattr(graphs, "restart", lambda *args: searches.append(restart(*args)))
    world = scene(WALL)
    world.spawn(at=(6, 0), name="hero")
    wolves = world.spawn_many(Chase("hero", 300), Body(blocks=False), at=[(0, 0)] * 100)
    world.step(100)
    assert (len(searches), {cell(world, wolf) for wolf in wolves}) == (1, {(6, 0)})


def test_it_does_not_turn_to_and_fro_on_open_ground():
    world = World(TileMap.blank(20, 20, 30))
    wolf, facings = world.spawn(Chase(world.spawn(at=(17, 9)), 133), Body(), at=(0, 0)), []
    for _ in range(300):
        world.step()
        facings.append(world.get(wolf, Direction).facing)
    assert place(world, wolf) == (510, 270)
    assert np.count_nonzero(np.diff(facings)) <= 1


def test_of_a_type_it_takes_the_nearest_by_walking_and_then_the_next():
    world = scene(WALL)
    beyond = world.spawn(Identity("sheep"), at=(4, 0))
    near = world.spawn(Identity("sheep"), at=(0, 3))
    wolf = world.spawn(Chase("sheep", 300), Body(), at=(2, 0))
    world.step(60)
    assert (world.get(wolf, Chase).quarry, cell(world, wolf)) == (near, (0, 3))
    world.despawn(near)
    world.step(60)
    assert (world.get(wolf, Chase).quarry, cell(world, wolf)) == (beyond, (4, 0))


def test_by_default_it_chases_the_player_and_stops_when_that_is_gone():
    world = scene(OPEN)
    hero, wolf = world.spawn(Controlled(), at=(7, 0)), world.spawn(Chase(speed=60), at=(0, 0))
    world.step(30)
    world.despawn(hero)
    world.step(30)
    assert (place(world, wolf), world.get(wolf, Chase).quarry) == ((30, 0), 0)


def test_sight_starts_and_ends_a_chase():
    world = scene(OPEN)
    hero = world.spawn(at=(4, 0))
    wolf = world.spawn(Chase(hero, 60, sight=100), at=(0, 0))
    world.step(10)
    assert place(world, wolf) == (0, 0)
    world.move_to(hero, 100, 0)
    world.step(10)
    world.move_to(hero, 224, 0)
    world.step(10)
    assert place(world, wolf) == (10, 0)


def test_a_way_round_may_lead_out_of_sight():
    world = scene(WALL)
    wolf = world.spawn(Chase(world.spawn(at=(4, 0)), 300, sight=64), Body(), at=(2, 0))
    world.step(80)
    assert cell(world, wolf) == (4, 0)


def test_edits_to_the_map_count_at_once_for_each_kind_of_body():
    world = scene("..#..")
    hero = world.spawn(at=(4, 0))
    wolf = world.spawn(Chase(hero, 300), Body(blocks=False), at=(0, 0))
    ghost = world.spawn(Chase(hero, 300), Body(blocks=False, crosses=("ground", "wall")), at=(0, 0))
    world.step(40)
    assert (cell(world, wolf), cell(world, ghost)) == ((0, 0), (4, 0))
    world.map.solid[0, 2] = False
    world.step(40)
    assert cell(world, wolf) == (4, 0)


def test_it_walks_out_of_a_wall_and_waits_beside_a_target_in_one():
    world = scene("#...#")
    wolf = world.spawn(Chase(world.spawn(at=(4, 0)), 300), Body(), at=(0, 0))
    world.step(40)
    assert (place(world, wolf), world.get(wolf, Velocity)) == ((96, 0), Velocity(0, 0))


@pytest.mark.parametrize("gait", [[], [TileStep]])
def test_a_pack_goes_round_a_bystander_and_surrounds_a_blocking_target(gait):
    world = scene(OPEN)
    hero = world.spawn(Body(), at=(6, 2))
    world.spawn(Body(), at=(4, 2))
    pack = [world.spawn(Chase(hero), Body(), *(k() for k in gait), at=(n, 2)) for n in range(4)]
    world.step(500)
    assert {cell(world, wolf) for wolf in pack} == {(5, 2), (7, 2), (6, 1), (6, 3)}


@pytest.mark.parametrize("lesser", [Wander(), Patrol([(0, 0), (0, 4)])])
def test_it_beats_a_lesser_behaviour_only_while_it_has_a_target(lesser):
    world = scene(OPEN)
    wolf = world.spawn(Chase("hero", 200), lesser, at=(0, 0))
    world.step(30)
    assert place(world, wolf) != (0, 0)
    world.spawn(at=(7, 4), name="hero")
    world.step(100)
    assert place(world, wolf) == (224, 128)


def test_a_target_that_is_nowhere_is_reported_and_reaches_no_index():
    world = scene(OPEN)
    hero = world.spawn(at=(4, 0))
    world.spawn(Chase(hero), Body(), at=(0, 0))
    world.step()
    world.get(hero, Position).x = math.nan
    with pytest.raises(ValueError, match=f"Entity {hero} "):
        world.step()


def test_it_sees_one_of_a_great_many_targets():
    world = scene(OPEN)
    for _ in range(30):
        world.spawn(at=(7, 4), name="sheep")
    stray = world.spawn(at=(2, 0), name="sheep")
    wolf = world.spawn(Chase("sheep", sight=70), at=(0, 0))
    world.step()
    assert world.get(wolf, Chase).quarry == stray


def test_a_walker_never_takes_over_a_search_that_was_made_for_a_ghost():
    world = scene("............#.")
    hero = world.spawn(at=(0, 0), name="hero")
    ghost = world.spawn(Chase("hero", speed=0), at=(13, 0))
    for col in range(12):  # More places than there are searches kept.
        world.move_to(hero, col * 32, 0)
        world.step()
    assert world.get(ghost, Chase).quarry == hero
    world.add(ghost, Body())
    world.step(31)
    assert world.get(ghost, Chase).quarry == 0


def test_many_each_chase_a_target_of_their_own_by_id_or_by_name():
    world = scene(WALL)
    prey = [world.spawn(at=(6, row), name=f"Sheep {row}") for row in range(4)]
    targets = [*prey[:2], "sheep 2", "SHEEP 3"]
    wolves = [world.spawn(Chase(target, 300), Body(blocks=False), at=(0, 0)) for target in targets]
    world.step(90)
    assert [cell(world, wolf) for wolf in wolves] == [(6, row) for row in range(4)]


@pytest.mark.parametrize("caged", [(1, 1), (150, 150)], ids=["the chasers", "the target"])
@pytest.mark.parametrize("count", [1, 5])
def test_a_cage_on_a_large_map_is_found_and_forgotten_once_it_opens(caged, count):
    world = World(TileMap.blank(200, 200))
    world.map.solid[caged[1] - 1 : caged[1] + 2, caged[0] - 1 : caged[0] + 2] = True
    world.map.solid[caged[::-1]] = False
    hero = world.spawn(at=(150, 150))
    wolves = world.spawn_many(Chase(hero), Body(blocks=False), count=count, at=(1, 1))
    for quarry in 0, hero:
        world.step(8)
        assert [world.get(wolf, Chase).quarry for wolf in wolves] == [quarry] * count
        world.map.solid[caged[1], caged[0] + 1] = False
