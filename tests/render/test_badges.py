import shutil
from pathlib import Path

import numpy as np
import pygame
import pytest
from screens import BLUE, GREEN, RED, block, box, drawn

from ecs_tiles import DataError, TileMap, World, component
from ecs_tiles.components import Attached, Bar, Label, Position, Sprite, Velocity
from ecs_tiles.render import badge_pictures
from ecs_tiles.systems import RenderSystem


@component(packed=True)
class Breath:
    left: float = 50.0
    charges: int = 1


def empty(**options):
    return World(TileMap.blank(30, 30, tile_size=10), view=(200, 120), **options)


def gauged(world, *more, **fields):
    bar = Bar("breath.left", color=GREEN, size=(20, 2), **fields)
    return world.spawn(Sprite(block(RED)), Position(50, 50), Breath(), bar, *more)


@pytest.mark.parametrize(
    ("left", "width"), [(50, 10), (100, 20), (250, 20), (99.9, 19), (0.1, 1), (0, 0), (-5, 0)]
)
def test_a_bar_stands_over_the_picture_and_fills_from_the_left(left, width):
    world = empty()
    world.get(gauged(world), Breath).left = left
    assert box(drawn(world), GREEN) == ((45, 45, width, 2) if width else None)


def test_a_bar_follows_scale_offsets_and_the_frames_between_ticks():
    world = empty()
    unit = gauged(world, Velocity(600, 0), offset_y=3)
    world.get(unit, Sprite).scale, world.get(unit, Sprite).offset_y = 2, 4
    world.step()
    assert box(drawn(world, 0.5), GREEN)[:2] == (45 + 5, 45 - 3 - 6 - 4)


def test_each_bar_reads_its_own_field_and_hides_without_it_or_with_its_sprite():
    world = empty()
    first = gauged(world)
    other = world.spawn(
        Breath(), Bar("Breath.Charges", 4, "blue", (8, 1)), Attached(first, (40, 0))
    )
    assert (box(drawn(world), GREEN)[2], box(drawn(world), BLUE)) == (10, (91, 52, 2, 1))
    world.remove(other, Breath)
    world.get(first, Sprite).visible = False
    assert box(drawn(world), GREEN) is box(drawn(world), BLUE) is None


def test_a_bar_that_has_been_drawn_follows_a_new_field_and_a_new_slot():
    world = empty()
    crowd = [world.spawn(Breath(), Bar("breath.left")) for _ in range(1000)]
    unit = gauged(world)
    assert box(drawn(world), GREEN)[2] == 10
    world.get(unit, Bar).of, world.get(unit, Breath).charges = "breath.charges", 25
    assert box(drawn(world), GREEN)[2] == 5
    for other in crowd:
        world.despawn(other)
    for world.get(unit, Breath).charges in 10, 20, 30, 40, 50, 60:
        world.step(2)
        assert box(drawn(world), GREEN)[2] == world.get(unit, Breath).charges // 5


@pytest.mark.parametrize(
    ("of", "message"),
    [
        ("breath", 'such as "health.hp"'),
        ("breth.left", 'no component "breth".*"breath"'),
        ("breath.lfet", 'no number "lfet".*"left"'),
        ("door.fade", "packed=True"),
    ],
)
def test_a_bar_of_nothing_is_refused_in_a_file_a_frame_and_a_save(tmp_path, of, message):
    world = empty()
    (tmp_path / "units.toml").write_text(f'[elf]\nbar = {{ of = "{of}" }}')
    with pytest.raises(DataError, match=f"elf.bar.of: .*{message}"):
        world.load_units(tmp_path)
    world.spawn(Bar(of))
    for call in lambda: drawn(world), world.snapshot:
        with pytest.raises(DataError, match=message):
            call()


def test_a_migration_takes_bars_along():
    old = empty()
    unit = gauged(old)
    renamed = empty(
        migrations=[
            lambda save: (save.drop("breath.charges"), save.rename("breath.left", "charges"))
        ]
    )
    old.get(unit, Breath).left = 3
    dropped = empty(migrations=[lambda save: save.drop("breath")])
    dropped.restore(old.snapshot())
    assert not dropped.has(unit, Bar)
    renamed.restore(old.snapshot())
    assert renamed.get(unit, Bar).of == "breath.charges"


