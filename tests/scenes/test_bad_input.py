"""Whatever is in a unit or scene file, the result is a load or a DataError."""

import re

import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ecs_tiles import DataError, load_scene
from ecs_tiles.tools.check import find_faults
from ecs_tiles.world import engine_of

FILES = {
    "units.toml": """
[walker]
sprite = { sheet = "a.png", frame = [8, 8], mask = "a.png", color_key = [1, 2, 3], origin = [0, 0] }
body = { size = [4, 4], blocks = true, crosses = ["ground"] }
[hero]
extends = ["walker"]
controlled = { speed = 10 }
sprite.clips.run = { frames = [0, 1], row = 0, durations = [0.5], directions = ["down"] }
clip = { name = "run", elapsed = 0 }
position = { x = 1, y = 2 }
[guard]
extends = "walker"
direction = { facing = "left" }
patrol = { route = [[1, 1], [2, 1]], loop = true }
chase = { target = "hero", sight = 5 }
identity = { name = "Ann" }
""",
    "scene.toml": """
units = ["units.toml"]
solid = ["Scenery"]
obstacles = { water = ["Above"] }
above = ["Scenery"]
camera = { follow = "hero", zoom = 2, focus = [1, 2], mode = "drag", dead_zone = [1, 1] }
input = { jump = ["space"] }
[map]
rows = ["####", "#@.~", "#..T"]
tile_size = [8, 8]
tileset = "a.png"
margin = 0
legend."@" = { spawn = "hero", on = "." }
legend."~" = { tile = [0, 1], seconds = 0.5, solid = "water" }
legend.T = { picture = "a.png", depth = "sorted", stands = 1 }
legend."." = { color = "#102030" }
[[spawn]]
type = "guard"
name = "Bob"
at = [2, 2]
sprite = { layer = 1, spacing = [0, 0] }
[[spawn]]
at = [1, 2]
door = { scene = "scene.toml", arrive = [2, 1], size = [1, 1] }
""",
}
VALUES = [
    *("0", "-1", "2.0", "0.5", "1e308", "-1e308", "1e-320", "nan", "inf", "9" * 18, "9" * 30),
    *("0x" + "f" * 5000, "true", "false", "1979-05-27", "07:32:00", "[]", "[[]]", "[1]", "{}"),
    *("[1, 2, 3]", "[1e300, -1e300]", '["", ""]', "{ a = { b = 1 } }", '""', '" "', '"."'),
    *(r'"\u0000"', '"é\\n"', '"hero"', '"guard"', '"scene.toml"', '"a.png"', f'"{"x" * 5000}"'),
]
KEYS = ["extends", "map", "spawn", "type", "sprite", "BODY", "door", "grid_cell", '""', "x", "a.b"]
VALUE = r'"[^"\n]*"(?! =)|\b[\d.]+\b|true|\[[^][\n]*\](?<!\w\])|\[[\d, ]+\]|\{[^{}]*\}'
CHANGES = [(VALUE, VALUES), (r"\w+(?= =|\])", KEYS), (r".*\n", [""]), (r".", ["", "[", "\\", "\0"])]


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bad")
    pygame.image.save(pygame.Surface((16, 32)), folder / "a.png")

    def write(**texts):
        for name, text in FILES.items():
            (folder / name).write_bytes(texts.get(name.removesuffix(".toml"), text).encode())
        return folder / "scene.toml"

    return write


def mutated(text, random):
    pattern, replacements = random.choices(CHANGES, [8, 2, 1, 1])[0]
    starts = re.finditer(f"(?=({pattern}))", text)
    start, end = random.choice([match.span(1) for match in starts])
    return text[:start] + random.choice(replacements) + text[end:]


def test_the_files_are_sound_to_begin_with(write):
    assert find_faults(write()) == ((), 1)


@settings(max_examples=250)
@given(st.randoms(use_true_random=True), st.sampled_from(["units", "scene"]), st.integers(1, 2))
def test_a_mutated_file_loads_or_is_refused(write, random, name, count):
    text = FILES[f"{name}.toml"]
    for _ in range(count):
        text = mutated(text, random)
    path = write(**{name: text})
    faults, _ = find_faults(path)
    try:
        load_scene(path).close()
    except DataError as error:
        assert faults
        assert len(str(error)) < 50_000
    assert all(".toml" in fault or ".png" in fault for fault in faults)


@pytest.mark.parametrize(
    "line, remedy",
    [
        ("extends =\xa0'a'", "A no-break space cannot stand there."),
        ("extends = \u201ca\u201d", "A left double quotation mark cannot stand there."),
        (r'sprite.sheet = "art\a.png"', "Write a path with / or in 'single quotes'."),
    ],
)
def test_what_looks_like_toml_but_is_not_is_explained(write, line, remedy):
    with pytest.raises(DataError) as raised:
        load_scene(write(units=f"[hero]\r\n{line}\r\n"))
    assert str(raised.value).endswith(remedy)


def test_the_error_for_a_huge_file_stays_readable(write):
    units = "".join(f"[t{n}]\nextends = 'u{n}'\n" for n in range(2000))
    with pytest.raises(DataError) as raised:
        load_scene(write(units=f"[{'a' * 10**5}]\nbdy = 1\n{FILES['units.toml']}{units}"))
    first, *_, last = lines = str(raised.value).splitlines()
    assert len(first) < 1000
    assert first.endswith('no such component. Did you mean "body"?')
    assert (len(lines), last) == (51, "And 1,951 more. `ecs-tiles check` lists them all.")


def test_a_folder_of_unit_files_skips_hidden_folders(write):
    folder = write().parent / "types"
    (folder / ".cache").mkdir(parents=True)
    (folder / ".cache" / "other.toml").write_text("not = 'a type'")
    (folder / "all.toml").write_text("[hero]\n[guard]")
    world = load_scene(write(scene=FILES["scene.toml"].replace("units.toml", "types")))
    assert list(engine_of(world).unit_types) == ["hero", "guard"]
