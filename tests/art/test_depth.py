import numpy as np
import pytest

from ecs_tiles.art.compositor import STAMP
from ecs_tiles.art.depth import back_to_front


@pytest.mark.parametrize("count", [0, 30, 2000])
@pytest.mark.parametrize("spread", [1, 100, 30_000, 2**31])
def test_stamps_go_by_layer_then_y_and_ties_stay_as_given(count, spread):
    rng, stamps = np.random.default_rng(0), np.zeros(count, STAMP)
    stamps["y"] = rng.integers(-spread, spread, count)
    stamps["layer"] = rng.choice([-spread, 0, spread - 1], count)
    keys = stamps[["layer", "y"]].tolist()
    assert back_to_front(stamps).tolist() == sorted(range(count), key=keys.__getitem__)
