"""The cave: halls joined in loops, so that there is always a way round the monster."""

from itertools import product

import buildings
import nature
import numpy as np
import terrain
from palette import BLOSSOM, FIRE, TEAL
from picture import CELL, scatter
from tiled import Level, Tileset

# One letter a cell: # rock, ~ water, t a torch on rock, c and p crystals, s a stalagmite,
# o a boulder, b bones, m mushrooms, k a crate.
PLAN = """
    ##############################
    ##############################
    ##############t###############
    ###c...c###.......######...p##
    ##......###s....b.#t###p....##
    ##c......t#...............m.##
    ###........................p##
    ####...........###........####
    #####..####...#####..###..####
    ####...####...#####..###..####
    ###m...#t##...##t##..###...###
    ##...................#t#...m##
    ##...~~~~...b...............##
    ##..~~~~~...................##
    ##..~~~~~..###....####..~~~~##
    ##..~~~....###....####..~~~~##
    ##m........#t#....#t##..~~~~##
    ###c.......................c##
    #####s..m..kk.....s..b...#####
    ##########o.......############
    ##############..##############
    ##############..##############
"""


def build(tiles: Tileset) -> Level:
    plan = np.array([list(row) for row in PLAN.split()])
    level = Level(tiles, plan.shape[1], plan.shape[0])
    rock, water = np.isin(plan, ("#", "t")), plan == "~"
    corners = (terrain.covered(np.pad(cells, 1, "edge")) == 4 for cells in (rock, water))
    frames = terrain.cavern(*corners)
    for frame, reach in product(frames, (28, 44, 60)):
        frame.tint(frame.oval(15 * CELL, frame.height, 14 + reach / 4, reach), (*FIRE[3][:3], 30))
    level.lay(frames, rock, water)
    things = {
        "c": tiles.stamp(nature.crystal(TEAL), solid=".o."),
        "p": tiles.stamp(nature.crystal(BLOSSOM), solid=".o."),
        "s": tiles.stamp(nature.stalagmite(), solid="o"),
        "o": tiles.stamp(nature.boulder(1), solid="o"),
        "k": tiles.stamp(buildings.crate(), solid="_"),
    }
    litter = {"b": tiles.stamp(nature.bones()), "m": tiles.stamp(nature.mushrooms(TEAL))}
    torch = tiles.stamp(*map(buildings.torch, range(4)), period=130)
    pebbles = tiles.stamp(nature.pebbles())
    for row, col in np.argwhere(plan == "t").tolist():
        level.place(torch, (col - 1, row + 1), layer="Detail")
    for (row, col), letter in np.ndenumerate(plan):
        if letter in things:
            level.place(things[letter], (col - (letter in "cp"), row))
        elif letter in litter:
            level.put(litter[letter], col, row, "Detail")
        elif letter == "." and scatter(col, row) < 0.07:
            level.put(pebbles, col, row, "Detail")

    level.unit("", (14, 19), name="entrance")
    for col in (14, 15):
        level.unit("door", (col, 20), {"door.scene": "village.toml", "door.arrive": "cave mouth"})
    level.unit("ember", (5, 4))
    level.unit("golem", (25, 4))
    level.unit("monster", (14, 5))
    level.unit("ghost", (24, 12))
    return level
