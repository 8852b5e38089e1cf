import random

import numpy as np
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
from ecs_tiles.tilemap.map import TileMap, crossing_mask


def box(x, y, width, height, **more):
    return MapObject(x=x, y=y, width=width, height=height, **more)


PLAIN, ROCK, OPEN, WATER, TREE = range(1, 6)
TILES = {
    0: Tile(properties={"sound": "step", "cost": 1}),
    1: Tile(properties={"Solid": "true", "cost": 9}),
    2: Tile(properties={"solid": False}, shapes=[box(0, 0, 32, 32)]),
    3: Tile(properties={"solid": "Water"}),
    # Two cells wide and three tall, with a small trunk at its bottom right.
    4: Tile(picture=Picture(b"", (64, 96)), shapes=[box(44, 88, 8, 8)]),
}


def layer(name, *placed, **settings):
    tiles = np.zeros((3, 4), np.uint32)
    for col, row, gid in placed:
        tiles[row, col] = gid
    return TileLayer(name=name, tiles=tiles, **settings)


def build(*layers, tiles=TILES, alignment=(0, 1), **options):
    tileset = Tileset(name="land", tile_size=(32, 32), tiles=tiles, alignment=alignment)
    data = MapData(width=4, height=3, tile_size=(32, 32), tilesets=[tileset], layers=list(layers))
    return TileMap(data, **options)


def walls(*objects, **settings):
    return build(ObjectLayer(name="Walls", objects=list(objects), **settings), solid=["walls"])


def drawn(cells):
    return " ".join("".join(".#"[int(cell)] for cell in row) for row in cells)


def test_from_ascii():
    tiles = TileMap.from_ascii(
        """
        #..
        .#
        """,
        tile_size=(10, 20),
    )
    assert (drawn(tiles.solid), tiles.pixel_size) == ("#.. .#.", (30, 40))


def test_the_arrays_stay_the_same_objects():
    tiles = TileMap.blank(2, 1)
    solid = tiles.solid
    tiles.solid = [[0, 1]]
    assert tiles.solid is solid and solid.flags.c_contiguous and drawn(solid) == ".#"
    with pytest.raises(ValueError, match="shape"):
        tiles.solid = np.ones((5, 5))


@pytest.mark.parametrize("size", [(0, 1, 32), (10**6, 10**6, 32), (1, 1, 0), (1, 1, (8, -8))])
def test_impossible_sizes(size):
    with pytest.raises(DataError, match="limit"):
        TileMap.blank(*size)


def test_named_layers_groups_and_properties_make_cells_solid():
    tiles = build(
        layer("Ground", (0, 0, PLAIN), (1, 0, ROCK)),
        layer("Low", (0, 1, PLAIN), (1, 1, OPEN), groups=("Walls",), visible=False),
        layer("Fence", (0, 2, PLAIN), properties={"solid": True}, offset=(60, 0)),
        layer("Roof", (3, 0, ROCK), properties={"solid": False}),
        solid=[" WALLS"],
        depth={"walls/low": Depth.SORTED},
    )
    assert drawn(tiles.solid) == ".#.. #... ..#."
    assert tiles.layer("low").depth is Depth.SORTED


def test_every_unknown_layer_is_reported_with_its_near_match():
    with pytest.raises(DataError, match=r'solid: .*"Wals".*mean "Walls"\?\n.*depth: .*"x"'):
        build(layer("Walls"), solid=["Wals"], depth={"x": Depth.ABOVE})


def test_kinds_of_obstacle():
    tiles = build(
        layer("Ground", (0, 0, ROCK), (1, 0, WATER)),
        layer("Pit", (2, 0, PLAIN)),
        obstacles={"lava": ["Pit"]},
    )
    tiles.set_obstacle(3, 0, "WATER")
    assert tiles.obstacles == ["wall", "lava", "water"]
    assert crossing_mask(tiles, ["Ground", "water", "ice"]) == 0b1001
    assert tiles.blocked(["ground"]) is tiles.solid
    assert drawn(tiles.blocked(["ground", "water"])) == "#.#. .... ...."
    assert drawn(tiles.blocked(["water"])) == "#.#. #### ####"


