"""The nearest foe of each unit, asked inside `each`, beside scipy's k-d tree."""

import numpy as np
from scipy.spatial import cKDTree

from ecs_tiles import Entity, TileMap, World, component

PEER = "cKDTree"
TILE = 32


@component(packed=True)
class Red:
    foe: Entity = 0


@component(packed=True)
class Blue:
    foe: Entity = 0


def aim_red(red: Red, me: Entity, world: World, sight):
    red.foe = world.grid.nearest(me, Blue, within=sight) or 0


def aim_blue(blue: Blue, me: Entity, world: World, sight):
    blue.foe = world.grid.nearest(me, Red, within=sight) or 0


def nearest_case(name, side, apart, sight):
    """Two armies of 5,000, mingled or at opposite ends. The peer has their feet ready in arrays."""
    world = World(TileMap.blank(side, side, TILE))
    points = np.random.default_rng(1).uniform(0, (side - 1) * TILE, (2, 5000, 2))
    if apart:
        points[..., 0] = points[..., 0] / 4 + [[0], [0.75 * (side - 1) * TILE]]
    armies = [
        np.array([*world.spawn_many(kind(), position={"x": x, "y": y}), 0])
        for kind, (x, y) in zip((Red, Blue), points.transpose(0, 2, 1), strict=True)
    ]
    world.step()

    def ours():
        world.each(aim_red, sight)
        world.each(aim_blue, sight)

    def peer():
        trees = (cKDTree(its, balanced_tree=False, compact_nodes=False) for its in points[::-1])
        pairs = zip(trees, points, strict=True)
        return [tree.query(its, distance_upper_bound=sight or np.inf)[1] for tree, its in pairs]

    def check():
        for kind, foes, found in zip((Red, Blue), armies[::-1], peer(), strict=True):
            with world.arrays(kind) as (army,):
                assert (army.foe == foes[found]).all()

    limit = f", within {sight} px" if sight else ""
    return f"nearest foe for each of 10,000, {name}{limit}", ours, peer, 2, "", check


def cases():
    for name, side, apart in ("dense", 64, False), ("sparse", 1024, False), ("apart", 256, True):
        yield nearest_case(name, side, apart, None)
        yield nearest_case(name, side, apart, 160)
