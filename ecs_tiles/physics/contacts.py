"""What stopped each unit's last step."""

from typing import Any

import numpy as np

from ecs_tiles.ecs.table import Rows
from ecs_tiles.jit.kernel import inline, kernel
from ecs_tiles.physics.broad_phase import Crowd
from ecs_tiles.physics.ground import tile_under
from ecs_tiles.physics.triggers import UNIT, note


@kernel
def note_bumps(crowd: Crowd, rows: Rows, walls: bool, notes: Rows) -> None:
    """Note each unit that is in another's way and, with `walls`, each solid cell by its index."""
    for row in rows:
        trail = crowd.trails[row]
        if (trail.bump_x | trail.bump_y) and crowd.links[row].registered:
            for bump in (np.int64(trail.bump_x), np.int64(trail.bump_y)):
                if bump > 0 and walls:
                    note(notes, row, bump - 1)
                elif bump < 0:
                    for around in range(2):  # It is nearly always in that very cell.
                        other = holder(crowd, -bump - 1, around, row)
                        if other < UNIT:
                            note(notes, row, UNIT + other)
                            break


@inline
def holder(crowd: Crowd, cell: Any, around: int, walker: int) -> int:
    """The first row that holds a cell, or that held it as the tick began; or else a huge one."""
    x, y = crowd.x, crowd.y
    line, col = cell // y.stride, cell % y.stride
    first = UNIT
    for near_line in range(max(line - around, 0), min(line + around + 1, y.tiles)):
        for near_col in range(max(col - around, 0), min(col + around + 1, x.tiles)):
            row = crowd.first[near_line * y.stride + near_col]
            while row:
                link, trail = crowd.links[row], crowd.trails[row]
                began = tile_under(y, trail.from_y) * y.stride + tile_under(x, trail.from_x)
                there = (link.cell == cell) | (link.reserved == cell) | (began == cell)
                if there & link.holds & (row != walker):
                    first = min(first, int(row))
                row = link.after
    return first
