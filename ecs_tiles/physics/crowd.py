"""The crowd solver: parting the bodies with a mass, once all have walked.

It is position-based. In each of a few passes, every pair that overlaps is moved apart, the lighter
by more. That alone would let a pressing crowd sink into itself, so a unit that is still squeezed
afterwards loses some of its speed, and gets it back slowly.
"""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np

from ecs_tiles.jit.intrinsics import fmax, fmin, i64
from ecs_tiles.jit.kernel import inline, kernel_for
from ecs_tiles.jit.types import ArrayOf, Int32s, Records, record
from ecs_tiles.physics.boxes import CONTACT, Extent, extents
from ecs_tiles.physics.cell_walls import all_open
from ecs_tiles.physics.census import Census
from ecs_tiles.physics.collisions import OUTLINES, Jostlers
from ecs_tiles.physics.ground import Ground, crossing_of
from ecs_tiles.physics.movers import OUTLINE, Movers, velocity_of
from ecs_tiles.physics.outlines import OBSTACLE, Obstacles, combined, outline_of, penetration
from ecs_tiles.physics.pairs import (
    DISC,
    MOST_PAIRS,
    PAIR,
    Buckets,
    Discs,
    Pairs,
    bucket_of,
    buckets_for,
    half_of,
    pair_other,
    pair_typical,
)
from ecs_tiles.physics.placement import put
from ecs_tiles.physics.shoving import displace
from ecs_tiles.physics.sweeps import sweep_walls
from ecs_tiles.tilemap.axes import clamp
from ecs_tiles.tilemap.forms import Shapes

PASSES, STRETCHES = 4, 8
NUDGE = 0.25
"""In pixels a tick: how far a unit steps to its right of one that it meets head on."""
FADING = 0.95
"""How much of a swerve passes to the unit behind."""
RECOVERY = 3.0
"""The share of its speed that a squeezed unit gets back in a second."""
SQUEEZE = 0.05
"""An overlap of this share of its half size takes all of a unit's speed that it can't use."""

MEMBER = record(
    *((name, np.float64) for name in ("left", "right", "top", "bottom")),  # Where walls let it be.
    ("way_x", np.float32),  # The direction in which it wants to walk, or zeros.
    ("way_y", np.float32),
    ("overlap", np.float32),  # The deepest with a body ahead of it; negative if none is near.
    ("swerve", np.float32),  # As in its Pressure.
    ("swerved", np.float32),  # That, in the last tick.
    ("slot", np.int32),
    ("travels", np.bool_),  # Whether a behaviour is taking it somewhere far off.
    ("near_walls", np.bool_),
    ("holds", np.bool_),
)
"""What the solver knows of a body besides its DISC."""
Members = Annotated[Records, ArrayOf(MEMBER)]


class Scratch(NamedTuple):
    """The crowd comes first in `discs` and `members`, and then the firm bodies near it."""

    discs: Discs
    members: Members
    pairs: Pairs
    starts: Int32s
    nobody: Obstacles


