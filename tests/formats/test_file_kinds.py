import pytest
from ldtk_files import level, painted, tile, write_project

from ecs_tiles import DataError, TileMap, World, load_scene

BINARY = b"\x80\x00\x00\x00\xe0\xa5\x01\x00" * 8


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("a.aseprite", BINARY, "is Aseprite's own file.* Export"),
        ("a.PNG", BINARY, "is a picture"),
        (
            "a.tiled-project",
            b'{"folders": ["."]}',
            "is a Tiled project's settings.* maps or worlds",
        ),
        ("a.tsx", b"<tileset/>", "is a Tiled tileset"),
        ("a.ldtkl", b'{"identifier": "A"}', "is one level of an LDtk project.*ldtk#LEVEL"),
        ("a.json", b'{"ogmoVersion": "3.4.0"}', "is an Ogmo Editor file"),
        ("a.json", b'{"frames": [{"spriteSourceSize": {}}]}', "is a sprite sheet's data"),
    ],
)
def test_as_a_scene_a_map_or_unit_types(tmp_path, name, contents, message):
    (tmp_path / name).write_bytes(contents)
    (tmp_path / "scene.toml").write_text(f'map = "{name}"')
    for scene in name, "scene.toml":
        with pytest.raises(DataError, match=f"{name}: {message}"):
            load_scene(scene)
    with pytest.raises(DataError, match=f"{name}: {message}"):
        World(TileMap.blank(1, 1)).load_units(name)


def test_as_a_sheet_or_a_tileset(tmp_path):
    (tmp_path / "a.aseprite").write_bytes(BINARY)
    (tmp_path / "units.toml").write_text('hero.sprite.sheet = "a.aseprite"')
    ground = painted("Ground", tile(0, 0, 0))
    write_project(tmp_path / "w.ldtk", level("A", ground), tileset={"relPath": "a.aseprite"})
    message = r"a\.aseprite: is Aseprite's own file, which cannot be read as a picture\. Export"
    with pytest.raises(DataError, match=message):
        World(TileMap.blank(1, 1)).load_units("units.toml")
    with pytest.raises(DataError, match=f'tileset "Land": .*{message}'):
        load_scene("w.ldtk")


def test_a_file_that_can_be_read_may_have_any_suffix(tmp_path):
    (tmp_path / "scene.yaml").write_text('map.rows = "..."')
    assert load_scene("scene.yaml").map.width == 3
