"""Every snippet in the README and the docs runs.

A page's Python blocks run in order, in one namespace, in a folder that has the sample's pictures
and maps. A block whose first line is a comment with just a file name is written to that file first.
"""

import re
import shutil
import sys
from pathlib import Path
from types import ModuleType

import pytest

from ecs_tiles.components.steps import STEPS
from ecs_tiles.ecs.component import NAMED

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?:#|<!--|//) ([\w/.-]+\.[\w-]+)(?: -->)?\n")


@pytest.fixture
def module(tmp_path, monkeypatch):
    """A stand-in for the reader's main.py. What a page declares or imports goes with it."""
    for file in (ROOT / "assets").iterdir():
        if file.suffix in (".png", ".tmx", ".tsx"):
            shutil.copy(file, tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "page", ModuleType("page"))
    components, steps = dict(NAMED), dict(STEPS.named)
    yield sys.modules["page"]
    NAMED.update(components)
    STEPS.named.update(steps)
    for name, imported in list(sys.modules.items()):
        if str(getattr(imported, "__file__", "")).startswith(str(tmp_path)):
            del sys.modules[name]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_snippets_run(page, module, request):
    text = page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        language, code = block.groups()
        if named := FILE_NAME.match(code):
            Path(named[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(named[1]).write_text(code if code[0] == "#" else code[named.end() :], "utf-8")
        if language == "python":
            lines_before = "\n" * text.count("\n", 0, block.start(2))
            exec(compile(lines_before + code, page, "exec"), vars(module))
            for name in re.findall(r"^def (test_\w+)", code, re.MULTILINE):
                test = getattr(module, name)
                fixtures = test.__code__.co_varnames[: test.__code__.co_argcount]
                test(*map(request.getfixturevalue, fixtures))
    assert text.count("```") == 2 * len(BLOCK.findall(text)), "a block was not recognised"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
