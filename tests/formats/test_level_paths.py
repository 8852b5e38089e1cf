import pytest

from ecs_tiles import DataError
from ecs_tiles.formats.level_paths import find_level, split_level


@pytest.mark.parametrize(
    ("written", "file", "level"),
    [
        ("a.world#cave.tmx", "a.world", "cave.tmx"),
        ("A.World#maps\\cave.tmx", "a.world", "maps.cave.tmx"),
        ("a.world#room#2.tmx", "a.world", "room#2.tmx"),
        ("a.world#", "a.world", ""),
        ("room#2.tmx", "room#2.tmx", ""),
        ("ROOM#2.tmx", "room#2.tmx", ""),
        ("#1.tmx", "#1.tmx", ""),
        ("a.world#old.tmx", "a.world#old.tmx", ""),
        ("C#/b#2.ldtk#Cave", "C#/b#2.ldtk", "Cave"),
    ],
)
def test_a_real_name_may_have_a_hash(tmp_path, written, file, level):
    (tmp_path / "C#").mkdir()
    for name in "a.world", "room#2.tmx", "#1.tmx", "a.world#old.tmx", "C#/b#2.ldtk":
        (tmp_path / name).touch()
    assert split_level(find_level(written, tmp_path, "scene")) == (tmp_path / file, level)


def test_a_missing_file_is_named_without_its_level(tmp_path):
    with pytest.raises(DataError, match=r'there is no "a\.ldtk" in'):
        find_level("a.ldtk#Cave", tmp_path, "scene")
