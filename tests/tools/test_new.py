import json
import re
import shutil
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


def test_its_own_tests_pass(game):
    assert "2 passed" in python(game, "-m", "pytest")


def test_main_runs_from_any_folder(game, tmp_path):
    python(tmp_path, str(game / "main.py"))
    assert pygame.image.load(tmp_path / "screenshot.png").get_size() == (480, 270)


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Where the game saves, for a player whose home is empty."""
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    return tmp_path / ".saved-games" / "mon jeu préféré" / "quick.save"


PLAY = """
import sys, main
from ecs_tiles.testing import press
main.QuickSave.say = lambda self, message: print(message) or setattr(self, "seconds_left", 0)
game = main.new_game()
for action in sys.argv[1:]:
    press(game, action, ticks=40)
print(game.flags["score"])
"""


def play(game, *actions):
    """The last message, and the score. The nearest ember lies three tiles to the right."""
    return python(game, "-c", PLAY, *actions).splitlines()[-2:]


def test_a_quick_save_outlasts_the_program_and_the_change_in_its_readme(game, save, tmp_path):
    assert play(game, "right", "save") == ["Saved.", "1"]
    assert save.is_file()
    later = shutil.copytree(game, tmp_path / "later")
    [migrations] = re.findall(r"```python\n(.*?)\n```", (game / "README.md").read_text())
    for file in (later / "main.py", later / "units.toml"):
        text = file.read_text("utf-8").replace("points", "worth")
        file.write_text(text.replace("MIGRATIONS = []", migrations), "utf-8")
    assert play(later, "load") == ["Loaded.", "1"]


def test_a_save_that_is_missing_damaged_or_cannot_be_written_gives_a_message(game, save):
    def fails(action, words):
        message, score = play(game, "right", action)
        return message.startswith(words) and score == "1"

    assert fails("load", "Not loaded.")
    save.parent.mkdir(parents=True)
    save.write_bytes(b"ECSTGAME and no more")
    assert fails("load", "Not loaded.")
    save.unlink()
    save.mkdir()
    assert fails("save", "Not saved.")


@pytest.mark.parametrize("name", ["units.toml", "scene.toml"])
def test_its_files_name_a_schema_that_they_fit(game, name):
    schema = (game / name).read_text().splitlines()[0].removeprefix("#:schema ")
    validate(read_toml(game / name), json.loads((game / schema).read_text()))


def test_the_type_that_its_readme_adds_is_sound_and_appears(game, tmp_path):
    def frame(name):
        options = "--import main --resolution 480x270 --headless --frames 0 --screenshot".split()  # noqa: SIM905
        python(game, "-m", "ecs_tiles", "run", "scene.toml", *options, str(tmp_path / name))
        return pygame.surfarray.array3d(pygame.image.load(tmp_path / name))

    before = frame("before.png")
    additions = re.findall(r"```toml\n(.*?)```", (game / "README.md").read_text(), re.DOTALL)
    for name, text in zip(("units.toml", "scene.toml"), additions, strict=True):
        (game / name).write_text((game / name).read_text() + text)
    assert "No faults" in python(game, "-m", "ecs_tiles", "check", "scene.toml", "--import", "main")
    xs, ys = (frame("after.png") != before).any(axis=2).nonzero()
    # Its feet are a tile right of and above the hero's, which are at the centre.
    assert pygame.Rect(272 - 16, 103 - 48, 32, 48).contains(
        (xs.min(), ys.min(), xs.max() - xs.min(), ys.max() - ys.min())
    )


@pytest.mark.parametrize("name", ["", "notes.txt"])
def test_nothing_is_overwritten(tmp_path, capsys, name):
    (tmp_path / "notes.txt").write_text("mine")
    assert main(["new", str(tmp_path / name)]) == 1
    assert str(tmp_path) in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("notes.txt", "mine")]
