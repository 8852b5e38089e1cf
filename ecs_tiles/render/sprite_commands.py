"""Making a command for each unit in view: which frame it shows, and where."""

import math
from typing import Any, NamedTuple

import numpy as np

from ecs_tiles.components import Position
from ecs_tiles.ecs.access import Has, Read
from ecs_tiles.jit.intrinsics import fmax, fmin, i64
from ecs_tiles.jit.kernel import inline, kernel
from ecs_tiles.jit.types import Int32s, Slots
from ecs_tiles.physics.families import Kin
from ecs_tiles.physics.movers import LastMove
from ecs_tiles.render.baked_sheets import Cels, Runs
from ecs_tiles.render.draw_commands import DrawCommands
from ecs_tiles.render.playback import (
    FACINGS,
    IDLE,
    WALK,
    Actors,
    cel_at,
    facing_of,
    idle_phase,
    is_walking,
    walk_phase,
)
from ecs_tiles.render.turning import Poses, angle_of, set_pose

EFFECTS = "effects"
"""The feature of worlds that have turned or scaled Sprites, or children."""
FAR = 2.0**30
"""Pixels. What lies further off than this is not drawn."""
LARGEST_SCALE = 1024.0


class View(NamedTuple):
    """What a frame shows, in world pixels, and when."""

    left: int
    top: int
    width: int
    height: int
    feet_x: int
    feet_y: int
    reach: float
    """No picture extends further than this from its unit's Position, or its root's."""
    alpha: float
    time: float
    followed: int
    skew: int
    """The slot at the root of the followed unit, and the pixels by which to draw it lower."""


class Places(NamedTuple):
    has_position: Has[Position]
    position: Read[Position]
    last_move: Read[LastMove]


class Art(NamedTuple):
    first_runs: Int32s
    """By a Sprite's `shared`, where its sheet starts in `runs`; or less than 0."""
    runs: Runs
    cels: Cels
    playing: Int32s
    """For a unit that shows a Clip, the number of that clip in its own sheet, or -1."""


class Effects(NamedTuple):
    kin: Kin
    """Empty if no unit is a child."""
    poses: Poses


class Listing(NamedTuple):
    candidates: Slots
    commands: DrawCommands
    owners: Slots
    """The slot of each command."""


@kernel
def list_sprites(
    view: View,
    places: Places,
    units: Actors,
    art: Art,
    effects: Effects | None,
    out: Listing,
    listed: int,
) -> int:
    """Make a command for each unit whose picture touches the view, and count them.

    Only `candidates[:listed]` are looked at or, if `listed` is -1, every slot below its length.
    """
    count = 0
    for index in range(listed if listed >= 0 else list_nearby(view, places, out.candidates)):
        slot = root = max(i64(out.candidates[index]), 0)  # So no index needs a check for its sign.
        if effects is not None and len(effects.kin):
            # A family is listed together, when its root comes up.
            slot *= not effects.kin[root].root
            while effects.kin[slot].before:
                slot = i64(effects.kin[slot].before)
        while slot:
            if make_command(view, places, units, art, effects, root, slot, out.commands, count):
                out.owners[count], count = slot, count + 1
            slot = i64(effects.kin[slot].after) if effects is not None and len(effects.kin) else 0
    return count


@inline
def list_nearby(view: View, places: Places, slots: Slots) -> int:
    """A first cull, by position alone, since reading memory is what takes the time."""
    middle_x, middle_y = view.left + view.width / 2, view.top + view.height / 2
    reach_x, reach_y = view.width / 2 + view.reach, view.height / 2 + view.reach
    count = 0
    for slot in range(np.uint64(len(slots))):
        x, y = drawn_position(places.position[slot], places.last_move[slot], view.alpha)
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
def feet_in_view(
    view: View, places: Places, root: int, dx: float, dy: float
) -> tuple[int, int, int]:
    """The pixel that is an offset away from a unit's feet, and the row that the unit sorts by.

    The offset is rounded by itself, so that a child never slips against its parent.
    """
    x, y = drawn_position(places.position[root], places.last_move[root], view.alpha)
    if not (places.has_position[root] and abs(x) + abs(y) + abs(dx) + abs(dy) < FAR):
        return int(4 * FAR), 0, 0
    top = view.top - view.skew * (root == view.followed)
    across, down = math.floor(x) + math.floor(dx), math.floor(y) + math.floor(dy)
    return across + view.feet_x - view.left, down + view.feet_y - top, math.floor(y)


@inline
def first_run(units: Actors, art: Art, slot: int) -> int:
    """Where a unit's sheet starts in `runs`, or less than 0 if it has none."""
    shared = units.sprite[slot].shared
    known = units.has_sprite[slot] and 0 <= shared < len(art.first_runs)
    return i64(art.first_runs[shared]) if known else -1


@inline
def model_of(units: Actors, art: Art, kin: Any, slot: int) -> int:
    """The unit whose frame this one shows: an ancestor with `share_frame`, or else itself."""
    return i64(kin.model) if first_run(units, art, kin.model) >= 0 else slot


class Appearance(NamedTuple):
    """A Sprite's effects, with those of the Sprite whose frame it shares."""

    x: float
    y: float
    """How far the picture is from the feet."""
    angle: float
    scale: float
    opacity: float
    flash: float


