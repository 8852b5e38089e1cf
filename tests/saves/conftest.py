import shutil
import subprocess
import sys
from dataclasses import make_dataclass
from enum import Enum
from pathlib import Path

import pytest

from ecs_tiles import Entity, Game, Shared, component
from ecs_tiles.ecs.component import NAMED

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def manor():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(HERE)
        return __import__("manor")


@pytest.fixture(scope="session")
def first_release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manor")
    subprocess.run([sys.executable, HERE / "manor.py", folder], check=True)
    return folder


class Patch:
    """The manor's next release, in another folder and another process than its save."""

    def __init__(self, folder, monkeypatch):
        self.folder, self._monkeypatch = folder, monkeypatch
        self.enum("CALM CROSS")
        self.publish(make_dataclass("Keepsake", [("name", str)]))
        self.stamina()
        self.declare("Wallet", coins=(int, 0), limit=(int, 50), payee=(Entity, 0))

    def publish(self, kind):
        kind.__module__ = __name__
        self._monkeypatch.setitem(globals(), kind.__name__, kind)
        setattr(self, kind.__name__, kind)

    def enum(self, members):
        self.publish(Enum("Temper", members))

    def declare(self, name, packed=False, needs=(), **fields):
        self._monkeypatch.setitem(NAMED, name.lower(), None)
        kind = make_dataclass(name, [(key, *rest) for key, rest in fields.items() if rest])
        self.publish(component(packed=packed, needs=needs)(kind))

    def stamina(self, name="Stamina", packed=True, **changes):
        usual = {"hp": (int, 1), "most": (int, 1), "title": (Shared[str], "")}
        self.declare(name, packed, **usual | {"temper": (self.Temper, self.Temper.CALM)} | changes)

    def forget(self, name):
        self._monkeypatch.delitem(NAMED, name.lower())
        self._monkeypatch.delitem(globals(), name)

    def edit(self, name, *changes):
        text = (self.folder / name).read_text()
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        (self.folder / name).write_text(text)

    def rename(self, old, new):
        (self.folder / old).rename(self.folder / new)

    def load(self, *migrations, scene="hall.toml", **options):
        game = Game(self.folder / scene, view=(96, 64), migrations=migrations, **options)
        game.load(self.folder / "slot")
        return game


@pytest.fixture
def patch(first_release, tmp_path, monkeypatch):
    return Patch(shutil.copytree(first_release, tmp_path / "moved"), monkeypatch)
