"""Slips in a script, in data and in code."""

import json

import jsonschema
import pygame
import pytest

from ecs_tiles import DataError, component, load_scene
from ecs_tiles.components import Position, Script, Sprite
from ecs_tiles.formats.toml import read_toml
from ecs_tiles.steps import Face, Play, Signal, Together, Tween, Wait, Walk, step
from ecs_tiles.tools.check import find_faults
from ecs_tiles.tools.declarations import as_data, as_toml
from ecs_tiles.tools.schemas import units_schema

SCENE = """
units = ["units.toml"]
map.rows = "....#."
spawn = [{type = "elder", at = [0, 0]}, {type = "hero", at = [1, 0]}, {type = "hen", at = [2, 0]},
    {type = "hen", at = [3, 0], name = "Clara"}]
"""
UNITS = """
hero.sprite = {sheet = "sheet.png", frame = [8, 8], clips.wave.frames = [1]}
ghost.extends = "hero"
hen = {body = {}}
[elder]
sprite = {sheet = "sheet.png", frame = [8, 8], clips.bow.frames = [0, 1]}
script.steps = [{wait = 0.1}, %s]
"""
EVERY_STEP = """
{ wait_for = "greeted" }, { pan = "elder", seconds = 1 }, { pan = [10.5, 20] }, { hold = "hero" },
{ together = [{ walk = [5, 0] }, { walk = "clara", who = "hero", speed = 50, nearest = true }] },
{ look_at = "hero" }, { despawn = "clara" }, { set = "sprite.visible", to = false },
{ face = "left" }, { play = "bow" }, { play = "wave", who = "ghost", loop = true },
{ signal = "gate" }, { release = "hero" }, { set = "sprite.tint", to = "red" },
{ tween = "sprite.opacity", to = 0, seconds = 1, ease = "out" }, { tween = "position", to = [1, 2] }
"""


@pytest.fixture
def scene(tmp_path):
    def write(steps):
        pygame.image.save(pygame.Surface((16, 8)), tmp_path / "sheet.png")
        (tmp_path / "units.toml").write_text(UNITS % steps)
        (tmp_path / "scene.toml").write_text(SCENE)
        return tmp_path / "scene.toml"

    return write


def is_valid(scene):
    validator = jsonschema.Draft7Validator(json.loads(json.dumps(units_schema())))
    return validator.is_valid(read_toml(scene.with_name("units.toml")))


def test_every_step_passes_check_and_the_schema_and_is_written_back_alike(scene):
    path = scene(EVERY_STEP)
    assert find_faults(path) == ((), 1) and is_valid(path)
    [(_, (script,))] = load_scene(path).query(Script)
    again = load_scene(scene(as_toml(as_data(script.steps[1:]))[1:-1]))
    assert again.get(again.find("elder"), Script).steps == script.steps


@pytest.mark.parametrize(
    "steps, place, cause, breaks_schema",
    [
        ("{ wlak = [1, 0] }", ".wlak", 'no such step. Did you mean "walk"?', True),
        ('{ who = "hero", fase = "up" }', ".fase", 'Did you mean "face"?', True),
        ("{ together = [{ wiat = 1 }] }", ".together[0].wiat", 'Did you mean "wait"?', True),
        ("{}", "", "names no step", True),
        ('"wait"', "", "expected a table", True),
        ('{ wait = 1, face = "up" }', "", "are two steps", True),
        ("{ wait = -1 }", ".wait", "a number >= 0", True),
        ("{ wait = 1, seconds = 2 }", ".seconds", "gives this already", True),
        ('{ face = "lefft" }', ".face", 'Did you mean "left"?', True),
        ("{ walk = [1, 0], sped = 3 }", ".sped", 'Did you mean "speed"?', True),
        ('{ play = "bwo" }', ".play", 'Did you mean "bow"?', False),
        ('{ tween = "sprite.opacty", to = 0 }', ".tween", 'Did you mean "opacity"?', False),
        ('{ tween = "sprit.opacity", to = 0 }', ".tween", 'Did you mean "sprite"?', False),
        ('{ tween = "sprite", to = 0 }', ".tween", "a component and a field", False),
        ('{ tween = "sprite.visible", to = true }', ".tween", "a `set` step", False),
        ('{ tween = "sprite.opacity", to = 2 }', ".to", "a number <= 1", False),
        ('{ tween = "sprite.opacity" }', "", "needs a value for to", True),
        ('{ tween = "sprite.angle", to = 1, ease = "ot" }', ".ease", 'Did you mean "out"?', True),
        ('{ set = "sprite.sheet", to = "shet.png" }', ".to", "sheet.png", False),
    ],
)
def test_a_slip_stops_a_load(scene, steps, place, cause, breaks_schema):
    path = scene(steps)
    with pytest.raises(DataError) as caught:
        load_scene(path)
    [fault] = caught.value.faults
    assert f"units.toml: elder.script.steps[1]{place}: " in fault and cause in fault
    assert find_faults(path)[0] == (fault,)
    assert is_valid(path) != breaks_schema


