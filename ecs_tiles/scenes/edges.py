"""Walking off the edge of a level, into the one that lies beside it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ecs_tiles.components import Body, Controlled, Position, TileStep, Velocity
from ecs_tiles.formats.levels import Box
from ecs_tiles.formats.scene_file import SceneFile
from ecs_tiles.physics.footing import in_walls
from ecs_tiles.render.tracking import locator
from ecs_tiles.tilemap.map import TileMap, crossing_mask
from ecs_tiles.world import World, engine_of

Point = tuple[float, float]

SLOWEST = 1e-6
"""In pixels a second. Less than this toward an edge is rounding."""


class Crossing(NamedTuple):
    level: str
    """The one that it leads into."""
    point: Point
    """In the world's pixels: just over the edge, and level with the unit's feet."""
    axis: int
    """0 for a crossing along x, and 1 along y."""
    side: int
    """-1 or 1: the way along that axis."""


def crossings(world: World) -> Iterator[tuple[int, Crossing]]:
    """The controlled units that have walked against an edge for this whole tick, and where to."""
    engine = engine_of(world)
    if engine.scene is None or engine.scene.levels is None:
        return
    tiles, locate = world.map, locator(engine.entities)
    for entity, (_, velocity, _) in world.query(Controlled, Velocity, Position):
        if (seen := locate(entity)) is None:
            continue
        by_tiles = world.has(entity, TileStep)
        for axis, speed in enumerate((velocity.x, velocity.y)):
            side, tile = 1 if speed > 0 else -1, tiles.data.tile_size[axis]
            gap = abs((tiles.pixel_size[axis] - tile) * (side > 0) - seen.position[axis])
            if by_tiles:  # It must be at rest. A large one's last step ends half a tile short.
                is_there = gap <= tile / 2 and seen.position == seen.previous
            else:
                is_there = gap == 0 and seen.position[axis] == seen.previous[axis]
            if is_there and abs(speed) > SLOWEST:
                found = crossing_at(engine.scene, tiles, seen.position, axis, side)
                yield from [(entity, found)] if found else []


def crossing_at(
    scene: SceneFile, tiles: TileMap, position: Point, axis: int, side: int
) -> Crossing | None:
    """Where a unit at an edge gets by going on, if a level lies there."""
    assert scene.levels
    box = scene.levels.box(scene.level)
    corner, size = box[:2], box[2:]
    feet = position[0] + tiles.tile_width / 2, position[1] + tiles.tile_height / 2
    # The last cell may reach past a level that is not a whole number of cells.
    point = [corner[n] + min(feet[n], size[n] - 0.5) for n in (0, 1)]
    point[axis] = corner[axis] + (size[axis] + 0.5 if side > 0 else -0.5)
    level = scene.levels.beside(scene.level, *point)
    return Crossing(level, (point[0], point[1]), axis, side) if level else None


def landing(crossing: Crossing, box: Box, tiles: TileMap, body: Body | None) -> Point | None:
    """The Position in the level that is entered, or None if that is in a wall for this Body."""
    tile = np.array(tiles.data.tile_size)
    feet = np.subtract(crossing.point, box[:2])
    feet[crossing.axis] += crossing.side * (tile[crossing.axis] / 2 - 0.5)
    at = np.clip(feet - tile / 2, 0, tiles.pixel_size - tile)
    if body and in_walls(tiles, at[:1], at[1:], np.array([crossing_mask(tiles, body.crosses)]))[0]:
        return None
    return float(at[0]), float(at[1])
