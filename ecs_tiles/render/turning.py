"""The geometry of turned and scaled frames: which point of the plain frame each pixel shows."""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np

from ecs_tiles.jit.intrinsics import fmax, fmin, i64
from ecs_tiles.jit.kernel import inline
from ecs_tiles.jit.types import ArrayOf, Records, record
from ecs_tiles.portable import atan, cos_sin

POSE = record(
    ("key", np.int64),  # The same for poses that look the same, or 0 for a large one.
    ("angle", np.float64),  # In degrees, clockwise.
    ("width", np.int32),  # Of the frame once it is scaled,
    ("height", np.int32),
    ("plain_width", np.int16),  # and before.
    ("plain_height", np.int16),
    ("radius", np.int32),  # No pixel lies further from its centre.
)
"""How a command is turned and scaled."""
Poses = Annotated[Records, ArrayOf(POSE)]

SMALL = 127
"""The largest radius of a pose that is rounded, and has a key."""
FRACTION = 32
ONE = 1 << FRACTION
SAMPLING_ERROR = ONE // 2000
"""The most by which the sampler's coarser steps can miss a point."""

SLOPES = 256
ARCTANGENTS = np.array([atan(slope / SLOPES) for slope in range(SLOPES + 2)])
"""The angles of evenly spaced slopes, from 0 to just past 1."""

_cos_sin = inline(cos_sin)
"""What a click picks goes into a game's state, so no pixel may depend on the processor."""


class Turning(NamedTuple):
    poses: Poses
    version: int
    """It changes when frames' ids may have come to stand for other pictures."""


class Turn(NamedTuple):
    """The box that a posed frame covers. Points of the frame have `FRACTION` bits of fraction."""

    left: int
    top: int
    """From the corner of the scaled frame before it is turned."""
    width: int
    height: int
    u: int
    v: int
    """The point of the stored frame that the box's first pixel shows."""
    u_across: int
    v_across: int
    u_down: int
    v_down: int
    """What a step to the right adds to that, and a step down."""


@inline
def angle_of(x: float, y: float) -> float:
    """A finite vector's direction, to a ten-thousandth of a degree."""
    slope = fmin(abs(x), abs(y)) / fmax(abs(x), abs(y)) * SLOPES
    whole = i64(slope)
    below, above = ARCTANGENTS[np.uint64(whole)], ARCTANGENTS[np.uint64(whole + 1)]
    angle = below + (above - below) * (slope - whole)
    angle = 45 - math.copysign(45 - angle, abs(x) - abs(y))  # Mirror it into the right octant.
    return math.copysign(90 - math.copysign(90 - angle, x), y)


@inline
def set_pose(pose: Any, frame: int, run: Any, width: int, height: int, degrees: float) -> None:
    """A small frame's angle is rounded, which moves none of its pixels more than half a pixel."""
    radius, key = math.ceil(math.sqrt(float(width * width + height * height)) / 2), 0
    turns = degrees * (1 / 360) if abs(degrees) < 1e15 else 0.0
    turns -= np.floor(turns)
    if radius <= SMALL:
        steps = 8 * math.ceil(radius * (math.pi / 4))  # One for each pixel round its rim.
        step = i64(turns * steps + 0.5)
        turns, key = step / steps, frame << 32 | width << 24 | height << 16 | step
    pose.key, pose.angle, pose.radius = key, turns * 360, radius
    pose.width, pose.height = width, height
    pose.plain_width, pose.plain_height = run["width"], run["height"]


@inline
def turn_of(pose: Any, frame: Any) -> Turn:
    cos, sin = _cos_sin(pose.angle)
    scale_x, scale_y = pose.width / pose.plain_width, pose.height / pose.plain_height
    half_u, half_v = frame["width"] / 2, frame["height"] / 2
    # The stored part of a frame need not be in its middle.
    off_x = (frame["left"] + half_u - pose.plain_width / 2) * scale_x
    off_y = (frame["top"] + half_v - pose.plain_height / 2) * scale_y
    x, y = pose.width / 2 + off_x * cos - off_y * sin, pose.height / 2 + off_x * sin + off_y * cos
    half_x, half_y = half_u * scale_x, half_v * scale_y
    reach_x, reach_y = abs(half_x * cos) + abs(half_y * sin), abs(half_x * sin) + abs(half_y * cos)
    left, top = math.floor(x - reach_x + 0.49), math.floor(y - reach_y + 0.49)
    width, height = math.ceil(x + reach_x - 0.49) - left, math.ceil(y + reach_y - 0.49) - top

    dx, dy, per_x, per_y = left + 0.5 - x, top + 0.5 - y, ONE / scale_x, ONE / scale_y
    nudge = 2 * SAMPLING_ERROR  # A point just on the line between two pixels takes the second.
    u = i64((dx * cos + dy * sin) * per_x + half_u * ONE + nudge)
    v = i64((dy * cos - dx * sin) * per_y + half_v * ONE + nudge)
    u_across, v_across = i64(cos * per_x), i64(-sin * per_y)
    u_down, v_down = i64(sin * per_x), i64(cos * per_y)
    return Turn(left, top, width, height, u, v, u_across, v_across, u_down, v_down)


class Band(NamedTuple):
    """What lies between two opposite edges of a frame: in a box's row 0, and a row further down."""

    start: float
    length: float
    slope: float


@inline
def bands_of(turn: Turn, frame: Any) -> tuple[Band, Band]:
    across = _band(turn.u, turn.u_across, turn.u_down, i64(frame["width"]))
    return across, _band(turn.v, turn.v_across, turn.v_down, i64(frame["height"]))


@inline
def _band(origin: int, across: int, down: int, size: int) -> Band:
    step = 1 / (float(across) if across else 0.25)
    low, high = SAMPLING_ERROR - origin, size * ONE - origin
    return Band((high if across < 0 else low) * step, abs((high - low) * step), -down * step)


@inline
def row_mask(bands: tuple[Band, Band], row: int, column: int) -> np.uint64:
    """Of the 64 pixels of a box's row from `column` on, those that lie within the frame."""
    first, second = bands
    one, other = first.start + first.slope * row, second.start + second.slope * row
    start = math.ceil(fmin(fmax(fmax(one, other) - column, 0.0), 64.0))
    stop = fmin(one + first.length, other + second.length) - column
    count = math.ceil(fmin(fmax(stop, 0.0), 64.0)) - start
    return ~np.uint64(0) >> np.uint64(64 - count) << np.uint64(start) if count > 0 else np.uint64(0)
