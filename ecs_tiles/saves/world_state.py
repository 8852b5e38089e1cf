"""Capturing a world's state, without changing the world."""

import warnings
from collections.abc import Callable
from copy import copy
from pathlib import Path

from ecs_tiles.collector import collector_paused
from ecs_tiles.components import Course, GridCell, Steered
from ecs_tiles.engine import Engine
from ecs_tiles.errors import DataError
from ecs_tiles.events import SaveFailed
from ecs_tiles.input import input_state
from ecs_tiles.render.camera_state import camera_state
from ecs_tiles.saves import envelope
from ecs_tiles.saves.document import Array, SavedWorld, digest_of, error_context, pack
from ecs_tiles.saves.folders import Folders
from ecs_tiles.saves.map_edits import write_edits
from ecs_tiles.saves.map_merge import walled_in
from ecs_tiles.saves.population import write_entities
from ecs_tiles.saves.saved_files import write_files
from ecs_tiles.saves.system_states import write_systems
from ecs_tiles.saves.validation import check_world
from ecs_tiles.saves.writer import Writer, picture_of

WORKING_STATE = GridCell, Course, Steered
"""The engine works these out, and may come to do so differently. A digest leaves them out."""


def snapshot(engine: Engine, where: object = "snapshot") -> bytes:
    with error_context(where):
        return pack(capture(engine))


def warn_in_tick(engine: Engine) -> None:
    """For `snapshot`, which cannot wait for the tick to end as `save` does."""
    if engine.ticks.running:
        warnings.warn(
            "A snapshot in mid-tick lacks the rest of that tick, and a restore will skip it. Take"
            " it in a function that you give to `turns.between`.",
            RuntimeWarning,
            stacklevel=3,
        )


def digest(engine: Engine) -> str:
    with error_context("digest"):
        return digest_of(observable(engine))


def save(engine: Engine, path: str | Path) -> None:
    write_between_ticks(engine, path, "world save", lambda: snapshot(engine, path))


def write_between_ticks(
    engine: Engine, path: str | Path, kind: envelope.Kind, contents: Callable[[], bytes]
) -> None:
    """A save that is asked for during a tick runs after it, so its error may become an event."""
    put_off = False

    def job() -> None:
        try:
            envelope.DISK.get().write(path, kind, contents())
        except DataError as error:
            if not (put_off and engine.events.wanted(SaveFailed)):
                raise
            engine.events.emit(SaveFailed(Path(path), str(error)))

    engine.between_ticks(job)
    put_off = True


def capture(engine: Engine) -> SavedWorld:
    """Pack the result at once: it shares memory with the world."""
    writer, entities, baseline = Writer(folders_of(engine)), engine.entities, engine.baseline
    for state in (cameras := list(map(camera_state, engine.cameras))):
        state.check()
    with entities, collector_paused():
        population, edits = write_entities(entities, writer), baseline.map.edits()
        check_world(engine, edits)
        unplaced, toggled = engine.placement.backlog()
        return SavedWorld(
            format=2,
            version=len(engine.migrations),
            scene=scene_name(engine),
            files=write_files(baseline, writer.folders),
            spawned=Array.of(baseline.entities),
            clock=writer.value(copy(engine.clock)),
            rng=writer.value(engine.rng.bit_generator.state),
            camera=cameras[0],
            other_cameras=tuple(cameras[1:]),
            map=write_edits(edits, baseline.map, writer),
            entities=population,
            unplaced=Array.of(entities.ids[unplaced]),
            toggled=Array.of(entities.ids[toggled]),
            walled_in=Array.of(entities.ids[walled_in(entities, engine.map)]),
            systems=write_systems(engine, triggers=True),
            input=input_state(engine.input, devices=False),
            pictures=[picture_of(surface) for surface in writer.surfaces],
            annotations=dict(sorted(writer.annotations.items())),
        )


def observable(engine: Engine) -> object:
    """What a digest is made of. Listening to events starts a trigger, so those are left out."""
    writer, original = Writer(folders_of(engine), for_digest=True), engine.baseline.map
    with engine.entities, collector_paused():
        return (
            writer.value([copy(engine.clock), engine.rng.bit_generator.state]),
            camera_state(engine.camera)._replace(tracks=None, shake=None, is_aimed=False),
            original.checksum,
            write_edits(original.edits(), original, writer),
            write_entities(engine.entities, writer, without=WORKING_STATE),
            write_systems(engine, triggers=False),
            [picture_of(surface) for surface in writer.surfaces],
        )


def scene_name(engine: Engine) -> str:
    return source.name if (source := _source(engine)) else ""


def folders_of(engine: Engine) -> Folders:
    source = _source(engine)
    return Folders(source.absolute().parent if source else None, engine.unit_types.loaded)


def _source(engine: Engine) -> Path | None:
    return engine.scene.path if engine.scene else engine.map.data.source
