"""What `check` finds on the ground: units in the wrong place, and places that are cut off."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.components import Attached, Body, Controlled, Door, GridCell, Position, Shape
from ecs_tiles.formats.convert import Location
from ecs_tiles.formats.map_data import TileLayer
from ecs_tiles.formats.names import fold, meant
from ecs_tiles.formats.scene_file import Spawn
from ecs_tiles.jit.kernel import kernel
from ecs_tiles.jit.types import Flags2D, Int32s
from ecs_tiles.navigation.fixtures import BY_CELLS, BY_OUTLINE, NOBODY
from ecs_tiles.navigation.graph import WAY_COL, WAY_ROW, Graph, can_step
from ecs_tiles.navigation.ways import graph_for
from ecs_tiles.physics.boxes import DEFAULT_SIZE
from ecs_tiles.physics.footing import in_walls
from ecs_tiles.tilemap.axes import Cell, cell_under_feet
from ecs_tiles.tilemap.map import axes_of, crossing_mask
from ecs_tiles.tilemap.solids import GROUND
from ecs_tiles.world import World, engine_of, scene_of

Arrivals = dict[tuple[World, int], tuple[World, tuple[float, float] | None]]
"""For each door: the world that it leads to, and the Position there, unless that is faulty."""

Point = tuple[float, float]
Cells = NDArray[np.bool_]
Edges = Callable[[World, Cells, Body], Iterable[tuple[World, Point]]]
"""Gives the places, not given before, that a Body gets to from some cells by leaving the map."""

SMALLEST_PLACE = 4
"""Fewer cells than this, with nothing on them, are a gap in the scenery."""
MOST_PLACES = 20
"""How many of a map's cut-off places are described. Each takes a pass over the map."""


def _label(place: Location) -> str:
    return str(place).removeprefix(f"{place.file}: ")


def _sure_of_body(world: World, entity: int) -> bool:
    unit = engine_of(world).unit_types.get(scene_of(world).spawned[entity].type)
    return not (unit and Body in unit.flawed)


def _place(world: World, entity: int) -> Point:
    at = world.get(entity, Position)
    return at.x, at.y


def _in_wall(world: World, body: Body, point: Point) -> bool:
    crossing = np.array([crossing_mask(world.map, body.crosses)])
    return bool(in_walls(world.map, np.array(point[:1]), np.array(point[1:]), crossing)[0])


def misplaced_units(world: World) -> Iterator[str]:
    tiles, spawns = world.map, scene_of(world).spawned
    known = {GROUND, *tiles.obstacles}
    holders: dict[Cell, Spawn] = {}
    for entity, (at,) in world.query(GridCell):
        spawn, cell = spawns[entity], (at.col, at.row)
        who = f"{spawn.place}: {spawn.name or spawn.type or 'the unit'}"
        if not (spawn.type or spawn.name or spawn.overrides):
            yield f"{spawn.place}: it spawns nothing to speak of. Give it a type."
        if spawn.object_id:
            x, y = tiles.feet(tiles.object(spawn.object_id))
            if not (0 <= x <= tiles.pixel_size[0] and 0 <= y <= tiles.pixel_size[1]):
                yield f"{who} is outside the map. Move it onto the map."
                continue
        if not (world.has(entity, Body) and _sure_of_body(world, entity)):
            continue
        if world.has(entity, Attached) and world.get(entity, Attached).parent:
            continue  # Neither walls nor units are in a child's way.
        body = world.get(entity, Body)
        if _in_wall(world, body, _place(world, entity)):
            solid = tiles.solid[at.row, at.col]
            kind = tiles.obstacles[tiles.obstacle[at.row, at.col]] if solid else GROUND
            # A kind that is misspelled, or that the map has lost, is a fault of its own.
            unknown = set(map(fold, body.crosses)) - known
            if not (meant(kind, unknown) or (unknown and not solid)):
                yield f'{who} at {cell} is on "{kind}". Move it, or add that to its body.crosses.'
        elif (
            body.blocks
            and body.shape == Shape.CELL
            and (other := holders.setdefault(cell, spawn)) is not spawn
        ):
            yield (
                f"{who} at {cell} is on top of {other.name or other.type or 'a unit'}, from "
                f"{_label(other.place)}. Move one, or set body.blocks = false."
            )


