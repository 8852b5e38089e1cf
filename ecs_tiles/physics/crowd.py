"""The crowd solver: parting the bodies with a mass, once all have walked.

It is position-based. In each of a few passes, every pair that overlaps is moved apart, the lighter
by more. That alone would let a pressing crowd sink into itself, so a unit that is still squeezed
afterwards loses some of its speed, and gets it back slowly.
"""

import math
from typing import Any

import numpy as np

from ecs_tiles.jit.intrinsics import fmax, fmin
from ecs_tiles.jit.kernel import inline, kernel_for
from ecs_tiles.jit.types import Slots
from ecs_tiles.physics.boxes import CONTACT
from ecs_tiles.physics.census import Census
from ecs_tiles.physics.collisions import OUTLINES, CrowdTables
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.members import (
    MEMBER,
    ROOM,
    Members,
    Rooms,
    Scratch,
    copy_back,
    copy_out,
    describe,
)
from ecs_tiles.physics.movers import OUTLINE, Movers
from ecs_tiles.physics.outlines import OBSTACLE, combined, penetration
from ecs_tiles.physics.pairs import (
    DISC,
    MARGIN,
    MOST_PAIRS,
    PAIR,
    Buckets,
    Discs,
    Pairs,
    half_of,
    pair_other,
    pair_typical,
)
from ecs_tiles.tilemap.forms import Shapes

PASSES, STRETCHES = 4, 8
NUDGE = 15.0
"""In pixels a second: how fast a unit steps to its right, for each unit that it meets head on."""
SWERVE_PASSED, FLOW_PASSED = 0.95, 0.9
"""How much of these parts of its Pressure a unit passes to the one behind."""
WEDGED = 1.5
"""Two with one goal are wedged once they have lingered for so many seconds."""
PAIRS_EACH = MOST_PAIRS + 6


