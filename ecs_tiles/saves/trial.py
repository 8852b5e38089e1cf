"""Merging a save's entities into today's files outside any world, so that it can fail safely."""

from ecs_tiles.components import Bar, Door, Identity, Label, Sprite
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.engine import Engine
from ecs_tiles.errors import ErrorList
from ecs_tiles.formats.names import fold
from ecs_tiles.saves.document import (
    SavedEntities,
    SavedFiles,
    SavedWorld,
    needs_migration,
    pack,
    unpack,
)
from ecs_tiles.saves.editors import DROPPED, Pending
from ecs_tiles.saves.map_baseline import geometry_of
from ecs_tiles.saves.population import LoadedEntities, admit, read_entities, write_entities
from ecs_tiles.saves.reader import Reader
from ecs_tiles.saves.saved_files import read_files, read_parts, write_files
from ecs_tiles.saves.scene_merge import SceneMerge, SceneVersion
from ecs_tiles.saves.validation import file_meant, files_of
from ecs_tiles.saves.world_state import folders_of
from ecs_tiles.saves.writer import Writer


class Trial:
    """The merge of one saved scene. Call `admit`, then `merge_units`, then `result`."""

    def __init__(
        self, engine: Engine, saved: SavedWorld, pending: Pending, entities: Entities, visited: bool
    ) -> None:
        self._engine, self._pending, self._entities = engine, pending, entities
        self._folders, files = folders_of(engine), unpack(saved.files, SavedFiles)
        old = SceneVersion(read_files(files, self._folders), saved.map.geometry)
        new = SceneVersion(engine.baseline.description(), geometry_of(engine.map.data))
        spawned = saved.spawned.read_ids(len(files.spawns)).tolist()
        self.merge = SceneMerge(entities, old, new, spawned, visited)
        self.merge.may_be_in_walls = set(saved.walled_in.read_ids().tolist())
        today = unpack(write_files(engine.baseline, self._folders), SavedFiles)
        if files.loads != today.loads:
            # A type that now comes from other files was replaced by `load_units`, not patched.
            for name, _ in files.sources.items() - today.sources.items():
                old.units.types.pop(name, None)
                if name in new.units.types:
                    old.units.types[name] = new.units.types[name]
        excused = pending.types | engine.baseline.retired
        self._lost_types = old.units.types.keys() - new.units.types.keys() - excused

    def admit(self, loaded: LoadedEntities, errors: ErrorList) -> None:
        with self._entities:
            admit(self._entities, loaded)
        for _, (identity,) in self._entities.query((Identity,)) if self._lost_types else ():
            if fold(name := identity.type) in self._lost_types:
                cause = f'has units of the type "{name}", which is gone.'
                errors.found += needs_migration(cause, name).faults
        reader = Reader(self._folders, {}, [])
        for index, written in self._pending.fields:
            unmigrated = self.merge.unmigrated.setdefault(loaded.population.ids.item(index), {})
            for kind, fields in read_parts([written], reader).items():
                unmigrated[kind] = (fields or {}) | (unmigrated.get(kind) or {})

    def result(self, errors: ErrorList) -> LoadedEntities:
        self._remove_dropped()
        writer, entities = Writer(self._folders), self._entities
        with entities:
            merged = unpack(pack(write_entities(entities, writer)), SavedEntities)
        kinds = {*entities.tables, *entities.context.owners}
        reader = Reader(self._folders, writer.annotations, list(writer.surfaces), kinds)
        return read_entities(merged, self._engine.entities, reader, errors)

    def _remove_dropped(self) -> None:
        """Remove the units, sprites, fonts, bars and doors that use what migrations dropped."""
        entities, types, files = self._entities, self._pending.types, self._pending.files
        for entity, (identity,) in entities.query((Identity,)) if types else ():
            if fold(identity.type) in types:
                entities.despawn(entity)
        for entity, (sprite,) in entities.query((Sprite,)) if files else ():
            if files_of(sprite) & files:
                entities.remove(entity, Sprite)
        for _, (label,) in entities.query((Label,)) if files else ():
            if label.font and file_meant(label.font) in files:
                label.font = None
        for entity, (bar,) in entities.query((Bar,)):
            if bar.of == DROPPED:
                entities.remove(entity, Bar)
        for entity, (door,) in entities.query((Door,)) if files else ():
            if door.scene and self._folders.base / door.scene in files:
                entities.remove(entity, Door)
