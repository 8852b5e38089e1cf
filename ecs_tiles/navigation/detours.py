"""Detours: planning a Course round other units, or out of their way.

A *refuge* is a cell where a unit waits, off another unit's path, to let that unit pass.
"""

from collections import deque
from collections.abc import Iterator
from itertools import chain, islice, pairwise

import numpy as np

from ecs_tiles.components import Chase, Course, GridCell, Patrol, Sent
from ecs_tiles.jit.kernel import uncompiled
from ecs_tiles.navigation.following import PLAN_STEPS
from ecs_tiles.navigation.graph import WAY_COL, WAY_ROW
from ecs_tiles.navigation.heading import step_code
from ecs_tiles.navigation.queueing import CROWD, QUEUE_PATIENCE
from ecs_tiles.navigation.surroundings import Surroundings
from ecs_tiles.physics.movers import LastMove
from ecs_tiles.physics.placement import Placement
from ecs_tiles.tilemap.axes import Cell

SIDES = [(way, WAY_COL.item(way), WAY_ROW.item(way)) for way in (3, 0, 2, 1)]
FIRST_SEARCH = 256
"""The most cells searched for a detour on the first try. Each further try quadruples it."""
REFUGE_SEARCH = 2048
"""The most cells searched for a refuge."""
PICKY_TRIES = 4
"""For this many tries a unit refuses a refuge that could trap it, so that the other gives way."""
PATIENCE = 6
"""A unit stops giving way after at most this many waits in which the other has not moved."""
OVERTAKING = 4
"""The most extra steps that a unit takes to get past a queue that is moving."""


