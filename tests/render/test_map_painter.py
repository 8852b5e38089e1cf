import io
import math
import tracemalloc

import numpy as np
import pygame
import pytest

from ecs_tiles.errors import DataError
from ecs_tiles.formats.map_data import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    GID_MASK,
    Depth,
    ImageLayer,
    MapData,
    MapObject,
    ObjectLayer,
    Picture,
    Text,
    Tile,
    TileLayer,
    Tileset,
)
from ecs_tiles.render.atlas import Atlas
from ecs_tiles.render.map_painter import MapPainter

COLORS = {
    ".": (0, 0, 0, 0),
    "r": (255, 0, 0, 255),
    "g": (0, 255, 0, 255),
    "b": (0, 0, 255, 255),
    "w": (255, 255, 255, 255),
}


def encode(pixels, color_key=None):
    size, file = pixels.shape[1::-1], io.BytesIO()
    pygame.image.save(pygame.image.frombytes(pixels.tobytes(), size, "RGBA"), file, "tiles.png")
    return Picture(file.getvalue(), size, color_key)


def art(rows, color_key=None):
    pixels = np.array([[COLORS[char] for char in row] for row in rows.split()], np.uint8)
    return encode(pixels, color_key)


def single(rows, **settings):
    """A tileset of one tile."""
    picture = art(rows)
    return Tileset(tile_size=picture.size, picture=picture, columns=1, count=1, **settings)


def paints(*colors, size=(1, 1)):
    tiles = {index: Tile(color=COLORS.get(color, color)) for index, color in enumerate(colors)}
    return Tileset(tile_size=size, tiles=tiles)


def layer(rows, **settings):
    return TileLayer(tiles=np.array(rows, np.uint32), **settings)


def painter_of(tileset, *layers, cell=(1, 1), **settings):
    shapes = [each.tiles.shape for each in layers if isinstance(each, TileLayer)]
    height, width = shapes[0] if shapes else (8, 8)
    data = MapData(width=width, height=height, tile_size=cell, **settings)
    data.tilesets, data.layers = [tileset], list(layers)
    return MapPainter(data, Atlas())


def draw(painter, left, top, width, height, time_ms=0):
    """A frame's channels, by `[y, x]`."""
    canvas = np.full((height, width), 0x1234_5678, np.uint32)
    painter.paint(canvas, left, top, time_ms)
    assert (canvas >> 24 == 255).all()
    return np.stack([canvas >> shift & 255 for shift in (16, 8, 0)], axis=2).astype(int)


def seen(painter, *view):
    letters = {color[:3]: letter for letter, color in COLORS.items()}
    rows = draw(painter, *view).tolist()
    return " ".join("".join(letters.get(tuple(pixel), "?") for pixel in row) for row in rows)


def test_the_background_fills_the_map_and_black_the_rest():
    painter = painter_of(paints("r"), layer([[1, 0, 0]]), background=COLORS["b"])
    assert seen(painter, -1, -1, 5, 3) == "..... .rbb. ....."
    painter.background = COLORS["g"]
    assert seen(painter, -1, -1, 5, 3) == "ggggg grggg ggggg"


def test_scrolling_over_empty_cells_smears_nothing():
    painter = painter_of(paints("r"), layer([[1] * 40 + [0] * 400]), background=COLORS["b"])
    for left in range(0, 400, 7):
        assert seen(painter, left, 0, 30, 1) == ("r" * 40 + "b" * 400)[left : left + 30]


def test_nothing_is_decoded_before_the_first_draw():
    broken = Tileset(tile_size=(1, 1), picture=Picture(b"junk", (1, 1)), columns=1, count=1)
    painter = painter_of(broken, layer([[1]], name="Floor"))
    with pytest.raises(DataError, match=r'layer "Floor".*cannot be read'):
        seen(painter, 0, 0, 1, 1)


def test_margin_spacing_and_colour_key():
    picture = art("wwwww wrwgw wwwww wbwrw wwwww", color_key=(0, 255, 0))
    tileset = Tileset(tile_size=(1, 1), picture=picture, columns=2, count=4, margin=1, spacing=1)
    assert seen(painter_of(tileset, layer([[1, 2, 3, 4]])), 0, 0, 4, 1) == "r.br"


