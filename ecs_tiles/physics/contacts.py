"""Contacts: that a unit is in a cell or an area, or is up against something.

Each is a unit and a number, its *subject*. Kernels write them to a buffer, as one number each.
"""

from typing import Any, NamedTuple

from ecs_tiles.components import Attached, Body
from ecs_tiles.ecs.access import Has, Ids, Read
from ecs_tiles.ecs.ids import slot_of
from ecs_tiles.jit.intrinsics import i64
from ecs_tiles.jit.kernel import inline, kernel, subroutine
from ecs_tiles.jit.types import Ints, Ints2D, Slots
from ecs_tiles.physics.boxes import extents, held_tiles
from ecs_tiles.physics.broad_phase import cells_around, first_unit, next_unit
from ecs_tiles.physics.ground import GridLink, Ground, in_block
from ecs_tiles.physics.movers import OUTLINE, Blocker, LastMove

UNIT = 2**31
"""A subject that is a unit is this plus its slot in a buffer, or plus its id in a list of pairs."""


class Colliders(NamedTuple):
    ids: Ids
    link: Read[GridLink]
    last_move: Read[LastMove]
    blocker: Read[Blocker]
    has_body: Has[Body]
    body: Read[Body]
    has_attached: Has[Attached]
    attached: Read[Attached]


@inline
def add_contact(buffer: Ints, slot: Any, subject: Any) -> None:
    """`buffer[0]` counts a contact even if there is no room for it. A repeat does no harm."""
    buffer[0] += 1
    if buffer[0] < len(buffer):
        buffer[buffer[0]] = (slot << 32) + subject


@kernel
def find_bumps(ground: Ground, units: Colliders, slots: Slots, walls: bool, buffer: Ints) -> None:
    """Add each unit that stopped another's last move and, with `walls`, each solid cell's index."""
    for slot in slots:
        last = units.last_move[slot]
        if (last.bump_x | last.bump_y) and units.link[slot].registered:
            blocker = units.blocker[slot]
            for bump, entity in ((i64(last.bump_x), blocker.x), (i64(last.bump_y), blocker.y)):
                if bump > 0 and walls:
                    add_contact(buffer, slot, bump - 1)
                elif bump < 0:
                    other = blocker_of(ground, units, slot, bump, entity)
                    if other and units.link[other].registered:
                        add_contact(buffer, slot, UNIT + other)


@inline
def blocker_of(ground: Ground, units: Any, slot: int, bump: int, entity: int) -> int:
    """The slot of the unit behind a negative bump. `entity` is the Blocker on that axis."""
    return slot_of(units.ids, entity) if bump == OUTLINE else holder(ground, units, -bump - 1, slot)


@inline
def holder(ground: Ground, units: Any, cell: int, walker: int) -> int:
    """The first slot that holds a cell, or that held it as the tick began; or else 0."""
    slot = i64(ground.first[cell])
    if slot != walker and slot and units.link[slot].holds and not units.link[slot].after:
        return slot
    return _search_for_holder(ground, units, cell, walker)


@subroutine
def _search_for_holder(ground: Ground, units: Any, cell: int, walker: int) -> int:
    first, reach, (row, col) = UNIT, 0, divmod(cell, ground.y.stride)
    # The holder is nearly always in that very cell. If it is far off, it is large and still there.
    furthest = (max(ground.x.tiles, ground.y.tiles) if ground.held[cell] else 0) + 5
    while first == UNIT and reach < furthest:
        block = cells_around(ground, cell, reach)
        at, reach = first_unit(ground, units.link, block), max(2 * reach, 1)
        while at.slot:
            link, last = units.link[at.slot], units.last_move[at.slot]
            x, y = extents(ground, units, at.slot, last.from_x, last.from_y)
            (left, right), (top, bottom) = held_tiles(x), held_tiles(y)
            began = left <= col <= right and top <= row <= bottom
            if (began or in_block(ground, link, cell)) and link.holds and at.slot != walker:
                first = min(first, at.slot)
            at = next_unit(ground, units.link, block, at)
    return first % UNIT


@kernel
def list_pairs(buffer: Ints, ids: Ints, pairs: Ints2D) -> int:
    """Turn a sorted buffer into pairs of an entity and a subject, each once and still in order."""
    count = 0
    for index in range(len(buffer)):
        if index == 0 or buffer[index] != buffer[index - 1]:
            subject = buffer[index] & 0xFFFFFFFF
            pairs[count, 0] = ids[buffer[index] >> 32]
            pairs[count, 1] = subject if subject < UNIT else UNIT + ids[subject - UNIT]
            count += 1
    return count


@kernel
def differences(before: Ints2D, now: Ints2D, changes: Ints2D) -> int:
    """Compare two sorted lists of pairs. List each difference as (entity, is new, subject)."""
    old = new = count = 0
    while old < len(before) or new < len(now):
        if old == len(before) or new == len(now):
            order = 1 if old == len(before) else -1
        else:
            order = before[old, 0] - now[new, 0] or before[old, 1] - now[new, 1]
        if order:
            changes[count, 0] = now[new, 0] if order > 0 else before[old, 0]
            changes[count, 1] = order > 0
            changes[count, 2] = now[new, 1] if order > 0 else before[old, 1]
            count += 1
        old += int(order <= 0)
        new += int(order >= 0)
    return count
