"""Putting a state back, merged into today's files: all at once or not at all."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from copy import copy
from pathlib import Path
from typing import Any

import numpy as np
import pygame

from ecs_tiles.components import Door, Identity, Position, Sprite
from ecs_tiles.ecs.clock import Clock
from ecs_tiles.ecs.collector import collector_paused
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.engine import Engine
from ecs_tiles.errors import DataError
from ecs_tiles.formats.names import fold
from ecs_tiles.input import restore_input
from ecs_tiles.jit.types import Slots
from ecs_tiles.physics.movers import LastMove
from ecs_tiles.render.camera import Camera, restore_camera
from ecs_tiles.saves import envelope, version_1
from ecs_tiles.saves.document import (
    Array,
    SavedEntities,
    SavedFiles,
    SavedWorld,
    error_context,
    needs_migration,
    pack,
    unpack,
)
from ecs_tiles.saves.drafts import Leftovers
from ecs_tiles.saves.map_edits import read_edits
from ecs_tiles.saves.migration import migrate_world
from ecs_tiles.saves.population import admit, read_entities, write_entities
from ecs_tiles.saves.reader import Reader, surfaces_of
from ecs_tiles.saves.saved_files import read_files, read_parts, write_files
from ecs_tiles.saves.scene_merge import SceneMerge, Version, merge_units
from ecs_tiles.saves.soundness import check_arrivals, end_lost_clips, files_of
from ecs_tiles.saves.system_states import read_systems
from ecs_tiles.saves.terrain import geometry_of
from ecs_tiles.saves.world_state import folders_of, scene_name
from ecs_tiles.saves.writer import Writer
from ecs_tiles.systems import RenderSystem


def load(engine: Engine, path: str | Path) -> None:
    restore(engine, envelope.DISK.get().read(path, "world save"), path)


def restore(engine: Engine, contents: bytes, where: object = "snapshot") -> None:
    with error_context(where), engine.entities, collector_paused():
        saved = version_1.opened(contents, SavedWorld)
        leftovers = migrate_world(saved, engine)
        loading = Loading(engine, saved, leftovers, {0})
        prepare({"": loading}, [])
    engine.ticks.between(loading.apply)


class Loading:
    """One world's load. After `prepare`, `apply` cannot fail on account of the data.

    `visitors` are the ids that travellers have had in it.
    """

    def __init__(
        self,
        engine: Engine,
        saved: SavedWorld,
        leftovers: Leftovers | None,
        visitors: Iterable[int],
    ) -> None:
        if saved.scene != (name := scene_name(engine)):
            then, now = (f'the scene "{n}"' if n else "no scene" for n in (saved.scene, name))
            cause = f"was saved from {then}, and this world is made from {now}."
            line = f'save.rename("{saved.scene}", "{name}")'
            remedy = f" If it has been renamed, add a migration with {line}."
            raise DataError(cause + remedy * bool(saved.scene and name))
        self._engine, self._saved, self._leftovers = engine, saved, leftovers or Leftovers()
        self._folders = folders_of(engine)
        self.merge: SceneMerge | None = None
        self._files = write_files(engine.baseline, self._folders)
        with engine.entities:
            reader = self._reader(saved.annotations, saved.pictures)
            self._arrivals = read_entities(saved.entities, engine.entities, reader)
            if not saved.files:
                version_1.complete(saved, engine, self._files, self._arrivals.population, visitors)
            self._states = read_systems(engine, saved.systems)
        terrain = engine.baseline.terrain
        self._apply_map = terrain.prepare(
            read_edits(saved.map, terrain, reader, self._leftovers.renames)
        )
        self._clock, self._rng = reader.value(saved.clock), reader.value(saved.rng)
        if type(clock := self._clock) is not Clock or not all(
            0 <= n < 2**40 for n in (clock.dt, clock.tick, clock.time)
        ):
            raise ValueError("the clock is out of range")
        with error_context("random generator"):
            copy(engine.rng.bit_generator).state = self._rng
        with error_context("camera"):
            restore_camera(Camera(engine.map, (1, 1), lambda entity: None), saved.camera)
        alike = saved.files == self._files and saved.map.geometry == geometry_of(engine.map.data)
        self.is_current = alike and not (leftovers or self._arrivals.loose)
        """Whether the game is as it was at the save, so that there is nothing to merge."""

    def stage(self, trial: Entities, visited: bool) -> SceneMerge:
        """Put the entities where a merge can fail without harm."""
        saved, engine = self._saved, self._engine
        files = unpack(saved.files, SavedFiles)
        old = Version(read_files(files, self._folders), saved.map.geometry)
        new = Version(engine.baseline.description(), geometry_of(engine.map.data))
        with trial:
            admit(trial, self._arrivals)
        lost = old.units.types.keys() - new.units.types.keys()
        lost = lost if files.loads <= len(engine.unit_types.loaded) else set()
        for entity, (identity,) in trial.query((Identity,)) if lost | self._leftovers.types else ():
            if fold(name := identity.type) in self._leftovers.types:
                trial.despawn(entity)
            elif fold(name) in lost:
                raise needs_migration(f'has units of the type "{name}", which is gone.', name)
        spawned = _ids(saved.spawned, len(files.spawns)).tolist()
        merge = self.merge = SceneMerge(trial, old, new, spawned, visited)
        merge.may_be_in_walls = set(_ids(saved.walled_in).tolist())
        reader, ids = Reader(self._folders, {}, []), self._arrivals.population.ids
        for index, written in self._leftovers.fields:
            unmigrated = merge.unmigrated.setdefault(ids.item(index), {})
            for kind, fields in read_parts([written], reader).items():
                unmigrated[kind] = (fields or {}) | (unmigrated.get(kind) or {})
        return merge

    def unstage(self, trial: Entities) -> None:
        """Take the merged entities for the save's."""
        if dropped := self._leftovers.files:
            for entity, (sprite,) in trial.query((Sprite,)):
                if files_of(sprite) & dropped:
                    trial.remove(entity, Sprite)
            for entity, (door,) in trial.query((Door,)):
                if door.scene and self._folders.base / door.scene in dropped:
                    trial.remove(entity, Door)
        writer = Writer(self._folders)
        with trial:
            merged = unpack(pack(write_entities(trial, writer)), SavedEntities)
            kinds = {*trial.tables, *trial.context.owners}
        reader = Reader(self._folders, writer.annotations, list(writer.surfaces), kinds)
        self._arrivals = read_entities(merged, self._engine.entities, reader)

    def check(self) -> None:
        population, tiles = self._arrivals.population, self._engine.map
        check_arrivals(self._engine, population, self._folders)
        moves = self._arrivals.side_tables.get(LastMove, {})
        for axis, extent in zip("xy", tiles.pixel_size, strict=True):
            for column in moves.get(axis), moves.get(f"from_{axis}"):
                if column is not None and not ((column >= 0) & (column < extent)).all():
                    raise DataError(f"Position.{axis}: is off the map.")
            bumps = moves.get(f"bump_{axis}")
            if bumps is not None and (np.abs(bumps.astype(np.int64)) > tiles.solid.size).any():
                raise ValueError("a bump is off the map")
        if self.merge:
            nobody, positions = np.zeros(0, np.int64), population.packed.get(Position)
            self._backlog = positions.owners + 1 if positions else nobody, nobody
        else:
            self._spawned = _ids(self._saved.spawned, len(self._engine.baseline.spawns)).copy()
            self._backlog = self._slots(self._saved.unplaced), self._slots(self._saved.toggled)

    def apply(self) -> None:
        engine, saved, entities = self._engine, self._saved, self._engine.entities
        with entities, collector_paused():
            admit(entities, self._arrivals)
            engine.placement.resume(*self._backlog)
            if self._apply_map():
                engine.built_in(RenderSystem).painter.refresh()
            entities.hooks.relocated(entities.slots(Position), "load")
            engine.rng.bit_generator.state = self._rng
            vars(engine.clock).update(vars(self._clock))
            view = engine.camera.view  # The window's size is not the save's to change.
            restore_camera(engine.camera, saved.camera)
            if view != saved.camera.view:
                engine.camera.view = view
            if saved.input:
                restore_input(engine.input, saved.input, devices=False)
            for system, state in self._states:
                system.restore(state)
            if self.merge:
                self.merge.finish(engine)
            else:
                engine.baseline.entities = self._spawned
            with suppress(DataError):  # A sheet has been taken away under the running game.
                end_lost_clips(entities)

    def _slots(self, saved: Array) -> Slots:
        """Those that entities will have."""
        ids, wanted = self._arrivals.population.ids, _ids(saved)
        if not np.array_equal(ids[indexes := ids.searchsorted(wanted)], wanted):
            raise ValueError("an entity does not exist")
        return indexes + 1

    def _reader(self, annotations: Mapping[str, Any], pictures: list[Any]) -> Reader:
        entities = self._engine.entities
        surfaces: list[pygame.Surface] = []
        if pictures:  # Keeping a Surface keeps the frames that have been cut from it.
            survey = Writer(self._folders)
            for table in entities.tables.values():
                for fields in table.shared.values:
                    with suppress(DataError):
                        survey.value(fields)
            surfaces = surfaces_of(pictures, survey.surfaces)
        in_use = {*entities.tables, *entities.context.owners}
        return Reader(self._folders, annotations, surfaces, in_use)


def prepare(loadings: Mapping[str, Loading], id_maps: Iterable[Mapping[str, int]]) -> None:
    """Merge and check the scenes of one save. They go by name, the game's first one first."""
    if not all(loading.is_current for loading in loadings.values()):
        with ExitStack() as trials:
            merges = {}
            for index, (name, loading) in enumerate(loadings.items()):
                trials.callback((trial := Entities()).context.close)
                with error_context(name):
                    merges[name] = loading.stage(trial, visited=index > 0)
            merge_units(merges, id_maps)
            for name, loading in loadings.items():
                with error_context(name):
                    loading.unstage(merges[name].entities)
    for name, loading in loadings.items():
        with error_context(name):
            loading.check()


def _ids(saved: Array, count: int | None = None) -> Slots:
    return saved.read(np.int64, (saved.shape[0] if count is None else count,))