def cut_off_places(first: World, arrivals: Arrivals, edges: Edges) -> Iterator[str]:
    """Walk the first scene's player through every door that it can get to, and tell what is left.

    Of units, only the large ones that stand still count as obstacles.
    """
    players = [entity for entity, _ in first.query(Controlled, Body, GridCell)]
    if not players or not all(_sure_of_body(first, entity) for entity in players):
        return
    body = first.get(players[0], Body)
    meets = NOBODY if not body.blocks else BY_CELLS if body.shape == Shape.CELL else BY_OUTLINE
    graph = cache(lambda w: graph_for(engine_of(w).graphs, w.map, body.crosses, body.size, meets))
    starts = {first: [_place(first, entity) for entity, _ in first.query(Controlled, GridCell)]}
    if any(_in_wall(first, body, point) for point in starts[first]):
        return
    unsure: set[World] = set()  # A faulty door leads here, so cut-off places are not reported.
    reached: dict[World, Cells] = {}
    waiting, unused = [first], dict(arrivals)
    while waiting:
        world = waiting.pop()
        cells = reached.setdefault(world, np.zeros_like(world.map.solid))
        while starts[world]:
            _walk(graph(world), cells, *_open_near(world, graph(world), starts[world].pop()))
        for neighbour, landing in edges(world, cells, body):
            starts.setdefault(neighbour, []).append(landing)
            waiting.append(neighbour)
        for (home, door), (target, point) in list(unused.items()):
            if home is world and reached[world][_doorway(world, door)].any():
                del unused[home, door]
                if point is None or _in_wall(target, body, point):
                    unsure.add(target)
                    if point:
                        cell = cell_under_feet(axes_of(target.map), *point)
                        place = scene_of(world).spawned[door].place.at("door").at("arrive")
                        fault = f"the player would arrive at {cell}, which is solid"
                        yield f"{place}: {fault}. Move that."
                else:
                    starts.setdefault(target, []).append(point)
                    waiting.append(target)
    for world, cells in reached.items():
        if world not in unsure:
            yield from _left_over(world, graph(world), body, cells)


def _open_near(world: World, graph: Graph, point: Point) -> Cell:
    """The cell of a Position or, if a Body doesn't fit there, the nearest beside it with room."""
    (col, row), (height, width) = cell_under_feet(axes_of(world.map), *point), graph.blocked.shape
    near = [(c, r) for c in range(col - 1, col + 2) for r in range(row - 1, row + 2)]
    near = [(c, r) for c, r in near if 0 <= c < width and 0 <= r < height]
    near = [(c, r) for c, r in near if not graph.blocked[r, c]]
    place = np.divide(point, world.map.data.tile_size)
    return min(near, key=lambda cell: float(np.abs(place - cell).sum()), default=(col, row))


def _walk(graph: Graph, seen: Cells, col: int, row: int) -> int:
    """Mark and count the cells that can be walked to from one, without passing a marked cell."""
    return _flood(graph, seen, np.empty(seen.size, np.int32), col, row)


@kernel
def _flood(graph: Graph, seen: Flags2D, queue: Int32s, col: int, row: int) -> int:
    done, count = 0, int(not seen[row, col])
    seen[row, col], queue[0] = True, row << 16 | col
    while done < count:
        row, col, done = queue[done] >> 16, queue[done] & 0xFFFF, done + 1
        for way in range(4):
            to_col, to_row = col + WAY_COL[way], row + WAY_ROW[way]
            if can_step(graph, col, row, way) and not seen[to_row, to_col]:
                seen[to_row, to_col], queue[count], count = True, to_row << 16 | to_col, count + 1
    return count


