"""The village: a square with the beacon, farms to the west, and a river from the cliff to a lake."""

from itertools import pairwise

import buildings
import nature
import numpy as np
import terrain
from palette import AUTUMN, BLOSSOM, BLUE, LEAF, RED, STRAW, TEAL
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


RIVER = trail(1.2, (44, 0), (44, 9), (45, 14), (43, 19), (43, 26), (41, 30)) | blob(44, 8, 3.2, 2.2)
WATER = RIVER | blob(41, 34, 8.4, 4.6) | blob(46, 37, 5, 3.4) | blob(36, 32, 4, 3.2)
SAND = grown(WATER) & (Y > 27) | blob(32, 35, 4, 3.4)
PAVED = blob(28.5, 22.5, 4.8, 3.7)
PATH = (
    blob(28.5, 22.5, 5.6, 4.5)
    | trail(0.9, (28, 23.5), (39, 23.5), (40, 23.5), (47, 23.5), (49, 21), (50, 18))
    | trail(0.9, (28, 23.5), (16, 23.5), (12, 22.5), (8.5, 22.5), (8.5, 21))
    | trail(0.9, (28.5, 20), (28.5, 14), (25, 11.5), (17, 10.5), (13.5, 8.5), (13.5, 5))
    | trail(0.9, (28.5, 24), (28.5, 29), (26.5, 33), (26.5, 37), (24, 39.5), (18.5, 39.5))
    | trail(0.8, (20.5, 20), (20.5, 23))
    | trail(0.8, (36.5, 20), (36.5, 23))
    | trail(0.8, (14.5, 23), (14.5, 32), (12, 33.5))
    | trail(0.8, (28.5, 13.5), (34.5, 12.5))
) & ~WATER
BRINK = np.interp(X, range(0, WIDTH + 1, 2), CLIFF)
EDGE = np.minimum(np.minimum(X, WIDTH - X), HEIGHT - Y)
WOODS = (
    (2.4 + np.sin(X * 0.5 + Y * 0.4) * 0.9 > EDGE)
    | (Y <= BRINK + 1)
    | blob(55, 44, 5, 9)
    | blob(0, 44, 7, 5)
)
LUSH = grown(grown(WOODS)) & (Y > BRINK + 3) | (
    np.sin(X * 0.42 + np.sin(Y * 0.35) * 2) + np.sin(Y * 0.55 + X * 0.13) > 0.85
)
LUSH &= ~grown(PATH | SAND | WATER)


def ground(level: Level) -> None:
    frames = terrain.countryside(LUSH, WOODS, PATH, PAVED, SAND, WATER)
    water = terrain.covered(WATER) >= 2
    solid = (terrain.covered(WOODS) >= 3) & (Y[:-1, :-1] != BRINK[:-1, :-1] + 2)
    for frame in frames:
        frame.paste(buildings.planks(5, 4, railed=True), 40 * CELL + 8, 21 * CELL + 8 - 8)
        frame.paste(buildings.planks(2, 6, railed=False), 37 * CELL, 28 * CELL)
    water[22:24, 40:46] = water[28:34, 37:39] = False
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
        (5, STRAW, (16, 38)),
        (5, TEAL, (32, 11)),
    ):
        frames = (buildings.house(cells, roof, frame) for frame in range(4))
        place(stamp(*frames, solid=" ".join(["#" * cells] * 3)), cell)
    place(stamp(*map(buildings.windmill, range(8)), solid=".###. .###.", period=160), (6, 20))
    place(stamp(buildings.well(), solid="##"), (22, 27))
    place(stamp(buildings.stall(), solid="###"), (24, 18))
    place(
        stamp(buildings.lamp(), solid="#"),
        (23, 21),
        (33, 21),
        (26, 27),
        (31, 27),
        (39, 21),
        (46, 21),
    )
    place(stamp(buildings.barrel(), solid="#"), (23, 18), (32, 19), (21, 38), (10, 20), (36, 27))
    place(stamp(buildings.crate(), solid="#"), (23, 19), (17, 19), (37, 11), (35, 27), (15, 5))
    place(stamp(buildings.signpost(), solid="#"), (30, 15), (16, 8), (16, 22))
    place(stamp(buildings.haystack(), solid="##"), (11, 19), (4, 23), (12, 38))
    place(stamp(buildings.scarecrow(), solid="#"), (8, 28))
    place(stamp(buildings.boat()), (39, 33), layer="Detail")

    posts = {*block(16, 26, 6, 7), *block(7, 35, 5, 5)} - {
        *block(17, 27, 4, 5),
        *block(8, 36, 3, 3),
    }
    posts -= {(18, 26), (19, 26), (9, 35), (10, 35)}
    fences = {}
    for col, row in sorted(posts):
        joins = tuple(
            cell in posts
            for cell in ((col - 1, row), (col + 1, row), (col, row - 1), (col, row + 1))
        )
        if joins not in fences:
            fences[joins] = stamp(buildings.fence(*joins), solid="#")
        place(fences[joins], (col, row))
    for kind, row, rows in (("carrot", 27, 2), ("cabbage", 29, 1), ("pumpkin", 30, 2)):
        place(stamp(nature.crop(kind)), *block(17, row, 4, rows), layer="Detail")
    wheat = stamp(*map(nature.wheat, range(4)), period=320)
    place(wheat, *block(5, 25, 8, 3), *block(5, 29, 8, 3), layer="Detail")


