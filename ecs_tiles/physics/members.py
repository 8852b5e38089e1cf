"""The bodies of a crowd as the solver has them: copied out of the tables, and back."""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np

from ecs_tiles.jit.intrinsics import fmax, fmin, prefetch
from ecs_tiles.jit.kernel import inline, kernel_for
from ecs_tiles.jit.types import ArrayOf, Int32s, Records, Slots, record
from ecs_tiles.physics.boxes import Extent, extents
from ecs_tiles.physics.cell_walls import all_open
from ecs_tiles.physics.collisions import OUTLINES, CrowdTables
from ecs_tiles.physics.ground import Ground, crossing_of
from ecs_tiles.physics.movers import Movers, velocity_of
from ecs_tiles.physics.outlines import Obstacles, outline_of
from ecs_tiles.physics.pairs import Buckets, Discs, Pairs, bucket_of, buckets_for, half_of
from ecs_tiles.physics.placement import put
from ecs_tiles.physics.shoving import displace
from ecs_tiles.physics.sweeps import sweep_walls
from ecs_tiles.tilemap.axes import clamp
from ecs_tiles.tilemap.forms import Shapes

RECOVERY = 3.0
"""The share of its speed that a squeezed unit gets back in a second."""
URGE = 8
"""It does so this many times as fast where the crowd ahead is flowing, as through a gate."""
SQUEEZE = 0.05
"""At an overlap of this share of its half size, a unit loses all the speed that was blocked."""
AHEAD = 8
"""Records are prefetched this many units ahead, as the solver's order is not that of the slots."""

MEMBER = record(
    ("way_x", np.float32),  # The direction in which it wants to walk, or zeros.
    ("way_y", np.float32),
    ("overlap", np.float32),  # The deepest in the last pass; negative if no body is near.
    ("swerve", np.float32),  # As in its Pressure.
    ("flow", np.float32),
    ("last_swerve", np.float32),
    ("last_flow", np.float32),
    ("slot", np.int32),
    ("near_walls", np.bool_),
    ("holds", np.bool_),
)
"""What the solver knows of a body besides its DISC."""
ROOM = record(
    ("member", np.int64), *((side, np.float64) for side in ("left", "right", "top", "bottom"))
)
"""The Positions between which walls keep a body."""
Members = Annotated[Records, ArrayOf(MEMBER)]
Rooms = Annotated[Records, ArrayOf(ROOM)]


class Scratch(NamedTuple):
    """The crowd comes first in `discs` and `members`, and then the firm bodies near it."""

    discs: Discs
    members: Members
    rooms: Rooms
    pairs: Pairs
    starts: Int32s
    places: Int32s
    """For each of the crowd, in order of slot, its index in `discs`."""
    nobody: Obstacles


@kernel_for(OUTLINES)
def copy_out(
    ground: Ground,
    shapes: Shapes | None,
    units: Movers,
    tables: CrowdTables,
    slots: Slots,
    scratch: Scratch,
    dt: float,
) -> tuple[float, int, float, int]:
    """Sort the crowd by bucket.

    Gives the buckets' `half` and `stride`, the greatest half size, and the number of rooms.
    """
    total, longest, left, right = 0.0, 0.0, math.inf, 0.0
    for slot in slots:
        x, y = extents(ground, units, np.uintp(slot), units.position[np.uintp(slot)].x, 0.0)
        total, longest = total + fmax(x.half, y.half), fmax(longest, fmax(x.half, y.half))
        left, right = fmin(left, x.position), fmax(right, x.position)
    typical = fmax(fmin(1.5 * total / len(slots), longest * (1 + 1e-9)), 0.5)
    buckets = buckets_for(typical, right - left, scratch.starts)
    _sort(units, slots, buckets, scratch.places)

    rooms = 0
    for index in range(len(slots)):
        slot, place = np.uintp(slots[index]), np.uintp(scratch.places[index])
        later = scratch.places[min(index + AHEAD, len(slots) - 1)]
        prefetch(scratch.discs, later)
        prefetch(scratch.members, later)
        disc = scratch.discs[place]
        member = scratch.members[place]
        pressure = tables.pressure[slot]
        mass = fmin(fmax(units.body[slot].mass, 1e-15), 1e15)
        describe(ground, units, slot, disc, member, 1 / mass)
        disc.row = int(disc.y * buckets.scale)
        member.last_swerve, member.last_flow = pressure.swerve, pressure.flow
        if pressure.swerve:  # Some of the speed that it has lost goes into a step to its right.
            x_speed, y_speed = velocity_of(units, slot)
            share = pressure.swerve * pressure.share * dt
            disc.x, disc.y = fmax(disc.x - y_speed * share, 0.0), disc.y + x_speed * share
        member.near_walls = _find_room(ground, shapes, units, slot, scratch.rooms[rooms])
        scratch.rooms[rooms].member = place
        rooms += member.near_walls
    return typical, buckets.stride, longest, rooms


