import numpy as np
import pygame
import pytest
from ldtk_files import auto, int_grid, level, painted, tile, tile_pixels


def one_by_one(layers, side=8, size=(32, 24)):
    """The reference: each tile in the file's order, at its pixel plus its layer's offset."""
    pad = 64
    canvas = np.zeros((size[1] + 2 * pad, size[0] + 2 * pad, 3))
    for layer in layers:
        for each in layer["gridTiles"] + layer["autoLayerTiles"]:
            pixels = tile_pixels(each["t"], side)
            pixels = pixels[:: -1 if each["f"] & 2 else 1, :: -1 if each["f"] & 1 else 1]
            x = each["px"][0] + layer["__pxTotalOffsetX"] + pad
            y = each["px"][1] + layer["__pxTotalOffsetY"] + pad
            under = canvas[y : y + side, x : x + side]
            under += (pixels - under) * each["a"] * layer["__opacity"]
    return canvas[pad:-pad, pad:-pad]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("cell", [3, 4, 8, 16])
def test_tiles_anywhere_are_drawn_in_the_order_of_the_file(read, draw, seed, cell):
    rng = np.random.default_rng(seed)

    def scattered(step):
        places = rng.integers(-12, 40, (40, 2)) // step * step
        alphas = rng.choice([1, 1, 1, 0.5], 40).tolist()
        numbers, flips = rng.integers(8, size=40).tolist(), rng.integers(4, size=40).tolist()
        return [
            tile(n, *p, f, a)
            for n, p, f, a in zip(numbers, places.tolist(), flips, alphas, strict=True)
        ]

    offset = rng.integers(-9, 9, 2).tolist()
    layers = [auto("Ground", *scattered(8), offset=offset), auto("Tufts", *scattered(1))]
    layers[1]["__opacity"] = 0.75
    layers.append(auto("Stamps", *scattered(4)[:12]))
    walls = int_grid("Walls", "0" * (-(-32 // cell) * -(-24 // cell)), grid=cell)
    data = read(level("A", *layers, walls), solid=["Walls", "Ground"] if cell < 8 else ["Walls"])
    assert data.tile_size == (cell, cell)
    assert np.abs(draw(data) - one_by_one(layers)).max() <= 3


def test_stamps_that_lie_between_cells_without_overlapping_need_no_stack(read, draw):
    corners = [(x, y) for y in range(4, 116, 16) for x in range(4, 116, 16)]
    parts = (0, 0, 0), (1, 8, 0), (4, 0, 8), (5, 8, 8)
    forest = auto("Forest", *(tile(n, x + dx, y + dy) for x, y in corners for n, dx, dy in parts))
    data = read(level("A", forest, size=(128, 128)))
    assert len(data.layers) == 1
    assert (draw(data, (0, 0, 128, 128)) == one_by_one([forest], size=(128, 128))).all()


def test_padding_and_spacing(read, draw):
    cut = {"padding": 3, "spacing": 2}
    ground = painted("Ground", tile(6, 8, 0, **cut), tile(3, 0, 16, **cut))
    assert (draw(read(level("A", ground), cut=cut)) == one_by_one([ground])).all()


def test_a_tile_that_the_picture_cuts_short_counts_as_a_column(read):
    # 32 pixels are 2 tiles of 12 and a part of a third.
    ground = painted("Ground", {"px": [0, 0], "src": [0, 12]}, grid=12)
    data = read(level("A", ground), tileset={"tileGridSize": 12})
    assert data.locate(int(data.layers[0].tiles[0, 0]))[1] == 3


def test_hidden_layers_and_plain_values_are_not_drawn(read, draw):
    layers = painted("Ground", tile(1, 0, 0), visible=False), int_grid("Walls", "1111 2222 0000")
    data = read(level("A", *layers, __bgColor="#102030"))
    assert (draw(data) == (16, 32, 48)).all()
    data.layers[1].visible = True
    assert draw(data)[::8, 0].tolist() == [[255, 0, 0], [0, 0, 255], [16, 32, 48]]


@pytest.mark.parametrize(
    ("pivot", "corner"), [((0, 0), (8, 8)), ((0.5, 1), (4, 0)), ((0.5, 0.5), (4, 4))]
)
def test_a_large_tile_has_its_pivot_on_that_of_its_cell(read, draw, pivot, corner):
    definition = {"tilePivotX": pivot[0], "tilePivotY": pivot[1]}
    trees = painted("Trees", tile(5, 8, 8, side=16), definition=definition)
    expected = one_by_one([painted("", tile(5, *corner))], side=16)
    assert (draw(read(level("A", trees), cut={"side": 16})) == expected).all()


def test_parallax_moves_nothing_while_the_view_is_on_the_levels_centre(read, draw):
    definition = {"parallaxFactorX": 0.5, "parallaxFactorY": -0.25, "parallaxScaling": False}
    data = read(level("A", painted("Far", tile(1, 8, 8), definition=definition)))
    assert (draw(data) == one_by_one([painted("", tile(1, 8, 8))])).all()
    # With the view 4 further on each axis, the layer is 2 to the right and 1 higher.
    assert (draw(data, (4, 4, 32, 24)) == one_by_one([painted("", tile(1, 6, 3))])).all()


def test_parallax_scales_a_layer_toward_the_views_centre(read, draw):
    definition = {"parallaxFactorX": 0.5, "parallaxFactorY": 0.5}
    far = painted("Far", tile(1, 0, 0), tile(2, 24, 16), definition=definition)
    data = read(level("A", far))
    expected = np.zeros((24, 32))
    expected[6:10, 8:12], expected[14:18, 20:24] = 50, 80
    assert (draw(data)[..., 0] == expected).all()
    assert (draw(data, (-8, 0, 32, 24))[:, 4:, 0] == expected[:, :-4]).all()
    assert (draw(data, parallax=False) == one_by_one([far])).all()


@pytest.fixture
def sky(tmp_path):
    pixels = np.random.default_rng(1).integers(1, 256, (10, 12, 3), np.uint8)
    pygame.image.save(pygame.surfarray.make_surface(pixels.swapaxes(0, 1)), tmp_path / "sky.png")
    return pixels


def test_a_background_is_cropped_then_scaled_and_lies_under_the_tiles(read, draw, sky):
    place = {"topLeftPx": [4, 2], "scale": [2, 3], "cropRect": [1, 2, 10, 6]}
    own = level("A", painted("Ground", tile(1, 0, 0)), bgRelPath="sky.png", __bgPos=place)
    expected = np.zeros((24, 32, 3))
    expected[2:20, 4:24] = sky[2:8, 1:11].repeat(3, axis=0).repeat(2, axis=1)
    expected[:8, :8] = tile_pixels(1)
    assert (draw(read(own)) == expected).all()


def test_a_background_repeats_from_its_pivot_and_ends_with_the_level(read, draw, sky):
    own = level("A", painted("Ground"), bgRelPath="sky.png", bgPos="Repeat", bgPivotX=1, bgPivotY=0)
    drawn = draw(read(own), (0, 0, 40, 24))
    assert (drawn[:, :32] == np.tile(sky, (3, 3, 1))[:24, -32:]).all()
    assert not drawn[:, 32:].any()
