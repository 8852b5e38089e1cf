import json
import random

import pygame
import pytest

from ecs_tiles import DataError
from ecs_tiles.components import Facing, Sprite
from ecs_tiles.render.sheets import clip_frames, read_sheet


def export(*tags):
    """Four 6x6 frames, each trimmed to the 2x3 pixels at (1, 2)."""
    frames = [
        {
            "frame": {"x": 2 * index, "y": 0, "w": 2, "h": 3},
            "rotated": False,
            "spriteSourceSize": {"x": 1, "y": 2, "w": 2, "h": 3},
            "sourceSize": {"w": 6, "h": 6},
            "duration": 100 * (index + 1),
        }
        for index in range(4)
    ]
    return {"frames": frames, "meta": {"image": "C:\\art\\Hero.PNG", "frameTags": list(tags)}}


def tag(name, first=0, last=2, **rest):
    return {"name": name, "from": first, "to": last, **rest}


@pytest.fixture
def saved(tmp_path):
    picture = pygame.Surface((8, 3))
    picture.fill("white")
    pygame.image.save(picture, tmp_path / "hero.png")

    def save(document):
        text = document if isinstance(document, str) else json.dumps(document)
        (tmp_path / "hero.json").write_text(text, "utf-8-sig")
        return Sprite(tmp_path / "hero.json")

    return save


def played(sprite, clip, facing=Facing.DOWN):
    return [cut.x // 2 for cut in read_sheet(sprite).sheet.clips[clip][facing].cuts]


@pytest.mark.parametrize(
    ("direction", "repeat", "frames"),
    [
        ("forward", 0, [0, 1, 2]),
        ("reverse", "2", [2, 1, 0, 2, 1, 0]),
        ("pingpong", 0, [0, 1, 2, 1]),
        ("pingpong", "2", [0, 1, 2, 1, 0]),
        ("pingpong_reverse", 0, [2, 1, 0, 1]),
    ],
)
def test_directions_of_play(saved, direction, repeat, frames):
    assert played(saved(export(tag("spin", direction=direction, repeat=repeat))), "spin") == frames


@pytest.mark.parametrize("name", ["walk_up", "Walk Up", "WalkUp", "north-walk", "up"])
def test_tag_names_give_the_facing_and_idle_is_the_first_step(saved, name):
    sprite = saved(export(tag("walk_down", 0, 1), tag(name, 2, 3)))
    assert [played(sprite, clip, Facing.UP) for clip in ("walk", "idle")] == [[2, 3], [2]]


def test_a_hash_without_tags_loops_in_file_order(saved):
    document = export()
    document["frames"] = dict(zip("dcba", document["frames"], strict=True))
    sprite = saved(document)
    assert played(sprite, "idle") == [0, 1, 2, 3]
    assert read_sheet(sprite).sheet.clips["idle"][0].durations == (0.1, 0.2, 0.3, 0.4)


@pytest.mark.parametrize(("facing", "left"), [(Facing.RIGHT, 1), (Facing.LEFT, 3)])
def test_trimmed_frames_go_back_in_place_also_when_mirrored(saved, facing, left):
    alpha = clip_frames(saved(export(tag("idle_right"))))["idle"][facing][0][..., 3]
    assert alpha.shape == (6, 6)
    assert alpha[2:5, left : left + 2].sum() == alpha.sum() == 6 * 255


def test_a_tag_past_the_last_frame_is_named(saved):
    with pytest.raises(DataError, match=r'hero.json: meta.frameTags\[0\]: "run" runs from 0 to 4'):
        read_sheet(saved(export(tag("run", 0, 4))))


def test_a_tag_without_a_direction_serves_those_that_have_none_of_their_own(saved):
    sprite = saved(export(tag("walk", 0, 1), tag("walk_down", 2, 3)))
    assert [played(sprite, "walk", facing) for facing in Facing] == [[0, 1], [0, 1], [2, 3], [0, 1]]


def test_a_name_that_only_seems_to_have_a_direction_plays_in_full(saved):
    sprite = saved(export(tag("Power Up", 0, 1), tag("Power", 2, 3)))
    assert [played(sprite, "power up"), played(sprite, "power")] == [[0, 1], [2, 3]]


def test_tags_of_one_name_are_numbered(saved):
    sprite = saved(export(tag("Tag", 0, 1), tag("Tag", 2, 2), tag("tag", 3, 3)))
    assert [played(sprite, clip) for clip in ("tag", "tag 2", "tag 3")] == [[0, 1], [2], [3]]


@pytest.mark.parametrize("image", ["art/hero.png", "..\\out\\hero.png", "Sprite-0001.png", None])
def test_the_picture_beside_the_file_is_found(saved, tmp_path, image):
    document = export()
    document["meta"] = {"size": {"w": 8, "h": 3}} | ({"image": image} if image else {})
    assert read_sheet(saved(document)).picture == tmp_path / "hero.png"


def test_a_picture_of_another_name_and_size_is_not_taken(saved):
    document = export()
    document["meta"] = {"image": "orc.png", "size": {"w": 9, "h": 3}}
    with pytest.raises(DataError, match=r'meta\.image: there is no "orc\.png"'):
        read_sheet(saved(document))


def test_user_data_may_have_line_breaks(saved):
    text = json.dumps(export(tag("spin", data="one|two"))).replace("|", "\n")
    assert played(saved(text), "spin") == [0, 1, 2]


def test_trimming_by_a_grid_may_reach_past_the_canvas(saved):
    document = export()
    document["frames"][0]["spriteSourceSize"] |= {"x": -1, "y": 4}
    alpha = clip_frames(saved(document))["idle"][Facing.DOWN][0][..., 3]
    assert alpha[4:, 0].sum() == alpha.sum() == 2 * 255


def test_split_grid_is_named(saved):
    document = export()
    document["frames"][1]["spriteSourceSize"]["x"] = 6
    with pytest.raises(DataError, match="Split Grid"):
        read_sheet(saved(document))


def test_frames_larger_than_any_picture_are_refused(saved):
    document = export()
    document["frames"][1]["sourceSize"]["w"] = document["frames"][2]["sourceSize"]["h"] = 16_384
    with pytest.raises(DataError, match="67,108,864 pixels at most"):
        read_sheet(saved(document))


def test_damaged_exports_load_or_raise_data_errors(saved):
    rng, loaded = random.Random(1), 0
    odd = [None, -1, 0, 1, 2.0, 2.5, 1e99, 10**30, "", "\0", "\ud800", "left", [], {}, True]
    for _ in range(500):
        document = node = export(tag("walk_left", direction="pingpong", repeat=1), tag("hit"))
        while True:
            key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
            if not isinstance(node[key], dict | list) or rng.random() < 0.1:
                break
            node = node[key]
        node[key] = rng.choice(odd)
        text = json.dumps(document)
        try:
            clip_frames(saved(text[: rng.randrange(len(text))] if rng.random() < 0.1 else text))
            loaded += 1
        except DataError as error:
            assert "sheet: " in str(error)
    assert 20 < loaded < 400