class Crowd:
    def __init__(self) -> None:
        self._room = 0

    def jostle(
        self,
        ground: Ground,
        shapes: Shapes | None,
        units: Movers,
        jostlers: Jostlers,
        census: Census,
        dt: float,
    ) -> None:
        count = len(census.crowd) + len(census.firm)
        pairs, buckets = (
            (MOST_PAIRS + 6) * len(census.crowd),
            16 << (len(census.crowd) // 4).bit_length(),
        )
        if self._room < count:
            self._room = room = 2 * count
            kinds = (
                (room, DISC),
                (room, MEMBER),
                ((MOST_PAIRS + 6) * room, PAIR),
                (8 * room + 32, np.int32),
            )
            self._arrays = [np.zeros(*kind) for kind in (*kinds, (0, OBSTACLE))]
        discs, members, all_pairs, starts, nobody = self._arrays
        # The lengths bear on the result, so they go by the crowd, and not by what it once was.
        scratch = Scratch(discs, members, all_pairs[:pairs], starts[: buckets + 1], nobody)
        solve(ground, shapes, units, jostlers, census, scratch, dt)


@kernel_for(OUTLINES)
def solve(
    ground: Ground,
    shapes: Shapes | None,
    units: Movers,
    jostlers: Jostlers,
    census: Census,
    scratch: Scratch,
    dt: float,
) -> None:
    discs, members, crowd = scratch.discs, scratch.members, len(census.crowd)
    buckets, longest = sort_crowd(ground, shapes, units, jostlers, census, scratch, dt)
    firm = 0
    for slot in census.firm:
        describe(ground, units, slot, discs[crowd], members[crowd], 0.0)
        before, firm = (
            firm,
            pair_other(buckets, discs, len(census.crowd), crowd, longest, scratch.pairs, firm),
        )
        crowd += firm > before
    crowd, count = len(census.crowd), firm
    for index in range(crowd):
        half = half_of(discs[np.uintp(index)])
        if half <= buckets.half:
            count = pair_typical(buckets, discs[:crowd], index, scratch.pairs, count)
        else:
            count = pair_other(buckets, discs, crowd, index, half, scratch.pairs, count)
    count = firm + meet(jostlers, discs, members, scratch.pairs[firm:count], dt)
    with_firm = scratch.pairs[: meet_firm(units, jostlers, discs, members, scratch.pairs[:firm])]
    among = scratch.pairs[firm:count]

    for number in range(PASSES):
        relax(discs, members, among, number)
        for index in range(len(with_firm)):
            part(discs, with_firm[index])
        for index in range(crowd):
            disc, member = discs[np.uintp(index)], members[np.uintp(index)]
            disc.x = fmin(fmax(disc.x, member.left), member.right)
            disc.y = fmin(fmax(disc.y, member.top), member.bottom)

    for index in range(crowd):
        disc, member = discs[np.uintp(index)], members[np.uintp(index)]
        slot = i64(member.slot)
        if member.near_walls | member.holds:
            displace(ground, shapes, scratch.nobody, units, slot, disc.x, disc.y)
        else:
            put(ground, units, slot, disc.x, disc.y)
        note_pressure(units, jostlers.pressure[slot], disc, member, dt)


@inline
def sort_crowd(
    ground: Ground,
    shapes: Shapes | None,
    units: Movers,
    jostlers: Jostlers,
    census: Census,
    scratch: Scratch,
    dt: float,
) -> tuple[Buckets, float]:
    """A counting sort by bucket. Also gives the greatest half size."""
    total, longest, left, right = 0.0, 0.0, math.inf, 0.0
    for slot in census.crowd:
        x, y = extents(ground, units, slot, units.position[slot].x, 0.0)
        total, longest = total + fmax(x.half, y.half), fmax(longest, fmax(x.half, y.half))
        left, right = fmin(left, x.position), fmax(right, x.position)
    typical = fmax(fmin(1.5 * total / len(census.crowd), longest * (1 + 1e-9)), 0.5)
    buckets, starts = buckets_for(typical, right - left, scratch.starts), scratch.starts
    for index in range(len(starts)):
        starts[index] = 0
    for slot in census.crowd:
        at = units.position[slot]
        starts[
            np.uintp(bucket_of(buckets, int(at.x * buckets.scale), int(at.y * buckets.scale)))
        ] += 1
    for index in range(1, len(starts)):
        starts[index] += starts[index - 1]
    for index in range(len(census.crowd) - 1, -1, -1):
        slot = census.crowd[index]
        at, mass = units.position[slot], units.body[slot].mass
        row = int(at.y * buckets.scale)
        bucket = np.uintp(bucket_of(buckets, int(at.x * buckets.scale), row))
        starts[bucket] -= 1
        disc, member = (
            scratch.discs[np.uintp(starts[bucket])],
            scratch.members[np.uintp(starts[bucket])],
        )
        describe(ground, units, slot, disc, member, 1 / fmin(fmax(mass, 1e-15), 1e15))
        disc.row = row
        find_room(ground, shapes, units, slot, member)
        swerve(ground, units, jostlers, disc, member, dt)
    return buckets, longest


@inline
def describe(
    ground: Ground, units: Movers, slot: int, disc: Any, member: Any, weight: float
) -> None:
    disc.x, disc.y, disc.weight = units.position[slot].x, units.position[slot].y, weight
    disc.core_x, disc.core_y, disc.radius = outline_of(ground, units, slot)
    x, y = velocity_of(units, slot)
    scale = 1 / fmax(math.sqrt(x * x + y * y), 1e-100)
    member.way_x, member.way_y, member.overlap = x * scale, y * scale, -1.0
    member.slot, member.holds = slot, units.link[slot].holds


@inline
def swerve(
    ground: Ground, units: Movers, jostlers: Jostlers, disc: Any, member: Any, dt: float
) -> None:
    """One who is held up by an oncoming stream, or behind one who is, steps to its right."""
    slot, pressure = member.slot, jostlers.pressure[member.slot]
    member.swerve, member.swerved, member.travels = 0.0, pressure.swerve, False
    if jostlers.has_course[slot] and jostlers.course[slot].goal >= 0:
        row, col = divmod(jostlers.course[slot].goal, ground.y.stride)
        far = fmax(abs(col * ground.x.tile - disc.x), abs(row * ground.y.tile - disc.y))
        member.travels = far > 3 * ground.x.tile + 4 * half_of(disc)
    if pressure.swerve:
        (x, y), share = velocity_of(units, slot), pressure.swerve * pressure.share * dt
        disc.x, disc.y = disc.x - y * share, disc.y + x * share


@inline
def find_room(ground: Ground, shapes: Shapes | None, units: Movers, slot: int, member: Any) -> None:
    """In a tick, the solver moves a body by at most half its size, and never into a wall."""
    at, crossing = units.position[slot], crossing_of(ground, units, slot)
    x, y = extents(ground, units, slot, at.x, at.y)
    slack = fmin(x.half, y.half)
    member.left, member.right = clamp(x.axis, at.x - slack), clamp(x.axis, at.x + slack)
    member.top, member.bottom = clamp(y.axis, at.y - slack), clamp(y.axis, at.y + slack)
    wide, tall = Extent(x.axis, at.x, x.half + slack), Extent(y.axis, at.y, y.half + slack)
    member.near_walls = not all_open(ground, shapes, wide, tall, crossing)
    if member.near_walls:
        member.left = sweep_walls(ground, shapes, x, y, member.left, crossing)[0]
        member.right = sweep_walls(ground, shapes, x, y, member.right, crossing)[0]
        member.top = sweep_walls(ground, shapes, y, x, member.top, crossing)[0]
        member.bottom = sweep_walls(ground, shapes, y, x, member.bottom, crossing)[0]


@inline
def relax(discs: Discs, members: Members, pairs: Pairs, number: int) -> None:
    """One pass. Going back and forth by turns keeps the crowd from creeping one way.

    Neighbours in the list share a body, so each would wait for the last. Taking the pairs from
    several stretches of it in turn lets the processor work on them all at once.
    """
    length = len(pairs) // STRETCHES + 1
    for step in range(length):
        for index in range(length - 1 - step if number & 1 else step, len(pairs), length):
            pair = pairs[np.uintp(index)]
            depth = part(discs, pair)
            if number == PASSES - 1:
                one, other = members[pair.a], members[pair.b]
                one.overlap, other.overlap = fmax(one.overlap, depth), fmax(other.overlap, depth)


@inline
def part(discs: Discs, pair: Any) -> float:
    """Gives the depth of the overlap."""
    a, b = discs[pair.a], discs[pair.b]
    depth, x, y = penetration(combined(a, b), b.x - a.x, b.y - a.y)
    depth = fmax(depth, 0.0)
    share = depth * (a.weight / (a.weight + b.weight))
    a.x, a.y = a.x - x * share, a.y - y * share
    b.x, b.y = b.x + x * (depth - share), b.y + y * (depth - share)
    return depth


@inline
def meet(jostlers: Jostlers, discs: Discs, members: Members, pairs: Pairs, dt: float) -> int:
    """Drop the pairs that meet by cells, and count the rest. Those that meet head on step aside."""
    count = 0
    for index in range(len(pairs)):
        pair = pairs[np.uintp(index)]
        one, other, a, b = members[pair.a], members[pair.b], discs[pair.a], discs[pair.b]
        pairs[np.uintp(count)] = pair
        count += not (one.holds & other.holds)
        dx, dy = b.x - a.x, b.y - a.y
        if dx == 0 and dy == 0:  # They part in a direction that their ids give.
            mixed = jostlers.ids[one.slot] * 40503 + jostlers.ids[other.slot] * 30011
            b.x, b.y = (
                b.x + ((mixed & 255) - 127.5) / 4096,
                b.y + ((mixed >> 8 & 255) - 127.5) / 4096,
            )
        elif one.way_x * other.way_x + one.way_y * other.way_y > 0:
            if one.way_x * dx + one.way_y * dy > 0:
                one.swerve = fmax(one.swerve, other.swerved * FADING)
            else:
                other.swerve = fmax(other.swerve, one.swerved * FADING)
        else:
            depth, x, y = penetration(combined(a, b), dx, dy)
            mine, its = one.way_x * x + one.way_y * y, -(other.way_x * x + other.way_y * y)
            head_on = (mine > 0.7) & (its > 0.7)
            into_one_at_rest = (
                (fmax(mine, its) > 0.99) & (mine * its == 0) & (a.radius * b.radius > 0)
            )
            if depth > 0 and (head_on or into_one_at_rest) and not (one.holds & other.holds):
                if head_on and one.travels and other.travels:
                    one.swerve = other.swerve = 1.0
                step = 2 * NUDGE * fmin(60 * dt, 4.0)
                share = step * (a.weight / (a.weight + b.weight))
                a.x, a.y = a.x - y * share, a.y + x * share
                b.x, b.y = b.x + y * (step - share), b.y - x * (step - share)
    return count


@inline
def meet_firm(
    units: Movers, jostlers: Jostlers, discs: Discs, members: Members, pairs: Pairs
) -> int:
    """Like `meet`, where each pair's first is firm. Walking into that is a bump."""
    count = 0
    for index in range(len(pairs)):
        firm, member, a, b = (
            members[pairs[index].a],
            members[pairs[index].b],
            discs[pairs[index].a],
            discs[pairs[index].b],
        )
        if not (firm.holds & member.holds):
            pairs[count] = pairs[index]
            count += 1
            depth, x, y = penetration(combined(a, b), b.x - a.x, b.y - a.y)
            last, blocker = units.last_move[member.slot], jostlers.blocker[member.slot]
            if depth > CONTACT and member.way_x * x + member.way_y * y < 0:
                if abs(x) > abs(y):
                    last.bump_x, blocker.x = OUTLINE, jostlers.ids[firm.slot]
                else:
                    last.bump_y, blocker.y = OUTLINE, jostlers.ids[firm.slot]
    return count


@inline
def note_pressure(units: Movers, pressure: Any, disc: Any, member: Any, dt: float) -> None:
    last, (x, y) = units.last_move[member.slot], velocity_of(units, member.slot)
    step = (x * member.way_x + y * member.way_y) * dt
    pressure.swerve = member.swerve * (member.swerve > 0.1) * member.travels
    if member.overlap < 0 or not step > 0:
        pressure.share = 0.0
        return
    lost = (
        1 - ((last.x - last.from_x) * member.way_x + (last.y - last.from_y) * member.way_y) / step
    )
    squeezed = member.overlap / (SQUEEZE * half_of(disc))
    share = fmax(fmin(fmin(lost, squeezed), 1.0), pressure.share)
    pressure.share = fmax(share - RECOVERY * dt * fmin(fmax(2 - squeezed, 0.0), 1.0), 0.0)
