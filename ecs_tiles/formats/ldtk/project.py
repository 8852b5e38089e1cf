"""A project's levels: their names, their places, and the files that they are in."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from ecs_tiles.errors import DataError
from ecs_tiles.formats import limits
from ecs_tiles.formats.file_cache import until_changed
from ecs_tiles.formats.files import find
from ecs_tiles.formats.ldtk import schema
from ecs_tiles.formats.ldtk.level import LevelReader
from ecs_tiles.formats.level_paths import with_level
from ecs_tiles.formats.levels import Box, Levels
from ecs_tiles.formats.map_data import MapData, MapObject, Measure
from ecs_tiles.formats.typed_json import read_json

OLDEST = (0, 9)
UNPLACED = ("LinearHorizontal", "LinearVertical")
"""The layouts in which levels have an order, but no place."""


class LdtkLevels(Levels):
    """A level goes by its identifier, by `World/Identifier`, or by its iid."""

    def __init__(self, path: Path, measure: Measure) -> None:
        self._project, self._measure = _project(path), measure
        worlds = [self._project, *self._project.worlds]
        levels = [(world, level) for world in worlds for level in world.levels]
        if len(levels) > limits.LEVELS:
            raise DataError(f"{path}: has more levels than the limit of {limits.LEVELS:,}.")
        super().__init__(path, (_spellings(*pair) for pair in levels))
        self._levels = dict(zip(self.names, levels, strict=True))
        self._by_iid = {level.iid: name for name, (_, level) in self._levels.items()}

    def read(self, name: str, solid: Collection[str] = ()) -> MapData:
        return self._reader(name, solid).read()

    def objects(self, name: str) -> Iterable[MapObject]:
        return self._reader(name, ()).objects()

    def box(self, name: str) -> Box:
        level = self._levels[name][1]
        return Box(level.world_x, level.world_y, level.px_wid, level.px_hei)

    def beside(self, name: str, x: float, y: float) -> str | None:
        home, start = self._levels[name]
        for other, (world, level) in self._levels.items():
            same_floor = world is home and level.world_depth == start.world_depth
            if same_floor and other != name and self.box(other).holds(x, y):
                return None if world.world_layout in UNPLACED else other
        return None

    def _reader(self, name: str, solid: Collection[str]) -> LevelReader:
        level, source = self._levels[name][1], with_level(self.path, name)
        if level.layer_instances is None and level.external_rel_path:
            file = find(level.external_rel_path, self.path.parent, f"{source}: its level file")
            level = _level_file(file)
        if level.layer_instances is None:
            raise DataError(f"{source}: has neither layerInstances nor a level file.")
        return LevelReader(level, self._project.defs, source, self._by_iid, solid, self._measure)


def _spellings(world: schema.World, level: schema.Level) -> list[str]:
    in_world = [f"{world.identifier}/{level.identifier}"] if world.identifier else []
    return [level.identifier, *in_world, level.iid]


def _read_project(path: Path) -> schema.Project:
    try:
        return read_json(path, schema.Project)
    except DataError:
        version = read_json(path, schema.Version).json_version
        numbers = tuple(map(int, re.findall("[0-9]{1,9}", version)))
        if numbers and numbers < OLDEST:
            cause = f"is from LDtk {version:.20}. Save it again with LDtk 0.9 or later."
            raise DataError(f"{path}: {cause}") from None
        raise


_project = until_changed(_read_project, files=4)
_level_file = until_changed(lambda path: read_json(path, schema.Level), files=16)
