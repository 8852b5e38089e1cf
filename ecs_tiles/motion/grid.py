"""Questions about who is where."""

from ecs_tiles.motion.placement import Placement


class Grid:
    """Answers go by ascending entity id, and cost by their size, not by the population."""

    def __init__(self, placement: Placement) -> None:
        self._placement = placement
        self._entities = placement.entities
        self._tiles = placement.tiles

    def at(self, col: int, row: int) -> list[int]:
        """The entities whose feet are in a cell. Off the map there are none."""
        if not (0 <= col < self._tiles.width and 0 <= row < self._tiles.height):
            return []
        self._placement.update()
        members = self._placement.members(row * self._tiles.width + col)
        return sorted(map(self._entities.ids.item, members))
