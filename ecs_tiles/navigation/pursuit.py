"""Chasers on a distance field: whom each is after, and its next steps."""

from typing import Any, NamedTuple

from ecs_tiles.components import Chase, Position
from ecs_tiles.ecs.access import Read, Write
from ecs_tiles.jit.kernel import inline, kernel
from ecs_tiles.jit.types import Floats2D, Ints2D, Slots
from ecs_tiles.navigation.distance_field import DistanceField, spread_one_level
from ecs_tiles.navigation.following import PLAN_STEPS, Orders, step_code
from ecs_tiles.navigation.heading import Stance, Walkers, is_open, is_taken, stance
from ecs_tiles.physics.ground import Ground, crossing_of, on_map, stops
from ecs_tiles.tilemap.axes import clamp, tile_under

FREE = 1 << 20
"""The score for a cell that no unit holds. It outweighs any score for nearing the target."""
FEW_TARGETS = 16
"""Up to this many targets, a chaser checks that one is in sight before it uses the field."""


class Targets(NamedTuple):
    slots: Slots
    points: Floats2D
    """Their Positions, on the map."""
    cells: Ints2D


@kernel
def locate(ground: Ground, positions: Read[Position], targets: Targets) -> None:
    """Fill in the targets' points and cells."""
    for index in range(len(targets.slots)):
        position, cell = positions[targets.slots[index]], targets.cells[index]
        x, y = clamp(ground.x, position.x), clamp(ground.y, position.y)
        targets.points[index, 0], targets.points[index, 1] = x, y
        cell[0], cell[1] = tile_under(ground.x, x), tile_under(ground.y, y)


@kernel
def tell_apart(
    ground: Ground, walkers: Walkers, chases: Write[Chase], slots: Slots, keys: Ints2D
) -> bool:
    """Write each chaser's crossing mask and target to `keys`. True if any two chasers differ."""
    differ = False
    for index in range(len(slots)):
        keys[0, index] = crossing = crossing_of(ground, walkers, slots[index])
        keys[1, index] = target = chases[slots[index]].shared
        differ |= (crossing != keys[0, 0]) | (target != keys[1, 0])
    return differ


@kernel
def pursue(
    ground: Ground,
    walkers: Walkers,
    chases: Write[Chase],
    chasers: Slots,
    targets: Targets,
    field: DistanceField,
    orders: Orders,
) -> int:
    """Pick each chaser's quarry and next cell. Gives the number of orders written."""
    count = 0
    for index in range(len(chasers)):
        unit = chasers[index]
        me, chase, course = stance(ground, walkers, unit), chases[unit], walkers.course[unit]
        was_chasing, chase.quarry = chase.quarry != 0, 0
        if not (was_chasing or any_in_sight(chase, me, targets)):
            continue
        col, row = way_out(ground, me)
        while field.levels[row, col] == 0 and spread_one_level(field):
            pass
        steps, target = (
            int(field.levels[row, col]),
            field.nearest[row, col] * (len(targets.slots) > 1),
        )
        if steps == 0 or targets.slots[target] == unit:
            continue
        if in_sight(chase, me, targets, target):
            chase.lead = steps
        elif not was_chasing or steps > chase.lead + 1:  # A way round a wall may lead out of sight.
            continue
        chase.quarry = walkers.ids[targets.slots[target]]

        order = orders[count]
        count += 1
        order.unit, order.speed, order.presses = unit, chase.speed, True
        order.col, order.row = targets.cells[target, 0], targets.cells[target, 1]
        order.offset_x = (targets.points[target, 0] - order.col * ground.x.tile) * (not me.tiled)
        order.offset_y = (targets.points[target, 1] - order.row * ground.y.tile) * (not me.tiled)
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
    dx, dy = targets.points[target, 0] - me.x, targets.points[target, 1] - me.y
    return bool((chase.sight <= 0) | (dx * dx + dy * dy <= chase.sight * chase.sight))


@inline
def any_in_sight(chase: Any, me: Stance, targets: Targets) -> bool:
    seen, target = len(targets.slots) > FEW_TARGETS, len(targets.slots)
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
def descend(ground: Ground, field: DistanceField, course: Any, me: Stance, order: Any) -> None:
    """Plan the best step down the field, and any further steps in the same direction."""
    here = level(ground, field, me.col, me.row)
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
    ground: Ground, field: DistanceField, me: Stance, across: int, down: int, gap: int
) -> tuple[int, int]:
    """The way down the field along one axis, as -1, 0 or 1, and its score.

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
def level(ground: Ground, field: DistanceField, col: int, row: int) -> int:
    return int(field.levels[row, col]) if on_map(ground, col, row) else 0
