import math
import random

import esper
import pygame
import pytest

from ecs_tiles import TileMap, World, component
from ecs_tiles.components import Body, Direction, Facing, Position, Sprite, Velocity


@component
class Prey:
    pass


@component
class Relic:
    pass


SHARES = {Velocity: 0.8, Body: 0.02, Prey: 0.6, Relic: 0.02}
KINDS = [(), *((kind,) for kind in SHARES), (Velocity, Prey), (Relic, Velocity), (Prey, Body)]


@pytest.mark.parametrize("side, count", [(3, 300), (30, 400), (900, 150), (9, 0)])
def test_answers_agree_with_looking_at_every_unit(side, count):
    world, rng, feet = World(TileMap.blank(side, side, (30, 18))), random.Random(side), {}
    for _ in range(count):
        x, y = rng.randint(0, 2 * side - 2) * 15, rng.randint(0, 2 * side - 2) * 9
        parts = [kind() for kind, share in SHARES.items() if rng.random() < share]
        feet[world.spawn(Position(x, y), *parts)] = x + 15, y + 9
    world.spawn(Velocity(), Body(), Prey(), Relic())
    for unit in list(feet)[::7]:
        world.despawn(unit)
        del feet[unit]

    for kinds in KINDS * 8:
        units = [unit for unit in feet if world.has(unit, *kinds)]
        x, y = rng.randint(-2, 2 * side + 2) * 15, rng.randint(-2, 2 * side + 2) * 9
        w, h, r = (rng.choice([0, 15, 45, 90, 400, 9 * side, math.inf]) for _ in range(3))
        assert world.grid.in_rect(x, y, w, h, *kinds) == [
            unit for unit in units if x <= feet[unit][0] < x + w and y <= feet[unit][1] < y + h
        ]
        assert world.grid.in_radius(x, y, r, *kinds) == [
            unit for unit in units if math.dist(feet[unit], (x, y)) <= r
        ]
        for origin in [(x, y), *units[:1]]:
            here = feet.get(origin, origin)
            others = sorted((math.dist(feet[u], here), u) for u in units if u != origin)
            distance, nearest = others[0] if others else (0, None)
            assert world.grid.nearest(origin, *kinds) == nearest
            assert world.grid.nearest(origin, *kinds, within=r) == (
                None if distance > r else nearest
            )


def test_a_rectangle_may_be_dragged_from_any_corner():
    world = World(TileMap.blank(4, 4))
    unit = world.spawn(at=(1, 1))
    assert world.grid.in_rect(64, 64, -32, -32) == [unit]


def test_plain_esper_calls_are_seen():
    world = World(TileMap.blank(4, 4))
    assert world.grid.nearest((0, 0), Prey) is None
    unit = esper.create_entity(Position(999, 0), Prey())
    assert (world.grid.nearest((0, 0), Prey), world.grid.feet(unit)) == (unit, (112, 16))


@pytest.mark.parametrize(
    "ask",
    [
        lambda grid: grid.in_rect(0, 0, math.nan, 1),
        lambda grid: grid.in_radius(math.inf, 0, 1),
        lambda grid: grid.in_radius(0, 0, -1),
        lambda grid: grid.nearest((0, math.nan)),
        lambda grid: grid.nearest((0, 0), within=math.nan),
    ],
)
def test_numbers_that_mean_nothing_are_refused(ask):
    with World(TileMap.blank(4, 4)) as world, pytest.raises(ValueError, match=r"nan|inf|-1"):
        ask(world.grid)


@pytest.mark.parametrize(
    "ahead, aside, faced",
    [
        (32, 0, True),
        (8, 0, True),
        (40, 22, True),
        (48, 0, True),
        (49, 0, False),
        (32, 26, False),
        (0, 20, False),
        (-8, 0, False),
    ],
)
@pytest.mark.parametrize("facing", Facing)
def test_a_unit_faces_what_is_roughly_ahead(facing, ahead, aside, faced):
    world, (dx, dy) = World(TileMap.blank(5, 5)), facing.step
    unit = world.spawn(Direction(facing), at=(2, 2))
    other = world.spawn(Position(64 + dx * ahead + dy * aside, 64 + dy * ahead + dx * aside))
    assert world.grid.facing(unit) == (other if faced else None)


