"""What each gid looks like, in tables that kernels can read."""

import math
from collections.abc import Iterable
from operator import itemgetter
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.errors import DataError
from ecs_tiles.formats.map_data import FLIP_DIAGONAL, GID_MASK, MapData, Tile, Tileset
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.types import (
    ArrayOf,
    Records,
    record,
)
from ecs_tiles.render import scenery, transforms
from ecs_tiles.render.picture_store import PictureStore, PlacedFrame
from ecs_tiles.render.transforms import Box, Pose, Size

FOREVER = 2**62
"""The milliseconds for which a still picture shows."""

KEYFRAME = record(
    ("frame", np.int32),  # An id in the atlas.
    ("left", np.int32),  # Its top-left corner, from the point that it is placed by.
    ("top", np.int32),
    ("ends", np.int64),  # Milliseconds from the start of the animation.
    ("period", np.int64),  # The length of the whole animation.
)
"""One frame of an animation. A still picture is a single keyframe that lasts for ever."""

TILE = record(
    ("gid", np.uint32),  # With its flips. 0 marks a free place in the table.
    ("keyframe", np.int32),  # The index of its first keyframe.
    ("height", np.int32),  # Of the box that it is drawn in, which rests on the cell's bottom edge.
    ("stands", np.int32),
    ("below", np.uint32),  # The gids that continue its picture, or 0.
    ("left", np.uint32),
    ("right", np.uint32),
)
Keyframes = Annotated[Records, ArrayOf(KEYFRAME)]
Tiles = Annotated[Records, ArrayOf(TILE)]

_SCATTER = 40_503
_FAR = 2**30


class TileCache:
    """The pictures of one map, put in the atlas as they are asked for."""

    def __init__(
        self, data: MapData, store: PictureStore, tinted: bool, joined: bool, scale: float
    ) -> None:
        self.data, self.store, self.cutter, self.tinted = data, store, store.cutter, tinted
        self.scale = scale
        """Of the tiles in cells."""
        self.joined = joined
        """Whether it finds which tiles continue which, as sorted layers need."""
        self.table = np.zeros(256, TILE)
        """A hash table by gid, since gids can lie millions apart. Index 0 means an empty cell."""
        self.keyframes = np.zeros(64, KEYFRAME)
        self._key_count = 0
        self._known: dict[int, tuple[int, ...]] = {}
        self._animations: dict[tuple[int, Size, float], int] = {}

    def learn(self, gids: Iterable[int]) -> None:
        """Add each of `gids` to the table."""
        for gid in gids:
            if gid & GID_MASK and gid not in self._known:
                self._known[gid] = entry = self._entry(gid)
                if 4 * len(self._known) < len(self.table):
                    self._insert([entry])
                else:
                    self.table = np.zeros(4 * len(self.table), TILE)
                    self._insert(self._known.values())

    def locate(self, gid: int) -> tuple[Tileset, int]:
        if (found := self.data.locate(gid)) is None:
            raise DataError(f"no tileset has gid {gid & GID_MASK}.")
        return found

    def animate(self, gid: int, size: Size, degrees: float = 0.0) -> int:
        """The first keyframe of a tile in a box of `size`, turned about the box's top-left."""
        if (key := (gid, size, degrees)) not in self._animations:
            self._animations[key] = self._animate(*self.locate(gid), gid & ~GID_MASK, size, degrees)
        return self._animations[key]

    def add_still(self, pose: Pose) -> int:
        """Store a picture that is no tile, and return its keyframe."""
        return self._add([(self._frame(pose), FOREVER)])

    def _animate(
        self, tileset: Tileset, tile_id: int, flips: int, size: Size, degrees: float
    ) -> int:
        frames = [
            (self._tile_frame(tileset, shown, flips, size, degrees), duration)
            for shown, duration in _frames(tileset, tile_id)
        ]
        return self._add(frames)

    def _tile_frame(
        self, tileset: Tileset, tile_id: int, flips: int, size: Size, degrees: float
    ) -> PlacedFrame:
        box, x, y = transforms.fit(tileset, tile_id, size, flips), 0, 0
        if not degrees:  # A shift by whole pixels needs no picture of its own.
            x, y = math.floor(box.left), math.floor(box.top)
            box = Box(box.left - x, box.top - y, box.width, box.height)
        source = transforms.source_of(tileset, tile_id)
        key = source, flips, box, degrees, tileset.opacity, self.tinted
        if (found := self.store.tile_frames.get(key)) is None:
            pixels = transforms.faded(self.cutter.cut(tileset, tile_id), tileset.opacity)
            pose = transforms.posed(transforms.flipped(pixels, flips), box, degrees)
            found = self.store.tile_frames[key] = self._frame(pose)
        return found[0], found[1] + x, found[2] + y

    def _frame(self, pose: Pose) -> PlacedFrame:
        pixels = transforms.ready_for_tint(pose.pixels) if self.tinted else pose.pixels
        return self.store.atlas.add(pixels), pose.left, pose.top

    def _add(self, frames: list[tuple[PlacedFrame, int]]) -> int:
        """Store an animation of (frame, milliseconds) pairs, and return its first keyframe."""
        first, ends = self._key_count, 0
        self._key_count += len(frames)
        if self._key_count > len(self.keyframes):
            self.keyframes, old = np.zeros(2 * self._key_count, KEYFRAME), self.keyframes
            self.keyframes[:first] = old[:first]
        period = min(sum(map(itemgetter(1), frames)), FOREVER)
        for index, ((frame, left, top), duration) in enumerate(frames, first):
            ends = min(ends + duration, FOREVER)
            left, top = min(max(left, -_FAR), _FAR), min(max(top, -_FAR), _FAR)
            self.keyframes[index] = (frame, left, top, ends, period)
        return first

    def _entry(self, gid: int) -> tuple[int, ...]:
        tileset, tile_id = self.locate(gid)
        size = _size_in_cell(self.data, tileset, tile_id)
        if self.scale != 1:  # It is rounded up, so that no gaps open between tiles.
            size = math.ceil(size[0] * self.scale), math.ceil(size[1] * self.scale)
        keyframe, joins = self._animate(tileset, tile_id, gid & ~GID_MASK, size, 0.0), [0, 0, 0]
        if self.joined and size == self.data.tile_size:
            ways = (0, 1), (-1, 0), (1, 0)
            joins = [scenery.continuation(self.cutter, tileset, gid, *way) for way in ways]
        tile = tileset.tiles.get(tile_id)
        stands = scenery.stands(tile.properties) if tile else scenery.UNSET
        return gid, keyframe, size[1], stands, *joins

    def _insert(self, cache: Iterable[tuple[int, ...]]) -> None:
        gids = self.table["gid"]
        for entry in cache:
            place = entry[0] * _SCATTER >> 8 & len(gids) - 1
            while place == 0 or gids[place]:
                place = place + 1 & len(gids) - 1
            self.table[place] = entry


