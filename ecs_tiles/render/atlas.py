"""Every frame that can be drawn, kept in a few flat arrays for the compositor."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.jit.pixels import LANES
from ecs_tiles.jit.types import (
    ArrayOf,
    Masks,
    Pixels,
    Records,
    record,
)
from ecs_tiles.render.spans import STRIP

FRAME = record(
    ("left", np.int32),  # The box round its visible pixels, which is all that is stored.
    ("top", np.int32),
    ("width", np.int32),
    ("height", np.int32),
    ("pixels", np.int64),  # Where its pixels start, row by row.
    ("masks", np.int64),  # Where its masks start, strip by strip.
)
Frames = Annotated[Records, ArrayOf(FRAME)]


class AtlasArrays(NamedTuple):
    frames: Frames
    """A `FRAME` for each id. A free id has an empty one."""
    pixels: Pixels
    """0xAARRGGBB, not premultiplied."""
    shown: Masks
    """For each row of each strip, the pixels that show at all. Bit 0 is the leftmost."""
    solid: Masks
    """Like `shown`, for the opaque pixels."""


class Atlas:
    """Holds frames by id. The ids and the memory of released frames are reused."""

    def __init__(self) -> None:
        self.arrays = _allocate(np.zeros(256, FRAME), pixels=2**18, masks=2**14)
        self._live: set[int] = set()
        self._free: list[int] = []
        self._pixels_used, self._masks_used = LANES, 0

    def __len__(self) -> int:
        return len(self._live)

    def add(self, rgba: NDArray[np.uint8], at: tuple[int, int] = (0, 0)) -> int:
        """Store a copy of a `[y, x, 4]` picture, placed `at` in a new frame, and return its id."""
        left, top, box = _trimmed(rgba)
        pixels = box.copy()
        pixels[..., 0], pixels[..., 2] = box[..., 2], box[..., 0]
        shown, solid = _masks(box[..., 3])

        self._make_room(pixels.size // 4, len(shown))
        frame, place = self._new_id(), (at[0] + left, at[1] + top, box.shape[1], len(box))
        self._append(frame, place, pixels.view("<u4").ravel(), shown, solid)
        return frame

    def release(self, frame: int) -> None:
        """Forget a frame. A later `add` may return its id."""
        self._live.remove(frame)
        self._free.append(frame)
        self.arrays.frames[frame] = 0

    def _new_id(self) -> int:
        frame = self._free.pop() if self._free else len(self._live)
        if frame == len(frames := self.arrays.frames):
            grown = np.zeros(2 * frame, FRAME)
            grown[:frame] = frames
            self.arrays = self.arrays._replace(frames=grown)
        self._live.add(frame)
        return frame

    def _append(
        self,
        frame: int,
        box: tuple[int, ...],
        pixels: Pixels,
        shown: Masks,
        solid: Masks,
    ) -> None:
        arrays = self.arrays
        arrays.frames[frame] = *box, self._pixels_used, self._masks_used
        arrays.pixels[self._pixels_used :][: len(pixels)] = pixels
        arrays.shown[self._masks_used :][: len(shown)] = shown
        arrays.solid[self._masks_used :][: len(solid)] = solid
        self._pixels_used += len(pixels)
        self._masks_used += len(shown)

    def _make_room(self, pixels: int, masks: int) -> None:
        """When the arrays are full, move the live frames to new ones with room to spare."""
        old = self.arrays
        pixels_fit = self._pixels_used + pixels + LANES <= len(old.pixels)
        if pixels_fit and self._masks_used + masks <= len(old.shown):
            return
        heights = old.frames["height"].astype(np.int64)
        pixel_counts = old.frames["width"] * heights
        mask_counts = -(-old.frames["width"] // STRIP) * heights
        self.arrays = _allocate(
            old.frames,
            pixels=max(3 * (int(pixel_counts.sum()) + pixels), 2**18),
            masks=max(3 * (int(mask_counts.sum()) + masks), 2**14),
        )
        self._pixels_used, self._masks_used = LANES, 0
        for frame in self._live:
            *box, first_pixel, first_mask = old.frames.item(frame)
            own_pixels = old.pixels[first_pixel:][: pixel_counts[frame]]
            own_masks = slice(first_mask, first_mask + mask_counts[frame])
            self._append(frame, tuple(box), own_pixels, old.shown[own_masks], old.solid[own_masks])


def _allocate(frames: Frames, pixels: int, masks: int) -> AtlasArrays:
    # Pixels are read in whole groups, so some clear ones lie before the frames and after them.
    padded = np.zeros(pixels + 2 * LANES, np.uint32)
    return AtlasArrays(frames, padded, np.zeros(masks, np.uint64), np.zeros(masks, np.uint64))


def _trimmed(rgba: NDArray[np.uint8]) -> tuple[int, int, NDArray[np.uint8]]:
    """The left and top of the box round a picture's visible pixels, and what is in it."""
    visible: Any = rgba[..., 3] > 0
    if np.count_nonzero(visible) == visible.size > 0:
        return 0, 0, rgba
    (rows,), (columns,) = visible.any(axis=1).nonzero(), visible.any(axis=0).nonzero()
    if not len(rows):
        return 0, 0, rgba[:0, :0]
    return columns[0], rows[0], rgba[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]


def _masks(alpha: NDArray[np.uint8]) -> Masks:
    """The pixels that show, then those that are opaque, as a mask for each row of each strip."""
    height, width = alpha.shape
    flags = np.zeros((2, height, -(-width // STRIP) * STRIP), np.bool_)
    flags[0, :, :width], flags[1, :, :width] = alpha, alpha == 255
    masks = np.packbits(flags, bitorder="little").view("<u8")
    return masks.reshape(2, height, -(-width // STRIP)).swapaxes(1, 2).reshape(2, len(masks) // 2)
