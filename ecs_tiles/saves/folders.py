"""Paths in a save. Each is written from a folder that moves with the game."""

import operator
import os
import sys
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from pathlib import Path

from ecs_tiles.formats.files import relative
from ecs_tiles.saves.document import Value

ENGINE = Path(__file__).absolute().parents[1]
PROGRAM = Path(getattr(sys.modules.get("__main__"), "__file__", "script")).absolute().parent


class Folders:
    """Paths start from the `scene`'s folder.

    Without one, they start from the nearest of the `units` files' folder, the program's and the
    current one. The engine's own pictures start from its folder.
    """

    def __init__(self, scene: Path | None, units: Sequence[Path] = ()) -> None:
        self.base = scene or Path.cwd()
        """Messages and migrations name files from here."""
        self.roots = {"scene": self.base}
        if not scene:
            unpacked = getattr(sys, "_MEIPASS", None)  # Where a frozen game's files are.
            self.roots = {"units": units[0].parent} if units else {}
            self.roots |= {"program": Path(unpacked) if unpacked else PROGRAM, "current": self.base}

    def write(self, path: Path | str) -> Value:
        return ["file", *_split(path, *self.roots.items()), isinstance(path, str)]

    def read(self, root: str, path: str) -> Path:
        if not root:
            return Path(path)
        return _joined(ENGINE if root == "engine" else self.roots.get(root, self.base), path)

    def name(self, path: Path | str) -> str:
        return relative(Path(path).absolute(), self.base)


@lru_cache(4096)
def _split(whole: Path | str, *known: tuple[str, Path]) -> tuple[str, str]:
    """A root's name and the way from it. A relative path, or one far from them all, has no root."""
    path = Path(whole)
    roots = dict(known) | ({"engine": ENGINE} if path.is_relative_to(ENGINE) else {})
    shared = {name: _depth_in_common(path, root) for name, root in roots.items()}
    root = max(shared, key=shared.__getitem__)
    if not path.is_absolute() or shared[root] < min(2, len(roots[root].parts)):
        return "", path.as_posix()
    return root, relative(path, roots[root])


@lru_cache(4096)
def _joined(folder: Path, path: str) -> Path:
    return Path(os.path.normpath(folder / path))


def _depth_in_common(one: Path, other: Path) -> int:
    return sum(takewhile(bool, map(operator.eq, one.parts, other.parts)))