class Crowd:
    def __init__(self) -> None:
        self._room = 0

    def solve(
        self,
        ground: Ground,
        shapes: Shapes | None,
        units: Movers,
        tables: CrowdTables,
        census: Census,
        dt: float,
    ) -> None:
        scratch, crowd = self._scratch(census), len(census.crowd)
        half, stride, longest, rooms = copy_out(
            ground, shapes, units, tables, census.crowd, scratch, dt
        )
        buckets = Buckets(half, 1 / (half * (2 + MARGIN)), stride, scratch.starts)
        firm, count = find_pairs(ground, units, census.firm, crowd, buckets, longest, scratch)
        firm, among = meet(ground, units, tables, scratch, firm, count, dt)
        with_firm, others = scratch.pairs[:firm], scratch.pairs[firm:among]
        relax(scratch.discs, scratch.members, with_firm, others, scratch.rooms[:rooms])
        copy_back(ground, shapes, units, tables, census.crowd, scratch, dt)

    def _scratch(self, census: Census) -> Scratch:
        if self._room <= len(census.crowd) + len(census.firm):
            self._room = room = 2 * (len(census.crowd) + len(census.firm))
            self._whole = Scratch(
                discs=np.zeros(room, DISC),
                members=np.zeros(room, MEMBER),
                rooms=np.zeros(room, ROOM),
                pairs=np.zeros(PAIRS_EACH * room, PAIR),
                starts=np.zeros(8 * room + 32, np.int32),
                places=np.zeros(room, np.int32),
                nobody=np.zeros(0, OBSTACLE),
            )
        # These lengths affect the result, so they follow today's crowd and not the buffers' size.
        pairs, buckets = PAIRS_EACH * len(census.crowd), 8 << (len(census.crowd) // 4).bit_length()
        return self._whole._replace(
            pairs=self._whole.pairs[:pairs], starts=self._whole.starts[: buckets + 1]
        )


@kernel_for(OUTLINES)
def find_pairs(
    ground: Ground,
    units: Movers,
    firm: Slots,
    crowd: int,
    buckets: Buckets,
    longest: float,
    scratch: Scratch,
) -> tuple[int, int]:
    """Gives the number of pairs with a firm body, which come first, and the number of all."""
    discs, pairs, count, place = scratch.discs, scratch.pairs, 0, crowd
    for slot in firm:
        describe(ground, units, np.uintp(slot), discs[place], scratch.members[place], 0.0)
        before = count
        count = pair_other(buckets, discs, crowd, place, longest, pairs, count)
        place += count > before
    with_firm = count
    for index in range(crowd):
        half = half_of(discs[np.uintp(index)])
        if half <= buckets.half:
            count = pair_typical(buckets, discs[:crowd], index, pairs, count)
        else:
            count = pair_other(buckets, discs, crowd, index, half, pairs, count)
    return with_firm, count


@kernel_for(OUTLINES)
def meet(
    ground: Ground,
    units: Movers,
    tables: CrowdTables,
    scratch: Scratch,
    firm: int,
    count: int,
    dt: float,
) -> tuple[int, int]:
    """Note bumps, part head-on pairs, and drop those that meet by cells. Gives the new counts."""
    discs, members, pairs = scratch.discs, scratch.members, scratch.pairs
    kept = kept_firm = 0
    for index in range(count):
        pair = pairs[np.uintp(index)]
        one, other, a, b = members[pair.a], members[pair.b], discs[pair.a], discs[pair.b]
        if one.holds & other.holds:
            continue
        pairs[np.uintp(kept)], kept = pair, kept + 1
        if index < firm:
            kept_firm = kept
            _note_bump(units, tables, one, other, a, b)
        elif (a.x == b.x) & (a.y == b.y):  # They part in a direction that their ids give.
            mixed = tables.ids[one.slot] * 40503 + tables.ids[other.slot] * 30011
            b.x += ((mixed & 255) - 127.5) / 4096
            b.y += ((mixed >> 8 & 255) - 127.5) / 4096
        elif one.way_x * other.way_x + one.way_y * other.way_y <= 0:
            _step_aside(ground, tables, one, other, a, b, dt)
        elif one.last_swerve + other.last_swerve + one.last_flow + other.last_flow:
            way_x, way_y = one.way_x + other.way_x, one.way_y + other.way_y
            leads = way_x * (b.x - a.x) + way_y * (b.y - a.y) < 0
            ahead = members[pair.a if leads else pair.b]
            behind = members[pair.b if leads else pair.a]
            behind.swerve = fmax(behind.swerve, ahead.last_swerve * SWERVE_PASSED)
            behind.flow = fmax(behind.flow, ahead.last_flow * FLOW_PASSED)
    return kept_firm, kept


@inline
def _note_bump(units: Movers, tables: CrowdTables, firm: Any, member: Any, a: Any, b: Any) -> None:
    depth, x, y = penetration(combined(a, b), b.x - a.x, b.y - a.y)
    last, blocker = units.last_move[member.slot], tables.blocker[member.slot]
    if depth > CONTACT and member.way_x * x + member.way_y * y < 0:
        if abs(x) > abs(y):
            last.bump_x, blocker.x = OUTLINE, tables.ids[firm.slot]
        else:
            last.bump_y, blocker.y = OUTLINE, tables.ids[firm.slot]


@inline
def _step_aside(
    ground: Ground, tables: CrowdTables, one: Any, other: Any, a: Any, b: Any, dt: float
) -> None:
    """Two that meet head on would lock. So would one that walks straight into another at rest."""
    if not (one.way_x or one.way_y or other.way_x or other.way_y):
        return
    depth, x, y = penetration(combined(a, b), b.x - a.x, b.y - a.y)
    mine, its = one.way_x * x + one.way_y * y, -(other.way_x * x + other.way_y * y)
    head_on = mine > 0.7 and its > 0.7
    into_one_at_rest = fmax(mine, its) > 0.99 and mine * its == 0 and a.radius * b.radius > 0
    if depth > 0 and (head_on or into_one_at_rest):
        first, second = tables.course[one.slot], tables.course[other.slot]
        # With one goal, they have only come to a gap from both sides, which is no lock at first.
        are_locked = first.goal != second.goal or fmin(first.lingered, second.lingered) > WEDGED
        are_locked = are_locked and _travels(ground, tables, one, a)
        if head_on and are_locked and _travels(ground, tables, other, b):
            one.swerve = other.swerve = 1.0
        _move_apart(a, b, y, -x, 2 * NUDGE * fmin(dt, 1 / 15))


@inline
def _travels(ground: Ground, tables: CrowdTables, member: Any, disc: Any) -> bool:
    """Whether a unit's goal is far off. Swerving near it would make the crowd there spin."""
    if not (tables.has_course[member.slot] and tables.course[member.slot].goal >= 0):
        return False
    row, col = divmod(tables.course[member.slot].goal, ground.y.stride)
    way = fmax(abs(col * ground.x.tile - disc.x), abs(row * ground.y.tile - disc.y))
    return way > 3 * ground.x.tile + 4 * half_of(disc)


@kernel_for(OUTLINES)
def relax(discs: Discs, members: Members, with_firm: Pairs, pairs: Pairs, rooms: Rooms) -> None:
    """Part the pairs. Passes alternate in direction, or the crowd would creep one way.

    Neighbours in the list share a body, so each would wait for the last. Taking the pairs from
    several stretches of it in turn lets the processor work on them all at once.
    """
    length = len(pairs) // STRETCHES + 1
    for number in range(PASSES):
        for step in range(length):
            for index in range(length - 1 - step if number & 1 else step, len(pairs), length):
                pair = pairs[np.uintp(index)]
                depth = _part(discs[pair.a], discs[pair.b])
                if number == PASSES - 1:
                    one, other = members[pair.a], members[pair.b]
                    one.overlap = fmax(one.overlap, depth)
                    other.overlap = fmax(other.overlap, depth)
        for pair in with_firm:
            _part(discs[pair.a], discs[pair.b])
        for index in range(len(rooms)):
            room = rooms[index]
            disc = discs[np.uintp(room.member)]
            disc.x = fmin(fmax(disc.x, room.left), room.right)
            disc.y = fmin(fmax(disc.y, room.top), room.bottom)


@inline
def _part(a: Any, b: Any) -> float:
    """Gives the depth of the overlap."""
    dx, dy = b.x - a.x, b.y - a.y
    if a.is_circle & b.is_circle & (dx * dy != 0):  # The commonest case of `penetration`.
        distance = math.sqrt(dx * dx + dy * dy)
        scale = 1 / fmax(distance, 1e-100)
        depth, x, y = a.radius + b.radius - distance, dx * scale, dy * scale
    else:
        depth, x, y = penetration(combined(a, b), dx, dy)
    depth = fmax(depth, 0.0)
    _move_apart(a, b, x, y, depth)
    return depth


@inline
def _move_apart(a: Any, b: Any, x: float, y: float, distance: float) -> None:
    """Move `b` in a direction and `a` in the opposite one, the lighter by more."""
    share = distance * (a.weight / (a.weight + b.weight))
    a.x, a.y = a.x - x * share, a.y - y * share
    b.x, b.y = b.x + x * (distance - share), b.y + y * (distance - share)
