"""A whole world: taking its state, and putting one back all at once or not at all."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pygame
from numpy.typing import NDArray

from ecs_tiles.components import Position
from ecs_tiles.ecs.clock import Clock
from ecs_tiles.ecs.collector import collector_paused
from ecs_tiles.ecs.dispatch import Events
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.pipeline import Pipeline
from ecs_tiles.ecs.turns import Turns
from ecs_tiles.errors import DataError
from ecs_tiles.formats.scene_file import SceneFile
from ecs_tiles.input import Input
from ecs_tiles.physics.placement import Placement
from ecs_tiles.physics.triggers import Watcher
from ecs_tiles.render.camera import Camera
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
from ecs_tiles.tilemap.map import TileMap

Job = Callable[[], None]
Columns = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class SaveFailed:
    """A save that was asked for during a tick could not be made. Unheard, it is a DataError."""

    path: Path
    message: str


class Parts(Protocol):
    """The parts of a World that saving needs."""

    scene: SceneFile | None
    rng: np.random.Generator
    clock: Clock
    input: Input
    events: Events
    map: TileMap
    camera: Camera
    entities: Entities
    placement: Placement
    pipeline: Pipeline
    turns: Turns


@runtime_checkable
class Stateful(Protocol):
    """A system that remembers something between ticks."""

    def state(self) -> Columns: ...
    def restore(self, state: Columns) -> None: ...


def snapshot(world: Parts, where: object = "snapshot") -> bytes:
    with error_context(where):
        return pack(capture(world))


def digest(world: Parts) -> str:
    with error_context("digest"):
        return digest_of(capture(world, for_digest=True))


def save(world: Parts, path: str | Path) -> None:
    write_between_ticks(world, world.turns, path, "world save", lambda: snapshot(world, path))


def write_between_ticks(
    world: Parts, turns: Turns, path: str | Path, kind: envelope.Kind, contents: Callable[[], bytes]
) -> None:
    """A save asked for during a tick has no caller left to raise to, so it may be an event."""
    put_off = turns.running

    def job() -> None:
        try:
            envelope.DISK.get().write(path, kind, contents())
        except DataError as error:
            if not (put_off and world.events.wanted(SaveFailed)):
                raise
            world.events.emit(SaveFailed(Path(path), str(error)))

    turns.between(job)


def load(world: Parts, path: str | Path) -> None:
    restore(world, envelope.DISK.get().read(path, "world save"), path)


def restore(world: Parts, contents: bytes, where: object = "snapshot") -> None:
    with error_context(where), collector_paused():
        apply = prepare(world, unpack(contents, SavedWorld))
    world.turns.between(apply)


def capture(world: Parts, for_digest: bool = False) -> SavedWorld:
    """Pack the result at once: it shares memory with the world."""
    writer = Writer(_folder(world), for_digest)
    with world.entities.context, collector_paused():
        world.placement.settle()
        entities = write_entities(world.entities, writer)
        systems = {
            name: {key: Array.of(np.asarray(part)) for key, part in sorted(system.state().items())}
            for name, system in _stateful(world)
            # Listening to events wakes a watcher, and that must not change a digest.
            if not (for_digest and isinstance(system, Watcher))
        }
    camera = world.camera.state()
    if not for_digest:
        camera.check()
    return SavedWorld(
        scene=_name(world),
        clock=writer.value(copy(world.clock)),
        rng=writer.value(world.rng.bit_generator.state),
        camera=camera,
        map=write_map(world.map),
        entities=entities,
        systems=systems,
        input=None if for_digest else world.input.state(devices=False),
        pictures=[picture_of(surface) for surface in writer.surfaces],
        annotations=dict(sorted(writer.annotations.items())),
    )


def prepare(world: Parts, saved: SavedWorld) -> Job:
    """Read and check everything. The job that this gives cannot fail on account of the data."""
    if saved.scene != _name(world):
        then, now = (f'the scene "{n}"' if n else "no scene" for n in (saved.scene, _name(world)))
        raise DataError(f"was saved from {then}, and this world is made from {now}.")
    apply_map = read_map(saved.map, world.map)
    with world.entities.context:
        reader = _reader(world, saved)
        arrivals = read_entities(saved.entities, world.entities, reader)
        _check_places(arrivals, world.map)
        states = _read_systems(world, saved.systems)
    clock, rng = reader.value(saved.clock), reader.value(saved.rng)
    if type(clock) is not Clock or not all(
        0 <= n < 2**40 for n in (clock.dt, clock.tick, clock.time)
    ):
        raise ValueError("the clock is out of range")
    with error_context("random generator"):
        copy(world.rng.bit_generator).state = rng
    with error_context("camera"):
        Camera(world.map, (1, 1), lambda entity: None).restore(saved.camera)

    def apply() -> None:
        with world.entities.context, collector_paused():
            world.entities.sync()
            admit(world.entities, arrivals)
            apply_map()
            world.placement.reset()
            world.rng.bit_generator.state = rng
            vars(world.clock).update(vars(clock))
            view = world.camera.view  # The window's size is not the save's to change.
            world.camera.restore(saved.camera)
            if view != saved.camera.view:
                world.camera.view = view
            if saved.input:
                world.input.restore(saved.input, devices=False)
            for system, state in states:
                system.restore(state)

    return apply


def _reader(world: Parts, saved: SavedWorld) -> Reader:
    entities = world.entities
    entities.sync()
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
    return Reader(_folder(world), saved.annotations, surfaces, in_use)


def _check_places(arrivals: Arrivals, tiles: TileMap) -> None:
    """Kernels take it that the places which the engine noted are on the map."""
    trail = arrivals.notes.get("trail", {})
    positions = arrivals.population.packed.get(Position)
    for axis, extent in zip("xy", tiles.pixel_size, strict=True):
        columns = [
            trail.get(axis),
            trail.get(f"from_{axis}"),
            positions and positions.records[axis],
        ]
        if any(c is not None and not ((c >= 0) & (c < extent)).all() for c in columns):
            raise DataError(f"Position.{axis}: is off the map.")
        bumps = trail.get(f"bump_{axis}")
        if bumps is not None and (np.abs(bumps.astype(np.int64)) > tiles.solid.size).any():
            raise ValueError("a bump is off the map")


def _stateful(world: Parts) -> Iterator[tuple[str, Stateful]]:
    names: list[str] = []
    for _, system, _ in world.pipeline.entries:
        if callable(getattr(system, "state", None)) and isinstance(system, Stateful):
            names.append(name := type(system).__name__)
            yield name if names.count(name) == 1 else f"{name} {names.count(name)}", system


def _read_systems(
    world: Parts, saved: Mapping[str, Mapping[str, Array]]
) -> list[tuple[Stateful, Columns]]:
    """Each system's state. A system that is new since the save is left as it is."""
    systems = dict(_stateful(world))
    states = []
    for name, arrays in saved.items():
        with error_context(name):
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


def _source(world: Parts) -> Path | None:
    return world.scene.path if world.scene else world.map.data.source


def _name(world: Parts) -> str:
    return source.name if (source := _source(world)) else ""


def _folder(world: Parts) -> Path | None:
    return source.absolute().parent if (source := _source(world)) else None
