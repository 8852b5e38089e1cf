"""Small turned frames, kept so that they need not be sampled again each time they are drawn.

It has a fixed size. What does not fit is drawn directly, and looks the same.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ecs_tiles.jit.intrinsics import fmax, i64
from ecs_tiles.jit.kernel import inline, subroutine
from ecs_tiles.jit.pixels import LANES
from ecs_tiles.jit.types import Ints, Pixels
from ecs_tiles.render.atlas import FRAME, AtlasArrays
from ecs_tiles.render.spans import STRIP
from ecs_tiles.render.turning import Pose, sample

PLACES, PIXELS, MASKS = 2**16, 2**24, 2**21
LONGEST = 127
"""No frame is kept that reaches further than so many pixels from its centre."""
PIXELS_A_FRAME = 2**19
"""The most that are added in drawing one frame, so that none stalls."""
PATIENCE = 600
"""A full cache is emptied once it has had to refuse a picture in this many frames."""
KEPT, PIXELS_USED, MASKS_USED, ALLOWANCE, REFUSED = range(5)


class KeptTurns(NamedTuple):
    keys: Ints
    """A hash table, whose places are the ids of `atlas.frames`. 0 marks a free one."""
    atlas: AtlasArrays
    counts: Ints


class TurnCache:
    def __init__(self) -> None:
        self._kept: KeptTurns | None = None
        self._version = self._frames_full = 0

    def begin_frame(self, version: int) -> KeptTurns:
        """`version` changes when frames' ids may have come to stand for other pictures."""
        if self._kept is None:  # Memory that has not been written to is not taken up.
            masks = np.empty(MASKS, np.uint64), np.empty(MASKS, np.uint64)
            atlas = AtlasArrays(np.zeros(PLACES, FRAME), np.empty(PIXELS, np.uint32), *masks)
            self._kept = KeptTurns(np.zeros(PLACES, np.int64), atlas, np.zeros(5, np.int64))
        keys, _, counts = self._kept
        self._frames_full += bool(counts[REFUSED])
        if version != self._version or self._frames_full > PATIENCE:
            keys[:], counts[:], self._version, self._frames_full = 0, 0, version, 0
        counts[ALLOWANCE], counts[REFUSED] = PIXELS_A_FRAME, 0
        return self._kept


@inline
def rounded(pose: Pose, frame: int) -> tuple[Pose, int]:
    """A pose that is the same to within half a pixel, and its key; or 0 if it is too large.

    Its direction is rounded to a whole pixel on the square that encloses the turned frame.
    """
    radius = math.ceil(math.sqrt(float(pose.width * pose.width + pose.height * pose.height)) / 2)
    if radius > LONGEST:
        return pose, 0
    stretch = radius / fmax(abs(pose.to_x), abs(pose.to_y))
    x, y = math.floor(pose.to_x * stretch + 0.5), math.floor(pose.to_y * stretch + 0.5)
    key = frame << 32 | pose.width << 24 | pose.height << 16 | (x & 255) << 8 | y & 255
    return Pose(pose.width, pose.height, float(x), float(y)), key


@inline
def place_of(kept: KeptTurns, key: int) -> int:
    """Where a key is, or would go."""
    place = ((key >> 32) * 40503 + (key >> 16 & 0xFFFF) * 9973 + (key & 0xFFFF) * 25033) % PLACES
    while kept.keys[place] != key and kept.keys[place] != 0:
        place = (place + 1) % PLACES
    return place


@subroutine
def keep(
    kept: KeptTurns, key: int, pixels: Pixels, frame: Any, turn: Any, left: int, top: int
) -> bool:
    """Draw a turned frame into the cache, unless there is no room or time for it."""
    counts, atlas, width, height = kept.counts, kept.atlas, i64(turn["width"]), i64(turn["height"])
    if not (0 < width <= STRIP and height > 0 and counts[ALLOWANCE] > 0):
        return False
    start, masks = LANES + counts[PIXELS_USED], i64(counts[MASKS_USED])
    is_full = start + width * height + LANES > len(atlas.pixels)
    if is_full or masks + height > len(atlas.shown) or counts[KEPT] > PLACES // 2:
        counts[REFUSED] = 1
        return False
    rows, whole_row, first, last = 0, ~np.uint64(0) >> np.uint64(STRIP - width), 0, 0
    for row in range(height):  # Blank rows at the top and the bottom are left out.
        at = start + rows * width
        shown, solid = sample(pixels, frame, turn, 0, row, whole_row, atlas.pixels, at)
        atlas.shown[masks + rows], atlas.solid[masks + rows] = shown, solid
        first, rows = first if rows else row, rows + (rows > 0 or shown != 0)
        last = rows if shown else last
    place = place_of(kept, key)
    own, kept.keys[place] = atlas.frames[place], key
    own["left"], own["top"], own["width"], own["height"] = left, top + first, width, last
    own["pixels"], own["masks"] = start, masks
    counts[KEPT] += 1
    counts[PIXELS_USED] += width * last
    counts[MASKS_USED] += last
    counts[ALLOWANCE] -= width * height
    return True
