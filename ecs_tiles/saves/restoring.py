"""Putting a state back, merged into today's files: all at once or not at all."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from copy import copy
from pathlib import Path

import numpy as np
import pygame

from ecs_tiles.collector import collector_paused
from ecs_tiles.components import Position
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.engine import Engine
from ecs_tiles.errors import DataError, ErrorList
from ecs_tiles.input import restore_input
from ecs_tiles.jit.types import Slots
from ecs_tiles.render.camera import Camera
from ecs_tiles.render.camera_state import restore_camera
from ecs_tiles.saves import envelope, version_1
from ecs_tiles.saves.document import Array, NeedsMigration, SavedWorld, error_context
from ecs_tiles.saves.editors import Pending
from ecs_tiles.saves.map_baseline import geometry_of
from ecs_tiles.saves.map_edits import read_edits
from ecs_tiles.saves.map_patch import MapPatch
from ecs_tiles.saves.migration import migrate_world
from ecs_tiles.saves.population import admit, read_entities
from ecs_tiles.saves.reader import Reader, surfaces_of
from ecs_tiles.saves.saved_files import write_files
from ecs_tiles.saves.scene_merge import SceneMerge, merge_units
from ecs_tiles.saves.system_states import read_systems
from ecs_tiles.saves.trial import Trial
from ecs_tiles.saves.validation import check_clock, check_loaded, end_lost_clips
from ecs_tiles.saves.world_state import folders_of, scene_name
from ecs_tiles.saves.writer import Writer
from ecs_tiles.systems import RenderSystem

NOBODY = np.zeros(0, np.int64)


def load(engine: Engine, path: str | Path) -> None:
    restore(engine, envelope.DISK.get().read(path, "world save"), path)


def restore(engine: Engine, contents: bytes, where: object = "snapshot") -> None:
    with error_context(where), engine.entities, collector_paused(), ErrorList() as errors:
        saved = version_1.opened(contents, SavedWorld)
        world_load = WorldLoad(engine, saved, migrate_world(saved, engine), (), errors)
        prepare({"": world_load}, [], "", errors)
    engine.ticks.between(world_load.apply)


def prepare(
    loads: Mapping[str, "WorldLoad"],
    id_maps: Iterable[Mapping[str, int]],
    first: str,
    errors: ErrorList,
) -> None:
    """Merge and check the scenes of one save. `first` names the one that the game begins in."""
    if not all(each.is_current for each in loads.values()):
        with ExitStack() as stack:
            trials = {}
            for name, each in loads.items():
                stack.callback((entities := Entities()).context.close)
                with error_context(name):
                    visited = name != first
                    trials[name] = Trial(each.engine, each.saved, each.pending, entities, visited)
                    trials[name].admit(each.loaded, errors)
            merge_units({name: trial.merge for name, trial in trials.items()}, id_maps)
            for name, trial in trials.items():
                with error_context(name):
                    loads[name].loaded, loads[name].merge = trial.result(errors), trial.merge
    for name, each in loads.items():
        with error_context(name), errors.caught(NeedsMigration):
            each.check()


class WorldLoad:
    """Making it reads a world's save. After `prepare`, `apply` cannot fail on account of the data.

    `visitors` are the ids that travellers have had in that world. What needs a migration is noted
    in `errors`, and the load must then not be applied.
    """

    def __init__(
        self,
        engine: Engine,
        saved: SavedWorld,
        pending: Pending | None,
        visitors: Iterable[int],
        errors: ErrorList,
    ) -> None:
        _check_scene(saved.scene, scene_name(engine))
        self.engine, self.saved, self.pending = engine, saved, pending or Pending()
        self.merge: SceneMerge | None = None
        self._folders = folders_of(engine)
        files, original = write_files(engine.baseline, self._folders), engine.baseline.map
        with engine.entities:
            reader = self._reader()
            self.loaded = read_entities(saved.entities, engine.entities, reader, errors)
            if not saved.files:
                version_1.complete(saved, engine, files, self.loaded.population, visitors)
            self._states = read_systems(engine, saved.systems)
        edits = read_edits(saved.map, original, reader, self.pending.renames, errors)
        self._map = MapPatch(original, edits)
        self._clock, self._rng = reader.value(saved.clock), reader.value(saved.rng)
        alike = saved.files == files and edits.geometry == geometry_of(engine.map.data)
        self.is_current = alike and not (pending or self.loaded.loose)
        """Whether the game is as it was at the save, so that there is nothing to merge."""

    def check(self) -> None:
        engine, saved, clock = self.engine, self.saved, self._clock
        check_loaded(engine, self.loaded, self._folders)
        check_clock(clock)
        with error_context("random generator"):
            copy(engine.rng.bit_generator).state = self._rng
        with error_context("camera"):
            for state in saved.camera, *saved.other_cameras:
                restore_camera(Camera(engine.map, (1, 1), lambda entity: None), state)
        if self.merge:  # Every unit is placed afresh.
            positions = self.loaded.population.packed.get(Position)
            self._spawned = np.array(self.merge.spawned, np.int64)
            self._backlog = positions.owners + 1 if positions else NOBODY, NOBODY
        else:
            self._spawned = saved.spawned.read_ids(len(engine.baseline.spawns)).copy()
            self._backlog = self._slots(saved.unplaced), self._slots(saved.toggled)

    def apply(self) -> None:
        engine, saved, entities = self.engine, self.saved, self.engine.entities
        with entities, collector_paused():
            admit(entities, self.loaded)
            engine.baseline.entities = self._spawned
            engine.placement.resume(*self._backlog)
            if self._map.apply():
                engine.built_in(RenderSystem).painter.refresh()
            entities.hooks.relocated(entities.slots(Position), "load")
            engine.rng.bit_generator.state = self._rng
            vars(engine.clock).update(vars(self._clock))
            states = saved.camera, *saved.other_cameras
            for camera, seen in zip(engine.cameras, states, strict=False):
                view = camera.view  # The window's size is not the save's to change.
                restore_camera(camera, seen)
                if view != seen.view:
                    camera.view = view
            if saved.input:
                restore_input(engine.input, saved.input, devices=False)
            for system, state in self._states:
                system.restore(state)
            if self.merge:
                self.merge.finish(engine)
            with suppress(DataError):  # A sheet has been taken away under the running game.
                end_lost_clips(engine)

    def _slots(self, saved: Array) -> Slots:
        """The slots that some entities will have."""
        ids, wanted = self.loaded.population.ids, saved.read_ids()
        if not np.array_equal(ids[indexes := ids.searchsorted(wanted)], wanted):
            raise ValueError("an entity does not exist")
        return indexes + 1

    def _reader(self) -> Reader:
        entities = self.engine.entities
        surfaces: list[pygame.Surface] = []
        if self.saved.pictures:  # Reuse live Surfaces, whose frames are already in the cache.
            survey = Writer(self._folders)
            for table in entities.tables.values():
                for fields in table.shared.values:
                    with suppress(DataError):
                        survey.value(fields)
            surfaces = surfaces_of(self.saved.pictures, survey.surfaces)
        in_use = {*entities.tables, *entities.context.owners}
        return Reader(self._folders, self.saved.annotations, surfaces, in_use)


def _check_scene(saved: str, today: str) -> None:
    if saved != today:
        then, now = (f'the scene "{name}"' if name else "no scene" for name in (saved, today))
        cause = f"was saved from {then}, and this world is made from {now}."
        remedy = f' If it has been renamed, add a migration with save.rename("{saved}", "{today}").'
        raise DataError(cause + remedy * bool(saved and today))
