import numpy as np
import pytest

from ecs_tiles import TileMap, World
from ecs_tiles.components import Body, Controlled, Patrol, Position, TileStep, Velocity, Wander
from ecs_tiles.systems import WanderSystem


def field(seed=1, dt=1 / 30):
    return World(TileMap.blank(21, 21, (30, 18)), seed=seed, dt=dt)


def track(world, unit, ticks):
    position, points = world.get(unit, Position), []
    for _ in range(ticks):
        world.step()
        points.append((position.x, position.y))
    return np.array(points)


def test_alone_it_sets_off_at_its_speed():
    world = field()
    unit = world.spawn(Wander(70), at=(10, 10))
    world.system(WanderSystem).process(1 / 60)
    velocity = world.get(unit, Velocity)
    assert np.hypot(velocity.x, velocity.y) == pytest.approx(70)


@pytest.mark.parametrize("gait", [[], [TileStep]])
def test_it_walks_and_pauses_in_every_direction(gait):
    world = field()
    unit = world.spawn(Wander(70), Body(), *(kind() for kind in gait), at=(10, 10))
    moves = np.diff(track(world, unit, 1500), axis=0)
    lengths = np.hypot(*moves.T)
    assert lengths.max() == pytest.approx(70 / 30)
    assert 0.2 < np.mean(lengths == 0) < 0.8
    assert (moves.min(axis=0) < 0).all() and (moves.max(axis=0) > 0).all()


@pytest.mark.parametrize(
    "gait, radius, speed", [([], 10, 70), ([], 80, 70), ([], 80, 5000), ([TileStep], 80, 5000)]
)
def test_it_keeps_within_its_radius(gait, radius, speed):
    world = field(dt=0.1)
    unit = world.spawn(Wander(speed, radius), Body(), *(kind() for kind in gait), at=(10, 10))
    distances = np.hypot(*(track(world, unit, 800) - (300, 180)).T)
    assert radius / 2 < distances.max() <= radius + 1e-6


def test_carried_off_it_drifts_home():
    world = field(dt=0.1)
    unit = world.spawn(Wander(200, 40), at=(1, 1))
    world.step()
    world.move_to(unit, 400, 300)
    assert np.hypot(*(track(world, unit, 900)[-1] - (30, 18))) <= 40


@pytest.mark.parametrize("gait", [[], [TileStep]])
def test_in_a_corridor_it_turns_back_from_walls_and_other_units(gait):
    world = World(TileMap.from_ascii("#######\n#.....#\n#######"), dt=0.1)
    world.spawn(Body(), at=(5, 1))
    unit = world.spawn(Wander(), Body((32, 32)), *(kind() for kind in gait), at=(2, 1))
    xs = track(world, unit, 900)[:, 0]
    assert xs.min() < 48 and 112 <= xs.max() < 144
    assert np.ptp(xs[-200:]) > 16


def test_the_seed_decides_and_each_unit_goes_its_own_way():
    def ends(seed, then=None):
        world = field(seed)
        units = world.spawn_many(Wander(), at=[(10, 10)] * 20)
        world.clock.seed = then or seed
        world.step(100)
        return [(world.get(unit, Position).x, world.get(unit, Position).y) for unit in units]

    assert ends(1) == ends(1) == ends(2, then=1) != ends(2**70)
    assert len(set(ends(1))) > 15


def test_keys_and_patrol_both_beat_it():
    world = field()
    hero = world.spawn(Wander(), Controlled(30), at=(0, 0))
    guard = world.spawn(Wander(), Patrol([(0, 9)], 30), at=(0, 0))
    world.input.press("right")
    world.step(60)
    assert world.get(hero, Position).x == world.get(guard, Position).y == pytest.approx(60)
    assert world.get(hero, Position).y == world.get(guard, Position).x == 0


def test_teleported_in_mid_stroll_it_does_not_walk_back():
    world = World(TileMap.blank(60, 21), seed=1, dt=1 / 30)
    unit = world.spawn(Wander(), at=(5, 10))
    world.step()
    assert world.get(unit, Velocity) != Velocity(0, 0)
    world.move_to(unit, 55 * 32, 320)
    world.step(10)  # It is attended to within a quarter of a second, and pauses for longer.
    assert world.get(unit, Velocity) == Velocity(0, 0)
