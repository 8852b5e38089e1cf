"""What `check` finds on the ground: units in the wrong place, and places that are cut off."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.components import Body, Controlled, Door, GridCell, Position
from ecs_tiles.formats.convert import Location
from ecs_tiles.formats.map_data import TileLayer
from ecs_tiles.formats.names import fold, meant
from ecs_tiles.formats.scene_file import Spawn
from ecs_tiles.navigation.distance_field import DistanceField, distances, spread
from ecs_tiles.tilemap.axes import Cell, cell_under_feet
from ecs_tiles.tilemap.map import axes_of
from ecs_tiles.tilemap.solids import GROUND
from ecs_tiles.world import World, engine_of

Arrivals = dict[tuple[World, int], tuple[World, tuple[float, float] | None]]
"""For each door: the world that it leads to, and the Position there, unless that is faulty."""

Cells = NDArray[np.bool_]

SMALLEST_PLACE = 4
"""Fewer cells than this, with nothing on them, are a gap in the scenery."""
MOST_PLACES = 20
"""How many of a map's cut-off places are described. Each takes a pass over the map."""


def _spawns(world: World) -> dict[int, Spawn]:
    scene = engine_of(world).scene
    assert scene is not None
    return scene.spawned


def _label(place: Location) -> str:
    return str(place).removeprefix(f"{place.file}: ")


def _sure_of_body(world: World, entity: int) -> bool:
    unit = engine_of(world).unit_types.get(_spawns(world)[entity].type)
    return not (unit and Body in unit.flawed)


def misplaced_units(world: World) -> Iterator[str]:
    tiles, spawns, blocked = world.map, _spawns(world), cache(world.map.blocked)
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
        body = world.get(entity, Body)
        if blocked(body.crosses)[at.row, at.col]:
            solid = tiles.solid[at.row, at.col]
            kind = tiles.obstacles[tiles.obstacle[at.row, at.col]] if solid else GROUND
            # A kind that is misspelled, or that the map has lost, is a fault of its own.
            unknown = set(map(fold, body.crosses)) - known
            if not (meant(kind, unknown) or (unknown and not solid)):
                yield f'{who} at {cell} is on "{kind}". Move it, or add that to its body.crosses.'
        elif body.blocks and (other := holders.setdefault(cell, spawn)) is not spawn:
            yield (
                f"{who} at {cell} is on top of {other.name or other.type or 'a unit'}, from "
                f"{_label(other.place)}. Move one, or set body.blocks = false."
            )


def cut_off_places(first: World, arrivals: Arrivals) -> Iterator[str]:
    """Walk the first scene's player through every door that it can get to, and tell what is left.

    Units count as no obstacle, since they move or are moved.
    """
    players = [entity for entity, _ in first.query(Controlled, Body, GridCell)]
    if not players or not all(_sure_of_body(first, entity) for entity in players):
        return
    crosses = first.get(players[0], Body).crosses
    blocked = cache(lambda world: world.map.blocked(crosses))
    starts = {first: [(at.col, at.row) for _, (at, _) in first.query(GridCell, Controlled)]}
    if any(blocked(first)[row, col] for col, row in starts[first]):
        return
    unsure: set[World] = set()  # A faulty door into these may be all that is missing.
    reached: dict[World, Cells] = {}
    waiting, unused = [first], dict(arrivals)
    while waiting:
        world = waiting.pop()
        reached[world] = np.isfinite(distances(blocked(world), np.array(starts[world])))
        for (home, door), (target, point) in list(unused.items()):
            if home is world and reached[world][_doorway(world, door)].any():
                del unused[home, door]
                cell = None if point is None else cell_under_feet(axes_of(target.map), *point)
                if cell and blocked(target)[cell[::-1]]:
                    place = _spawns(world)[door].place.at("door").at("arrive")
                    yield f"{place}: the player would arrive at {cell}, which is solid. Move that."
                if cell is None or blocked(target)[cell[::-1]]:
                    unsure.add(target)
                elif not (target in reached and reached[target][cell[::-1]]):
                    starts.setdefault(target, []).append(cell)
                    if target not in waiting:
                        waiting.append(target)
    for world, cells in reached.items():
        if world not in unsure:
            yield from _left_over(world, blocked(world), cells)


def _left_over(world: World, blocked: Cells, reached: Cells) -> Iterator[str]:
    spawns, left = _spawns(world), ~blocked & ~reached
    advice = "Open a way, or pass --no-reach if the game opens one."
    for entity, (_, at) in world.query(Door, GridCell):
        if blocked[_doorway(world, entity)].all():
            cell = at.col, at.row
            yield f"{spawns[entity].place}: the door at {cell} is on solid cells. {advice}"

    # Cells with no tile at all are the void round a map that is not a rectangle.
    drawn = np.zeros_like(left)
    for layer in world.map.layers:
        drawn |= layer.tiles != 0 if isinstance(layer, TileLayer) else False
    units = [(e, at.row, at.col) for e, (at,) in world.query(GridCell) if left[at.row, at.col]]
    seeds = [(row, col) for _, row, col in units] + np.argwhere(left & drawn).tolist()
    field, places = DistanceField.over(blocked), 0
    for index, (row, col) in enumerate(seeds):
        if not left[row, col] or places == MOST_PLACES:
            continue
        field.restart(np.array([(col, row)]))
        if spread(field, SMALLEST_PLACE) < SMALLEST_PLACE and index >= len(units):
            continue
        spread(field, blocked.size)
        place = field.levels > 0
        left, places = left & ~place, places + 1
        inside = [spawns[entity] for entity, *cell in units if place[tuple(cell)]]
        names = list(dict.fromkeys(unit.name or unit.type or "a door" for unit in inside))
        holding = f", with {', '.join(names[:5])}" if names else ""
        size = "the cell" if place.sum() == 1 else f"{place.sum():,} cells"
        where = f"{world.map.data.source}: cell {(col, row)}"
        yield f"{where}: the player cannot reach {size} here{holding}. {advice}"


def _doorway(world: World, entity: int) -> tuple[slice, slice]:
    """The rows and columns from which a unit's feet can be in a door."""
    at, size = world.get(entity, Position), world.get(entity, Door).size
    half_x, half_y = np.maximum(size, world.map.data.tile_size) / 2 - 1e-6
    left, top = cell_under_feet(axes_of(world.map), at.x - half_x, at.y - half_y)
    right, bottom = cell_under_feet(axes_of(world.map), at.x + half_x, at.y + half_y)
    return slice(top, bottom + 1), slice(left, right + 1)
