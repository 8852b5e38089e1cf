"""Walking off the edge of a level, into the one that lies beside it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ecs_tiles.components import Body, Controlled, Position, TileStep, Velocity
from ecs_tiles.formats.levels import Box
from ecs_tiles.formats.scene_file import SceneFile
from ecs_tiles.jit.kernel import kernel_for
from ecs_tiles.physics.boxes import CONTACT, Extent, at_node, edge_tile, half_size, nearest_node
from ecs_tiles.physics.cell_walls import is_wrong_way
from ecs_tiles.physics.ground import EVERYWHERE, Ground
from ecs_tiles.physics.overlaps import shift_out
from ecs_tiles.render.tracking import locator
from ecs_tiles.tilemap.axes import clamp
from ecs_tiles.tilemap.forms import Shapes
from ecs_tiles.tilemap.map import TileMap, crossing_mask, forms_of
from ecs_tiles.world import World, engine_of

Point = tuple[float, float]

SLOWEST = 1e-6
"""In pixels a second. Less than this toward an edge is rounding."""


class Walker(NamedTuple):
    """What decides where a unit can pass an edge."""

    body: Body | None
    by_tiles: bool

    @classmethod
    def of(cls, world: World, entity: int) -> "Walker":
        return cls(engine_of(world).entities.find(entity, Body), world.has(entity, TileStep))


class Crossing(NamedTuple):
    level: str
    """The one that it leads into."""
    feet: Point
    """In the world's pixels: just over the edge, and level with the unit's feet."""
    axis: int
    """0 for a crossing along x, and 1 along y."""
    side: int
    """-1 or 1: the way along that axis."""


def crossings(world: World) -> Iterator[tuple[int, Crossing, bool]]:
    """Each controlled unit that walks against an edge, its crossing, and whether that is due.

    It is not due in the tick in which the unit reaches the edge.
    """
    engine = engine_of(world)
    if engine.scene is None or engine.scene.levels is None:
        return
    tiles, locate = world.map, locator(engine.entities)
    for entity, (_, velocity, _) in world.query(Controlled, Velocity, Position):
        if (seen := locate(entity)) is None:
            continue
        walker, speeds = Walker.of(world, entity), (velocity.x, velocity.y)
        for axis, speed in enumerate(speeds):
            side, tile = 1 if speed > 0 else -1, tiles.data.tile_size[axis]
            gap = abs((tiles.pixel_size[axis] - tile) * (side > 0) - seen.position[axis])
            is_there, is_due = gap == 0, seen.position[axis] == seen.previous[axis]
            if walker.by_tiles:  # A large one's last step ends half a tile short.
                is_first_choice = abs(speed) > abs(speeds[1 - axis])
                is_there = gap <= tile / 2 and (is_first_choice or seen.position == seen.previous)
            if is_there and abs(speed) > SLOWEST:
                found = crossing_at(engine.scene, tiles, walker, seen.position, axis, side)
                yield from [(entity, found, is_due)] if found else []


def crossing_at(
    scene: SceneFile, tiles: TileMap, walker: Walker, position: Point, axis: int, side: int
) -> Crossing | None:
    """Where a unit at an edge gets by going on, if nothing is in its way and a level lies there."""
    assert scene.levels
    if (start := _way_through(tiles, walker, position, axis, side, entering=False)) is None:
        return None
    box = scene.levels.box(scene.level)
    corner, size, tile = box[:2], box[2:], tiles.data.tile_size
    # The last cell may reach past a level that is not a whole number of cells.
    feet = [corner[n] + min(start[n] + tile[n] / 2, size[n] - 0.5) for n in (0, 1)]
    feet[axis] = corner[axis] + (size[axis] + 0.5 if side > 0 else -0.5)
    level = scene.levels.beside(scene.level, *feet)
    return Crossing(level, (feet[0], feet[1]), axis, side) if level else None


def landing(crossing: Crossing, box: Box, tiles: TileMap, walker: Walker) -> Point | None:
    """The Position in the level that is entered, or None if a wall there is in the way."""
    _, feet, axis, side = crossing
    tile = tiles.data.tile_size
    at = [feet[n] - box[n] - tile[n] / 2 for n in (0, 1)]
    at[axis] += side * (tile[axis] / 2 - 0.5)
    return _way_through(tiles, walker, (at[0], at[1]), axis, side, entering=True)


def _way_through(
    tiles: TileMap, walker: Walker, position: Point, axis: int, side: int, entering: bool
) -> Point | None:
    """The Position, at or near this one, from which no wall lies between a unit and the edge."""
    body, by_tiles = walker
    size = body.size if body else (0.0, 0.0)
    along, across = _line_up(
        Ground.of(tiles),
        forms_of(tiles).shapes(),
        crossing_mask(tiles, body.crosses) if body else EVERYWHERE,
        (float(position[axis]), float(position[1 - axis])),
        (float(size[axis]), float(size[1 - axis])),
        axis,
        side,
        entering,
        by_tiles,
    )
    if across == math.inf:
        return None
    return (across, along) if axis else (along, across)


@kernel_for("levels")
def _line_up(
    ground: Ground,
    shapes: Shapes | None,
    crossing: int,
    position: tuple[float, float],
    size: tuple[float, float],
    axis: int,
    side: int,
    entering: bool,
    by_tiles: bool,
) -> tuple[float, float]:
    """Each pair is along the way, and then across it. The second answer is inf if it is barred."""
    first, second = (ground.y, ground.x) if axis else (ground.x, ground.y)
    along = Extent(first, clamp(first, position[0]), half_size(first, size[0]))
    across = Extent(second, clamp(second, position[1]), half_size(second, size[1]))
    if by_tiles:
        along, across = at_node(along, nearest_node(along)), at_node(across, nearest_node(across))
    # The box, stretched by half a tile toward the edge: a Position stops that far short of it.
    stretch, toward = first.tile / 4, -side if entering else side
    path = Extent(first, along.position + toward * stretch, along.half + stretch)
    # As on any corner, a free walker is eased round a wall that it only grazes.
    clear, least = math.inf, CONTACT + (0.0 if by_tiles else second.tile / 4)
    for turn in range(-1, 2, 2):
        found = shift_out(ground, shapes, across, path, turn, least, crossing)
        if found < math.inf:
            clear, least = found, abs(found - across.position)
    if shapes is not None and entering and clear < math.inf:
        eased = Extent(second, clear, across.half)
        for lane in range(edge_tile(eased, -1), edge_tile(eased, 1) + 1):
            cell = edge_tile(path, toward) * first.stride + lane * second.stride
            if is_wrong_way(shapes, cell, along, side, crossing):
                return along.position, math.inf
    return along.position, clear
