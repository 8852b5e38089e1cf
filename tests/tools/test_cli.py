import subprocess
import sys

import pygame
import pytest

from ecs_tiles.tools.cli import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path


def test_the_demo_runs_headless_with_a_crowd():
    command = "demo --crowd 50 --headless --frames 2 --screenshot shot.png"
    assert main(command.split()) == 0
    assert pygame.image.load("shot.png").get_size() == (960, 540)


def test_the_window_options_reach_play(capsys):
    command = "demo --fullscreen --vsync --headless --frames 2 --screenshot shot.png --resolution"
    assert main([*command.split(), "320x180"]) == 0
    assert pygame.image.load("shot.png").get_size() == (320, 180)
    with pytest.raises(SystemExit):
        main([*command.split(), "320x0"])
    assert "expected WxH" in capsys.readouterr().err


def test_run_imports_components_and_calls_setup(folder, capsys):
    (folder / "glowing.py").write_text(
        "from ecs_tiles import component\n"
        "@component\nclass Glow:\n    watts: int = 0\n"
        "FLAGS = {'bulbs': 2}\n"
        "def setup(game):\n"
        "    print(game.flags['bulbs'])\n"
        "    game.add_system(lambda world, dt: print(world.get(1, Glow).watts))\n"
    )
    (folder / "scene.toml").write_text('map.rows = ".."\nspawn = [{ glow.watts = 40 }]')
    assert main(["run", "scene.toml", "--import", "glowing.py", "--headless", "--frames", "2"]) == 0
    assert capsys.readouterr().out == "2\n40\n40\n"


@pytest.mark.parametrize(
    "command, message",
    [
        ("run scen.toml", 'Did you mean "scene.toml"?'),
        ("run scene.toml", "scene.toml: spawn[0].bod\\x1by: no such component."),
        ("run scene.toml --import nowhere", 'there is no module "nowhere"'),
        ("demo --headless --frames 1 --screenshot no/folder.png", "cannot be written"),
    ],
)
def test_a_fault_is_one_line_and_a_failing_exit(folder, capsys, command, message):
    (folder / "scene.toml").write_text('map.rows = ".."\nspawn = [{ "bod\\u001by" = {} }]')
    assert main(command.split()) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line


def test_help_does_not_load_the_engine():
    code = "import sys, ecs_tiles.tools.cli as cli; cli.parser(); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
