import json
import re
import subprocess
import sys

import pygame
import pytest
from jsonschema import validate

from ecs_tiles.formats.toml import read_toml
from ecs_tiles.tools.cli import main


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    folder = tmp_path_factory.mktemp("new") / "mon jeu préféré"
    assert main(["new", str(folder)]) == 0
    return folder


def python(folder, *arguments):
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_its_own_test_passes(game):
    assert "1 passed" in python(game, "-m", "pytest")


def test_main_runs_from_any_folder(game, tmp_path):
    python(tmp_path, str(game / "main.py"))
    assert pygame.image.load(tmp_path / "screenshot.png").get_size() == (800, 600)


@pytest.mark.parametrize("name", ["units.toml", "scene.toml"])
def test_its_files_name_a_schema_that_they_fit(game, name):
    schema = (game / name).read_text().splitlines()[0].removeprefix("#:schema ")
    validate(read_toml(game / name), json.loads((game / schema).read_text()))


def test_the_type_that_its_readme_adds_is_sound_and_appears(game, tmp_path):
    def frame(name):
        options = "--import", "main", "--headless", "--frames", "0", "--screenshot"
        python(game, "-m", "ecs_tiles", "run", "scene.toml", *options, str(tmp_path / name))
        return pygame.surfarray.array3d(pygame.image.load(tmp_path / name))

    before = frame("before.png")
    additions = re.findall(r"```toml\n(.*?)```", (game / "README.md").read_text(), re.DOTALL)
    for name, text in zip(("units.toml", "scene.toml"), additions, strict=True):
        (game / name).write_text((game / name).read_text() + text)
    assert "No faults" in python(game, "-m", "ecs_tiles", "check", "scene.toml", "--import", "main")
    xs, ys = (frame("after.png") != before).any(axis=2).nonzero()
    # Its feet are a tile right of and above the hero's, which are at the centre. The zoom is 2.
    assert pygame.Rect(464 - 32, 236 - 96, 64, 96).contains(
        (xs.min(), ys.min(), xs.max() - xs.min(), ys.max() - ys.min())
    )


@pytest.mark.parametrize("name", ["", "notes.txt"])
def test_nothing_is_overwritten(tmp_path, capsys, name):
    (tmp_path / "notes.txt").write_text("mine")
    assert main(["new", str(tmp_path / name)]) == 1
    assert str(tmp_path) in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("notes.txt", "mine")]
