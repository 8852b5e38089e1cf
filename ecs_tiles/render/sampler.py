"""Finding where in a plain frame the chosen pixels of a turned one are.

In a crowd only a few pixels of each row show. So they are first packed into one list, which is then
worked through in full groups, with no branch that depends on a pixel.
"""

from functools import partial
from typing import Annotated, Any, NamedTuple

import numpy as np

from ecs_tiles.jit.intrinsics import i64
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.pixels import LANES, copy_pixels, first_set_bit
from ecs_tiles.jit.sampling import ROUTE, SIDE, Mapping, Spots
from ecs_tiles.jit.types import ArrayOf, Bytes, Ints, Pixels, Records, record
from ecs_tiles.render.silhouettes import SilhouetteCache, Silhouettes
from ecs_tiles.render.turning import Poses, Turning

ROW = record(("chosen", np.uint64), ("spot", np.int64))
"""Some pixels of a patch's row. Bit 0 stands for the `spot`."""
Rows = Annotated[Records, ArrayOf(ROW)]
RUN = 16
"""The most spots that are listed in one step."""
LAG = 4
"""A route is followed so many groups after it is written, so that the two kinds of work overlap."""
AHEAD = 2
"""A silhouette is looked up so many commands early. This and `LAG` are powers of two."""


class Sampling(NamedTuple):
    poses: Poses
    silhouettes: Silhouettes
    found: Ints
    """A ring of the entries at which the next commands' silhouettes probably are."""
    rows: Rows
    more_rows: Rows
    spots: Spots
    every_spot: Spots
    """0, 1, 2 and so on, so that a run of spots can be copied from here."""
    alphas: Bytes
    """By spot, for tracing."""
    routes: Pixels
    """A ring of those that are followed before their patch is done."""
    lagging_routes: Pixels
    lagged: Ints
    """A ring of those that are only copied, and how many have gone into it."""
    waiting_routes: Pixels
    """One for each waiting span."""


class Sampler:
    """One compositor's working memory for turned frames."""

    def __init__(self, spans: int) -> None:
        area, self._silhouettes = SIDE * SIDE, SilhouetteCache()
        self._sampling = partial(
            Sampling,
            found=np.zeros(AHEAD, np.int64),
            rows=np.zeros(area // 2 + 1, ROW),
            more_rows=np.zeros(area // 2 + 1, ROW),
            spots=np.zeros(area + RUN, np.uint16),
            every_spot=np.arange(area + RUN, dtype=np.uint16),
            alphas=np.zeros(area, np.uint8),
            routes=np.zeros(LAG * ROUTE, np.uint32),
            lagging_routes=np.zeros(LAG * ROUTE, np.uint32),
            lagged=np.zeros(1, np.int64),
            waiting_routes=np.empty(spans * ROUTE, np.uint32),
        )

    def begin(self, turning: Turning, width: int, height: int) -> Sampling:
        kept = self._silhouettes.begin_frame(turning.version, width, height)
        return self._sampling(turning.poses, kept)


@inline
def list_row(rows: Rows, count: int, spot: int, chosen: Any) -> int:
    """Add a row to the `count` that are listed, unless none of it is chosen."""
    row = rows[np.uint64(count)]
    row.chosen, row.spot = chosen, spot
    return int(count + (chosen != 0))


@inline
def list_spots(work: Sampling, rows: Rows, count: int) -> int:
    """List some rows' pixels in `spots`, and count the groups. The last spot fills them up."""
    index = total = last = i64(0)
    while index < count:  # Each step takes one run of a row, and puts the rest at the end.
        row = rows[np.uint64(index)]
        gap = first_set_bit(row.chosen)
        spot, chosen = row.spot + gap, row.chosen >> np.uint64(gap)
        length = first_set_bit(~chosen | np.uint64(1 << RUN))
        copy_pixels(work.spots, total, work.every_spot, spot, RUN)
        count = list_row(rows, count, spot + length, chosen >> np.uint64(length))
        index, total, last = index + 1, total + length, spot + length - 1
    for lane in range(LANES):
        work.spots[np.uint64(total + lane)] = last
    return (total + LANES - 1) // LANES


@inline
def mapping_of(patch: Any, frame: Any, target: int, pitch: int) -> Mapping:
    u = i64(patch.u), i64(patch.u_across), i64(patch.u_down)
    v = i64(patch.v), i64(patch.v_across), i64(patch.v_down)
    picture = i64(frame["pixels"]), i64(frame["width"]), i64(frame["height"])
    return Mapping(*(u + v + picture + (target, pitch)))
