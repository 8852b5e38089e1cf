"""Paths and distance fields beside tcod, whose graphs and arrays are made outside the timing."""

import itertools
import math
import random

import numpy as np
import tcod.path

from ecs_tiles.navigation.paths import Pathfinder

PEER = "tcod"
UNREACHED = np.iinfo(np.int32).max


def scattered(side, share=0.2, seed=1):
    """Random walls, kept off the two corners that the paths join."""
    blocked = np.random.default_rng(seed).random((side, side)) < share
    blocked[:3, :3] = blocked[-3:, -3:] = False
    return blocked


def maze(side):
    """Corridors one cell wide, with one way between any two cells. `side` is odd."""
    blocked, rng, trail = np.ones((side, side), bool), random.Random(1), [(0, 0)]
    blocked[0, 0] = False
    while trail:
        row, col = trail[-1]
        around = (row - 2, col), (row + 2, col), (row, col - 2), (row, col + 2)
        fresh = [cell for cell in around if min(cell) >= 0 and max(cell) < side and blocked[cell]]
        if fresh:
            cell = rng.choice(fresh)
            blocked[cell] = blocked[(row + cell[0]) // 2, (col + cell[1]) // 2] = False
            trail.append(cell)
        else:
            trail.pop()
    return blocked


def walled_off(side):
    blocked = scattered(side)
    blocked[-4, -4:] = blocked[-4:, -4] = True
    return blocked


def path_case(name, target, blocked, start=(0, 0), goal=None, costs=None):
    side = len(blocked)
    goal = goal or (side - 1, side - 1)
    diagonal = costs is not None
    weights = np.where(blocked, 0, costs if diagonal else 1)
    finder = Pathfinder(side, side)
    astar = tcod.path.AStar(weights.T.astype(np.int8, order="C"), math.sqrt(2) * diagonal)

    def ours():
        return finder.find_path(blocked, start, goal, diagonal=diagonal, costs=costs)

    def peer():
        return astar.get_path(*start, *goal)

    def length(path):
        steps = itertools.pairwise([start, *(path or [])])
        return sum(math.dist(a, b) * weights[b[1], b[0]] for a, b in steps)

    assert math.isclose(length(ours()), length(peer()), rel_tol=1e-5), name
    return name, ours, peer, target


def random_paths(blocked, count=20):
    """Paths between cells picked at random, timed together."""
    ends = np.random.default_rng(2).choice(np.argwhere(~blocked.T), (count, 2)).tolist()
    pairs = [path_case("", 0, blocked, tuple(start), tuple(goal))[1:3] for start, goal in ends]
    ours, peer = (lambda side=side: [pair[side]() for pair in pairs] for side in (0, 1))
    return f"{count} paths between random cells, 1024x1024", ours, peer, 8


def field_case(name, target, blocked, costs=None):
    side = len(blocked)
    diagonal = costs is not None
    weights = np.where(blocked, 0, costs if diagonal else 1).astype(np.int8)
    finder = Pathfinder(side, side)
    distances = np.empty((side, side), np.int32)
    straight, slanted = (985, 1393) if diagonal else (1, 0)  # tcod counts in whole numbers.

    def ours():
        return finder.distance_field(blocked, (0, 0), diagonal=diagonal, costs=costs)

    def peer():
        distances.fill(UNREACHED)
        distances[0, 0] = 0
        return tcod.path.dijkstra2d(distances, weights, straight, slanted, out=distances)

    expected = np.where(peer() == UNREACHED, np.inf, distances / straight)
    if diagonal:  # tcod prices the walk from the goal, so it agrees on the way out.
        path = [(0, 0), *finder.find_path(blocked, (0, 0), (99, 99), diagonal=True, costs=costs)]
        length = sum(math.dist(a, b) * costs[b[1], b[0]] for a, b in itertools.pairwise(path))
        back = finder.distance_field(blocked, (99, 99), diagonal=True, costs=costs)[0, 0]
        assert np.allclose([length, back], expected[99, 99], rtol=1e-5), name
        assert np.array_equal(np.isinf(ours()), np.isinf(expected)), name
    else:
        assert np.array_equal(ours(), expected), name
    return name, ours, peer, target


def cases():
    """Each is (name, ours, peer, the least ratio of the peer's time to ours)."""
    big, winding, empty = scattered(1024), maze(255), np.zeros((512, 512), bool)
    crossing = big.copy()
    crossing[499:503, :3] = crossing[499:503, -3:] = False
    # tcod cuts corners and we don't, so only ground without walls gives both the same question.
    no_walls = np.zeros((1024, 1024), bool)
    costs = np.random.default_rng(1).integers(1, 6, no_walls.shape).astype(float)
    return [
        path_case("path, 1024x1024, 20% walls, corner to corner", 8, big),
        random_paths(big),
        path_case("path, 1024x1024, weights and diagonals", 3, no_walls, costs=costs),
        path_case("path, 1024x1024, side to side", 8, crossing, (0, 500), (1023, 501)),
        path_case("path, 16x16", 1, scattered(16)),
        path_case("short path, 16x16", 1, scattered(16), goal=(2, 2)),
        path_case("short path, 1024x1024", 1, big, goal=(2, 2)),
        path_case("short path, weights and diagonals", 1, no_walls, goal=(6, 4), costs=costs),
        path_case("path, maze", 1, winding),
        path_case("path, open ground", 1, empty),
        path_case("path, goal walled off", 1, walled_off(512)),
        field_case("field, 1024x1024, 20% walls", 15, big),
        field_case("field, 1024x1024, weights and diagonals", 3, no_walls, costs),
        field_case("field, 256x256", 15, scattered(256)),
        field_case("field, 16x16", 1, scattered(16)),
        field_case("field, maze", 1, winding),
        field_case("field, open ground", 1, empty),
    ]
