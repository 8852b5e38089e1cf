import numpy as np
import pytest

from ecs_tiles.render.depth import back_to_front
from ecs_tiles.render.draw_commands import DRAW_COMMAND


@pytest.mark.parametrize("count", [0, 30, 2000])
@pytest.mark.parametrize("spread", [1, 100, 30_000, 2**31])
def test_commands_go_by_layer_then_y_and_ties_stay_as_given(count, spread):
    rng, commands = np.random.default_rng(0), np.zeros(count, DRAW_COMMAND)
    commands["y"] = rng.integers(-spread, spread, count)
    commands["layer"] = rng.choice([-spread, 0, spread - 1], count)
    keys = commands[["layer", "y"]].tolist()
    assert back_to_front(commands).tolist() == sorted(range(count), key=keys.__getitem__)
