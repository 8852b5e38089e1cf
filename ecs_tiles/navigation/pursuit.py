"""A field of steps to the nearest target, which spreads only as far as chasers ask."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.ecs.table import Records, Rows
from ecs_tiles.jit.kernel import inline, kernel
from ecs_tiles.navigation.following import PLAN_STEPS, step_code
from ecs_tiles.navigation.heading import Stance, Walkers, is_open, is_taken, stance
from ecs_tiles.physics.ground import Ground, on_map, stops
from ecs_tiles.physics.movers import EVERYWHERE

FREE = 1 << 20
"""The merit of a free cell: more than any number of cells toward the target."""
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
        steps, target, queue = (np.zeros(size, np.int32) for size in (cells, cells, cells + 1))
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
def tell_apart(
    walkers: Walkers, chases: Records, rows: Rows, crossings: Rows, targets: Rows
) -> bool:
    """List what each chaser crosses and chases, and tell whether they differ at all."""
    differ = False
    for index in range(len(rows)):
        unit = rows[index]
        body = walkers.body[unit]
        crossings[index] = walkers.crossing[body.shared] if walkers.has_body[unit] else EVERYWHERE
        targets[index] = chases[unit].shared
        differ |= (crossings[index] != crossings[0]) | (targets[index] != targets[0])
    return differ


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


@inline
def in_sight(chase: Any, me: Stance, targets: Targets, target: int) -> bool:
    dx, dy = targets.x[target] - me.x, targets.y[target] - me.y
    return bool((chase.sight <= 0) | (dx * dx + dy * dy <= chase.sight * chase.sight))


@inline
def any_in_sight(chase: Any, me: Stance, targets: Targets) -> bool:
    seen, target = len(targets.units) > FEW_TARGETS, len(targets.units)
    while target and not seen:
        target -= 1
        seen = in_sight(chase, me, targets, target)
    return seen


@inline
def way_out(ground: Ground, me: Stance) -> tuple[int, int]:
    """The unit's cell or, if that is a wall, an open one beside it."""
    if stops(ground, me.row * ground.y.stride + me.col, me.crossing):
        for side in range(4):
            col, row = me.col + (side == 1) - (side == 3), me.row + (side == 0) - (side == 2)
            if is_open(ground, me, col, row):
                return col, row
    return me.col, me.row


@inline
def steps_from(ground: Ground, field: Field, cell: int, crossing: int) -> int:
    """`field.steps[cell]`, having spread the field that far."""
    done, queued, width = field.progress[0], field.progress[1], ground.y.stride
    while field.steps[cell] == 0 and done < queued:
        source = int(field.queue[done])
        done += 1
        col = source % width
        # Off the map a cell meets itself.
        up, down = width * (source >= width), width * (source + width < len(field.steps))
        queued = enter(ground, field, source, source - up, queued, crossing)
        queued = enter(ground, field, source, source - (col > 0), queued, crossing)
        queued = enter(ground, field, source, source + (col + 1 < width), queued, crossing)
        queued = enter(ground, field, source, source + down, queued, crossing)
    field.progress[0], field.progress[1] = done, queued
    return int(field.steps[cell])


@inline
def enter(ground: Ground, field: Field, source: int, cell: int, queued: int, crossing: int) -> int:
    """Queue a cell if it is new and open: with no branch, as walls would be mispredicted."""
    at, before = np.uint64(cell), np.uint64(source)
    steps, target = field.steps[at], field.target[at]
    fresh = (steps == 0) & (not stops(ground, cell, crossing))
    field.steps[at] = steps + fresh * (field.steps[before] + 1)
    field.target[at] = target + fresh * (field.target[before] - target)
    field.queue[np.uint64(queued)] = cell
    return queued + int(fresh)


@inline
def descend(ground: Ground, field: Field, course: Any, me: Stance, order: Any) -> None:
    """Plan the best step down the field, and as many more as go on in line with it."""
    here = field.steps[me.row * ground.y.stride + me.col]
    # A step under way is kept while it still leads down, so that the unit does not waver.
    if max(abs(course.col - me.col), abs(course.row - me.row)) == 1:
        nearer = 0 < level(ground, field, course.col, course.row) < here
        if nearer and not is_taken(ground, me, course.col, course.row):
            return
    else:
        course.waited = 0.0
    across, across_merit = best_side(ground, field, me, 1, 0, order.col - me.col)
    down, down_merit = best_side(ground, field, me, 0, 1, order.row - me.row)
    if across and down:
        slants = (not me.tiled) & (min(across_merit, down_merit) > FREE // 2)
        col, row = me.col + across, me.row + down
        slants = slants and level(ground, field, col, row) == here - 2 > 0
        if not (slants and is_open(ground, me, col, row) and not is_taken(ground, me, col, row)):
            across, down = (across, 0) if across_merit >= down_merit else (0, down)
    col, row = me.col + across, me.row + down
    course.col, course.row, course.steps = col, row, 0
    # Enough for a tick of a quarter of a second. A target's own cell may be closed to the chaser.
    cells = order.speed / min(ground.x.tile, ground.y.tile) / 4
    for _ in range(int(min(PLAN_STEPS, cells)) if cells > 0 else 0):
        here = level(ground, field, col, row)
        corners = level(ground, field, col + across, row) + level(ground, field, col, row + down)
        col, row, drop = col + across, row + down, abs(across) + abs(down)
        leads_down = level(ground, field, col, row) == here - drop and corners == 2 * here - drop
        if not (drop and leads_down and is_open(ground, me, col, row)):
            break
        course.steps = course.steps << 4 | step_code(across, down)


@inline
def best_side(
    ground: Ground, field: Field, me: Stance, across: int, down: int, gap: int
) -> tuple[int, int]:
    """The way down the field along one axis, as -1, 0 or 1, and its merit.

    A free cell is best, and then one that leads toward a target that is `gap` cells off.
    """
    best, most = 0, -FREE
    below = level(ground, field, me.col, me.row) - 1
    for side in range(-1, 2, 2):
        col, row = me.col + side * across, me.row + side * down
        if level(ground, field, col, row) == below > 0:
            merit = side * gap + FREE * (not is_taken(ground, me, col, row))
            if merit > most:
                best, most = side, merit
    return best, most


@inline
def level(ground: Ground, field: Field, col: int, row: int) -> int:
    return int(field.steps[row * ground.y.stride + col]) if on_map(ground, col, row) else 0
