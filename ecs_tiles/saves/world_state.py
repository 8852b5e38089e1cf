"""A whole world: taking its state, and putting one back all at once or not at all."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pygame
from numpy.typing import NDArray

from ecs_tiles.components import Position
from ecs_tiles.ecs.clock import Clock
from ecs_tiles.ecs.collector import collector_paused
from ecs_tiles.ecs.turns import Ticks
from ecs_tiles.engine import Engine
from ecs_tiles.errors import DataError
from ecs_tiles.events import SaveFailed
from ecs_tiles.input import input_state, restore_input
from ecs_tiles.physics.movers import LastMove
from ecs_tiles.physics.triggers import Trigger
from ecs_tiles.render.camera import Camera, camera_state, restore_camera
from ecs_tiles.saves import envelope
from ecs_tiles.saves.document import Array, SavedWorld, digest_of, error_context, pack, unpack
from ecs_tiles.saves.population import (
    Arrivals,
    admit,
    plain_components,
    read_entities,
    write_entities,
)
from ecs_tiles.saves.reader import Reader, surfaces_of
from ecs_tiles.saves.terrain import read_map, write_map
from ecs_tiles.saves.writer import Writer, picture_of
from ecs_tiles.systems import __all__ as BUILT_IN
from ecs_tiles.tilemap.map import TileMap

Job = Callable[[], None]
Columns = dict[str, NDArray[Any]]


@runtime_checkable
class Stateful(Protocol):
    """A system that remembers something between ticks."""

    def state(self) -> Columns: ...
    def restore(self, state: Columns) -> None: ...


def snapshot(engine: Engine, where: object = "snapshot") -> bytes:
    with error_context(where):
        return pack(capture(engine))


def digest(engine: Engine) -> str:
    with error_context("digest"):
        return digest_of(capture(engine, for_digest=True))


def save(engine: Engine, path: str | Path) -> None:
    write_between_ticks(engine, engine.ticks, path, "world save", lambda: snapshot(engine, path))


def write_between_ticks(
    engine: Engine,
    ticks: Ticks,
    path: str | Path,
    kind: envelope.Kind,
    contents: Callable[[], bytes],
) -> None:
    """A save asked for during a tick has no caller left to raise to, so it may be an event."""
    put_off = ticks.running

    def job() -> None:
        try:
            envelope.DISK.get().write(path, kind, contents())
        except DataError as error:
            if not (put_off and engine.events.wanted(SaveFailed)):
                raise
            engine.events.emit(SaveFailed(Path(path), str(error)))

    ticks.between(job)


def load(engine: Engine, path: str | Path) -> None:
    restore(engine, envelope.DISK.get().read(path, "world save"), path)


def restore(engine: Engine, contents: bytes, where: object = "snapshot") -> None:
    with error_context(where), collector_paused():
        apply = prepare(engine, unpack(contents, SavedWorld))
    engine.ticks.between(apply)


def capture(engine: Engine, for_digest: bool = False) -> SavedWorld:
    """Pack the result at once: it shares memory with the world."""
    writer = Writer(_folder(engine), for_digest)
    with engine.entities, collector_paused():
        engine.placement.settle()
        entities = write_entities(engine.entities, writer)
        systems = {
            name: {key: Array.of(np.asarray(part)) for key, part in sorted(system.state().items())}
            for name, system in _stateful(engine)
            # Listening to events starts a trigger, and that must not change a digest.
            if not (for_digest and isinstance(system, Trigger))
        }
    camera = camera_state(engine.camera)
    if not for_digest:
        camera.check()
    return SavedWorld(
        scene=_name(engine),
        clock=writer.value(copy(engine.clock)),
        rng=writer.value(engine.rng.bit_generator.state),
        camera=camera,
        map=write_map(engine.map),
        entities=entities,
        systems=systems,
        input=None if for_digest else input_state(engine.input, devices=False),
        pictures=[picture_of(surface) for surface in writer.surfaces],
        annotations=dict(sorted(writer.annotations.items())),
    )


def prepare(engine: Engine, saved: SavedWorld) -> Job:
    """Read and check everything. The job that this gives cannot fail on account of the data."""
    if saved.scene != _name(engine):
        then, now = (f'the scene "{n}"' if n else "no scene" for n in (saved.scene, _name(engine)))
        raise DataError(f"was saved from {then}, and this world is made from {now}.")
    apply_map = read_map(saved.map, engine.map)
    with engine.entities:
        reader = _reader(engine, saved)
        arrivals = read_entities(saved.entities, engine.entities, reader)
        _check_places(arrivals, engine.map)
        states = _read_systems(engine, saved.systems)
    clock, rng = reader.value(saved.clock), reader.value(saved.rng)
    if type(clock) is not Clock or not all(
        0 <= n < 2**40 for n in (clock.dt, clock.tick, clock.time)
    ):
        raise ValueError("the clock is out of range")
    with error_context("random generator"):
        copy(engine.rng.bit_generator).state = rng
    with error_context("camera"):
        restore_camera(Camera(engine.map, (1, 1), lambda entity: None), saved.camera)

    def apply() -> None:
        with engine.entities, collector_paused():
            admit(engine.entities, arrivals)
            apply_map()
            engine.entities.hooks.relocated(engine.entities.slots(Position), "load")
            engine.rng.bit_generator.state = rng
            vars(engine.clock).update(vars(clock))
            view = engine.camera.view  # The window's size is not the save's to change.
            restore_camera(engine.camera, saved.camera)
            if view != saved.camera.view:
                engine.camera.view = view
            if saved.input:
                restore_input(engine.input, saved.input, devices=False)
            for system, state in states:
                system.restore(state)

    return apply


def _reader(engine: Engine, saved: SavedWorld) -> Reader:
    entities = engine.entities
    in_use: set[type[Any]] = set(entities.tables)
    if any("<locals>" in label for label in saved.annotations):  # Its name may not be unique.
        in_use |= {type(component) for _, component in plain_components(entities)}
    surfaces: list[pygame.Surface] = []
    if saved.pictures:  # Keeping a Surface keeps the frames that have been cut from it.
        survey = Writer(None)
        for table in entities.tables.values():
            for fields in table.shared.values:
                with suppress(DataError):
                    survey.value(fields)
        surfaces = surfaces_of(saved.pictures, survey.surfaces)
    return Reader(_folder(engine), saved.annotations, surfaces, in_use)


def _check_places(arrivals: Arrivals, tiles: TileMap) -> None:
    """Kernels take it that the places which the engine noted are on the map."""
    moves = arrivals.side_tables.get(LastMove, {})
    positions = arrivals.population.packed.get(Position)
    for axis, extent in zip("xy", tiles.pixel_size, strict=True):
        columns = [
            moves.get(axis),
            moves.get(f"from_{axis}"),
            positions and positions.records[axis],
        ]
        if any(c is not None and not ((c >= 0) & (c < extent)).all() for c in columns):
            raise DataError(f"Position.{axis}: is off the map.")
        bumps = moves.get(f"bump_{axis}")
        if bumps is not None and (np.abs(bumps.astype(np.int64)) > tiles.solid.size).any():
            raise ValueError("a bump is off the map")


def _stateful(engine: Engine) -> Iterator[tuple[str, Stateful]]:
    names: list[str] = []
    for _, system, _ in engine.pipeline.entries:
        if callable(getattr(system, "state", None)) and isinstance(system, Stateful):
            names.append(name := type(system).__name__)
            yield name if names.count(name) == 1 else f"{name} {names.count(name)}", system


def _read_systems(
    engine: Engine, saved: Mapping[str, Mapping[str, Array]]
) -> list[tuple[Stateful, Columns]]:
    """Each system's state. A system that is new since the save is left as it is."""
    systems = dict(_stateful(engine))
    states = []
    for name, arrays in saved.items():
        with error_context(name):
            if name not in systems and name in BUILT_IN:  # The game has taken it out.
                continue
            if name not in systems:
                raise DataError("has state in the save. Add that system before loading.")
            system, state = systems[name], {key: array.read() for key, array in arrays.items()}
            now = _copied(system.state())
            for key, array in now.items():
                if (state[key].dtype, state[key].shape[1:]) != (array.dtype, array.shape[1:]):
                    raise DataError(f"{key}: has changed its type since the save.")
            try:  # Only the system can tell whether it will take this.
                system.restore(_copied(state))
            finally:
                system.restore(now)
            states.append((system, _copied(state)))
    return states


def _copied(state: Columns) -> Columns:
    return {key: np.array(array) for key, array in state.items()}


def _source(engine: Engine) -> Path | None:
    return engine.scene.path if engine.scene else engine.map.data.source


def _name(engine: Engine) -> str:
    return source.name if (source := _source(engine)) else ""


def _folder(engine: Engine) -> Path | None:
    return source.absolute().parent if (source := _source(engine)) else None
