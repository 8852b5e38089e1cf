import json

import pygame
import pytest

from ecs_tiles.formats.tiled import read_map
from ecs_tiles.render.pictures import measure

TILESET = (
    '<tileset firstgid="1" name="land" tilewidth="16" tileheight="16">'
    '<image source="land.png"/>{}</tileset>'
)


class Folder:
    """A folder with `land.png`, 4x2 tiles of 16 pixels, in which to write and read 3x2 maps."""

    def __init__(self, path):
        self.path = path
        pygame.image.save(pygame.Surface((64, 32)), path / "land.png")

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(exist_ok=True)
        text = json.dumps(content) if isinstance(content, dict) else content
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def read(self, name, content):
        return read_map(self.write(name, content), measure)

    def tmx(self, body="", tiles="", tilesets=TILESET, **settings):
        settings = {"width": 3, "height": 2, "tilewidth": 16, "tileheight": 16} | settings
        attributes = " ".join(f'{key}="{value}"' for key, value in settings.items())
        return self.read("map.tmx", f"<map {attributes}>{tilesets.format(tiles)}{body}</map>")

    def tmj(self, *layers, tileset=(), **settings):
        size = {"tilewidth": 16, "tileheight": 16}
        land = {"firstgid": 1, "name": "land", "image": "land.png", **size, **dict(tileset)}
        whole = {"width": 3, "height": 2, **size, "tilesets": [land], "layers": layers}
        return self.read("map.tmj", whole | settings)


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)
