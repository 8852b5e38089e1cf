"""Where RPG Maker and the LPC character generator put the frames of their sheets."""

import re
from collections.abc import Mapping
from fractions import Fraction
from pathlib import PurePath
from typing import NamedTuple

from ecs_tiles.errors import DataError
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.sheet_data import ClipLayout

Size = tuple[int, int]


class Preset(NamedTuple):
    frame: Size | None = None
    directions: tuple[str, ...] = ()
    clips: Mapping[str, ClipLayout] = {}
    skipped: Size = (0, 0)
    """The frames before the character's first, across and down."""
    slack: tuple[Fraction | int, Fraction | int] = (0, 0)
    """The part of a pixel by which frames lie further apart than their size."""


SMALLEST_CHARACTER = 8
"""In pixels. An uneven sheet that would have smaller ones is taken for one that lacks its "$"."""


def rpgmaker(name: str, size: Size, frame: Size | None, character: int) -> Preset:
    """As in RPG Maker MV and MZ, which round each frame's place and size down."""
    # "$" marks a file with one character. It may follow "!", which marks an object.
    across, down = (1, 1) if re.match(r"!*\$", name) else (4, 2)
    if not 0 <= character < across * down:
        last = across * down - 1
        raise DataError(f"character: must be from 0 to {last} in {name}, not {character}.")
    width, height = map(Fraction, frame or size, (1, 1) if frame else (3 * across, 4 * down))
    slack = width % 1, height % 1
    if any(slack) and min(width, height) < (SMALLEST_CHARACTER if across > 1 else 1):
        raise DataError(
            f"preset: {name} is {size[0]}x{size[1]} pixels, which is not {3 * across}x{4 * down} "
            'frames. The name of a file with just one character starts with "$".'
        )
    row, column = divmod(character, across)
    return Preset(
        frame=(int(width), int(height)),
        directions=("down", "left", "right", "up"),
        clips={"idle": ClipLayout((1,)), "walk": ClipLayout((0, 1, 2, 1))},
        skipped=(3 * column, 4 * row),
        slack=slack,
    )


LPC_FRAME = 64, 64
LPC_DIRECTIONS = "up", "left", "down", "right"
LPC_COLUMNS = 13


def _columns(count: int) -> tuple[int, ...]:
    return tuple(range(count))


_POSES = (0,) * 5 + (1,) * 5 + (2,) * 5

LPC_CLIPS = {
    21: {
        "cast": ClipLayout(_columns(7), row=0),
        "thrust": ClipLayout(_columns(8), row=4),
        "idle": ClipLayout((0,), row=8),
        "walk": ClipLayout(_columns(9)[1:], row=8),
        "slash": ClipLayout(_columns(6), row=12),
        "shoot": ClipLayout(_columns(13), row=16),
        "hurt": ClipLayout(_columns(6), row=20, directions=("down",)),
    },
    46: {
        "watering": ClipLayout((0, 1, 4, 4, 4, 4, 5), row=4),
        "climb": ClipLayout(_columns(6), row=21, directions=("up",)),
        # The generator calls this idle. Many clothes are not drawn for it, so it is not ours.
        "breathe": ClipLayout((0, 0, 1), row=22),
        "jump": ClipLayout((0, 1, 2, 3, 4, 1), row=26),
        "sit": ClipLayout(_POSES, row=30),
        "emote": ClipLayout(_POSES, row=34),
        "run": ClipLayout(_columns(8), row=38),
        "combat": ClipLayout((0, 0, 1), row=42),
    },
    54: {
        "1h_slash": ClipLayout(_columns(7), row=46),
        "1h_backslash": ClipLayout((0, 1, 2, 3, 4, 5, 7, 8, 9, 10, 11, 12), row=46),
        "1h_halfslash": ClipLayout(_columns(6), row=50),
    },
}
"""What each generation of the sheet has added, by its number of rows."""

LPC_FILES = {
    "spellcast": "cast",
    "idle": "breathe",
    "combat_idle": "combat",
    "backslash": "1h_backslash",
    "halfslash": "1h_halfslash",
}
"""The clips whose one-animation sheets go by another name."""


def lpc(path: PurePath, frame: Size, columns: int, rows: int) -> Preset:
    """A whole sheet of any generation, or one of a single animation."""
    if rows in (1, 4) and columns > 0:
        directions = LPC_DIRECTIONS if rows == 4 else ("down",)
        return Preset(frame, directions, _one_animation(path, columns, rows))
    # Oversized weapons go below the standard rows, in blocks of 8 or 12, and widen the sheet.
    clips = dict(LPC_CLIPS[21])
    standard = rows - 8 if columns > LPC_COLUMNS else rows
    for length in 46, 54:
        if standard >= length and rows % 4 == length % 4 and columns >= LPC_COLUMNS:
            clips |= LPC_CLIPS[length]
    return Preset(frame, LPC_DIRECTIONS, clips)


def _one_animation(path: PurePath, columns: int, rows: int) -> dict[str, ClipLayout]:
    """The clips of a sheet that is named after its animation, or lies in a folder that is."""
    known = {name: clip for clips in LPC_CLIPS.values() for name, clip in clips.items()}
    names = {name: name for name in known} | LPC_FILES
    pattern = rf"(?<![a-z])({'|'.join(sorted(names, key=len, reverse=True))})(?![a-z])"
    in_stem = re.findall(pattern, fold(path.stem))[::-1]
    said = [names[word] for word in (*in_stem, fold(path.parent.name)) if word in names]
    for name in *said, "walk":
        frames = known[name].frames
        if max(frames) < columns and rows == len(known[name].directions or LPC_DIRECTIONS):
            idle = frames if name in ("breathe", "combat") else (0,)
            clip = ClipLayout(frames)
            return {"idle": ClipLayout(idle), "walk": clip, name: clip}
    return {"idle": ClipLayout((0,)), "walk": ClipLayout(_columns(columns))}
