"""`ecs-tiles check`: every fault in a scene, its other levels and where its doors lead."""

import os
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from ecs_tiles.components import Attached, Body, Chase, Controlled, Door, Patrol, Script, Sprite
from ecs_tiles.ecs.component import name_of, named
from ecs_tiles.errors import DataError, ErrorList, hint, shortened
from ecs_tiles.formats.convert import Location
from ecs_tiles.formats.files import Lookup, recording
from ecs_tiles.formats.level_paths import seen_from, with_level
from ecs_tiles.formats.names import fold, meant
from ecs_tiles.navigation.routes import waypoints
from ecs_tiles.render.pictures import measure
from ecs_tiles.render.sheets import read_sheet
from ecs_tiles.scenes.loading import assemble, may_be_lost
from ecs_tiles.scenes.object_spawns import place_of
from ecs_tiles.scenes.scene_source import find_scene, read_source
from ecs_tiles.scenes.travel import arrival_point
from ecs_tiles.scripts.step_names import nobody
from ecs_tiles.tilemap.solids import GROUND
from ecs_tiles.tools.edge_walks import EdgeWalks
from ecs_tiles.tools.modules import import_modules
from ecs_tiles.tools.reachability import Arrivals, cut_off_places, misplaced_units
from ecs_tiles.tools.script_faults import ScriptFaults
from ecs_tiles.world import World, engine_of, scene_of

Worlds = dict[Path, World]
Destinations = dict[tuple[World, int], Path]
"""The scene that each door leads to."""

LIKENESS = 0.75
"""How close a name must be to a known one to count as a typo, as "heor" does for "hero"."""


def check(scene: Path, modules: Sequence[str], reach: bool) -> int:
    import_modules(modules, beside=scene)
    faults, scenes = find_faults(scene, reach)
    for fault in faults:
        print(shortened(fault.replace(f"{Path.cwd()}{os.sep}", "")), file=sys.stderr)
    where = f"{_counted(scenes, 'scene')}."
    print(f"{_counted(len(faults), 'fault') if faults else 'No faults'} in {where}")
    return 1 if faults else 0


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def find_faults(scene: Path, reach: bool = True) -> tuple[tuple[str, ...], int]:
    """The faults, and the number of scenes that were read."""
    first, errors = find_scene(str(scene), Path(), "scene"), ErrorList()
    worlds: Worlds = {}
    leads_to: Destinations = {}
    with ExitStack() as stack, recording() as searches:
        for path in (paths := [first]):
            others: list[Path] = []
            with errors.caught():
                source = read_source(path, errors, visited=path != first)
                if levels := source.scene.levels:
                    others += [with_level(source.scene.file, name) for name in levels.names]
                if world := assemble(source, World, errors, visited=path != first):
                    worlds[path] = stack.enter_context(world)
                    leads_to |= (doors := _destinations(world, errors))
                    others += doors.values()
            known = set(paths)
            paths += [other for other in dict.fromkeys(others) if other not in known]
        errors.found += _other_spellings(searches.found)
        for world in worlds.values():
            errors.found += [f"{line} Mend it or remove it." for line in world.map.warnings]
            errors.found += [*_near_classes(world), *misplaced_units(world), *_routes(world)]
            errors.found += _uncut_clothes(world)
        errors.found += [*_targets(worlds), *_crossings(worlds), *_scripts(worlds), *_rooms(worlds)]
        arrivals = _arrivals(worlds, leads_to, errors)
        if reach and first in worlds:
            with errors.caught():
                errors.found += cut_off_places(worlds[first], arrivals, EdgeWalks(worlds))
    return DataError(*errors.found).faults, len(paths)


