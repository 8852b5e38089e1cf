"""What the debug overlay draws on the map: cells, zones, paths, bodies and feet."""

from contextlib import suppress
from itertools import cycle, islice
from typing import Any

import numpy as np
import pygame
from numpy.typing import ArrayLike, NDArray

from ecs_tiles.components import Body, Chase, Course, GridCell, Patrol, Position, Sent, Shape
from ecs_tiles.errors import DataError
from ecs_tiles.jit.kernel import uncompiled
from ecs_tiles.jit.types import Ints, Slots
from ecs_tiles.navigation.heading import first_step
from ecs_tiles.navigation.routes import waypoints
from ecs_tiles.physics.boxes import DEFAULT_SIZE
from ecs_tiles.physics.movers import LastMove
from ecs_tiles.render.camera import zone_limits
from ecs_tiles.tilemap.axes import Cell
from ecs_tiles.tilemap.forms import FILLED, KINDS, Shapes
from ecs_tiles.tilemap.map import forms_of, has_cell
from ecs_tiles.tools.pen import CYAN, GOLD, GREEN, INK, RED, WHITE, Color
from ecs_tiles.world import World, engine_of

Points = NDArray[np.float64]

OBSTACLES: tuple[Color, ...] = (255, 60, 60), (40, 110, 255), (190, 90, 255), (0, 210, 170)
"""For the kinds of obstacle, in the map's order."""
SHADE = 0, 0, 0
"""Open ground is dimmed, so that what is drawn stands out on any art."""
HELD, ZONE = GOLD, (255, 130, 230)
BLOCKING, PASSING = GREEN, CYAN
PATHS: dict[type[Any], Color] = {Sent: WHITE, Chase: RED, Patrol: (255, 170, 60)}
"""Strongest behaviour first."""

MOST_BODIES, MOST_PATHS = 1500, 100
"""Beyond so many in view, only those nearest its middle are drawn."""
MOST_SHAPES = 3000
"""Shapes are drawn in at most so many cells."""
SMALLEST_RULED_CELL = 8
"""In screen pixels."""


def obstacle_colors(count: int) -> list[Color]:
    return [OBSTACLES[0], *islice(cycle(OBSTACLES[1:]), count - 1)]


