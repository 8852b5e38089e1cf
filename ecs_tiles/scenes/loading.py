"""Making a World from a scene file."""

import warnings
from collections.abc import Callable, Iterable
from copy import deepcopy
from pathlib import Path

import numpy as np

from ecs_tiles.components import (
    Attached,
    Attachments,
    Bar,
    Clip,
    Controlled,
    Identity,
    Label,
    Position,
    Script,
    Sprite,
)
from ecs_tiles.errors import DataError, EntityError, ErrorList, abridged
from ecs_tiles.formats.level_paths import find_level
from ecs_tiles.formats.names import meant
from ecs_tiles.formats.scene_file import SceneFile, Spawn
from ecs_tiles.input import Input
from ecs_tiles.render.camera import jump_to
from ecs_tiles.saves.blueprints import Blueprint
from ecs_tiles.saves.migration import Migration
from ecs_tiles.scenes.object_spawns import link_objects
from ecs_tiles.scenes.scene_source import SceneSource, read_source
from ecs_tiles.scenes.unit_types import Parts, UnitTypes, check_appearance, read_parts
from ecs_tiles.tilemap.map import TileMap
from ecs_tiles.world import World, engine_of

Maker = Callable[[TileMap], World]


def load_scene(
    path: str | Path,
    view: tuple[int, int] = (800, 600),
    seed: int = 0,
    dt: float = 1 / 60,
    *,
    migrations: Iterable[Migration] = (),
) -> World:
    """A World from a scene file, or from a bare map or level. Every fault in it is raised here."""
    found = find_level(str(path), Path(), "scene")
    return open_scene(found, lambda tiles: World(tiles, view, seed, dt, migrations=migrations))


def open_scene(source: Path | SceneSource, make_world: Maker, visited: bool = False) -> World:
    """`load_scene`, where `make_world` makes the empty World.

    A scene that is `visited` through a door need not have the unit that its camera follows.
    """
    with abridged(), ErrorList() as errors:
        world = assemble(source, make_world, errors, visited)
    assert world is not None
    for line in world.map.warnings:
        warnings.warn(line, stacklevel=3)
    return world


def assemble(
    source: Path | SceneSource, make_world: Maker, errors: ErrorList, visited: bool = False
) -> World | None:
    """A World with the valid parts of a scene, or None without a map. Faults go to `errors`."""
    if isinstance(source, Path):
        source = read_source(source, errors, visited)
    scene, types, tiles, spawns = source
    if tiles is None:
        for spawn in scene.spawn:
            _note_faults(spawn, types, errors)
        return None
    world = make_world(tiles)
    engine = engine_of(world)
    engine.scene = scene
    engine.unit_types.adopt(types)
    if not types.complete:
        scene.lost |= {word for item in tiles.objects for word in (item.name, item.class_name)}
    own: list[Parts] = []
    for spawn in [*spawns, *scene.spawn]:
        unit = types.get(spawn.type)
        try:
            parts = read_parts(spawn.overrides, spawn.place) if spawn.overrides else {}
            scene.spawned[place_unit(world, spawn, parts)] = spawn
            own.append(parts)
        except DataError as error:
            scene.lost |= {spawn.name, spawn.type, *(unit.ancestors if unit else ())}
            _note_faults(spawn, types, errors)
            if not spawn.type or (unit and not unit.flawed):
                errors.found += error.faults
            with errors.caught():
                engine.spawner.components([], spawn.at, "", {}, spawn.place)
    link_objects(world, scene, errors)
    _join_families(world, scene, errors)
    engine.placement.ground()  # That clamps the units, and gives them their cells.
    _note_baseline(world, scene, own)
    _note_children(world, scene)
    scene.start = next(((at.x, at.y) for _, (at, _) in world.query(Position, Controlled)), None)
    with errors.caught():
        _bind(world.input, scene)
    with errors.caught():
        _aim_camera(world, scene, visited)
    return world