def _written(world: World, entity: int, kind: type[Any], field: str) -> Location:
    """Where a unit's field got its value: in its spawn, or else in one of its types."""
    spawn = scene_of(world).spawned[entity]
    tables = [table for key, table in spawn.overrides.items() if named(key) is kind]
    own = any(isinstance(table, dict) and field in map(fold, table) for table in tables)
    unit = engine_of(world).unit_types.get(spawn.type)
    origin = unit and not own and unit.origins.get((kind, field))
    place = engine_of(world).unit_types[origin].place if origin else spawn.place
    return place.at(name_of(kind)).at(field)


def _other_spellings(lookups: list[Lookup]) -> Iterator[str]:
    """Paths whose letter case is not their file's. We forgive that, but Tiled and others don't."""
    for where, written, path in dict.fromkeys(lookups):
        text = unicodedata.normalize("NFC", written.strip().replace("\\", "/"))
        parts = [part for part in Path(os.path.normpath(text)).parts if part != ".."]
        for part, real in zip(reversed(parts), reversed(path.parts), strict=False):
            if part != unicodedata.normalize("NFC", real) and not Path(real).anchor:
                yield (
                    f'{where}: "{part}" is "{real}" on disk. Write it so, or other programs will '
                    "not find it on a system where letter case counts."
                )


def _near_classes(world: World) -> Iterator[str]:
    types = {fold(name): name for name in engine_of(world).unit_types}
    near = cache(lambda name: meant(name, types, LIKENESS))
    for item in world.map.objects if engine_of(world).unit_types.complete else ():
        if (name := fold(item.class_name)) and name not in types and near(name):
            scene_of(world).lost |= {item.name, item.class_name}
            yield (
                f'{place_of(world.map, item)}: its class "{item.class_name}" is no unit type, so '
                f'nothing is spawned. Did you mean "{types[near(name)]}"?'
            )


def _routes(world: World) -> Iterator[str]:
    @cache
    def cause(route: Any) -> str:
        try:
            waypoints(world.map, route, None)
        except DataError as error:
            return str(error).removeprefix("patrol.route: ").removeprefix(f"{source}: ")
        return ""

    source = world.map.data.source
    for entity, (patrol,) in world.query(Patrol):
        if patrol.route and cause(patrol.route):
            yield f"{_written(world, entity, Patrol, 'route')}: {cause(patrol.route)}"


def _uncut_clothes(world: World) -> Iterator[str]:
    """Children with `share_frame` whose one frame is as large as their parent's whole sheet."""
    entities = engine_of(world).entities
    looks = entities.table(Sprite).shared

    @cache
    def frame_to_give(own_look: Any, parents_look: Any) -> list[int] | None:
        with suppress(DataError):  # That is a fault of its own.
            own, parents = (
                read_sheet(Sprite(**dict(zip(looks.names, look, strict=True))))
                for look in (own_look, parents_look)
            )
            is_uncut = isinstance(parents.picture, Path) and own.sheet.frame == measure(
                parents.picture
            )
            if is_uncut and own.sheet.frame != parents.sheet.frame:
                return list(parents.sheet.frame)
        return None

    for entity, (link, _) in world.query(Attached, Sprite):
        if link.share_frame and link.parent and world.has(link.parent, Sprite):
            pair = looks[entities.slot_of[entity]], looks[entities.slot_of[link.parent]]
            if frame := frame_to_give(*pair):
                place = _written(world, entity, Sprite, "sheet")
                yield f"{place}: it is drawn whole. Cut it as its parent's is: frame = {frame}."


def _unit_names(worlds: Worlds) -> set[str]:
    """A name may mean a type that only code spawns, or a unit that comes through a door."""
    return {fold(name) for world in worlds.values() for name in engine_of(world).unit_names()}


def _scripts(worlds: Worlds) -> Iterator[str]:
    known = _unit_names(worlds) | {fold(n) for w in worlds.values() for n in scene_of(w).lost}
    places = {fold(item.name) for world in worlds.values() for item in world.map.objects}
    for world in worlds.values():
        if engine_of(world).unit_types.complete and "spawn" not in scene_of(world).flawed:
            written = partial(_written, world, kind=Script, field="steps")
            yield from ScriptFaults(world, known, places).find(written)


