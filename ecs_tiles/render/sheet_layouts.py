"""Finding the frames of a grid sprite sheet, from the picture's size alone."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from ecs_tiles.errors import DataError, hint
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.sheet_data import (
    MAX_FRAMES,
    MAX_SECONDS,
    SIDES,
    ClipLayout,
    Cut,
    Run,
    Sheet,
    assemble,
)


@dataclass(frozen=True)
class Layout:
    """The fields of `Sprite` that describe a grid, which are documented there."""

    frame: tuple[int, int] | None = None
    preset: str = ""
    character: int = 0
    directions: tuple[str, ...] = ()
    by_column: bool = False
    origin: tuple[int, int] = (0, 0)
    spacing: tuple[int, int] = (0, 0)
    clips: Mapping[str, ClipLayout] = field(default_factory=dict)


def cut_up(layout: Layout, path: PurePath, size: tuple[int, int], mirror: bool) -> Sheet:
    """The frames of the picture file `name`. A `DataError` begins with the field at fault."""
    _check_numbers(layout)
    name = path.name
    layout = _with_preset(layout, name, size)
    frame = layout.frame or (size[0] - layout.origin[0], size[1] - layout.origin[1])
    grid = _Grid(layout, frame, name, size)
    clips = dict(layout.clips)
    clips.setdefault("idle", ClipLayout((0,)))
    if "walk" not in clips:
        clips["walk"] = ClipLayout(grid.whole_row())
    if sum(len(clip.frames) for clip in clips.values()) * len(SIDES) > MAX_FRAMES:
        raise DataError(f"frame: {name} would have more than the limit of {MAX_FRAMES:,} frames.")
    return assemble(frame, {key: grid.runs(key, clip) for key, clip in clips.items()}, mirror)


def _check_numbers(layout: Layout) -> None:
    for key, least in ("frame", 1), ("origin", 0), ("spacing", 0):
        pair = getattr(layout, key)
        if pair is None and key == "frame":
            continue
        whole = isinstance(pair, tuple) and all(hasattr(number, "__index__") for number in pair)
        if not whole or len(pair) != 2 or min(pair) < least:
            raise DataError(f"{key}: must be two whole numbers of {least} or more, not {pair}.")


def _with_preset(layout: Layout, name: str, size: tuple[int, int]) -> Layout:
    """The layout merged over its preset, with clip names case-folded."""
    preset = fold(layout.preset)
    if layout.character and preset != "rpgmaker":
        raise DataError('character: only has a meaning with preset = "rpgmaker".')
    if preset == "rpgmaker":
        base = _rpgmaker(layout, name, size)
    elif preset == "lpc":
        base = _LPC
    elif preset:
        choices = hint(preset, ["lpc", "rpgmaker"])
        raise DataError(f'preset: there is no "{layout.preset}".{choices}')
    else:
        base = Layout()
    return replace(
        layout,
        frame=layout.frame or base.frame,
        directions=layout.directions or base.directions,
        origin=(layout.origin[0] + base.origin[0], layout.origin[1] + base.origin[1]),
        clips={**base.clips, **{fold(key): clip for key, clip in layout.clips.items()}},
    )


def _rpgmaker(layout: Layout, name: str, size: tuple[int, int]) -> Layout:
    # "$" marks a file with one character. It may follow "!", which marks an object.
    across, down = (1, 1) if re.match(r"!*\$", name) else (4, 2)
    if not 0 <= layout.character < across * down:
        last = across * down - 1
        raise DataError(f"character: must be from 0 to {last} in {name}, not {layout.character}.")
    if not layout.frame and (size[0] % (3 * across) or size[1] % (4 * down)):
        raise DataError(
            f"preset: {name} is {size[0]}x{size[1]} pixels, which is not {3 * across}x{4 * down} "
            'equal frames. The name of a file with just one character starts with "$".'
        )
    width, height = layout.frame or (size[0] // (3 * across), size[1] // (4 * down))
    row, column = divmod(layout.character, across)
    gap_x, gap_y = layout.spacing
    return Layout(
        frame=(width, height),
        directions=("down", "left", "right", "up"),
        origin=(3 * column * (width + gap_x), 4 * row * (height + gap_y)),
        clips={"idle": ClipLayout((1,)), "walk": ClipLayout((0, 1, 2, 1))},
    )


_LPC = Layout(
    frame=(64, 64),
    directions=("up", "left", "down", "right"),
    clips={
        "cast": ClipLayout(tuple(range(7)), row=0),
        "thrust": ClipLayout(tuple(range(8)), row=4),
        "idle": ClipLayout((0,), row=8),
        "walk": ClipLayout(tuple(range(1, 9)), row=8),
        "slash": ClipLayout(tuple(range(6)), row=12),
        "shoot": ClipLayout(tuple(range(13)), row=16),
        "hurt": ClipLayout(tuple(range(6)), row=20, directions=("down",)),
    },
)


class _Grid:
    """A picture as rows, which are directions, and columns. `by_column` swaps the two."""

    def __init__(
        self, layout: Layout, frame: tuple[int, int], name: str, size: tuple[int, int]
    ) -> None:
        self.layout, self.frame, self.size = layout, frame, size
        self.picture = f"{name}, which is {size[0]}x{size[1]} pixels"
        self.stride = [frame[axis] + layout.spacing[axis] for axis in (0, 1)]
        room = [size[axis] - layout.origin[axis] - frame[axis] for axis in (0, 1)]
        if min(frame) < 1:
            raise DataError(f"origin: {list(layout.origin)} is outside {self.picture}.")
        if min(room) < 0:
            raise DataError(f"frame: {frame[0]}x{frame[1]} does not fit in {self.picture}.")
        counts = [room[axis] // self.stride[axis] + 1 for axis in (0, 1)]
        self.columns, self.rows = reversed(counts) if layout.by_column else counts
        self.column, self.row = ("row", "column") if layout.by_column else ("column", "row")

    def whole_row(self) -> tuple[int, ...]:
        """Every column. A remainder is the usual sign of a wrong frame size, so it is refused."""
        (width, height), layout = self.frame, self.layout
        packed = layout.origin == layout.spacing == (0, 0)
        if packed and (self.size[0] % width or self.size[1] % height):
            raise DataError(
                f"frame: {width}x{height} does not divide {self.picture}. "
                "If the rest is padding, list the frames in clips.walk."
            )
        return tuple(range(self.columns))

    def runs(self, name: str, clip: ClipLayout) -> dict[str, Run]:
        key = f"clips.{name}"
        sides = self._sides(clip, key)
        if not clip.frames:
            raise DataError(f"{key}.frames: needs at least one frame.")
        for column in clip.frames:
            if not 0 <= column < self.columns:
                raise DataError(
                    f"{key}.frames: there is no {self.column} {column} in {self.picture}."
                )
        for row in clip.row, clip.row + len(sides) - 1:
            if not 0 <= row < self.rows:
                raise DataError(f"{key}: there is no {self.row} {row} in {self.picture}.")
        durations = clip.durations * (len(clip.frames) if len(clip.durations) == 1 else 1)
        if durations and len(durations) != len(clip.frames):
            raise DataError(f"{key}.durations: has {len(durations)} for {len(clip.frames)} frames.")
        if not all(0 < seconds <= MAX_SECONDS for seconds in durations):
            raise DataError(f"{key}.durations: must be above 0, and {MAX_SECONDS:,} at most.")
        return {
            side: Run(tuple(self._cut(column, row) for column in clip.frames), durations)
            for row, side in enumerate(sides, clip.row)
        }

    def _sides(self, clip: ClipLayout, key: str) -> list[str]:
        key = f"{key}.directions" if clip.directions else "directions"
        sides = [fold(side) for side in clip.directions or self.layout.directions]
        for side in sides:
            if side not in SIDES:
                raise DataError(f'{key}: there is no direction "{side}".{hint(side, SIDES)}')
            if sides.count(side) > 1:
                raise DataError(f'{key}: lists "{side}" twice.')
        if not sides and 1 < self.rows < len(SIDES):
            raise DataError(
                f"{key}: {self.picture}, has {self.rows} {self.row}s, not 1 or 4. "
                'Say what they face, such as ["down", "right", "up"].'
            )
        return sides or (["down"] if self.rows == 1 else list(SIDES))

    def _cut(self, column: int, row: int) -> Cut:
        across, down = (row, column) if self.layout.by_column else (column, row)
        x, y = self.layout.origin
        return Cut(x + across * self.stride[0], y + down * self.stride[1], *self.frame)
