"""TouchSystem: tells of units that come into contact."""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

from ecs_tiles.components import Body, Position
from ecs_tiles.ecs.table import Flags, Records, Rows
from ecs_tiles.events import Touched
from ecs_tiles.jit.kernel import inline, kernel
from ecs_tiles.physics.broad_phase import Crowd, span
from ecs_tiles.physics.contacts import note_bumps
from ecs_tiles.physics.ground import Axis
from ecs_tiles.physics.sweeps import CONTACT, half_size
from ecs_tiles.physics.triggers import UNIT, Change, Watcher, note


class TouchSystem(Watcher):
    """Two units touch if their boxes overlap at any moment of a tick, or one is in the other's way.

    A unit without a Body has the box of a default one.
    """

    kinds = (Touched,)

    def look(self, rows: Rows, notes: Rows) -> None:
        crowd, bodies = Crowd.of(self._placement), self._entities.table(Body)
        everyone = self._entities.rows(Position)
        note_bumps(crowd, everyone, False, notes)
        # If all are watched, each pair is found by the one that reaches further.
        others = everyone[:0] if rows is everyone else everyone
        note_contacts(crowd, bodies.has, bodies.records, rows, others, notes)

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
def note_contacts(
    crowd: Crowd, has_body: Flags, bodies: Records, rows: Rows, others: Rows, notes: Rows
) -> None:
    """Note each pair that overlaps under the lower of the two, and so too the bumps in `notes`."""
    for index in range(1, min(notes[0] + 1, len(notes))):
        row, other = notes[index] >> 32, (notes[index] & 0xFFFFFFFF) - UNIT
        notes[index] = (min(row, other) << 32) + UNIT + max(row, other)

    x, y, longest = crowd.x, crowd.y, 0.0
    for row in others:  # They do no looking, so those who do must look as far as any reaches.
        longest = max(longest, sweep(x, y, crowd.trails[row], bodies[row], has_body[row]).reach)
    for row in rows:
        if not crowd.links[row].registered:
            continue
        own = sweep(x, y, crowd.trails[row], bodies[row], has_body[row])
        reach = max(own.reach, longest)
        far_x, far_y = own.half_x + abs(own.back_x) + reach, own.half_y + abs(own.back_y) + reach
        left, right = span(x, own.x - far_x, own.x + far_x)
        top, bottom = span(y, own.y - far_y, own.y + far_y)
        for line in range(top, bottom):
            for cell in range(line * y.stride + left, line * y.stride + right):
                other = crowd.first[cell]
                while other:
                    trail = crowd.trails[other]
                    near = (abs(trail.x - own.x) <= far_x) & (abs(trail.y - own.y) <= far_y)
                    if near & (other != row):
                        its = sweep(x, y, trail, bodies[other], has_body[other])
                        finder = own.reach > its.reach or (own.reach == its.reach and row < other)
                        if (finder or longest > 0) and overlap(own, its):
                            note(notes, min(row, int(other)), UNIT + max(row, int(other)))
                    other = crowd.links[other].after


@inline
def sweep(x: Axis, y: Axis, trail: Any, body: Any, has_body: Any) -> Sweep:
    half_x = half_size(x, body["size"][0] if has_body else 0.0)
    half_y = half_size(y, body["size"][1] if has_body else 0.0)
    back_x, back_y = trail.from_x - trail.x, trail.from_y - trail.y
    reach = max(half_x + abs(back_x), half_y + abs(back_y))
    return Sweep(trail.x, trail.y, back_x, back_y, half_x, half_y, reach)


@inline
def overlap(a: Sweep, b: Sweep) -> bool:
    start_x, stop_x = closer_than(a.half_x + b.half_x - CONTACT, a.x - b.x, a.back_x - b.back_x)
    start_y, stop_y = closer_than(a.half_y + b.half_y - CONTACT, a.y - b.y, a.back_y - b.back_y)
    return max(max(start_x, start_y), 0.0) < min(min(stop_x, stop_y), 1.0)


@inline
def closer_than(limit: float, gap: float, change: float) -> tuple[float, float]:
    """From what `t` to what `t` the size of `gap + t * change` is under `limit`."""
    if change == 0:
        return 0.0, 1.0 if abs(gap) < limit else 0.0
    middle, half = -gap / change, limit / abs(change)
    return middle - half, middle + half
