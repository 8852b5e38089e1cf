import ntpath
import os
from pathlib import Path

import pytest

from ecs_tiles import DataError, TileMap, World
from ecs_tiles.formats.files import find, joined
from ecs_tiles.tools.declarations import as_data


@pytest.fixture
def link(tmp_path):
    """`game/maps`, which leads to `shared/maps`."""
    (tmp_path / "shared" / "maps").mkdir(parents=True)
    (tmp_path / "game").mkdir()
    (tmp_path / "game" / "maps").symlink_to("../shared/maps")
    return tmp_path / "game" / "maps"


@pytest.mark.parametrize("homes", [["game"], ["shared"], ["game", "shared"]])
def test_above_a_link_is_where_it_lies_or_else_where_it_leads(tmp_path, link, homes):
    for home in homes:
        (tmp_path / home / "tiles.png").touch()
    expected = tmp_path / homes[0] / "tiles.png"
    assert find("..\\Tiles.png", link, "map") == joined("../tiles.png", link) == expected


def test_a_file_that_is_in_neither_place_is_missed_beside_the_link(link):
    with pytest.raises(DataError, match=r'there is no "tiles\.png" in .*game\.'):
        find("../tiles.png", link, "map")


def test_a_folder_of_unit_files_may_hold_links_even_in_a_circle(tmp_path, link):
    (link / "orc.toml").write_text("[orc]")
    (link / "back").symlink_to(link.parent)
    world = World(TileMap.blank(2, 2))
    world.load_units(tmp_path / "game")
    assert world.spawn("orc") == world.find("orc")


def test_a_path_on_another_drive_is_shown_in_full(tmp_path, monkeypatch):
    assert as_data(tmp_path / "art" / "a.png", tmp_path) == "art/a.png"
    monkeypatch.setattr(os.path, "relpath", lambda *_: ntpath.relpath("D:/art", "C:/game"))
    assert as_data(tmp_path / "a.png", Path("game")) == (tmp_path / "a.png").as_posix()
