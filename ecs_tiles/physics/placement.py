"""Keeping units on the map and in the grid, however they got where they are."""

import math
from collections.abc import Iterator
from typing import Any, NoReturn

import numpy as np

from ecs_tiles.components import Body, Direction, GridCell, Position, TileStep, Velocity
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.shared import Derived
from ecs_tiles.ecs.table import Rows
from ecs_tiles.jit.kernel import i64, inline, kernel
from ecs_tiles.physics.ground import (
    LINK,
    NOWHERE,
    Ground,
    cell_under,
    clamp,
    register,
    reserve,
    tile_under,
    unregister,
)
from ecs_tiles.physics.movers import PLAN, TRAIL, Units, crossing_of
from ecs_tiles.physics.sweep_cache import LONGEST
from ecs_tiles.physics.sweeps import extents, overlaps_wall
from ecs_tiles.physics.tile_steps import step_under_way
from ecs_tiles.render.tracking import Sighting
from ecs_tiles.tilemap.map import TileMap

NO_ROWS = np.zeros(0, np.int64)


class Placement:
    def __init__(self, entities: Entities, tiles: TileMap) -> None:
        self.entities = entities
        self.tiles = tiles
        self.ground = Ground.of(tiles)
        self.links = entities.scratch("link", LINK)
        self.trails = entities.scratch("trail", TRAIL)
        self.plans = entities.scratch("cache of plans", PLAN)
        self.now = 0
        """The time by which plans expire."""
        self._bodies = entities.table(Body)
        self._tables = [entities.table(k) for k in (Position, Velocity, Body, TileStep)]
        self._positions, self._cells = entities.table(Position), entities.table(GridCell)
        self._changed: list[int] = []
        for kind in (Position, GridCell, Body, TileStep):
            entities.table(kind).changed = self._changed
        self._crossing = Derived(
            entities.table(Body).shared, lambda body: tiles.crossing(body["crosses"]), np.int64
        )
        self._obstacles = list(tiles.obstacles)
        self._units: Units | None = None
        entities.before_move.append(self._vacate)

    def units(self) -> Units:
        """The arrays as they are now. Growing replaces them, so don't keep this."""
        if self._obstacles != self.tiles.obstacles:
            self._obstacles = list(self.tiles.obstacles)
            self._crossing.forget()
            self.call_off_plans()
        crossing, units = self._crossing.array(), self._units
        if not units or units.link is not self.links.records or units.crossing is not crossing:
            rest = self.entities.table(Direction), self._cells, self.links, self.trails, self.plans
            flags = [table.has for table in self._tables]
            arrays = [*flags, *(table.records for table in (*self._tables, *rest)), crossing]
            units = self._units = Units(*arrays)
        return units

    def update(self) -> None:
        """Bring the grid up to date with spawns and despawns. It costs by their number."""
        self.entities.sync()
        if self._changed:
            self._restore_grid_cells()
            self._settle(np.array(self._changed, np.int64), 0)

    def settle(self) -> None:
        """Like `update`, but also clamp and register every unit that has been teleported."""
        self.update()
        if self._bodies.written or self.entities.pins:
            self.call_off_plans()
        if self._positions.written or self._bodies.written or self.entities.pins:
            self._settle(NO_ROWS, self.entities.end)
            self._positions.written = self._bodies.written = False

    def is_settled(self) -> bool:
        """Whether the grid has every unit where its Position says. Sync the entities first."""
        return not (self._changed or self._positions.written or self.entities.pins)

    def call_off_plans(self) -> None:
        self.now += LONGEST

    def reset(self) -> None:
        """Make the grid afresh, after the entities have been replaced."""
        self.ground.first[:] = self.ground.held[:] = self.ground.held_bits[:] = 0
        self._changed[:] = self.entities.rows(Position).tolist()
        self.update()

    def refit(self) -> None:
        """Make the grid afresh, after the map has been replaced."""
        self.ground = Ground.of(self.tiles)
        for cells_of_the_old_map in (self.links, self.plans):
            cells_of_the_old_map.wipe(slice(None))
        self.reset()

    def _settle(self, rows: Rows, end: int) -> None:
        faulty = settle(self.ground, self.units(), rows, end)
        self._changed.clear()
        if faulty:
            self.refuse(faulty)

    def _restore_grid_cells(self) -> None:
        positions, cells = self._positions.handles, self._cells.handles
        if len(self._changed) > 256:
            bare = self.entities.rows(Position, without=[GridCell]).tolist()
        else:
            bare = [r for r in self._changed if cells[r] is None and positions[r] is not None]
        for row in bare:
            self.entities.add(int(self.entities.ids[row]), GridCell())

    def refuse(self, row: int) -> NoReturn:
        """Raise the error for a row in which a kernel met a number that it cannot use."""
        entity = int(self.entities.ids[row])
        parts = ", ".join(str(table.handles[row]) for table in self._tables[:3] if table.has[row])
        raise ValueError(f"Entity {entity} has a number that is not finite: {parts}.")

    def move_to(self, entity: int, x: float, y: float) -> bool:
        self.entities.get(entity, Position)
        if not (math.isfinite(x) and math.isfinite(y)):
            raise ValueError(f"Entity {entity} cannot move to ({x}, {y}): that is not finite.")
        self.update()
        return teleport(self.ground, self.units(), self.entities.row_of[entity], float(x), float(y))

    def members(self, cell: int) -> Iterator[int]:
        """The rows in a cell, in no order. Call `update` first."""
        after = self.links.records["after"]
        row = self.ground.first.item(cell)
        while row:
            yield row
            row = after.item(row)

    def locate(self, entity: int) -> Sighting | None:
        self.entities.sync()
        row = self.entities.row_of.get(entity, 0)
        if (position := self._positions.handles[row]) is None:
            return None
        here = position.x, position.y
        if not math.isfinite(here[0] + here[1]):
            return None
        x, y, from_x, from_y, _, _ = self.trails.records.item(row)
        return Sighting(here, (from_x, from_y) if (x, y) == here else here)

    def _vacate(self, rows: slice) -> None:
        """Take rows out of the grid before they move. They come back as changed rows."""
        self.update()
        vacate(self.ground, self.units(), rows.start, rows.stop)


