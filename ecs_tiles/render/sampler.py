"""Reading the pixels of a turned frame from the plain one, a group at a time.

Turned rows leave the processor no pattern to predict. So the groups that a strip needs are first
listed, and each stage is then one loop over that list, with no branch that depends on a pixel.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from ecs_tiles.jit.intrinsics import i64
from ecs_tiles.jit.kernel import inline, subroutine
from ecs_tiles.jit.pixels import LANES, first_set_bit
from ecs_tiles.jit.sampling import alpha_bits, gather_group, locate_group
from ecs_tiles.jit.types import ArrayOf, Pixels, Records, record
from ecs_tiles.render.silhouettes import SilhouetteCache, Silhouettes, add, mask_count, masks_of
from ecs_tiles.render.spans import STRIP
from ecs_tiles.render.turning import FRACTION, SMALL, Poses, Turn, Turning, bands_of, row_mask

GROUP = record(("wanted", np.uint64), ("row", np.int32), ("x", np.int32))
"""Some pixels of a strip's row. Once it is located, they are within `LANES` from `x` on."""
WHOLE_GROUP = 2**LANES - 1


class Sampling(NamedTuple):
    poses: Poses
    silhouettes: Silhouettes
    groups: Annotated[Records, ArrayOf(GROUP)]
    samples: Pixels
    """The pixels of each of the `groups`, from its `start_of` on."""
    translucent: Pixels
    """Likewise, those of each waiting span."""


class Sampler:
    """One compositor's working memory for turned frames."""

    def __init__(self, spans: int) -> None:
        self._silhouettes, self._rows = SilhouetteCache(), -1
        self._translucent = np.empty((spans + 2) * LANES, np.uint32)

    def begin(self, turning: Turning, height: int) -> Sampling:
        if self._rows < height:
            self._rows = max(height, 2 * SMALL + 2)
            self._groups = np.zeros(self._rows * STRIP // LANES + 2, GROUP)
            self._samples = np.zeros(len(self._groups) * LANES, np.uint32)
        kept = self._silhouettes.begin_frame(turning.version)
        return Sampling(turning.poses, kept, self._groups, self._samples, self._translucent)


@inline
def start_of(group: int) -> int:
    """Where a group's samples start. `paint_span` needs one group of slack before the first."""
    return (group + 1) * LANES


@inline
def list_row(work: Sampling, count: int, row: int, wanted: Any) -> int:
    """Add a row to the `count` that are listed, unless none of it is wanted."""
    group = work.groups[np.uint64(count)]
    group.wanted, group.row = wanted, row
    return int(count + (wanted != 0))


@inline
def locate(work: Sampling, frame: Any, turn: Turn, left: int, top: int, count: int) -> int:
    """Split the listed rows into groups, ready for `gather_group`, and count those.

    The rows are counted from `left` and `top` in the turn's box. Within one of its strips, steps
    have only 16 bits of fraction, which suits vector instructions.
    """
    coarser, cut = FRACTION - 16, left % STRIP
    u_step = turn.u_across + (1 << coarser - 1) >> coarser
    v_step = turn.v_across + (1 << coarser - 1) >> coarser
    u = turn.u + top * turn.u_down + (left - cut) * turn.u_across + (cut * u_step << coarser)
    v = turn.v + top * turn.v_down + (left - cut) * turn.v_across + (cut * v_step << coarser)
    width, height, index = i64(frame["width"]), i64(frame["height"]), 0
    while index < count:
        group = work.groups[np.uint64(index)]
        wanted, row, x = group.wanted, i64(group.row), first_set_bit(group.wanted)
        group.wanted, group.x = wanted >> np.uint64(x) & np.uint64(WHOLE_GROUP), x
        count = list_row(work, count, row, wanted & ~np.uint64(WHOLE_GROUP) << np.uint64(x))
        own_u = (u + row * turn.u_down >> coarser) + x * u_step
        own_v = (v + row * turn.v_down >> coarser) + x * v_step
        locate_group(work.samples, start_of(index), own_u, own_v, u_step, v_step, width, height)
        index += 1
    return count


@subroutine
def trace(work: Sampling, pixels: Pixels, frame: Any, turn: Turn, key: int) -> int:
    """Keep a turned frame's silhouette if the cache takes it. Gives where it starts, or -1."""
    masks, bands = work.silhouettes.masks, bands_of(turn, frame)
    start = add(work.silhouettes, key, mask_count(turn))
    for column in range(0, turn.width if start >= 0 else 0, STRIP):
        (shown, solid), rows = masks_of(turn, start, column), 0
        for row in range(turn.height):
            masks[shown + row] = masks[solid + row] = 0
            rows = list_row(work, rows, row, row_mask(bands, row, column))
        for index in range(locate(work, frame, turn, column, 0, rows)):
            gather_group(work.samples, start_of(index), pixels, i64(frame["pixels"]))
            group, bits = work.groups[index], alpha_bits(work.samples, start_of(index))
            row, x = i64(group.row), np.uint64(group.x)
            masks[shown + row] |= (bits & group.wanted) << x
            masks[solid + row] |= (bits >> np.uint64(LANES) & group.wanted) << x
    return start
