import numpy as np
import pygame
import pytest

from ecs_tiles.render import compositor
from ecs_tiles.render.atlas import Atlas
from ecs_tiles.render.compositor import Compositor
from ecs_tiles.render.draw_commands import DRAW_COMMAND, NO_TINT


def random_picture(rng):
    width = rng.choice([1, 7, 8, 9, 32, 63, 64, 65, 150])
    rgba = rng.integers(0, 256, (rng.integers(1, 12), width, 4), dtype=np.uint8)
    kind = rng.choice(3, rgba.shape[:2], p=rng.dirichlet([0.5] * 3))
    rgba[kind == 0, 3], rgba[kind == 1, 3] = 0, 255
    return rgba


def blitted(ground, pictures, commands):
    """What pygame's own blits make of the commands, back to front."""
    surface = pygame.Surface(ground.shape[::-1], pygame.SRCALPHA)
    pygame.surfarray.pixels2d(surface)[:] = ground.T
    for frame, left, top, _, _, tint, opacity, *_ in commands.tolist():
        rgba = pictures[frame]
        picture = pygame.image.frombytes(rgba.tobytes(), rgba.shape[1::-1], "RGBA")
        picture.fill((*tint.to_bytes(3), opacity), special_flags=pygame.BLEND_RGBA_MULT)
        surface.blit(picture, (left, top))
    return pygame.surfarray.array2d(surface).T.astype(np.uint32)


@pytest.mark.parametrize("room", [0, 40, compositor.WAITING_SPANS])
@pytest.mark.parametrize("seed", range(12))
def test_random_scenes_equal_back_to_front_blits(seed, room, monkeypatch):
    monkeypatch.setattr(compositor, "WAITING_SPANS", room)
    rng = np.random.default_rng(seed)
    width, height = rng.choice([3, 64, 100, 128, 201]), rng.integers(1, 30)
    atlas = Atlas()
    pictures = {atlas.add(picture): picture for picture in [random_picture(rng) for _ in range(8)]}
    commands = np.zeros(80, DRAW_COMMAND)
    commands["frame"] = rng.choice(list(pictures), 80)
    commands["left"], commands["top"] = (
        rng.integers(-90, width + 5, 80),
        rng.integers(-12, height, 80),
    )
    commands["tint"] = np.where(rng.random(80) < 0.3, rng.integers(0, 2**24, 80), NO_TINT)
    commands["opacity"] = rng.choice([255, 255, 255, 0, 1, 128, 254], 80)
    canvas = rng.integers(0xFF00_0000, 2**32, (height, width), dtype=np.uint32)
    expected = blitted(canvas, pictures, commands)

    Compositor(atlas).paint(canvas, commands)

    np.testing.assert_array_equal(canvas, expected)


def test_commands_far_outside_or_of_no_frame_paint_nothing():
    atlas = Atlas()
    white = atlas.add(np.full((70, 70, 4), 255, np.uint8))
    empty = atlas.add(np.zeros((4, 4, 4), np.uint8))
    far = [(white, x, y) for x in (-(2**31), 0, 2**31 - 1) for y in (-(2**31), 2**31 - 1)]
    places = [*far, (white, 2**31 - 1, 0), (empty, 0, 0), (-1, 0, 0), (9, 0, 0), (10**6, 0, 0)]
    commands = np.array([(*place, 0, 0, NO_TINT, 255, 0, 0) for place in places], DRAW_COMMAND)
    canvas = np.zeros((8, 8), np.uint32)

    Compositor(atlas).paint(canvas, commands)

    assert not canvas.any()


def test_released_frames_make_room_and_the_others_stay_whole():
    atlas = Atlas()
    atlas.release(atlas.add(np.full((9, 9, 4), 255, np.uint8)))
    kept = atlas.add(np.array([[[0, 0, 0, 0], [1, 2, 3, 255]]], np.uint8))
    for _ in range(100):
        atlas.release(atlas.add(np.full((128, 128, 4), 255, np.uint8)))
    canvas = np.zeros((1, 2), np.uint32)

    Compositor(atlas).paint(
        canvas, np.array([(kept, 0, 0, 0, 0, NO_TINT, 255, 0, 0)], DRAW_COMMAND)
    )

    assert canvas.tolist() == [[0, 0xFF010203]]
    assert len(atlas) == 1
    assert len(atlas.arrays.pixels) < 20 * 128 * 128
