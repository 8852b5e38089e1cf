"""Walking into a new level of a 2 MB LDtk project, beside the length of a frame at 60 Hz.

`python -m benchmarks.levels` times each crossing's slower frame, a tick and a draw. One frame
reaches the edge and reads the level, and the next enters it.
"""

import gc
import json
import os
import tempfile
import time
from importlib.resources import files
from pathlib import Path

import numpy as np
import pygame

from ecs_tiles import Game

ART = Path(str(files("ecs_tiles.assets")))
TILE = 32
PROJECT_BYTES = 2_000_000
CASES = (32, 20, 64, "16.7 ms"), (64, 40, 64, "16.7 ms"), (32, 20, 1408, "")
"""A level's size in cells, how many of the tileset's tiles the levels draw on, and the target.

Flips, alpha and offsets make over 200 looks from 64 tiles. The last case is the worst: nearly every
cell has a look of its own, many of them new to the game.
"""
UNITS = f"""
[hero]
sprite = {{ sheet = "{(ART / "hero.png").as_posix()}", frame = [32, 48] }}
body = {{}}
controlled = {{ speed = 1200 }}

[hen]
sprite = {{ sheet = "{(ART / "hen.png").as_posix()}", frame = [32, 32] }}
body = {{ blocks = false }}
wander = {{}}
"""


def make_level(number, width, height, columns, variety, rng):
    """Ground everywhere, walls with stacked tiles, scattered tufts off the grid, and ten hens."""

    def tiles(cells, jitter=0, alpha=1):
        found = []
        for row, col in cells.tolist():
            tile, shift = int(rng.integers(variety)), rng.integers(-jitter, jitter + 1, 2)
            place = (np.array([col, row]) * TILE + shift).tolist()
            source = [tile % columns * TILE, tile // columns * TILE]
            flips, rule = int(rng.integers(2)), [17, row * width + col]
            found.append({"px": place, "src": source, "f": flips, "t": tile, "d": rule, "a": alpha})
        return found

    def layer(name, kind, **contents):
        grid = {"__gridSize": TILE, "__cWid": width, "__cHei": height, "__tilesetDefUid": 1}
        return {"__identifier": name, "__type": kind, **grid, **contents}

    def entity(name, col, row):
        box = {"px": [col * TILE, row * TILE], "width": TILE, "height": TILE}
        return {"__identifier": name, "iid": f"{number} {name} {col}", **box}

    walls = rng.random((height, width)) < 0.25
    walls[height // 2] = False
    stacked = tiles(np.argwhere(walls)) + tiles(np.argwhere(walls)[::2], alpha=0.5)
    tufts = tiles(np.argwhere(rng.random((height, width)) < 0.05), jitter=2)
    units = [entity("Hen", 3 * n + 1, height // 2) for n in range(10)]
    units += [entity("Hero", 0, height // 2)] * (number == 0)
    return {
        "identifier": f"Level_{number}",
        "worldX": number * width * TILE,
        "pxWid": width * TILE,
        "pxHei": height * TILE,
        "layerInstances": [
            layer("Units", "Entities", entityInstances=units),
            layer(
                "Walls", "IntGrid", intGridCsv=(walls * 1).ravel().tolist(), autoLayerTiles=stacked
            ),
            layer("Tufts", "AutoLayer", autoLayerTiles=tufts),
            layer("Ground", "Tiles", gridTiles=tiles(np.argwhere(np.ones((height, width))))),
        ],
    }


def write_game(folder, width, height, variety):
    rng, levels = np.random.default_rng(1), []
    columns = pygame.image.load(ART / "tiles.png").get_width() // TILE
    tileset = {"uid": 1, "identifier": "Tiles", "relPath": str(ART / "tiles.png")}
    project = {"defs": {"tilesets": [tileset | {"tileGridSize": TILE}]}, "levels": levels}
    while len(text := json.dumps(project)) < PROJECT_BYTES:
        levels.append(make_level(len(levels), width, height, columns, variety, rng))
    (folder / "world.ldtk").write_text(text)
    (folder / "units.toml").write_text(UNITS)
    (folder / "game.toml").write_text('map = "world.ldtk"\nunits = "units.toml"\nsolid = "Walls"')
    return len(levels)


def crossing_times(folder, count):
    """The processor's seconds for each first visit."""
    screen, taken, frames = pygame.Surface((800, 600)), [], []
    with Game(folder / "game.toml") as game:
        game.input.press("right")
        game.draw(screen)
        gc.freeze()  # As `play` does.
        while len(taken) < count - 1:
            scene, start = game.scene, time.process_time()
            game.step()
            game.draw(screen)
            frames.append(time.process_time() - start)
            if game.scene != scene:
                taken.append(max(frames[-2:]))
    gc.unfreeze()
    return taken


def main():
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    print("| Levels | Cells in each | Tiles in use | Median | Slowest | Target |")
    print("|--:|---|--:|--:|--:|--:|")
    for width, height, variety, target in CASES:
        with tempfile.TemporaryDirectory() as folder:
            count = write_game(Path(folder), width, height, variety)
            taken = np.array(crossing_times(Path(folder), count)) * 1000
        times = f"{np.median(taken):.1f} ms | {taken.max():.1f} ms | {target}"
        print(f"| {count} | {width}x{height} | {variety} | {times} |")


if __name__ == "__main__":
    main()
