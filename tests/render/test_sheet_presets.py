import math

import pygame
import pytest

from ecs_tiles import DataError
from ecs_tiles.components import Facing, Sprite
from ecs_tiles.render.sheets import read_sheet

CLASSIC = {"idle", "walk", "cast", "thrust", "slash", "shoot", "hurt"}


@pytest.fixture
def sheet(tmp_path):
    def sheet(name, size, **fields):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        pygame.image.save(pygame.Surface(size, depth=8), tmp_path / name)
        return read_sheet(Sprite(tmp_path / name, **fields)).sheet

    return sheet


def cells(sheet, clip, facing):
    return [(cut.x // 64, cut.y // 64) for cut in sheet.clips[clip][facing].cuts]


@pytest.mark.parametrize(
    ("name", "size", "character"),
    [("People.png", (587, 391), 7), ("People.png", (580, 384), 2), ("$Boss.png", (100, 130), 0)],
)
def test_rpg_maker_rounds_each_frame_of_an_uneven_sheet_down(sheet, name, size, character):
    found = sheet(name, size, preset="rpgmaker", character=character)
    columns, rows = (3, 4) if name[0] == "$" else (12, 8)
    assert found.frame == (size[0] // columns, size[1] // rows)
    for row, facing in enumerate([Facing.DOWN, Facing.LEFT, Facing.RIGHT, Facing.UP]):
        top = math.floor((character // 4 * 4 + row) * size[1] / rows)
        lefts = [math.floor((character % 4 * 3 + n) * size[0] / columns) for n in (0, 1, 2, 1)]
        assert [cut[:2] for cut in found.clips["walk"][facing].cuts] == [(x, top) for x in lefts]


def test_one_small_character_without_its_dollar_is_named(sheet):
    with pytest.raises(DataError, match=r'starts with "\$"'):
        sheet("Boss.png", (78, 108), preset="rpgmaker")


@pytest.mark.parametrize(
    ("clip", "row", "columns"),
    [
        ("idle", 10, [0]),
        ("climb", 21, range(6)),
        ("breathe", 24, [0, 0, 1]),
        ("jump", 28, [0, 1, 2, 3, 4, 1]),
        ("sit", 32, sorted([0, 1, 2] * 5)),
        ("emote", 36, sorted([0, 1, 2] * 5)),
        ("run", 40, range(8)),
        ("combat", 44, [0, 0, 1]),
        ("1h_slash", 48, range(7)),
        ("1h_backslash", 48, [n for n in range(13) if n != 6]),
        ("1h_halfslash", 52, range(6)),
    ],
)
def test_the_newer_rows_of_lpc(sheet, clip, row, columns):
    found = sheet("hero.png", (832, 3456), preset="lpc")
    assert cells(found, clip, Facing.DOWN) == [(column, row) for column in columns]


@pytest.mark.parametrize(
    ("size", "has"),
    [
        ((832, 1344), set()),
        ((1536, 1344 + 3 * 768), set()),
        ((832, 2944), {"run"}),
        ((1152, 2944 + 512), {"run"}),
        ((1152, 3456 + 768), {"run", "1h_slash"}),
    ],
)
def test_the_rows_of_oversized_weapons_are_not_taken_for_newer_ones(sheet, size, has):
    clips = sheet("hero.png", size, preset="lpc").clips.keys()
    assert clips >= CLASSIC and clips & {"run", "1h_slash"} == has


@pytest.mark.parametrize(
    ("name", "width", "clip", "columns"),
    [
        ("walk.png", 576, "walk", range(1, 9)),
        ("walk.png", 832, "walk", range(1, 9)),
        ("hero.png", 832, "walk", range(1, 9)),
        ("Hero_Run.png", 832, "run", range(8)),
        ("spellcast.png", 448, "cast", range(7)),
        ("slash/light.png", 384, "slash", range(6)),
        ("1h_slash.png", 832, "1h_slash", range(7)),
        ("idle.png", 832, "idle", [0, 0, 1]),
        ("combat_idle.png", 128, "combat", [0, 0, 1]),
        ("hero.png", 512, "walk", range(8)),
    ],
)
def test_lpc_sheets_of_one_animation(sheet, name, width, clip, columns):
    found = sheet(name, (width, 256), preset="lpc")
    for row, facing in enumerate([Facing.UP, Facing.LEFT, Facing.DOWN, Facing.RIGHT]):
        assert cells(found, clip, facing) == [(column, row) for column in columns]
        assert cells(found, "idle", facing)[0] == (0, row)


def test_an_lpc_animation_of_one_row_serves_every_direction(sheet):
    found = sheet("hurt.png", (832, 64), preset="lpc")
    assert all(cells(found, "hurt", side) == [(n, 0) for n in range(6)] for side in Facing)
