"""Planning a Course: round walls, round other units, and out of their way."""

from collections import deque
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.components import Body, Chase, Course, GridCell, Patrol, Sent, TileStep
from ecs_tiles.motion.following import PLAN_STEPS
from ecs_tiles.motion.placement import Placement
from ecs_tiles.space.paths import Cell, Pathfinder

SIDES = (0, -1), (1, 0), (0, 1), (-1, 0)
FIRST_SEARCH = 256
"""The cells searched for a way round at first. Each further try searches four times as many."""
REFUGE_SEARCH = 2048
"""The cells searched for a place to give way."""
CROWD = 8
"""Units with one goal go round each other within so many steps of it. Further off they queue."""


class Planner:
    """Units are given by storage row. It keeps nothing from one tick to the next."""

    def __init__(self, placement: Placement, paths: Pathfinder) -> None:
        self._placement, self._paths = placement, paths
        self._entities, self._tiles = placement.entities, placement.tiles
        self._held = placement.ground.held.reshape(self._tiles.solid.shape)
        self._courses: list[Course] = self._entities.table(Course).handles
        self._walls: dict[tuple[str, ...], NDArray[np.bool_]] = {}

    def forget_walls(self) -> None:
        """Call this whenever the map may have been edited."""
        self._walls.clear()

    def plan(self, unit: int) -> bool:
        """Plan the next stretch. False if walls leave no way."""
        course = self._courses[unit]
        way = self._way(unit, self._reach(course)) if course.detour else []
        if not way:
            course.detour = False
            way = self._way(unit)
        if not way and course.yields_to:
            self._resume(course)
            way = self._way(unit)
        self._adopt(unit, way)
        return bool(way)

    def nearest(self, unit: int, goal: Cell) -> Cell:
        """The cell nearest `goal` that walls let the unit reach."""
        start = self.cell(unit)
        path = self._paths.find_path(self._walls_of(unit), start, goal, nearest=True)
        return path[-1] if path else start

    def cell(self, unit: int) -> Cell:
        """The cell that a unit is stepping to, or else the one that it is in."""
        under_way = self._entities.table(TileStep).handles[unit]
        if under_way is None or under_way.col < 0:
            under_way = self._entities.table(GridCell).handles[unit]
        return under_way.col, under_way.row

    def unblock(self, unit: int) -> None:
        """A unit has waited long enough: go round, give way, or count another try."""
        course, here = self._courses[unit], self.cell(unit)
        course.waited = 0.0
        if course.yields_to:
            self._keep_yielding(unit)
            return
        other = self._blocker(unit)
        theirs = self._courses[other] if self._is_under_way(other) else None
        queueing = theirs is not None and theirs.goal == course.goal and not theirs.yields_to
        if queueing and _steps(here, self._cell_at(course.goal)) > CROWD:
            course.tries = min(course.tries + 1, theirs.tries if theirs else 0)
            return

        mine = self._way(unit)
        if not course.best or len(mine) - 1 < course.best:
            course.best, course.tries = len(mine) - 1, 0
        course.tries += not self._is_moving(other)
        way = self._way(unit, FIRST_SEARCH if queueing else self._reach(course))
        if len(way) > 2:
            course.detour = True
            self._adopt(unit, way)
        elif theirs is None or queueing or not self._give_way(unit, other):
            return
        if theirs is not None:  # Or both would dodge at once, and meet again.
            theirs.waited = 0.0

    def _give_way(self, unit: int, other: int) -> bool:
        """Make for the nearest cell off the way of a unit that needs to come through."""
        course, theirs = self._courses[unit], self._courses[other]
        me, taken = self._entities.ids.item(unit), self._way(other)
        if theirs.yields_to == me or self.cell(unit) not in taken:
            return False
        # One that is backing out pushes those behind it back too, and they yield to the same unit.
        if oncoming := self._oncoming(theirs):
            taken += self._way(oncoming)
        refuge = self._refuge(unit, other, set(taken), pushing=course.tries > 2)
        if refuge is None:
            return False
        course.yields_to = self._entities.ids.item(oncoming or other)
        course.refuge = refuge[1] * self._tiles.width + refuge[0]
        course.detour, course.col = True, -1
        return True

    def _keep_yielding(self, unit: int) -> None:
        """Stay out of the way for as long as the two would still meet head on."""
        course = self._courses[unit]
        if other := self._oncoming(course):
            mine = self._way(unit, goal=self._cell_at(course.goal))
            course.tries += not self._is_moving(other)
            if set(pairwise(mine)).intersection(pairwise(self._way(other)[::-1])):
                course.col = -1
                if self._is_moving(other) or course.tries % 6:
                    return
        self._resume(course)

    def _resume(self, course: Course) -> None:
        course.yields_to, course.detour, course.col = 0, False, -1

    def _refuge(self, unit: int, other: int, taken: set[Cell], pushing: bool) -> Cell | None:
        """The nearest free cell not `taken`. With `pushing`, also beyond units that can move."""
        walls, (height, width) = self._walls_of(unit), self._held.shape
        start = self.cell(unit)
        queue, seen = deque([start]), {start, self.cell(other)}
        while queue and len(seen) < REFUGE_SEARCH:
            here = queue.popleft()
            for across, down in SIDES:
                col, row = cell = here[0] + across, here[1] + down
                if cell in seen or not (0 <= col < width and 0 <= row < height) or walls[row, col]:
                    continue
                seen.add(cell)
                holder = self._holder(cell, unit)
                if not holder and cell not in taken:
                    return cell
                if not holder or (pushing and self._is_under_way(holder)):
                    queue.append(cell)
        return None

    def _way(self, unit: int, reach: int = 0, goal: Cell | None = None) -> list[Cell]:
        """From the unit's cell to its goal or refuge, or []. With a `reach`, round other units."""
        course, start = self._courses[unit], self.cell(unit)
        goal = goal or self._cell_at(course.refuge if course.yields_to else course.goal)
        path = self._paths.find_path(
            self._walls_of(unit),
            start,
            goal,
            avoid=self._held if reach else None,
            max_visits=reach + 8 * _steps(start, goal) if reach else None,
        )
        return [] if path is None else [start, *path]

    def _reach(self, course: Course) -> int:
        return FIRST_SEARCH << 2 * min(max(course.tries - 1, 0), 9)

    def _adopt(self, unit: int, way: list[Cell]) -> None:
        """Store the start of a way, with diagonals across the corners that are open."""
        course, walls = self._courses[unit], self._walls_of(unit)
        tiled = self._entities.table(TileStep).has[unit]
        cells, index = way[:1], 1
        while index < len(way) and len(cells) < PLAN_STEPS + 2:
            if not tiled and index + 1 < len(way):
                (col, row), (to_col, to_row) = cells[-1], way[index + 1]
                corners = (row, to_col), (to_row, col)
                turns = col != to_col and row != to_row
                index += turns and not any(walls[at] or self._held[at] for at in corners)
            cells.append(way[index])
            index += 1
        course.col, course.row = cells[1] if len(cells) > 1 else (-1, -1)
        course.steps = sum(
            (b[0] - a[0] + 2 | (b[1] - a[1] + 2) << 2) << 4 * place
            for place, (a, b) in enumerate(pairwise(cells[1:]))
        )

    def _walls_of(self, unit: int) -> NDArray[np.bool_]:
        body = self._entities.table(Body).handles[unit]
        crosses = ("ground", *self._tiles.obstacles) if body is None else body.crosses
        if crosses not in self._walls:
            self._walls[crosses] = self._tiles.blocked(crosses)
        return self._walls[crosses]

    def _blocker(self, unit: int) -> int:
        """The unit that holds the next cell, or one beside a diagonal step to it, or 0."""
        course, (col, row) = self._courses[unit], self.cell(unit)
        cells = (course.col, course.row), (course.col, row), (col, course.row)
        return next(filter(None, (self._holder(cell, unit) for cell in cells)), 0)

    def _holder(self, cell: Cell, but: int) -> int:
        """The lowest row, apart from `but`, that stands in a cell or is stepping into it, or 0."""
        (col, row), (height, width) = cell, self._held.shape
        if not (0 <= col < width and 0 <= row < height and self._held[row, col]):
            return 0
        bodies = self._entities.table(Body).handles
        for across, down in (0, 0), *SIDES:
            if 0 <= col + across < width and 0 <= row + down < height:
                for unit in sorted(self._placement.members((row + down) * width + col + across)):
                    blocks = unit != but and bodies[unit] is not None and bodies[unit].blocks
                    if blocks and (across == down or self.cell(unit) == cell):
                        return unit
        return 0

    def _oncoming(self, course: Course) -> int:
        """The unit that a course gives way to, if that is still going somewhere, or 0."""
        other = self._entities.row_of.get(course.yields_to, 0)
        return other if self._is_under_way(other) else 0

    def _is_under_way(self, unit: int) -> bool:
        table, course = self._entities.table, self._courses[unit]
        if course is None or course.goal < 0 or table(GridCell).records["index"][unit] < 0:
            return False
        chase = table(Chase).handles[unit]
        return bool(table(Sent).has[unit] or table(Patrol).has[unit] or (chase and chase.quarry))

    def _is_moving(self, unit: int) -> bool:
        trail = self._placement.trails.records[unit]
        return bool(unit and (trail.x, trail.y) != (trail.from_x, trail.from_y))

    def _cell_at(self, index: int) -> Cell:
        return index % self._tiles.width, index // self._tiles.width


def _steps(a: Cell, b: Cell) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])
