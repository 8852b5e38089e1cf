"""Making a command for each unit in view: which frame it shows, and where."""

import math
from typing import Any, NamedTuple

import numpy as np

from ecs_tiles.components import Clip, Direction, Facing, Position, Sprite, Velocity
from ecs_tiles.ecs.access import Has, Ids, Read
from ecs_tiles.jit.intrinsics import fmin, i64
from ecs_tiles.jit.kernel import inline, kernel
from ecs_tiles.jit.types import (
    Int32s,
    Records,
    Slots,
)
from ecs_tiles.physics.movers import LastMove
from ecs_tiles.render.baked_sheets import Cels, Runs, frame_at
from ecs_tiles.render.compositor import DrawCommands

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


class Drawables(NamedTuple):
    ids: Ids
    has_sprite: Has[Sprite]
    has_position: Has[Position]
    has_velocity: Has[Velocity]
    has_direction: Has[Direction]
    has_clip: Has[Clip]
    sprite: Read[Sprite]
    position: Read[Position]
    velocity: Read[Velocity]
    direction: Read[Direction]
    clip: Read[Clip]
    last_move: Read[LastMove]


@kernel
def list_sprites(
    view: View,
    units: Drawables,
    playing: Int32s,
    first_runs: Int32s,
    runs: Runs,
    cels: Cels,
    commands: DrawCommands,
    slots: Slots,
    listed: int,
) -> int:
    """Make a command for each unit whose picture touches the view, and count them.

    The candidates are `slots[:listed]` or, if `listed` is -1, every slot below `len(slots)`.
    Afterwards `slots` holds the slot of each command. `playing` has, for a unit with a Clip, the
    number of that clip in its sheet, or -1.
    """
    count = 0
    for index in range(listed if listed >= 0 else list_nearby(view, units, slots)):
        slot = slots[index]
        sprite = units.sprite[slot]
        shown = units.has_sprite[slot] and units.has_position[slot] and sprite.visible
        if shown and 0 <= sprite.shared < len(first_runs) and first_runs[sprite.shared] >= 0:
            clip = i64(playing[slot]) if units.has_clip[slot] else -1
            run = runs[first_runs[sprite.shared] + run_number(units, slot, clip)]
            if place(view, units, slot, run, commands[count]):
                commands[count]["frame"] = pick_frame(view, units, slot, clip >= 0, run, cels)
                slots[count] = slot
                count += 1
    return count


@inline
def list_nearby(view: View, units: Drawables, slots: Slots) -> int:
    """A first cull, by position alone, since reading memory is what takes the time."""
    middle_x, middle_y = view.left + view.width / 2, view.top + view.height / 2
    reach_x, reach_y = view.width / 2 + view.reach, view.height / 2 + view.reach
    count = 0
    for slot in range(np.uint64(len(slots))):
        x, y = drawn_position(units.position[slot], units.last_move[slot], view.alpha)
        if (abs(x - middle_x) <= reach_x) & (abs(y - middle_y) <= reach_y):
            slots[np.uint64(count)] = slot
            count += 1
    return count


@inline
def drawn_position(position: Any, last: Any, alpha: float) -> tuple[float, float]:
    x, y = position.x, position.y
    if alpha < 1 and (last.x == x) & (last.y == y):  # Or else it was teleported since its step.
        x = last.from_x + (x - last.from_x) * alpha
        y = last.from_y + (y - last.from_y) * alpha
    return x, y


@inline
def run_number(units: Drawables, slot: int, chosen: int) -> int:
    velocity = units.velocity[slot]
    walking = units.has_velocity[slot] and (velocity.x != 0 or velocity.y != 0)
    clip = chosen if chosen >= 0 else WALK if walking else IDLE
    facing = units.direction[slot].facing % FACINGS if units.has_direction[slot] else DOWN
    return i64(clip) * FACINGS + i64(facing)


@inline
def place(view: View, units: Drawables, slot: int, run: Any, command: Any) -> bool:
    """Put the frame's bottom centre on the feet. False if nothing of it would show."""
    sprite = units.sprite[slot]
    x, y = drawn_position(units.position[slot], units.last_move[slot], view.alpha)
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
def pick_frame(
    view: View, units: Drawables, slot: int, chosen: bool, run: Any, cels: Records
) -> int:
    # Steps of the golden ratio spread any run of ids evenly, so a crowd doesn't march in step.
    seconds, head_start, loop = view.time, (units.ids[slot] * 40503 & 0xFFFF) / 0x10000, True
    if chosen:
        seconds, head_start, loop = units.clip[slot].elapsed, 0.0, units.clip[slot].loop
    return frame_at(run, cels, seconds, units.sprite[slot].fps, head_start, loop)
