"""Calling off the plans of `coasting` that an edit to the walls, or another `dt`, upsets."""

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.ecs.table import Records
from ecs_tiles.jit.kernel import kernel
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.placement import Placement

CELLS_PER_WALK = 2000
"""Comparing this many cells with their old selves takes as long as one unit's walk."""


class Expiry:
    def __init__(self, placement: Placement) -> None:
        self._placement = placement
        self._seen: list[bytearray] = []
        self._dt = 0.0

    def begin_tick(self, dt: float) -> int:
        """Give the time by which plans expire."""
        if not self._check_walls() or dt != self._dt:
            self._placement.call_off_plans()
        self._dt = dt
        self._placement.now += 1
        return self._placement.now

    def _check_walls(self) -> bool:
        """Whether the plans that are left can be trusted. With few units, it does not even look."""
        placement, ground = self._placement, self._placement.ground
        if placement.entities.end * CELLS_PER_WALK < len(ground.solid):
            self._seen = []
            return False
        layers = [ground.solid.view(np.uint8), ground.obstacle][: len(placement.tiles.obstacles)]
        if len(self._seen) != len(layers):
            self._seen = [bytearray(layer.data) for layer in layers]
            return False
        for seen, layer in zip(self._seen, layers, strict=True):
            if seen != layer.data:
                edits = np.flatnonzero(np.frombuffer(seen, np.uint8) != layer)
                call_off_near(ground, placement.links.records, placement.plans.records, edits)
                seen[:] = layer.data
        return True


@kernel
def call_off_near(ground: Ground, links: Records, plans: Records, cells: NDArray[np.int64]) -> None:
    for cell in cells:
        for around in range(9):
            near = cell + (around // 3 - 1) * ground.y.stride + around % 3 - 1
            member = ground.first[near] if 0 <= near < len(ground.first) else 0
            while member:
                plans[member].until = 0
                member = links[member].after
