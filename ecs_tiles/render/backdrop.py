"""The layers below units, kept painted in square blocks.

Each block in view has a checksum of what it should show, which is its key in a store of recent
blocks. Only a block that is not there is painted, after scrolling, animation or a change to the
map. Most blocks are alike, so the few that a frame is copied from stay in the processor's cache.
"""

from typing import Annotated, Any

import numpy as np

from ecs_tiles.jit.intrinsics import i64, prefetch
from ecs_tiles.jit.kernel import inline, kernel
from ecs_tiles.jit.pixels import copy_pixels
from ecs_tiles.jit.threads import in_bands
from ecs_tiles.jit.types import (
    ArrayOf,
    Pixels,
    Pixels2D,
    Records,
    record,
)
from ecs_tiles.render.atlas import Atlas, Frames
from ecs_tiles.render.draw_commands import DrawCommands, color_of
from ecs_tiles.render.spans import paint_span

PIXELS_COPIED = 48
"""Copying this many pixels takes about as long as moving a unit."""
BLOCK = 32
"""A block's side, in pixels."""

Area = tuple[int, int, int, int]
"""Left, top, width and height, in world pixels."""

Backdrop = tuple[int, int, int, int]
"""The map's width and height in pixels, then the colours within it and beyond it."""

_BLOCK = record(
    ("checksum", np.uint64),
    ("start", np.int64),  # Where its pixels are in the store.
    ("new", np.bool_),  # Whether they have yet to be painted.
)
_SLOT = record(("checksum", np.uint64), ("used", np.int64))
_Blocks = Annotated[Records, ArrayOf(_BLOCK, 2)]
_Slots = Annotated[Records, ArrayOf(_SLOT)]
_SLOT_PIXELS = BLOCK * (BLOCK + 1)
"""One row is padding, so that the same row of every block doesn't map to one CPU cache set."""

_MIXER = np.uint64(0x9E37_79B9_7F4A_7C15)
_PROBES = 8


def blocks_under(left: int, top: int, width: int, height: int) -> Area:
    """The whole blocks that a view needs. Their number does not depend on where it is."""
    across, down = (width + 2 * BLOCK - 2) & -BLOCK, (height + 2 * BLOCK - 2) & -BLOCK
    return left & -BLOCK, top & -BLOCK, across, down