def overhang(data: MapData) -> tuple[int, int, int, int]:
    """The most pixels by which any tile can stick out of its cell: left, up, right and down."""
    cell_width, cell_height = data.tile_size
    most = [0.0] * 4
    for tileset in data.tilesets:
        # One tile of each size is enough. -1 stands for all the tiles with nothing special.
        samples = {
            (_size_in_cell(data, tileset, tile_id), tileset.size_of(shown)): shown
            for tile_id in (*(n for n, tile in tileset.tiles.items() if _is_special(tile)), -1)
            for shown, _ in _frames(tileset, tile_id)
        }
        for (size, _), shown in samples.items():
            for flips in (0, FLIP_DIAGONAL):
                left, top, width, height = transforms.fit(tileset, shown, size, flips)
                top += cell_height - size[1]
                sides = -left, -top, left + width - cell_width, top + height - cell_height
                most = [max(pair) for pair in zip(most, sides, strict=True)]
    leftward, upward, rightward, downward = map(math.ceil, most)
    return leftward, upward, rightward, downward


def _is_special(tile: Tile) -> bool:
    return bool(tile.picture or tile.animation)


def _size_in_cell(data: MapData, tileset: Tileset, tile_id: int) -> tuple[int, int]:
    return data.tile_size if tileset.fit_to_grid else tileset.size_of(tile_id)


def _frames(tileset: Tileset, tile_id: int) -> list[tuple[int, int]]:
    """A tile's animation as (tile id, milliseconds). As in Tiled, it stops at a 0 ms frame."""
    tile = tileset.tiles.get(tile_id)
    frames = tile.animation if tile and tile.animation else ((tile_id, 0),)
    return [(shown, duration if duration > 0 else FOREVER) for shown, duration in frames]


@inline
def find(table: NDArray[Any], gid: int) -> int:
    """A gid's index in `TileCache.table`: 0 for an empty cell, -1 if it is not there yet."""
    if gid & GID_MASK == 0:
        return 0
    place = gid * _SCATTER >> 8 & len(table) - 1
    while table[np.uint64(place)]["gid"] != gid:
        if place != 0 and table[np.uint64(place)]["gid"] == 0:
            return -1
        place = place + 1 & len(table) - 1
    return place


@inline
def keyframe_at(keyframes: NDArray[Any], first: int, time_ms: int) -> tuple[int, int]:
    """The keyframe of an animation that shows at a time, and for how much longer it will."""
    period = keyframes[np.uint64(first)]["period"]
    phase = time_ms if period == FOREVER else time_ms % period
    while keyframes[np.uint64(first)]["ends"] <= phase:
        first += 1
    return first, keyframes[np.uint64(first)]["ends"] - phase
