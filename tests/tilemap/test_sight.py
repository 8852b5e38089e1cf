import itertools
from fractions import Fraction

import numpy as np

from ecs_tiles.tilemap.sight import line_of_sight


def scene(*rows):
    return np.array([[char == "#" for char in row] for row in rows])


def test_a_wall_is_seen_but_hides_what_is_behind_it():
    blocked = scene("#.#.")
    assert [line_of_sight(blocked, (0, 0), (col, 0)) for col in range(4)] == [1, 1, 1, 0]


def test_one_corner_can_be_grazed_but_two_close_the_gap():
    assert line_of_sight(scene(".#", ".."), (0, 0), (1, 1))
    assert not line_of_sight(scene(".#", "#."), (0, 0), (1, 1))
    assert not line_of_sight(scene("..#.", ".#.."), (0, 0), (3, 1))


def test_nothing_off_the_map_sees_or_is_seen():
    for outside in (-1, 0), (2, 0), (0, 1), (0, -(10**30)):
        assert not line_of_sight(scene(".."), (0, 0), outside)
        assert not line_of_sight(scene(".."), outside, (0, 0))


def exactly(blocked, a, b):
    """Cut the line wherever it meets the grid, in fractions, and look at each piece's cell."""
    spans = b[0] - a[0], b[1] - a[1]
    cuts = {Fraction(2 * n + 1, 2 * abs(span)) for span in spans for n in range(abs(span))}
    middles = [(s + t) / 2 for s, t in itertools.pairwise([Fraction(0), *sorted(cuts), 1])]
    cells = [(round(a[0] + t * spans[0]), round(a[1] + t * spans[1])) for t in middles]
    return not any(blocked[row, col] for col, row in cells[1:-1]) and not any(
        col != x and row != y and blocked[row, x] and blocked[y, col]
        for (col, row), (x, y) in itertools.pairwise(cells)
    )


def test_sight_is_symmetric_and_agrees_with_exact_geometry():
    blocked = np.random.default_rng(2).random((7, 9)) < 0.25
    cells = itertools.product(range(9), range(7))
    for a, b in itertools.combinations_with_replacement(cells, 2):
        expected = exactly(blocked, a, b)
        assert line_of_sight(blocked, a, b) == line_of_sight(blocked, b, a) == expected, (a, b)
