"""Checking that a state can be stepped and drawn. Both a save and a load do so."""

from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_tiles.components import Bar, Body, Clip, Door, Label, Position, Script, Sprite, Velocity
from ecs_tiles.components.script_steps import Set, Tween, parts_of
from ecs_tiles.ecs.clock import Clock
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.field_paths import field_path
from ecs_tiles.engine import Engine
from ecs_tiles.errors import DataError
from ecs_tiles.formats.files import find
from ecs_tiles.formats.level_paths import find_level
from ecs_tiles.formats.names import fold
from ecs_tiles.jit.types import Records
from ecs_tiles.physics.movers import OUTLINE, LastMove
from ecs_tiles.render.gauges import gauged_field
from ecs_tiles.render.sheets import read_sheet
from ecs_tiles.saves.document import MapEdits, NeedsMigration, needs_migration
from ecs_tiles.saves.folders import Folders
from ecs_tiles.saves.population import LoadedEntities
from ecs_tiles.saves.tile_names import UNKNOWN
from ecs_tiles.tilemap.map import TileMap

FINITE = {Position: ("x", "y"), Velocity: ("x", "y"), Body: ("size",)}
SheetKey = tuple[Any, ...]
"""The `Shared` fields of a Sprite, which decide how its sheet is cut."""


def check_world(engine: Engine, edits: MapEdits) -> None:
    check_clock(engine.clock)
    entities = engine.entities
    for kind in FINITE:
        table = entities.table(kind)
        _check_numbers(kind, table.records[: entities.end], table.has, entities.ids)
    doors = (door for _, (door,) in entities.query((Door,)))
    _check_files(engine, sheets_in_use(entities), doors, None)
    _check_bars(_shared_in_use(entities, Bar))
    for font in _fonts(_shared_in_use(entities, Label)):
        find(str(font), Path(), "Label.font")
    if strays := [gid for gid, name in edits.tiles.items() if name == UNKNOWN]:
        raise DataError(f"the map has gid {strays[0]}, which no tileset has.")


def check_loaded(engine: Engine, loaded: LoadedEntities, folders: Folders) -> None:
    population = loaded.population
    _check_last_moves(loaded.side_tables.get(LastMove, {}), engine.map)
    for kind in FINITE.keys() & population.packed.keys():
        owners, records, _ = population.packed[kind]
        _check_numbers(kind, records, np.ones(len(owners), np.bool_), population.ids[owners])
    if bars := population.packed.get(Bar):
        _check_bars(bars.shared)
    if scripts := population.packed.get(Script):
        _check_scripts(scripts.shared)
    for font in _fonts(labels.shared) if (labels := population.packed.get(Label)) else ():
        if not (path := file_meant(font)).exists():
            raise missing_file(folders.name(path))
    sprites = population.packed.get(Sprite)
    _check_files(engine, sprites.shared if sprites else [], loaded.doors, folders)


def _check_bars(shared: Iterable[tuple[Any, ...]]) -> None:
    for of, *_ in shared:
        gauged_field(of, "Bar.of")


def _check_scripts(shared: Iterable[tuple[Any, ...]]) -> None:
    parts = {part for steps, *_ in shared for each in steps for part in parts_of(each)}
    for field in sorted({part.field for part in parts if type(part) in (Set, Tween)}):
        try:
            field_path(field, "Script.steps")
        except DataError as error:
            raise needs_migration(str(error), field) from None


def _fonts(shared: Iterable[tuple[Any, ...]]) -> list[Path | str]:
    return sorted({font for _, _, font, _ in shared if font is not None}, key=str)


def sheets_in_use(entities: Entities) -> list[SheetKey]:
    return _shared_in_use(entities, Sprite)


def _shared_in_use(entities: Entities, kind: type[Any]) -> list[tuple[Any, ...]]:
    if not (table := entities.table(kind)).size:
        return []
    uses = np.bincount(table.records["shared"][entities.slots(kind)])
    return [table.shared.values[index] or () for index in np.flatnonzero(uses).tolist()]


