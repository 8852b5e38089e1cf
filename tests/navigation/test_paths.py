import heapq
import itertools
import math

import numpy as np
import pytest

from ecs_tiles.navigation.paths import Pathfinder

INF = math.inf


def scene(*rows):
    return np.array([[char == "#" for char in row] for row in rows])


def find(blocked, start, goal, **options):
    return Pathfinder(*blocked.shape[::-1]).find_path(blocked, start, goal, **options)


def moves(closed, costs, cell, diagonal):
    """The rules, written plainly: each legal step out of `cell`, with its cost."""
    col, row = cell
    for x, y in itertools.product((col - 1, col, col + 1), (row - 1, row, row + 1)):
        inside = 0 <= y < closed.shape[0] and 0 <= x < closed.shape[1]
        if not inside or (x, y) == cell or closed[y, x]:
            continue
        if x == col or y == row or (diagonal and not closed[row, x] and not closed[y, col]):
            yield (x, y), math.dist(cell, (x, y)) * costs[y, x]


def dijkstra(closed, costs, start, diagonal):
    best, waiting = {}, [(0.0, start)]
    while waiting:
        cost, cell = heapq.heappop(waiting)
        if cell not in best:
            best[cell] = cost
            for onward, price in moves(closed, costs, cell, diagonal):
                heapq.heappush(waiting, (cost + price, onward))
    return best


def walk(closed, costs, start, path, diagonal):
    """The cost of a path. An illegal step is a KeyError."""
    steps = itertools.pairwise([start, *path])
    return sum(dict(moves(closed, costs, a, diagonal))[b] for a, b in steps)


COSTS = {
    "none": lambda rng, shape: None,
    "whole": lambda rng, shape: rng.integers(1, 5, shape),
    "below one": lambda rng, shape: rng.uniform(0.01, 1, shape),
    "some inf": lambda rng, shape: rng.choice([0.5, 1, 1, 3, 3, INF], shape),
    "far apart": lambda rng, shape: 10 ** rng.uniform(-9, 9, shape),
}


def random_maps(kind, count, side):
    """Each is: blocked, costs as passed, every closed cell, costs in full, two cells."""
    rng = np.random.default_rng(7)
    for _ in range(count):
        height, width = shape = rng.integers(1, side, 2)
        blocked, costs = rng.random(shape) < rng.uniform(0, 0.45), COSTS[kind](rng, shape)
        prices = np.ones(shape) if costs is None else costs
        start, goal = map(tuple, rng.integers(0, (width, height), (2, 2)).tolist())
        yield blocked, costs, blocked | (prices == INF), prices, start, goal


@pytest.mark.parametrize("diagonal", [False, True])
@pytest.mark.parametrize("kind", COSTS)
class TestAgainstDijkstra:
    def test_paths_are_legal_and_cheapest(self, kind, diagonal):
        for blocked, costs, closed, prices, start, goal in random_maps(kind, 40, 16):
            best = dijkstra(closed, prices, start, diagonal)
            path = find(blocked, start, goal, diagonal=diagonal, costs=costs)
            assert (path is None) == (goal not in best)
            if path is not None:
                assert [start, *path][-1] == goal
                cost = walk(closed, prices, start, path, diagonal)
                assert cost == pytest.approx(best[goal], rel=1e-9, abs=0)

    def test_nearest_ends_at_the_cheapest_of_the_nearest_cells(self, kind, diagonal):
        for blocked, costs, closed, prices, start, (col, row) in random_maps(kind, 40, 12):
            best = dijkstra(closed, prices, start, diagonal)
            for goal in (col, row), (col - 4, row + 3):
                path = find(blocked, start, goal, diagonal=diagonal, costs=costs, nearest=True)
                end, cost = [start, *path][-1], walk(closed, prices, start, path, diagonal)
                expected = min((round(math.dist(at, goal), 9), best[at]) for at in best)
                assert (math.dist(end, goal), cost) == pytest.approx(expected)

    def test_avoided_cells_are_walls_except_the_ends(self, kind, diagonal):
        rng = np.random.default_rng(3)
        for blocked, costs, closed, prices, start, goal in random_maps(kind, 30, 12):
            avoid = (rng.random(blocked.shape) < 0.15).astype(np.int32)
            avoid[start[::-1]] = avoid[goal[::-1]] = 0
            closed = closed | (avoid > 0)
            avoid[start[::-1]] = avoid[goal[::-1]] = 5
            path = find(blocked, start, goal, diagonal=diagonal, costs=costs, avoid=avoid)
            cost = INF if path is None else walk(closed, prices, start, path, diagonal)
            assert cost == pytest.approx(dijkstra(closed, prices, start, diagonal).get(goal, INF))

    def test_a_field_holds_the_cost_of_each_cells_path(self, kind, diagonal):
        for blocked, costs, closed, prices, _, goal in random_maps(kind, 10, 16):
            finder = Pathfinder(*blocked.shape[::-1])
            options = {"diagonal": diagonal, "costs": costs}
            expected = np.full(blocked.shape, INF)
            for row, col in np.argwhere(~closed).tolist():
                path = finder.find_path(blocked, (col, row), goal, **options)
                if path is not None:
                    expected[row, col] = walk(closed, prices, (col, row), path, diagonal)
            field = finder.distance_field(blocked, goal, **options)
            np.testing.assert_allclose(field, expected, rtol=1e-9)


