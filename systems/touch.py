"""TouchSystem: tells of units that come into contact."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ecs_tiles.core.table import Rows
from ecs_tiles.kernel import kernel, step
from ecs_tiles.motion.bumps import note_bumps
from ecs_tiles.motion.events import Touched
from ecs_tiles.motion.nearby import span
from ecs_tiles.motion.units import Units
from ecs_tiles.motion.walls import CONTACT, half_size
from ecs_tiles.motion.watcher import UNIT, Change, Watcher, note
from ecs_tiles.space.grid import Ground


class TouchSystem(Watcher):
    """Two units touch if their boxes overlap at any moment of a tick, or one is in the other's way.

    A unit without a Body has the box of a default one.
    """

    kinds = (Touched,)

    def look(self, notes: Rows) -> int:
        ground, units, end = self._placement.ground, self._placement.units(), self._entities.end
        bumps = note_bumps(ground, units.link, units.trail, end, notes)
        return bumps if bumps > len(notes) else note_contacts(ground, units, end, notes, bumps)

    def events(self, changes: list[Change]) -> Iterator[Touched]:
        pairs = [(entity, subject - UNIT) for entity, began, subject in changes if began]
        return itertools.starmap(Touched, sorted(pairs + [pair[::-1] for pair in pairs]))


class Sweep(NamedTuple):
    """A unit's box through one tick, in pixels."""

    x: float
    y: float
    """Where it ended."""
    back_x: float
    back_y: float
    """The way from there to where it began."""
    half_x: float
    half_y: float
    reach: float
    """How far from `(x, y)` any of it was, on either axis."""


@kernel
def note_contacts(ground: Ground, units: Units, end: int, notes: Rows, bumps: int) -> int:
    """Note each pair in contact, under the lower of the two. `notes` begins with the bumps."""
    count = 0
    for index in range(bumps):
        row, other = notes[index] >> 32, (notes[index] & 0xFFFFFFFF) - UNIT
        if other > 0:
            count = note(notes, count, min(row, other), UNIT + max(row, other))
    for row in range(end):
        if units.link[row].registered:
            count = note_overlaps(ground, units, row, notes, count)
    return count


@step
def note_overlaps(ground: Ground, units: Units, row: int, notes: Rows, count: int) -> int:
    """Of two units, the one with the longer reach finds the other, so none need look far."""
    own = sweep(ground, units, row)
    left, right = span(ground.x, own.x - 2 * own.reach, own.x + 2 * own.reach)
    top, bottom = span(ground.y, own.y - 2 * own.reach, own.y + 2 * own.reach)
    for line in range(top, bottom):
        for col in range(left, right):
            other = int(ground.first[np.uint64(line * ground.y.stride + col)])
            while other:
                if other != row:
                    its = sweep(ground, units, other)
                    finder = own.reach > its.reach or (own.reach == its.reach and row < other)
                    if finder and overlap(own, its):
                        count = note(notes, count, min(row, other), UNIT + max(row, other))
                other = int(units.link[other].after)
    return count


@step
def sweep(ground: Ground, units: Units, row: int) -> Sweep:
    trail, size, sized = units.trail[row], units.body[row]["size"], units.has_body[row]
    half_x = half_size(ground.x, size[0] if sized else 0.0)
    half_y = half_size(ground.y, size[1] if sized else 0.0)
    back_x, back_y = trail.from_x - trail.x, trail.from_y - trail.y
    reach = max(half_x + abs(back_x), half_y + abs(back_y))
    return Sweep(trail.x, trail.y, back_x, back_y, half_x, half_y, reach)


@step
def overlap(a: Sweep, b: Sweep) -> bool:
    start_x, stop_x = closer_than(a.half_x + b.half_x - CONTACT, a.x - b.x, a.back_x - b.back_x)
    start_y, stop_y = closer_than(a.half_y + b.half_y - CONTACT, a.y - b.y, a.back_y - b.back_y)
    return max(max(start_x, start_y), 0.0) < min(min(stop_x, stop_y), 1.0)


@step
def closer_than(limit: float, gap: float, change: float) -> tuple[float, float]:
    """From what `t` to what `t` the size of `gap + t * change` is under `limit`."""
    if change == 0:
        return 0.0, 1.0 if abs(gap) < limit else 0.0
    middle, half = -gap / change, limit / abs(change)
    return middle - half, middle + half
