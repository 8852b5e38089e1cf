import json
import os

import pytest
from ldtk_files import auto, entities, entity, int_grid, level, painted, tile, write_project

from ecs_tiles import DataError, load_scene
from ecs_tiles.formats import typed_json
from ecs_tiles.formats.ldtk import LdtkLevels
from ecs_tiles.render.pictures import measure


def test_levels_in_files_of_their_own(tmp_path):
    cave = level("Cave", int_grid("Walls", "1" * 12))
    stub = cave | {"layerInstances": None, "externalRelPath": "World\\Cave.ldtkl"}
    path = write_project(tmp_path / "world.ldtk", level("Hall"), stub)
    with pytest.raises(DataError, match=r'world\.ldtk#Cave: its level file: there is no "World"'):
        load_scene(f"{path}#Cave")
    assert load_scene(f"{path}#Hall").map.pixel_size == (32, 32)  # Its default cell is 16.
    (tmp_path / "world").mkdir()
    (tmp_path / "world" / "cave.ldtkl").write_text(
        json.dumps(cave, indent=1), "utf-8-sig", newline="\r\n"
    )
    assert load_scene(f"{path}#cave").map.tile_properties(3, 2)["value"] == 1


def test_several_worlds_may_have_levels_of_one_name_and_do_not_touch(tmp_path):
    worlds = [
        {
            "identifier": "Day",
            "worldLayout": "Free",
            "levels": [level("A"), level("B", at=(32, 0))],
        },
        {"identifier": "Night", "worldLayout": "Free", "levels": [level("A", at=(0, 24), iid="x")]},
    ]
    levels = LdtkLevels(
        write_project(tmp_path / "w.ldtk", worlds=worlds, worldLayout=None), measure
    )
    assert levels.names == ["A", "B", "Night.A"]
    assert list(map(levels.named, ["day/a", "Night/A", "x"])) == ["A", "Night.A", "Night.A"]
    assert (levels.beside("A", 32.5, 4), levels.beside("A", 4, 24.5)) == ("B", None)


@pytest.mark.parametrize(
    ("layout", "depth", "found"),
    [("GridVania", 0, "B"), ("Free", 1, None), ("LinearHorizontal", 0, None)],
)
def test_levels_adjoin_at_one_depth_of_a_layout_with_places(tmp_path, layout, depth, found):
    both = level("A"), level("B", at=(32, 0), worldDepth=depth)
    levels = LdtkLevels(write_project(tmp_path / "w.ldtk", *both, worldLayout=layout), measure)
    assert levels.beside("A", 32.5, 4) == found


def test_a_project_may_be_saved_as_json(tmp_path):
    path = write_project(tmp_path / "world.json", level("A"), level("B", size=(64, 16)))
    assert load_scene(f"{path}#B").map.pixel_size == (64, 16)


def test_a_project_is_read_once_until_it_changes(tmp_path, monkeypatch):
    path, reads, real = tmp_path / "world.ldtk", [], typed_json.read_text
    monkeypatch.setattr(typed_json, "read_text", lambda file: reads.append(file) or real(file))
    for width in 16, 64:
        write_project(path, level("A", size=(width, 16)), level("B"), level("C"))
        assert [load_scene(f"{path}#{n}").map.pixel_size[0] for n in "ABC"] == [width, 32, 32]
    assert reads == [path, path]


def test_two_maps_of_one_level_share_nothing(tmp_path):
    things = entities(entity("Chest", 0, 0, loot=("Array<Int>", [1])))
    path = write_project(tmp_path / "w.ldtk", level("A", int_grid("Walls", "1" * 12), things))
    os.utime(path, (1, 1))
    first = load_scene(path).map
    first.objects[0].properties["loot"].clear()
    first.set_tile("Walls", 0, 0, 0)
    second = load_scene(path).map
    assert second.objects[0].properties == {"loot": [1]}
    assert second.tile_properties(0, 0)["value"] == 1


@pytest.mark.parametrize(
    ("own", "more", "message"),
    [
        (
            level("A", painted("G", tile(0, 0, 0))),
            {"tileset": {"relPath": "lost.png"}},
            'tileset "Land": there is no "lost.png"',
        ),
        (
            level("A", painted("G", tile(0, 0, 0))),
            {"tileset": {"uid": 2}},
            'layer "G": has tiles, but a tileset, uid 1,',
        ),
        (level("A", bgRelPath="sky.png"), {}, 'background: there is no "sky.png"'),
        (level("A", int_grid("W", "111")), {}, 'layer "W": has 3 values for its 4x3 cells'),
        (level("A", painted("G", {"px": [0]})), {}, r'layer "G": tiles: \[0\].px: expected'),
        (
            level("A", entities(entity("Hen", 8, 0, n=("Int", "x")))),
            {},
            'Hen at 8, 0 px: field "n"',
        ),
        (level("A") | {"pxWid": None}, {}, r"levels\[0\].pxWid: expected int"),
        (level("A") | {"pxWid": None}, {"jsonVersion": "0.5.2"}, "is from LDtk 0.5.2. Save it"),
        (level("A", layerInstances=None), {}, "neither layerInstances nor a level file"),
        (level("A", size=(0, 8)), {}, "spans 0 by 1 tiles"),
        (level("A", painted("G"), size=(8 * 16_385, 8)), {}, "limit is 1 to 16,384 a side"),
        (
            level("A", painted("G"), painted("H"), size=(2**17, 2**17)),
            {},
            "more cells than the limit",
        ),
        (level("A", *(entities() for _ in range(1025))), {}, "more layers than the limit"),
        (level("A", auto("G", *[tile(0, 0, 0)] * 1025)), {}, "more layers than the limit"),
        (level("A", auto("G", *[tile(0, 0, 0)] * 300), size=(8192, 8192)), {}, "more cells than"),
        (
            level("A", painted("G"), size=(9000, 9000), bgRelPath="land.png", bgPos="Repeat"),
            {},
            "past the limits for a picture",
        ),
    ],
)
def test_faults_are_named(read, own, more, message):
    with pytest.raises(DataError, match=message) as caught:
        read(own, **more)
    assert "world.ldtk" in str(caught.value)


def test_a_tileset_that_no_tile_uses_may_be_missing(read):
    assert read(level("A", painted("G")), tileset={"relPath": "lost.png"}).tilesets == []


def test_a_missing_level_and_cut_off_json_are_named(tmp_path):
    path = write_project(tmp_path / "world.ldtk", level("Cave"))
    with pytest.raises(
        DataError, match=r'world\.ldtk: there is no level "Cove". Did you mean "Cave"'
    ):
        load_scene(f"{path}#Cove")
    text = path.read_text()
    for length in range(0, len(text), 37):
        path.write_text(text[:length])
        with pytest.raises(DataError, match=r"world\.ldtk: the JSON is cut off"):
            load_scene(path)
