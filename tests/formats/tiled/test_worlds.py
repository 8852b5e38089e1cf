import pytest

from ecs_tiles import DataError
from ecs_tiles.formats.levels import Box
from ecs_tiles.formats.tiled.worlds import TiledWorld
from ecs_tiles.render.pictures import measure

MAP = '<map width="3" height="2" tilewidth="16" tileheight="16"/>'


def world(folder, files, **contents):
    for name in files:
        folder.write(name, MAP)
    return TiledWorld(folder.write("all.world", {"type": "world", **contents}), measure)


def test_listed_maps_have_their_real_size_whatever_the_world_says(folder):
    listed = [
        {"fileName": "a.tmx", "x": 0, "y": 0},
        {"fileName": "in\\a.tmx", "x": -48, "y": 16, "width": 16, "height": 16},
        {"fileName": "lost.tmx", "x": 0, "y": 32, "width": 16, "height": 16},
    ]
    levels = world(folder, ["a.tmx", "in/a.tmx"], maps=listed)
    assert levels.names == ["a.tmx", "in.a.tmx", "lost.tmx"]
    assert list(map(levels.named, ["A", "in/a.tmx"])) == ["a.tmx", "in.a.tmx"]
    assert levels.box("in.a.tmx") == Box(-48, 16, 48, 32)
    assert [levels.beside("a.tmx", -0.5, y) for y in (8, 24)] == [None, "in.a.tmx"]
    with pytest.raises(DataError, match=r'all\.world: maps: there is no "lost\.tmx"'):
        levels.beside("a.tmx", 8, 32.5)


def test_an_infinite_map_lies_where_its_chunks_are(folder):
    chunk = '<chunk x="-2" y="1" width="2" height="1">0,0</chunk>'
    layer = f'<layer name="a"><data encoding="csv">{chunk}</data></layer>'
    folder.write("a.tmx", MAP.replace("/>", f' infinite="1">{layer}</map>'))
    levels = world(folder, [], maps=[{"fileName": "a.tmx", "x": 100, "y": 0}])
    assert levels.box("a.tmx") == Box(68, 16, 32, 16)


@pytest.mark.parametrize(
    "regexp", [r"p(-?\d+)-n0*(\d+)\.tmx", r"(?i)^(?:MAP|room)_p(?<x>[-0-9]+)-n(?<y>[0-9]{1,3})"]
)
def test_a_pattern_places_the_maps_beside_the_world(folder, regexp):
    names = ["map_p-1-n002.tmx", "map_p0-n2.tmx", "map_p0-n2.tmx.bak", "in/map_p1-n1.tmx", "b.tmx"]
    pattern = {"regexp": regexp, "multiplierX": 48, "multiplierY": -32, "offsetX": 5}
    levels = world(folder, names, patterns=[pattern], maps=[{"fileName": "b.tmx"}])
    corners = {name: levels.box(name)[:2] for name in levels.names}
    assert corners == {"b.tmx": (0, 0), names[0]: (-43, -64), names[1]: (5, -64)}


@pytest.mark.parametrize(
    ("regexp", "message"),
    [
        (r"(a+)+(b)", "could take too long"),
        (r"(?:a|a)*(b)(c)", "could take too long"),
        (r"(?:a|a){60}(b)(c)", "could take too long"),
        ("a*" * 20 + "(b)(c)", "could take too long"),
        ("a?" * 60 + "a" * 60 + "(b)(c)", "could take too long"),
        ("(?x)(a+) +(b)", "could take too long"),
        (r"(\d+)\.tmx", "must capture two numbers"),
        (r"(\d+", "cannot be read"),
        (r"([[:digit:]]+)_(\d)", "cannot be read"),
        (r"(\d)_(\d)", "no map beside it fits a pattern"),
    ],
)
def test_faulty_patterns_are_refused(folder, regexp, message):
    with pytest.raises(DataError, match=rf"all\.world: .*{message}"):
        world(folder, ["a" * 60 + ".tmx"], patterns=[{"regexp": regexp}])
