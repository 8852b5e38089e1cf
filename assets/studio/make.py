"""Redraws the sample's pictures, tileset and maps: `python assets/studio/make.py`."""

from pathlib import Path

import buildings
import cave
import creatures
import fighting
import fire
import nature
import numpy as np
import people
import terrain
import village
from palette import PLASTER
from picture import CELL, Picture
from tiled import Solid, Tileset, cut


def basics(tiles: Tileset) -> None:
    """Ids that never move, for small maps: grass, path, sand, water, rock, bush, crate, flowers."""
    none, everywhere = np.zeros((2, 2), bool), np.ones((2, 2), bool)
    grounds = [
        terrain.countryside(none, none, *(everywhere if n == kind else none for n in (1, 2, 3)))
        for kind in range(4)
    ]
    things = (
        nature.boulder(1),
        nature.bush(False),
        buildings.crate(),
        nature.flowers(PLASTER, 0, False),
    )
    scenes = grounds + [[Picture(CELL, CELL).paste(grounds[0][0]).paste(thing)] for thing in things]
    tiles.reserve(len(scenes), 1)
    solids: list[Solid] = [False, False, False, "water", True, True, True, False]
    for tile, solid in enumerate(solids):
        tiles.store(tile, cut(scenes[tile], 0, 0), solid)


def make(folder: Path) -> None:
    for subject in (people, creatures, fire, fighting):
        for name, picture in subject.sheets().items():
            picture.save(folder / f"{name}.png")
    tiles = Tileset()
    basics(tiles)
    levels = {"village": village.build(tiles), "cave": cave.build(tiles)}
    village.ledge(levels["village"])  # Saves hold tile ids, so a new tile goes after all others.
    for name, level in levels.items():
        level.check()
        level.save(folder / f"{name}.tmx")
    tiles.save(folder)


if __name__ == "__main__":
    make(Path(__file__).resolve().parents[1])
