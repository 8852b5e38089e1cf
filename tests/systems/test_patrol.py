from itertools import groupby

import pytest

from ecs_tiles import DataError, TileMap, World
from ecs_tiles.components import Body, GridCell, Patrol, Position, TileStep
from ecs_tiles.formats.map_data import MapData, MapObject, ObjectLayer
from ecs_tiles.systems import MovementSystem, PatrolSystem
from ecs_tiles.world import engine_of

OPEN = "\n".join(["......"] * 4)
A, B, C = (0, 0), (4, 0), (4, 3)


def scene(rows=OPEN):
    return World(TileMap.from_ascii(rows))


def drawn(shape):
    line = MapObject(
        id=1, name="Rounds", shape=shape, x=10, y=20, points=((0, 0), (130, 0), (130, 90))
    )
    layers = [ObjectLayer(name="Routes", objects=[line])]
    return World(TileMap(MapData(width=6, height=4, tile_size=(32, 32), layers=layers)))


def visits(world, units, cells, ticks):
    """For each unit, which of `cells` it stands on, in turn."""
    trails = [[] for _ in units]
    for _ in range(ticks):
        world.step()
        for unit, trail in zip(units, trails, strict=True):
            trail.append((world.get(unit, GridCell).col, world.get(unit, GridCell).row))
    return [[cell for cell, _ in groupby(c for c in trail if c in cells)] for trail in trails]


def test_alone_it_walks_there_and_back_at_its_speed():
    world = scene()
    guard, xs = world.spawn(Patrol([A, (2, 0)], speed=64), at=A), []
    for _ in range(8):
        world.system(PatrolSystem).process(0.5)
        world.system(MovementSystem).process(0.5)
        xs.append(world.get(guard, Position).x)
    assert xs == [32, 64, 32, 0] * 2


@pytest.mark.parametrize("gait", [[], [TileStep]])
@pytest.mark.parametrize("loop, order", [(None, [A, B, C, A, B]), (False, [A, B, C, B, A])])
def test_it_loops_or_goes_back_and_forth_round_walls(gait, loop, order):
    world = scene("..#...\n......\n...#..\n......")
    guard = world.spawn(Patrol([A, B, C], 300, loop), Body(), *(k() for k in gait), at=A)
    assert visits(world, [guard], order, 200)[0][:5] == order


@pytest.mark.parametrize(
    "shape, order", [("polygon", [A, B, C, A, B]), ("polyline", [A, B, C, B, A])]
)
def test_a_route_can_be_drawn_on_the_map(shape, order):
    world = drawn(shape)
    guard = world.spawn(Patrol("rounds", 300), at=A)
    assert visits(world, [guard], order, 200)[0][:5] == order


@pytest.mark.parametrize(
    "route, message",
    [("round", 'Did you mean "Rounds"'), ("rounds", "not a polyline"), ([(6, 0)], "outside")],
)
def test_a_bad_route_is_named_and_can_be_put_right(route, message):
    world = drawn("rectangle")
    guard = world.spawn(Patrol(route), at=A)
    with pytest.raises(DataError, match=message):
        world.step()
    world.get(guard, Patrol).route = [(1, 0)]
    world.step(40)
    assert world.get(guard, Position).x == pytest.approx(32)


def test_it_pauses_at_waypoints():
    world = World(TileMap.from_ascii(OPEN), dt=0.25)
    guard, xs = world.spawn(Patrol([(1, 0), A], speed=64, pause=0.5), at=A), []
    for _ in range(6):
        world.step()
        xs.append(world.get(guard, Position).x)
    assert xs == [16, 32, 32, 32, 16, 0]


def test_a_waypoint_that_is_walled_off_or_occupied_is_skipped():
    world = scene("......\n......\n...###\n...#..")
    world.spawn(Body(), at=(2, 1))
    guard = world.spawn(Patrol([A, C, (2, 1), B], 300), Body(), at=A)
    assert visits(world, [guard], [A, B, C], 400)[0][:3] == [A, B, A]


def test_without_a_route_it_stands():
    world = scene()
    guard = world.spawn(Patrol(), at=(1, 1))
    world.step(5)
    assert world.get(guard, Position) == Position(32, 32)


@pytest.mark.parametrize("gait", [[], [TileStep]])
def test_two_guards_keep_passing_in_a_corridor_with_one_niche(gait):
    world, ends = scene(".........\n###.#####"), [(0, 0), (8, 0)]
    guards = [
        world.spawn(Patrol(route, 200), Body(), *(k() for k in gait), at=route[0])
        for route in (ends, ends[::-1])
    ]
    assert min(map(len, visits(world, guards, ends, 900))) >= 4


@pytest.mark.parametrize(
    "shape, loop, order", [("polyline", True, [A, B, C, A]), ("polygon", False, [A, B, C, B])]
)
def test_loop_overrules_the_shape_of_a_drawn_route(shape, loop, order):
    world = drawn(shape)
    guard = world.spawn(Patrol("rounds", 300, loop), at=A)
    assert visits(world, [guard], order, 100)[0][:4] == order


def test_it_stands_for_half_a_second_on_finding_no_way_to_a_waypoint():
    world = scene("....#.")
    guard = world.spawn(Patrol([(5, 0), (3, 0)]), Body(), at=A)
    world.step(29)
    assert world.get(guard, Position).x == 0
    world.step(4)
    assert world.get(guard, Position).x > 0


def test_a_route_is_looked_up_again_when_the_map_changes():
    world = drawn("polyline")
    guard = world.spawn(Patrol("rounds", 300), at=A)
    world.step()
    world.map.object("rounds").points = ((0, 0), (0, 90))
    engine_of(world).entities.hooks.map_changed()
    assert visits(world, [guard], [B, (0, 3)], 40) == [[(0, 3)]]
