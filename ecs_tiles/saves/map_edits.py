"""A map's edits in a save, where their settings and paths are spelled as plain data."""

from collections.abc import Callable

from msgspec.structs import replace

from ecs_tiles.formats.map_data import used_gids
from ecs_tiles.saves.document import MapEdits, error_context, needs_migration
from ecs_tiles.saves.map_settings import tilesets_of
from ecs_tiles.saves.reader import Reader
from ecs_tiles.saves.soundness import missing_file
from ecs_tiles.saves.terrain import Terrain
from ecs_tiles.saves.writer import Writer

Renames = list[tuple[str, str | None]]


def write_edits(edits: MapEdits, terrain: Terrain, writer: Writer) -> MapEdits:
    settings = {}
    for key, changes in terrain.checked_settings(edits).items():
        with error_context(key):
            settings[key] = writer.aside(dict(sorted(changes.items())))
    pictures = {name: writer.value(path) for name, path in edits.tilesets.items()}
    return replace(edits, settings=settings, tilesets=pictures)


def read_edits(saved: MapEdits, terrain: Terrain, reader: Reader, renames: Renames) -> MapEdits:
    """Tiles that play has placed are not lost, unless a migration says so."""
    pictures = {name: reader.value(path) for name, path in saved.tilesets.items()}
    for path in pictures.values():
        if not path.is_file():
            raise missing_file(reader.folders.name(path))
    settings = {key: dict(reader.value(changes)) for key, changes in saved.settings.items()}
    layers, tiles = {}, dict(saved.tiles)
    for name, cells in saved.layers.items():
        now = name if name in saved.added else _today(name, terrain.layer_named, renames, "layer")
        if now:
            layers[now] = cells
            settings[f"layer {now}"] = settings.pop(f"layer {name}", {})
    known = {"", *pictures, *tilesets_of(terrain.tiles.data)}
    for cells in layers.values() if {name for name, _ in tiles.values()} - known else ():
        for gid in used_gids(cells.values.read()):
            tileset, tile = saved.tiles[gid]
            tiles[gid] = _today(tileset, known.__contains__, renames, "tileset"), tile
    return replace(saved, layers=layers, tiles=tiles, settings=settings, tilesets=pictures)


def _today(name: str, exists: Callable[[str], object], renames: Renames, sort: str) -> str:
    """What a layer or a tileset is called now. Empty if it has been dropped."""
    for old, new in renames:
        if name and old == name and not exists(name):
            name = new or ""
    if name and not exists(name):
        raise needs_migration(f'has tiles of the {sort} "{name}", which is gone.', name)
    return name
