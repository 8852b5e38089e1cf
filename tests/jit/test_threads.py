import weakref

import numpy as np

from ecs_tiles.jit.threads import in_parallel


def test_every_row_is_done_once_and_nothing_is_kept_afterwards():
    for _ in range(200):
        done = np.zeros(100_000, np.int8)
        alive = weakref.ref(done)
        counts = in_parallel(
            lambda start, stop, done=done: len(np.add(done[start:stop], 1)), len(done)
        )
        del done
        assert (sum(counts), alive()) == (100_000, None)
