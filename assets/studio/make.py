"""Redraws the sample's pictures, tileset and maps: `python assets/studio/make.py`."""

from pathlib import Path

import cave
import creatures
import fire
import people
import village
from tiled import Tileset


def make(folder: Path) -> None:
    for name, picture in (people.sheets() | creatures.sheets() | fire.sheets()).items():
        picture.save(folder / f"{name}.png")
    tiles = Tileset()
    levels = {"village": village.build(tiles), "cave": cave.build(tiles)}
    tiles.save(folder)
    for name, level in levels.items():
        level.save(folder / f"{name}.tmx")
    for level in levels.values():
        level.check()


if __name__ == "__main__":
    make(Path(__file__).resolve().parents[1])
