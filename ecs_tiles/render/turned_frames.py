"""Painting a turned or scaled frame, for the compositor."""

from typing import Any

import numpy as np

from ecs_tiles.jit.intrinsics import i64, prefetch, prefetch_far
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.pixels import LANES
from ecs_tiles.jit.sampling import SIDE
from ecs_tiles.jit.types import Ints
from ecs_tiles.render.atlas import AtlasArrays
from ecs_tiles.render.routes import copy_spots, defer_spots, paint_spots
from ecs_tiles.render.sampler import AHEAD, Sampling, list_row, list_spots, mapping_of
from ecs_tiles.render.silhouettes import WAYS, bucket_of, find
from ecs_tiles.render.strips import (
    Canvas,
    Spans,
    Strip,
    clip,
    cover,
    hiding,
    prefetch_above,
    uncovered,
    uncut,
)
from ecs_tiles.render.tracing import silhouette_of

LINE = 8
"""The masks in one line of the processor's cache."""


@inline
def most_spans(canvas: Canvas, command: Any, pose: Any) -> int:
    """How many spans a turned command can leave waiting: none if it is above or below."""
    middle, reach = i64(command["top"]) + i64(pose.height) // 2 - canvas.top, i64(pose.radius) + 1
    rows = min(middle + reach, canvas.height) - max(middle - reach, 0)
    return max(rows, 0) * (min(2 * reach, canvas.width) // LANES + 2)


@inline
def look_ahead(work: Sampling, order: Ints, front: int) -> int:
    """Start fetching later commands' silhouettes, and give the likely entry of this one's.

    The cache is too large for the processor's own, so that takes two steps: first the bucket,
    and then what it leads to. Buckets and patches may each lie across two lines.
    """
    kept, later = work.silhouettes, _pose_at(work, order, front - 8)
    prefetch(kept.entries, bucket_of(i64(later.key)))
    prefetch(kept.entries, bucket_of(i64(later.key)) + WAYS - 1)
    soon = _pose_at(work, order, front - 1 - AHEAD)
    place = find(kept, i64(soon.key))
    entry = kept.entries[np.uint64(place)]
    prefetch_far(kept.patches, entry.patch)
    prefetch_far(kept.patches, entry.patch + 1)
    for line in range(6):
        prefetch_far(kept.masks, entry.mask + line * LINE)
    if soon.radius * 4 > 6 * LINE:  # It has two masks a row, and up to twice its radius in rows.
        for line in range(6, 12):
            prefetch_far(kept.masks, entry.mask + line * LINE)
    ring = np.uint64(front & AHEAD - 1)
    found, work.found[ring] = i64(work.found[ring]), place
    return found


@inline
def _pose_at(work: Sampling, order: Ints, index: int) -> Any:
    """The pose of a command if it has one, and otherwise some other."""
    return work.poses[np.uint64(min(order[np.uint64(max(index, 0))], len(work.poses) - 1))]


@inline
def paint_turned(
    canvas: Canvas,
    atlas: AtlasArrays,
    work: Sampling,
    command: Any,
    pose: Any,
    found: int,
    may_wait: bool,
    waiting: Spans,
    count: int,
) -> int:
    """Write the uncovered pixels that are opaque, and add the others to the `count` that wait."""
    kept, frame = work.silhouettes, atlas.frames[np.uint64(command["frame"])]
    entry = kept.entries[np.uint64(found)]
    index = i64(entry.patch)
    if not (pose.key and entry.key == pose.key):
        index = silhouette_of(canvas, atlas.pixels, work, command, frame, pose)
    while index >= 0:
        patch = kept.patches[np.uint64(index)]
        strip, index = clip(canvas, command, patch, 0), -1 if patch.is_last else index + 1
        for line in range(3):
            prefetch(kept.masks, patch.masks + patch.height + line * LINE)
        prefetch_above(canvas, strip)
        if strip.width == SIDE and canvas.step == 1:  # The usual case is compiled with constants.
            solids, others = _choose(canvas, work, patch, uncut(strip), 1, may_wait)
        else:
            solids, others = _choose(canvas, work, patch, strip, canvas.step, may_wait)

        corner = strip.target - strip.cut_top * canvas.width - i64(strip.cut_left)
        groups = list_spots(work, work.rows, solids)
        by = mapping_of(patch, frame, corner, canvas.width)
        copy_spots(canvas.pixels, atlas.pixels, work, groups, by, strip.color)
        groups = list_spots(work, work.more_rows, others)
        if may_wait:
            count = defer_spots(waiting, count, work, groups, by, strip.color)
        else:
            paint_spots(canvas.pixels, atlas.pixels, work, groups, by, strip.color)
    return count


@inline
def _choose(
    canvas: Canvas, work: Sampling, patch: Any, strip: Strip, step: int, may_wait: bool
) -> tuple[int, int]:
    """List a patch's uncovered pixels: in `rows` those that now cover, in `more_rows` the rest.

    Most rows in a crowd are hidden, so a first pass only lists the others, each under its y.
    """
    masks, count = work.silhouettes.masks, i64(0)
    shown_masks = patch.masks + strip.cut_top
    solid_masks = shown_masks + patch.height
    for y in range(strip.first, strip.height, step):
        own = masks[np.uint64(shown_masks + y)] >> strip.cut_left
        count = list_row(work.rows, count, y, own & uncovered(canvas, strip, y))
    solids = others = i64(0)
    hides = hiding(strip) if may_wait else np.uint64(0)
    for index in range(count):
        row = work.rows[np.uint64(index)]
        y, shown = row.spot, row.chosen
        solid = masks[np.uint64(solid_masks + y)] >> strip.cut_left & shown & hides
        cover(canvas, strip, y, solid)
        spot = (strip.cut_top + y) * SIDE + i64(strip.cut_left)
        solids = list_row(work.rows, solids, spot, solid)
        others = list_row(work.more_rows, others, spot, shown ^ solid)
    return solids, others