def sprite_with(look: SheetKey) -> Sprite:
    kind: Any = Sprite
    return Sprite(**dict(zip(kind._layout.shared, look, strict=True)))


def files_of(sprite: Sprite) -> set[Path]:
    return {file_meant(p) for p in (sprite.sheet, sprite.mask) if isinstance(p, str | Path)}


def file_meant(written: str | Path) -> Path:
    """The full path of the file that a field names, however it is spelled, or of where it was."""
    if not (path := Path(str(written).replace("\\", "/")).absolute()).exists():
        with suppress(DataError):
            return find(str(written), Path(), "")
    return path


def check_clock(clock: Clock) -> None:
    if type(clock) is not Clock or not all(
        0 <= n < 2**40 for n in (clock.dt, clock.tick, clock.time)
    ):
        raise ValueError("the clock is out of range")


def end_lost_clips(engine: Engine) -> None:
    """A clip that is playing may have been taken out of its sheet."""
    entities = engine.entities
    sprites, clips = entities.table(Sprite), entities.table(Clip)
    if not len(slots := entities.slots(Clip, Sprite)):
        return
    pairs = sprites.records["shared"][slots].astype(np.int64) << 32 | clips.records["shared"][slots]
    for pair, first in zip(*np.unique(pairs, return_index=True), strict=True):
        slot = slots[first]
        if fold(clips.handles[slot].name) not in _clips_of(engine, sprites.shared[slot]):
            for entity in entities.ids[slots[pairs == pair]].tolist():
                entities.remove(entity, Clip)


def _clips_of(engine: Engine, look: SheetKey) -> Container[str]:
    return engine.baseline.clips.get(look) or read_sheet(sprite_with(look)).sheet.clips


def _check_last_moves(moves: Mapping[str, NDArray[Any]], tiles: TileMap) -> None:
    """Kernels check no bounds, so every position and cell in a last move must be on the map."""
    for axis, extent in zip("xy", tiles.pixel_size, strict=True):
        for column in moves.get(axis), moves.get(f"from_{axis}"):
            if column is not None and not ((column >= 0) & (column < extent)).all():
                raise DataError(f"Position.{axis}: is off the map.")
        bumps = moves.get(f"bump_{axis}")
        cells = np.zeros(0) if bumps is None else np.abs(bumps[bumps != OUTLINE].astype(np.int64))
        if (cells > tiles.solid.size).any():
            raise ValueError("a bump is off the map")


def _check_numbers(kind: type[Any], records: Records, has: Any, ids: Any) -> None:
    for name in FINITE[kind]:
        if not (finite := np.isfinite(records[name])).all():
            faulty = ~finite.reshape(len(records), -1).all(axis=1) & has[: len(records)]
            if faulty.any():
                entity = ids[faulty.argmax()]
                raise DataError(f"Entity {entity}: {kind.__name__}.{name}: is not finite.")


def _check_files(
    engine: Engine, looks: list[SheetKey], doors: Iterable[Door], folders: Folders | None
) -> None:
    """Given the `folders` of a load, a missing file's error shows the migration for it."""
    baseline = engine.baseline
    sprites = (sprite_with(look) for look in looks if look not in baseline.clips)
    if folders and (gone := {p for its in map(files_of, sprites) for p in its if not p.exists()}):
        raise NeedsMigration.of_all(missing_file(folders.name(path)) for path in sorted(gone))
    baseline.clips = {look: _clips_of(engine, look) for look in looks}
    if game := engine.game:
        scenes = {door.scene for door in doors if door.scene}
        for scene in scenes - baseline.door_scenes:
            try:
                find_level(str(scene), game.folder, "Door.scene")
            except DataError:
                if folders:
                    raise missing_file(folders.name(game.folder / scene)) from None
                raise
        baseline.door_scenes = scenes


def missing_file(name: str) -> DataError:
    return needs_migration(
        f'"{name}" is in the save, but there is no longer such a file or level.', name
    )
