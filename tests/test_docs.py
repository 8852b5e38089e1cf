"""Every snippet in the README and the docs runs, and so does every one of the last release.

A page's Python blocks run in order, in one namespace, in a folder that has the sample's pictures
and maps. A block whose first line is a comment with just a file name is written to that file first.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest

from ecs_tiles import play
from ecs_tiles.components.script_steps import STEPS
from ecs_tiles.ecs.component import NAMED

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RELEASE = "e2f1679"
"""The commit of 0.1.0."""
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


def released(folder, suffix):
    """The files of the last release, from git. There are none in a copy without that history."""
    listing = git("ls-tree", "--name-only", RELEASE, f"{folder}/")
    return [path for path in listing.splitlines() if path.endswith(suffix)]


def git(*arguments):
    if not shutil.which("git"):
        return ""
    return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True).stdout.decode()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_snippets_run(page, module, request):
    run_snippets(page.read_text(encoding="utf-8"), page, module, request)


@pytest.mark.parametrize("page", released(".", ".md") + released("docs", ".md"))
def test_the_snippets_of_the_last_release_run(page, module, request):
    run_snippets(git("show", f"{RELEASE}:{page}"), page, module, request)


@pytest.mark.parametrize("example", released("examples", ".py"))
def test_the_examples_of_the_last_release_run(example, module):
    if "import pygame_gui" in (source := git("show", f"{RELEASE}:{example}")):
        pytest.importorskip("pygame_gui", exc_type=ImportError)  # It needs pygame-ce.
    exec(source, vars(module))
    world = module.build()
    play(world, headless=True, frames=30)
    assert world.clock.tick == 30


def run_snippets(text, page, module, request):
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


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page",
    [*PAGES, ROOT / "CHANGELOG.md", ROOT / "examples" / "README.md"],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)
def test_links_lead_somewhere(page):
    def is_broken(link):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        return not target.exists() or (anchor and anchor not in anchors(target))

    assert list(filter(is_broken, re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)))) == []
