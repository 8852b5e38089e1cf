"""Sprite sheets cut into the atlas, with the tables by which a kernel picks a frame."""

from collections.abc import Container, Hashable
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from pygame import Surface

from ecs_tiles.errors import DataError
from ecs_tiles.formats import limits
from ecs_tiles.formats.map_data import Picture
from ecs_tiles.formats.sheet_data import Cut, Sheet
from ecs_tiles.jit.types import (
    ArrayOf,
    Records,
    joined,
    record,
)
from ecs_tiles.render import pictures
from ecs_tiles.render.atlas import Atlas
from ecs_tiles.render.layered_frames import flattened
from ecs_tiles.render.pictures import Rgba

RUN = record(
    ("width", np.int32),  # Of the sheet's frames.
    ("height", np.int32),
    ("first", np.int32),  # The index of its first cel.
    ("count", np.int32),
    ("seconds", np.float64),  # Its length, or 0 if it plays at the sprite's fps.
)
"""One clip in one direction. A sheet's runs lie together: clip by clip, each by `Facing`."""

CEL = record(("frame", np.int32), ("end", np.float64))
"""A frame in the atlas, and when it ends, in seconds from the start of its run."""
Runs = Annotated[Records, ArrayOf(RUN)]
Cels = Annotated[Records, ArrayOf(CEL)]


class Source(NamedTuple):
    """A sheet, and where its pixels come from."""

    picture: Path | Surface
    sheet: Sheet
    mask: Path | Surface | None = None
    color_key: tuple[int, int, int] | None = None

    def pixels(self) -> Rgba:
        pixels = pictures.key_out(_decode(self.picture), self.color_key)
        if self.mask is not None:
            mask = _decode(self.mask)
            pixels[(mask[..., :3].mean(axis=2) < 128) | (mask[..., 3] < 128)] = 0
        return pixels


def _decode(picture: Path | Surface) -> Rgba:
    if isinstance(picture, Path):
        return pictures.load(Picture(picture, pictures.measure(picture)))
    return pictures.from_surface(picture) if min(picture.get_size()) else np.zeros((0, 0, 4), "u1")


def _cut_out(pixels: Rgba, cut: Cut) -> Rgba:
    part = pixels[cut.y : cut.y + cut.height, cut.x : cut.x + cut.width]
    if cut.layers:
        part = flattened(pixels, cut)
    return part[:, ::-1] if cut.mirrored else part


def whole_frame(pixels: Rgba, cut: Cut, size: tuple[int, int]) -> Rgba:
    frame = np.zeros((size[1], size[0], 4), np.uint8)
    frame[cut.top :, cut.left :][: cut.height, : cut.width] = _cut_out(pixels, cut)
    return frame


class Baked(NamedTuple):
    sheet: Sheet
    first_run: int
    frames: list[int]
    cels: list[list[int]]
    """The frames of each run."""


class BakedSheets:
    """Sheets in an atlas, each under a key that the caller chooses."""

    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self.baked: dict[Hashable, Baked] = {}
        self.releases = 0
        """Counts the times that sheets were released, after which others have a new `first_run`."""
        self.wanted: WeakKeyDictionary[object, Container[Hashable]] = WeakKeyDictionary()
        """For each of its users, the keys that `release_unwanted` must keep."""
        self.runs: NDArray[Any] = np.zeros(0, RUN)
        self.cels: NDArray[Any] = np.zeros(0, CEL)

    def add(self, key: Hashable, source: Source) -> None:
        runs = [run for clip in source.sheet.clips.values() for run in clip]
        cuts = dict.fromkeys(cut for run in runs for cut in run.cuts)
        parts = (*cuts, *(layer for cut in cuts for layer, _ in cut.layers))
        if sum(cut.width * cut.height for cut in parts) > 2 * limits.PICTURE_PIXELS:
            raise DataError(f"{source.picture}: its frames have too many pixels between them.")
        pixels = source.pixels()
        ids = {cut: self.atlas.add(_cut_out(pixels, cut), (cut.left, cut.top)) for cut in cuts}
        cels = [[ids[cut] for cut in run.cuts] for run in runs]
        self._list({key: Baked(source.sheet, 0, list(ids.values()), cels)})

    def release_unwanted(self) -> None:
        wanted = list(self.wanted.values())
        self.keep({key for key in self.baked if any(key in keys for keys in wanted)})

    def keep(self, keys: Container[Hashable]) -> None:
        """Release every other sheet. Those that stay may get another `first_run`."""
        kept = {key: baked for key, baked in self.baked.items() if key in keys}
        if len(kept) < len(self.baked):
            for key in self.baked.keys() - kept.keys():
                for frame in self.baked[key].frames:
                    self.atlas.release(frame)
            self.baked, self.runs, self.cels = {}, self.runs[:0], self.cels[:0]
            self._list(kept)
            self.releases += 1

    def _list(self, sheets: dict[Hashable, Baked]) -> None:
        runs: list[tuple[int, int, int, int, float]] = []
        cels: list[tuple[int, float]] = []
        for key, baked in sheets.items():
            self.baked[key] = baked._replace(first_run=len(self.runs) + len(runs))
            own = (run for clip in baked.sheet.clips.values() for run in clip)
            for run, frames in zip(own, baked.cels, strict=True):
                ends = list(accumulate(run.durations)) or [0.0] * len(frames)
                runs.append((*baked.sheet.frame, len(self.cels) + len(cels), len(frames), ends[-1]))
                cels += zip(frames, ends, strict=True)
        self.runs, self.cels = _extended(self.runs, runs), _extended(self.cels, cels)


def _extended(table: NDArray[Any], rows: list[Any]) -> NDArray[Any]:
    return joined(table, np.array(rows, table.dtype))
