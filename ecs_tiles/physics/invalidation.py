"""Invalidating the sweep cache, after an edit to the walls or to a Body, or for another `dt`."""

import numpy as np

from ecs_tiles.components import Body
from ecs_tiles.ecs.changes import Changes
from ecs_tiles.ecs.clock import check_dt
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.jit.kernel import kernel
from ecs_tiles.jit.types import Ints
from ecs_tiles.physics.broad_phase import cells_around, first_unit, next_unit
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.movers import Movers
from ecs_tiles.physics.rounds import TURN, Queue
from ecs_tiles.physics.sweep_cache import LONGEST
from ecs_tiles.tilemap.wall_edits import WallEdits

CELLS_PER_WALK = 2000
"""Looking for edits in this many cells takes as long as one unit's walk."""


class MovementCache:
    """What movement keeps from tick to tick, only to be quicker."""

    def __init__(self, entities: Entities, walls: WallEdits) -> None:
        self.now = 0
        """A cached step is valid until a value of this. Moving it far on invalidates them all."""
        self._entities, self._walls = entities, walls
        self._bodies, self._edits = Changes(entities.table(Body).writes), Changes(walls)
        self._dt = 0.0
        self._queue = np.zeros(0, TURN)
        entities.table(Body).lends_copies = True

    def begin_tick(self, ground: Ground, units: Movers, dt: float) -> tuple[Queue, int]:
        """Give a queue with room for every slot, and `now`."""
        check_dt(dt)
        end, valid = self._entities.end, not self._bodies.take() and dt == self._dt
        if end * CELLS_PER_WALK < len(ground.solid):  # Sweeping so few is quicker than looking.
            valid, self._edits = False, Changes(self._walls)
        elif edits := self._edits.take():
            cells = self._walls.cells(edits)
            if cells is None or len(cells) > end:
                valid = False
            else:
                invalidate_near(ground, units, cells)
        self.now, self._dt = self.now + (1 if valid else 2 + LONGEST), dt
        if len(self._queue) < end:
            self._queue = np.zeros(len(units.position), TURN)
        return self._queue[:end], self.now


@kernel
def invalidate_near(ground: Ground, units: Movers, cells: Ints) -> None:
    for cell in cells:
        block = cells_around(ground, cell, 2)  # A shape may overhang the cell that owns it.
        at = first_unit(ground, units.link, block)
        while at.slot:
            units.sweep[at.slot].until = 0
            at = next_unit(ground, units.link, block, at)
