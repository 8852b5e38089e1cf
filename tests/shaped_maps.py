"""Maps with drawn walls, and a plain pixel by pixel picture of where those walls are."""

import math
from itertools import pairwise

import numpy as np

from ecs_tiles import TileMap
from ecs_tiles.formats.map_data import MapData, MapObject, ObjectLayer, Tile, TileLayer, Tileset


def box(x, y, width, height, **more):
    return MapObject(x=x, y=y, width=width, height=height, **more)


def polygon(*points, shape="polygon", **more):
    return MapObject(shape=shape, points=tuple(points), **more)


def with_objects(*objects, size=(8, 6), tile=(32, 32)):
    layer = ObjectLayer(name="Walls", objects=list(objects))
    data = MapData(width=size[0], height=size[1], tile_size=tile, layers=[layer])
    return TileMap(data, solid=["Walls"])


def with_tiles(gids, *tiles, tile=(32, 32), **options):
    """Gid 1 is the first of `tiles`."""
    gids = np.array(gids, np.uint32)
    tileset = Tileset(name="land", tile_size=tile, tiles=dict(enumerate(tiles)))
    layers = [TileLayer(name="Ground", tiles=gids)]
    height, width = gids.shape
    data = MapData(width=width, height=height, tile_size=tile, tilesets=[tileset], layers=layers)
    return TileMap(data, **options)


def shaped(*shapes, **properties):
    return Tile(shapes=list(shapes), properties=properties)


def random_objects(rng, width, height):
    """Some of every kind, and a line that cuts the map in two."""
    bends = [(rng.uniform(0.3, 0.7) * width, y) for y in (-40, height / 2, height + 40)]
    objects = [polygon(*bends, shape="polyline")]
    for _ in range(4):
        x, y = rng.uniform(0, (width, height))
        sides, turn = rng.uniform(0.5, width / 4, 2), rng.choice([0, rng.uniform(0, 360)])
        objects += [
            box(x, y, *sides, rotation=turn),
            box(x, y, *sides + 2, shape="ellipse", rotation=turn),
            polygon(*map(tuple, rng.uniform(0, width / 3, (6, 2))), x=x, y=y, rotation=turn),
        ][rng.integers(3) :][:1]
    return objects


def wall_points(objects, width, height):
    """Points that lie in the walls: the centres of pixels, and many along each edge."""
    grid, found = np.argwhere(np.ones((width, height))) + 0.5, []
    for item in objects:
        corners = np.array(item.points or [(0, 0), (1, 0), (1, 1), (0, 1)], float)
        if item.shape == "ellipse":
            turns = np.linspace(0, math.tau, 60, endpoint=False)
            corners = 0.5 + 0.495 * np.column_stack([np.cos(turns), np.sin(turns)])
        corners *= 1 if item.points else (item.width, item.height)
        cos, sin = math.cos(math.radians(item.rotation)), math.sin(math.radians(item.rotation))
        corners = corners @ [[cos, sin], [-sin, cos]] + (item.x, item.y)
        closed, inside = item.shape != "polyline", np.zeros(len(grid), bool)
        for a, b in pairwise([*corners, *corners[:closed]]):
            found.append(np.linspace(a, b, int(4 * math.dist(a, b)) + 2))
            if closed and a[1] != b[1]:
                level = (a[1] > grid[:, 1]) != (b[1] > grid[:, 1])
                inside ^= level & (
                    grid[:, 0] < a[0] + (grid[:, 1] - a[1]) * (b[0] - a[0]) / (b[1] - a[1])
                )
        found.append(grid[inside])
    points = np.concatenate(found)
    return points[((points > 0) & (points < (width, height))).all(axis=1)]


def gap_to_walls(points, feet, size):
    """How far a box is from the nearest wall. Negative if it overlaps one."""
    return (np.abs(points - feet) - np.divide(size, 2)).max(axis=1).min()
