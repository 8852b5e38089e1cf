"""A field of steps to the nearest target, which spreads only as far as chasers ask."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.core.table import Records, Rows
from ecs_tiles.kernel import kernel, step
from ecs_tiles.motion.following import PLAN_STEPS
from ecs_tiles.motion.heading import Stance, Walkers, is_held, is_open, on_map, stance
from ecs_tiles.space.grid import Ground, stops

FEW_TARGETS = 16
"""With no more than these, a chaser checks that one is in sight before it asks the field."""


class Field(NamedTuple):
    """A breadth-first search that can be resumed. How far it has got changes no answer."""

    steps: NDArray[np.int32]
    """By cell: one more than the steps to the nearest target, or 0 if not reached."""
    target: NDArray[np.int32]
    """By cell: which of the targets that is."""
    queue: NDArray[np.int32]
    progress: NDArray[np.int64]
    """How many cells of the queue have been spread from, and how many it holds."""

    @classmethod
    def of(cls, cells: int) -> "Field":
        steps, target, queue = np.zeros((3, cells), np.int32)
        return cls(steps, target, queue, np.zeros(2, np.int64))

    def restart(self, cells: Rows) -> None:
        """Begin again from the targets' cells. Of two in a cell, the first counts."""
        if self.progress[1] > len(self.steps) // 16:
            self.steps.fill(0)
        else:
            self.steps[self.queue[: self.progress[1]]] = 0
        seeds, first = np.unique(cells, return_index=True)
        self.steps[seeds], self.target[seeds], self.queue[: len(seeds)] = 1, first, seeds
        self.progress[:] = 0, len(seeds)


class Targets(NamedTuple):
    units: Rows
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    col: Rows
    row: Rows


@kernel
def pursue(
    ground: Ground,
    walkers: Walkers,
    chases: Records,
    courses: Records,
    chasers: Rows,
    targets: Targets,
    field: Field,
    orders: Records,
) -> int:
    """Pick each chaser's quarry and next cell. Gives the number of orders written."""
    count = 0
    for index in range(len(chasers)):
        unit = chasers[index]
        me, chase, course = stance(ground, walkers, unit), chases[unit], courses[unit]
        was_chasing, chase.quarry = chase.quarry != 0, 0
        if not (was_chasing or any_in_sight(chase, me, targets)):
            continue
        col, row = way_out(ground, me)
        cell = row * ground.y.stride + col
        steps = steps_from(ground, field, cell, me.crossing)
        target = field.target[cell]
        if steps == 0 or targets.units[target] == unit:
            continue
        if in_sight(chase, me, targets, target):
            chase.lead = steps
        elif not was_chasing or steps > chase.lead + 1:  # A way round a wall may lead out of sight.
            continue
        chase.quarry = walkers.ids[targets.units[target]]

        order = orders[count]
        count += 1
        order.unit, order.speed, order.presses = unit, chase.speed, True
        order.col, order.row = targets.col[target], targets.row[target]
        order.offset_x = (targets.x[target] - order.col * ground.x.tile) * (not me.tiled)
        order.offset_y = (targets.y[target] - order.row * ground.y.tile) * (not me.tiled)
        if steps <= 2 and not is_open(ground, me, order.col, order.row):  # It can get no nearer.
            order.col, order.row, order.offset_x, order.offset_y = col, row, 0.0, 0.0
        course.goal = order.row * ground.y.stride + order.col
        if not was_chasing or (not course.yields_to and steps < course.best):
            course.detour, course.col = False, -1
            course.tries = course.best = course.yields_to = 0
        if col != me.col or row != me.row:
            course.col, course.row, course.steps = col, row, 0
        elif not (course.detour or course.yields_to):
            descend(ground, field, course, me, order)
    return count


@step
def in_sight(chase: Any, me: Stance, targets: Targets, target: int) -> bool:
    dx, dy = targets.x[target] - me.x, targets.y[target] - me.y
    return bool((chase.sight <= 0) | (dx * dx + dy * dy <= chase.sight * chase.sight))


@step
def any_in_sight(chase: Any, me: Stance, targets: Targets) -> bool:
    seen, target = len(targets.units) > FEW_TARGETS, len(targets.units)
    while target and not seen:
        target -= 1
        seen = in_sight(chase, me, targets, target)
    return seen


@step
def way_out(ground: Ground, me: Stance) -> tuple[int, int]:
    """The unit's cell or, if that is a wall, an open one beside it."""
    for across, down in (0, 0), (0, 1), (1, 0), (0, -1), (-1, 0):
        if is_open(ground, me, me.col + across, me.row + down):
            return me.col + across, me.row + down
    return me.col, me.row


@step
def steps_from(ground: Ground, field: Field, cell: int, crossing: int) -> int:
    """`field.steps[cell]`, having spread the field that far."""
    done, queued, width = field.progress[0], field.progress[1], ground.y.stride
    while field.steps[cell] == 0 and done < queued:
        source = int(field.queue[done])
        done += 1
        col = source % width
        left, right = source - (col > 0), source + (col + 1 < width)
        for beside in source - width, left, right, source + width:
            fresh = 0 <= beside < len(field.steps) and field.steps[beside] == 0
            if fresh and not stops(ground, beside, crossing):
                field.steps[beside] = field.steps[source] + 1
                field.target[beside] = field.target[source]
                field.queue[queued] = beside
                queued += 1
    field.progress[0], field.progress[1] = done, queued
    return int(field.steps[cell])


@step
def descend(ground: Ground, field: Field, course: Any, me: Stance, order: Any) -> None:
    """Plan the best step down the field, and as many more as go on in line with it."""
    here = field.steps[me.row * ground.y.stride + me.col]
    # A step under way is kept while it still leads down, so that the unit does not waver.
    if max(abs(course.col - me.col), abs(course.row - me.row)) == 1:
        nearer = 0 < level(ground, field, course.col, course.row) < here
        if nearer and not is_held(ground, me, course.col, course.row):
            return
    else:
        course.waited = 0.0
    best, across, down = -1, 0, 0
    for dx, dy in (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1):
        col, row = me.col + dx, me.row + dy
        if leads_down(ground, field, me, me.col, me.row, dx, dy):
            toward = dx * (order.col - me.col) + dy * (order.row - me.row)
            free = not is_held(ground, me, col, row)
            merit = (free << 22) + ((free == (dx * dy != 0)) << 20) + (1 << 18) + toward
            if merit > best:
                best, across, down = merit, dx, dy
    course.col, course.row, course.steps = me.col + across, me.row + down, 0
    for run in range(1, PLAN_STEPS + 1 if best >= 0 else 0):
        col, row = me.col + run * across, me.row + run * down
        if run * 4 > order.speed / min(ground.x.tile, ground.y.tile):
            break  # It would take under four ticks a second to need more.
        if not leads_down(ground, field, me, col, row, across, down):
            break
        course.steps = course.steps << 4 | across + 2 | (down + 2) << 2


@step
def leads_down(
    ground: Ground, field: Field, me: Stance, col: int, row: int, across: int, down: int
) -> bool:
    """Whether a step is on a shortest way. A diagonal one has to be so by both of its corners."""
    here, there = level(ground, field, col, row), level(ground, field, col + across, row + down)
    if there == 0 or there != here - abs(across) - abs(down):
        return False
    if across and down:
        beside = is_open(ground, me, col + across, row) & is_open(ground, me, col, row + down)
        return beside & is_open(ground, me, col + across, row + down) & (not me.tiled)
    return True


@step
def level(ground: Ground, field: Field, col: int, row: int) -> int:
    return int(field.steps[row * ground.y.stride + col]) if on_map(ground, col, row) else 0
