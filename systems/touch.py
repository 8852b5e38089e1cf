"""TouchSystem: emits Touched when two units come into contact."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ecs_tiles.components import Body
from ecs_tiles.events import Touched
from ecs_tiles.jit.intrinsics import i64
from ecs_tiles.jit.kernel import inline, kernel
from ecs_tiles.jit.types import Ints, Slots
from ecs_tiles.physics.boxes import CONTACT
from ecs_tiles.physics.broad_phase import cells_between, first_unit, next_unit
from ecs_tiles.physics.contacts import UNIT, Colliders, add_contact, find_bumps
from ecs_tiles.physics.grid import Grid
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.outlines import combined, meet_by_outlines, outline_of
from ecs_tiles.physics.passing import passes_through
from ecs_tiles.physics.triggers import Change, Trigger

SKIN = 0.1
"""Outlines that keep each other out never overlap. They touch when this many pixels apart."""


class TouchSystem(Trigger):
    """Two units touch if their outlines overlap at any moment of a tick, or one stops the other.

    A unit without a Body has the box of a default one, unless it is a child.
    """

    _kinds, _mutual = (Touched,), True

    def touching(self, entity: int, *kinds: type[Any]) -> list[int]:
        """The units that are in contact with one, whether or not anybody listens for Touched."""
        entities, grid, tiles = self._entities, self._resources[Grid], self._placement.tiles
        (x, y), body = grid.feet(entity), entities.find(entity, Body)
        reach = max(body.size if body else [0]) / 2 + 2 * max(tiles.data.tile_size)
        near = grid.overlapping(x - reach, y - reach, 2 * reach, 2 * reach, *kinds)
        with entities:
            slots = np.array([entities.slot_of[each] for each in (entity, *near)])
            pairs = self._pairs(self._placement.ground(), self._tables(), slots[:1], slots)
        ends = [{one, other - UNIT} for one, other in pairs.tolist()]
        touched = {each for pair in ends if entity in pair for each in pair - {entity}}
        return [each for each in near if each in touched]

    def _find(
        self, ground: Ground, units: Colliders, slots: Slots, everyone: Slots, buffer: Ints
    ) -> None:
        find_bumps(ground, units, everyone, False, buffer)
        # If every unit is watched, each pair is found by the unit with the longer reach.
        find_overlaps(ground, units, slots, everyone[:0] if slots is everyone else everyone, buffer)

    def _events_for(self, changes: list[Change], units: Colliders) -> Iterator[Touched]:
        return (Touched(entity, subject - UNIT) for entity, _, subject in changes)


class Sweep(NamedTuple):
    """A unit's box through one tick, in pixels."""

    x: float
    y: float
    """Where it ended."""
    back_x: float
    back_y: float
    """The offset from its end back to its start."""
    half_x: float
    half_y: float
    reach: float
    """The furthest that any part of the box was from `(x, y)`, on either axis."""


@kernel
def find_overlaps(
    ground: Ground, units: Colliders, slots: Slots, others: Slots, buffer: Ints
) -> None:
    """Add each overlapping pair. Every pair, even a bump in `buffer`, gets its lower slot first."""
    for index in range(1, min(buffer[0] + 1, len(buffer))):
        slot, other = buffer[index] >> 32, (buffer[index] & 0xFFFFFFFF) - UNIT
        buffer[index] = (min(slot, other) << 32) + UNIT + max(slot, other)

    longest = 0.0
    # Unwatched units don't search, so the watched ones must search as far as any unit reaches.
    for slot in others:
        longest = max(longest, sweep(ground, units, slot).reach)
    for slot in slots:
        if not units.link[slot].registered:
            continue
        own = sweep(ground, units, slot)
        reach = max(own.reach, longest) + SKIN
        far_x, far_y = own.half_x + abs(own.back_x) + reach, own.half_y + abs(own.back_y) + reach
        block = cells_between(ground, own.x - far_x, own.y - far_y, own.x + far_x, own.y + far_y)
        at = first_unit(ground, units.link, block)
        while at.slot:
            other, last = at.slot, units.last_move[at.slot]
            if (abs(last.x - own.x) <= far_x) & (abs(last.y - own.y) <= far_y) & (other != slot):
                its = sweep(ground, units, other)
                finder = own.reach > its.reach or (own.reach == its.reach and slot < other)
                if (finder or longest > 0) and touch(ground, units, slot, other, own, its):
                    add_contact(buffer, min(slot, other), UNIT + max(slot, other))
            at = next_unit(ground, units.link, block, at)


@inline
def sweep(ground: Ground, units: Colliders, slot: int) -> Sweep:
    last, outline = units.last_move[slot], outline_of(ground, units, slot)
    half_x, half_y = outline.core_x + outline.radius, outline.core_y + outline.radius
    back_x, back_y = last.from_x - last.x, last.from_y - last.y
    reach = max(half_x + abs(back_x), half_y + abs(back_y))
    return Sweep(last.x, last.y, back_x, back_y, half_x, half_y, reach)


@inline
def touch(ground: Ground, units: Colliders, slot: int, other: int, a: Sweep, b: Sweep) -> bool:
    has_child = units.has_attached[slot] | units.has_attached[other]
    if has_child and not _may_touch(units, slot, other):
        return False
    pair = combined(outline_of(ground, units, slot), outline_of(ground, units, other))
    margin = SKIN if meet_by_outlines(units, slot, other) else -CONTACT
    return passes_through(
        pair, margin, a.x - b.x, a.y - b.y, a.back_x - b.back_x, a.back_y - b.back_y
    )


@inline
def _may_touch(units: Colliders, slot: int, other: int) -> bool:
    """A child needs a Body to touch anything, and never touches its own family."""
    root, its_root = _root_of(units, slot), _root_of(units, other)
    if (root and not units.has_body[slot]) or (its_root and not units.has_body[other]):
        return False
    return bool((root or units.ids[slot]) != (its_root or units.ids[other]))


@inline
def _root_of(units: Colliders, slot: int) -> int:
    """The id of a child's furthest ancestor, or 0 if it is nobody's child."""
    return i64(units.attached[slot].root * units.has_attached[slot])
