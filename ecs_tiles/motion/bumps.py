"""What stopped each unit's last step."""

from ecs_tiles.core.table import Records, Rows
from ecs_tiles.kernel import kernel, step
from ecs_tiles.motion.watcher import UNIT, note
from ecs_tiles.space.grid import Ground, tile_under


@kernel
def note_bumps(ground: Ground, links: Records, trails: Records, end: int, notes: Rows) -> int:
    """Note each solid cell, by its index, and each unit that is in another's way."""
    count = 0
    for row in range(end):
        trail = trails[row]
        if (trail.bump_x or trail.bump_y) and links[row].registered:
            for axis in range(2):
                subject = obstacle(
                    ground, links, trails, row, trail.bump_y if axis else trail.bump_x
                )
                if subject >= 0:
                    count = note(notes, count, row, subject)
    return count


@step
def obstacle(ground: Ground, links: Records, trails: Records, row: int, bump: int) -> int:
    """The subject for a bump as `Trail` has it, or -1."""
    if bump >= 0:
        return int(bump) - 1
    other = holder(ground, links, trails, -int(bump) - 1, row)
    return UNIT + other if other else -1


@step
def holder(ground: Ground, links: Records, trails: Records, cell: int, walker: int) -> int:
    """The first unit that holds a cell, or that held it as the tick began; or 0."""
    line, col = cell // ground.y.stride, cell % ground.y.stride
    first = 0
    for near_line in range(max(line - 1, 0), min(line + 2, ground.y.tiles)):
        for near_col in range(max(col - 1, 0), min(col + 2, ground.x.tiles)):
            row = int(ground.first[near_line * ground.y.stride + near_col])
            while row:
                link, trail = links[row], trails[row]
                began = tile_under(ground.y, trail.from_y) * ground.y.stride
                began += tile_under(ground.x, trail.from_x)
                there = link.cell == cell or link.reserved == cell or began == cell
                if there and link.holds and row != walker and (first == 0 or row < first):
                    first = row
                row = int(link.after)
    return first