class DebugDrawing:
    """Draws over the finished frame, with units at the same point between two ticks as there."""

    def __init__(self, world: World, surface: pygame.Surface) -> None:
        self._world, self._surface, self._entities = world, surface, engine_of(world).entities
        self._corner, self._zoom = np.array(world.camera.corner(world.alpha)), world.camera.zoom
        self._tile = np.array(world.map.data.tile_size)
        left, top = self._corner - 2 * self._tile
        width, height = world.camera.size + 4 * self._tile
        # Asking the grid would place new units, sooner than the game does without the overlay.
        with self._entities:
            slots, at = self._entities.slots(Position), self._entities.table(Position).records
        x, y = at["x"][slots] - left, at["y"][slots] - top
        self.slots: Slots = slots[(x >= 0) & (x < width) & (y >= 0) & (y < height)]
        """The units in view, or just outside it."""

    def draw(self, selected: int | None) -> None:
        self._cells()
        self._zones()
        slots, has_course = self.slots, self._entities.table(Course).has
        chosen = [self._entities.slot(selected)] if selected else []
        chosen = [slot for slot in chosen if self._entities.table(Position).has[slot]]
        self._bodies(self._central(slots[self._entities.table(Body).has[slots]], MOST_BODIES))
        self._dots(self.feet(slots))
        self._paths({*self._central(slots[has_course[slots]], MOST_PATHS).tolist(), *chosen})
        for x, y in self.feet(np.array(chosen, np.int64)).tolist():
            radius = max(8, min(self._tile.max() * self._zoom * 0.7, 60))
            pygame.draw.circle(self._surface, INK, (x, y), radius + 1, 4)
            pygame.draw.circle(self._surface, GOLD, (x, y), radius, 2)

    def feet(self, slots: Slots) -> Points:
        """Where units are drawn standing, on the screen."""
        position = self._entities.table(Position).records[slots]
        last = self._entities.side_table(LastMove).records[slots]
        now = np.column_stack([position["x"], position["y"]])
        walked = (last["x"] == position["x"]) & (last["y"] == position["y"])
        if self._world.alpha < 1:
            before = np.column_stack([last["from_x"], last["from_y"]])
            now = np.where(walked[:, None], before + (now - before) * self._world.alpha, now)
        return self._on_screen(np.floor(now) + self._tile // 2)

    def _on_screen(self, points: ArrayLike) -> Points:
        on_screen: Points = np.nan_to_num(np.subtract(points, self._corner) * self._zoom)
        return on_screen.clip(-(2**24), 2**24)

    def _central(self, slots: Slots, most: int) -> Slots:
        if len(slots) <= most:
            return slots
        distances = np.hypot(*(self.feet(slots) - self._surface.get_rect().center).T)
        central: Slots = slots[distances.argpartition(most)[:most]]
        return central

    def _cells(self) -> None:
        """A colour for each cell in view, spread over the very pixels that show that cell."""
        tiles, held = self._world.map, engine_of(self._world).placement.last_ground.held
        (left, cols), (top, rows) = self._cells_along(0), self._cells_along(1)
        if not (len(cols) and len(rows)):
            return
        window = slice(rows[0], rows[-1] + 1), slice(cols[0], cols[-1] + 1)
        palette = np.array([_packed(color, 125) for color in obstacle_colors(256)])
        shade = _packed(SHADE, 105)
        shapes, solid = forms_of(tiles).shapes(), tiles.solid[window]
        colors = np.where(solid, palette[tiles.obstacle[window]], shade)
        if shapes:  # Where only its shapes block, a cell is shown as open, with those on top.
            numbers = shapes.form_at.reshape(tiles.solid.shape)[window]
            forms = shapes.forms[numbers & ~FILLED]
            drawn = solid & (forms["code"] > 0) & (numbers > KINDS) & (numbers < FILLED)
            colors[drawn] = np.where(forms["fill"], palette[forms["fill"] - 1], shade)[drawn]
        colors[held.reshape(tiles.solid.shape)[window] > 0] = _packed(HELD, 105)
        pixels = colors.take(cols - cols[0], axis=1).take(rows - rows[0], axis=0)
        if self._tile.min() * self._zoom >= SMALLEST_RULED_CELL:
            pixels[:, 1 + np.flatnonzero(np.diff(cols))] = _packed(INK, 170)
            pixels[1 + np.flatnonzero(np.diff(rows))] = _packed(INK, 170)
        layer = pygame.image.frombuffer(pixels.data, (len(cols), len(rows)), "BGRA")
        self._surface.blit(layer, (left, top))
        if shapes:
            shaped = np.argwhere(numbers > KINDS)[:MOST_SHAPES] + np.array([rows[0], cols[0]])
            self._forms(shapes, shaped.tolist())

    def _forms(self, shapes: Shapes, cells: list[list[int]]) -> None:
        """The parts of shapes that block in each `[row, col]`, and an arrow if it is one-way."""
        tiles, colors = self._world.map, obstacle_colors(KINDS)
        numbers = shapes.form_at.reshape(tiles.solid.shape)
        for row, col in cells:
            form = forms_of(tiles).forms.all[numbers[row, col] & ~FILLED]
            corner, end = self._on_screen(np.array([(col, row), (col + 1, row + 1)]) * self._tile)
            self._surface.set_clip([*corner, *(end - corner + 1)])
            for part in form.parts:
                owner = row + part.owner_row, col + part.owner_col
                off_map = not has_cell(tiles, owner[1], owner[0])
                if off_map or (tiles.solid[owner] and numbers[owner] < FILLED):
                    origin = np.add((col + part.col, row + part.row), 0.5) * self._tile
                    points = self._on_screen(forms_of(tiles).forms.pieces[part.piece] + origin)
                    ring = [*points.tolist(), points[0].tolist()]
                    pygame.draw.polygon(self._surface, colors[part.code - 1], ring)
            if form.one_way:
                way = np.sign(form.one_way) * np.eye(2)[abs(form.one_way) - 1] * (end - corner) / 4
                points = (corner + end) / 2 + np.array([way, way[::-1] - way, -way[::-1] - way])
                pygame.draw.polygon(self._surface, WHITE, points.tolist())
        self._surface.set_clip(None)

    def _cells_along(self, axis: int) -> tuple[int, Ints]:
        """The first screen pixel that shows the map, and the cell at each from there."""
        pixels = (np.arange(self._surface.get_size()[axis]) / self._zoom).astype(np.int64)
        cells = (self._corner[axis] + pixels) // self._tile[axis]
        on_map = (cells >= 0) & (cells < self._world.map.solid.shape[1 - axis])
        return int(on_map.argmax()), cells[on_map]

    def _zones(self) -> None:
        size = self._surface.get_size()
        for axis in (0, 1):
            for limit in zone_limits(self._world.camera, axis):
                at = int((limit - self._corner[axis]) * self._zoom)
                for start in range(0, size[1 - axis], 16) if 0 <= at < size[axis] else ():
                    self._surface.fill(ZONE, (start, at, 10, 2) if axis else (at, start, 2, 10))

    def _paths(self, slots: set[int]) -> None:
        entities, routes = self._entities, set()
        order = np.array(sorted(slots), np.int64)
        for slot, feet in zip(order.tolist(), self.feet(order).tolist(), strict=True):
            course = entities.table(Course).handles[slot]
            sent, chase, patrol = (entities.table(kind).handles[slot] for kind in PATHS)
            kind = Sent if sent else Chase if chase and chase.quarry else Patrol if patrol else None
            if kind is Patrol and (patrol.route, patrol.loop) not in routes:
                routes.add((patrol.route, patrol.loop))
                self._route(patrol)
            if kind and course and course.goal >= 0:
                cell = entities.table(GridCell).handles[slot]
                goal = divmod(course.goal, self._world.map.width)[::-1]
                *way, end = self._centres([*planned(course, (cell.col, cell.row)), goal])
                pygame.draw.line(self._surface, PATHS[kind], [feet, *way][-1], end)
                for color, width in ((INK, 5), (PATHS[kind], 3)) if way else ():
                    pygame.draw.lines(self._surface, color, False, [feet, *way], width)
                pygame.draw.circle(self._surface, INK, end, 6)
                pygame.draw.circle(self._surface, PATHS[kind], end, 5, 2)

    def _route(self, patrol: Patrol) -> None:
        with suppress(DataError):  # The PatrolSystem reports it.
            corners = self._centres(waypoints(self._world.map, patrol.route, patrol.loop))
            if len(corners) > 1:
                pygame.draw.lines(self._surface, PATHS[Patrol], True, corners)
            for corner in corners:
                pygame.draw.circle(self._surface, PATHS[Patrol], corner, 3)

    def _centres(self, cells: list[Cell]) -> list[Any]:
        points = np.reshape(cells, (-1, 2)) * self._tile + self._tile // 2
        return list(self._on_screen(points).tolist())

    def _bodies(self, slots: Slots) -> None:
        bodies = self._entities.table(Body).records[slots]
        sizes = np.where(bodies["size"] > 0, bodies["size"], DEFAULT_SIZE * self._tile)
        sizes = (sizes * self._zoom).clip(1, 2**15)
        boxes = np.hstack([self.feet(slots) - sizes / 2, sizes]).round().astype(np.int64)
        width = 2 if len(slots) < MOST_BODIES // 10 and self._zoom >= 1 else 1
        radii = np.where(bodies["shape"] == Shape.ROUND, sizes.min(axis=1) / 2, 0).astype(np.int64)
        for box, radius, blocks in zip(
            boxes.tolist(), radii.tolist(), bodies["blocks"].tolist(), strict=True
        ):
            pygame.draw.rect(self._surface, BLOCKING if blocks else PASSING, box, width, radius)

    def _dots(self, points: Points) -> None:
        dot = pygame.Surface((5, 5))
        dot.fill(INK)
        dot.fill(WHITE, (1, 1, 3, 3))
        if len(points) > MOST_BODIES:  # Small ones, or they would hide the crowd.
            dot = dot.subsurface(2, 2, 2, 2)
        corners = (points - dot.get_width() // 2).astype(np.int64).tolist()
        self._surface.blits([(dot, corner) for corner in corners], False)


def planned(course: Course, here: Cell) -> list[Cell]:
    """The cells that a unit has planned to walk through, after the one that it is in."""
    cells, steps = [(course.col, course.row)] if course.col >= 0 else [], course.steps
    while cells and steps > 0:
        across, down = uncompiled(first_step)(steps)
        cells.append((cells[-1][0] + across, cells[-1][1] + down))
        steps >>= 4
    return cells[cells.index(here) + 1 :] if here in cells else cells


def _packed(color: Color, alpha: int) -> np.uint32:
    return np.uint32(alpha << 24 | color[0] << 16 | color[1] << 8 | color[2])