def test_a_collection_with_a_sub_rectangle_and_far_apart_ids():
    tiles = {0: Tile(picture=art("rgb"), rect=(1, 0, 2, 1)), 200_000_000: Tile(picture=art("w"))}
    painter = painter_of(Tileset(tile_size=(3, 1), tiles=tiles), layer([[1, 0, 200_000_001]]))
    assert seen(painter, 0, 0, 3, 1) == "gbw"


@pytest.mark.parametrize("depth", Depth)
def test_a_tall_tile_rests_on_its_cell_and_shows_from_outside_the_view(depth):
    tiles = layer([[0]] * 8 + [[1]], depth=depth)
    painter = painter_of(paints("r", size=(16, 48)), tiles, cell=(16, 16))
    assert seen(painter, 15, 95, 2, 2) == ".. r."
    assert seen(painter, 15, 143, 2, 2) == "r. .."


@pytest.mark.parametrize(
    ("flips", "expected"),
    [
        (0, "... rgb w.."),
        (FLIP_X, "... bgr ..w"),
        (FLIP_Y, "... w.. rgb"),
        (FLIP_DIAGONAL, "rw. g.. b.."),
        (FLIP_DIAGONAL | FLIP_X, "wr. .g. .b."),
    ],
)
def test_flips_keep_the_bottom_left_corner(flips, expected):
    painter = painter_of(single("rgb w.."), layer([[1 | flips]]), cell=(3, 3))
    assert seen(painter, 0, 0, 3, 3) == expected


@pytest.mark.parametrize(
    ("keep_aspect", "expected"), [(False, "rrgg rrgg rrgg rrgg"), (True, ".... rrgg rrgg ....")]
)
def test_tiles_fitted_to_the_grid(keep_aspect, expected):
    tileset = single("rg", fit_to_grid=True, keep_aspect=keep_aspect)
    assert seen(painter_of(tileset, layer([[1]]), cell=(4, 4)), 0, 0, 4, 4) == expected


def test_animation_loops_and_a_frame_without_duration_ends_it():
    tileset = paints("w", "r", "g", "w")
    tileset.tiles[0].animation = ((1, 100), (2, 50))
    tileset.tiles[3].animation = ((1, 100), (2, 0), (1, 100))
    painter = painter_of(tileset, layer([[1, 4]]))
    shown = [seen(painter, 0, 0, 2, 1, time) for time in (0, 99, 100, 149, 150, 10**12, 20)]
    assert shown == ["rr", "rr", "gg", "gg", "rg", "gg", "rr"]


@pytest.mark.parametrize("depth", Depth)
def test_changes_show_in_the_next_frame(depth):
    tiles = layer([[1, 0]], depth=depth)
    painter = painter_of(paints("r", "w"), tiles)
    assert seen(painter, 0, 0, 3, 1) == "r.."
    tiles.tiles[0, 1] = 2
    assert seen(painter, 0, 0, 3, 1) == "rw."
    tiles.offset = (0.5, -0.5)
    assert seen(painter, 0, 0, 3, 1) == ".rw"
    tiles.tint = COLORS["g"]
    assert seen(painter, 0, 0, 3, 1) == "..g"
    tiles.opacity = 0.5
    assert draw(painter, 2, 0, 1, 1)[0, 0] == pytest.approx([0, 128, 0], abs=1)
    tiles.visible = False
    assert seen(painter, 0, 0, 3, 1) == "..."


@pytest.mark.parametrize("depth", Depth)
@pytest.mark.parametrize("gid", [2, GID_MASK, 0xFFFF_FFFF])
def test_an_unknown_gid_is_named_and_can_be_put_right(depth, gid):
    tiles = layer([[1]], name="Floor", depth=depth)
    painter = painter_of(paints("r"), tiles)
    assert seen(painter, 0, 0, 1, 1) == "r"
    tiles.tiles[0, 0] = gid
    for _ in range(2):
        with pytest.raises(DataError, match=f'layer "Floor": no tileset has gid {gid & GID_MASK}'):
            seen(painter, 0, 0, 1, 1)
    tiles.tiles[0, 0] = 1
    assert seen(painter, 0, 0, 1, 1) == "r"


