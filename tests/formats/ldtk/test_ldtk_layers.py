import pytest
from ldtk_files import entities, entity, field_list, int_grid, level, painted, reference, tile

from ecs_tiles import DataError, TileMap
from ecs_tiles.formats.map_data import Depth, FarEntity


def rows(cells):
    return " ".join("".join(str(int(cell)) for cell in row) for row in cells)


@pytest.mark.parametrize(
    ("name", "solid"),
    [
        ("Walls", "1110 0000 1000"),
        ("walls/WATER", "0100 0000 0000"),
        ("Walls/wet", "0110 0000 0000"),
        ("Walls/1", "1000 0000 1000"),
    ],
)
def test_an_int_grid_blocks_by_its_values_and_not_by_its_tiles(read, name, solid):
    data = read(level("A", int_grid("Walls", "1230 0000 1000", tile(1, 8, 8))), solid=[name])
    assert rows(TileMap(data, [name]).solid) == solid


def test_a_value_can_be_another_kind_of_obstacle(read):
    data = read(level("A", int_grid("Walls", "1230 0000 0000")))
    tiles = TileMap(data, ["Walls"], obstacles={"sea": ["Walls/water"], "ground": ["Walls/swamp"]})
    assert rows(tiles.solid[:1]) == "1100"
    assert [tiles.obstacles[kind] for kind in tiles.obstacle[0, :2]] == ["wall", "sea"]
    assert tiles.tile_properties(2, 0, "Walls")["identifier"] == "swamp"
    tiles.set_tile("Walls", 3, 2, tiles.gid("Walls values", 2))
    assert tiles.solid[2, 3] and tiles.obstacles[tiles.obstacle[2, 3]] == "sea"


def test_an_unknown_value_is_named(read):
    with pytest.raises(DataError, match=r'"Walls" has no value "watr"\. Did you mean "water"'):
        TileMap(read(level("A", int_grid("Walls", "0" * 12))), ["Walls/watr"])


@pytest.mark.parametrize(
    ("solid", "cell", "blocked"),
    [
        (["Coarse"], 16, "01"),
        (["Coarse/wall", "Middle"], 8, "1011 0011"),
        (["Rocks", "Middle"], 8, "1100 1100"),
        ([], 4, " ".join(["0" * 8] * 4)),
    ],
)
def test_the_cell_is_that_of_the_finest_solid_layer(read, solid, cell, blocked):
    layers = [
        int_grid("Coarse", "01", grid=16),
        int_grid("Middle", "1000 0000"),
        painted("Rocks", tile(1, 0, 0), grid=16),
        painted("Fine", grid=4),
    ]
    tiles = TileMap(read(level("A", *layers, size=(32, 16)), solid=solid), solid)
    assert (tiles.tile_width, rows(tiles.solid)) == (cell, blocked)


def test_values_move_with_their_layers_offset(read):
    data = read(level("A", int_grid("Walls", "1000 0001 0000", offset=(8, 5))))
    assert rows(TileMap(data, ["Walls"]).solid) == "0000 0100 0000"


def test_tags_and_custom_data_are_properties_of_every_tile_of_a_stack(read):
    tileset = {
        "enumTags": [
            {"enumValueId": "Solid", "tileIds": [2]},
            {"enumValueId": "Ice", "tileIds": [1]},
        ],
        "customData": [{"tileId": 2, "data": "a\nb"}],
    }
    ground = painted("Ground", tile(1, 0, 0), tile(2, 0, 0, a=0.5), tile(1, 8, 0))
    tiles = TileMap(read(level("A", ground), tileset=tileset), depth={"Ground": Depth.ABOVE})
    assert tiles.tile_properties(0, 0, "Ground") == {"Ice": True, "Solid": True, "data": "a\nb"}
    assert rows(tiles.solid) == "1000 0000 0000"
    assert [layer.depth for layer in tiles.layers] == [Depth.ABOVE] * 2


def test_tiles_from_ldtks_own_icons_block_but_come_with_a_warning(read):
    data = read(level("A", painted("Marks", tile(1, 8, 0))), tileset={"relPath": None})
    assert rows(TileMap(data, ["Marks"]).solid) == "0100 0000 0000"
    assert "its tiles are not drawn" in data.warnings[0]


def test_fields_of_every_type(read, tmp_path):
    chest = entity(
        "Chest",
        0,
        0,
        gold=("Int", 3),
        weight=("Float", 2),
        locked=("Bool", True),
        name=("String", "Émile's"),
        note=("Multilines", "a\nb"),
        glow=("Color", "#FF8000"),
        sort=("LocalEnum.Sort", "Big"),
        script=("FilePath", "lua\\open.lua"),
        spot=("Point", {"cx": 1, "cy": 0}),
        icon=("Tile", {"tilesetUid": 1, "x": 8, "y": 0, "w": 16, "h": 8}),
        key=reference("key", "A"),
        twin=reference("other", "B"),
        lost=reference("gone", "?"),
        unset=("Int", None),
        loot=("Array<Int>", [1, None]),
    )
    things = entities(chest, entity("Key", 16, 0, iid="key"), grid=16)
    music = field_list({"music": ("String", "calm")})
    tiles = TileMap(read(level("A", painted("Ground"), things, fieldInstances=music), level("B")))
    assert tiles.properties == {"music": "calm"}
    assert tiles.object("émile's").properties == {
        "gold": 3,
        "weight": 2.0,
        "locked": True,
        "name": "Émile's",
        "note": "a\nb",
        "glow": (255, 128, 0, 255),
        "sort": "Big",
        "script": tmp_path / "lua" / "open.lua",
        "spot": (2, 0),
        "icon": {"tileset": "Land", "rect": (8, 0, 16, 8)},
        "key": tiles.object("key").id,
        "twin": FarEntity("B", "other"),
        "lost": None,
        "unset": None,
        "loot": [1, None],
    }


def test_an_entity_lies_round_its_pivot(read):
    tall = entity("Tall", 12, 16, size=(8, 16), pivot=(0.5, 1))
    wide = entity("Wide", 0, 0, size=(24, 16))
    tiles = TileMap(read(level("A", entities(tall, wide, offset=(8, 0)))))
    assert tiles.cells(tiles.objects[0]) == [(2, 0), (2, 1)]
    assert [tiles.feet(item) for item in tiles.objects] == [(20, 12), (20, 8)]


@pytest.mark.parametrize("has_iids", [True, False])
def test_an_entity_keeps_its_id_when_others_go(read, has_iids):
    def ids(*xs):
        items = [entity("Hen", x, 0) | ({} if has_iids else {"iid": ""}) for x in xs]
        return [item.id for item in read(level("A", entities(*items))).layers[0].objects]

    assert len(set(ids(0, 8, 16, 16))) == 4
    assert ids(0, 8, 16)[1:] == ids(8, 16)
