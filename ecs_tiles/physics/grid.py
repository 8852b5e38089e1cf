"""Questions about who is where."""

import math
from collections.abc import Iterable
from operator import index
from typing import Any

import numpy as np

from ecs_tiles.components import Attached, Body, Direction, Position
from ecs_tiles.jit.kernel import uncompiled
from ecs_tiles.physics.movers import not_finite
from ecs_tiles.physics.nearby import Nearby
from ecs_tiles.physics.placement import Placement
from ecs_tiles.physics.regions import Region, circle, foot, is_rectangle, rectangle
from ecs_tiles.sealed import Sealed
from ecs_tiles.tilemap.axes import Cell, cell_under_feet
from ecs_tiles.tilemap.map import axes_of
from ecs_tiles.tilemap.sight import line_of_sight

Point = tuple[float, float]

REACH_AHEAD, REACH_ASIDE = 1.5, 0.75
"""How far from its feet, in tiles, a unit faces something that is not in the cell ahead."""
FAR = 1e9

_circle, _rectangle, _foot = uncompiled(circle), uncompiled(rectangle), uncompiled(foot)
_is_rectangle = uncompiled(is_rectangle)


class Grid(Sealed):
    """Answers go by ascending entity id, and cost by their size, not by the population.

    Points are in world pixels, and a unit is where its feet are. `kinds` are components to have.
    """

    def __init__(self, placement: Placement) -> None:
        self._placement = placement
        self._entities = placement.entities
        self._tiles = placement.tiles
        self._nearby = Nearby(placement)

    def at(self, col: int, row: int) -> list[int]:
        """The entities whose feet are in a cell. Off the map there are none."""
        if not self._on_map(col, row):
            return []
        members = self._placement.members(index(row) * self._tiles.width + index(col))
        return sorted(map(self._entities.ids.item, members))

    def in_rect(self, x: float, y: float, w: float, h: float, *kinds: type[Any]) -> list[int]:
        """The entities in a rectangle, without its right and bottom edges. It may be inside out."""
        return self._nearby.within(_box(x, y, w, h), kinds)

    def overlapping(self, x: float, y: float, w: float, h: float, *kinds: type[Any]) -> list[int]:
        """The entities whose boxes overlap a rectangle. Without a Body, that is the default box."""
        return self._nearby.overlapping(_box(x, y, w, h), kinds)

    def in_radius(self, x: float, y: float, r: float, *kinds: type[Any]) -> list[int]:
        """The entities no further than `r` from a point."""
        return self._nearby.within(_circle(*_point(x, y), _radius(r)), kinds)

    def nearest(
        self, origin: int | Point, *kinds: type[Any], within: float | None = None
    ) -> int | None:
        """The entity nearest to a point, or to another entity. Of equals, the lowest id."""
        limit = math.inf if within is None else _radius(within)
        if isinstance(origin, int | np.integer):
            return self._nearby.nearest(*self.feet(origin), limit, kinds, but=origin)
        return self._nearby.nearest(*_point(*origin), limit, kinds, but=0)

    def facing(self, entity: int, *kinds: type[Any]) -> int | None:
        """The entity that a unit faces: in the cell ahead, or else close ahead and in sight."""
        (x, y), cell = self.feet(entity), self.cell_ahead(entity)
        width, height = self._tiles.tile_width, self._tiles.tile_height
        step_x, step_y = self._entities.get(entity, Direction).facing.step
        x, y = self._part_nearest(entity, x + step_x * FAR, y + step_y * FAR)
        choices = []
        for other in self.overlapping(x - 2 * width, y - 2 * height, 4 * width, 4 * height, *kinds):
            its_x, its_y = self._part_nearest(other, x + step_x * width, y + step_y * height)
            dx, dy = (its_x - x) / width, (its_y - y) / height
            ahead, aside = dx * step_x + dy * step_y, abs(dx * step_y + dy * step_x)
            in_cell = (its_cell := self.cell_at(its_x, its_y) or self._cell_of(other)) == cell
            close = 0 < ahead <= REACH_AHEAD and aside <= REACH_ASIDE
            is_ahead = in_cell or (close and self.line_of_sight(entity, its_cell))
            if is_ahead and other != entity and self._can_be_faced(other, entity):
                choices.append((not in_cell, ahead * ahead + aside * aside, other))
        return min(choices)[2] if choices else None

    def _part_nearest(self, entity: int, *point: float) -> Point:
        """Its feet or, for a Body larger than a tile, the middle of its tile nearest a point."""
        body, tile = self._entities.find(entity, Body), self._tiles.data.tile_size
        slack = [max(body.size[axis] - tile[axis], 0) / 2 if body else 0 for axis in (0, 1)]
        x, y = (
            min(max(wanted, own - spare), own + spare)
            for wanted, own, spare in zip(point, self.feet(entity), slack, strict=True)
        )
        return x, y

    def _can_be_faced(self, other: int, entity: int) -> bool:
        """A child needs a Body for that, and to be somebody else's."""
        link = self._entities.find(other, Attached)
        if link is None or not link.parent:
            return True
        return self._entities.has(other, Body) and entity not in (link.parent, link.root)

    def line_of_sight(
        self, a: int | Cell, b: int | Cell, *, crosses: Iterable[str] = ("ground",)
    ) -> bool:
        """Whether no solid cell lies between two entities or cells. Sight passes over `crosses`."""
        a, b = (self._cell_of(end) if isinstance(end, int | np.integer) else end for end in (a, b))
        return line_of_sight(self._tiles.blocked(crosses), a, b)

    def feet(self, entity: int) -> Point:
        """The point at which a unit stands: its Position, on the map, plus half a tile."""
        position, (across, down) = self._entities.get(entity, Position), axes_of(self._tiles)
        x, y = position.x, position.y
        if not (math.isfinite(x) and math.isfinite(y)):
            raise not_finite(self._entities, self._entities.slot(entity))
        return _foot(across, x), _foot(down, y)

    def cell_at(self, x: float, y: float) -> Cell | None:
        """The cell that holds a point, or None off the map."""
        col, row = float(x) // self._tiles.tile_width, float(y) // self._tiles.tile_height
        return (int(col), int(row)) if self._on_map(col, row) else None

    def cell_ahead(self, entity: int) -> Cell | None:
        """The cell that a unit faces, or None if it looks off the map."""
        col, row = self._cell_of(entity)
        step_x, step_y = self._entities.get(entity, Direction).facing.step
        return (col + step_x, row + step_y) if self._on_map(col + step_x, row + step_y) else None

    def _cell_of(self, entity: int) -> Cell:
        self.feet(entity)  # That refuses a Position that is not finite.
        position = self._entities.get(entity, Position)
        return cell_under_feet(axes_of(self._tiles), position.x, position.y)

    def _on_map(self, col: float, row: float) -> bool:
        return 0 <= col < self._tiles.width and 0 <= row < self._tiles.height


def nearby_of(grid: Grid) -> Nearby:
    """What is behind a Grid, for the rest of the engine."""
    return grid._nearby


def _box(x: float, y: float, w: float, h: float) -> Region:
    x, y, w, h = float(x), float(y), float(w), float(h)
    if not _is_rectangle(x, y, w, h):
        raise ValueError(f"({x}, {y}, {w}, {h}) is not a rectangle.")
    return _rectangle(x, y, w, h)


def _point(x: float, y: float) -> Point:
    if not (math.isfinite(x) and math.isfinite(y)):
        raise ValueError(f"({x}, {y}) is not a finite point.")
    return float(x), float(y)


def _radius(radius: float) -> float:
    if not radius >= 0:
        raise ValueError(f"A distance is 0 or more, not {radius}.")
    return float(radius)
