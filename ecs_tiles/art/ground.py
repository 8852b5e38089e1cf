"""The layers below units, kept painted in a buffer a little larger than the view.

The buffer wraps round, so scrolling moves nothing in it. It is divided into blocks, each with a
checksum of what it should show. When that changes, whether by scrolling, by animation or by a
change to the map, the block is fetched from a store of recent ones. Only a new one is painted.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.art.compositor import Compositor
from ecs_tiles.art.layers import Area
from ecs_tiles.art.spans import Pixels
from ecs_tiles.kernel import kernel, step

BLOCK = 32
"""A block's side, in pixels."""

Backdrop = tuple[int, int, int, int]
"""The map's width and height in pixels, then the colours within it and beyond it."""

_Patch = tuple[int, int, int, int]
"""Blocks: the first row, the row after the last, and likewise columns."""

_PLAN_FIELDS = [
    ("checksum", np.uint64),
    ("slot", np.int32),  # Where in the store to fetch it from, or -1 if the buffer has it.
    ("new", np.bool_),  # Whether it must first be painted and put there.
]
_PLAN = np.dtype((np.record, np.dtype(_PLAN_FIELDS, align=True)))
_SLOT = np.dtype((np.record, np.dtype([("checksum", np.uint64), ("used", np.int64)], align=True)))

_MIXER = np.uint64(0x9E37_79B9_7F4A_7C15)
_PROBES = 8


