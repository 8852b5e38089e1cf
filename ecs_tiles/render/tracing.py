"""Working out the silhouette of a turned frame, by sampling it."""

from typing import Any

import numpy as np

from ecs_tiles.jit.intrinsics import i64
from ecs_tiles.jit.kernel import inline, subroutine
from ecs_tiles.jit.sampling import SIDE, alpha_masks
from ecs_tiles.jit.types import Pixels
from ecs_tiles.render.routes import sample_alphas
from ecs_tiles.render.sampler import Sampling, list_row, list_spots, mapping_of
from ecs_tiles.render.silhouettes import MASKS_USED, PATCHES_USED, admits, find, keep
from ecs_tiles.render.spans import PLAIN
from ecs_tiles.render.strips import Canvas, clip, uncovered
from ecs_tiles.render.turning import FRACTION, Band, Turn, bands_of, row_mask, turn_of


@subroutine
def silhouette_of(
    canvas: Canvas, pixels: Pixels, work: Sampling, command: Any, frame: Any, pose: Any
) -> int:
    """The first of a turned command's patches, or -1 if it has none.

    If the cache does not take them, they have only the pixels that are on the canvas and not
    covered, and last until the next call.
    """
    kept, key = work.silhouettes, i64(pose.key)
    entry = kept.entries[find(kept, key)]
    if key and entry.key == key:
        return i64(entry.patch)
    if not frame["width"]:
        return -1
    turn, is_whole = turn_of(pose, frame), key != 0 and admits(kept)
    first, masks = i64(kept.counts[PATCHES_USED]), i64(kept.counts[MASKS_USED])
    x, y = i64(command["left"]) + turn.left, i64(command["top"]) + turn.top - canvas.top
    left, top, right, bottom, end = i64(0), i64(0), turn.width, turn.height, first
    if not is_whole:
        left, top = max(-x, 0) // SIDE * SIDE, max(-y, 0) // SIDE * SIDE
        right, bottom = min(right, canvas.width - x), min(bottom, canvas.height - y)
    bands = bands_of(turn, frame)
    for down in range(top, bottom, SIDE):
        for across in range(left, right, SIDE):
            patch = kept.patches[end]
            _place(patch, turn, across, down, min(bottom - down, SIDE))
            count = _list_wanted(canvas, work, command, patch, is_whole)
            inside = _list_inside(work, bands, across, down, count)
            groups, by = list_spots(work, work.more_rows, inside), mapping_of(patch, frame, 0, SIDE)
            sample_alphas(work.alphas, pixels, work, groups, by, PLAIN)
            if _read_masks(work, patch, count, masks):
                end, masks = end + 1, masks + 2 * i64(patch.height)
    if end == first:
        return -1
    kept.patches[end - 1].is_last = True
    if is_whole:
        keep(kept, key, end, masks)
    return first


@inline
def _place(patch: Any, turn: Turn, across: int, down: int, height: int) -> None:
    """Make a patch of a turn's box. Its coarser steps are true at its middle."""
    patch.left, patch.top = turn.left + across, turn.top + down
    patch.width, patch.height, patch.is_last = SIDE, height, False
    patch.u_across, patch.u_down = _coarse(turn.u_across), _coarse(turn.u_down)
    patch.v_across, patch.v_down = _coarse(turn.v_across), _coarse(turn.v_down)
    half = SIDE // 2
    u = _coarse(turn.u + (across + half) * turn.u_across + (down + half) * turn.u_down)
    v = _coarse(turn.v + (across + half) * turn.v_across + (down + half) * turn.v_down)
    patch.u = _wrapped(u - half * (i64(patch.u_across) + i64(patch.u_down)))
    patch.v = _wrapped(v - half * (i64(patch.v_across) + i64(patch.v_down)))


@inline
def _coarse(number: int) -> int:
    """Rounded to 16 bits of fraction, which suits vector instructions."""
    return number + (1 << FRACTION - 17) >> FRACTION - 16


@inline
def _wrapped(number: int) -> int:
    """As 32 bits. A corner of a patch may lie far outside a frame, but its pixels do not."""
    return (number + 2**31 & 2**32 - 1) - 2**31


@inline
def _list_wanted(canvas: Canvas, work: Sampling, command: Any, patch: Any, is_whole: bool) -> int:
    """List in `rows` every pixel of a patch, or only those that are not covered."""
    count = i64(0)
    if is_whole:
        for y in range(patch.height):
            count = list_row(work.rows, count, y * SIDE, ~np.uint64(0))
        return count
    strip = clip(canvas, command, patch, 0)
    for y in range(strip.first, strip.height, canvas.step):
        wanted = uncovered(canvas, strip, y) << strip.cut_left
        count = list_row(work.rows, count, (strip.cut_top + y) * SIDE, wanted)
    return count


@inline
def _list_inside(work: Sampling, bands: tuple[Band, Band], left: int, top: int, count: int) -> int:
    """Cut `rows` down to what lies within the frame, and copy them to `more_rows`."""
    inside = i64(0)
    for index in range(count):
        row = work.rows[np.uint64(index)]
        row.chosen &= row_mask(bands, top + i64(row.spot) // SIDE, left)
        inside = list_row(work.more_rows, inside, row.spot, row.chosen)
    return inside


@inline
def _read_masks(work: Sampling, patch: Any, count: int, start: int) -> bool:
    """Take `rows` from `alphas`, without blank ones at top and bottom. False if all are blank."""
    masks, top, bottom = work.silhouettes.masks, i64(SIDE), i64(0)
    for index in range(count):
        row, other = work.rows[np.uint64(index)], work.more_rows[np.uint64(index)]
        (shown, solid), y = alpha_masks(work.alphas, row.spot), i64(row.spot) // SIDE
        row.chosen, other.chosen = shown & row.chosen, solid & row.chosen
        if row.chosen:
            top, bottom = min(top, y), y + 1
    height = bottom - top
    for index in range(start, start + 2 * height):
        masks[np.uint64(index)] = 0
    for index in range(count):
        row = work.rows[np.uint64(index)]
        if row.chosen:
            place = start + i64(row.spot) // SIDE - top
            masks[np.uint64(place)] = row.chosen
            masks[np.uint64(place + height)] = work.more_rows[np.uint64(index)].chosen
    patch.top, patch.height, patch.masks = patch.top + top, height, start
    patch.u = _wrapped(i64(patch.u) + top * i64(patch.u_down))
    patch.v = _wrapped(i64(patch.v) + top * i64(patch.v_down))
    return height > 0
