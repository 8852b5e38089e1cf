"""The village: a square with the beacon, farms to the west, a river from cliff to lake."""

from itertools import pairwise

import buildings
import nature
import numpy as np
import terrain
from palette import AUTUMN, BLOSSOM, BLUE, LEAF, PLASTER, RED, STRAW, TEAL
from picture import CELL, Mask, grown, scatter
from tiled import Cell, Level, Tileset

WIDTH, HEIGHT = 56, 45
Y, X = np.indices((HEIGHT + 1, WIDTH + 1))
CLIFF = [3, 3, 3, 2, 2, 2, 2, 2, 2, 2, 3, 4, 4, 4, 3, 3, 2, 2, 3, 3, 3, 3, 3, 3, 2, 2, 3, 4, 4]
"""The row of the cliff's top at every second column."""


def blob(x: float, y: float, half_width: float, half_height: float) -> Mask:
    return np.asarray(((X - x) / half_width) ** 2 + ((Y - y) / half_height) ** 2 <= 1)


def trail(radius: float, *points: tuple[float, float]) -> Mask:
    steps = np.concatenate([np.linspace(start, end, 40) for start, end in pairwise(points)])
    return np.asarray(np.any([blob(x, y, radius, radius) for x, y in steps], axis=0))


def block(col: int, row: int, width: int, height: int) -> list[Cell]:
    return [(col + across, row + down) for down, across in np.ndindex(height, width)]


RIVER = trail(1.3, (44, 0), (44, 9), (45, 14), (43, 19), (43, 26), (41, 30))
LAKE = blob(41, 34, 8.4, 4.6) | blob(45, 36, 5, 3.4) | blob(36, 32, 4, 3.6)
WATER = RIVER | terrain.rounded(RIVER | LAKE | blob(44, 8, 3.6, 2.6))
SAND = terrain.rounded(grown(WATER) & (Y > 27) | blob(33, 35, 4, 3.4))
PATH = (
    blob(28.5, 22.5, 3, 2)
    | trail(0.8, (28, 23), (46, 23), (48.5, 22.5), (49.5, 20), (49.5, 18))
    | trail(0.8, (28, 23), (22, 23), (20, 23.5), (15, 23.5), (12, 22.5), (8.5, 22.5), (8.5, 21))
    | trail(0.8, (28.5, 20), (28.5, 14), (26, 11.5), (17, 10.5), (13.5, 8.5), (13.5, 5))
    | trail(0.8, (28.5, 24), (28.5, 29), (26.5, 32), (26.5, 36), (24, 38.5), (18.5, 38.5))
    | trail(0.8, (20.5, 20), (20.5, 23))
    | trail(0.8, (36.5, 20), (36.5, 23))
    | trail(0.8, (14.5, 23), (14.5, 32), (12.5, 33.5), (9.5, 33.5), (9.5, 36))
    | trail(0.8, (28.5, 14.5), (31, 12.5), (34.5, 12.5))
    | trail(0.8, (38, 23), (38, 28))
    | blob(9.5, 37.5, 2, 1.6)
    | blob(49.5, 15.5, 1.8, 1.8)
) & ~WATER
BRINK = np.interp(X, range(0, WIDTH + 1, 2), CLIFF)
EDGE = np.minimum(np.minimum(X, WIDTH - X), HEIGHT - Y)
WOODS = (np.sin(X * 0.5 + Y * 0.4) * 0.9 + 2.6 > EDGE) | blob(55, 44, 5, 9) | blob(0, 44, 7, 5)
WOODS = terrain.rounded(WOODS | (BRINK - 1 > Y) & ~grown(RIVER))
PATCHES = np.sin(X * 0.42 + np.sin(Y * 0.35) * 2) + np.sin(Y * 0.55 + X * 0.13) > 0.7
LUSH = (grown(grown(WOODS)) | PATCHES) & ~grown(PATH | SAND | WATER) | (BRINK + 2 > Y)


def ground(level: Level) -> None:
    frames = terrain.countryside(LUSH, WOODS, PATH, SAND, WATER)
    water = terrain.covered(WATER) >= 2
    solid = (terrain.covered(WOODS) >= 3) | (Y < BRINK)[:-1, :-1]
    for frame in frames:
        frame.paste(terrain.square(), 24 * CELL, 19 * CELL)
        frame.paste(buildings.bridge(), 41 * CELL, 21 * CELL)
        frame.paste(buildings.pier(), 37 * CELL, 27 * CELL)
    water[22:24, 41:45] = water[27:33, 37:39] = False
    solid[[21, 24], 41:45] = True
    level.lay(frames, solid, water)

    stamp = level.tiles.stamp
    level.place(stamp(terrain.cave_mouth(), solid="#### #### #.##"), (12, 4), layer="Detail")
    falls = stamp(*map(terrain.waterfall, range(4)), solid="#### #### #### ....", period=110)
    level.place(falls, (42, 6), layer="Detail")
    faces = {
        rise: stamp(terrain.cliff(rise < 0, rise > 0), solid="## ## ## " + ("", ".#", "#.")[rise])
        for rise in (-1, 0, 1)
    }
    for index, (start, end) in enumerate(pairwise(CLIFF)):
        level.put(faces[end - start], index * 2, max(start, end) + 2, "Detail")


