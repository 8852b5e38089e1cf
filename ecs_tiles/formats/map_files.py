"""Opening a map of any format."""

from pathlib import Path

from ecs_tiles.errors import DataError
from ecs_tiles.formats.file_kinds import BY_SUFFIX, kind_of, read_as
from ecs_tiles.formats.ldtk import LdtkLevels
from ecs_tiles.formats.levels import Levels
from ecs_tiles.formats.map_data import MapData, Measure
from ecs_tiles.formats.tiled import read_map
from ecs_tiles.formats.tiled.worlds import TiledWorld


def open_levels(file: Path, measure: Measure) -> Levels | None:
    """The levels of an LDtk project or a Tiled world. None for any other file."""
    if (kind := kind_of(file)) is BY_SUFFIX[".ldtk"]:
        return LdtkLevels(file, measure)
    return TiledWorld(file, measure) if kind is BY_SUFFIX[".world"] else None


def read_single_map(file: Path, measure: Measure) -> MapData:
    with read_as("map", file):
        return read_map(file, measure)


def no_levels(file: Path, level: str) -> DataError:
    return DataError(
        f'{file}: there is no level "{level}". Only an LDtk project or a Tiled world has levels, '
        "or a scene whose map is one."
    )