class PaintedGround:
    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self._blocks, self._slots = np.zeros((0, 0), _BLOCK), np.zeros(0, _SLOT)
        self._store = np.zeros(0, np.uint32)
        self.updates = 0
        """Painters that share it can tell by this whether another has used it."""

    def update(self, area: Area, backdrop: Backdrop, commands: DrawCommands) -> None:
        """Make the blocks of an area show `commands`, which are placed from its corner."""
        left, top, width, height = area
        if self._blocks.shape != (shape := (height // BLOCK, width // BLOCK)):
            self._blocks = np.zeros(shape, _BLOCK)
        if len(self._slots) < (count := self._blocks.size) + min(count, 2048):
            self._slots = np.zeros(count + min(3 * count, 4096), _SLOT)
            store = np.empty(len(self._slots) * _SLOT_PIXELS + BLOCK, np.uint32)
            self._store = store[-store.ctypes.data // 4 % BLOCK :]  # Aligned to a cache line.
        self.updates += 1
        self._blocks["checksum"] = _MIXER
        kept = self._blocks, self._slots, self._store, self.updates
        _update(*kept, (left, top), backdrop, commands, *self.atlas.arrays[:2])

    def show(self, canvas: Pixels2D, left: int, top: int, step: int) -> None:
        """Fill every `step`-th row. The last `update` must have been for this view's area."""

        def show_band(first: int, end: int) -> None:
            band, down = canvas[first * step : end * step], top % BLOCK + first * step
            _show(self._blocks, self._store, left % BLOCK, down, step, band)

        in_bands(show_band, -(-len(canvas) // step), canvas.size // PIXELS_COPIED)


@kernel
def _update(
    blocks: _Blocks,
    slots: _Slots,
    store: Pixels,
    now: int,
    corner: tuple[int, int],
    backdrop: Backdrop,
    commands: DrawCommands,
    frames: Frames,
    pixels: Pixels,
) -> None:
    rows, cols = blocks.shape
    for command in commands:
        look = i64(command["frame"]) << 32 | color_of(command)
        first_row, end_row, first_col, end_col = _touched(command, frames, blocks)
        for row in range(first_row, end_row):
            for col in range(first_col, end_col):
                top, left = i64(command["top"]) - row * BLOCK, i64(command["left"]) - col * BLOCK
                _mix(blocks[row, col], look, top * 2**31 + left)

    for row in range(rows):
        for col in range(cols):
            block = blocks[row, col]
            x, y = corner[0] + col * BLOCK, corner[1] + row * BLOCK
            across = min(max(backdrop[0] - x, 0), BLOCK) if x >= 0 else 0  # Pixels on the map.
            down = min(max(backdrop[1] - y, 0), BLOCK) if y >= 0 else 0
            _mix(block, backdrop[2] << 24 ^ backdrop[3], across << 8 | down)
            _find_slot(block, slots, now)
            for index in range(BLOCK * BLOCK if block["new"] else 0):
                on_map = (index % BLOCK < across) & (index // BLOCK < down)
                store[np.uint64(block["start"] + index)] = backdrop[2] if on_map else backdrop[3]

    for command in commands:
        first_row, end_row, first_col, end_col = _touched(command, frames, blocks)
        for row in range(first_row, end_row):
            for col in range(first_col, end_col):
                if blocks[row, col]["new"]:
                    frame, start = frames[command["frame"]], blocks[row, col]["start"]
                    _paint(store, start, col * BLOCK, row * BLOCK, command, frame, pixels)


@inline
def _touched(command: Any, frames: Frames, blocks: _Blocks) -> tuple[int, int, int, int]:
    """The blocks under a command: the first row, the row after the last, and likewise columns."""
    frame = frames[np.uint64(command["frame"])]
    left, top = i64(command["left"]) + i64(frame["left"]), i64(command["top"]) + i64(frame["top"])
    end_row = min((top + frame["height"] + BLOCK - 1) // BLOCK, blocks.shape[0])
    end_col = min((left + frame["width"] + BLOCK - 1) // BLOCK, blocks.shape[1])
    return max(top, 0) // BLOCK, end_row, max(left, 0) // BLOCK, end_col


@inline
def _mix(block: Any, first: int, second: int) -> None:
    # The ufunc wraps round in silence, where `*` would warn when the compiler is switched off.
    checksum = block["checksum"]
    for number in (first, second):
        product = np.multiply(checksum ^ np.uint64(np.int64(number)), _MIXER)
        checksum = product ^ product >> np.uint64(29)
    block["checksum"] = checksum


@inline
def _find_slot(block: Any, slots: _Slots, now: int) -> None:
    """Find a block in the store, or give it the nearby slot that has gone unused the longest."""
    at = oldest = i64(block["checksum"] >> np.uint64(33)) * len(slots) >> 31
    probes, block["new"] = 0, False
    while slots[at]["checksum"] != block["checksum"]:
        if slots[at]["used"] < slots[oldest]["used"]:
            oldest = at
        at, probes = (at + 1) % len(slots), probes + 1
        if probes >= _PROBES and slots[oldest]["used"] < now:
            at, block["new"] = oldest, True
            slots[at]["checksum"] = block["checksum"]
    block["start"], slots[at]["used"] = at * _SLOT_PIXELS, now


@inline
def _paint(
    store: Pixels, start: int, x: int, y: int, command: Any, frame: Any, pixels: Pixels
) -> None:
    """Blend a command on the block whose corner is at (x, y) of the area."""
    left = i64(command["left"]) + i64(frame["left"]) - x
    top = i64(command["top"]) + i64(frame["top"]) - y
    first, color = max(left, 0), color_of(command)
    width = min(left + i64(frame["width"]), BLOCK) - first
    chosen = np.uint64((1 << width) - 1)
    for row in range(max(top, 0), min(top + frame["height"], BLOCK)):
        source = frame["pixels"] + (row - top) * frame["width"] + first - left
        paint_span(store, start + row * BLOCK + first, pixels, source, chosen, color)


@kernel
def _show(blocks: _Blocks, store: Pixels, left: int, top: int, step: int, canvas: Pixels2D) -> None:
    """Writing the canvas strictly in order is three times as fast as writing it block by block."""
    height, width = canvas.shape
    for y in range(0, height, step):
        line, row, down = canvas[y], blocks[(top + y) // BLOCK], (top + y) % BLOCK * BLOCK
        x, skipped = 0, left
        for col in range(len(row)):
            source = row[col]["start"] + down + skipped
            if x + BLOCK <= width:  # The first copy runs past its block; the next overwrites that.
                copy_pixels(line, x, store, source, BLOCK)
            elif x < width:
                copy_pixels(line, x, store, source, width - x)
            prefetch(store, source + 2 * step * BLOCK)
            prefetch(store, source + 2 * step * BLOCK + 16)
            x, skipped = x + BLOCK - skipped, 0