def settlement(level: Level) -> None:
    stamp, place = level.tiles.stamp, level.place
    for cells, roof, cell in (
        (5, RED, (18, 19)),
        (7, BLUE, (33, 19)),
        (5, STRAW, (16, 37)),
        (5, TEAL, (32, 11)),
    ):
        frames = (buildings.house(cells, roof, frame) for frame in range(4))
        place(stamp(*frames, solid=" ".join(["#" * cells] * 3)), cell)
    place(stamp(*map(buildings.windmill, range(8)), solid=".###. .###.", period=160), (6, 20))
    place(stamp(buildings.well(), solid="##"), (22, 27))
    place(stamp(buildings.stall(), solid="###"), (23, 18))
    place(stamp(*map(buildings.bunting, range(4)), solid="o...o"), (26, 18), (26, 29))
    place(stamp(buildings.bench(), solid="__"), (34, 26), (30, 35))
    place(stamp(buildings.lamp(), solid="o"), (23, 21), (33, 21), (40, 21), (45, 21), (11, 5))
    place(
        stamp(buildings.barrel(), solid="o"),
        (32, 18),
        (32, 19),
        (21, 37),
        (10, 20),
        (39, 27),
        (16, 5),
    )
    place(stamp(buildings.crate(), solid="_"), (17, 19), (37, 11), (39, 26), (15, 5))
    place(stamp(buildings.signpost(), solid="o"), (27, 14), (16, 8), (17, 21))
    place(stamp(buildings.haystack(), solid="##"), (11, 19), (11, 31), (12, 38))
    place(stamp(buildings.scarecrow(), solid="o"), (8, 28))
    place(stamp(buildings.boat()), (39, 31), layer="Detail")

    posts = {*block(16, 26, 6, 7), *block(7, 35, 5, 5)} - {
        *block(17, 27, 4, 5),
        *block(8, 36, 3, 3),
    }
    posts -= {(18, 26), (19, 26), (9, 35)}
    fences = {}
    for col, row in sorted(posts):
        joins = tuple(
            cell in posts
            for cell in ((col - 1, row), (col + 1, row), (col, row - 1), (col, row + 1))
        )
        if joins not in fences:
            fences[joins] = stamp(buildings.fence(*joins), solid="|" if joins[2] else "_")
        place(fences[joins], (col, row))
    for kind, row, rows in (("carrot", 27, 2), ("cabbage", 29, 1), ("pumpkin", 30, 2)):
        place(stamp(nature.crop(kind)), *block(17, row, 4, rows), layer="Detail")
    field = {*block(6, 25, 6, 1), *block(5, 26, 8, 3), *block(5, 29, 6, 1), *block(6, 30, 4, 1)}
    wheat = [stamp(*(nature.wheat(n, top) for n in range(4)), period=320) for top in (False, True)]
    stalks = stamp(nature.stalks())
    for col, row in field:
        place(wheat[(col, row - 1) not in field], (col, row), layer="Detail")
        if (col, row + 1) not in field:
            place(stalks, (col, row + 1), layer="Detail")


def wilds(level: Level) -> None:
    stamp, place = level.tiles.stamp, level.place
    oak, apple, maple, cherry, pine = (
        stamp(picture, solid=".o.")
        for picture in (
            nature.tree(LEAF),
            nature.tree(LEAF, fruit=True),
            nature.tree(AUTUMN),
            nature.tree(BLOSSOM),
            nature.pine(),
        )
    )
    place(cherry, (30, 17), (31, 28), (46, 28), (49, 30))
    place(apple, (13, 15), (17, 14), (21, 14), (14, 19), (9, 13), (22, 32))
    place(maple, (38, 15), (47, 10), (27, 38), (5, 11), (23, 9), (50, 24))
    place(oak, (28, 33), (38, 10), (19, 8), (21, 35), (3, 21), (3, 34), (33, 40), (42, 42))
    place(pine, (27, 9), (7, 9), (50, 9), (40, 18), (4, 7), (3, 15), (29, 7))
    stones = (47, 15), (48, 13), (50, 13), (51, 15), (47, 17), (51, 17)
    place(stamp(nature.standing_stone(), solid="o"), *stones)
    place(stamp(nature.boulder(2), solid="##"), (10, 7), (45, 33), (25, 14))
    place(stamp(nature.boulder(1), solid="o"), (17, 6), (41, 12), (31, 37), (46, 19), (44, 34))
    place(stamp(nature.stump(), solid="o"), (22, 9), (24, 35), (6, 13))
    place(
        stamp(nature.bush(berries=True), solid="o"),
        (18, 20),
        (22, 20),
        (34, 20),
        (38, 20),
        (31, 11),
    )
    place(
        stamp(nature.bush(berries=False), solid="o"),
        (36, 26),
        (25, 31),
        (15, 37),
        (45, 26),
        (12, 24),
    )

    place(maple, (8, 1), (31, 1), (47, 1))
    place(oak, (5, 1), (12, 1), (15, 1), (34, 1))

    # The woods: as many trees as the layers have room for, tried in a scattered order.
    thick = (terrain.covered(WOODS) >= 3) | (BRINK > Y)[:-1, :-1]
    thick &= (level.layers["Detail"] < 0) & (terrain.covered(grown(WATER)) == 0)
    for col, row in sorted(block(0, 1, WIDTH, HEIGHT + 1), key=lambda cell: scatter(*cell, 2)):
        if thick[min(row, HEIGHT - 1), col] and (col + row) % 2:
            kinds = (pine, pine, oak) if row < 20 else (oak, oak, pine, oak, pine, maple)
            level.put(kinds[int(scatter(col, row) * len(kinds))], col - 1, row)


