"""Every frame that can be drawn, kept in a few flat arrays for the compositor."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.art.spans import LANES, STRIP

_FRAME_FIELDS = [
    ("left", np.int32),  # The box round its visible pixels, which is all that is stored.
    ("top", np.int32),
    ("width", np.int32),
    ("height", np.int32),
    ("pixels", np.int64),  # Where its pixels start, row by row.
    ("masks", np.int64),  # Where its masks start, strip by strip.
]
FRAME = np.dtype((np.record, np.dtype(_FRAME_FIELDS, align=True)))


class AtlasArrays(NamedTuple):
    frames: NDArray[Any]
    """A `FRAME` for each id. A free id has an empty one."""
    pixels: NDArray[np.uint32]
    """0xAARRGGBB, not premultiplied."""
    shown: NDArray[np.uint64]
    """For each row of each strip, the pixels that show at all. Bit 0 is the leftmost."""
    solid: NDArray[np.uint64]
    """Likewise, those that hide what is behind them."""


class Atlas:
    """Holds frames by id. The ids and the room of released frames are used again."""

    def __init__(self) -> None:
        self.arrays = _allocate(np.zeros(256, FRAME), pixels=2**18, masks=2**14)
        self._live: set[int] = set()
        self._free: list[int] = []
        self._pixels_used = self._masks_used = 0

    def __len__(self) -> int:
        return len(self._live)

    def add(self, rgba: NDArray[np.uint8], at: tuple[int, int] = (0, 0)) -> int:
        """Store a copy of a `[y, x, 4]` picture, placed `at` in a new frame, and return its id."""
        rows, columns = (np.flatnonzero(rgba[..., 3].any(axis=axis)) for axis in (1, 0))
        top, bottom = (rows[0], rows[-1] + 1) if len(rows) else (0, 0)
        left, right = (columns[0], columns[-1] + 1) if len(rows) else (0, 0)
        box = rgba[top:bottom, left:right]
        pixels = np.ascontiguousarray(box[..., [2, 1, 0, 3]]).view("<u4").ravel()
        shown, solid = _masks(box[..., 3] > 0), _masks(box[..., 3] == 255)

        self._make_room(len(pixels), len(shown))
        frame = self._new_id()
        self.arrays.frames[frame] = (at[0] + left, at[1] + top, right - left, bottom - top, 0, 0)
        self._append(frame, pixels, shown, solid)
        return frame

    def release(self, frame: int) -> None:
        """Forget a frame. A later `add` may return its id."""
        self._live.remove(frame)
        self._free.append(frame)
        self.arrays.frames[frame] = 0

    def shows(self, frame: int, x: int, y: int) -> bool:
        """Whether a frame has a visible pixel at (x, y)."""
        left, top, width, height, start, _ = self.arrays.frames[frame].item()
        inside = 0 <= x - left < width and 0 <= y - top < height
        return inside and bool(self.arrays.pixels[start + (y - top) * width + x - left] >> 24)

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
        pixels: NDArray[np.uint32],
        shown: NDArray[np.uint64],
        solid: NDArray[np.uint64],
    ) -> None:
        arrays = self.arrays
        arrays.frames["pixels"][frame] = self._pixels_used
        arrays.frames["masks"][frame] = self._masks_used
        arrays.pixels[self._pixels_used :][: len(pixels)] = pixels
        arrays.shown[self._masks_used :][: len(shown)] = shown
        arrays.solid[self._masks_used :][: len(solid)] = solid
        self._pixels_used += len(pixels)
        self._masks_used += len(shown)

    def _make_room(self, pixels: int, masks: int) -> None:
        """When the arrays are full, move the live frames to new ones with as much to spare."""
        old = self.arrays
        pixels_fit = self._pixels_used + pixels + LANES <= len(old.pixels)
        if pixels_fit and self._masks_used + masks <= len(old.shown):
            return
        heights = old.frames["height"].astype(np.int64)
        pixel_counts = old.frames["width"] * heights
        mask_counts = -(-old.frames["width"] // STRIP) * heights
        self.arrays = _allocate(
            old.frames,
            pixels=max(2 * (int(pixel_counts.sum()) + pixels), 2**18),
            masks=max(2 * (int(mask_counts.sum()) + masks), 2**14),
        )
        self._pixels_used = self._masks_used = 0
        for frame in self._live:
            *_, first_pixel, first_mask = old.frames[frame].item()
            own_pixels = old.pixels[first_pixel:][: pixel_counts[frame]]
            own_masks = slice(first_mask, first_mask + mask_counts[frame])
            self._append(frame, own_pixels, old.shown[own_masks], old.solid[own_masks])


def _allocate(frames: NDArray[Any], pixels: int, masks: int) -> AtlasArrays:
    # Pixels are read in whole groups, so the last frame needs some slack after it.
    padded = np.zeros(pixels + LANES, np.uint32)
    return AtlasArrays(frames, padded, np.zeros(masks, np.uint64), np.zeros(masks, np.uint64))


def _masks(flags: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """A flag for each pixel, as a mask for each row of each strip."""
    height, width = flags.shape
    packed = np.zeros((height, -(-width // STRIP) * 8), np.uint8)
    packed[:, : -(-width // 8)] = np.packbits(flags, axis=1, bitorder="little")
    return packed.view("<u8").T.ravel()
