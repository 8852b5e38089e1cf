"""Whatever plans a way knows the Body."""

import math
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shaped_maps import box, shaped, with_tiles

from ecs_tiles import Arrived, Bumped, SendFailed, TileMap, World
from ecs_tiles.components import Body, Chase, GridCell, Patrol, Position, Shape, TileStep, Wander
from ecs_tiles.formats.map_data import Tile
from ecs_tiles.testing import collect, until

WIDTH, HEIGHT = 15, 11
GATES = """
    ......#......
    .............
    ......#......
    ......#......
    .............
    .............
    .............
    ......#......
    """


def nodes_of(size, tile):
    """Where a box stands on each cell: on its centre, or on its corner if its span is even."""
    spans = np.ceil(np.divide(size, tile) - 1e-9)
    shift = np.where(spans % 2 == 0, 0, 0.5)
    cells = product(range(WIDTH), range(HEIGHT))
    return {cell: (cell + shift) * tile for cell in cells if (cell + shift).all()}


def steps_from(start, nodes, size, walls, ledges):
    """A plain search, in which a box slides from node to node. `walls` are rectangles."""

    def hits(rectangles, a, b):
        low, high = np.minimum(a, b) - size / 2 + 1e-6, np.maximum(a, b) + size / 2 - 1e-6
        return ((rectangles[:, :2] < high) & (rectangles[:, 2:] > low)).all(axis=1)

    steps = {} if hits(walls, nodes[start], nodes[start]).any() else {start: 0}
    for cell in (queue := list(steps)):
        for way in (0, 1), (0, -1), (1, 0), (-1, 0):
            onward = cell[0] + way[0], cell[1] + way[1]
            if (
                onward in nodes
                and onward not in steps
                and not hits(walls, nodes[cell], nodes[onward]).any()
            ):
                entered = hits(ledges, nodes[onward], nodes[onward]) & ~hits(
                    ledges, nodes[cell], nodes[cell]
                )
                if way == (0, 1) or not entered.any():
                    steps[onward] = steps[cell] + 1
                    queue.append(onward)
    return steps


def random_ground(rng, tile, density, drawn):
    """A map of walls, ledges and rails; the rectangles of its walls and rails; and its ledges."""
    (across, down), solid = tile, Tile(properties={"solid": True})
    rails = [(0, 0, across, down), (0, 0, across, 2), (across - 2, 0, 2, down)]
    gids = rng.integers(1, 5 if drawn else 2, (HEIGHT, WIDTH)) * (
        rng.random((HEIGHT, WIDTH)) < density
    )
    kinds = [solid, *(shaped(box(*rail)) for rail in rails[1:]), shaped(one_way="down")]
    rectangles = [[np.zeros((0, 4))], [np.zeros((0, 4))]]
    for row, col in np.argwhere(gids):
        x, y, width, height = rails[(gids[row, col] - 1) % 3]
        x, y = x + col * across, y + row * down
        rectangles[int(gids[row, col] == 4)].append([(x, y, x + width, y + height)])
    return with_tiles(gids, *kinds[: 4 if drawn else 1], tile=tile), *map(
        np.concatenate, rectangles
    )


@pytest.mark.slow_uncompiled
@given(
    seed=st.integers(0, 2**32),
    tile=st.sampled_from([(32, 32), (16, 16), (30, 18)]),
    drawn=st.booleans(),
    tiled=st.booleans(),
    shape=st.sampled_from(Shape),
    speed=st.sampled_from([200, 5000]),
)
def test_a_lone_unit_arrives_exactly_when_there_is_a_way_for_its_size(
    seed, tile, drawn, tiled, shape, speed
):
    rng = np.random.default_rng(seed)
    size = np.ceil(rng.uniform(0.1, rng.choice([1, 2, 3]), 2) * tile)
    tiles, walls, ledges = random_ground(rng, tile, 0.3 / np.ceil(size / tile).max() ** 1.5, drawn)
    nodes, world = nodes_of(size, tile), World(tiles, dt=1 / 20)
    starts = (tuple(cell) for cell in rng.permutation(list(nodes)).tolist())
    start, steps = next(
        (cell, found) for cell in starts if (found := steps_from(cell, nodes, size, walls, ledges))
    )
    endings = collect(world, Arrived, SendFailed)
    for goal in map(tuple, rng.integers(0, (WIDTH, HEIGHT), (4, 2)).tolist()):
        path = world.find_path(start, goal, size=size)
        assert (path and len(path)) == (steps.get(goal) or ([] if goal == start else None))
        assert world.distance_field(goal, size=size)[start[::-1]] == steps.get(goal, math.inf)

        body, place = Body(size, shape=shape, mass=seed % 2), nodes[start] - np.divide(tile, 2)
        unit = world.spawn(body, Position(*place), *[TileStep()] * tiled)
        world.send(unit, goal, speed)
        until(world, lambda: endings, limit=2000)
        centre = np.add(goal, 0.5) * tile
        has_way = any((abs(nodes[cell] - centre) <= np.divide(tile, 2)).all() for cell in steps)
        if has_way or not drawn or isinstance(endings[0], SendFailed):
            assert endings == [
                Arrived(unit, goal) if has_way else SendFailed(unit, goal, "unreachable")
            ]
        if isinstance(endings.pop(), Arrived):  # Past shapes, a straight line may be a way too.
            assert (abs(world.grid.feet(unit) - centre) <= np.divide(tile, 2)).all()
        world.despawn(unit)


