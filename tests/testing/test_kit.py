import os
import subprocess
import sys

import pygame
import pytest

from ecs_tiles import Bumped, Recorder
from ecs_tiles.components import Body, Controlled, Position, Velocity
from ecs_tiles.systems import MovementSystem
from ecs_tiles.testing import (
    as_text,
    assert_frame,
    assert_replay,
    collect,
    press,
    run,
    scene,
    until,
)
from ecs_tiles.testing.plugin import UPDATE_FRAMES
from ecs_tiles.testing.scenes import excerpt


def corridor():
    return scene("h..#", {"h": [Controlled(64), Body()]})


def test_a_legend_holds_types_and_components_and_the_world_prints_back(tmp_path):
    (tmp_path / "units.toml").write_text("[goblin]\nvelocity.x = 32\n[bat]")
    legend = {"x": "goblin", "y": ["goblin", Velocity(-32, 0)]}
    world = scene("\n  x..#\n  x..y\n  ....\n", legend, units=tmp_path / "units.toml")
    world.spawn("bat", at=(0, 2))
    world.spawn("goblin", at=(1, 2))
    world.spawn(Position(999, 999))
    run(world, dt=1)
    assert as_text(world) == ".x.#\n.xy.\nb.x@"
    assert (world.find("y"), world.clock.dt) == (3, 1 / 60)
    with pytest.raises(ValueError, match=r'"z" at \(1, 0\) is not in the legend'):
        scene(".z")


def test_one_system_runs_alone_and_sees_the_input():
    world, seen = corridor(), []
    world.get(1, Velocity).x = 10
    run(world, MovementSystem, ticks=2, dt=1)
    world.input.tap("interact")
    run(world, lambda world, dt: seen.append(world.input.pressed("interact")), ticks=2)
    assert (world.get(1, Position).x, seen) == (20, [True, False])


def test_pressing_waiting_and_collecting():
    world = corridor()
    bumps = collect(world, Bumped)
    press(world, "right", ticks=30)
    with pytest.raises(AssertionError, match="after 9 ticks"):
        until(world, lambda: bumps, limit=9)
    assert as_text(world) == ".h.#"
    world.input.press("right")
    assert until(world, lambda: bumps) == 34  # 36 pixels at 64 a second.
    assert bumps == [Bumped(1, (3, 0), None)]


def test_frames_are_compared_explained_and_updated(tmp_path, monkeypatch):
    world, path = corridor(), tmp_path / "frames/hall.png"
    monkeypatch.delenv(UPDATE_FRAMES, raising=False)
    with pytest.raises(AssertionError, match=r"does not exist.*--update-frames"):
        assert_frame(world, path)
    with monkeypatch.context() as patch:
        patch.setenv(UPDATE_FRAMES, "1")
        assert_frame(world, path)
    world.add_system(lambda world, surface: surface.fill((0, 3, 0), (5, 6, 2, 1)), "overlay")
    with pytest.raises(AssertionError, match=r"2 pixels, first at \(5, 6\)"):
        assert_frame(world, path)
    difference = pygame.image.load(tmp_path / "frames/hall.diff.png")
    assert [difference.get_at((x, 6)).r for x in (4, 5, 6)] == [0, 255, 255]
    assert_frame(world, path, tolerance=3)
    assert list(path.parent.iterdir()) == [path]


def test_a_replay_is_a_test(tmp_path):
    with Recorder(world := corridor(), tmp_path / "run"):
        press(world, "right", ticks=70)
    assert_replay(corridor(), tmp_path / "run")
    changed = corridor()
    changed.add_system(lambda world, dt: world.clock.tick == 3 and world.spawn())
    with pytest.raises(AssertionError, match="tick 3 of 70"):
        assert_replay(changed, tmp_path / "run")


ESPER_ALONE = """
import sys, esper
entity = esper.create_entity()
def test_nothing_is_touched_or_loaded():
    assert esper.entity_exists(entity) and esper.current_world == "default"
    assert not {"numpy", "numba", "pygame"} & set(sys.modules)
"""
WITH_ENGINE = """
import esper
from ecs_tiles.testing import assert_frame, scene
KEPT = []
def test_leaves_a_world_current():
    esper.create_entity()
    KEPT.append(scene("a", {"a": []}))
    assert_frame(KEPT[0], "frame.png")
def test_begins_clean():
    assert esper.create_entity() == 1
def test_fails():
    cellar = scene("#a.", {"a": []})
    assert not cellar.find("a")
"""


def pytest_on(folder, source, *options):
    """Run pytest in another project, which finds the plugin as it would an installed one."""
    name = "ecs_tiles.testing.plugin"
    (folder / "kit-1.dist-info").mkdir()
    (folder / "kit-1.dist-info/METADATA").write_text("Name: kit\nVersion: 1\n")
    (folder / "kit-1.dist-info/entry_points.txt").write_text(f"[pytest11]\n{name} = {name}\n")
    (folder / "test_it.py").write_text(source)
    command = [sys.executable, "-m", "pytest", "-p", "no:hypothesispytest", *options]
    env = os.environ | {"PYTEST_ADDOPTS": ""}
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True).stdout


def test_the_plugin_leaves_other_projects_alone(tmp_path):
    assert "1 passed" in pytest_on(tmp_path, ESPER_ALONE, "--update-frames")


def test_the_plugin_gives_clean_contexts_updates_frames_and_prints_worlds(tmp_path):
    output = pytest_on(tmp_path, WITH_ENGINE, "--update-frames", "-p", "ecs_tiles.testing.plugin")
    assert "1 failed, 2 passed" in output
    assert "cellar at tick 0" in output and "\n#a.\n" in output
    assert (tmp_path / "frame.png").exists()


def test_a_frame_is_found_whatever_its_letter_case_and_slashes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(UPDATE_FRAMES, "1")
    assert_frame(corridor(), "Frames/Hall.png")
    assert_frame(corridor(), "frames\\new.png")
    monkeypatch.delenv(UPDATE_FRAMES)
    assert_frame(corridor(), "frames\\hall.PNG")
    assert {path.name for path in tmp_path.rglob("*")} == {"Frames", "Hall.png", "new.png"}


def test_an_undo_does_not_bring_back_a_key_that_was_let_go():
    world, history = corridor(), []
    world.add_system(
        lambda world, dt: world.turns.between(lambda: history.append(world.snapshot()))
    )
    press(world, "right", ticks=5)
    world.restore(history[0])
    world.step(60)
    assert as_text(world) == "h..#"


def test_a_large_map_is_printed_only_round_the_followed_unit():
    world = scene("\n".join(["." * 300] * 200))
    world.spawn(at=(0, 0))
    world.camera.follow(world.spawn(at=(299, 100), name="hero"))
    assert excerpt(world, 4, 3) == "....\n...h\n....\nFrom cell (296, 99) of 300x200."
