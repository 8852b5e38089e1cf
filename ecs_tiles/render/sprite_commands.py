"""Making a command for each unit in view: which frame it shows, and where."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.components import Facing
from ecs_tiles.ecs.table import Flags, Records, Rows
from ecs_tiles.jit.kernel import fmin, i64, inline, kernel
from ecs_tiles.render.baked_sheets import frame_at

DOWN, FACINGS = int(Facing.DOWN), len(Facing)
IDLE, WALK = 0, 1
FAR = 2.0**30
"""Pixels. What lies further off than this is not drawn."""


class View(NamedTuple):
    """What a frame shows, in world pixels, and when."""

    left: int
    top: int
    width: int
    height: int
    feet_x: int
    feet_y: int
    reach: float
    """No picture extends further than this from its unit's Position."""
    alpha: float
    time: float


class Figures(NamedTuple):
    """The units' arrays, by storage row."""

    ids: Rows
    has_sprite: Flags
    has_position: Flags
    has_velocity: Flags
    has_direction: Flags
    has_clip: Flags
    sprite: Records
    position: Records
    velocity: Records
    direction: Records
    clip: Records
    trail: Records
    playing: NDArray[np.int32]
    """For a unit with a Clip, the number of that clip in its sheet, or -1."""


@kernel
def list_sprites(
    frame: Any,
    arrays: Any,
    first_runs: NDArray[np.int32],
    runs: Records,
    cels: Records,
    commands: NDArray[Any],
    rows: Rows,
    listed: int,
) -> int:
    """Make a command for each unit whose picture touches the view, and count them.

    The first `listed` of `rows` are looked at, or every unit if that is -1. Afterwards `rows` holds
    the row of each command.
    """
    view, units = View(*frame), Figures(*arrays)  # numba takes plain tuples much faster.
    count = 0
    for index in range(listed if listed >= 0 else list_nearby(view, units, rows)):
        row = rows[index]
        sprite = units.sprite[row]
        shown = units.has_sprite[row] and units.has_position[row] and sprite.visible
        if shown and 0 <= sprite.shared < len(first_runs) and first_runs[sprite.shared] >= 0:
            chosen = units.has_clip[row] and units.playing[row] >= 0
            run = runs[first_runs[sprite.shared] + run_number(units, row, chosen)]
            if place(view, units, row, run, commands[count]):
                commands[count]["frame"] = pick_frame(view, units, row, chosen, run, cels)
                rows[count] = row
                count += 1
    return count


@inline
def list_nearby(view: View, units: Figures, rows: Rows) -> int:
    """A first cull, by position alone, since reading memory is what takes the time."""
    middle_x, middle_y = view.left + view.width / 2, view.top + view.height / 2
    reach_x, reach_y = view.width / 2 + view.reach, view.height / 2 + view.reach
    count = 0
    for row in range(np.uint64(len(units.ids))):
        x, y = drawn_position(units.position[row], units.trail[row], view.alpha)
        if (abs(x - middle_x) <= reach_x) & (abs(y - middle_y) <= reach_y):
            rows[np.uint64(count)] = row
            count += 1
    return count


@inline
def drawn_position(position: Any, trail: Any, alpha: float) -> tuple[float, float]:
    x, y = position.x, position.y
    if alpha < 1 and (trail.x == x) & (trail.y == y):  # Or else it was teleported since its step.
        x = trail.from_x + (x - trail.from_x) * alpha
        y = trail.from_y + (y - trail.from_y) * alpha
    return x, y


@inline
def run_number(units: Figures, row: int, chosen: bool) -> int:
    velocity = units.velocity[row]
    walking = units.has_velocity[row] and (velocity.x != 0 or velocity.y != 0)
    clip = units.playing[row] if chosen else WALK if walking else IDLE
    facing = units.direction[row].facing % FACINGS if units.has_direction[row] else DOWN
    return i64(clip) * FACINGS + i64(facing)


@inline
def place(view: View, units: Figures, row: int, run: Any, command: Any) -> bool:
    """Put the frame's bottom centre on the feet. False if nothing of it would show."""
    sprite = units.sprite[row]
    x, y = drawn_position(units.position[row], units.trail[row], view.alpha)
    if not abs(x) + abs(y) + abs(sprite.offset_x) + abs(sprite.offset_y) < FAR:
        return False
    left = math.floor(x) + view.feet_x - run["width"] // 2 - math.floor(sprite.offset_x) - view.left
    top = math.floor(y) + view.feet_y - run["height"] - math.floor(sprite.offset_y) - view.top
    in_view = -run["width"] < left < view.width and -run["height"] < top < view.height
    if not (in_view and sprite.opacity > 0):
        return False
    command["left"], command["top"], command["y"] = left, top, math.floor(y)
    command["layer"] = min(max(i64(sprite.layer), -(2**31)), 2**31 - 1)
    tint = sprite.tint
    command["tint"] = i64(tint[0]) << 16 | i64(tint[1]) << 8 | i64(tint[2])
    command["opacity"] = i64(fmin(sprite.opacity, 1.0) * 255 + 0.5)
    return i64(command["opacity"]) > 0


@inline
def pick_frame(view: View, units: Figures, row: int, chosen: bool, run: Any, cels: Records) -> int:
    # Steps of the golden ratio spread any run of ids evenly, so a crowd doesn't march in step.
    seconds, head_start, loop = view.time, (units.ids[row] * 40503 & 0xFFFF) / 0x10000, True
    if chosen:
        seconds, head_start, loop = units.clip[row].elapsed, 0.0, units.clip[row].loop
    return frame_at(run, cels, seconds, units.sprite[row].fps, head_start, loop)
