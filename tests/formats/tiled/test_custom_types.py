import json

import pytest

from ecs_tiles import DataError, load_scene
from ecs_tiles.formats.map_data import ObjectId
from ecs_tiles.tools.reloader import Reloader

EVERYTHING = ["property", "map", "layer", "object", "tile", "tileset"]
LAYER = '<layer name="Ground"><data encoding="csv">1,2,3,1,1,1</data></layer>'


def custom(name, *members, uses=EVERYTHING):
    listed = [
        dict(zip(["name", "type", "value", "propertyType"], m, strict=False)) for m in members
    ]
    return {"type": "class", "name": name, "useAs": uses, "members": listed}


def project(folder, *types, name="game.tiled-project", **rest):
    return folder.write(name, {"folders": ["."], "propertyTypes": types, **rest})


def own(**values):
    listed = (f'<property name="{key}" value="{value}"/>' for key, value in values.items())
    return f"<properties>{''.join(listed)}</properties>"


def test_everything_that_has_a_class_gets_its_defaults(folder):
    project(folder, custom("Thing", ("a", "int", 1), ("b", "string", "class")))
    data = folder.tmx(
        f"""{own(b="own")}<group class="Thing"><objectgroup>
            <object type="Thing"/><object class="Thing">{own(B="own")}</object><object/>
            </objectgroup></group>""",
        tilesets="""<tileset firstgid="1" class="Thing" tilewidth="16" tileheight="16">
            <image source="land.png"/>
            <tile id="0" type="Thing"><objectgroup><object type="Thing"/></objectgroup></tile>
            </tileset>""",
        **{"class": "Thing"},
    )
    plain, changed, classless = data.layers[0].objects
    for owner in data.layers[0], plain, data.tilesets[0], data.tile(1), data.tile(1).shapes[0]:
        assert owner.properties == {"a": 1, "b": "class"}
    assert (data.properties, changed.properties) == ({"a": 1, "b": "own"}, {"a": 1, "B": "own"})
    assert classless.properties == {}


def test_a_class_counts_only_for_its_own_uses(folder):
    project(
        folder,
        custom("Rock", ("of", "string", "layer"), uses=["layer"]),
        custom("Rock", ("of", "string", "tile"), uses=["tile"]),
    )
    (layer,) = folder.tmx(
        '<objectgroup class="Rock"><object type="Rock"/><object gid="1"/></objectgroup>',
        tiles='<tile id="0" type="Rock"/>',
    ).layers
    found = [owner.properties.get("of") for owner in (layer, *layer.objects)]
    assert found == ["layer", None, "tile"]


def test_a_class_is_found_in_any_letter_case_and_spelling_of_accents(folder):
    project(folder, custom("Ro\u0308ck", ("n", "int", 1)), custom("RÖCK", ("n", "int", 2)))
    data = folder.tmx(tiles='<tile id="0" type="RÖCK"/><tile id="1" type="Röck"/>')
    assert data.tile(1).properties == {"n": 2}
    assert data.tile(2).properties != {}


def test_an_object_wins_over_its_template_then_its_tile_then_its_class(folder):
    project(
        folder,
        custom("Chest", *((name, "string", "class") for name in "abcd")),
        custom("Wood", ("d", "string", "wood"), ("e", "string", "wood")),
    )
    folder.write("a.tx", f"<template><object>{own(a='template', b='template')}</object></template>")
    data = folder.tmx(
        f'<objectgroup><object gid="1" type="Chest" template="a.tx">{own(a="own")}</object>'
        "</objectgroup>",
        tiles=f'<tile id="0" type="Wood">{own(a="tile", b="tile", c="tile")}</tile>',
    )
    expected = {"a": "own", "b": "template", "c": "tile", "d": "class"}
    assert data.layers[0].objects[0].properties == expected


def test_classes_inside_classes_and_lists_are_filled_in_and_not_shared(folder):
    coin = {"type": "class", "propertytype": "Purse", "value": {"gems": 4}}
    project(
        folder,
        custom("Purse", ("gold", "int", 1), ("gems", "int", 2)),
        custom("Bag", ("purse", "class", {"gold": 5}, "Purse"), ("more", "list", [coin])),
        custom("Thief", ("bag", "class", {}, "Bag")),
    )
    bag = {"name": "bag", "type": "class", "propertytype": "Bag", "value": {"purse": {"gems": 9}}}
    things = [{"type": "Thief"}, {"type": "Thief"}, {"type": "Thief", "properties": [bag]}]
    first, second, edited = folder.tmj({"type": "objectgroup", "objects": things}).layers[0].objects
    first.properties["bag"]["more"][0]["gold"] = 0
    more = [{"gold": 1, "gems": 4}]
    assert second.properties == {"bag": {"purse": {"gold": 5, "gems": 2}, "more": more}}
    assert edited.properties == {"bag": {"purse": {"gold": 1, "gems": 9}, "more": more}}


