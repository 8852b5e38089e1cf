"""A graph for each profile, kept up to date, and the fields that have been spread over it."""

import numpy as np

from ecs_tiles.ecs.changes import Changes
from ecs_tiles.jit.types import Ints2D
from ecs_tiles.navigation.clearance import Walker
from ecs_tiles.navigation.connectivity import Regions
from ecs_tiles.navigation.fixtures import NOBODY, NONE, FixtureFinder, Fixtures
from ecs_tiles.navigation.flow_field import FlowField, restart
from ecs_tiles.navigation.graph import NOTHING_BARRED, Graph, Profile, survey
from ecs_tiles.physics.placement import Placement
from ecs_tiles.tilemap.forms import Shapes
from ecs_tiles.tilemap.map import closed_to, forms_of
from ecs_tiles.tilemap.wall_edits import WallEdits

GRAPHS_KEPT, FIELDS_KEPT = 64, 40
MOST_WINDOWS = 200
"""After more edits than this, a whole graph is worked out again."""


class Terrain:
    """One profile's graph, and all that has been worked out from it."""

    def __init__(self, graph: Graph, walls: WallEdits) -> None:
        self.graph, self.edits, self.fixtures = graph, Changes(walls), NONE
        self.regions = Regions.over(graph)


class Graphs:
    def __init__(self, placement: Placement, walls: WallEdits) -> None:
        self._placement, self._tiles, self._walls = placement, placement.tiles, walls
        self.fixtures = FixtureFinder(placement).find
        self._terrains: dict[Profile, Terrain] = {}
        self._fields: dict[tuple[Profile, int], tuple[FlowField, Terrain, bytes]] = {}
        """Both have the least recently used first."""
        placement.entities.hooks.map_changed += self._terrains.clear, self._fields.clear

    def shapes(self) -> Shapes | None:
        return forms_of(self._tiles).shapes()

    def terrain(self, profile: Profile) -> Terrain:
        ground, tiles = self._placement.ground(), self._tiles
        fixtures = NONE if profile.meets == NOBODY else self.fixtures()
        small = 2 * profile.half_x <= ground.x.tile and 2 * profile.half_y <= ground.y.tile
        plain = small and fixtures is NONE and self.shapes() is None
        known = self._terrains.pop(profile, None)
        if known and known.fixtures is fixtures and not known.edits.pending():
            self._terrains[profile] = known
            return known

        reusable = known and known.graph.barred.size and not plain
        windows = self._windows(known, fixtures, profile) if known and reusable else []
        if plain:
            graph = Graph(closed_to(tiles, profile.crossing), NOTHING_BARRED)
        elif known and windows:
            graph = known.graph
        else:
            graph = Graph(np.zeros_like(tiles.solid), np.zeros(tiles.solid.shape, np.uint8))
        walker = Walker(profile.crossing, profile.meets, 0, 0)
        for window in () if plain else windows or [(0, 0, tiles.width, tiles.height)]:
            survey(ground, self.shapes(), fixtures, walker, *profile[2:], window, graph)
        terrain = self._terrains[profile] = Terrain(graph, self._walls)
        terrain.fixtures = fixtures
        terrain.edits.take()
        if len(self._terrains) > GRAPHS_KEPT:
            del self._terrains[next(iter(self._terrains))]
        return terrain

    def field(self, profile: Profile, terrain: Terrain, key: int, seeds: Ints2D) -> FlowField:
        """The field from some seeds. It takes the place of the last one that had this `key`."""
        known = self._fields.pop((profile, key), None)
        if known is None and len(self._fields) >= FIELDS_KEPT:
            known = self._fields.pop(next(iter(self._fields)))
        field = known[0] if known else FlowField.over(terrain.graph)
        self._fields[profile, key] = kept = field, terrain, seeds.tobytes()
        if not known or known[1:] != kept[1:]:
            restart(field, seeds)
        return field

    def _windows(
        self, known: Terrain, fixtures: Fixtures, profile: Profile
    ) -> list[tuple[int, int, int, int]]:
        """The parts of a graph that edits may have changed, or none if it may be all."""
        edits, tile = known.edits.pending(), self._tiles.data.tile_size
        cells = self._walls.cells(edits) if edits else np.zeros(0, np.int64)
        old, new = ({unit[:5] for unit in f.units.tolist()} for f in (known.fixtures, fixtures))
        if cells is None or len(cells) + len(old ^ new) > MOST_WINDOWS:
            return []
        rows, cols = np.divmod(cells, self._tiles.width)
        places = [(x, y, *tile) for x, y in zip(cols * tile[0], rows * tile[1], strict=True)]
        nowhere = -1e6, -1e6, 0, 0  # It keeps the list from being empty, which would mean all.
        boxes = np.array([*places, *(unit[:4] for unit in old ^ new), nowhere], np.float64)
        centres, reach = boxes[:, :2] / tile, np.minimum(boxes[:, 2:] + profile[2:], 1e9) / tile + 3
        corners = np.hstack([centres - reach, centres + reach]).astype(np.int64)
        return [(left, top, right, bottom) for left, top, right, bottom in corners.tolist()]
