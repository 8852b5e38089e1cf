"""What a unit that is held up knows of its surroundings: its graph, its node, and who is where."""

from typing import Any

import numpy as np

from ecs_tiles.components import Chase, Sent
from ecs_tiles.jit.intrinsics import fmax, fmin
from ecs_tiles.jit.kernel import inline, kernel_for
from ecs_tiles.jit.types import Int32s2D, Slots
from ecs_tiles.navigation.endpoints import Planning, route_ends
from ecs_tiles.navigation.fixtures import BY_CELLS, barrier
from ecs_tiles.navigation.graph import Graph, Profile
from ecs_tiles.navigation.heading import Walkers, agent_of
from ecs_tiles.navigation.orders import ORDER
from ecs_tiles.navigation.planner import Planner
from ecs_tiles.physics.boxes import CONTACT, Extent, extents, first_node
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.outlines import gives_way
from ecs_tiles.physics.placement import Placement
from ecs_tiles.tilemap.axes import Cell


class Surroundings:
    """Units are given by slot. Call `refresh` whenever anything may have moved."""

    def __init__(self, placement: Placement, planner: Planner) -> None:
        self._placement, self._planner, self._entities = placement, planner, placement.entities
        self._places: dict[int, tuple[Planning, Cell, Cell]] = {}
        self._plannings: dict[Profile, Planning] = {}
        self._stamps: Int32s2D = np.zeros((0, 0), np.int32)
        self._stamped_for, self._stamped = 0, np.zeros(0, np.int64)

    def refresh(self) -> None:
        self._places.clear()
        self._plannings.clear()
        self._stamped_for = 0

    def graph(self, unit: int) -> Graph:
        return self._place(unit)[0].graph

    def node(self, unit: int) -> Cell:
        """Where its way would start, or (-1, -1) if it can get to no open node."""
        return self._place(unit)[1]

    def goal(self, unit: int) -> Cell:
        return self._place(unit)[2]

    def way(self, unit: int, start: Cell, goal: Cell, **options: Any) -> list[Cell]:
        """A four-way path that begins with `start`, or [] if there is none."""
        if start[0] < 0:
            return []
        blocked, barred = self.graph(unit)
        path = self._planner.paths().find_path(blocked, start, goal, barred=barred, **options)
        return [] if path is None else [start, *path]

    def avoided(self, unit: int) -> Int32s2D:
        """Not 0 at the nodes where another unit is in this one's way."""
        ground, _, walkers, *_ = self._place(unit)[0]
        link = walkers.link[unit]
        holds_one_cell = link["holds"] and link["low"] == link["high"]
        if holds_one_cell and not len(self._placement.census.take(ground).outlined):
            return ground.held.reshape(self._placement.tiles.solid.shape)
        return self.others(unit)

    def others(self, unit: int) -> Int32s2D:
        """For each node, the slot of a firm unit that is in this one's way there, or 0."""
        if self._stamped_for != unit:
            ground, _, walkers, *_ = self._place(unit)[0]
            shape = self._placement.tiles.solid.shape
            if self._stamps.shape != shape:
                self._stamps, self._stamped = np.zeros(shape, np.int32), self._stamped[:0]
            self._stamps.put(self._stamped, 0)
            census = self._placement.census.take(ground)
            slots = np.concatenate([census.crowd[walkers.link["holds"][census.crowd]], census.firm])
            cells = np.empty(self._stamps.size, np.int64)
            count = stamp_others(ground, walkers, unit, slots, self._stamps, cells)
            self._stamped = cells[:count].copy()
            self._stamped_for = unit
        return self._stamps

    def _place(self, unit: int) -> tuple[Planning, Cell, Cell]:
        if unit not in self._places:
            order = np.zeros(1, ORDER)
            order["unit"] = unit
            profile, _, _ = next(self._planner.batches(order, 1))
            if profile not in self._plannings:
                self._plannings[profile], _ = self._planner.planning(profile)
            table, planning = self._entities.table, self._plannings[profile]
            chase = None if table(Sent).has[unit] else table(Chase).handles[unit]
            target = self._entities.slot_of.get(chase.quarry, 0) if chase else 0
            col, row, *goal = route_ends(planning, self._planner.graphs.shapes(), unit, target)
            self._places[unit] = planning, (col, row), (goal[0], goal[1])
        return self._places[unit]


@kernel_for("paths")
def stamp_others(
    ground: Ground, walkers: Walkers, unit: int, slots: Slots, stamps: Int32s2D, cells: Slots
) -> int:
    """Write each unit's slot at the nodes where it is in `unit`'s way. Lists those in `cells`."""
    me, count = agent_of(ground, walkers, unit, 0), 0
    for slot in slots:
        link, last = walkers.link[slot], walkers.last_move[slot]
        by_cells = link.holds and me.walker.meets == BY_CELLS
        if slot == unit or not link.registered or (not by_cells and gives_way(walkers, slot)):
            continue
        x, y = extents(ground, walkers, slot, last.x, last.y)
        if by_cells:  # That takes in the cells that a tile step has reserved.
            top, left = divmod(link.low, ground.y.stride)
            bottom, right = divmod(link.high, ground.y.stride)
            x, y = _tiles_from(x, left, right), _tiles_from(y, top, bottom)
        left, right = _nodes_within(barrier(x, me.box_x, by_cells), me.box_x)
        top, bottom = _nodes_within(barrier(y, me.box_y, by_cells), me.box_y)
        for row in range(top, bottom + 1):
            for col in range(left, right + 1):
                if not stamps[row, col]:
                    stamps[row, col] = slot
                    cells[count] = row * ground.y.stride + col
                    count += 1
    return count


@inline
def _tiles_from(box: Extent, first: int, last: int) -> Extent:
    tile = box.axis.tile
    return Extent(box.axis, (first + last) * tile / 2, (last - first + 1) * tile / 2)


@inline
def _nodes_within(zone: Extent, box: Extent) -> tuple[int, int]:
    """The first and last nodes of a box in a zone. If that lies between two, the nearer."""
    centre = zone.position / zone.axis.tile + first_node(box) / 2
    half = fmax(zone.half / zone.axis.tile, 0.5 + 2 * CONTACT)
    first = fmax(centre - half + CONTACT + 1, 0.0)
    last = fmin(centre + half - CONTACT, zone.axis.tiles - 1.0)
    return int(first), int(last)
