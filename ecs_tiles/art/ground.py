"""The layers below units, kept painted in a buffer a little larger than the view.

The buffer wraps round, so scrolling moves nothing in it. It is divided into blocks, each with a
checksum of the stamps that touch it. A block is painted again when its checksum changes, whether
by scrolling, by animation or by a change to the map.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.art.compositor import Compositor
from ecs_tiles.art.layers import Area
from ecs_tiles.art.spans import Pixels
from ecs_tiles.kernel import kernel, step

BLOCK = 32
BLACK = 0xFF00_0000

Backdrop = tuple[int, int, int, int]
"""The map's width and height in pixels, then the colours within it and beyond it."""

_MIXER = np.uint64(0x9E37_79B9_7F4A_7C15)


class Ground:
    """The ground for a view of one size, with one backdrop."""

    def __init__(self, compositor: Compositor, shape: tuple[int, ...], backdrop: Backdrop) -> None:
        self.compositor, self.shape, self.backdrop = compositor, shape, backdrop
        rows, cols = (-(-side // BLOCK) + 1 for side in shape)
        self._buffer = np.zeros((rows * BLOCK, cols * BLOCK), np.uint32)
        self._scratch = np.zeros(self._buffer.size, np.uint32)
        self._held, self._wanted = np.zeros((2, rows, cols), np.uint64)
        self._stale = np.zeros((rows, cols), np.bool_)

    def area(self, left: int, top: int) -> Area:
        """The whole blocks that are kept for a view with this corner."""
        height, width = self._buffer.shape
        return left - left % BLOCK, top - top % BLOCK, width, height

    def update(self, area: Area, stamps: NDArray[Any]) -> None:
        """Make the buffer show `stamps`, which are placed from the area's corner. It moves them."""
        frames, corner = self.compositor.atlas.arrays.frames, area[:2]
        patch = _find_stale(stamps, frames, corner, self._wanted, self._held, self._stale)
        first_row, end_row, first_col, end_col = patch
        if first_row >= end_row:
            return
        # Stamps spill over into blocks that are fine as they are, so they are painted elsewhere.
        height, width = (end_row - first_row) * BLOCK, (end_col - first_col) * BLOCK
        scratch = self._scratch[: height * width].reshape(height, width)
        order = np.empty(len(stamps), np.int32)
        count = _prepare(stamps, frames, corner, self._stale, patch, self.backdrop, scratch, order)
        self.compositor.paint(scratch, stamps, order[:count])
        _keep(scratch, corner, self._stale, patch, self._buffer)

    def show(self, canvas: Pixels, left: int, top: int) -> None:
        _show(self._buffer, left, top, canvas)


@kernel
def _find_stale(
    stamps: NDArray[Any],
    frames: NDArray[Any],
    corner: tuple[int, int],
    wanted: NDArray[np.uint64],
    held: NDArray[np.uint64],
    stale: NDArray[np.bool_],
) -> tuple[int, int, int, int]:
    """Mark the blocks whose checksums have changed, and return the rows and columns round them."""
    (left, top), (rows, cols) = corner, stale.shape
    for row in range(rows):
        for col in range(cols):
            wanted[row, col] = _mix(_mix(_MIXER, top + row * BLOCK), left + col * BLOCK)
    for stamp in stamps:
        look = int(stamp["frame"]) << 32 | int(stamp["opacity"]) << 24 | int(stamp["tint"])
        place = (top + int(stamp["top"])) * 2**31 + left + int(stamp["left"])
        first_row, end_row, first_col, end_col = _blocks(stamp, frames, stale)
        for row in range(first_row, end_row):
            for col in range(first_col, end_col):
                wanted[row, col] = _mix(_mix(wanted[row, col], look), place)

    first_row, end_row, first_col, end_col = rows, 0, cols, 0
    for row in range(rows):
        held_row = (top // BLOCK + row) % rows
        for col in range(cols):
            held_col = (left // BLOCK + col) % cols
            stale[row, col] = held[held_row, held_col] != wanted[row, col]
            if stale[row, col]:
                held[held_row, held_col] = wanted[row, col]
                first_row, end_row = min(first_row, row), row + 1
                first_col, end_col = min(first_col, col), max(end_col, col + 1)
    return first_row, end_row, first_col, end_col


@kernel
def _prepare(
    stamps: NDArray[Any],
    frames: NDArray[Any],
    corner: tuple[int, int],
    stale: NDArray[np.bool_],
    patch: tuple[int, int, int, int],
    backdrop: Backdrop,
    scratch: Pixels,
    order: NDArray[np.int32],
) -> int:
    """Lay the backdrop in the stale blocks, and put in `order` the stamps that touch them."""
    map_width, map_height, within, beyond = backdrop
    left, top = patch[2] * BLOCK, patch[0] * BLOCK
    for y in range(len(scratch)):
        on_map = 0 <= corner[1] + top + y < map_height
        for x in range(0, scratch.shape[1], BLOCK):
            if stale[(top + y) // BLOCK, (left + x) // BLOCK]:
                world_x = corner[0] + left + x
                inside = map_width - world_x if on_map and world_x >= 0 else 0
                for across in range(BLOCK):
                    scratch[y, np.uint64(x + across)] = within if across < inside else beyond

    count = 0
    for index, stamp in enumerate(stamps):
        first_row, end_row, first_col, end_col = _blocks(stamp, frames, stale)
        needed = False
        for row in range(first_row, end_row):
            for col in range(first_col, end_col):
                needed |= stale[row, col]
        if needed:
            stamp["left"], stamp["top"] = stamp["left"] - left, stamp["top"] - top
            order[count] = index
            count += 1
    return count


@kernel
def _keep(
    scratch: Pixels,
    corner: tuple[int, int],
    stale: NDArray[np.bool_],
    patch: tuple[int, int, int, int],
    buffer: Pixels,
) -> None:
    """Copy the stale blocks into the buffer."""
    first_row, end_row, first_col, end_col = patch
    for row in range(first_row, end_row):
        for col in range(first_col, end_col):
            if stale[row, col]:
                x = (corner[0] + col * BLOCK) % buffer.shape[1]
                y = (corner[1] + row * BLOCK) % buffer.shape[0]
                for down in range(BLOCK):
                    source = scratch[(row - first_row) * BLOCK + down]
                    _copy(source, (col - first_col) * BLOCK, buffer[y + down], x, BLOCK)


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
def _blocks(stamp: Any, frames: NDArray[Any], grid: NDArray[Any]) -> tuple[int, int, int, int]:
    """The rows and columns of the blocks that a stamp touches."""
    frame = frames[np.uint64(stamp["frame"])]
    left, top = int(stamp["left"]) + int(frame["left"]), int(stamp["top"]) + int(frame["top"])
    end_row = min((top + int(frame["height"]) + BLOCK - 1) // BLOCK, grid.shape[0])
    end_col = min((left + int(frame["width"]) + BLOCK - 1) // BLOCK, grid.shape[1])
    return max(top, 0) // BLOCK, end_row, max(left, 0) // BLOCK, end_col


@step
def _mix(checksum: Any, number: int) -> Any:
    # The ufunc wraps round in silence, where `*` would warn when the compiler is switched off.
    product = np.multiply(checksum ^ np.uint64(np.int64(number)), _MIXER)
    return product ^ product >> np.uint64(29)
