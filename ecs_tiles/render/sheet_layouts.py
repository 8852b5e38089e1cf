"""Finding the frames of a grid sprite sheet, from the picture's size alone."""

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
from ecs_tiles.render.sheet_presets import LPC_FRAME, Preset, lpc, rpgmaker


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
    """The frames of the picture at `path`. A `DataError` begins with the field at fault."""
    _check_numbers(layout)
    name, preset = path.name, _preset(layout, path, size)
    layout = _merged(layout, preset)
    frame = layout.frame or (size[0] - layout.origin[0], size[1] - layout.origin[1])
    grid = _Grid(layout, preset, frame, name, size)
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


def _preset(layout: Layout, path: PurePath, size: tuple[int, int]) -> Preset:
    preset = fold(layout.preset)
    if layout.character and preset != "rpgmaker":
        raise DataError('character: only has a meaning with preset = "rpgmaker".')
    if preset == "rpgmaker":
        return rpgmaker(path.name, size, layout.frame, layout.character)
    if preset == "lpc":
        frame, (x, y), (gap_x, gap_y) = layout.frame or LPC_FRAME, layout.origin, layout.spacing
        columns = (size[0] - x + gap_x) // (frame[0] + gap_x)
        return lpc(path, frame, columns, (size[1] - y + gap_y) // (frame[1] + gap_y))
    if preset:
        choices = hint(preset, ["lpc", "rpgmaker"])
        raise DataError(f'preset: there is no "{layout.preset}".{choices}')
    return Preset()


def _merged(layout: Layout, preset: Preset) -> Layout:
    """The layout merged over its preset, with clip names case-folded."""
    return replace(
        layout,
        frame=layout.frame or preset.frame,
        directions=layout.directions or preset.directions,
        clips={**preset.clips, **{fold(key): clip for key, clip in layout.clips.items()}},
    )


class _Grid:
    """A picture as rows, which are directions, and columns. `by_column` swaps the two."""

    def __init__(
        self,
        layout: Layout,
        preset: Preset,
        frame: tuple[int, int],
        name: str,
        size: tuple[int, int],
    ) -> None:
        self.layout, self.frame, self.size = layout, frame, size
        self.picture = f"{name}, which is {size[0]}x{size[1]} pixels"
        self.skipped = preset.skipped
        self.stride = [frame[axis] + layout.spacing[axis] + preset.slack[axis] for axis in (0, 1)]
        room = [size[axis] - self._start(axis, 0) - frame[axis] for axis in (0, 1)]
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
        return Cut(self._start(0, across), self._start(1, down), *self.frame)

    def _start(self, axis: int, index: int) -> int:
        return self.layout.origin[axis] + int((self.skipped[axis] + index) * self.stride[axis])
