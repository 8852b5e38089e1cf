"""A scene's description in a save, so that a load can tell what the files said back then."""

import dataclasses
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ecs_tiles.ecs.component import NAMED, name_of, needs_of
from ecs_tiles.formats.fields import field_types
from ecs_tiles.saves.baseline import Baseline
from ecs_tiles.saves.blueprints import Blueprint, Description
from ecs_tiles.saves.document import SYMPTOMS, SavedFiles, SavedSpawn, Value, pack
from ecs_tiles.saves.folders import Folders
from ecs_tiles.saves.reader import Reader
from ecs_tiles.saves.unit_merge import Outdated, differing
from ecs_tiles.saves.writer import Writer
from ecs_tiles.scenes.unit_types import Parts, UnitTypes


def write_files(baseline: Baseline, folders: Folders) -> bytes:
    """The packed `SavedFiles`. It is worked out once for each version of the files."""
    key = baseline.types.revision, baseline.map, folders.roots
    if baseline.written[0] != key:
        baseline.written = key, pack(_saved(baseline, Writer(folders)))
    return baseline.written[1]


def _saved(baseline: Baseline, writer: Writer) -> SavedFiles:
    types = baseline.types.parts()
    kinds: set[type[Any]] = set().union(*types.values(), *(s.parts for s in baseline.spawns))
    defaults = {kind: _defaults(kind) for kind in kinds}
    return SavedFiles(
        map_checksum=baseline.map.checksum,
        camera=baseline.camera,
        types={name: _write_parts(types[name], writer) for name in sorted(types)},
        spawns=[
            SavedSpawn(*spawn[:5], _write_parts(spawn.parts, writer) if spawn.parts else [])
            for spawn in baseline.spawns
        ],
        defaults=_write_parts(defaults, writer),
        needs=dict(sorted((name_of(k), list(map(name_of, needs_of(k)))) for k in kinds)),
        loads=list(map(writer.value, baseline.types.loaded)),
        sources={name: _sources(baseline.types, name, writer) for name in sorted(types)},
    )


def _sources(types: UnitTypes, name: str, writer: Writer) -> int:
    files = (Path(types[each].place.file) for each in (name, *types[name].ancestors))
    return zlib.crc32(pack(list(map(writer.value, files))))


def _defaults(kind: type[Any]) -> dict[str, Any]:
    """The plain defaults. A factory is the game's own code, which saving must not run."""
    fields = (field for field in dataclasses.fields(kind) if field.init)
    return {f.name: f.default for f in fields if f.default is not dataclasses.MISSING}


def _write_parts(parts: Mapping[type[Any], dict[str, Any] | None], writer: Writer) -> list[Value]:
    """A value that cannot be saved is left out: it is no part of the state."""
    written = []
    for kind, fields in parts.items():
        values = {}
        for name in sorted(fields or ()):
            with suppress(*SYMPTOMS):
                values[name] = writer.copy_of((fields or {})[name])
        written.append(["without" if fields is None else "object", writer.label(kind), values])
    return sorted(written, key=lambda part: part[1])


def read_files(saved: SavedFiles, folders: Folders) -> Description:
    reader, defaults = Reader(folders, {}, []), {}
    for kind, fields in read_parts(saved.defaults, reader).items():
        if old := differing(fields or {}, _defaults(kind)):
            defaults[kind] = old
    kinds = [(NAMED[name], needs) for name, needs in saved.needs.items() if name in NAMED]
    return Description(
        {name: read_parts(parts, reader) for name, parts in saved.types.items()},
        [
            Blueprint(s.type, s.name, s.at, s.object_id, s.position, read_parts(s.parts, reader))
            for s in saved.spawns
        ],
        saved.camera,
        dict(defaults),
        [(k, need) for k, old in kinds for need in needs_of(k) if name_of(need) not in old],
    )


def read_parts(written: Iterable[Value], reader: Reader) -> Parts:
    """A component that is gone is left out: today's files cannot have it."""
    parts: Parts = {}
    for tag, label, values in written:
        with suppress(*SYMPTOMS):
            kind: Any = reader.kind(label)
            fields: dict[str, Any] = {name: Outdated(value) for name, value in values.items()}
            for name in values.keys() & field_types(kind).keys():
                with suppress(*SYMPTOMS):
                    fields |= reader.fields(kind, {name: values[name]}, ())
            parts[kind] = None if tag == "without" else fields
    return parts
