import base64
import json
import random
import re
import tracemalloc
import zlib

import pytest
import zstandard

from ecs_tiles.errors import DataError
from ecs_tiles.tilemap.map import TileMap


def layer(data, attributes='encoding="csv"'):
    return f'<layer name="Ground"><data {attributes}>{data}</data></layer>'


def packed(content, compression):
    text = base64.b64encode(content).decode()
    return layer(text, f'encoding="base64" compression="{compression}"')


def chunk(x):
    return f'<chunk x="{x}" y="0" width="1" height="1">1</chunk>'


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (layer("1,2,3,4,5,9"), "no tileset has gid 9"),
        (layer("1,2,3"), "cut off after 3 of its 3x2 tiles"),
        (layer(" "), "cut off after 0"),
        (layer("1,2,3,4,5,6,7"), "runs past"),
        (layer("1,2,x,4,5,6"), "whole numbers"),
        (layer("1,2,-1,4,5,6"), "whole numbers"),
        (layer("1,2,4294967297,4,5,6"), "whole numbers"),
        (layer("A", 'encoding="base64"'), "base64"),
        (layer("", 'encoding="base64" compression="lzma"'), "lzma"),
        (packed(zlib.compress(bytes(24))[:4], "zlib"), "cut off"),
        (packed(b"nonsense", "zstd"), "damaged"),
        ('<objectgroup name="Ground"><object id="4" gid="9"/></objectgroup>', "object 4: no tile"),
        ('<objectgroup name="Ground"><object x="nan"/></objectgroup>', "x: expected"),
        ('<objectgroup name="Ground"><object template="gone.tx"/></objectgroup>', "gone.tx"),
        ('<objectgroup name="Ground"><object gid="1" width="1e6"/></objectgroup>', "limits"),
        ('<imagelayer name="Ground" offsetx="1e30"/>', "offsetx"),
        ('<imagelayer name="Ground" tintcolor="#red"/>', "not a colour"),
        ('<imagelayer name="Ground"><image source="lnd.png"/></imagelayer>', 'mean "land.png"'),
        ('<imagelayer name="Ground"><image source="map.tmx"/></imagelayer>', "as a picture"),
    ],
)
def test_a_fault_names_the_file_and_the_layer(folder, body, cause):
    with pytest.raises(DataError, match=f'map.tmx: layer "Ground": .*{cause}'):
        folder.tmx(body)


def test_every_missing_tileset_and_picture_is_named(folder):
    with pytest.raises(DataError, match=r'map.tmx: tileset: .*gone.tsx.*\n.*"b": image: .*no.png'):
        folder.tmx(
            tilesets='<tileset firstgid="1" source="gone.tsx"/>'
            '<tileset firstgid="9" name="b"><image source="no.png"/></tileset>'
        )


@pytest.mark.parametrize("orientation", ["isometric", "staggered", "hexagonal", "oblique"])
def test_other_orientations_are_named(folder, orientation):
    with pytest.raises(DataError, match=f"the map is {orientation}"):
        folder.tmx(orientation=orientation)


def test_a_tileset_is_not_a_map(folder):
    with pytest.raises(DataError, match="holds a tileset, not a Tiled map"):
        folder.read("a.json", {"type": "tileset"})


ZSTD_ZEROS, ZLIB_ZEROS = zstandard.compress(bytes(2**24)), zlib.compress(bytes(2**24), 1)
LAUGHS = '<!DOCTYPE map [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><map>&b;</map>'
BOMBS = {
    "huge": (lambda f: f.tmx(layer("1"), width=10**6, height=10**6), "1,000,000 by"),
    "far chunks": (lambda f: f.tmx(layer(chunk(0) + chunk(10**9)), infinite=1), "spans|origin"),
    "cells": (lambda f: f.tmx(layer("1") * 2, width=16384, height=16384), "more cells"),
    "zlib": (lambda f: f.tmx(packed(ZLIB_ZEROS, "zlib")), "runs past"),
    "zstd": (lambda f: f.tmx(packed(ZSTD_ZEROS, "zstd")), "runs past"),
    "entities": (lambda f: f.read("a.tmx", LAUGHS), "entities"),
    "entities in UTF-16": (lambda f: f.read("a.tmx", LAUGHS.encode("utf-16")), "entities"),
    "layers": (lambda f: f.tmx("<imagelayer/>" * 1025), "more layers"),
    "groups": (lambda f: f.tmx("<group>" * 40 + "</group>" * 40), "nest deeper"),
    "deep XML": (lambda f: f.tmx("<a>" * 5000 + "</a>" * 5000), "nested deeper"),
    "deep JSON": (lambda f: f.read("a.tmj", "[" * 100_000), "nested deeper"),
    "deep class": (lambda f: f.tmj(properties=json.loads('{"a":' * 50 + "1" + "}" * 50)), "deeper"),
}


