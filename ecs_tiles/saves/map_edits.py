"""A map's edits in a save, where their settings and paths are spelled as plain data."""

from collections.abc import Callable

from msgspec.structs import replace

from ecs_tiles.errors import ErrorList
from ecs_tiles.formats.map_data import used_gids
from ecs_tiles.saves.document import MapEdits, error_context, needs_migration
from ecs_tiles.saves.map_baseline import MapBaseline
from ecs_tiles.saves.map_settings import tilesets_of
from ecs_tiles.saves.reader import Reader
from ecs_tiles.saves.validation import missing_file
from ecs_tiles.saves.writer import Writer

Renames = list[tuple[str, str | None]]


def write_edits(edits: MapEdits, original: MapBaseline, writer: Writer) -> MapEdits:
    settings = {}
    for key, changes in original.checked_settings(edits).items():
        if "properties" in changes:
            properties = changes["properties"].items()
            changes["properties"] = {name: v for name, v in properties if not callable(v)}
        with error_context(key):
            settings[key] = writer.copy_of(dict(sorted(changes.items())))
    pictures = {name: writer.value(path) for name, path in edits.tilesets.items()}
    return replace(edits, settings=settings, tilesets=pictures)


def read_edits(
    saved: MapEdits, original: MapBaseline, reader: Reader, renames: Renames, errors: ErrorList
) -> MapEdits:
    """An edit whose layer or tileset is gone is an error, unless a migration has dropped that."""
    pictures = {name: reader.value(path) for name, path in saved.tilesets.items()}
    for path in pictures.values():
        if not path.is_file():
            raise missing_file(reader.folders.name(path))

    def today(name: str, exists: Callable[[str], object], sort: str) -> str:
        with errors.caught():
            return _today(name, exists, renames, sort)
        return ""

    def layer_now(name: str) -> str:
        return name if name in saved.added else today(name, original.layer_named, "layer")

    settings, tiles = {}, dict(saved.tiles)
    for key, changes in saved.settings.items():
        sort, _, name = key.partition(" ")
        fields = dict(reader.value(changes))
        settings[f"layer {layer_now(name)}" if sort == "layer" else key] = fields
    layers = {now: cells for name, cells in saved.layers.items() if (now := layer_now(name))}
    known = {"", *pictures, *tilesets_of(original.tiles.data)}
    for cells in layers.values() if {name for name, _ in tiles.values()} - known else ():
        for gid in used_gids(cells.values.read()):
            tileset, tile = saved.tiles[gid]
            tiles[gid] = today(tileset, known.__contains__, "tileset"), tile
    return replace(saved, layers=layers, tiles=tiles, settings=settings, tilesets=pictures)


def _today(name: str, exists: Callable[[str], object], renames: Renames, sort: str) -> str:
    """What a layer or a tileset is called now. Empty if it has been dropped."""
    for old, new in renames:
        if name and old == name and not exists(name):
            name = new or ""
    if name and not exists(name):
        raise needs_migration(f'has edits that need the {sort} "{name}", which is gone.', name)
    return name