def _rooms(worlds: Worlds) -> Iterator[str]:
    """A level without rooms is one room, so it is enough that some map has one."""
    classes = {fold(item.class_name) for world in worlds.values() for item in world.map.objects}
    for scene in map(scene_of, worlds.values()):
        if isinstance(name := scene.camera.rooms, str) and fold(name) not in classes:
            cause = f'no map object has the class "{name}".{hint(name, sorted(classes - {""}))}'
            yield f"{scene.file}: camera.rooms: {cause}"


def _targets(worlds: Worlds) -> Iterator[str]:
    known = _unit_names(worlds)

    @cache
    def cause(name: str) -> str:
        if fold(name) in known or any(may_be_lost(scene_of(w), name) for w in worlds.values()):
            return ""
        return nobody(name, known)

    for world in worlds.values():
        for entity, (chase,) in world.query(Chase) if engine_of(world).unit_types.complete else ():
            if isinstance(chase.target, str) and chase.target and cause(chase.target):
                yield f"{_written(world, entity, Chase, 'target')}: {cause(chase.target)}"


def _crossings(worlds: Worlds) -> Iterator[str]:
    known = [GROUND, *(kind for world in worlds.values() for kind in world.map.obstacles)]
    known += [fold(kind) for world in worlds.values() for kind in scene_of(world).obstacles]
    if any("obstacles" in scene_of(world).flawed for world in worlds.values()):
        return
    for world in worlds.values():
        for entity, (body,) in world.query(Body):
            for name in body.crosses:
                if fold(name) not in known:
                    place = _written(world, entity, Body, "crosses")
                    yield f'{place}: no map has an obstacle "{name}".{hint(name, known)}'


def _destinations(world: World, errors: ErrorList) -> Destinations:
    @cache
    def scene_at(written: Path | str | None) -> Path:
        return find_scene(str(seen_from(scene_of(world).path, written)), Path(), "scene")

    found = {}
    for entity, (door,) in world.query(Door):
        try:
            found[world, entity] = scene_at(door.scene)
        except DataError as error:
            errors.add(f"{_written(world, entity, Door, 'scene')}: {error}")
    return found


def _arrivals(worlds: Worlds, leads_to: Destinations, errors: ErrorList) -> Arrivals:
    """Where each door leads. Notes those that lead nowhere."""
    arrivals: Arrivals = {}
    for world in worlds.values():
        for entity, (door,) in world.query(Door):
            target = worlds.get(leads_to.get((world, entity), Path()))
            unit = engine_of(world).unit_types.get(scene_of(world).spawned[entity].type)
            if target is None or (unit and Door in unit.flawed):
                continue
            arrivals[world, entity] = target, None
            place = _written(world, entity, Door, "arrive")
            if door.scene is None and not door.arrive:
                where = scene_of(world).spawned[entity].place.at("door")
                errors.add(f"{where}: it leads nowhere. Give it a scene, an arrive or both.")
                continue
            try:
                point = arrival_point(target, door.arrive)
            except DataError as error:
                if not _arrival_lost(target, door.arrive):
                    cause = str(error).removeprefix(f"{scene_of(target).path}: a door ")
                    errors.add(f"{place}: in {scene_of(target).path.name}, it {cause}")
            else:
                arrivals[world, entity] = target, point
    return arrivals


def _arrival_lost(world: World, arrive: object) -> bool:
    """Whether another fault may be why a door's `arrive` is not found. It is then not reported."""
    scene, types = scene_of(world), engine_of(world).unit_types
    if arrive:
        return isinstance(arrive, str) and may_be_lost(scene, arrive)
    players = [name for name, unit in types.items() if Controlled in {*unit.parts, *unit.flawed}]
    flawed = any(Controlled in unit.flawed for unit in types.values())
    return flawed or not types.complete or any(meant(name, scene.lost) for name in players)
