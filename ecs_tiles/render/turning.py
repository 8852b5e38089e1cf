"""Turned and scaled frames. Each pixel that shows is read straight from the plain frame."""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np

from ecs_tiles.jit.intrinsics import fmax, fmin, i64
from ecs_tiles.jit.kernel import inline, subroutine
from ecs_tiles.jit.pixels import first_set_bit
from ecs_tiles.jit.types import ArrayOf, Pixels, Records, record
from ecs_tiles.portable import cos_sin

TURN = record(
    ("width", np.int32),  # Of the box that it covers, from its command's left and top.
    ("height", np.int32),
    ("u", np.int64),  # The point of the stored frame that the box's first pixel shows.
    ("v", np.int64),
    ("u_across", np.int64),  # What a step to the right adds to that, and a step down.
    ("v_across", np.int64),
    ("u_down", np.int64),
    ("v_down", np.int64),
)
"""How a command is turned and scaled. Points of the frame have `FRACTION` bits after the point."""
Turns = Annotated[Records, ArrayOf(TURN)]
FRACTION = 28
ONE = 1 << FRACTION

DEGREES = np.array([cos_sin(angle) for angle in range(361)])


class Pose(NamedTuple):
    """A frame's size once it is scaled, and which way its x axis then points."""

    width: int
    height: int
    to_x: float
    to_y: float


@inline
def direction_of(degrees: float) -> tuple[float, float]:
    """The cosine and sine, to seven digits. It is quick, and the same on every processor."""
    degrees = degrees - np.floor(degrees / 360) * 360 if abs(degrees) < 1e15 else 0.0
    whole = min(max(i64(degrees + 0.5), 0), 360)
    rest, cos, sin = (degrees - whole) * (math.pi / 180), DEGREES[whole, 0], DEGREES[whole, 1]
    nearly_one = 1 - rest * rest / 2
    return cos * nearly_one - sin * rest, sin * nearly_one + cos * rest


@subroutine
def turn_frame(pose: Pose, frame: Any, run: Any, turn: Any) -> tuple[int, int]:
    """Fill in a turn. Gives the corner of its box, from that of the frame before it is turned."""
    length = math.sqrt(pose.to_x * pose.to_x + pose.to_y * pose.to_y)
    cos, sin = pose.to_x / length, pose.to_y / length
    scale_x, scale_y = pose.width / run["width"], pose.height / run["height"]
    half_u, half_v = frame["width"] / 2, frame["height"] / 2
    # The stored part of a frame need not be in its middle.
    off_x = (frame["left"] + half_u - run["width"] / 2) * scale_x
    off_y = (frame["top"] + half_v - run["height"] / 2) * scale_y
    x, y = pose.width / 2 + off_x * cos - off_y * sin, pose.height / 2 + off_x * sin + off_y * cos
    half_x, half_y = half_u * scale_x, half_v * scale_y
    reach_x, reach_y = abs(half_x * cos) + abs(half_y * sin), abs(half_x * sin) + abs(half_y * cos)
    left, top = math.floor(x - reach_x + 0.49), math.floor(y - reach_y + 0.49)
    turn["width"] = math.ceil(x + reach_x - 0.49) - left
    turn["height"] = math.ceil(y + reach_y - 0.49) - top

    dx, dy, per_x, per_y = left + 0.5 - x, top + 0.5 - y, ONE / scale_x, ONE / scale_y
    nudge = ONE / 4096  # A pixel that falls just on a line between two always takes the second.
    turn["u"] = i64((dx * cos + dy * sin) * per_x + half_u * ONE + nudge)
    turn["v"] = i64((dy * cos - dx * sin) * per_y + half_v * ONE + nudge)
    turn["u_across"], turn["v_across"] = i64(cos * per_x), i64(-sin * per_y)
    turn["u_down"], turn["v_down"] = i64(sin * per_x), i64(cos * per_y)
    return left, top


@inline
def crop(turn: Any, command: Any, width: int, height: int) -> bool:
    """Cut a command's box down to a canvas of that size. False if nothing is left."""
    left, top = i64(command["left"]), i64(command["top"])
    across, down = max(-left, 0), max(-top, 0)
    turn["u"] += across * turn["u_across"] + down * turn["u_down"]
    turn["v"] += across * turn["v_across"] + down * turn["v_down"]
    turn["width"] = min(turn["width"], width - left) - across
    turn["height"] = min(turn["height"], height - top) - down
    command["left"], command["top"] = left + across, top + down
    return bool(turn["width"] > 0 and turn["height"] > 0)


class Band(NamedTuple):
    """What lies between two opposite edges of a frame: in a box's row 0, and a row further down."""

    start: float
    length: float
    slope: float


@inline
def band_of(origin: int, across: int, down: int, size: int) -> Band:
    origin, across, down, size = i64(origin), i64(across), i64(down), i64(size)
    step = 1 / (float(across) if across else 0.25)
    start = (size * ONE * (across < 0) - origin) * step
    return Band(start, abs(size * ONE * step), -down * step)


@inline
def row_mask(first: Band, second: Band, row: int, column: int) -> np.uint64:
    """Of the 64 pixels from `column` on, those that may lie in both bands."""
    one, other = first.start + first.slope * row, second.start + second.slope * row
    start = fmin(fmax(fmax(one, other) - column + 0.999, 0.0), 63.0)
    last = fmax(fmin(fmin(one + first.length, other + second.length) - column + 0.001, 63.0), 0.0)
    return ~np.uint64(0) << np.uint64(i64(start)) & ~np.uint64(0) >> np.uint64(63 - i64(last))


@inline
def sample(
    pixels: Pixels, frame: Any, turn: Any, column: int, row: int, wanted: Any, out: Pixels, at: int
) -> tuple[np.uint64, np.uint64]:
    """Copy the `wanted` pixels of a row to `out`. Gives those that show, and the opaque ones."""
    u_across, v_across, first = i64(turn["u_across"]), i64(turn["v_across"]), i64(frame["pixels"])
    u = i64(turn["u"]) + row * i64(turn["u_down"]) + column * u_across
    v = i64(turn["v"]) + row * i64(turn["v_down"]) + column * v_across
    width, height = i64(frame["width"]), i64(frame["height"])
    shown = solid = np.uint64(0)
    while wanted:
        x, rest = first_set_bit(wanted), wanted & wanted - np.uint64(1)
        its_x, its_y = u + x * u_across >> FRACTION, v + x * v_across >> FRACTION
        inside = (its_x >= 0) & (its_x < width) & (its_y >= 0) & (its_y < height)
        pixel = pixels[np.uintp(first + its_y * width + its_x if inside else 0)]  # 0 is blank.
        out[np.uintp(at + x)], bit, wanted = pixel, wanted ^ rest, rest
        shown |= bit if pixel >= 0x0100_0000 else np.uint64(0)
        solid |= bit if pixel >= 0xFF00_0000 else np.uint64(0)
    return shown, solid
