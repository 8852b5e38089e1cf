"""Redraws the pictures and the map of The Long Night: `python assets/studio/horde.py`."""

from pathlib import Path

import horde_art
import nature
import numpy as np
import terrain
from palette import BLOSSOM, PLASTER, RED
from picture import scatter
from tiled import Level, Tileset

WIDTH, HEIGHT = 112, 84


def field(tiles: Tileset) -> Level:
    """A wide meadow in a thicket, with a ring of standing stones where two paths cross."""
    level = Level(tiles, WIDTH, HEIGHT)
    y, x = np.indices((HEIGHT + 1, WIDTH + 1)) - np.array([HEIGHT, WIDTH])[:, None, None] // 2
    woods = (abs(x) > WIDTH // 2 - 2) | (abs(y) > HEIGHT // 2 - 2)
    inland = (abs(x) < WIDTH // 2 - 5) & (abs(y) < HEIGHT // 2 - 5)
    lush = terrain.rounded(np.sin(x / 3.1 + np.sin(y / 4) * 2) + np.sin(y / 2.7 + x / 9) > 0.5)
    roads = (abs(y - 4 * np.sin(x / 9)) < 1.3) | (abs(x - 4 * np.sin(y / 7)) < 1.3)
    path = terrain.rounded(roads | (np.hypot(x, y) < 4)) & inland
    none = np.zeros_like(woods)
    ground = terrain.countryside(lush & inland, woods, path, none, none)[:1]
    stone = tiles.stamp(nature.standing_stone(), solid="#")
    level.lay(ground, terrain.covered(woods) > 0, none)

    ring = (-7, -5), (7, 5), (-7, 3), (7, -3), (-1, -7), (1, 7)
    level.place(stone, *((WIDTH // 2 + col, HEIGHT // 2 + row) for col, row in ring))
    obstacles = [stone, tiles.stamp(nature.boulder(1), solid="#")]
    obstacles.append(tiles.stamp(nature.stump(), solid="#"))
    pictures = [nature.tall_grass(), nature.tall_grass(), nature.pebbles(), nature.mushrooms(RED)]
    pictures += [nature.flowers(PLASTER, 0, False), nature.flowers(BLOSSOM, 0, True)]
    litter = [tiles.stamp(picture) for picture in pictures]
    for row, col in np.argwhere(terrain.covered(inland & ~path) == 4).tolist():
        chance, kind = scatter(col, row, 1), int(scatter(col, row, 2) * 60)
        if chance < 0.06 and col % 3 == row % 3 == 0:
            level.put(obstacles[kind % len(obstacles)], col, row, "Scenery")
        elif chance > 0.94:
            level.put(litter[kind % len(litter)], col, row, "Detail")
    level.unit("hero", (WIDTH // 2, HEIGHT // 2))
    return level


def make(folder: Path) -> None:
    for name, picture in horde_art.sheets().items():
        picture.save(folder / f"{name}.png")
    level = field(tiles := Tileset())
    level.check()
    level.save(folder / "field.tmx")
    tiles.save(folder)


if __name__ == "__main__":
    make(Path(__file__).resolve().parents[1] / "horde")