def undergrowth(level: Level) -> None:
    """Flowers in drifts of one colour, and small things wherever there is room."""
    stamp = level.tiles.stamp
    flowers = [
        [
            stamp(*(nature.flowers(ramp, n, flipped) for n in range(4)), period=400)
            for flipped in (False, True)
        ]
        for ramp in (PLASTER, BLOSSOM[:4], BLUE, RED)
    ]
    beds = {*block(23, 25, 3, 5), *block(30, 25, 7, 3), *block(16, 20, 8, 2), *block(33, 20, 8, 2)}
    built = {*block(37, 27, 2, 7), *block(41, 21, 4, 4), *block(24, 19, 9, 7)}
    grass, reeds, pebbles = (
        stamp(nature.tall_grass()),
        stamp(nature.reeds()),
        stamp(nature.pebbles()),
    )
    mushrooms, lilies = stamp(nature.mushrooms(RED)), [stamp(nature.lily(n == 0)) for n in range(2)]
    bare, wet = terrain.covered(PATH | SAND | WATER), terrain.covered(WATER)
    shady, sandy = terrain.covered(LUSH), terrain.covered(SAND)
    for col, row in block(0, 6, WIDTH, HEIGHT - 6):
        luck = scatter(col, row, 11)
        drift = np.sin(col * 0.7 + 1) + np.sin(row * 0.8 + col * 0.2) + (col > 45) * 0.9
        if True in level.obstacles(col, row) or (col, row) in built:
            continue
        if wet[row, col] == 4:
            choice = lilies[col % 2] if luck < 0.3 and drift > 0.4 else None
        elif wet[row, col]:
            choice = reeds if luck < 0.25 else None
        elif bare[row, col]:
            choice = pebbles if luck < 0.15 and sandy[row, col] == 4 else None
        elif (drift > 1 or (col, row) in beds) and luck < 0.55:
            choice = flowers[(col // 7 + row // 6) % 4][int(luck < 0.27)]
        elif shady[row, col] == 4 and luck < 0.35:
            choice = mushrooms if luck < 0.025 else grass
        else:
            choice = grass if luck < 0.1 else None
        if choice:
            level.put(choice, col, row, "Detail")


def inhabitants(level: Level) -> None:
    level.unit("hero", (28, 24), name="hero")
    level.unit("elder", (30, 22))
    level.unit("beacon", (28, 22))
    for kind, cell, line in (
        ("villager", (24, 19), "Something glows at the end of the pier. Mind the ducks!"),
        ("villager", (34, 13), "Two embers fell into the cave. Follow the north path."),
        ("villager", (48, 24), "The old stones up the path have been warm all morning."),
        ("farmer", (13, 28), "I saw a spark come down behind the windmill."),
        ("farmer", (24, 28), "If the cave beast chases you, lead it round a pillar."),
    ):
        level.unit(kind, cell, {"talk.line": line})
    level.unit("guard", (34, 23), {"patrol.route": "rounds"})
    rounds = (
        (34, 23),
        (47, 23),
        (47, 22),
        (32, 22),
        (32, 20),
        (25, 20),
        (25, 25),
        (32, 25),
        (32, 23),
    )
    level.route("rounds", *rounds)
    for kind, cells in {
        "ember": [(38, 32), (49, 15), (7, 14)],
        "hen": [(19, 24), (21, 22), (9, 37), (10, 36), (13, 35)],
        "duck": [(35, 31), (42, 32), (44, 36), (44, 9)],
        "bird": [(23, 24), (15, 12), (49, 20)],
    }.items():
        for cell in cells:
            level.unit(kind, cell)
    level.unit("door", (13, 4), {"door.scene": "cave.toml", "door.arrive": "entrance"})
    level.unit("", (13, 5), name="cave mouth")
    level.area("square", 24, 19, 9, 7)
    level.area("meadow", 46, 12, 8, 18)


def ledge(level: Level) -> None:
    """A low bank above the wheat field, which can be jumped down but not climbed."""
    (tile,) = level.tiles.stamp(terrain.ledge()).values()
    level.tiles.one_way[tile] = "down"
    level.layers["Detail"][24, 2:12] = tile
    level.area("ledge", 2, 24, 10, 1)


def build(tiles: Tileset) -> Level:
    level = Level(tiles, WIDTH, HEIGHT)
    for part in (settlement, ground, wilds, undergrowth, inhabitants):
        part(level)
    return level
