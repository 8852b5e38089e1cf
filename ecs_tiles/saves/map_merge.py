"""Keeping units on their cells, and out of new walls, when the map under them changes."""

from typing import Any

import numpy as np

from ecs_tiles.components import Body, Position, Sent, TileStep, Wander
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.jit.types import Ints, Slots
from ecs_tiles.physics.footing import in_walls
from ecs_tiles.physics.movers import LastMove
from ecs_tiles.saves.document import Geometry
from ecs_tiles.tilemap.axes import Axis, tiles_under
from ecs_tiles.tilemap.map import TileMap, axes_of, closed_to, crossing_mask


def relocated(point: Any, old: Geometry, new: Geometry) -> Any:
    """A Position's x and y, or rows of them, on the same cells of the new map or at its edge."""
    point = np.clip(point, 0, np.subtract(old.size, 1) * old.tile_size)
    if old.tile_size != new.tile_size:
        point = point / old.tile_size * new.tile_size
    point = point + np.subtract(old.origin, new.origin) * new.tile_size
    return np.clip(point, 0, np.subtract(new.size, 1) * new.tile_size)


def relocate_all(entities: Entities, old: Geometry, new: Geometry) -> None:
    slots, at = entities.slots(Position), entities.table(Position).records
    stepping = entities.slots(Position, TileStep)
    stepping = stepping[entities.table(TileStep).records["col"][stepping] >= 0]
    for name, side, count in zip("xy", old.tile_size, old.size, strict=True):
        # Their steps will be called off, so they must not be left between two cells.
        at[name][stepping] = tiles_under(Axis(side, count, 1), at[name][stepping]) * side
    places = np.column_stack([at["x"][slots], at["y"][slots]])
    at["x"][slots], at["y"][slots] = relocated(places, old, new).T
    wanders = entities.table(Wander).records
    has_home = wanders["home"][:, 0] >= 0
    wanders["home"][has_home] = relocated(wanders["home"][has_home], old, new)
    shift = np.subtract(old.origin, new.origin)
    entities.table(Sent).records["cell"][entities.slots(Sent)] += shift
    entities.side_table(LastMove).wipe(slice(None))


def walled_in(entities: Entities, tiles: TileMap) -> Slots:
    """The units whose feet are where their Body cannot be. Without a Body, that is any wall."""
    slots, bodies = entities.slots(Position), entities.table(Body)
    at = entities.table(Position).records
    masks = [crossing_mask(tiles, *fields) if fields else 1 for fields in bodies.shared.values]
    crossings = np.ones(len(slots), np.int64)
    if set(masks) - {1}:
        own = np.take(masks, bodies.records["shared"][slots], mode="clip")
        crossings = np.where(bodies.has[slots], own, 1)
    return slots[in_walls(tiles, at["x"][slots], at["y"][slots], crossings)]


def move_out_of_walls(entities: Entities, tiles: TileMap, slots: Slots) -> None:
    """Put each unit on the nearest cell that is open to it and, if it blocks, not held."""
    bodies, held = entities.table(Body), np.zeros_like(tiles.solid)
    blockers = entities.slots(Position, Body)
    held.put(_cells(entities, tiles, blockers[bodies.records["blocks"][blockers]]), True)
    closed = {}
    for slot, cell in zip(slots.tolist(), _cells(entities, tiles, slots).tolist(), strict=True):
        body = bodies.handles[slot] or Body(blocks=False)
        if (crossing := crossing_mask(tiles, body.crosses)) not in closed:
            closed[crossing] = closed_to(tiles, crossing)
        walls, start = closed[crossing], divmod(cell, tiles.width)
        if found := (body.blocks and _nearest(start, walls, held)) or _nearest(start, walls):
            held[found] |= body.blocks
            position = entities.table(Position).handles[slot]
            position.x, position.y = found[1] * tiles.tile_width, found[0] * tiles.tile_height


def _cells(entities: Entities, tiles: TileMap, slots: Slots) -> Ints:
    """By Position, since a GridCell may be waiting for the next tick."""
    at, (across, down) = entities.table(Position).records, axes_of(tiles)
    cols, rows = tiles_under(across, at["x"][slots]), tiles_under(down, at["y"][slots])
    cells: Ints = rows * tiles.width + cols
    return cells


def _nearest(start: tuple[int, int], *barred: Any) -> tuple[int, int] | None:
    """The row and column nearest to `start` that is false in every grid."""
    reach = 2
    while True:
        corner = np.subtract(start, reach).clip(0)
        window = tuple(slice(low, mid + reach + 1) for low, mid in zip(corner, start, strict=True))
        cells = np.argwhere(~np.any([grid[window] for grid in barred], axis=0)) + corner
        squares = np.square(cells - start).sum(axis=1)
        whole_map = reach >= max(barred[0].shape)
        if len(cells) and (whole_map or squares.min() <= reach * reach):
            row, col = cells[squares.argmin()].tolist()
            return row, col
        if whole_map:
            return None
        reach *= 2
