"""Drawing a tween of Position smoothly.

To movement, an assignment to Position is a teleport, which is not drawn on the way. So afterwards
the unit's last move is made to begin where the tween took it from.
"""

from typing import Any

import numpy as np

from ecs_tiles.components import Position
from ecs_tiles.ecs.system import BuiltInSystem, Resources
from ecs_tiles.physics.movers import LastMove
from ecs_tiles.physics.placement import Placement


class Glides:
    def __init__(self, placement: Placement) -> None:
        self._entities, self._tiles = placement.entities, placement.tiles
        self.moves: list[tuple[Any, str, Any, Any]] = []
        """This tick's tweened moves, in order: `(slots, axis, from, to)`."""

    def note(self, slots: Any, axis: str, to: Any) -> None:
        """Call this before the assignment."""
        self.moves.append((slots, axis, self._entities.table(Position).records[axis][slots], to))

    def smooth(self) -> None:
        """Call this after movement. It goes back along each unit's moves as far as they join up."""
        last_moves, tiles = self._entities.side_table(LastMove), self._tiles
        edges = {
            "x": (tiles.width - 1) * tiles.tile_width,
            "y": (tiles.height - 1) * tiles.tile_height,
        }
        while self.moves:
            slots, axis, *ends = self.moves.pop()
            began = last_moves.records[f"from_{axis}"]
            start, end = np.fmin(np.fmax(ends, 0.0), edges[axis])
            began[slots] = np.where(began[slots] == end, start, began[slots])
        last_moves.writes.count += 1


class SmoothGlides(BuiltInSystem):
    """It runs just after movement."""

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._glides = resources[Glides]

    def _has_work(self) -> bool:
        return bool(self._glides.moves)

    def _run(self, dt: float) -> None:
        self._glides.smooth()
