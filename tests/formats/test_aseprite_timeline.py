"""Whatever the options of an export, it shows what the sprite shows in Aseprite."""

import itertools
import json

import numpy as np
import pygame
import pytest

from ecs_tiles import DataError
from ecs_tiles.components import Facing, Sprite
from ecs_tiles.render.sheets import clip_frames, read_sheet

LAYERS = ["shadow", "Layer 1", "hat (red)"]
TAGS = [("idle", 0, 1), ("all moves", 3, 8), ("walk", 3, 6), ("attack2", 7, 8), ("die", 9, 11)]
BLANK = {0, 5, 11}
COUNT = 12


def cel(layer, frame):
    """A row of four pixels. Each layer covers the right part of the one below, or is missing."""
    pixels = np.zeros((1, 4, 4), np.uint8)
    if frame not in BLANK and (layer, frame) not in [(0, 3), (2, 4)]:
        pixels[0, layer : layer + 2] = (10 * frame, 50 * layer, 7, 255)
    return pixels


def painted(frame, layers=(0, 1, 2)):
    pixels = np.zeros((1, 4, 4), np.uint8)
    for own in (cel(layer, frame) for layer in layers):
        pixels = np.where(own[..., 3:], own, pixels)
    return pixels


def samples(name, split_layers=False, split_tags=False, ignore_empty=False, title="hero 2"):
    """The name, pixels and duration of each entry, in the order in which Aseprite lists them."""
    if name is None:
        name = (
            "{title}" + " ({layer})" * split_layers + " #{tag}" * split_tags + " {frame}.aseprite"
        )
    for tag in TAGS if split_tags else [None]:
        for layers in [[0], [1], [2]] if split_layers else [[0, 1, 2]]:
            for output, frame in enumerate(range(tag[1], tag[2] + 1) if tag else range(COUNT)):
                holders = [each for each in TAGS if each[1] <= frame <= each[2]]
                inner = tag or min(holders, key=lambda each: each[2] - each[1], default=("", 0))
                parts = {"title": title, "layer": LAYERS[layers[0]], "tag": inner[0]}
                parts |= {"frame": output, "frame1": output + 1, "tagframe": frame - inner[1]}
                pixels = painted(frame, layers)
                if pixels.any() or not ignore_empty:
                    yield name.format(**parts), pixels, 100 + frame


@pytest.fixture
def export(tmp_path):
    def export(entries, tags=TAGS, as_hash=False, **meta):
        names, rows, durations = zip(*entries, strict=True)
        picture = pygame.image.frombytes(np.vstack(rows).tobytes(), (4, len(rows)), "RGBA")
        pygame.image.save(picture, tmp_path / "hero.png")
        frames = [
            {"frame": {"x": 0, "y": row, "w": 4, "h": 1}, "duration": duration}
            for row, duration in enumerate(durations)
        ]
        pairs = list(zip(names, frames, strict=True))
        if as_hash:
            listed = "{" + ",".join(f'"{name}": {json.dumps(own)}' for name, own in pairs) + "}"
        else:
            listed = json.dumps([own | {"filename": name} for name, own in pairs])
        meta = {"image": "hero.png", "layers": [{"name": name} for name in LAYERS]} | meta
        meta["frameTags"] = [{"name": name, "from": a, "to": b} for name, a, b in tags]
        (tmp_path / "hero.json").write_text(f'{{"frames": {listed}, "meta": {json.dumps(meta)}}}')
        return Sprite(tmp_path / "hero.json")

    return export


def shown(sprite, clip):
    """The frames that a clip plays, known by their durations and checked by their pixels."""
    run = read_sheet(sprite).sheet.clips[clip][Facing.DOWN]
    numbers = [round(seconds * 1000) - 100 for seconds in run.durations]
    for number, pixels in zip(numbers, clip_frames(sprite)[clip][Facing.DOWN], strict=True):
        np.testing.assert_array_equal(pixels, painted(number))
    return numbers


@pytest.mark.parametrize("options", [*itertools.product([False, True], repeat=3)], ids=str)
@pytest.mark.parametrize(
    "name", [None, "{title}_{layer}_{tag}_{tagframe}", "{tag}-{frame}-{layer}.png"]
)
def test_every_tag_plays_its_own_frames(export, name, options):
    sprite = export(samples(name, *options), as_hash=name is None)
    for tag, first, last in TAGS:
        expected = [n for n in range(first, last + 1) if not (options[2] and n in BLANK)]
        assert shown(sprite, tag) == expected


@pytest.mark.parametrize(
    "name", ["", "{tag}", "{title}", "{frame}", "{frame1}", "{title} {frame1}.ase", "{tag}{frame1}"]
)
@pytest.mark.parametrize("as_hash", [False, True])
def test_any_format_of_names_will_do_for_a_plain_export(export, name, as_hash):
    sprite = export(samples(name), as_hash=as_hash)
    assert [shown(sprite, "walk"), shown(sprite, "die")] == [[3, 4, 5, 6], [9, 10, 11]]


