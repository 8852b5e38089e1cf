import io

import numpy as np
import pygame
import pytest

from ecs_tiles.errors import DataError
from ecs_tiles.formats.map_data import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    Depth,
    MapData,
    MapObject,
    ObjectLayer,
    Picture,
    Tile,
    TileLayer,
    Tileset,
)
from ecs_tiles.render.atlas import Atlas
from ecs_tiles.render.map_painter import MapPainter

T = 4

# ABC  A tree with a wide crown (A to E), a house (roof F, wall G, doorstep H),
# DEI  two bushes (J, K), and two thin trees (L and M, N and O).
SHEET = """
    ............####.##..##.
    .##########.#########.##
    ###################.####
    ################....####
    ....####....####.##..#..
    .....##.....########.#..
    .....##.....########.#..
    .....##.....####.....#..
    ............####.....##.
    ............####....####
    ............####....####
    ............####....####
    .....................#..
    .....................#..
    .....................#..
    .....................#..
"""
LETTERS = "ABCFJL" + "DEIGKM" + "???H?N" + "?????O"


def tileset(**stands):
    shown = np.array([[char == "#" for char in row] for row in SHEET.split()])
    pixels, file = np.repeat(shown[..., None], 4, 2).astype(np.uint8) * 255, io.BytesIO()
    pygame.image.save(pygame.image.frombytes(pixels.tobytes(), (24, 16), "RGBA"), file, "a.png")
    tiles = {LETTERS.index(key): Tile(properties={"Stands": rows}) for key, rows in stands.items()}
    picture = Picture(file.getvalue(), (24, 16))
    return Tileset(tile_size=(T, T), picture=picture, columns=6, count=24, tiles=tiles)


def layer(rows, flips=0):
    gids = np.array([[LETTERS.find(char) + 1 for char in row] for row in rows.split()], np.uint32)
    return TileLayer(name="Trees", tiles=gids | (gids > 0) * np.uint32(flips), depth=Depth.SORTED)


def painter_of(*layers, **stands):
    data = MapData(width=40, height=40, tile_size=(T, T), tilesets=[tileset(**stands)])
    data.layers = list(layers)
    return MapPainter(data, Atlas())


def scenery(painter, left, top, width, height):
    found = []
    painter.paint(np.zeros((height, width), np.uint32), left, top, 0, found.append)
    return found[0]


def bases(*layers, **stands):
    """The row that each cell's topmost tile stands on."""
    found = np.full(layers[0].tiles.shape, ".")
    for command in scenery(painter_of(*layers, **stands), 0, 0, 40 * T, 40 * T):
        found[command["top"] // T, command["left"] // T] = f"{command['y'] / T:g}"
    return " ".join(map("".join, found))


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        pytest.param("B E B E", "1 1 3 3", id="two trees in a column"),
        pytest.param("ABC .E.", "111 .1.", id="a crown that overhangs"),
        pytest.param("F G G G H", "4 4 4 4 4", id="a house with repeated walls"),
        pytest.param("G G G", "0 1 2", id="a field of one tile"),
        pytest.param("J K", "0 1", id="bushes that are neighbours in the tileset"),
        pytest.param("L M N O", "1 1 3 3", id="trees that touch in the tileset"),
        pytest.param("B . E", "0 . 2", id="a gap"),
    ],
)
def test_a_thing_stands_on_its_lowest_row(rows, expected):
    assert bases(layer(rows)) == expected


def test_flipped_things_hold_together():
    assert bases(layer("CBA .E.", FLIP_X)) == "111 .1."
    assert bases(layer("E B", FLIP_Y)) == "1 1"
    assert bases(layer("A B C", FLIP_DIAGONAL)) == "2 2 2"


def test_a_later_layer_never_slips_behind_an_earlier_one():
    assert bases(layer("F G H"), layer(". J .")) == "2 2 2"


@pytest.mark.parametrize("two", [2, 2.0, " 2"])
def test_the_stands_property_overrides_the_rule(two):
    assert bases(layer("J . ."), J=two) == "2 . ."
    assert bases(layer("F G H"), G=0) == "1 1 2"


@pytest.mark.parametrize("value", [1.5, "tall", True, 10**400, float("nan"), [1]])
def test_stands_must_be_a_whole_number(value):
    with pytest.raises(DataError, match='layer "Trees": stands: must be a whole number'):
        bases(layer("J"), J=value)


def test_a_base_outside_the_view_counts():
    house = layer("F " + "G " * 12 + "H")
    assert scenery(painter_of(house), 0, 0, T, T)["y"].tolist() == [13 * T]
    assert scenery(painter_of(layer("ABC .E.")), 0, 0, T, T)["y"].tolist() == [T]


def test_a_layers_offset_moves_its_bases():
    tree = layer("B E")
    tree.offset = (0, 3)
    assert scenery(painter_of(tree), -9, -9, 99, 99)["y"].tolist() == [T + 3] * 2


@pytest.mark.parametrize(
    ("settings", "row"),
    [({}, 4), ({"height": 3 * T}, 4), ({"rotation": 90}, 5), ({"properties": {"stands": 2}}, 6)],
)
def test_a_tile_object_stands_like_the_cell_with_the_same_bottom_edge(settings, row):
    thing = MapObject(shape="tile", gid=LETTERS.index("G") + 1, y=5 * T, **settings)
    painter = painter_of(ObjectLayer(objects=[thing], depth=Depth.SORTED))
    assert scenery(painter, 0, 2, 99, 99)["y"].tolist() == [row * T]