def test_members_in_json_get_their_types_and_files_their_own_folders(folder):
    members = [("paint", "color", ""), ("sound", "file", ""), ("music", "file", "song.ogg")]
    project(folder, custom("Look", *members, ("friend", "object", 0), ("share", "float", 0)))
    value = {"paint": "#ff010203", "sound": "hit.ogg", "friend": 7, "share": 1, "gone": "x"}
    look = {"name": "look", "type": "class", "propertytype": "Look", "value": value}
    size = {"width": 1, "height": 1, "tilewidth": 8, "tileheight": 8}
    found = folder.read("maps/a.tmj", size | {"properties": [look]}).properties["look"]
    files = {"sound": folder.path / "maps" / "hit.ogg", "music": folder.path / "song.ogg"}
    assert found == value | files | {"paint": (1, 2, 3, 255)}
    assert (type(found["friend"]), type(found["share"])) == (ObjectId, float)


def test_the_nearest_project_counts_and_of_several_the_one_that_lists_the_map(folder):
    def named(name, **rest):
        project(folder, custom("M", ("from", "string", name)), name=f"{name}.tiled-project", **rest)

    def found():
        text = '<map class="M" width="1" height="1" tilewidth="8" tileheight="8"/>'
        return folder.read("maps/a.tmx", text).properties.get("from")

    assert found() is None
    named("a", folders=["other"])
    assert found() == "a"
    named("b", folders=["maps"])
    assert found() == "b"
    named("maps/c")
    assert found() == "maps/c"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "types.xml",
            '<objecttypes><objecttype name="Wall"><property name="hp" type="int" default="3"/>'
            "</objecttype></objecttypes>",
        ),
        ("types.json", '[{"name": "Wall", "properties": [{"name": "hp", "value": 3}]}]'),
    ],
)
def test_object_types_from_before_tiled_1_9(folder, name, content):
    project(folder, objectTypesFile=name)
    assert folder.tmx(tiles='<tile id="0" type="Wall"/>').tile(1).properties == {}
    folder.write(name, content)
    assert folder.tmx(tiles='<tile id="0" type="Wall"/>').tile(1).properties == {"hp": 3}


def test_a_class_makes_tiles_solid_and_hot_reload_follows_the_project(folder):
    project(folder, custom("Wall", ("solid", "bool", True)))
    opened = '<properties><property name="solid" type="bool" value="false"/></properties>'
    folder.tmx(LAYER, f'<tile id="1" type="Wall"/><tile id="2" type="Wall">{opened}</tile>')
    world = load_scene(folder.path / "map.tmx")
    assert world.map.solid[0].tolist() == [False, True, False]
    reloader = Reloader(world)
    assert not reloader.is_stale()
    project(folder, custom("Wall", ("solid", "bool", False)))
    assert reloader.is_stale()
    reloader.reload()
    assert not world.map.solid.any()


def test_what_play_changes_in_a_class_is_saved(folder):
    moods = {"type": "enum", "name": "Mood", "storageType": "int", "values": ["calm", "cross"]}
    purse = custom("Purse", ("gold", "int", 5), ("mood", "int", 1, "Mood"))
    project(folder, moods, purse, custom("Chest", ("purse", "class", {}, "Purse")))
    folder.tmx('<objectgroup><object id="1" type="Chest"/></objectgroup>')
    world = load_scene(folder.path / "map.tmx")
    world.map.object(1).properties["purse"]["gold"] = 0
    later = load_scene(folder.path / "map.tmx")
    later.restore(world.snapshot())
    assert later.map.object(1).properties == {"purse": {"gold": 0, "mood": 1}}


def nested(levels, members):
    def inner(level):
        return ((f"m{n}", "class", {}, f"C{level + 1}") for n in range(members))

    return [custom(f"C{level}", *inner(level)) for level in range(levels)]


@pytest.mark.parametrize(
    ("types", "message"),
    [
        ([custom("C0", ("me", "class", {}, "C0"))], 'class "C0": is a member of itself'),
        ([custom("C0", ("hp", "int", "many"))], 'class "C0": property "hp": expected int'),
        ([{"type": "class"}], "lacks name"),
        (nested(40, 1), "limit of 32"),
        (nested(20, 10), "limit of 10,000"),
    ],
)
def test_a_faulty_project_is_named(folder, types, message):
    project(folder, *types)
    with pytest.raises(DataError, match=f"game.tiled-project: .*{message}"):
        folder.tmx(**{"class": "C0"})


def test_a_project_that_is_cut_off_is_a_fault_only_for_maps_that_use_classes(folder):
    folder.write("game.tiled-project", json.dumps({"propertyTypes": []})[:-3])
    assert folder.tmx(LAYER).width == 3
    with pytest.raises(DataError, match=r"game\.tiled-project: not JSON"):
        folder.tmx(LAYER, '<tile id="1" type="Wall"/>')