@pytest.mark.parametrize("depth", Depth)
def test_a_half_transparent_tile_is_blended_once(depth):
    painter = painter_of(paints((200, 100, 0, 128)), layer([[1]], depth=depth))
    for _ in range(2):
        assert draw(painter, 0, 0, 1, 1)[0, 0] == pytest.approx([100, 50, 0], abs=1)


def test_a_translucent_pixel_is_tinted_as_if_on_white():
    painter = painter_of(paints((0, 0, 0, 128)), layer([[1]], tint=COLORS["r"]))
    assert draw(painter, 0, 0, 1, 1)[0, 0] == pytest.approx([64, 0, 0], abs=1)


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("add", (255, 255)),
        ("multiply", (41, 61)),
        ("screen", (214, 194)),
        ("overlay", (82, 133)),
        ("darken", (51, 102)),
        ("lighten", (204, 153)),
        ("color-dodge", (255, 255)),
        ("color-burn", (0, 0)),
        ("hard-light", (173, 122)),
        ("soft-light", (89, 141)),
        ("difference", (153, 51)),
        ("exclusion", (173, 133)),
    ],
)
def test_blend_modes(mode, expected):
    over = layer([[2]], blend=mode)
    painter = painter_of(paints((51, 153, 0, 255), (204, 102, 0, 255)), layer([[1]]), over)
    assert draw(painter, 0, 0, 1, 1)[0, 0, :2] == pytest.approx(expected, abs=1)
    over.opacity, over.depth = 0.5, Depth.ABOVE
    halfway = (np.array(expected) + np.array([51, 153])) / 2
    assert draw(painter, 0, 0, 1, 1)[0, 0, :2] == pytest.approx(halfway, abs=1.5)


def test_a_blend_mode_that_cannot_apply_is_refused():
    with pytest.raises(DataError, match="below or above units"):
        seen(painter_of(paints("r"), layer([[1]], blend="add", depth=Depth.SORTED)), 0, 0, 1, 1)
    with pytest.raises(DataError, match='Did you mean "multiply"'):
        seen(painter_of(paints("r"), layer([[1]], blend="multipy")), 0, 0, 1, 1)


def test_parallax_is_measured_from_the_centre_of_the_view():
    far = layer([[0, 0, 0, 1, 0, 0, 0, 0]], parallax=(0.5, 1))
    painter = painter_of(paints("r"), far, parallax_origin=(3, 0))
    assert [seen(painter, left, 0, 6, 1) for left in (0, 2, 4)] == ["...r..", "..r...", ".r...."]
    painter.parallax = False
    assert seen(painter, 2, 0, 6, 1) == ".r...."


@pytest.mark.parametrize(
    ("repeat", "expected"),
    [
        ((False, False), "..... ..rgb ....."),
        ((True, False), "..... gbrgb ....."),
        ((False, True), "..rgb ..rgb ..rgb"),
        ((True, True), "gbrgb gbrgb gbrgb"),
    ],
)
def test_image_layers_repeat_both_ways(repeat, expected):
    image = ImageLayer(picture=art("rgb"), repeat=repeat, offset=(1, 0))
    painter = painter_of(paints(), ImageLayer(), image)
    assert seen(painter, -1, -1, 5, 3) == expected
    assert seen(painter, -1 + 3000 * repeat[0], -1 - 3000 * repeat[1], 5, 3) == expected


@pytest.mark.parametrize(
    ("settings", "alignment", "expected"),
    [
        ({}, (0, 1), ".... ..rg .... ...."),
        ({"gid": 1 | FLIP_X}, (0, 1), ".... ..gr .... ...."),
        ({"rotation": 90}, (0, 1), ".... .... ..r. ..g."),
        ({"rotation": -90}, (0, 1), ".g.. .r.. .... ...."),
        ({"rotation": 180}, (0, 0), ".... gr.. .... ...."),
        ({"width": 4, "height": 2}, (0.5, 0.5), ".... rrgg rrgg ...."),
        ({"visible": False}, (0, 1), ".... .... .... ...."),
        ({"x": 1e300}, (0, 1), ".... .... .... ...."),
    ],
)
def test_tile_objects_turn_about_their_anchor(settings, alignment, expected):
    thing = MapObject(**{"shape": "tile", "gid": 1, "x": 2, "y": 2, **settings})
    painter = painter_of(single("rg", alignment=alignment), ObjectLayer(objects=[thing]))
    assert seen(painter, 0, 0, 4, 4) == expected