@inline
def _sort(units: Movers, slots: Slots, buckets: Buckets, places: Int32s) -> None:
    """A counting sort, which keeps those in one bucket in order of slot."""
    starts = buckets.starts
    for index in range(len(starts)):
        starts[index] = 0
    for index in range(len(slots)):
        at = units.position[np.uintp(slots[index])]
        places[index] = bucket_of(buckets, int(at.x * buckets.scale), int(at.y * buckets.scale))
        starts[np.uintp(places[index])] += 1
    total = 0
    for index in range(len(starts)):
        total += starts[index]
        starts[index] = total
    for index in range(len(slots) - 1, -1, -1):
        bucket = np.uintp(places[np.uintp(index)])
        starts[bucket] -= 1
        places[np.uintp(index)] = starts[bucket]


@inline
def describe(
    ground: Ground, units: Movers, slot: Any, disc: Any, member: Any, weight: float
) -> None:
    disc.x, disc.y, disc.weight = units.position[slot].x, units.position[slot].y, weight
    disc.core_x, disc.core_y, disc.radius = outline_of(ground, units, slot)
    disc.is_circle = disc.core_x + disc.core_y == 0
    x, y = velocity_of(units, slot)
    scale = 1 / fmax(math.sqrt(x * x + y * y), 1e-100)
    member.way_x, member.way_y = x * scale, y * scale
    member.overlap, member.swerve, member.flow = -1.0, 0.0, 0.0
    member.slot, member.holds = slot, units.link[slot].holds


@inline
def _find_room(ground: Ground, shapes: Shapes | None, units: Movers, slot: Any, room: Any) -> bool:
    """False if no wall is within half its size, which is the most that the solver moves it."""
    at, crossing = units.position[slot], crossing_of(ground, units, slot)
    x, y = extents(ground, units, slot, at.x, at.y)
    slack = fmin(x.half, y.half)
    left, right = clamp(x.axis, at.x - slack), clamp(x.axis, at.x + slack)
    top, bottom = clamp(y.axis, at.y - slack), clamp(y.axis, at.y + slack)
    wide, tall = Extent(x.axis, at.x, x.half + slack), Extent(y.axis, at.y, y.half + slack)
    at_edge = fmin(right - left, bottom - top) < 1.999 * slack
    if not at_edge and all_open(ground, shapes, wide, tall, crossing):
        return False
    for target, along, across in ((left, x, y), (right, x, y), (top, y, x), (bottom, y, x)):
        end, _ = sweep_walls(ground, shapes, along, across, target, crossing)
        room.left, room.right, room.top, room.bottom = room.right, room.top, room.bottom, end
    return True


@kernel_for(OUTLINES)
def copy_back(
    ground: Ground,
    shapes: Shapes | None,
    units: Movers,
    tables: CrowdTables,
    slots: Slots,
    scratch: Scratch,
    dt: float,
) -> None:
    for index in range(len(slots)):
        slot, place = np.uintp(slots[index]), np.uintp(scratch.places[index])
        later = scratch.places[min(index + AHEAD, len(slots) - 1)]
        prefetch(scratch.discs, later)
        prefetch(scratch.members, later)
        disc, member, at = scratch.discs[place], scratch.members[place], units.position[slot]
        slack = fmin(disc.core_x, disc.core_y) + disc.radius
        x = clamp(ground.x, fmin(fmax(disc.x, at.x - slack), at.x + slack))
        y = clamp(ground.y, fmin(fmax(disc.y, at.y - slack), at.y + slack))
        if member.near_walls | member.holds:
            displace(ground, shapes, scratch.nobody, units, slots[index], x, y, False)
        else:
            put(ground, units, slot, x, y)
        _note_pressure(units, slot, tables.pressure[slot], half_of(disc), member, dt)


@inline
def _note_pressure(
    units: Movers, slot: Any, pressure: Any, half: float, member: Any, dt: float
) -> None:
    last, (x, y) = units.last_move[slot], velocity_of(units, slot)
    step = (x * member.way_x + y * member.way_y) * dt
    if member.overlap < 0 or not step > 0:
        pressure.share, pressure.swerve, pressure.flow = 0.0, 0.0, 1.0 if step > 0 else 0.0
        return
    made = (last.x - last.from_x) * member.way_x + (last.y - last.from_y) * member.way_y
    lost, squeezed = 1 - made / step, member.overlap / (SQUEEZE * half)
    share = fmax(fmin(fmin(lost, squeezed), 1.0), pressure.share)
    eagerness = fmax(fmin(fmax(2 - squeezed, 0.0), 1.0), URGE * member.flow * (squeezed < 8))
    pressure.share = fmax(share - RECOVERY * dt * eagerness, 0.0)
    pressure.flow = 1.0 if lost < 0.5 and squeezed < 1 else member.flow * (member.flow > 0.1)
    pressure.swerve = member.swerve * (member.swerve > 0.1)
