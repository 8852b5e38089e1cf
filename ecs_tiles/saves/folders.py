"""Paths in a save. Each is written from a folder that moves with the game."""

import operator
import os
import sys
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from ecs_tiles.saves.document import Value

ENGINE = Path(__file__).absolute().parents[1]


class Folders:
    """Paths start from the `scene`'s folder.

    Without one, they start from the nearest of the `units` files' folder, the program's and the
    current one. The engine's own pictures start from its folder.
    """

    def __init__(self, scene: Path | None, units: Sequence[Path] = ()) -> None:
        self.roots = {"scene": scene} if scene else {}
        if not scene:
            script = getattr(sys.modules.get("__main__"), "__file__", "script")
            program = Path(getattr(sys, "_MEIPASS", Path(script).absolute().parent))
            self.roots |= {"units": units[0].parent} if units else {}
            self.roots |= {"program": program, "current": Path.cwd()}
        self.base = self.roots.get("scene") or self.roots["current"]
        """Messages and migrations name files from here."""
        self._written: dict[Path | str, tuple[str, str]] = {}

    def write(self, path: Path | str) -> Value:
        if path not in self._written:
            self._written[path] = self._split(Path(path))
        return ["file", *self._written[path], isinstance(path, str)]

    def read(self, root: str, path: str) -> Path:
        if not root:
            return Path(path)
        folder = ENGINE if root == "engine" else self.roots.get(root, self.base)
        return Path(os.path.normpath(folder / path))

    def name(self, path: Path | str) -> str:
        path = Path(path).absolute()
        apart = path.anchor != self.base.anchor
        return (path if apart else Path(os.path.relpath(path, self.base))).as_posix()

    def _split(self, path: Path) -> tuple[str, str]:
        roots = self.roots | ({"engine": ENGINE} if path.is_relative_to(ENGINE) else {})
        shared = {name: _depth_in_common(path, root) for name, root in roots.items()}
        root = max(shared, key=shared.__getitem__)
        if not path.is_absolute() or shared[root] < min(2, len(roots[root].parts)):
            return "", path.as_posix()
        return root, Path(os.path.relpath(path, roots[root])).as_posix()


def _depth_in_common(one: Path, other: Path) -> int:
    return sum(takewhile(bool, map(operator.eq, one.parts, other.parts)))
