import numpy as np
import pygame
import pytest

from ecs_tiles.tools.cli import main
from ecs_tiles.tools.preview import BODY, FEET

UNITS = """
[walker]
sprite = { frame = [8, 12], offset_y = 10 }
body = { size = [20, 12] }
[goblin]
extends = "walker"
sprite = { sheet = "goblin.png" }
tile_step = {}
"""
COLORS = [(200, 10 + 20 * row, 10 + 20 * col) for row in range(4) for col in range(2)]


@pytest.fixture
def preview(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sheet = pygame.Surface((16, 48))
    for index, color in enumerate(COLORS):
        sheet.fill(color, (index % 2 * 8, index // 2 * 12, 8, 12))
    pygame.image.save(sheet, "goblin.png")
    (tmp_path / "units.toml").write_text(UNITS)
    return lambda *arguments: main(["preview", "units.toml", *arguments])


def blobs(color):
    """The rectangles of a colour in the picture, from the left and then from the top."""
    mask = pygame.mask.from_threshold(pygame.image.load("out.png"), pygame.Color(color), (1, 1, 1))
    return sorted(mask.get_bounding_rects(), key=lambda rect: rect.topleft)


def test_every_frame_is_drawn_with_its_feet_and_body_where_the_game_has_them(preview):
    assert preview("Goblin", "-o", "out.png") == 0
    # The first column is both idle and the first of walk.
    assert [len(blobs(color)) for color in COLORS] == [2, 1] * 4
    picture = blobs(COLORS[0])[0]
    feet = np.add(picture.midbottom, (0, 2 * 10))
    assert picture.size == (2 * 8, 2 * 12)
    assert tuple(feet) in [rect.center for rect in blobs(FEET)]
    assert (*(feet - (20, 12)), 2 * 20, 2 * 12) in [tuple(rect) for rect in blobs(BODY)]


def test_fields_are_printed_with_the_type_that_they_came_from(preview, capsys):
    preview("goblin", "-o", "out.png")
    lines = {" ".join(line.split()) for line in capsys.readouterr().out.splitlines()}
    assert lines >= {
        "[goblin] # extends walker",
        'sprite.sheet = "goblin.png" # from goblin',
        "sprite.frame = [8, 12] # from walker",
        "body.blocks = true # default",
        "tile_step = {} # from goblin",
        'direction.facing = "down" # default, with sprite',
    }


def test_a_type_without_a_picture_shows_its_body(preview):
    assert preview("walker", "-o", "out.png") == 0
    assert (40, 24) in [rect.size for rect in blobs(BODY)]


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["gobiln", "-o", "out.png"], 'Did you mean "goblin"?'),
        (["-o", "out.txt"], "the name must end in"),
        (["-o", "units.toml/out.png"], "cannot be written"),
    ],
)
def test_a_fault_is_a_message(preview, capsys, arguments, message):
    assert preview(*arguments) == 1
    assert message in capsys.readouterr().err
