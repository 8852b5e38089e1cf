"""Reading a 1024x1024 map of three layers, beside pytmx."""

import base64
import tempfile
import zlib
from functools import partial
from pathlib import Path

import numpy as np
import pygame
import pytmx

from ecs_tiles.formats.tiled import read_map
from ecs_tiles.render.pictures import measure
from ecs_tiles.tilemap.map import TileMap

PEER = "pytmx"
SIDE = 1024
FILLED = {"Ground": 1.0, "Details": 0.2, "Walls": 0.1}
TARGET = 15


def data_element(gids, encoding):
    if encoding == "csv":
        rows = ",\n".join(",".join(map(str, row)) for row in gids.tolist())
        return f'<data encoding="csv">\n{rows}\n</data>'
    packed = base64.b64encode(zlib.compress(gids.astype("<u4").tobytes())).decode()
    return f'<data encoding="base64" compression="zlib">{packed}</data>'


def write_map(folder, encoding):
    rng = np.random.default_rng(1)
    pygame.image.save(pygame.Surface((256, 256)), folder / "tiles.png")
    size = f'width="{SIDE}" height="{SIDE}"'
    layers = ""
    for name, share in FILLED.items():
        gids = rng.integers(1, 65, (SIDE, SIDE)) * (rng.random((SIDE, SIDE)) < share)
        layers += f'<layer name="{name}" {size}>{data_element(gids, encoding)}</layer>'
    (folder / f"{encoding}.tmx").write_text(
        f'<map orientation="orthogonal" {size} tilewidth="32" tileheight="32">'
        '<tileset firstgid="1" name="tiles" tilewidth="32" tileheight="32" tilecount="64" '
        f'columns="8"><image source="tiles.png" width="256" height="256"/></tileset>{layers}</map>'
    )


def cases():
    """For each workload: its name, our way, the peer's way, and how many times faster we aim."""
    folder = tempfile.TemporaryDirectory()  # It lasts as long as the functions below do.

    def ours(encoding):
        return TileMap(read_map(Path(folder.name, f"{encoding}.tmx"), measure), solid=["Walls"])

    def peer(encoding):
        return pytmx.TiledMap(str(Path(folder.name, f"{encoding}.tmx")))

    found = []
    for encoding in ("csv", "zlib"):
        write_map(Path(folder.name), encoding)
        filled = [np.count_nonzero(layer.data) for layer in peer(encoding).layers]
        assert [np.count_nonzero(layer.tiles) for layer in ours(encoding).layers] == filled
        name = f"read a {SIDE}x{SIDE} map ({encoding})"
        found.append((name, partial(ours, encoding), partial(peer, encoding), TARGET))
    return found
