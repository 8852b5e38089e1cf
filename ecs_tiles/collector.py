"""Keeping Python's garbage collector out of the way."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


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
        self._drawn = False
        """Whether a frame has been drawn since the last full collection."""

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
        self._frozen = self._drawn = True

    def _before_collection(self, phase: str, info: dict[str, int]) -> None:
        if phase == "start" and info["generation"] == 2 and self._frozen:
            if not (self._drawn and _is_due()):
                gc.unfreeze()
                self._frozen = False
            self._drawn = False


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