@pytest.mark.parametrize("name", BOMBS)
def test_past_the_limits_is_refused_in_little_memory(folder, name):
    read, cause = BOMBS[name]
    tracemalloc.start()
    try:
        with pytest.raises(DataError, match=cause):
            read(folder)
        assert tracemalloc.get_traced_memory()[1] < 2**23
    finally:
        tracemalloc.stop()


def test_a_template_that_includes_itself(folder):
    folder.write("a.tx", '<template><object template="a.tx"/></template>')
    with pytest.raises(DataError, match=r"a\.tx: the template includes itself"):
        folder.tmx('<objectgroup><object template="a.tx"/></objectgroup>')


RICH_XML = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE map SYSTEM "map.dtd">
<map orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16" infinite="0">
 <tileset firstgid="1" name="land" tilewidth="16" tileheight="16" margin="0" spacing="0">
  <tileoffset x="1" y="2"/>
  <image source="land.png" trans="ff00ff"/>
  <tile id="0">
   <properties><property name="solid" type="string" value="water"/></properties>
   <objectgroup><object x="1" y="2" width="5" height="5" rotation="10"/></objectgroup>
   <animation><frame tileid="1" duration="100"/></animation>
  </tile>
 </tileset>
 <group name="Château" offsetx="1" opacity="0.5" tintcolor="#ffffff" parallaxx="1">
  <properties><property name="solid" type="bool" value="true"/></properties>
  <layer x="0" y="0" width="3" height="2"><data encoding="csv">1,2,0,
0,2147483649,8</data></layer>
  <objectgroup offsety="2">
   <object id="1" gid="1" x="3" y="20" width="16" height="16" rotation="45"/>
   <object id="2" x="3" y="4"><polygon points="0,0 20,3 5,25"/></object>
   <object id="3" x="3" y="4" width="9" height="30"><capsule/></object>
  </objectgroup>
  <imagelayer repeatx="1"><image source="land.png"/></imagelayer>
 </group>
</map>"""

LINE = [{"x": 0, "y": 0}, {"x": 20, "y": 9}]
RICH_JSON = json.dumps(
    {
        "width": 3,
        "height": 2,
        "tilewidth": 16,
        "tileheight": 16,
        "infinite": True,
        "properties": [{"name": "a", "type": "list", "value": [{"type": "file", "value": "b"}]}],
        "tilesets": [
            {
                "firstgid": 1,
                "tilerendersize": "grid",
                "tileproperties": {"0": {"solid": True}},
                "tiles": {
                    "0": {"image": "land.png", "x": 1, "width": 9},
                    "1": {"image": "land.png", "objectgroup": {"objects": [{"polyline": LINE}]}},
                },
            }
        ],
        "layers": [
            {
                "type": "tilelayer",
                "chunks": [{"x": -1, "y": 0, "width": 2, "height": 1, "data": [1, 2]}],
            },
            {"type": "objectgroup", "objects": [{"gid": 2, "x": 1}, {"text": {"text": "a"}}]},
        ],
    }
)
ODD = ["", "0", "-1", "1", "0.5", "1e9", "-1e9", "1e-320", "1e999", "nan", "4294967295", "16384"]
ODD += ["x", "true", "null", "[]", "{}", "[{}]", "class", "list", "file", "color", "..", "\\u0000"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
        lambda text: text.replace("UTF-8", "windows-1252").encode("cp1252"),
        lambda text: text.replace("land.png", " .\\Land.PNG "),
        lambda text: text.replace('"16"', '"16.0"'),
    ],
)
def test_files_as_people_save_them(folder, save):
    data = folder.read("MAP.TMX", save(RICH_XML))
    assert data.layers[0].groups == ("Château",)
    assert data.layers[0].tiles.tolist() == [[1, 2, 0], [0, 2147483649, 8]]
    assert folder.read("map.json", RICH_JSON.encode("utf-8-sig")).origin == (-1, 0)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "text"), [("a.tmx", RICH_XML), ("a.tmj", RICH_JSON)], ids=["xml", "json"]
)
def test_a_mutated_map_loads_or_raises_data_error(folder, name, text):
    rng = random.Random(1)
    spans = [match.span() for match in re.finditer(r'[\w.#-]+|(?<=: )"[^"]*"|\[[^][]*]', text)]
    outcomes = set()
    for _ in range(300):
        mutant = text
        for start, end in sorted(rng.sample(spans, rng.randint(1, 2)), reverse=True):
            mutant = mutant[:start] + rng.choice(ODD) + mutant[end:]
        try:
            tiles = TileMap(folder.read(name, mutant))
            for item in tiles.objects:
                assert all(0 <= col < tiles.width for col, _ in tiles.cells(item))
            outcomes.add("loaded")
        except DataError as error:
            assert name in str(error)
            outcomes.add("refused")
    assert outcomes == {"loaded", "refused"}
