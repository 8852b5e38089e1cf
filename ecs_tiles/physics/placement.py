"""Keeping units on the map and in the grid, however they got where they are."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ecs_tiles.components import Body, GridCell, Position, Shape, TileStep
from ecs_tiles.ecs.access import Access
from ecs_tiles.ecs.changes import Changes
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.hooks import Relocation
from ecs_tiles.ecs.shared import Derived
from ecs_tiles.jit.intrinsics import i64
from ecs_tiles.jit.kernel import inline, kernel, kernel_for
from ecs_tiles.jit.types import Slots
from ecs_tiles.physics.boxes import at_node, extents, held_tiles
from ecs_tiles.physics.census import BodyCensus
from ecs_tiles.physics.ground import NOWHERE, GridLink, Ground, register, unregister
from ecs_tiles.physics.movers import LastMove, Movers, SweepCache, not_finite
from ecs_tiles.physics.outlines import holds_cells
from ecs_tiles.physics.room import has_room
from ecs_tiles.physics.tile_steps import is_stepping
from ecs_tiles.tilemap.axes import clamp, tile_under
from ecs_tiles.tilemap.forms import Shapes
from ecs_tiles.tilemap.map import TileMap, crossing_mask, forms_of


class Placement:
    """It provides two resources: `Ground`, and `Movers`. Asking for either brings it up to date."""

    def __init__(self, entities: Entities, tiles: TileMap) -> None:
        self.entities, self.tiles = entities, tiles
        self.last_ground = Ground.of(tiles)
        """As it was when last asked for."""
        self._changed: list[int] = []
        """The slots that have gained or lost a component that decides where they are registered."""
        for kind in (Position, GridCell, Body, TileStep):
            entities.table(kind).logs.append(self._changed)
        self._writes = Changes(*[entities.table(k).writes for k in (Position, Body, TileStep)])
        self._movers = Access(entities, Movers, by=self._writes)
        shared = entities.table(Body).shared
        self._crossing = Derived(shared, lambda its: crossing_mask(tiles, its["crosses"]), np.int64)
        self._obstacles = list(tiles.obstacles)
        self.census = BodyCensus(entities)
        entities.hooks.compacting.append(self._unregister)
        entities.hooks.relocated.append(self._on_relocated)
        entities.hooks.map_changed.append(self._rebuild)

    def ground(self) -> Ground:
        """The grid, with every spawn and despawn in it. That costs by their number."""
        self.entities.sync()
        if self._obstacles != self.tiles.obstacles:
            self._obstacles = list(self.tiles.obstacles)
            self._crossing.forget()
        if (crossing := self._crossing.array()) is not self.last_ground.crossing:
            self.last_ground = self.last_ground._replace(crossing=crossing)
        if self._changed:
            with self.entities:
                self._restore_grid_cells()
                slots = np.array(self._changed, np.int64)
                self._changed.clear()
                if slot := place_afresh(self.last_ground, self._movers(), slots):
                    raise not_finite(self.entities, slot)
        return self.last_ground

    def movers(self) -> Movers:
        """The tables, once every teleported unit has been clamped and registered too."""
        self.settle()
        return self._movers()

    def settle(self) -> None:
        ground, entities = self.ground(), self.entities
        if self._writes.pending():
            moved = np.empty(entities.end, np.int64)
            count, invalid = place_teleported(ground, self._movers(), moved)
            if invalid:
                raise not_finite(entities, invalid)
            self._writes.take()
            if count:
                entities.hooks.relocated(moved[:count], "teleport")

    def is_settled(self) -> bool:
        """Whether the grid has every unit where its Position says."""
        return not (self._changed or self._writes.pending())

    def move_to(self, entity: int, x: float, y: float) -> bool:
        entities = self.entities
        with entities:
            entities.get(entity, Position)
            if not (math.isfinite(x) and math.isfinite(y)):
                raise ValueError(f"Entity {entity} cannot move to ({x}, {y}): that is not finite.")
            slot = entities.slot_of[entity]
            ground, units = self.ground(), self._movers()
            shapes, reach = forms_of(self.tiles).shapes(), self.census.take(ground).reach
            if moved := teleport(ground, shapes, units, slot, float(x), float(y), reach):
                entities.hooks.relocated(np.array([slot]), "teleport")
            return moved

    def members(self, cell: int) -> Iterator[int]:
        """The slots in a cell, in no order."""
        slot = self.ground().first.item(cell)
        after = self.entities.side_table(GridLink).records["after"]
        while slot:
            yield slot
            slot = after.item(slot)

    def backlog(self) -> tuple[Slots, Slots]:
        """The slots that the grid has yet to place, and those whose `blocks` it has yet to see."""
        entities, end = self.entities, self.entities.end
        waiting, bodies = np.zeros(end, np.bool_), entities.table(Body)
        waiting[self._changed] = True
        has_position = entities.table(Position).has[:end]
        holds = entities.side_table(GridLink).records["holds"][:end]
        records = bodies.records[:end]
        toggled = (holds != records["blocks"]) & (records["shape"] == Shape.CELL)
        toggled &= bodies.has[:end] & ~waiting
        return np.flatnonzero(waiting & has_position), np.flatnonzero(toggled & has_position)

    def resume(self, unplaced: Slots, toggled: Slots) -> None:
        """After a load, make the grid as it was: with the units where it last saw them."""
        entities = self.entities
        tables = [entities.table(k).records[: entities.end] for k in (Position, Body, TileStep)]
        saved = [records.view((np.void, records.itemsize)).copy() for records in tables]
        last_moves = entities.side_table(LastMove).records[: entities.end]
        tables[0]["x"], tables[0]["y"] = last_moves["x"], last_moves["y"]
        tables[1]["blocks"][toggled] ^= True
        placed = entities.table(Position).has[: entities.end].copy()
        placed[unplaced] = False
        self._rebuild(np.flatnonzero(placed))
        for records, contents in zip(tables, saved, strict=True):
            records.view(contents.dtype)[:] = contents
        self._changed[:] = unplaced.tolist()
        self.recheck_all()

    def recheck_all(self) -> None:
        """Have the next `settle` look at every unit."""
        self._writes.reset()

    def _restore_grid_cells(self) -> None:
        """A unit with a Position gets its GridCell back, if that has been removed."""
        positions, cells = (self.entities.table(kind).handles for kind in (Position, GridCell))
        if len(self._changed) > 256:
            bare = self.entities.slots(Position, without=[GridCell]).tolist()
        else:
            bare = [s for s in self._changed if cells[s] is None and positions[s] is not None]
        for slot in bare:
            self.entities.add(int(self.entities.ids[slot]), GridCell())

    def _unregister(self, start: int, stop: int) -> None:
        """Take slots out of the grid before they move. They come back as changed slots."""
        unregister_all(self.ground(), self._movers(), start, stop)

    def _on_relocated(self, slots: Slots, cause: Relocation) -> None:
        if cause in ("door", "reload"):  # What it was doing where it stood before is over.
            self.entities.table(TileStep).reset(slots)
            last_moves = self.entities.side_table(LastMove).records
            last_moves["bump_x"][slots] = last_moves["bump_y"][slots] = 0

    def _rebuild(self, slots: Slots | None = None) -> None:
        self.last_ground = Ground.of(self.tiles)
        for kind in (GridLink, SweepCache):
            self.entities.side_table(kind).wipe(slice(None))
        self._changed[:] = (self.entities.slots(Position) if slots is None else slots).tolist()
        self.ground()


@inline
def put(ground: Ground, units: Movers, slot: Any, x: float, y: float) -> None:
    """Stand a unit at a clamped position: set its GridCell, unregister, and register."""
    position, last, link = units.position[slot], units.last_move[slot], units.link[slot]
    position.x = last.x = x
    position.y = last.y = y
    cell = show_cell(ground, units, slot)
    holds, (low, high) = holds_cells(units, slot), block_to_hold(ground, units, slot, x, y)
    same = (link.cell == cell) & (link.holds == holds) & (link.low == low) & (link.high == high)
    if not (link.registered & same):
        unregister(ground, units.link, slot)
        register(ground, units.link, slot, cell, holds, low, high)


@inline
def block_to_hold(
    ground: Ground, units: Movers, slot: Any, at_x: float, at_y: float
) -> tuple[int, int]:
    """Its first and last cells. A tile step holds the cells that it leads to from the start."""
    x, y = extents(ground, units, slot, at_x, at_y)
    (left, right), (top, bottom), step = held_tiles(x), held_tiles(y), units.tile_step[slot]
    if units.has_tile_step[slot] and is_stepping(ground, step, x, y):
        cols, rows = held_tiles(at_node(x, step.col)), held_tiles(at_node(y, step.row))
        left, right = min(left, cols[0]), max(right, cols[1])
        top, bottom = min(top, rows[0]), max(bottom, rows[1])
    return top * ground.y.stride + left, bottom * ground.y.stride + right


@inline
def show_cell(ground: Ground, units: Movers, slot: Any) -> int:
    """Set a unit's GridCell from its Position, and give the index."""
    position, cell = units.position[slot], units.grid_cell[slot]
    cell.col, cell.row = tile_under(ground.x, position.x), tile_under(ground.y, position.y)
    cell.index = cell.row * ground.y.stride + cell.col
    return int(cell.index)


