"""Making a World from a scene file."""

import warnings
from collections.abc import Callable
from pathlib import Path

from ecs_tiles.art.pictures import measure
from ecs_tiles.components import Clip, Controlled, Position, Sprite
from ecs_tiles.core.component import named
from ecs_tiles.core.input import Input
from ecs_tiles.errors import DataError, EntityError, Faults, abridged
from ecs_tiles.formats.convert import Place
from ecs_tiles.formats.files import find
from ecs_tiles.formats.rows import RowMap, read_rows
from ecs_tiles.formats.scene import SceneFile, Spawn, read_scene
from ecs_tiles.formats.tiled import read_map
from ecs_tiles.model.maps import Depth
from ecs_tiles.model.names import meant
from ecs_tiles.space.tilemap import TileMap
from ecs_tiles.world.objects import link_objects, name_referred, object_spawns
from ecs_tiles.world.units import UnitTypes, check_looks, read_parts
from ecs_tiles.world.world import World

Maker = Callable[[TileMap], World]


def load_scene(
    path: str | Path, view: tuple[int, int] = (800, 600), seed: int = 0, dt: float = 1 / 60
) -> World:
    """A World from a scene file, or from a bare Tiled map. Every fault in it is raised here."""
    return open_scene(path, lambda tiles: World(tiles, view, seed, dt))


def open_scene(path: str | Path, make_world: Maker, visited: bool = False) -> World:
    """`load_scene`, where `make_world` makes the empty World.

    A scene that is `visited` through a door need not have the unit that its camera follows.
    """
    with abridged(), Faults() as faults:
        world = assemble(find(str(path), Path(), "scene"), make_world, faults, visited)
    assert world is not None
    for line in world.map.warnings:
        warnings.warn(line, stacklevel=3)
    return world


def assemble(path: Path, make_world: Maker, faults: Faults, visited: bool = False) -> World | None:
    """As much of a scene as is sound, or None if that is not even its map. The rest is noted."""
    scene = read_scene(path, faults)
    types = UnitTypes().read(scene.units, faults)
    types.complete &= "units" not in scene.flawed
    tiles = None
    if scene.map is not None:
        with faults.caught():
            tiles, spawns = read_tiles(scene, types, faults)
    if tiles is None:
        for spawn in scene.spawn:
            _note_faults(spawn, types, faults)
        return None
    world = make_world(tiles)
    world.scene = scene
    world.unit_types.adopt(types)
    if not types.complete:
        scene.lost |= {word for item in tiles.objects for word in (item.name, item.class_name)}
    for spawn in [*spawns, *scene.spawn]:
        unit = types.get(spawn.type)
        try:
            scene.spawned[place_unit(world, spawn)] = spawn
        except DataError as error:
            scene.lost |= {spawn.name, spawn.type, *(unit.ancestors if unit else ())}
            _note_faults(spawn, types, faults)
            if not spawn.type or (unit and not unit.flawed):
                faults.found += error.faults
            with faults.caught():
                world.spawner.components([], spawn.at, "", {}, spawn.place)
    link_objects(world, faults)
    world.placement.update()
    scene.start = next(((at.x, at.y) for _, (at, _) in world.query(Position, Controlled)), None)
    with faults.caught():
        _bind(world.input, scene)
    with faults.caught():
        _aim_camera(world, scene, visited)
    return world


def may_be_lost(scene: SceneFile, name: str) -> bool:
    """Whether a fault that is already noted may be the reason why nothing has this name."""
    return "spawn" in scene.flawed or bool(meant(name, scene.lost))


def _note_faults(spawn: Spawn, types: UnitTypes, faults: Faults) -> None:
    """Those that a spawn has whatever its type holds, and whatever the map."""
    with faults.caught():
        if spawn.type and types.complete:
            types.named(spawn.type, spawn.place)
    with faults.caught():
        read_parts(spawn.overrides, spawn.place)


def read_tiles(
    scene: SceneFile, types: UnitTypes, faults: Faults | None = None
) -> tuple[TileMap, list[Spawn]]:
    """A scene's map, and the units that the map itself asks for.

    Given `faults`, it notes there any layers that the scene misnames, and goes on without them.
    """
    spawns = []
    if isinstance(scene.map, RowMap):
        data, placed = read_rows(scene.map, Place(scene.path).at("map"), measure)
        spawns = [Spawn(unit, cell).written_at(place) for unit, cell, place in placed]
    else:
        assert scene.map is not None
        data = read_map(scene.map, measure)
    name_referred(data)
    lists = {Depth.BELOW: scene.below, Depth.SORTED: scene.sorted, Depth.ABOVE: scene.above}
    depth = {name: level for level, names in lists.items() for name in names}
    try:
        tiles = TileMap(data, scene.solid, depth, scene.obstacles, units=types)
    except DataError as error:
        lead = "" if data.source == scene.path else f"{scene.path}: "
        if faults is None:
            raise DataError(*(lead + fault for fault in error.faults)) from None
        tiles = TileMap(data, units=types)
        faults.found += [lead + fault for fault in error.faults]
    return tiles, spawns + object_spawns(tiles, types)


def place_unit(world: World, spawn: Spawn) -> int:
    given = [spawn.type or Position()]
    parts = world.spawner.components(given, spawn.at, spawn.name, spawn.overrides, spawn.place)
    if any(named(key) in (Sprite, Clip) for key in spawn.overrides):
        check_looks(parts, f"{spawn.place}.")
    return world.spawn(*parts.values())


def _bind(input: Input, scene: SceneFile) -> None:
    with Faults() as faults:
        for action, controls in scene.input.items():
            try:
                input.bind(action, *controls)
            except ValueError as error:
                faults.add(f"{scene.path}: input.{action}: {error}")


def _aim_camera(world: World, scene: SceneFile, visited: bool) -> None:
    settings, camera = scene.camera, world.camera
    camera.zoom, camera.focus = settings.zoom, settings.focus
    camera.dead_zone, camera.smoothing = settings.dead_zone, settings.smoothing
    if settings.follow is not None:
        try:
            camera.follow(world.find(settings.follow))
        except EntityError as error:
            if not (visited or may_be_lost(scene, settings.follow)):
                raise DataError(f"{scene.path}: camera.follow: {error}") from None
    elif players := list(world.query(Controlled, Position)):
        camera.follow(players[0][0])
    camera.mode = settings.mode or ("drag" if camera.target is None else "follow")
