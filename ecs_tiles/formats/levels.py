"""What an LDtk project and a Tiled world have in common: named levels, each in its place."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ecs_tiles.errors import DataError, hint
from ecs_tiles.formats.level_paths import one_part
from ecs_tiles.formats.map_data import MapData, MapObject
from ecs_tiles.formats.names import fold


class Box(NamedTuple):
    """Where a level lies in its world, in pixels."""

    x: int
    y: int
    width: int
    height: int

    def distance(self, x: float, y: float) -> float:
        """How far a point lies outside it, along the axis where that is furthest."""
        return max(self.x - x, x - self.x - self.width, self.y - y, y - self.y - self.height, 0)

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height


class Levels(ABC):
    """The levels of one file."""

    def __init__(self, path: Path, spellings: Iterable[Sequence[str]]) -> None:
        """Each level has some `spellings`. Its name is the first that no earlier level has."""
        self.path = path
        self.names: list[str] = []
        self._by_spelling: dict[str, str] = {}
        taken: set[str] = set()
        for own in (list(map(one_part, each)) for each in spellings):
            free = [name for name in own if name and fold(name) not in taken]
            name = free[0] if free else f"{own[0]} {len(self.names) + 1}".strip()
            self.names.append(name)
            taken.add(fold(name))
            for spelling in own:
                self._by_spelling.setdefault(fold(spelling), name)
            self._by_spelling[fold(name)] = name
        if not self.names:
            raise DataError(f"{path}: has no levels.")

    def named(self, written: str) -> str:
        """A level's name, from any way to write it."""
        if name := self._by_spelling.get(fold(one_part(written))):
            return name
        raise DataError(f'{self.path}: there is no level "{written}".{hint(written, self.names)}')

    @abstractmethod
    def read(self, name: str, solid: Collection[str] = ()) -> MapData:
        """A level as a map. `solid` names the layers that will block."""

    @abstractmethod
    def objects(self, name: str) -> Iterable[MapObject]:
        """A level's objects, to be looked at but not changed."""

    @abstractmethod
    def box(self, name: str) -> Box:
        """Where a level lies. Its corner is that of the map's cell (0, 0)."""

    @abstractmethod
    def beside(self, name: str, x: float, y: float) -> str | None:
        """Another level that has this point of the world, and can be walked to from `name`."""

    def only_elsewhere(self, name: str, layer: str) -> bool:
        """Whether a level lacks a layer that another level has."""
        return False
