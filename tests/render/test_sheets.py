import numpy as np
import pygame
import pytest

from ecs_tiles import DataError
from ecs_tiles.components import ClipLayout, Facing, Sprite
from ecs_tiles.render.sheets import clip_frames, read_sheet


def corners(sprite, clip):
    """For up, right, down and left, where each of a clip's frames starts in the picture."""
    return [[cut[:2] for cut in run.cuts] for run in read_sheet(sprite).sheet.clips[clip]]


def blank(width, height):
    return pygame.Surface((width, height))


def test_the_default_layout():
    sprite = Sprite(blank(20, 80), frame=(10, 20))
    assert corners(sprite, "idle") == [[(0, y)] for y in (0, 20, 40, 60)]
    assert corners(sprite, "walk") == [[(0, y), (10, y)] for y in (0, 20, 40, 60)]


@pytest.mark.parametrize(
    ("name", "size", "character", "x", "y"),
    [
        ("People.png", (120, 80), 6, 60, 40),
        ("$Boss.png", (30, 40), 0, 0, 0),
        ("!$Gate.png", (30, 40), 0, 0, 0),
    ],
)
def test_rpg_maker(tmp_path, name, size, character, x, y):
    pygame.image.save(blank(*size), tmp_path / name)
    sprite = Sprite(tmp_path / name, preset="RPGMaker", character=character)
    rows = [y + 30, y + 20, y, y + 10]
    assert corners(sprite, "idle") == [[(x + 10, row)] for row in rows]
    assert corners(sprite, "walk") == [[(x + dx, row) for dx in (0, 10, 20, 10)] for row in rows]


@pytest.mark.parametrize(
    ("clip", "rows", "columns"),
    [
        ("cast", (0, 3, 2, 1), range(7)),
        ("thrust", (4, 7, 6, 5), range(8)),
        ("idle", (8, 11, 10, 9), [0]),
        ("walk", (8, 11, 10, 9), range(1, 9)),
        ("slash", (12, 15, 14, 13), range(6)),
        ("shoot", (16, 19, 18, 17), range(13)),
        ("hurt", (20, 20, 20, 20), range(6)),
    ],
)
def test_lpc(clip, rows, columns):
    expected = [[(64 * column, 64 * row) for column in columns] for row in rows]
    assert corners(Sprite(blank(832, 1344), preset="lpc"), clip) == expected


def test_columns_of_directions_spaced_out_inside_an_atlas():
    sprite = Sprite(
        blank(458, 305),
        frame=(16, 16),
        origin=(391, 51),
        spacing=(1, 1),
        by_column=True,
        directions=("left", "down", "up", "right"),
        clips={"walk": ClipLayout((1, 2))},
    )
    assert corners(sprite, "walk") == [[(x, 68), (x, 85)] for x in (425, 442, 408, 391)]


@pytest.mark.parametrize("mirror", [True, False])
def test_a_missing_side_is_the_other_one(mirror):
    picture = blank(3, 2)
    picture.set_at((0, 1), "red")
    sprite = Sprite(picture, frame=(3, 1), directions=("down", "right"), mirror=mirror)
    reds = {side: frames[0][0, :, 0] for side, frames in clip_frames(sprite)["idle"].items()}
    np.testing.assert_array_equal(reds[Facing.RIGHT], [255, 0, 0])
    np.testing.assert_array_equal(reds[Facing.LEFT], [0, 0, 255] if mirror else [255, 0, 0])
    np.testing.assert_array_equal(reds[Facing.UP], [0, 0, 0])


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"frame": (50, 10)}, "frame: 50x10 does not fit"),
        ({"frame": (12, 10)}, "frame: 12x10 does not divide"),
        ({"frame": (0, 10)}, "frame: must be two whole numbers"),
        ({"frame": 10}, "frame: must be two whole numbers"),
        ({"frame": (10, 20)}, "directions: .* has 2 rows"),
        ({"origin": (40, 0)}, "origin: .* is outside"),
        ({"preset": "lcp"}, 'preset: .* Did you mean "lpc"'),
        ({"preset": "rpgmaker"}, "preset: .* not 12x8"),
        ({"preset": "rpgmaker", "character": 8}, "character: must be from 0 to 7"),
        ({"character": 1}, "character: only"),
        ({"directions": ("dwn",)}, 'directions: .* Did you mean "down"'),
        ({"mask": blank(4, 4)}, "mask: .* 40x40"),
        ({"clips": {"a": ClipLayout((1,))}}, "clips.a.frames: there is no column 1"),
        ({"clips": {"a": ClipLayout((0,), row=-1)}}, "clips.a: there is no row -1"),
        ({"clips": {"a": ClipLayout((0,), durations=(1, 2))}}, "clips.a.durations: has 2 for 1"),
        ({"clips": {"a": ClipLayout((0,), durations=(0,))}}, "clips.a.durations: must be above"),
    ],
)
def test_faults_name_their_key(fields, message):
    with pytest.raises(DataError, match=f"^units.toml: orc.sprite.{message}"):
        read_sheet(Sprite(blank(40, 40), **fields), "units.toml: orc.sprite")