@pytest.mark.parametrize(("top_down", "expected"), [(True, "g r r"), (False, "g g r")])
def test_objects_are_drawn_by_y_or_in_file_order(top_down, expected):
    objects = [MapObject(gid=1, y=3), MapObject(gid=2, y=2)]
    painter = painter_of(
        paints("r", "g", size=(1, 2)), ObjectLayer(objects=objects, top_down=top_down)
    )
    assert seen(painter, 0, 0, 1, 3) == expected
    objects[1].visible = False
    painter.refresh()
    assert seen(painter, 0, 0, 1, 3) == ". r r"
    painter.objects = False
    assert seen(painter, 0, 0, 1, 3) == ". . ."


def test_a_vast_object_is_refused():
    thing = MapObject(id=7, gid=1, width=1e6, height=1e6)
    painter = painter_of(single("r"), ObjectLayer(name="Props", objects=[thing]))
    with pytest.raises(DataError, match='layer "Props": object 7: would be 1000000x1000000'):
        seen(painter, 0, 0, 1, 1)


def test_text_is_wrapped_and_aligned_in_its_box():
    def inked(**settings):
        text = Text(text="oo oo oo oo", color=COLORS["g"], **settings)
        thing = MapObject(shape="text", text=text, x=10, y=10, width=50, height=80)
        frame = draw(painter_of(paints(), ObjectLayer(objects=[thing])), 0, 0, 100, 100)
        assert not frame[..., [0, 2]].any()
        rows, cols = np.nonzero(frame[..., 1])
        return cols.min(), rows.min(), cols.max(), rows.max()

    left, top, right, bottom = inked()
    assert 10 <= left < 14 and right < 60 and 10 <= top < bottom < 30
    left, top, right, bottom = inked(styles=frozenset({"wrap"}), align=("right", "bottom"))
    assert left > 12 and 55 < right < 60 and 45 < top < 65 and 80 < bottom < 90


def test_layers_take_any_kind_of_array_or_number():
    layers = [
        TileLayer(tiles=np.ones((3, 2), np.int64).T, depth=Depth.SORTED, offset=(1, 0.5)),
        ImageLayer(picture=art("g"), repeat=(True, True), blend="screen", offset=(1, 2)),
        ObjectLayer(objects=[MapObject(gid=1, y=1)], depth=Depth.ABOVE),
    ]
    assert seen(painter_of(paints("r"), *layers), np.int32(0), 0, 2, 1, 0.5) == "rg"


