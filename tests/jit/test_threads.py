import weakref

import numpy as np

from ecs_tiles.jit.threads import in_parallel


def test_every_item_is_done_once_in_order_and_nothing_is_kept_afterwards():
    for _ in range(200):
        done = np.zeros(100_000, np.int8)

        def work(start, stop, done=done):
            done[start:stop] += 1
            return range(start, stop)

        parts, alive = in_parallel(work, len(done)), weakref.ref(done)
        assert done.min() == done.max() == 1
        assert [part.start for part in parts] == [0, *(part.stop for part in parts[:-1])]
        del done, work
        assert alive() is None