class Detours:
    """Units are given by slot. It keeps nothing from one tick to the next."""

    def __init__(self, placement: Placement, around: Surroundings) -> None:
        self._around, self._entities, self._tiles = around, placement.entities, placement.tiles
        self._courses: list[Course] = self._entities.table(Course).handles
        self.cell, self._goal = around.node, around.goal

    def plan(self, unit: int) -> bool:
        """Plan the next steps of a detour. False if walls leave no way at all."""
        course = self._courses[unit]
        course.waited = 0.0
        if not (way := self._way(unit, self._reach(course))):
            course.detour = bool(course.yields_to)
            way = self._way(unit)
        if not way and course.yields_to:
            self._resume(course)
            way = self._way(unit)
        self._adopt(unit, way)
        return bool(way)

    def unblock(self, unit: int) -> None:
        """A unit has waited long enough: go round, give way, or count another try."""
        course, here = self._courses[unit], self.cell(unit)
        course.waited = 0.0
        if course.yields_to:
            self._keep_yielding(unit)
            return
        other = self._entities.slot_of.get(course.blocker, 0)
        theirs = self._courses[other] if self._is_under_way(other) else None
        queueing = theirs is not None and theirs.goal == course.goal and not theirs.yields_to
        head_on = theirs is not None and theirs.blocker == self._entities.ids.item(unit)
        queueing = queueing and not (head_on and course.stalled > QUEUE_PATIENCE)
        if queueing and _steps(here, self._goal(unit)) > CROWD:
            if course.detour:
                self._resume(course)
            course.tries = min(course.tries + 1, theirs.tries if theirs else 0)
            return

        if theirs is not None and theirs.detour and self._is_moving(other):
            return  # It is getting out of the way. If both dodged, they would meet again.

        mine = self._way(unit)
        if course.queueing:
            if 2 < len(way := self._way(unit, FIRST_SEARCH)) <= len(mine) + OVERTAKING:
                course.detour = True
                self._adopt(unit, way)
            return
        if not course.best or len(mine) - 1 < course.best:
            course.best, course.tries = len(mine) - 1, 0
        way = self._way(unit, FIRST_SEARCH if queueing else self._reach(course))
        course.tries += len(way) > 2 or not self._is_moving(other)
        if len(way) > 2:
            course.detour = True
            self._adopt(unit, way)
        elif theirs is None or queueing or not self._give_way(unit, other):
            return
        if theirs is not None:
            theirs.waited = 0.0

    def let_through(self, unit: int, other: int) -> bool:
        """Whether a unit must put off arriving, because it would block one that gave way to it."""
        here = self.cell(unit)
        if self._goal(other) == here or not self._shut_in(other, self.cell(other), here):
            return False
        taken = self._way(other, goal=self._goal(other))
        return self._is_moving(other) or self._retreat(
            unit, other, self._refuges(unit, other, taken)
        )

    def _give_way(self, unit: int, other: int) -> bool:
        """Head for the nearest cell that is off the path of `other`, which needs to get past."""
        tries, taken = self._courses[unit].tries, self._way(other)
        # A unit that is backing out pushes back those behind it, and all yield to the same unit.
        oncoming = self._oncoming(self._courses[other])
        if oncoming == unit or self.cell(unit) not in taken:
            return False
        if oncoming:
            taken += self._way(oncoming)
        refuges = self._refuges(unit, other, taken, pushing=tries > 2)
        if self._entities.table(Sent).has[other]:  # It will stay on its goal.
            end = self._goal(other)
            refuges = (cell for cell in islice(refuges, 12) if not self._shut_in(unit, cell, end))
            if tries > PICKY_TRIES:
                refuges = chain(refuges, self._refuges(unit, other, taken, True, at_fork=True))
        return self._retreat(unit, oncoming or other, refuges)

    def _retreat(self, unit: int, other: int, refuges: Iterator[Cell]) -> bool:
        if (refuge := next(refuges, None)) is None:
            return False
        course = self._courses[unit]
        course.yields_to = self._entities.ids.item(other)
        course.refuge = refuge[1] * self._tiles.width + refuge[0]
        course.detour, course.col = True, -1
        course.tries += 1
        return True

    def _keep_yielding(self, unit: int) -> None:
        """Stay out of the way while the two would meet, unless the other has stopped coming."""
        course = self._courses[unit]
        other = self._oncoming(course)
        moving = self._is_moving(other)
        course.tries += not moving
        if other and (moving or course.tries % PATIENCE) and self._would_meet(unit, other):
            course.col = -1
        else:
            self._resume(course)

    def _would_meet(self, unit: int, other: int) -> bool:
        """Whether their paths meet head on, or a Sent unit will stop on the other's path."""
        mine, theirs = self._way(unit, goal=self._goal(unit)), self._way(other)
        if set(pairwise(mine)).intersection(pairwise(theirs[::-1])):
            return True
        sent = self._entities.table(Sent).has
        if sent[other] and theirs and theirs[-1] in mine:
            return True
        return bool(sent[unit]) and self._goal(unit) in self._way(other, goal=self._goal(other))

    def _resume(self, course: Course) -> None:
        course.yields_to, course.detour, course.col = 0, False, -1

    def _shut_in(self, unit: int, refuge: Cell, end: Cell) -> bool:
        """Whether a unit that stops at `end` would cut this one off from its goal."""
        avoid = np.zeros(self._tiles.solid.shape, np.int32)
        avoid[end[::-1]] = 1
        return not self._around.way(unit, refuge, self._goal(unit), avoid=avoid)

    def _refuges(
        self, unit: int, other: int, taken: list[Cell], pushing: bool = False, at_fork: bool = False
    ) -> Iterator[Cell]:
        """Free cells that are not `taken`, nearest first.

        `pushing` also searches past units that can move. `at_fork` takes only cells beside a
        junction, where two can pass.
        """
        walls, barred = self._around.graph(unit)
        height, width = walls.shape
        start, unwanted = self.cell(unit), set(taken)
        queue, seen = deque([start] * (start[0] >= 0)), {start, self.cell(other)}
        while queue and len(seen) < REFUGE_SEARCH:
            col, row = queue.popleft()
            shut = barred.item(row, col) if barred.size else 0
            around = [(col + x, row + y) for way, x, y in SIDES if not shut >> way & 1]
            around = [c for c in around if 0 <= c[0] < width and 0 <= c[1] < height]
            around = [cell for cell in around if cell not in seen and not walls[cell[::-1]]]
            seen.update(around)
            for cell in around:
                holder = self._around.others(unit).item(cell[::-1])
                if not holder and cell not in unwanted and len(around) > at_fork:
                    yield cell
                if not holder or (pushing and self._is_under_way(holder)):
                    queue.append(cell)

    def _way(self, unit: int, reach: int = 0, goal: Cell | None = None) -> list[Cell]:
        """The path to the goal or refuge, or []. With a search budget `reach`, it avoids units."""
        course, start = self._courses[unit], self.cell(unit)
        goal = goal or (self._cell_at(course.refuge) if course.yields_to else self._goal(unit))
        if not reach:
            return self._around.way(unit, start, goal)
        limit = reach + 8 * _steps(start, goal)
        avoid = self._around.avoided(unit)
        return self._around.way(unit, start, goal, avoid=avoid, max_visits=limit)

    def _reach(self, course: Course) -> int:
        return FIRST_SEARCH << 2 * min(max(course.tries, 0), 9)

    def _adopt(self, unit: int, way: list[Cell]) -> None:
        course, cells = self._courses[unit], way[: PLAN_STEPS + 1]
        course.col, course.row = cells[0] if cells else (-1, -1)
        course.complete, course.direct = len(cells) == len(way), False
        course.reviewed_at = course.aside = -1
        course.steps = sum(
            uncompiled(step_code)(b[0] - a[0], b[1] - a[1]) << 4 * place
            for place, (a, b) in enumerate(pairwise(cells))
        )

    def _oncoming(self, course: Course) -> int:
        """The unit that a course gives way to, if that is still going somewhere, or 0."""
        other = self._entities.slot_of.get(course.yields_to, 0)
        return other if self._is_under_way(other) else 0

    def _is_under_way(self, unit: int) -> bool:
        table, course = self._entities.table, self._courses[unit]
        if course is None or course.goal < 0 or table(GridCell).records["index"][unit] < 0:
            return False
        chase = table(Chase).handles[unit]
        return bool(table(Sent).has[unit] or table(Patrol).has[unit] or (chase and chase.quarry))

    def _is_moving(self, unit: int) -> bool:
        last = self._entities.side_table(LastMove).records[unit]
        return bool(unit and (last.x, last.y) != (last.from_x, last.from_y))

    def _cell_at(self, index: int) -> Cell:
        return index % self._tiles.width, index // self._tiles.width


def _steps(a: Cell, b: Cell) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])