@pytest.mark.parametrize("will", [Chase("hero", 200), Patrol([(11, 1)], 200)])
@pytest.mark.parametrize("size", [40, 96])
def test_a_large_unit_takes_the_gate_and_not_the_gap(will, size):
    world = World(TileMap.from_ascii(GATES))
    world.spawn(at=(11, 1), name="hero")
    (boss,) = world.spawn_many(will, Body((size, size)), at=[(1, 1)])
    world.step(240)
    assert world.grid.feet(boss) == pytest.approx((368, 48))


def test_a_chaser_crosses_a_bridge_with_thin_rails_and_keeps_to_its_side_of_a_fence():
    rails = (
        shaped(box(0, 0, 32, 2), box(0, 30, 32, 2)),
        shaped(box(10, 0, 2, 32)),
        Tile(properties={"solid": True}),
    )
    world = World(with_tiles([[0, 2, 0], [0, 3, 0], [0, 1, 0]], *rails))
    world.spawn(Position(34, 0), name="hero")
    wolf = world.spawn(Chase("hero", 200), Body((4, 4)), at=(0, 0))
    world.step(90)
    assert world.grid.feet(wolf) == pytest.approx((50, 16))


def test_a_path_without_a_size_goes_by_solid_cells_but_obeys_ledges():
    world = World(
        with_tiles(
            [[0, 0, 0], [1, 2, 0], [0, 0, 0]], shaped(one_way="down"), shaped(box(0, 0, 2, 32))
        )
    )
    assert world.find_path((0, 0), (0, 2)) == [(0, 1), (0, 2)]
    assert (len(world.find_path((0, 2), (0, 0))), world.distance_field((0, 0))[2, 0]) == (6, 6)
    assert len(world.find_path((0, 2), (0, 0), size=8)) == 4


@pytest.mark.parametrize(
    "shapes", [(Shape.CELL, Shape.CELL), (Shape.BOX, Shape.CELL), (Shape.ROUND, Shape.BOX)]
)
def test_it_goes_round_a_building_without_touching_it_and_straight_once_that_is_gone(shapes):
    world = World(TileMap.blank(20, 15))
    house = world.spawn(Body((96, 9 * 32), shape=shapes[1]), at=(10, 7))
    walker, endings = world.spawn(Body(shape=shapes[0]), at=(2, 7)), collect(world, Arrived, Bumped)
    assert len(world.find_path((2, 7), (18, 7), size=0)) == 26
    world.send(walker, (18, 7))
    world.step(400)
    assert endings == [Arrived(walker, (18, 7))]
    world.despawn(house)
    assert len(world.find_path((2, 7), (18, 7), size=0)) == 16


def test_a_chaser_gets_to_a_building_that_is_its_target():
    world = World(TileMap.from_ascii(GATES))
    world.spawn(Body((96, 96)), at=(10, 2), name="keep")
    wolf = world.spawn(Chase("keep", 200), Body(), at=(0, 0))
    world.step(200)
    cell = world.get(wolf, GridCell)
    assert max(abs(cell.col - 10), abs(cell.row - 2)) == 2


def test_a_large_wanderer_never_walks_into_a_wall():
    world = World(TileMap.from_ascii(GATES), dt=0.1)
    boss, bumps, xs = world.spawn(Wander(99), Body((70, 70)), at=(3, 5)), collect(world, Bumped), []
    for _ in range(600):
        world.step()
        xs.append(world.get(boss, Position).x)
    assert (bumps, np.ptp(xs) > 64) == ([], True)


def test_one_that_is_walled_in_walks_out_and_arrives_or_else_fails():
    world = World(TileMap.blank(9, 9))
    unit, endings = world.spawn(Body(), at=(4, 4)), collect(world, Arrived, SendFailed)
    for part in np.s_[3:6, 3:6], np.s_[:]:
        world.map.solid[part] = True
        world.send(unit, (0, 4), nearest=True)
        world.step(300)
    assert endings == [Arrived(unit, (0, 4)), SendFailed(unit, (0, 4), "unreachable")]


@pytest.mark.slow_uncompiled
@pytest.mark.parametrize("count", [1, 5], ids=["alone", "on a shared field"])
def test_the_way_round_a_wall_is_nearly_the_true_shortest(count):
    world = World(TileMap.blank(40, 30, 10))
    world.map.solid[:22, 20] = True
    units = world.spawn_many(Body((2, 2), blocks=False), count=count, at=(1, 3))
    endings = collect(world, Arrived)
    world.send(units, (38, 9), 60)
    until(world, lambda: endings, limit=900)
    corners = (15, 35), (199, 221), (211, 221), (385, 95)
    assert world.clock.tick < 1.04 * sum(math.dist(a, b) for a, b in pairwise(corners))


@pytest.mark.parametrize("size", [(1, 2, 3), -1, math.nan])
def test_a_bad_size_is_refused(size):
    with pytest.raises(ValueError, match="size"):
        World(TileMap.blank(3, 3)).find_path((0, 0), (1, 1), size=size)