def test_names_may_count_from_one_with_untagged_frames_at_either_end(export):
    assert shown(export(samples("hero_{frame1}"), [("walk", 3, 4)]), "walk") == [3, 4]


@pytest.mark.parametrize("name", ["chest2.aseprite", "chest 2.aseprite", "Sprite-0001.aseprite"])
def test_digits_in_the_title_of_a_single_frame_are_no_frame_number(export, name):
    assert shown(export([(name, painted(1), 101)], [("idle", 0, 0)]), "idle") == [1]


def test_layers_whose_names_have_no_frame_numbers_go_by_their_order(export):
    assert shown(export(samples("{title}_{layer}", True)), "walk") == [3, 4, 5, 6]


def test_split_layers_and_tags_need_not_be_listed(export):
    sprite = export(samples(None, True, True), tags=[], layers=[])
    assert [shown(sprite, "walk"), shown(sprite, "attack2")] == [[3, 4, 5, 6], [7, 8]]


def test_split_layers_without_tags_play_through(export):
    assert shown(export(samples(None, True), tags=[]), "idle") == list(range(COUNT))


def test_versions_that_moved_their_tags_to_make_up_for_ignored_frames(export):
    entries = list(samples(None, ignore_empty=True))
    assert shown(export(entries, [("walk", 2, 4)], version="1.2.25-x64"), "walk") == [3, 4, 6]
    assert shown(export(entries, [("walk", 2, 4)], version="1.2.40-x64"), "walk") == [2, 3, 4]


def test_a_tag_that_is_all_blank_shows_nothing(export):
    sprite = export(samples(None, ignore_empty=True), [("gone", 5, 5), ("over", 11, 11)])
    assert not any(clip_frames(sprite)[clip][Facing.DOWN][0].any() for clip in ("gone", "over"))


def test_one_tag_exported_by_itself(export):
    entries = [entry for entry in samples(None, split_tags=True) if "#die" in entry[0]]
    sprite = export(entries)
    assert shown(sprite, "die") == [9, 10, 11]
    assert "attack2" not in clip_frames(sprite)


def test_a_selection_of_frames_is_refused_since_its_tags_do_not_fit(export):
    with pytest.raises(DataError, match=r'"attack2" runs from 7 to 8, .* Export all frames'):
        read_sheet(export(list(samples(None))[:5]))


def test_several_sprites_in_one_sheet(export):
    entries = [
        (f"{title} {number}.ase", painted(frame), 100 + frame)
        for title, frames in [("calm", [1, 2]), ("cross", [6, 7, 8])]
        for number, frame in enumerate(frames)
    ]
    sprite = export(entries, [("idle", 0, 1), ("kick", 0, 0), ("hit", 1, 2)])
    assert [shown(sprite, clip) for clip in ("idle", "kick", "hit")] == [[1, 2], [6], [7, 8]]
    with pytest.raises(DataError, match="holds 2 sprites"):
        read_sheet(export(entries, [("hit", 0, 1)]))


@pytest.mark.parametrize("name", ["{0}_{1}:{2}", "{0} #{1} {2}.aseprite"])
def test_several_sprites_whose_tags_are_named_after_them(export, name):
    entries = [
        (name.format(title, "hit", number), painted(frame), 100 + frame)
        for title, frames in [("orc", [1, 2]), ("elf", [6, 7, 8])]
        for number, frame in enumerate(frames)
    ]
    sprite = export(entries, [("orc_hit", 0, 1), ("elf_hit", 0, 2)])
    assert [shown(sprite, "orc_hit"), shown(sprite, "elf_hit")] == [[1, 2], [6, 7, 8]]


def test_layers_go_together_by_their_opacity_blend_mode_and_z_index(export):
    def pixel(**top):
        colors = {"low": (200, 100, 0, 255), "top": (100, 100, 100, top.pop("alpha", 255))}
        entries = [
            (f"a ({name}).ase", np.full((1, 4, 4), c, "u1"), 1) for name, c in colors.items()
        ]
        sprite = export(entries, [], layers=[{"name": "low"}, {"name": "top", **top}])
        return clip_frames(sprite)["idle"][Facing.DOWN][0][0, 0].tolist()

    assert pixel() == [100, 100, 100, 255]
    assert pixel(alpha=51) == [180, 100, 20, 255]
    assert pixel(blendMode="addition") == [255, 200, 100, 255]
    assert pixel(cels=[{"frame": 0, "zIndex": -1}]) == [200, 100, 0, 255]
    with pytest.raises(DataError, match=r'layer "top": its blend mode "hsl_hue" .* "Split Layers"'):
        pixel(blendMode="hsl_hue")


def test_a_frame_of_layers_is_mirrored_whole(export):
    frames = clip_frames(export(samples(None, True), [("walk_right", 4, 4)]))["walk"]
    np.testing.assert_array_equal(frames[Facing.LEFT][0], painted(4)[:, ::-1])