@inline
def place(ground: Ground, units: Movers, slot: Any, x: float, y: float) -> bool:
    """`put` a unit that did not walk there, so that it is not drawn on the way. False for NaN."""
    last, finite = units.last_move[slot], math.isfinite(x) and math.isfinite(y)
    if finite:
        x, y = clamp(ground.x, x), clamp(ground.y, y)
        if x != last.x or y != last.y:
            last.from_x, last.from_y = x, y
        units.sweep[slot].until = 0
        put(ground, units, slot, x, y)
    return finite


@kernel
def place_afresh(ground: Ground, units: Movers, slots: Slots) -> int:
    """Gives a slot whose Position is not finite, or 0."""
    invalid = 0
    for index in range(len(slots)):
        slot = slots[index]
        unregister(ground, units.link, slot)
        position, cell = units.position[slot], units.grid_cell[slot]
        cell.col = cell.row = cell.index = NOWHERE
        if units.has_position[slot] and not place(ground, units, slot, position.x, position.y):
            invalid = i64(slot)
    return invalid


@kernel
def place_teleported(ground: Ground, units: Movers, moved: Slots) -> tuple[int, int]:
    """Look through `len(moved)` slots for units that have been written to, and place them.

    Lists those with a new Position. Gives their number, and a slot with one that is not finite.
    """
    count = invalid = 0
    for slot in range(len(moved)):
        position, last, link = units.position[slot], units.last_move[slot], units.link[slot]
        elsewhere = (position.x != last.x) | (position.y != last.y)
        size = units.body[slot]["size"]
        large = (size[0] > ground.x.tile) | (size[1] > ground.y.tile) | (link.low != link.high)
        stale = (link.holds != holds_cells(units, slot)) | (link.holds & large)
        stale |= (not link.registered) | units.has_tile_step[slot]
        if units.has_position[slot] & (elsewhere | stale):
            if not place(ground, units, slot, position.x, position.y):
                invalid = i64(slot)
            moved[count] = slot
            count += int(elsewhere)
    return count, invalid


@kernel_for("on request")
def teleport(
    ground: Ground,
    shapes: Shapes | None,
    units: Movers,
    slot: int,
    x: float,
    y: float,
    reach: tuple[float, float],
) -> bool:
    x, y = clamp(ground.x, x), clamp(ground.y, y)
    if units.has_body[slot] and not has_room(ground, shapes, units, slot, x, y, reach):
        return False
    units.tile_step[slot].col = -1
    return place(ground, units, slot, x, y)


@kernel
def unregister_all(ground: Ground, units: Movers, start: int, stop: int) -> None:
    for slot in range(np.uint64(start), np.uint64(stop)):
        unregister(ground, units.link, slot)