def test_memory_follows_the_view_not_the_map():
    tiles = TileLayer(tiles=np.broadcast_to(np.uint32(1), (4096, 4096)))
    painter = painter_of(paints("r", size=(32, 32)), tiles, cell=(32, 32))
    seen(painter_of(paints("r"), layer([[1]])), 0, 0, 1, 1)  # Loads the kernels.
    tracemalloc.start()
    corners = [seen(painter, at, at, 2, 1) for at in (0, 70_000, 4096 * 32 - 1)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert corners == ["rr", "rr", "r."]
    assert peak < 16 * 2**20


def plain_blits(data, sheet, left, top, width, height, time_ms):
    """The rules for tile layers, in pygame."""
    (tileset,), (cell_width, cell_height) = data.tilesets, data.tile_size
    frame = pygame.Surface((width, height))
    frame.fill(
        data.background,
        frame.get_rect().clip(-left, -top, data.width * cell_width, data.height * cell_height),
    )
    for each in (each for each in data.layers if each.visible):
        x = each.offset[0] + (1 - each.parallax[0]) * (left + width / 2) + tileset.offset[0]
        y = each.offset[1] + (1 - each.parallax[1]) * (top + height / 2) + tileset.offset[1]
        for row in range(data.height)[:: -1 if "up" in data.render_order else 1]:
            for col in range(data.width)[:: -1 if "left" in data.render_order else 1]:
                if not (gid := int(each.tiles[row, col])):
                    continue
                tile_id = (gid & GID_MASK) - 1
                if tile_id == 0:
                    tile_id = 1 if time_ms % 100 < 30 else 2
                tile = sheet.subsurface((tile_id * tileset.tile_size[0], 0), tileset.tile_size)
                if gid & FLIP_DIAGONAL:
                    tile = pygame.transform.flip(pygame.transform.rotate(tile, 90), False, True)
                tile = pygame.transform.flip(tile, bool(gid & FLIP_X), bool(gid & FLIP_Y))
                tile.set_alpha(round(each.opacity * 255))
                foot = math.floor(y + 0.5) + (row + 1) * cell_height - top
                frame.blit(
                    tile, (math.floor(x + 0.5) + col * cell_width - left, foot - tile.get_height())
                )
    return pygame.surfarray.array3d(frame).swapaxes(0, 1).astype(int)


@pytest.mark.parametrize("seed", range(12))
def test_a_frame_reached_by_scrolling_is_the_frame_drawn_fresh(seed):
    rng = np.random.default_rng(seed)

    def pair(low, high):
        return tuple(rng.integers(low, high, 2).tolist())

    def gids(shape):
        flips = rng.integers(0, 8, shape) << 29
        return ((rng.integers(1, 6, shape) | flips) * (rng.random(shape) < 0.6)).astype(np.uint32)

    cell = pair(12, 40)
    size, offset = (pair(5, 70), pair(-20, 20)) if seed % 2 else (cell, (0, 0))
    pixels = rng.integers(0, 256, (size[1], size[0] * 5, 4), np.uint8)
    pixels[..., 3] = rng.choice([0, 90, 255, 255], pixels.shape[:2])
    sheet = pygame.image.frombytes(pixels.tobytes(), pixels.shape[1::-1], "RGBA")
    tileset = Tileset(tile_size=size, picture=encode(pixels), columns=5, count=5, offset=offset)
    tileset.tiles[0] = Tile(animation=((1, 30), (2, 70)))
    layers = [TileLayer(tiles=gids((9, 11))) for _ in range(3)]
    layers[1].parallax = (0.5, 1.25) if seed % 3 == 0 else (1, 1)
    layers[2].depth = rng.choice([Depth.BELOW, Depth.ABOVE])
    order = ["right-down", "right-up", "left-down", "left-up"][seed // 2 % 4]
    painter = painter_of(
        tileset, *layers, cell=cell, background=(9, 80, 170, 255), render_order=order
    )

    corner, view = np.array(pair(-30, 90)), pair(20, 130)
    for frame in range(24):
        corner = np.clip(corner + pair(*rng.choice([(-9, 10), (-90, 91)])), -70, 250)
        changed = layers[rng.integers(3)]
        match rng.integers(10):
            case 0:
                changed.tiles[rng.integers(9)] = gids(11)
            case 1:
                changed.offset = tuple(rng.uniform(-40, 40, 2))
            case 2:
                changed.opacity = rng.choice([0.4, 1])
            case 3:
                changed.visible = not changed.visible
            case 4:
                view = pair(20, 130)
        place = *corner.tolist(), *view, frame * 17
        scrolled = draw(painter, *place)
        assert abs(scrolled - plain_blits(painter.data, sheet, *place)).max() <= 3
        if frame % 8 == 7:
            assert (scrolled == draw(MapPainter(painter.data, Atlas()), *place)).all()


@pytest.mark.slow_uncompiled
def test_a_long_walk_outlasts_the_store_of_blocks():
    gids = np.random.default_rng(0).integers(1, 4, (12, 1200))
    painter = painter_of(paints("r", "g", "b", size=(8, 8)), layer(gids), cell=(8, 8))
    whole = (np.eye(3, dtype=int)[gids - 1] * 255).repeat(8, 0).repeat(8, 1)
    for left in [*range(0, 9000, 150), *range(9000, 0, -70)]:
        assert (draw(painter, left, 0, 90, 90) == whole[:90, left : left + 90]).all()


@pytest.mark.parametrize("width", [1, 31, 32, 33, 64, 65])
def test_a_view_of_any_width_starts_anywhere_in_a_block(width):
    gids = np.random.default_rng(0).integers(1, 4, (2, 100))
    painter = painter_of(paints("r", "g", "b"), layer(gids))
    whole = np.eye(3, dtype=int)[gids - 1] * 255
    for left in (0, 1, 31, 32):
        assert (draw(painter, left, 0, width, 2) == whole[:, left : left + width]).all()
