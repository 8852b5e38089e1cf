"""docs/api.md has every public name, and no other, with the parameters that it really takes."""

import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest

from ecs_tiles import Game

PAGE = (Path(__file__).parent.parent / "docs" / "api.md").read_text(encoding="utf-8")
SECTIONS = dict(re.findall(r"^## `(.+?)`\n(.*?)(?=^## |\Z)", PAGE, re.MULTILINE | re.DOTALL))
MODULES = [f"ecs_tiles{name}" for name in ("", ".components", ".steps", ".systems", ".testing")]


def check(title, owner, public):
    """A name is listed in a table's first column."""
    cells = re.findall(r"^\| ([^|\n]*)", SECTIONS[title], re.MULTILINE)
    listed = re.findall(r"`(\w+)(\(.*?\))?`", " ".join(cells))
    assert sorted(name for name, _ in listed) == sorted(public)
    for name, parameters in listed:
        if parameters:
            real = inspect.signature(getattr(owner, name)).parameters
            assert re.findall(r"\w+", parameters) == list(real), name


@pytest.mark.parametrize("title", MODULES)
def test_a_module_is_listed(title):
    module = import_module(title)
    check(title, module, module.__all__)


@pytest.mark.parametrize("title", ["Game", "World", "TileMap", "Camera", "Grid", "Input"])
def test_a_class_is_listed(title, tmp_path):
    (tmp_path / "scene.toml").write_text('map.rows = "..."')
    with Game(tmp_path / "scene.toml") as game:
        world = game.world
        parts = game, world, world.map, world.camera, world.grid, world.input
        [part] = (part for part in parts if type(part).__name__ == title)
        check(title, part, [name for name in dir(part) if not name.startswith("_")])