def test_at_most_thirty_kinds():
    tiles = TileMap.blank(1, 1)
    for kind in range(29):
        tiles.set_obstacle(0, 0, f"kind {kind}")
    with pytest.raises(DataError, match="30 kinds"):
        tiles.set_obstacle(0, 0, "one more")


@pytest.mark.parametrize(
    ("flips", "expected"),
    [
        (0, ".... .... .#.."),
        (FLIP_X, ".... .... #..."),
        (FLIP_Y, ".#.. .... ...."),
        (FLIP_DIAGONAL, ".... .... ..#."),
        (FLIP_DIAGONAL | FLIP_Y, ".... ..#. ...."),
    ],
)
def test_an_oversize_tile_blocks_where_its_trunk_is(flips, expected):
    assert drawn(build(layer("Trees", (0, 2, TREE | flips))).solid) == expected


def test_a_tile_objects_shapes_follow_its_size_turn_and_anchor():
    def solid(item, **options):
        return drawn(build(ObjectLayer(objects=[item]), **options).solid)

    tree = {"gid": TREE, "shape": "tile", "class_name": "Ent"}
    assert solid(box(64, 96, 32, 48, **tree)) == ".... .... ..#."
    assert solid(box(0, 0, 64, 96, rotation=90, **tree)) == ".... #... ...."
    assert solid(box(64, 48, 64, 96, **tree), alignment=(0.5, 0.5)) == ".... .... ..#."
    assert solid(box(0, 96, 64, 96, **tree), units=["ent"]) == ".... .... ...."


def path(shape, *points):
    return MapObject(shape=shape, points=points)


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        (box(32, 32, 64, 32), ".... .##. ...."),
        (box(27, 24, 77, 43), ".... .##. ...."),  # Up to a quarter of a tile is overhang.
        (box(32, 32, 41, 32), ".... .##. ...."),
        (box(33, 61, 2, 2), ".... .#.. ...."),
        (box(-3, 29, 102, 3), "###. .... ...."),
        (box(64, 0, 96, 32, rotation=90), ".#.. .#.. .#.."),
        (box(-1e9, 32, 2e9, 1e9), ".... #### ####"),
        (box(-56, -56, 112, 112, shape="ellipse"), "##.. #... ...."),
        (box(0, 32, 128, 32, shape="capsule"), ".... #### ...."),
        (path("polygon", (0, 0), (96, 0), (0, 96)), "###. ##.. #..."),
        (
            path("polygon", (0, 0), (128, 0), (128, 35), (35, 35), (35, 96), (0, 96)),
            "#### #... #...",
        ),
        (path("polyline", (16, 16), (112, 16), (112, 80)), "#### ...# ...#"),
        (path("polyline", (0, 32), (64, 32)), ".... ##.. ...."),
    ],
)
def test_the_cells_that_a_shape_blocks(item, expected):
    tiles = walls(item)
    assert (drawn(tiles.solid), tiles.warnings) == (expected, [])
    assert tiles.cells(item) == [(col, row) for row, col in np.argwhere(tiles.solid).tolist()]


def test_a_line_across_the_map_leaves_no_gap():
    rng = random.Random(1)
    for _ in range(100):
        bends = [
            (x, rng.choice([32, 64, rng.uniform(0, 96)])) for x in (0, rng.uniform(0, 128), 128)
        ]
        solid = walls(path("polyline", *bends)).solid
        reached = np.zeros((5, 6), bool)
        reached[0] = True
        for _ in range(12):
            near = reached[:-2, 1:-1] | reached[2:, 1:-1] | reached[1:-1, :-2] | reached[1:-1, 2:]
            reached[1:-1, 1:-1] = near & ~solid
        assert not reached[3].any(), bends