def test_the_ends_of_a_path():
    blocked = scene("#..#.")
    assert find(blocked, (1, 0), (1, 0)) == []
    assert find(blocked, (0, 0), (2, 0)) == [(1, 0), (2, 0)]
    for goal in (3, 0), (4, 0), (5, 0), (-1, 0), (1, 10**30):
        assert find(blocked, (1, 0), goal) is None
    assert find(blocked, (1, 0), (10**30, 0), nearest=True) == [(2, 0)]
    with pytest.raises(ValueError, match=r"start \(-1, 0\) is off the 5x1 map"):
        find(blocked, (-1, 0), (1, 0))
    with pytest.raises(TypeError, match=r"goal must be \(col, row\) in whole numbers"):
        find(blocked, (1, 0), (1.5, 0))


def test_diagonals_never_cut_a_corner():
    assert find(scene(".#", ".."), (0, 0), (1, 1), diagonal=True) == [(0, 1), (1, 1)]
    assert find(scene(".#", "#."), (0, 0), (1, 1), diagonal=True) is None


@pytest.mark.parametrize("diagonal", [False, True])
@pytest.mark.parametrize("goal", [(39, 27), (3, 0), (0, 39), (25, 2)])
def test_open_ground_is_crossed_in_a_straight_line_without_looking_aside(goal, diagonal):
    across, down = goal[0] - 20, goal[1] - 20
    visits = abs(across) + abs(down) + 1
    path = find(np.zeros((40, 40), bool), (20, 20), goal, diagonal=diagonal, max_visits=visits)
    drift = max(abs((col - 20) * down - (row - 20) * across) for col, row in path)
    assert drift / math.hypot(across, down) < 1


def test_edits_are_seen_at_once():
    blocked, finder = scene("...", "..."), Pathfinder(3, 2)
    assert finder.find_path(blocked, (0, 0), (2, 0)) == [(1, 0), (2, 0)]
    blocked[0, 1] = True
    assert finder.find_path(blocked, (0, 0), (2, 0)) == [(0, 1), (1, 1), (2, 1), (2, 0)]
    assert finder.distance_field(blocked, (2, 0)).tolist() == [[4, INF, 0], [3, 2, 1]]


def test_a_search_gives_up_after_max_visits():
    blocked = scene("......")
    assert find(blocked, (0, 0), (5, 0), max_visits=3) is None
    assert find(blocked, (0, 0), (5, 0), max_visits=3, nearest=True) == [(1, 0), (2, 0)]
    assert len(find(blocked, (0, 0), (5, 0), max_visits=6)) == 5
    with pytest.raises(ValueError, match="max_visits must be 1 or more"):
        find(blocked, (0, 0), (5, 0), max_visits=0)


def test_a_path_far_longer_than_the_map_is_wide():
    blocked = np.zeros((81, 80), bool)
    blocked[1::4, :-1] = blocked[3::4, 1:] = True
    assert len(find(blocked, (0, 0), (79, 80))) == (~blocked).sum() - 1


def test_a_field_with_thousands_of_dear_cells_waiting():
    costs = np.ones((240, 240))
    costs[1::3, 1:] = 1000
    blocked = np.zeros(costs.shape, bool)
    blocked[2::3, 1::2] = True
    costs[2::3, 1:] = 1000
    blocked[3::6, 1:] = True
    field = Pathfinder(240, 240).distance_field(blocked, (0, 0), costs=costs)
    best = dijkstra(blocked, costs, (0, 0), diagonal=False)
    # The way back enters the goal instead of the cell itself.
    assert all(field[y, x] == cost - costs[y, x] + 1 for (x, y), cost in best.items())


def test_a_short_weighted_path_on_a_big_map_takes_the_cheap_detour():
    blocked, costs = np.zeros((200, 200), bool), np.ones((200, 200))
    costs[1, :3] = 0.1
    assert find(blocked, (0, 0), (2, 0), costs=costs) == [(0, 1), (1, 1), (2, 1), (2, 0)]
    costs[1, 1] = -1
    with pytest.raises(ValueError, match="above 0"):
        find(blocked, (0, 0), (2, 0), costs=costs)


@pytest.mark.parametrize("bad", [0, -1, -INF, math.nan])
def test_a_bad_cost_is_named(bad):
    blocked, costs = scene("...", "..."), np.array([[1, 1, 1], [1, 1, bad]])
    with pytest.raises(ValueError, match=r"costs\[1, 2\] is .*must be above 0"):
        find(blocked, (0, 0), (1, 0), costs=costs)
    with pytest.raises(ValueError, match=r"costs\[1, 2\]"):
        Pathfinder(3, 2).distance_field(blocked, (0, 0), costs=costs)


@pytest.mark.parametrize("name", ["blocked", "costs", "avoid"])
def test_an_array_of_another_shape_is_refused(name):
    arrays = {"blocked": scene("...", "..."), name: np.ones((3, 2))}
    with pytest.raises(ValueError, match=rf"{name} must have the map's shape \(2, 3\)"):
        Pathfinder(3, 2).find_path(start=(0, 0), goal=(1, 0), **arrays)


def test_any_kind_of_array_or_integer_is_taken():
    blocked = scene(".#.", "...")
    frozen = blocked.copy()
    frozen.flags.writeable = False
    for walls in frozen, np.asfortranarray(blocked), blocked.astype(np.uint8):
        path = find(walls, np.int16([0, 0]), [2, 0], diagonal=0, costs=np.ones((2, 3), np.float32))
        assert path == [(0, 1), (1, 1), (2, 1), (2, 0)]
