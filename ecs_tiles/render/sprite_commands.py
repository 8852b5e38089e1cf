"""Making a command for each unit in view: which frame it shows, and where."""

import math
from typing import Any, NamedTuple

import numpy as np

from ecs_tiles.components import (
    Clip,
    Controlled,
    Direction,
    Facing,
    Position,
    Sprite,
    TileStep,
    Velocity,
)
from ecs_tiles.ecs.access import Has, Ids, Read
from ecs_tiles.jit.intrinsics import fmax, fmin, i64
from ecs_tiles.jit.kernel import inline, kernel
from ecs_tiles.jit.types import (
    Int32s,
    Records,
    Slots,
)
from ecs_tiles.physics.movers import Gait, LastMove
from ecs_tiles.render.baked_sheets import Cels, Runs, frame_at
from ecs_tiles.render.compositor import DrawCommands

DOWN, FACINGS = int(Facing.DOWN), len(Facing)
IDLE, WALK = 0, 1
IN_STEP, DRIFTING = 0.5, 2.0
"""The seconds for which walkers keep in step, and those in which they then drift apart."""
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
    followed: int
    skew: int
    """The slot of the unit that the camera follows, and the pixels by which to draw it lower."""


class Drawables(NamedTuple):
    ids: Ids
    has_sprite: Has[Sprite]
    has_position: Has[Position]
    has_velocity: Has[Velocity]
    has_direction: Has[Direction]
    has_clip: Has[Clip]
    has_tile_step: Has[TileStep]
    has_controlled: Has[Controlled]
    sprite: Read[Sprite]
    position: Read[Position]
    velocity: Read[Velocity]
    direction: Read[Direction]
    clip: Read[Clip]
    tile_step: Read[TileStep]
    last_move: Read[LastMove]
    gait: Read[Gait]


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
            walking = clip < 0 and is_walking(units, slot)
            idle = first_runs[sprite.shared] + facing_of(units, slot)
            run = runs[idle + FACINGS * (clip if clip >= 0 else WALK if walking else IDLE)]
            if place(view, units, slot, run, commands[count]):
                if walking:
                    frame = walking_frame(view, units, slot, run, runs[idle], cels)
                else:
                    frame = pick_frame(view, units, slot, clip >= 0, run, cels)
                commands[count]["frame"] = frame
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
def is_walking(units: Drawables, slot: int) -> bool:
    velocity = units.velocity[slot]
    if units.has_velocity[slot] and (velocity.x != 0 or velocity.y != 0):
        return True
    return bool(units.has_tile_step[slot] and units.tile_step[slot].col >= 0)


@inline
def facing_of(units: Drawables, slot: int) -> int:
    return i64(units.direction[slot].facing % FACINGS if units.has_direction[slot] else DOWN)


@inline
def place(view: View, units: Drawables, slot: int, run: Any, command: Any) -> bool:
    """Put the frame's bottom centre on the feet. False if nothing of it would show."""
    sprite = units.sprite[slot]
    x, y = drawn_position(units.position[slot], units.last_move[slot], view.alpha)
    if not abs(x) + abs(y) + abs(sprite.offset_x) + abs(sprite.offset_y) < FAR:
        return False
    left = math.floor(x) + view.feet_x - run["width"] // 2 - math.floor(sprite.offset_x) - view.left
    top = math.floor(y) + view.feet_y - run["height"] - math.floor(sprite.offset_y) - view.top
    top += view.skew * (slot == view.followed)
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
    seconds, head_start, loop = view.time, spread(units.ids[slot]), True
    if chosen:
        seconds, head_start, loop = units.clip[slot].elapsed, 0.0, units.clip[slot].loop
    return frame_at(run, cels, seconds, units.sprite[slot].fps, head_start, loop)


@inline
def walking_frame(
    view: View, units: Drawables, slot: int, run: Any, idle: Any, cels: Records
) -> int:
    """A walk begins on its first stride. Those who set off together then drift out of step."""
    gait, first = units.gait[slot], cels[run["first"]]
    seconds = view.time - gait.began if gait.walking else 0.0
    head_start = 0.0
    if first["frame"] == cels[idle["first"]]["frame"]:  # The clip opens with the standing picture.
        head_start = first["end"] / run["seconds"] if run["seconds"] else 1 / run["count"]
    drift = fmin(fmax(seconds - IN_STEP, 0.0) / DRIFTING, 1.0) if gait.has_stood else 1.0
    if not units.has_controlled[slot]:
        head_start += (1 - head_start) * drift * spread(units.ids[slot] - 1)
    return frame_at(run, cels, seconds, units.sprite[slot].fps, head_start, True)


@inline
def spread(entity: int) -> float:
    """From 0 to 1. Steps of the golden ratio spread any run of ids evenly."""
    return float(entity * 40503 & 0xFFFF) / 0x10000