def test_the_cell_ahead_comes_first_and_nothing_is_faced_through_a_wall():
    world = World(TileMap.from_ascii(".\n#\n."))
    unit = world.spawn(Position(0, 10), Direction())
    world.spawn(Position(0, 54))
    assert world.grid.facing(unit) is None
    underfoot, sign = world.spawn(Position(0, 12), Prey()), world.spawn(at=(0, 1))
    assert (world.grid.facing(unit), world.grid.facing(unit, Prey)) == (sign, underfoot)


def test_sight_is_between_entities_or_cells():
    world = World(TileMap.from_ascii(".#.\n..."))
    left, right = world.spawn(at=(0, 0)), world.spawn(at=(2, 0))
    assert not world.grid.line_of_sight(left, right)
    assert world.grid.line_of_sight(left, (0, 1))
    assert world.grid.line_of_sight(left, right, crosses=["ground", "wall"])


def test_the_cell_under_a_point_and_under_the_mouse():
    world = World(TileMap.blank(40, 40, (30, 18)), view=(200, 100))
    points = [(29.9, 18), (-0.1, 0), (1200, 0), (math.nan, 0)]
    assert [world.grid.cell_at(*point) for point in points] == [(0, 1), None, None, None]
    world.camera.zoom, world.camera.x, world.camera.y = 2, 300, 180
    world.input.point(60, 35)
    assert (world.cell_at(), world.cell_at((0, 0))) == ((11, 10), (10, 10))


def test_the_unit_under_the_mouse():
    world = World(TileMap.blank(4, 4), view=(128, 128))
    unit = world.spawn(Sprite(pygame.Surface((10, 40))), at=(1, 1))
    world.step()
    world.input.point(48, 10)
    assert (world.unit_at(), world.unit_at((48, 50))) == (unit, None)


def test_in_a_dense_crowd_the_nearest_to_a_unit_is_its_neighbour():
    world = World(TileMap.blank(9, 9))
    first, second, *_ = (world.spawn(Position(x / 2, 0)) for x in range(100))
    assert world.grid.nearest(first) == second


def test_overlapping_goes_by_the_boxes_and_touching_is_not_overlap():
    world = World(TileMap.blank(9, 9, 10))
    boss, coin = world.spawn(Body((50, 6)), at=(4, 4)), world.spawn(Prey(), at=(1, 4))
    assert world.grid.overlapping(18, 40, 3, 3) == [boss, coin]
    assert world.grid.overlapping(21, 43, -3, -3, Prey) == [coin]
    assert world.grid.overlapping(18.75, 40, 1.25, 9) == []
    assert world.grid.overlapping(20, 48, 50, 9) == []


def test_overlapping_notices_bodies_that_come_or_grow():
    world = World(TileMap.blank(99, 1, 10))
    grown, given = world.spawn(Body(), at=(10, 0)), world.spawn(at=(20, 0))
    assert world.grid.overlapping(0, 0, 1, 9) == []
    world.get(grown, Body).size = 220, 4
    assert world.grid.overlapping(0, 0, 1, 9) == [grown]
    world.add(given, Body((420, 4)))
    assert world.grid.overlapping(0, 0, 1, 9) == [grown, given]
    spawned, _ = world.spawn(Body((1900, 4)), at=(90, 0)), world.spawn(at=(90, 0))
    assert world.grid.overlapping(0, 0, 1, 9) == [grown, given, spawned]


def test_overlapping_notices_a_body_whose_id_a_load_has_freed():
    world = World(TileMap.blank(99, 1, 10))
    empty = world.snapshot()
    world.spawn(at=(50, 0))
    assert world.grid.overlapping(0, 0, 1, 9) == []
    world.restore(empty)
    giant = world.spawn(Body((1900, 4)), at=(90, 0))
    assert world.grid.overlapping(0, 0, 1, 9) == [giant]


@pytest.mark.parametrize("size", [48, 80])
@pytest.mark.parametrize("aside", [-1, 0, 1])
def test_a_large_unit_is_faced_at_any_part_of_its_side_and_faces_back(size, aside):
    world, front = World(TileMap.blank(20, 11, tile_size=16)), size // 32 + 1
    giant = world.spawn(Body((size, size)), Direction(Facing.LEFT), at=(10, 5))
    hero = world.spawn(Body(), Direction(Facing.RIGHT), at=(10 - front, 5 + aside))
    assert world.grid.facing(hero) == giant
    assert world.grid.facing(giant) == (hero if aside == 0 else None)
    world.move_to(hero, (9 - front) * 16, 80)
    assert world.grid.facing(hero) is None
