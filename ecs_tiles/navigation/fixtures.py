"""Fixtures: the large units that stand still, such as buildings. Plans go round them."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from ecs_tiles.components import Body, Chase, Controlled, Patrol, Position, Sent, Velocity, Wander
from ecs_tiles.ecs.access import Access, Has, Read
from ecs_tiles.jit.intrinsics import fmax
from ecs_tiles.jit.kernel import inline, kernel_for
from ecs_tiles.jit.types import ArrayOf, Int32s, Records, Slots, record
from ecs_tiles.navigation.orders import Arrival
from ecs_tiles.physics.boxes import Extent, edge_tile, extents, held_tiles
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.movers import velocity_of
from ecs_tiles.physics.outlines import holds_cells
from ecs_tiles.physics.placement import Placement
from ecs_tiles.tilemap.axes import clamp

NOBODY, BY_CELLS, BY_OUTLINE = range(3)
"""How a unit meets others: not at all, as a `cell` body, or as a `box` or `round` one."""
SEVERAL = -1

FIXTURE = record(
    *((name, np.float64) for name in ("x", "y", "half_x", "half_y")),
    ("holds", np.int64),
    ("slot", np.int64),
)
FixtureList = Annotated[Records, ArrayOf(FIXTURE)]


class Fixtures(NamedTuple):
    units: FixtureList
    at: Int32s
    """For each cell: 0, 1 + the index of the fixture over it, or SEVERAL. Empty without any."""


class Candidates(NamedTuple):
    has_body: Has[Body]
    has_velocity: Has[Velocity]
    has_controlled: Has[Controlled]
    has_sent: Has[Sent]
    has_patrol: Has[Patrol]
    has_wander: Has[Wander]
    has_chase: Has[Chase]
    chase: Read[Chase]
    body: Read[Body]
    velocity: Read[Velocity]
    position: Read[Position]
    arrival: Read[Arrival]


NONE = Fixtures(np.zeros(0, FIXTURE), np.zeros(0, np.int32))


class FixtureFinder:
    def __init__(self, placement: Placement) -> None:
        self._placement, self._units = placement, Access(placement.entities, Candidates)
        self._known, self._first = NONE, NONE.at
        self._at = NONE.at

    def find(self) -> Fixtures:
        """As long as nothing has changed, it gives the same object."""
        ground = self._placement.ground()
        large = self._placement.census.take(ground).large
        if not (len(large) or len(self._known.units)):
            return NONE
        large = self._without_hosts(ground, large)
        units = np.empty(len(large), FIXTURE)
        units = units[: list_fixtures(ground, self._units(), large, units)]
        if self._first is not ground.first:  # The map has been replaced.
            self._known, self._first, self._at = NONE, ground.first, np.zeros_like(ground.first)
        if units.tobytes() != self._known.units.tobytes():
            restamp(ground, self._known.units, units, self._at)
            self._known = Fixtures(units, self._at) if len(units) else NONE
        return self._known

    def _without_hosts(self, ground: Ground, slots: Slots) -> Slots:
        """Leave out units that stand on a goal to which others are sent: they would bar it."""
        entities = self._placement.entities
        if not (goals := self._units().arrival["goal"][slots]).any():
            return slots
        cols, rows = entities.table(Sent).records["cell"][entities.slots(Sent)].T
        awaited = np.isin(goals, rows * ground.y.stride + cols + 1) & (goals != 0)
        return slots.compress(~awaited)


@kernel_for("paths")
def list_fixtures(ground: Ground, units: Candidates, slots: Slots, found: FixtureList) -> int:
    """A unit with a behaviour is never a fixture, or each of its pauses would outdate all plans."""
    count = 0
    for slot in slots:
        speed_x, speed_y = velocity_of(units, slot)
        busy = units.has_controlled[slot] | units.has_sent[slot] | units.has_patrol[slot]
        busy |= units.has_wander[slot] | (units.has_chase[slot] & (units.chase[slot].quarry != 0))
        if not (busy or speed_x or speed_y):
            describe(ground, units, slot, found[count])
            count += 1
    return count


@inline
def describe(ground: Ground, units: Any, slot: int, fixture: Any) -> None:
    at = units.position[slot]
    x, y = extents(ground, units, slot, clamp(ground.x, at.x), clamp(ground.y, at.y))
    fixture.x, fixture.y, fixture.half_x, fixture.half_y = x.position, y.position, x.half, y.half
    fixture.holds, fixture.slot = holds_cells(units, slot), slot


@kernel_for("paths")
def restamp(ground: Ground, old: FixtureList, new: FixtureList, at: Int32s) -> None:
    for stamping, units in ((False, old), (True, new)):
        for index in range(len(units)):
            x, y = boxes_of(ground, units[index])
            for row in range(edge_tile(y, -1), edge_tile(y, 1) + 1):
                for cell in range(edge_tile(x, -1), edge_tile(x, 1) + 1):
                    cell += row * ground.y.stride
                    at[cell] = (SEVERAL if at[cell] else index + 1) if stamping else 0


@inline
def boxes_of(ground: Ground, fixture: Any) -> tuple[Extent, Extent]:
    return Extent(ground.x, fixture.x, fixture.half_x), Extent(ground.y, fixture.y, fixture.half_y)


@inline
def barrier(its: Extent, own: Extent, by_cells: bool) -> Extent:
    """The positions, along one axis, at which a box would be in another unit's way."""
    if not by_cells:
        return Extent(its.axis, its.position, its.half + own.half)
    (first, last), tile = held_tiles(its), its.axis.tile
    half = (last - first + 1) * tile / 2 + fmax(own.half, tile / 2)
    return Extent(its.axis, (first + last) * tile / 2, half)
