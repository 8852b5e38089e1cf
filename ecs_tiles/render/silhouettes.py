"""Which pixels of small turned frames show, kept so that the others need not be sampled.

The cache has a fixed size, and changes no pixel. It holds no colours: at two bits a pixel, the
silhouettes of a whole crowd can be fetched in time, where its pictures could not.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from ecs_tiles.jit.intrinsics import i64
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.types import ArrayOf, Ints, Masks, Records, record
from ecs_tiles.render.spans import STRIP
from ecs_tiles.render.turning import Turn

PLACES, WAYS = 2**17, 4
"""The entries of the hash table, and how many of them make a bucket."""
MASKS = 2**22
MASKS_A_FRAME = 2**15
"""The most that are added in drawing one frame, so that none stalls."""
PATIENCE = 600
"""A full cache is emptied once it has had to refuse a silhouette in this many frames."""
USED, ALLOWANCE, REFUSED = range(3)
ENTRY = record(("key", np.int64), ("start", np.int32), ("count", np.int32))


class Silhouettes(NamedTuple):
    entries: Annotated[Records, ArrayOf(ENTRY)]
    """A hash table by the keys of poses. 0 marks a free place."""
    masks: Masks
    counts: Ints


class SilhouetteCache:
    def __init__(self) -> None:
        masks = np.empty(MASKS, np.uint64)  # Memory that has not been written to is not taken up.
        self._kept = Silhouettes(np.zeros(PLACES, ENTRY), masks, np.zeros(3, np.int64))
        self._version = self._frames_full = 0

    def begin_frame(self, version: int) -> Silhouettes:
        entries, _, counts = self._kept
        self._frames_full += bool(counts[REFUSED])
        if version != self._version or self._frames_full > PATIENCE:
            entries["key"], counts[:], self._version, self._frames_full = 0, 0, version, 0
        counts[ALLOWANCE], counts[REFUSED] = MASKS_A_FRAME, 0
        return self._kept


@inline
def bucket_of(key: int) -> int:
    """The first of the `WAYS` places at which a key may be."""
    mixed = (key >> 32) * 0x9E37_79B1 + (key >> 16 & 0xFFFF) * 0x85EB_CA6B
    return ((mixed + (key & 0xFFFF) * 0xC2B2_AE35) >> 17) * WAYS % PLACES


@inline
def find(kept: Silhouettes, key: int) -> Any:
    """The entry for a key if there is one, and otherwise some other."""
    first = found = bucket_of(key)
    for way in range(1, WAYS):
        found = first + way if kept.entries[np.uint64(first + way)].key == key else found
    return kept.entries[np.uint64(found)]


@inline
def add(kept: Silhouettes, key: int, count: int) -> int:
    """Where the `count` masks of a new key are to go, or -1 if there is no room or time."""
    counts, start, place = kept.counts, i64(kept.counts[USED]), bucket_of(key)
    if counts[ALLOWANCE] <= 0:
        return -1
    if start + count > len(kept.masks):
        counts[REFUSED] = 1
        return -1
    for way in range(WAYS - 1, 0, -1):  # The oldest of a full bucket is forgotten.
        newer, older = kept.entries[place + way - 1], kept.entries[place + way]
        older.key, older.start, older.count = newer.key, newer.start, newer.count
    entry = kept.entries[place]
    entry.key, entry.start, entry.count = key, start, count
    counts[USED] += count
    counts[ALLOWANCE] -= count
    return start


@inline
def mask_count(turn: Turn) -> int:
    """A silhouette has two masks for each row of each strip."""
    return 2 * ((turn.width + STRIP - 1) // STRIP) * turn.height


@inline
def masks_of(turn: Turn, start: int, column: int) -> tuple[int, int]:
    """Where a strip's rows are in a silhouette: the pixels that show, and the opaque ones."""
    shown = start + 2 * (column // STRIP) * turn.height
    return shown, shown + turn.height
