"""Bringing scenes up to date with a new version of their files: for hot reload, and for a load."""

from collections.abc import Container, Iterable, Mapping
from contextlib import ExitStack, suppress
from typing import NamedTuple

import numpy as np

from ecs_tiles.components import Body, Controlled, Identity, Position, Velocity
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.engine import Engine
from ecs_tiles.errors import EntityError
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.scene_file import CameraSettings
from ecs_tiles.render.camera import jump_to
from ecs_tiles.render.camera_state import camera_state
from ecs_tiles.saves.blueprints import Description, match
from ecs_tiles.saves.document import Geometry
from ecs_tiles.saves.map_merge import move_out_of_walls, relocate_all, relocated, walled_in
from ecs_tiles.saves.unit_merge import Patch, components_of
from ecs_tiles.scenes.unit_types import Parts


class SceneVersion(NamedTuple):
    units: Description
    geometry: Geometry


class SceneMerge:
    """One scene's merge. `merge_units` works on `entities`, and `finish` on the rest of a world.

    `spawned` has the entity of each old spawn. In a scene that is `visited` through a door, a
    controlled spawn only stands in for the player, so adding or removing one changes nothing.
    """

    def __init__(
        self,
        entities: Entities,
        old: SceneVersion,
        new: SceneVersion,
        spawned: list[int],
        visited: bool,
    ) -> None:
        self.entities, self.old, self.new, self.visited = entities, old, new, visited
        self.spawned = spawned
        self.may_be_in_walls: set[int] = set()
        """Entities to leave in a wall: they were in one before, or the files put them there."""
        self.unmigrated: dict[int, Parts] = {}
        self.moved: set[int] = set()

    def revise(self, entity: int, patch: Patch | None) -> None:
        if patch and patch.apply(self.entities, entity, self.unmigrated.get(entity, {})):
            self.moved.add(entity)
            self.may_be_in_walls.add(entity)

    def change_types(self, claimed: Container["Unit"], others: Iterable["SceneMerge"]) -> None:
        """Revise the units that no spawn describes. A traveller's type may be another scene's."""
        patches: dict[str, Patch | None] = {}
        for entity, (identity,) in self.entities.query((Identity,)):
            if (name := identity.type) not in patches:
                patches[name] = _type_patch(fold(name), [self, *others])
            if patches[name] and (self, entity) not in claimed:
                self.revise(entity, patches[name])
        for kind, need in self.old.units.new_needs:
            for entity, _ in self.entities.query((kind,), [need]):
                self.entities.add(entity, need())

    def change_spawns(self, units: Mapping[int, "Unit"]) -> None:
        """`units` says where the unit of each old spawn is, unless it is gone."""
        olds, news = self.old.units.spawns, self.new.units.spawns
        pairs = match(self.old.units, self.new.units)
        kept = {new: self.spawned[old] for old, new in pairs.items()}
        spawned = [kept[i] if i in kept else self.entities.spawn() for i in range(len(news))]
        old_ids, new_ids = (
            {spawn.object_id: entity for spawn, entity in zip(*each, strict=True)}
            for each in ((olds, self.spawned), (news, spawned))
        )
        for index, (home, entity) in units.items():
            if index not in pairs:
                if not (self.visited and home.entities.has(entity, Controlled)):
                    home.entities.despawn(entity)
                continue
            was, now = olds[index], news[pairs[index]]
            if self.old.geometry != self.new.geometry:
                x, y = relocated(was.position, self.old.geometry, self.new.geometry).tolist()
                was = was._replace(position=(x, y))
            if home is not self:  # Its spawn's place means nothing on another map.
                was = was._replace(position=now.position)
            old, new = self.old.units.parts_of(was, old_ids), self.new.units.parts_of(now, new_ids)
            home.revise(entity, Patch(old, new, self.old.units.defaults))
            at, has = home.entities.find(entity, Position), home.entities.has
            is_fixture = not (has(entity, Body) or has(entity, Velocity))
            if is_fixture and at and (at.x, at.y) == now.position:  # Such as a torch, or a door.
                home.may_be_in_walls.add(entity)
        for index in sorted(set(range(len(news))).difference(kept)):
            parts = self.new.units.parts_of(news[index], new_ids)
            self.entities.add(spawned[index], *components_of(parts).values())
            self.may_be_in_walls.add(spawned[index])
            if self.visited and self.entities.has(spawned[index], Controlled):
                self.entities.despawn(spawned[index])
        self.spawned = spawned

    def finish(self, engine: Engine) -> None:
        """Call this once the world has the merged entities, and the new map."""
        entities, hooks = engine.entities, engine.entities.hooks
        moved = [entities.slot(entity) for entity in self.moved if entities.exists(entity)]
        stuck = walled_in(entities, engine.map)
        stuck = stuck[~np.isin(entities.ids[stuck], list(self.may_be_in_walls))]
        move_out_of_walls(entities, engine.map, stuck)
        everyone = self.old.geometry != self.new.geometry
        slots = entities.slots(Position) if everyone else np.array([*moved, *stuck], np.int64)
        hooks.relocated(slots, "reload")
        hooks.map_changed()
        engine.placement.settle()
        _revise_camera(engine, self.old.units.camera, self.new.units.camera)


Unit = tuple[SceneMerge, int]


def merge_units(merges: Mapping[str, SceneMerge], id_maps: Iterable[Mapping[str, int]]) -> None:
    """Merge every scene's units, by the scene's name. A spawn's unit may be in another scene."""
    travelled = {(name, entity): ids for ids in id_maps for name, entity in ids.items()}
    whereabouts: dict[str, dict[int, Unit]] = {name: {} for name in merges}
    for name, merge in merges.items():
        if merge.old.geometry != merge.new.geometry:
            with merge.entities:
                relocate_all(merge.entities, merge.old.geometry, merge.new.geometry)
        for index, entity in enumerate(merge.spawned):
            for scene, there in travelled.get((name, entity), {name: entity}).items():
                home = merges[scene]
                # A traveller leaves an empty entity behind.
                if home.entities.exists(there) and home.entities.components(there):
                    whereabouts[name][index] = home, there
    claimed = {unit for units in whereabouts.values() for unit in units.values()}
    with ExitStack() as stack:
        # The world does not know the new types yet, and play may have despawned a new parent.
        for merge in merges.values():
            stack.enter_context(merge.entities.unchecked())
        for merge in merges.values():
            merge.change_types(claimed, merges.values())
        for name, merge in merges.items():
            merge.change_spawns(whereabouts[name])


def _type_patch(name: str, merges: Iterable[SceneMerge]) -> Patch | None:
    for merge in merges:
        if name in (old := merge.old.units.types) and name in (new := merge.new.units.types):
            return Patch(old[name], new[name], merge.old.units.defaults)
    return None


def _revise_camera(engine: Engine, old: CameraSettings, new: CameraSettings) -> None:
    camera, entities = engine.camera, engine.entities
    state = camera_state(camera)
    for name in ("zoom", "focus", "dead_zone", "smoothing", "rooms", "room_glide"):
        if getattr(old, name) == getattr(state, name) != getattr(new, name):
            setattr(camera, name, getattr(new, name))
    if camera.rooms is None and old.bounds == camera.bounds != new.bounds:
        camera.bounds = new.bounds
    if new.follow != old.follow or (camera.target and not entities.exists(camera.target)):
        players = (entity for entity, _ in entities.query((Controlled, Position)))
        with suppress(EntityError, ValueError):
            jump_to(camera, engine.names.one(new.follow) if new.follow else next(players, None))
    if new.mode != old.mode:
        camera.mode = new.mode or ("drag" if camera.target is None else "follow")
