"""Which pixels of turned frames show, kept for small ones so that the others need not be sampled.

The cache has a fixed size, and changes no pixel. It holds no colours: at two bits a pixel, the
silhouettes of a whole crowd can be fetched in time, where its pictures could not.
"""

from typing import Annotated, NamedTuple

import numpy as np

from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.sampling import SIDE
from ecs_tiles.jit.types import ArrayOf, Ints, Masks, Records, record
from ecs_tiles.render.turning import SMALL

PATCH = record(
    *((name, np.int32) for name in ("left", "top", "width", "height")),  # Like a `FRAME`'s box.
    *((name, np.int32) for name in ("u", "u_across", "u_down", "v", "v_across", "v_down")),
    ("masks", np.int32),  # Where they start.
    ("is_last", np.bool_),
)
"""A part of a silhouette, at most `SIDE` each way. Its u and v are those of a `Mapping`.

It has a mask for each row of the pixels that show, and then one for each row of the opaque ones.
"""
ENTRY = record(("key", np.int64), ("patch", np.int32), ("mask", np.int32))
"""A pose's key, and the first of its patches and of its masks."""

PLACES, WAYS = 2**17, 4
"""The entries of the hash table, and how many of them make a bucket."""
PATCHES, MASKS = 2**16, 2**22
MASKS_A_FRAME = 2**15
"""The most that are added in drawing one frame, so that none stalls."""
PATIENCE = 600
"""A full cache is emptied once it has had to refuse a silhouette in this many frames."""
PATCHES_USED, MASKS_USED, ALLOWANCE, REFUSED = range(4)


class Silhouettes(NamedTuple):
    entries: Annotated[Records, ArrayOf(ENTRY)]
    """A hash table. A key of 0 marks a free place."""
    patches: Annotated[Records, ArrayOf(PATCH)]
    masks: Masks
    """After the patches and masks that are used, there is always room for one more silhouette."""
    counts: Ints


class SilhouetteCache:
    def __init__(self) -> None:
        self._spare = self._version = self._frames_full = 0

    def begin_frame(self, version: int, width: int, height: int) -> Silhouettes:
        """Make ready to paint a canvas of this size."""
        spare = _most_patches(2 * SMALL, 2 * SMALL) * 2 + _most_patches(width, height)
        if self._spare < spare:
            self._spare = 2 * spare  # Memory that has not been written to is not taken up.
            patches = np.empty(PATCHES + self._spare, PATCH)
            masks = np.empty(MASKS + self._spare * 2 * SIDE, np.uint64)
            self._kept = Silhouettes(np.zeros(PLACES, ENTRY), patches, masks, np.zeros(4, np.int64))
        entries, *_, counts = self._kept
        self._frames_full += bool(counts[REFUSED])
        if version != self._version or self._frames_full > PATIENCE:
            entries["key"], counts[:], self._version, self._frames_full = 0, 0, version, 0
        counts[ALLOWANCE], counts[REFUSED] = MASKS_A_FRAME, 0
        return self._kept


def _most_patches(width: int, height: int) -> int:
    return (width // SIDE + 2) * (height // SIDE + 2)


@inline
def bucket_of(key: int) -> int:
    """The first of the `WAYS` places at which a key may be."""
    return key * 0x4F1B_BCDC_BFA5_3E0B >> 47 & PLACES - WAYS  # Fibonacci hashing.


@inline
def find(kept: Silhouettes, key: int) -> int:
    """The place of a key's entry if there is one, and otherwise some other."""
    first = found = bucket_of(key)
    for way in range(1, WAYS):
        found = first + way if kept.entries[np.uint64(first + way)].key == key else found
    return found


@inline
def admits(kept: Silhouettes) -> bool:
    """Whether there is room and time to keep another silhouette."""
    counts = kept.counts
    if counts[PATCHES_USED] >= PATCHES or counts[MASKS_USED] >= MASKS:
        counts[REFUSED] = 1
    return bool(counts[ALLOWANCE] > 0 and not counts[REFUSED])


@inline
def keep(kept: Silhouettes, key: int, patches_used: int, masks_used: int) -> None:
    """Add the silhouette that has been written after the last, and ends at these counts."""
    counts, place = kept.counts, bucket_of(key)
    for way in range(WAYS - 1, 0, -1):  # The oldest of a full bucket is forgotten.
        newer, older = kept.entries[place + way - 1], kept.entries[place + way]
        older.key, older.patch, older.mask = newer.key, newer.patch, newer.mask
    entry = kept.entries[place]
    entry.key, entry.patch, entry.mask = key, counts[PATCHES_USED], counts[MASKS_USED]
    counts[ALLOWANCE] -= masks_used - counts[MASKS_USED]
    counts[PATCHES_USED], counts[MASKS_USED] = patches_used, masks_used
