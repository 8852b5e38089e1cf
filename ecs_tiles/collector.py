"""Keeping Python's garbage collector out of the way."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

INCREMENTAL = (3, 14) <= sys.version_info < (3, 14, 5)
"""These versions of Python never begin a full collection by themselves, only increments of one."""
IDLE_INCREMENTS = 200
"""After so many with no frame among them, the drawing counts as stopped."""


@contextmanager
def collector_paused() -> Iterator[None]:
    """For making many objects at once, which would set off many useless collections."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


class _Freezer:
    """Hides what is loaded from the collector for as long as frames are being drawn.

    A full collection visits every object, the compiler's included, and that takes many frames'
    time. Frozen objects are passed over, but no cycle among them is freed either. So they are
    thawed for a collection that the program asks for, and once the drawing has stopped.
    """

    def __init__(self) -> None:
        self._frozen = False
        self._undrawn = 0
        """The full collections, or else the increments, that have begun since the last frame."""

    def collect(self) -> None:
        """Free all that can be freed, now. The next frame freezes what is left."""
        if self._before_collection not in gc.callbacks:
            gc.callbacks.append(self._before_collection)
        gc.collect()

    def note_frame(self) -> None:
        if not self._frozen:
            if self._before_collection not in gc.callbacks:
                self.collect()
            gc.freeze()
        self._frozen, self._undrawn = True, 0

    def _before_collection(self, phase: str, info: dict[str, int]) -> None:
        is_full = info["generation"] == 2
        if phase == "start" and self._frozen and (is_full or INCREMENTAL):
            self._undrawn += 1
            is_asked_for = is_full and (INCREMENTAL or not _is_due())
            if is_asked_for or self._undrawn > (IDLE_INCREMENTS if INCREMENTAL else 1):
                gc.unfreeze()
                self._frozen = False


def _is_due() -> bool:
    """Whether Python would begin a full collection by itself at this point.

    It does so at the first young collection after a middle one. Since Python 3.12 that comes a few
    instructions after the threshold is passed, and some objects may have been freed meanwhile.
    """
    (young, middle, old), (young_limit, _, old_limit) = gc.get_count(), gc.get_threshold()
    least = young_limit * (0.9 if sys.version_info >= (3, 12) else 1)
    return gc.isenabled() and young > least and middle == 0 and old > old_limit


_freezer = _Freezer()
collect_now, note_frame = _freezer.collect, _freezer.note_frame