@pytest.mark.parametrize("text", ["Wave", "7", "Éowyn <b>", "%s{0}"])
def test_a_label_is_pygames_text_standing_on_the_feet(text):
    world = empty()
    expected = pygame.surfarray.make_surface(drawn(world))
    world.spawn(Label(text, "yellow", 22, outline=False), Position(95, 60))
    pixels = drawn(world)
    letters = pygame.font.Font(None, 32).render(text, True, "yellow")
    expected.blit(letters, letters.get_rect(midbottom=(100, 65)))
    assert abs(pixels.astype(int) - pygame.surfarray.array3d(expected)).max() <= 2


def test_an_outline_is_a_black_pixel_all_round():
    world = empty()
    world.spawn(Sprite(block(RED, (100, 100))), Position(50, 90))
    world.spawn(Label("I", BLUE, 40), Position(50, 60))
    pixels = drawn(world)[10:100, 5:90]
    inked = pixels[..., 2] >= 96
    edge = np.any([np.roll(inked, step, axis) for step in (-1, 1) for axis in (0, 1)], axis=0)
    assert inked.any()
    assert np.array_equal(pixels[..., 0] == 0, edge | inked)


def test_lines_stack_over_the_bar_and_over_every_sprite():
    world = empty()
    gauged(world, label := Label("I", BLUE, 20))
    world.spawn(Sprite(block(RED, (100, 100)), layer=9), Position(50, 90))
    _, top, _, height = box(drawn(world), BLUE)
    assert top + height <= 44
    label.text = "I\r\nI"
    assert box(drawn(world), BLUE)[1] < top - height
    label.opacity = 0
    assert box(drawn(world), BLUE) is None


def test_a_label_takes_numbers_and_odd_text_but_not_a_book():
    world = empty()
    world.spawn(label := Label(12), Position(50, 50))
    assert label.text == "12"
    blank = drawn(empty())
    for label.text in "", "\0", "\n", " ", "\u200b":
        assert np.array_equal(drawn(world), blank) or label.text == "\u200b"
    label.text = "a\ud800"
    assert not np.array_equal(drawn(world), blank)
    with pytest.raises(ValueError, match="up to 250 characters"):
        label.text = "x" * 251


def test_ever_new_text_takes_no_more_and_more_pictures(monkeypatch):
    monkeypatch.setattr(badge_pictures, "LAYOUTS_KEPT", 10)
    monkeypatch.setattr(badge_pictures, "PIXELS_KEPT", 1000)
    world, fresh, sizes = empty(), empty(), []
    gauged(world, label := Label())
    for number in range(600):
        label.text = f"{number} " + "".join(chr(97 + int(digit)) for digit in str(number))
        world.step()
        pixels = drawn(world)
        sizes.append(len(world.system(RenderSystem).painter.atlas))
    gauged(fresh, Label(label.text))
    assert np.array_equal(pixels, drawn(fresh))
    assert max(sizes) < 300


@pytest.mark.parametrize("word", ["ÅH", "HÉg", "Hg"])
def test_words_and_digits_share_a_baseline(word):
    world = empty()
    world.spawn(Label(f"{word}          1", RED, 22, outline=False), Position(95, 60))
    ink = drawn(world)[..., 0] > 200
    columns = np.flatnonzero(ink.any(axis=1))
    first, digit = ink[columns[0] : columns[0] + 8], ink[columns[-1] - 3 :]
    assert np.nonzero(first)[1].max() == np.nonzero(digit)[1].max()


@pytest.mark.parametrize("contents", [b"", b"no font"])
def test_a_file_that_is_no_font_is_refused_in_a_type_and_in_a_frame(tmp_path, contents):
    (tmp_path / "a.ttf").write_bytes(contents)
    (tmp_path / "units.toml").write_text('sign.label.font = "a.ttf"')
    with pytest.raises(DataError, match=r"sign.label.font: .*not a font"):
        empty().load_units(tmp_path / "units.toml")
    (world := empty()).spawn(Label("a", font=tmp_path / "a.ttf"))
    with pytest.raises(DataError, match="not a font"):
        drawn(world)


def test_a_saved_font_that_is_gone_needs_a_migration(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("art").mkdir()
    shutil.copy(Path(pygame.__file__).with_name("freesansbold.ttf"), "art/a.ttf")
    unit = (old := empty()).spawn(Label("a", font="art\\a.ttf"))
    saved = old.snapshot()
    Path("art/a.ttf").rename("b.ttf")
    with pytest.raises(DataError, match=r'save.rename\("art/a.ttf"'):
        empty().restore(saved)
    for migration, font in [
        (lambda save: save.rename("art/a.ttf", "b.ttf"), str(tmp_path / "b.ttf")),
        (lambda save: save.drop("art/a.ttf"), None),
    ]:
        (world := empty(migrations=[migration])).restore(saved)
        assert world.get(unit, Label).font == font