@inline
def appearance_of(units: Actors, slot: int, model: int) -> Appearance:
    own, its = units.sprite[slot], units.sprite[model]
    x, y, opacity = -np.floor(own.offset_x), -np.floor(own.offset_y), own.opacity * own.visible
    if model == slot:
        return Appearance(x, y, own.angle, own.scale, opacity, own.flash)
    return Appearance(
        x - np.floor(its.offset_x),
        y - np.floor(its.offset_y),
        own.angle + its.angle,
        own.scale * its.scale,
        opacity * its.opacity * its.visible,
        fmax(own.flash, its.flash),
    )


@inline
def scaled(side: int, scale: float) -> int:
    return i64(side * fmin(scale, LARGEST_SCALE) + 0.5) if scale > 0 else 0


@inline
def make_command(
    view: View,
    places: Places,
    units: Actors,
    art: Art,
    effects: Effects | None,
    root: int,
    slot: int,
    commands: DrawCommands,
    index: int,
) -> bool:
    """Put the frame's bottom centre on the feet. False if nothing of it would show."""
    first = first_run(units, art, slot)
    if first < 0:
        return False
    command, sprite, model, dx, dy, layer = commands[index], units.sprite[slot], slot, 0.0, 0.0, 0.0
    if effects is not None and slot != root:
        kin = effects.kin[slot]
        model = model_of(units, art, kin, slot)
        dx, dy, layer = kin.x, kin.y, float(units.sprite[root].layer * units.has_sprite[root])
    look, run = appearance_of(units, slot, model), art.runs[first]
    x, y, row = feet_in_view(view, places, root, dx + look.x, dy + look.y)
    width, height, turns = i64(run["width"]), i64(run["height"]), False
    if effects is not None:
        aims = sprite.aims | units.sprite[model].aims
        turns = aims | (look.angle != 0) | (look.scale != 1)
        angle = look.angle + (heading_of(units, root, model) if aims else 0.0)
        if look.scale != 1:
            width, height = scaled(width, look.scale), scaled(height, look.scale)
    left, top, margin = x - width // 2, y - height, (max(width, height) // 2 + 1) * turns
    in_view = (
        -width - margin < left < view.width + margin
        and -height - margin < top < view.height + margin
    )
    if not (in_view and look.opacity > 0 and width * height > 0):
        return False

    command["left"], command["top"], command["y"], command["turned"] = left, top, row, turns
    command["layer"] = i64(fmin(fmax(layer + sprite.layer, -(2.0**31)), 2.0**31 - 1))
    command["tint"] = as_rgb(sprite.tint)
    command["opacity"], command["flash"] = as_byte(look.opacity), as_byte(look.flash)
    command["frame"] = frame = pick_frame(units, art, slot, model, first, view.time)
    if effects is not None and turns:
        set_pose(effects.poses[index], frame, run, width, height, angle)
    return i64(command["opacity"]) > 0


@inline
def as_rgb(color: Any) -> int:
    """0xRRGGBB."""
    return i64(color[0]) << 16 | i64(color[1]) << 8 | i64(color[2])


@inline
def as_byte(share: float) -> int:
    return i64(fmin(share, 1.0) * 255 + 0.5) if share > 0 else 0


@inline
def heading_of(units: Actors, root: int, slot: int) -> float:
    """The angle of its Velocity in degrees or, once it has stopped, the last that it had."""
    slot = slot if units.has_velocity[slot] else root
    velocity, gait = units.velocity[slot], units.gait[slot]
    moves = units.has_velocity[slot] and (velocity.x != 0 or velocity.y != 0)
    x, y = (velocity.x, velocity.y) if moves else (gait.x, gait.y)
    return angle_of(x, y) if 0 < abs(x) + abs(y) < np.inf else 0.0


@inline
def pick_frame(units: Actors, art: Art, slot: int, model: int, first: int, time: float) -> int:
    """The frame of a unit's own sheet at the place that its model has got to in its sheet."""
    clip = i64(art.playing[model]) if units.has_clip[model] else -1
    facing = facing_of(units, model)
    its_first = first if model == slot else first_run(units, art, model)
    number = clip if clip >= 0 else WALK if is_walking(units, model) else IDLE
    run, loop = art.runs[its_first + facing + FACINGS * number], True
    if clip >= 0:
        phase, loop = (units.clip[model].elapsed, 0.0), units.clip[model].loop
    elif number == WALK:
        opening, standing = art.cels[run["first"]], art.cels[art.runs[its_first + facing]["first"]]
        stride = opening["end"] / run["seconds"] if run["seconds"] else 1 / run["count"]
        phase = walk_phase(units, model, time, stride * (opening["frame"] == standing["frame"]))
    else:
        phase = idle_phase(units, model, time)
    cel = cel_at(run, art.cels, phase, units.sprite[model].fps, loop)
    if model != slot:
        own = number if clip < 0 else i64(art.playing[slot])
        run = art.runs[first + facing + FACINGS * max(own, IDLE)]
        cel = min(cel, run["count"] - 1) if own >= 0 else 0
    return i64(art.cels[run["first"] + cel]["frame"])