def test_a_line_on_a_tiles_edge_blocks_its_own_cell():
    fence = {0: Tile(shapes=[path("polyline", (0, 32), (32, 32))])}
    assert drawn(build(layer("A", (1, 1, 1)), tiles=fence).solid) == ".... .#.. ...."


def test_shapes_that_block_nothing_are_reported():
    tiles = walls(box(5, 5, 0, 20, id=1), box(500, 0, 9, 9, id=2), MapObject(id=3, shape="point"))
    assert not tiles.solid.any()
    assert tiles.warnings == [
        'map: layer "Walls": object 1: has zero width, so it blocks nothing.',
        'map: layer "Walls": object 2: lies outside the map, so it blocks nothing.',
        'map: layer "Walls": object 3: is a single point, so it blocks nothing.',
    ]
    (warning,) = build(tiles={0: Tile(shapes=[box(0, 0, 9, 0)])}).warnings
    assert 'tileset "land": tile 0: collision shape 0: has zero height' in warning


def test_set_tile_gives_what_loading_would():
    rng = random.Random(1)
    layers = layer("A"), layer("B", offset=(-32, 0))
    tiles = build(*layers, solid=["A"])
    for _ in range(100):
        gid = rng.choice([0, 0, 0, PLAIN, ROCK, OPEN, WATER, TREE, TREE | FLIP_Y])
        tiles.set_tile(rng.choice("AB"), rng.randrange(4), rng.randrange(3), gid)
        fresh = build(*layers, solid=["A"])
        for crosses in (["ground"], ["ground", "water"]):
            assert drawn(tiles.blocked(crosses)) == drawn(fresh.blocked(crosses))


def test_set_tile_checks_its_input_and_keeps_what_the_game_wrote():
    tiles = build(layer("A", (0, 2, TREE)))
    tiles.solid[1, 1] = True
    tiles.set_tile("a", 0, 2, tiles.gid("Land", 1))
    assert drawn(tiles.solid) == ".... .#.. #..."
    with pytest.raises(DataError, match="no tileset has gid 99"):
        tiles.set_tile("A", 0, 0, 99)
    with pytest.raises(IndexError, match=r"\(-1, 0\)"):
        tiles.set_tile("A", -1, 0, ROCK)


def test_tile_properties_by_cell():
    tiles = build(layer("A", (1, 0, PLAIN)), layer("B", (1, 0, ROCK | FLIP_X)))
    assert tiles.tile_properties(1, 0) == {"sound": "step", "cost": 9, "Solid": "true"}
    assert tiles.tile_properties(1, 0, "a") == {"sound": "step", "cost": 1}
    assert tiles.tile_properties(0, 0) == {}


def test_a_name_that_two_layers_share_needs_its_group():
    tiles = build(layer("Top", groups=("Inn",)), layer("Top", groups=("Mill",)))
    assert tiles.layer("mill/top") is tiles.layers[1]
    with pytest.raises(DataError, match='"Inn/Top" or "Mill/Top"'):
        tiles.layer("Top")


def test_objects_in_world_pixels():
    route = MapObject(
        id=7, name="Route", shape="polyline", x=10, y=20, rotation=90, points=((0, 0), (30, 0))
    )
    area, guard = box(0, 0, 20, 10), box(32, 64, 32, 48, gid=PLAIN, shape="tile")
    tiles = build(ObjectLayer(objects=[route, area, guard], offset=(1, 2)))
    assert tiles.object("route") is tiles.object(7) is route
    assert tiles.outline(route) == [(11, 22), (11, 52)]
    assert tiles.outline(guard) == [(33, 18), (65, 18), (65, 66), (33, 66)]
    assert [tiles.feet(item) for item in tiles.objects] == [(11, 22), (11, 7), (49, 50)]
    with pytest.raises(DataError, match='Did you mean "Route"'):
        tiles.object("rout")
