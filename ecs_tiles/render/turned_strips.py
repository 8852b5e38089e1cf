"""Painting a turned or scaled frame, for the compositor."""

from typing import Any

import numpy as np

from ecs_tiles.jit.intrinsics import i64, prefetch
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.pixels import LANES, copy_pixels
from ecs_tiles.jit.sampling import alpha_bits, gather_group
from ecs_tiles.jit.types import Ints
from ecs_tiles.render.atlas import AtlasArrays
from ecs_tiles.render.sampler import Sampling, list_row, locate, start_of, trace
from ecs_tiles.render.silhouettes import bucket_of, find, masks_of
from ecs_tiles.render.spans import PLAIN, STRIP, copy_group, copy_span, paint_span
from ecs_tiles.render.strips import (
    Canvas,
    Spans,
    Strip,
    clip,
    cover,
    hiding,
    prefetch_above,
    uncovered,
)
from ecs_tiles.render.turning import bands_of, row_mask, turn_of

PREFETCHED_MASKS = 88
"""Enough for a silhouette of 44 rows. A fixed number needs no branch."""


@inline
def most_spans(canvas: Canvas, command: Any, pose: Any) -> int:
    """How many spans a turned command can leave waiting: none if it is above or below."""
    middle, reach = i64(command["top"]) + i64(pose.height) // 2 - canvas.top, i64(pose.radius) + 1
    rows = min(middle + reach, canvas.height) - max(middle - reach, 0)
    return max(rows, 0) * (min(2 * reach, canvas.width) // LANES + 2)


@inline
def prefetch_silhouettes(work: Sampling, order: Ints, front: int) -> None:
    """The cache is too large for the processor's own, so it is fetched ahead in two steps."""
    kept, last = work.silhouettes, len(work.poses) - 1
    later, soon = min(order[max(front - 4, 0)], last), min(order[max(front - 2, 0)], last)
    prefetch(kept.entries, bucket_of(i64(work.poses[np.uint64(later)].key)))
    entry = find(kept, i64(work.poses[np.uint64(soon)].key))
    for mask in range(0, PREFETCHED_MASKS, 8):  # Eight fill a cache line.
        prefetch(kept.masks, entry.start + min(mask, entry.count))


@inline
def paint_turned(
    canvas: Canvas,
    atlas: AtlasArrays,
    work: Sampling,
    command: Any,
    pose: Any,
    may_wait: bool,
    waiting: Spans,
    count: int,
) -> int:
    """Write the uncovered pixels that are opaque, and add the others to the `count` that wait."""
    frame, masks, key = atlas.frames[command["frame"]], work.silhouettes.masks, i64(pose.key)
    turn, known, first_pixel = turn_of(pose, frame), -1, i64(frame["pixels"])
    if key:  # `known` is where its silhouette starts in `masks`, or -1.
        entry = find(work.silhouettes, key)
        known = (
            i64(entry.start) if entry.key == key else trace(work, atlas.pixels, frame, turn, key)
        )
    left = i64(command["left"]) + turn.left
    first_column = max(-left, 0) // STRIP * STRIP
    for column in range(first_column, min(turn.width, canvas.width - left), STRIP):
        strip, rows = clip(canvas, command, turn, column), 0
        shown, solid = masks_of(turn, known + strip.cut_top, column)
        prefetch_above(canvas, strip)
        if known >= 0:
            for row in range(strip.first, strip.height, canvas.step):
                own = masks[np.uint64(shown + row)] >> strip.cut_left
                rows = list_row(work, rows, row, own & uncovered(canvas, strip, row))
        else:
            bands = bands_of(turn, frame)
            for row in range(strip.first, strip.height, canvas.step):
                own = row_mask(bands, strip.cut_top + row, column) >> strip.cut_left
                rows = list_row(work, rows, row, own & uncovered(canvas, strip, row))
        groups = locate(work, frame, turn, column + i64(strip.cut_left), strip.cut_top, rows)
        for index in range(groups):
            gather_group(work.samples, start_of(index), atlas.pixels, first_pixel)
            target = _target_of(canvas, strip, work.groups[np.uint64(index)])
            prefetch(canvas.pixels, target)
            prefetch(canvas.pixels, target + LANES - 1)
        has_slack = strip.target + strip.height * canvas.width + LANES <= len(canvas.pixels)
        if known >= 0 and may_wait and strip.color == PLAIN and has_slack:
            count = _copy_groups(canvas, work, strip, groups, solid, waiting, count)
        else:
            count = _paint_groups(canvas, work, strip, groups, may_wait, waiting, count)
    return count


@inline
def _paint_groups(
    canvas: Canvas,
    work: Sampling,
    strip: Strip,
    groups: int,
    may_wait: bool,
    waiting: Spans,
    count: int,
) -> int:
    for index in range(groups):
        group, source = work.groups[np.uint64(index)], start_of(index)
        target, bits = _target_of(canvas, strip, group), alpha_bits(work.samples, source)
        shown = bits & group.wanted
        if may_wait:
            solid = bits >> np.uint64(LANES) & shown & hiding(strip)
            copy_span(canvas.pixels, target, work.samples, source, solid, strip.color)
            count = _finish(canvas, work, strip, index, shown, solid, waiting, count)
        else:
            paint_span(canvas.pixels, target, work.samples, source, shown, strip.color)
    return count


@inline
def _copy_groups(
    canvas: Canvas,
    work: Sampling,
    strip: Strip,
    groups: int,
    masks: int,
    waiting: Spans,
    count: int,
) -> int:
    """`_paint_groups` in the usual case, where the opaque pixels are known from `masks` on."""
    for index in range(groups):
        group = work.groups[np.uint64(index)]
        opaque = work.silhouettes.masks[np.uint64(masks + group.row)] >> strip.cut_left
        shown, target = group.wanted, _target_of(canvas, strip, group)
        solid = opaque >> np.uint64(group.x) & shown
        copy_group(canvas.pixels, target, work.samples, start_of(index), solid, PLAIN)
        count = _finish(canvas, work, strip, index, shown, solid, waiting, count)
    return count


@inline
def _finish(
    canvas: Canvas,
    work: Sampling,
    strip: Strip,
    index: int,
    shown: Any,
    solid: Any,
    waiting: Spans,
    count: int,
) -> int:
    """Cover a group's opaque pixels, and have any others wait."""
    group, span = work.groups[np.uint64(index)], waiting[np.uint64(count)]
    target = _target_of(canvas, strip, group)
    cover(canvas, strip, i64(group.row), solid << np.uint64(group.x))
    copy_pixels(work.translucent, start_of(count), work.samples, start_of(index), LANES)
    span["chosen"], span["color"] = shown ^ solid, strip.color
    span["target"], span["source"] = target, -start_of(count)
    return int(count + (shown != solid))


@inline
def _target_of(canvas: Canvas, strip: Strip, group: Any) -> int:
    return strip.target + i64(group.row) * canvas.width + i64(group.x)
