"""`ecs-tiles new`: a small working game to start from."""

import subprocess
import sys
from importlib import resources
from pathlib import Path

import pygame

from ecs_tiles.errors import DataError
from ecs_tiles.tools.output import write_file, write_picture

TEMPLATE = Path(__file__).with_name("template")
"""Each file in it is one of the game's, with ".in" after its name."""

SAMPLE = Path(str(resources.files("ecs_tiles.assets")))
SHEETS = ("hero.png", "hen.png", "villager.png", "ember.png")
TILES = (0, 0, 8 * 32, 32)
"""The part of the sample's tileset that holds its plain tiles."""


def new(folder: Path) -> None:
    try:
        taken = folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir())
    except OSError as error:
        raise DataError(f"{folder}: cannot hold a new game: {error.strerror}.") from None
    if taken:
        raise DataError(f"{folder}: is not empty, and is left as it is. Choose another name.")

    # The name sets where saves go, so two new games must not share it.
    naming = b'NAME = "Embers"', f"NAME = {folder.resolve().name!r}".encode()
    for source in TEMPLATE.glob("*.in"):
        write_file(folder / source.stem, source.read_bytes().replace(*naming))
    for name in SHEETS:
        write_file(folder / "art" / name, (SAMPLE / name).read_bytes())
    tiles = pygame.image.load(SAMPLE / "tiles.png").subsurface(TILES)
    write_picture(folder / "art" / "tiles.png", tiles)
    # In a process of its own, the schema gets this game's components and no others.
    command = [sys.executable, "-B", "-m", "ecs_tiles", "schema", "--import", "main"]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    print(f"Wrote a new game in {folder}. To play it, go there and run: python main.py")