@inline
def put(ground: Ground, units: Units, row: Any, x: float, y: float) -> None:
    """Stand a unit at a clamped position: unregister, apply the position, register."""
    position, trail, link = units.position[row], units.trail[row], units.link[row]
    position.x = trail.x = x
    position.y = trail.y = y
    cell = show_cell(ground, units, row)
    holds = units.has_body[row] and units.body[row].blocks
    if not link.registered or link.cell != cell or link.holds != holds:
        unregister(ground, units.link, row)
        register(ground, units.link, row, cell, holds)
    if units.has_tile_step[row]:
        reserve(ground, link, step_under_way(ground, units.tile_step[row], x, y))


@inline
def show_cell(ground: Ground, units: Units, row: Any) -> int:
    """Set a unit's GridCell from its Position, and give the index."""
    position, cell = units.position[row], units.grid_cell[row]
    cell.col, cell.row = tile_under(ground.x, position.x), tile_under(ground.y, position.y)
    cell.index = cell.row * ground.y.stride + cell.col
    return int(cell.index)


@inline
def arrive(ground: Ground, units: Units, row: Any, x: float, y: float) -> None:
    """`put` a unit that did not walk there, so that it is not drawn on the way."""
    trail = units.trail[row]
    if x != trail.x or y != trail.y:
        trail.from_x, trail.from_y = x, y
    units.plan[row].until = 0
    put(ground, units, row, x, y)


@kernel
def settle(ground: Ground, units: Units, changed: Rows, end: int) -> int:
    """Location the `changed` rows afresh, and any row below `end` that has been written to.

    Gives a row whose Position is not finite, or 0.
    """
    faulty = 0
    for index in range(len(changed) + end):
        afresh = index < len(changed)
        row = np.uint64(changed[index] if afresh else index - len(changed))
        if afresh:
            unregister(ground, units.link, row)
            cell = units.grid_cell[row]
            cell.col = cell.row = cell.index = NOWHERE
        if units.has_position[row] and (afresh or written_to(units, row)):
            position = units.position[row]
            if math.isfinite(position.x) and math.isfinite(position.y):
                arrive(ground, units, row, clamp(ground.x, position.x), clamp(ground.y, position.y))
            else:
                faulty = i64(row)
    return faulty


@inline
def written_to(units: Units, row: Any) -> bool:
    position, trail, link = units.position[row], units.trail[row], units.link[row]
    holds = units.has_body[row] & units.body[row].blocks
    elsewhere = (position.x != trail.x) | (position.y != trail.y)
    return bool(
        elsewhere | (link.holds != holds) | (not link.registered) | units.has_tile_step[row]
    )


@kernel
def teleport(ground: Ground, units: Units, index: int, x: float, y: float) -> bool:
    row, x, y = np.uint64(index), clamp(ground.x, x), clamp(ground.y, y)
    if units.has_body[row]:
        body, link = units.body[row], units.link[row]
        along, across = extents(ground, body, x, y)
        if overlaps_wall(ground, along, across, crossing_of(units, row)):
            return False
        cell = cell_under(ground, x, y)
        own = int(link.cell == cell) + int(link.reserved == cell)
        if body.blocks and ground.held[cell] > own * (link.registered and link.holds):
            return False
    units.tile_step[row].col = -1
    arrive(ground, units, row, x, y)
    return True


@kernel
def vacate(ground: Ground, units: Units, start: int, stop: int) -> None:
    for row in range(np.uint64(start), np.uint64(stop)):
        unregister(ground, units.link, row)