def _join_families(world: World, scene: SceneFile, errors: ErrorList) -> None:
    """Check the parents that spawns name, and stand their children by them."""
    families = engine_of(world).families
    links = world.query(Attached) if families.table.size else ()
    given = [(entity, link) for entity, (link,) in links if link.parent and entity in scene.spawned]
    for entity, link in given:
        try:
            families.check(entity, link)
        except (EntityError, ValueError) as error:
            errors.add(f"{scene.spawned[entity].place.at('attached').at('parent')}: {error}")
            link.parent = 0
    if given:
        families.suspend_blocking()
        families.update()


def _note_baseline(world: World, scene: SceneFile, own: list[Parts]) -> None:
    baseline = engine_of(world).baseline
    baseline.camera = scene.camera
    baseline.entities = np.array(list(scene.spawned), np.int64)
    for (entity, spawn), parts in zip(scene.spawned.items(), own, strict=True):
        at = engine_of(world).entities.find(entity, Position) or Position()
        parts.pop(Position, None)
        names = spawn.type, spawn.name
        baseline.spawns.append(Blueprint(*names, spawn.at, spawn.object_id, (at.x, at.y), parts))


def _note_children(world: World, scene: SceneFile) -> None:
    """A unit that Attachments have spawned is described by its type alone."""
    engine = engine_of(world)
    for entity, (identity,) in world.query(Identity) if engine.children.attachments.size else ():
        if entity not in scene.spawned and (unit := engine.unit_types.get(identity.type)):
            scene.spawned[entity] = Spawn(unit.name).written_at(unit.place, {})


def may_be_lost(scene: SceneFile, name: str) -> bool:
    """Whether a fault that is already noted may be the reason why nothing has this name."""
    return "spawn" in scene.flawed or bool(meant(name, scene.lost))


def _note_faults(spawn: Spawn, types: UnitTypes, errors: ErrorList) -> None:
    """The faults of a spawn that depend on neither its type's contents nor the map."""
    with errors.caught():
        if spawn.type and types.complete:
            types.named(spawn.type, spawn.place)
    with errors.caught():
        read_parts(spawn.overrides, spawn.place)


def place_unit(world: World, spawn: Spawn, overrides: Parts) -> int:
    given = [spawn.type or Position()]
    if not spawn.type:  # Its components must not share anything with the baseline.
        overrides = deepcopy(overrides)
    parts = engine_of(world).spawner.components(given, spawn.at, spawn.name, overrides, spawn.place)
    if overrides.keys() & {Sprite, Clip, Bar, Label, Script}:
        check_appearance(parts, f"{spawn.place}.")
    for name in (overrides.get(Attachments) or {}).get("types", ()):
        engine_of(world).unit_types.named(name, spawn.place.at("attachments").at("types"))
    if (link := parts.get(Attached)) is None:
        return world.spawn(*parts.values())
    parent, link.parent = link.parent, 0  # It may be an object's id, or a unit yet to come.
    entity = world.spawn(*parts.values())
    link.parent = parent
    return entity


def _bind(input: Input, scene: SceneFile) -> None:
    with ErrorList() as errors:
        for action, controls in scene.input.items():
            try:
                input.bind(action, *controls)
            except ValueError as error:
                errors.add(f"{scene.file}: input.{action}: {error}")


def _aim_camera(world: World, scene: SceneFile, visited: bool) -> None:
    settings, camera = scene.camera, world.camera
    camera.zoom, camera.focus = settings.zoom, settings.focus
    camera.dead_zone, camera.smoothing = settings.dead_zone, settings.smoothing
    try:
        camera.bounds = settings.bounds
    except (DataError, ValueError) as error:
        raise DataError(f"{scene.file}: camera.bounds: {error}") from None
    if settings.rooms is not None and settings.bounds is not None:
        raise DataError(f"{scene.file}: camera.bounds: `rooms` sets the bounds. Give only one.")
    camera.rooms, camera.room_glide = settings.rooms, settings.room_glide
    if settings.follow is not None:
        try:
            jump_to(camera, world.find(settings.follow))
        except EntityError as error:
            starts_elsewhere = scene.start_level not in ("", scene.level)
            if not (visited or starts_elsewhere or may_be_lost(scene, settings.follow)):
                raise DataError(f"{scene.file}: camera.follow: {error}") from None
    elif players := list(world.query(Controlled, Position)):
        jump_to(camera, players[0][0])
    camera.mode = settings.mode or ("drag" if camera.target is None else "follow")
