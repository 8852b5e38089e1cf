"""`land.png` has 4x2 tiles, but its tileset was saved when it had another size."""

import pygame
import pytest

from ecs_tiles import load_scene
from ecs_tiles.formats.map_data import FLIP_X


def saved(folder, columns, gids, rows=2, others=()):
    size = {"tilewidth": 16, "tileheight": 16, "image": "land.png"}
    then = {"columns": columns, "imagewidth": 16 * columns, "imageheight": 16 * rows}
    wall = {"id": columns, "properties": [{"name": "solid", "type": "bool", "value": True}]}
    tilesets = [{"firstgid": 1, "name": "land", "tiles": [wall], **size, **then}]
    tilesets += [{"firstgid": first, **size} for first in others]
    return folder.tmj({"type": "tilelayer", "data": gids}, tilesets=tilesets)


def drawn(folder):
    """The column and row in the picture that each cell shows, and the map's solid cells."""
    picture = pygame.Surface((64, 32))
    for index in range(8):
        picture.fill((index % 4, index // 4, 200), (index % 4 * 16, index // 4 * 16, 16, 16))
    pygame.image.save(picture, folder.path / "land.png")
    with pytest.warns(UserWarning, match="its picture has 4 columns"):
        world = load_scene(folder.path / "map.tmj", view=(48, 32))
    world.draw(screen := pygame.Surface((48, 32)))
    colors = [screen.get_at((x, y)) for y in (8, 24) for x in (8, 24, 40)]
    return [(c.r, c.g) if c.b == 200 else None for c in colors], world.map.solid.ravel().tolist()


def test_tiles_keep_their_places_and_properties_in_a_wider_picture(folder):
    saved(folder, 3, [1, 3, 4, 6 | FLIP_X, 7, 14], others=[7])
    places, solid = drawn(folder)
    assert places == [(0, 0), (2, 0), (0, 1), (2, 1), (0, 0), (3, 1)]
    assert solid == [False, False, True, False, False, False]


def test_in_a_narrower_picture_the_tiles_that_were_cut_off_are_gone(folder):
    data = saved(folder, 5, [1, 5, 6, 9, 10 | FLIP_X, 4])
    assert "2 cells whose tiles were cut off" in data.warnings[0]
    assert drawn(folder)[0] == [(0, 0), None, (0, 1), (3, 1), None, (3, 0)]


def test_a_picture_may_gain_a_row_as_well(folder):
    assert saved(folder, 3, [1, 2, 3] * 2, rows=1).tilesets[0].columns == 3


def test_xml_states_the_old_width_on_the_image(folder):
    tileset = """<tileset firstgid="1" tilewidth="16" tileheight="16">
        <image source="land.png" width="48" height="32"/></tileset>"""
    assert folder.tmx(tilesets=tileset).tilesets[0].columns == 3


@pytest.mark.parametrize(("last", "others"), [(8, []), (1, [9])])
def test_a_map_that_was_saved_with_the_new_picture_goes_by_that(folder, last, others):
    saved(folder, 3, [4, 5, 1, 1, 1, last], others=others)
    assert drawn(folder)[0][:2] == [(3, 0), (0, 1)]


def test_a_picture_of_quite_another_size_is_a_new_one(folder):
    data = saved(folder, 1, [1] * 6, rows=1)
    assert data.tilesets[0].columns == 4
    assert "numbered by the new picture" in data.warnings[0]


def test_a_picture_that_has_only_gained_a_row_needs_no_word(folder):
    assert saved(folder, 4, [8] * 6, rows=1).warnings == []