class Ground:
    """The ground for views of about one size."""

    def __init__(self, compositor: Compositor, shape: tuple[int, ...]) -> None:
        self.compositor = compositor
        # Some room to spare, so that a smooth zoom doesn't need a new buffer for each frame.
        rows, cols = (-(-(side + BLOCK) // (4 * BLOCK)) * 4 for side in shape)
        self._buffer = np.ones((rows * BLOCK, cols * BLOCK), np.uint32)
        self._held = np.zeros((rows, cols), np.uint64)
        self._plan = np.zeros((rows, cols), _PLAN)
        self._scratch = np.empty(self._buffer.size, np.uint32)
        self._slots = np.zeros(rows * cols + min(3 * rows * cols, 4096), _SLOT)
        self._store = np.ones((len(self._slots), BLOCK, BLOCK), np.uint32)
        self._updates = 0

    def suits(self, shape: tuple[int, ...]) -> bool:
        spare_y, spare_x = len(self._buffer) - shape[0], self._buffer.shape[1] - shape[1]
        return BLOCK <= spare_y <= 12 * BLOCK and BLOCK <= spare_x <= 12 * BLOCK

    def area(self, left: int, top: int) -> Area:
        """The whole blocks that are kept for a view with this corner."""
        height, width = self._buffer.shape
        return left - left % BLOCK, top - top % BLOCK, width, height

    def update(self, area: Area, backdrop: Backdrop, stamps: NDArray[Any]) -> None:
        """Make the buffer show `stamps`, which are placed from the area's corner. It moves them."""
        frames, corner, plan = self.compositor.atlas.arrays.frames, area[:2], self._plan
        self._updates += 1
        patch = _plan(
            plan, corner, backdrop, stamps, frames, self._held, self._slots, self._updates
        )
        # Stamps spill over into other blocks, so new ones are painted apart from the buffer.
        height, width = (patch[1] - patch[0]) * BLOCK, (patch[3] - patch[2]) * BLOCK
        scratch = self._scratch[: height * width].reshape(height, width)
        if scratch.size:
            order = np.empty(len(stamps), np.int32)
            count = _prepare(plan, corner, backdrop, stamps, frames, patch, scratch, order)
            self.compositor.paint(scratch, stamps, order[:count])
        _fetch(plan, corner, patch, scratch, self._store, self._buffer)

    def show(self, canvas: Pixels, left: int, top: int) -> None:
        _show(self._buffer, left, top, canvas)


@kernel
def _plan(
    plan: NDArray[Any],
    corner: tuple[int, int],
    backdrop: Backdrop,
    stamps: NDArray[Any],
    frames: NDArray[Any],
    held: NDArray[np.uint64],
    slots: NDArray[Any],
    now: int,
) -> _Patch:
    """Decide where each block comes from, and return the patch round the new ones."""
    rows, cols = plan.shape
    colors = _mix(_mix(_MIXER, backdrop[2]), backdrop[3])
    for row in range(rows):
        for col in range(cols):
            across, down = _on_map(corner, backdrop, row, col)
            plan[row, col]["checksum"] = _mix(colors, across << 8 | down)
    for stamp in stamps:
        look = int(stamp["frame"]) << 32 | int(stamp["opacity"]) << 24 | int(stamp["tint"])
        first_row, end_row, first_col, end_col = _touched(stamp, frames, plan)
        for row in range(first_row, end_row):
            for col in range(first_col, end_col):
                place = (int(stamp["top"]) - row * BLOCK) * 2**31 + int(stamp["left"]) - col * BLOCK
                plan[row, col]["checksum"] = _mix(_mix(plan[row, col]["checksum"], look), place)

    first_row, end_row, first_col, end_col = rows, 0, cols, 0
    for row in range(rows):
        for col in range(cols):
            block = plan[row, col]
            at = (corner[1] // BLOCK + row) % rows, (corner[0] // BLOCK + col) % cols
            block["slot"], block["new"] = -1, False
            if held[at] != block["checksum"]:
                held[at] = block["checksum"]
                _find_slot(block, slots, now)
            if block["new"]:
                first_row, end_row = min(first_row, row), row + 1
                first_col, end_col = min(first_col, col), max(end_col, col + 1)
    return min(first_row, end_row), end_row, min(first_col, end_col), end_col


@step
def _find_slot(block: Any, slots: NDArray[Any], now: int) -> None:
    """Find a block in the store, or give it the nearby slot that has gone unused the longest."""
    at = oldest = int(np.int64(block["checksum"] >> np.uint64(1))) % len(slots)
    probes = 0
    while slots[at]["checksum"] != block["checksum"]:
        if slots[at]["used"] < slots[oldest]["used"]:
            oldest = at
        at, probes = (at + 1) % len(slots), probes + 1
        if probes >= _PROBES and slots[oldest]["used"] < now:
            at, block["new"] = oldest, True
            slots[at]["checksum"] = block["checksum"]
    block["slot"], slots[at]["used"] = at, now


@kernel
def _prepare(
    plan: NDArray[Any],
    corner: tuple[int, int],
    backdrop: Backdrop,
    stamps: NDArray[Any],
    frames: NDArray[Any],
    patch: _Patch,
    scratch: Pixels,
    order: NDArray[np.int32],
) -> int:
    """Lay the backdrop in the new blocks, and put in `order` the stamps that touch them."""
    left, top = patch[2] * BLOCK, patch[0] * BLOCK
    for row in range(patch[0], patch[1]):
        for col in range(patch[2], patch[3]):
            if plan[row, col]["new"]:
                across, down = _on_map(corner, backdrop, row, col)
                for y in range(BLOCK):
                    line, start = scratch[row * BLOCK - top + y], col * BLOCK - left
                    for x in range(BLOCK):
                        line[np.uint64(start + x)] = backdrop[2]
                    for x in range(across if y < down else 0, BLOCK):
                        line[np.uint64(start + x)] = backdrop[3]

    count = 0
    for index in range(len(stamps)):
        stamp, needed = stamps[index], False
        first_row, end_row, first_col, end_col = _touched(stamp, frames, plan)
        for row in range(first_row, end_row):
            for col in range(first_col, end_col):
                needed |= plan[row, col]["new"]
        if needed:
            stamp["left"], stamp["top"] = stamp["left"] - left, stamp["top"] - top
            order[count] = index
            count += 1
    return count


@kernel
def _fetch(
    plan: NDArray[Any],
    corner: tuple[int, int],
    patch: _Patch,
    scratch: Pixels,
    store: Pixels,
    buffer: Pixels,
) -> None:
    """Put the new blocks in the store, and the changed ones in the buffer."""
    for row in range(plan.shape[0]):
        top = (corner[1] + row * BLOCK) % buffer.shape[0]
        for col in range(plan.shape[1]):
            block, left = plan[row, col], (corner[0] + col * BLOCK) % buffer.shape[1]
            for y in range(BLOCK if block["slot"] >= 0 else 0):
                stored = store[block["slot"], y]
                if block["new"]:
                    painted = scratch[(row - patch[0]) * BLOCK + y]
                    _copy(painted, (col - patch[2]) * BLOCK, stored, 0, BLOCK)
                _copy(stored, 0, buffer[top + y], left, BLOCK)


@kernel
def _show(buffer: Pixels, left: int, top: int, canvas: Pixels) -> None:
    x, width = left % buffer.shape[1], canvas.shape[1]
    before_wrap = min(buffer.shape[1] - x, width)
    for y in range(len(canvas)):
        source = buffer[(top + y) % len(buffer)]
        _copy(source, x, canvas[y], 0, before_wrap)
        _copy(source, 0, canvas[y], before_wrap, width - before_wrap)


@step
def _copy(source: Pixels, start: int, target: Pixels, to: int, count: int) -> None:
    for x in range(count):
        target[np.uint64(to + x)] = source[np.uint64(start + x)]


@step
def _on_map(corner: tuple[int, int], backdrop: Backdrop, row: int, col: int) -> tuple[int, int]:
    """How many of a block's columns and rows of pixels lie on the map."""
    x, y = corner[0] + col * BLOCK, corner[1] + row * BLOCK
    if x < 0 or y < 0:
        return 0, 0
    return min(max(backdrop[0] - x, 0), BLOCK), min(max(backdrop[1] - y, 0), BLOCK)


@step
def _touched(stamp: Any, frames: NDArray[Any], plan: NDArray[Any]) -> _Patch:
    frame = frames[np.uint64(stamp["frame"])]
    left, top = int(stamp["left"]) + int(frame["left"]), int(stamp["top"]) + int(frame["top"])
    end_row = min((top + int(frame["height"]) + BLOCK - 1) // BLOCK, plan.shape[0])
    end_col = min((left + int(frame["width"]) + BLOCK - 1) // BLOCK, plan.shape[1])
    return max(top, 0) // BLOCK, end_row, max(left, 0) // BLOCK, end_col


@step
def _mix(checksum: Any, number: int) -> Any:
    # The ufunc wraps round in silence, where `*` would warn when the compiler is switched off.
    product = np.multiply(checksum ^ np.uint64(np.int64(number)), _MIXER)
    return product ^ product >> np.uint64(29)
