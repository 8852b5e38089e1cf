"""A scene as its files have it, before there is a World: which level, its map, and its spawns."""

from pathlib import Path
from typing import NamedTuple

from ecs_tiles.colors import rgba
from ecs_tiles.components import Controlled
from ecs_tiles.ecs.component import named
from ecs_tiles.errors import DataError, ErrorList
from ecs_tiles.formats.convert import Location
from ecs_tiles.formats.level_paths import find_level, is_level_alone, split_level, with_level
from ecs_tiles.formats.levels import Levels
from ecs_tiles.formats.map_data import Depth, LdtkEntity, MapData, MapObject, ObjectLayer
from ecs_tiles.formats.map_files import no_levels, open_levels, read_single_map
from ecs_tiles.formats.rows import RowMap, read_rows
from ecs_tiles.formats.scene_file import MAP_SUFFIXES, SceneFile, Spawn, read_scene
from ecs_tiles.render.pictures import measure
from ecs_tiles.scenes.object_overrides import overrides_of
from ecs_tiles.scenes.object_spawns import name_referred, object_spawns
from ecs_tiles.scenes.unit_types import UnitTypes
from ecs_tiles.tilemap.lookup import title
from ecs_tiles.tilemap.map import TileMap


class SceneSource(NamedTuple):
    """Use it for one World only, since that takes over the map."""

    scene: SceneFile
    types: UnitTypes
    tiles: TileMap | None
    """None if a fault kept the map from being read."""
    spawns: list[Spawn]
    """The units that the map itself asks for."""


def read_source(path: Path, errors: ErrorList, visited: bool = False) -> SceneSource:
    """The valid parts of a scene. Faults go to `errors`."""
    scene = read_scene(path, errors)
    types = UnitTypes().read(scene.units, errors)
    types.complete &= "units" not in scene.flawed
    if scene.map is not None:
        with errors.caught():
            _choose_level(scene, types)
            scene.spawn = [s for s in scene.spawn if _is_here(s, scene, types, visited, errors)]
            if scene.levels and scene.camera.follow and not visited:
                scene.start_level = _start_level(scene, scene.levels, types)
            data, spawns = _read_map(scene, types)
            tiles = _tile_map(scene, data, types, errors)
            return SceneSource(scene, types, tiles, spawns + object_spawns(tiles, types))
    return SceneSource(scene, types, None, [])


def find_scene(written: str, folder: Path, where: str) -> Path:
    """The one path by which a scene is known. For a level, that has the level's own name.

    A missing file or level is raised here. Other faults wait until the scene is opened.
    """
    path = find_level(written, folder, where)
    if is_level_alone(path):
        raise DataError(f'{where}: "{written}" needs a file before its #.')
    try:
        scene = read_scene(path, ErrorList())
        _open_levels(scene)
        if scene.levels and not scene.level:
            _choose_level(scene, UnitTypes().read(scene.units, ErrorList()))
    except DataError:
        return path
    return path if scene.map is None else _with_own_name(scene)


def read_map_of(path: Path) -> MapData:
    """A map, a level, or the map of a scene. Faults in a scene's units don't matter to it."""
    if split_level(path)[0].suffix.lower() not in (".toml", *MAP_SUFFIXES):
        return read_single_map(path, measure)
    scene = read_scene(path, errors := ErrorList())
    if scene.map is None:
        raise DataError(*errors.found)
    _choose_level(scene, types := UnitTypes().read(scene.units, errors))
    return _read_map(scene, types)[0]


def _open_levels(scene: SceneFile) -> None:
    if isinstance(scene.map, Path):
        scene.levels = open_levels(split_level(scene.map)[0], measure)


def _choose_level(scene: SceneFile, types: UnitTypes) -> None:
    """Settle which level a scene is, and put its name in the scene's path."""
    if scene.levels is None:
        _open_levels(scene)
    if scene.levels:
        scene.level = scene.level or _start_level(scene, scene.levels, types)
    elif isinstance(scene.map, Path) and split_level(scene.map)[1]:
        raise no_levels(*split_level(scene.map))
    scene.path = _with_own_name(scene)