def _left_over(world: World, graph: Graph, body: Body, reached: Cells) -> Iterator[str]:
    spawns, solid = scene_of(world).spawned, world.map.blocked(body.crosses)
    left = ~graph.blocked & ~reached
    advice = "Open a way, or pass --no-reach if the game opens one."
    for entity, (_, at) in world.query(Door, GridCell):
        if graph.blocked[doorway := _doorway(world, entity)].all():
            cause = "is on solid cells" if solid[doorway].all() else "has no room for the player"
        elif _fills_its_doorway(world, entity, body):
            cause = "is blocked by its own body, unless you set body.blocks = false"
        else:
            continue
        yield f"{spawns[entity].place}: the door at {at.col, at.row} {cause}. {advice}"

    for entity, cell in _behind_narrows(world, graph, body, reached):
        spawn = spawns[entity]
        who = f"{spawn.place}: {spawn.name or spawn.type or 'the unit'} at {cell}"
        yield f"{who} is in a place that is too narrow for the player. {advice}"

    # Cells with no tile at all are the void round a map that is not a rectangle.
    drawn = np.zeros_like(left)
    for layer in world.map.layers:
        drawn |= layer.tiles != 0 if isinstance(layer, TileLayer) else False
    units = [(e, at.row, at.col) for e, (at,) in world.query(GridCell) if left[at.row, at.col]]
    seeds = [(row, col) for _, row, col in units] + np.argwhere(left & drawn).tolist()
    seen, places = reached.copy(), 0
    for index, (row, col) in enumerate(seeds):
        if seen[row, col] or places == MOST_PLACES:
            continue
        if _walk(graph, seen, col, row) < SMALLEST_PLACE and index >= len(units):
            near = tuple(
                slice(max(at - SMALLEST_PLACE, 0), at + SMALLEST_PLACE) for at in (row, col)
            )
            left[near] &= ~seen[near]
            continue
        place = left & seen
        left, places = left & ~place, places + 1
        inside = [spawns[entity] for entity, *cell in units if place[tuple(cell)]]
        names = list(dict.fromkeys(unit.name or unit.type or "a door" for unit in inside))
        holding = f", with {', '.join(names[:5])}" if names else ""
        size = "the cell" if place.sum() == 1 else f"{place.sum():,} cells"
        where = f"{world.map.data.source}: cell {(col, row)}"
        yield f"{where}: the player cannot reach {size} here{holding}. {advice}"


def _behind_narrows(
    world: World, graph: Graph, body: Body, reached: Cells
) -> Iterator[tuple[int, Cell]]:
    """The units on open ground where a large Body does not fit, and cannot get beside them."""
    tile, solid = np.array(world.map.data.tile_size), world.map.blocked(body.crosses)
    for entity, (at,) in world.query(GridCell) if (body.size > tile).any() else ():
        cell = at.row, at.col
        if graph.blocked[cell] and not (solid[cell] or world.has(entity, Door)):
            its = world.get(entity, Body).size if world.has(entity, Body) else 0
            cols, rows = np.ceil(np.add(body.size, np.maximum(its, tile)) / 2 / tile).astype(int)
            top, left = max(at.row - rows, 0), max(at.col - cols, 0)
            if not reached[top : at.row + rows + 1, left : at.col + cols + 1].any():
                yield entity, (at.col, at.row)


def _doorway(world: World, entity: int) -> tuple[slice, slice]:
    """The rows and columns from which a unit's feet can be in a door."""
    at, size = world.get(entity, Position), world.get(entity, Door).size
    half_x, half_y = np.maximum(size, world.map.data.tile_size) / 2 - 1e-6
    left, top = cell_under_feet(axes_of(world.map), at.x - half_x, at.y - half_y)
    right, bottom = cell_under_feet(axes_of(world.map), at.x + half_x, at.y + half_y)
    return slice(top, bottom + 1), slice(left, right + 1)


def _fills_its_doorway(world: World, door: int, player: Body) -> bool:
    """Whether a door's own Body keeps the player's feet out of the whole doorway."""
    if not (world.has(door, Body) and player.blocks and (own := world.get(door, Body)).blocks):
        return False
    tile = np.array(world.map.data.tile_size)
    by_cells = own.shape == player.shape == Shape.CELL
    sizes = [np.where(body.size, body.size, tile * DEFAULT_SIZE) for body in (own, player)]
    kept_clear = np.maximum(sizes[0], tile) if by_cells else sizes[0] + sizes[1]
    doorway = np.maximum(world.get(door, Door).size, tile)
    return bool((doorway <= kept_clear).all())