@pytest.mark.parametrize(
    "steps, place, cause, raises",
    [
        ('{ walk = [5, 0], who = "heor" }', "who", 'Did you mean "hero"?', True),
        ('{ together = [{ pan = "eldr" }] }', "together[0].pan", 'Did you mean "elder"?', True),
        ('{ hold = "Klara" }', "hold", 'Did you mean "clara"?', True),
        ('{ face = "up", who = "hen" }', "who", "any of 2 units", True),
        ('{ play = "waev", who = "hero" }', "play", 'Did you mean "wave"?', True),
        ('{ play = "waev", who = "ghost" }', "play", 'Did you mean "wave"?', False),
        ('{ play = "bow", who = "clara" }', "play", "has no sprite", False),
        ('{ tween = "label.opacity", to = 0 }', "tween", "has no label", False),
        ("{ walk = [6, 0] }", "walk", "outside the 6x1 map", False),
        ('{ walk = [4, 0], who = "clara" }', "walk", "is solid", False),
        ('{ look_at = "heor" }', "look_at", 'Did you mean "hero"?', True),
    ],
)
def test_check_finds_what_depends_on_the_scene(scene, steps, place, cause, raises):
    [fault], _ = find_faults(path := scene(steps))
    assert f"units.toml: elder.script.steps[1].{place}: " in fault
    assert cause.lower() in fault.lower()
    world = load_scene(path)
    if raises:
        with pytest.raises(DataError, match=r"elder: script.steps\[1\]: ") as caught:
            world.step(10)
        assert cause.lower() in str(caught.value).lower()
    world.step(10)
    assert not list(world.query(Script))


def test_a_name_whose_unit_has_gone_is_no_slip(world, log):
    bob = world.spawn(Position(), name="bob")
    world.spawn(Script([Wait(0.1), Face("up", "bob"), Play("bow", "bob"), Signal("done")]))
    world.despawn(bob)
    world.step(6)
    assert log == [(6, "done")]


@pytest.mark.parametrize(
    "make, error",
    [
        (lambda: Wait(float("nan")), "finite"),
        (lambda: Walk((1.5, 2)), "whole number"),
        (lambda: Face("lefft"), '"left"'),
        (lambda: Tween("sprite.opacty", 0, 1), '"opacity"'),
        (lambda: Together([Wait(1), 2]), r"steps\[1\]"),
        (lambda: Script([Wait]), "list of steps"),
        (lambda: Script(Wait(1)), "list of steps"),
    ],
)
def test_code_is_checked_as_data_is(make, error):
    with pytest.raises((DataError, TypeError), match=error):
        make()


def test_a_step_of_ones_own_works_from_its_one_declaration(scene):
    @step
    class SayLines:
        lines: list[str]
        wait: float = 1.0

    @step
    class Vanish:
        def start(self, world, entity):
            world.remove(entity, Sprite)

    path = scene('{ wait = 2, say_lines = ["a", "b"] }, { vanish = true }')
    assert is_valid(path)
    world = load_scene(path)
    assert world.get(elder := world.find("elder"), Script).steps[1:] == (
        SayLines(["a", "b"], 2),
        Vanish(),
    )
    world.step(6)
    assert not world.has(elder, Sprite)
    with pytest.raises(DataError, match='Did you mean "say_lines"'):
        load_scene(scene('{ say_line = ["a"] }'))


def test_a_games_own_script_component_wins_in_data_and_in_saves(world):
    built_in = world.spawn(Script([Wait(1)]))

    own = component(type("Script", (), {"__annotations__": {"file": str}}))
    unit = world.spawn(script={"file": "intro"})
    saved = world.snapshot()
    world.despawn([unit, built_in])
    world.restore(saved)
    assert world.get(unit, own).file == "intro" and world.get(built_in, Script).steps == (Wait(1),)


def test_check_knows_the_types_that_a_step_attaches(scene):
    faults, _ = find_faults(scene('{ set = "attachments.types", to = ["hen", "gohst"] }'))
    assert faults[0].endswith('steps[1].to: no unit type is called "gohst". Did you mean "ghost"?')