def _with_own_name(scene: SceneFile) -> Path:
    if scene.levels:
        scene.level = scene.levels.named(scene.level)
    elif scene.level:
        raise no_levels(scene.file, scene.level)
    return with_level(scene.file, scene.level)


def _start_level(scene: SceneFile, levels: Levels, types: UnitTypes) -> str:
    """The level that the scene's `map` names, or the first with a controlled unit, or the first."""
    assert isinstance(scene.map, Path)
    if stated := split_level(scene.map)[1]:
        return levels.named(stated)
    for spawn in scene.spawn:
        if spawn.level and _is_player(spawn.type, spawn.overrides, types):
            return _level_of(spawn, levels)
    unread = None
    for name in levels.names if types else ():
        try:
            if any(_is_players_object(item, types) for item in levels.objects(name)):
                return name
        except DataError as error:
            unread = unread or error
    if unread and not any(_is_player(s.type, s.overrides, types) for s in scene.spawn):
        raise unread  # The player may be in that level.
    return levels.names[0]


def _is_players_object(item: MapObject, types: UnitTypes) -> bool:
    unit = types.get(item.class_name)
    return unit is not None and _is_player(unit.name, overrides_of(item, unit), types)


def _is_player(unit_type: str, overrides: dict[str, object], types: UnitTypes) -> bool:
    unit = types.get(unit_type)
    is_controlled = unit is not None and unit.parts.get(Controlled) is not None
    for key, value in overrides.items():
        if named(key) is Controlled:
            is_controlled = value is not False
    return is_controlled


def _is_here(
    spawn: Spawn, scene: SceneFile, types: UnitTypes, visited: bool, errors: ErrorList
) -> bool:
    """Without a `level`, a player is where play begins, and any other unit in the start level."""
    with errors.caught():
        if scene.levels is None:
            if spawn.level:
                raise spawn.place.at("level").fault("the scene's map has no levels.")
            return True
        if spawn.level:
            return _level_of(spawn, scene.levels) == scene.level
        if _is_player(spawn.type, spawn.overrides, types):
            return not visited
        scene.start_level = scene.start_level or _start_level(scene, scene.levels, types)
        return scene.start_level == scene.level
    scene.lost |= {spawn.name, spawn.type}
    return False


def _level_of(spawn: Spawn, levels: Levels) -> str:
    try:
        return levels.named(spawn.level)
    except DataError as error:
        raise spawn.place.at("level").fault(str(error)) from None


def _read_map(scene: SceneFile, types: UnitTypes) -> tuple[MapData, list[Spawn]]:
    if isinstance(scene.map, RowMap):
        data, placed = read_rows(scene.map, Location(scene.file).at("map"), measure, rgba)
        return data, [Spawn(unit, cell).written_at(place) for unit, cell, place in placed]
    assert scene.map is not None
    if scene.levels:
        blocking = [*scene.solid, *(name for names in scene.obstacles.values() for name in names)]
        data = scene.levels.read(scene.level, blocking)
    else:
        data = read_single_map(scene.map, measure)
    for layer in data.layers:
        for item in layer.objects if isinstance(layer, ObjectLayer) else ():
            if isinstance(item, LdtkEntity) and item.class_name not in types:
                item.name = item.name or item.class_name  # That makes it a place, and an area.
    name_referred(data)
    return data, []


def _tile_map(scene: SceneFile, data: MapData, types: UnitTypes, errors: ErrorList) -> TileMap:
    """Layers that the scene misnames are noted, and the map is made without them."""

    def here(names: list[str]) -> list[str]:
        levels = scene.levels
        return [n for n in names if not (levels and levels.only_elsewhere(scene.level, n))]

    lists = {Depth.BELOW: scene.below, Depth.SORTED: scene.sorted, Depth.ABOVE: scene.above}
    depth = {name: level for level, names in lists.items() for name in here(names)}
    obstacles = {kind: here(names) for kind, names in scene.obstacles.items()}
    try:
        return TileMap(data, here(scene.solid), depth, obstacles, units=types)
    except DataError as error:
        lead = "" if data.source == scene.path else f"{scene.file}: "
        tiles = TileMap(data, units=types)
        level = f"{title(data)}: " if scene.levels else ""  # Every level would say the same.
        errors.found += [lead + fault.removeprefix(level) for fault in error.faults]
        return tiles