def wilds(level: Level) -> None:
    stamp, place = level.tiles.stamp, level.place
    oak, apple, maple, cherry, pine = (
        stamp(picture, solid=".#.")
        for picture in (
            nature.tree(LEAF),
            nature.tree(LEAF, fruit=True),
            nature.tree(AUTUMN),
            nature.tree(BLOSSOM),
            nature.pine(),
        )
    )
    place(cherry, (29, 18), (32, 27), (47, 28), (50, 30))
    place(apple, (13, 15), (17, 14), (21, 14), (14, 19), (9, 13), (22, 32))
    place(maple, (38, 16), (46, 12), (28, 38), (5, 11), (23, 9), (51, 22))
    place(oak, (28, 32), (38, 10), (19, 8), (21, 36), (31, 41), (50, 26))
    place(pine, (27, 10), (8, 8), (49, 9), (40, 19), (35, 42), (3, 15))
    place(
        stamp(nature.standing_stone(), solid="#"), (48, 14), (50, 13), (52, 14), (48, 17), (52, 17)
    )
    place(stamp(nature.boulder(2), solid="##"), (10, 6), (46, 32), (25, 14))
    place(stamp(nature.boulder(1), solid="#"), (17, 6), (40, 8), (31, 37), (46, 18), (40, 26))
    place(stamp(nature.stump(), solid="#"), (22, 9), (24, 35), (6, 13))
    place(
        stamp(nature.bush(berries=True), solid="#"),
        (18, 20),
        (22, 20),
        (34, 20),
        (38, 20),
        (25, 29),
        (31, 12),
    )
    place(
        stamp(nature.bush(berries=False), solid="#"),
        (35, 25),
        (26, 30),
        (15, 38),
        (47, 26),
        (31, 8),
        (12, 24),
    )

    # Trees two cells apart and four rows deep fit in two layers, in staggered ranks.
    thick = terrain.covered(WOODS) >= 3
    for row in range(0, HEIGHT + 3, 2):
        for col in range(row % 4 // 2 * 2 - 1, WIDTH + 1):
            x, y = min(max(col, 0), WIDTH - 1), min(row, HEIGHT - 1)
            if (
                thick[y, x]
                and level.layers["Detail"][y, x] < 0
                and not RIVER[y, x - 1 : x + 3].any()
            ):
                kinds = (pine, pine, oak) if row < 20 else (oak, oak, pine, oak, pine, maple)
                kind = kinds[int(scatter(col, row) * len(kinds))]
                level.put(kind, col - 1, row, Level.SORTED[row // 2 % 2])


def undergrowth(level: Level) -> None:
    """Flowers in drifts of one colour, and small things wherever there is room."""
    stamp = level.tiles.stamp
    flowers = [
        stamp(*(nature.flowers(ramp, n) for n in range(4)), period=400) for ramp in nature.PETALS
    ]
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
        if True in level.obstacles(col, row) or (col, row) in block(36, 27, 4, 8) + block(
            40, 21, 6, 4
        ):
            continue
        if wet[row, col] == 4:
            choice = lilies[col % 2] if luck < 0.3 and drift > 0.4 else None
        elif wet[row, col]:
            choice = reeds if luck < 0.25 else None
        elif bare[row, col]:
            choice = pebbles if luck < 0.15 and sandy[row, col] == 4 else None
        elif drift > 0.9 and luck < 0.65:
            choice = flowers[(col // 7 + row // 6) % 4]
        elif shady[row, col] == 4 and luck < 0.22:
            choice = mushrooms if luck < 0.025 else grass
        else:
            choice = grass if luck < 0.04 else None
        if choice:
            level.put(choice, col, row, "Detail")


def inhabitants(level: Level) -> None:
    level.unit("hero", (28, 24), name="hero")
    level.unit("elder", (30, 22))
    level.unit("beacon", (28, 22))
    for kind, cell, line in (
        ("villager", (25, 20), "Something glows at the end of the pier. Mind the ducks!"),
        ("villager", (34, 13), "Two embers fell into the cave. Follow the north path."),
        ("villager", (48, 24), "The old stones up the path have been warm all morning."),
        ("farmer", (13, 28), "I saw a spark come down behind the windmill."),
        ("farmer", (23, 29), "If the cave beast chases you, lead it round a pillar."),
    ):
        level.unit(kind, cell, {"talk.line": line})
    level.unit("guard", (33, 23), {"patrol.route": "rounds"})
    level.route(
        "rounds", (33, 23), (47, 23), (47, 22), (32, 22), (32, 20), (25, 21), (25, 25), (32, 25)
    )
    for kind, cells in {
        "ember": [(38, 33), (50, 15), (7, 14)],
        "hen": [(19, 24), (21, 22), (9, 37), (10, 36), (13, 35)],
        "duck": [(35, 31), (41, 31), (44, 36), (44, 9)],
        "bird": [(35, 26), (15, 12), (49, 20)],
    }.items():
        for cell in cells:
            level.unit(kind, cell)
    level.unit("door", (13, 4), {"door.scene": "cave.toml", "door.arrive": "entrance"})
    level.unit("", (13, 5), name="cave mouth")
    level.area("square", 24, 19, 9, 7)
    level.area("meadow", 46, 12, 8, 18)


def build(tiles: Tileset) -> Level:
    level = Level(tiles, WIDTH, HEIGHT)
    for part in (settlement, ground, wilds, undergrowth, inhabitants):
        part(level)
    return level
