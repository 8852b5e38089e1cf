"""What stopped each unit's last step."""

from typing import Any

import numpy as np

from ecs_tiles.core.table import Rows
from ecs_tiles.kernel import kernel, step
from ecs_tiles.motion.nearby import Crowd
from ecs_tiles.motion.watcher import UNIT, note
from ecs_tiles.space.grid import tile_under


@kernel
def note_bumps(crowd: Crowd, end: int, walls: bool, notes: Rows) -> None:
    """Note each unit that is in another's way and, with `walls`, each solid cell by its index."""
    for row in range(end):
        trail = crowd.trails[row]
        if (trail.bump_x | trail.bump_y) and crowd.links[row].registered:
            for bump in (np.int64(trail.bump_x), np.int64(trail.bump_y)):
                if bump > 0 and walls:
                    note(notes, row, bump - 1)
                elif bump < 0:
                    other = holder(crowd, -bump - 1, row)
                    if other < end:
                        note(notes, row, UNIT + other)


@step
def holder(crowd: Crowd, cell: Any, walker: int) -> int:
    """The first row that holds a cell, or that held it as the tick began; or else a huge one."""
    x, y = crowd.x, crowd.y
    line, col = cell // y.stride, cell % y.stride
    first = UNIT
    for near_line in range(max(line - 1, 0), min(line + 2, y.tiles)):
        for near_col in range(max(col - 1, 0), min(col + 2, x.tiles)):
            row = crowd.first[near_line * y.stride + near_col]
            while row:
                link, trail = crowd.links[row], crowd.trails[row]
                began = tile_under(y, trail.from_y) * y.stride + tile_under(x, trail.from_x)
                there = (link.cell == cell) | (link.reserved == cell) | (began == cell)
                if there & link.holds & (row != walker):
                    first = min(first, int(row))
                row = link.after
    return first
