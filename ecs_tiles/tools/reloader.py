"""Which files a game is made from, and reloading them into all of its worlds or none."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from weakref import WeakKeyDictionary

from ecs_tiles.errors import DataError, ErrorList
from ecs_tiles.formats.files import recording
from ecs_tiles.render.sheets import read_sheet
from ecs_tiles.saves.loaded_scene import LoadedScene, files_of, pictures_of, sprites_in_use
from ecs_tiles.saves.scene_merge import SceneMerge, Unit, is_there
from ecs_tiles.scenes.game import Game, scenes_of, world_of
from ecs_tiles.world import World, engine_of

Stamp = tuple[int, int, int] | None


class Reloader:
    """Make it while the files are still as they were loaded: that is how it tells play's edits."""

    def __init__(self, game: World | Game) -> None:
        self._game = game
        self._loaded: WeakKeyDictionary[World, LoadedScene | None] = WeakKeyDictionary()
        self.files: dict[Path, Stamp] = {}
        """The files and folders that the game is made from, as they were when last read."""
        self.notice_scenes()

    def notice_scenes(self) -> bool:
        """Take note of scenes that have been entered since the last call. True if any has."""
        strangers = [world for world in self._worlds() if world not in self._loaded]
        for world in strangers:
            self._loaded[world] = None
            with suppress(DataError), self._reading(world):
                loaded = self._loaded[world] = self._read(world)
                for sprite in loaded.sprites():  # An Aseprite file names a picture in its turn.
                    read_sheet(sprite)
        return bool(strangers)

    def is_stale(self) -> bool:
        """Whether any file has changed since it was last read."""
        return any(_stamp(path) != stamp for path, stamp in self.files.items())

    def reload(self) -> None:
        """Read every file again, between ticks. After a `DataError`, nothing has changed."""
        self.files = {path: _stamp(path) for path in self.files}
        updates = []
        with ErrorList() as errors:
            for world in self._worlds():
                with errors.caught(), self._reading(world):
                    new = self._read(world)
                    updates.append(
                        SceneMerge(world, self._loaded.get(world) or new, new, self._follow)
                    )
        claimed = {unit for update in updates for unit in update.spawned.values()}
        for update in updates:
            update.change_map()
        for update in updates:
            update.change_units(claimed)
        for update in updates:
            update.finish()
            self._loaded[update.world] = update.new

    def _read(self, world: World) -> LoadedScene:
        game = self._game
        first = (
            game if isinstance(game, World) else scenes_of(game).worlds[scenes_of(game).first_scene]
        )
        return LoadedScene.read(world, visited=world is not first)

    def _worlds(self) -> list[World]:
        """The one that is running comes last, so that it is left as esper's current one."""
        return (
            [self._game] if isinstance(self._game, World) else scenes_of(self._game).running_last()
        )

    def _follow(self, world: World, entity: int) -> Unit:
        """Where a unit is now, if it has gone through a door."""
        game = self._game
        if isinstance(game, World):
            return world, entity
        for id_map in scenes_of(game).id_maps:
            stays = [(scenes_of(game).worlds[name], there) for name, there in id_map.items()]
            if (world, entity) in stays:
                return next((stay for stay in stays if is_there(*stay)), (world, entity))
        return world, entity

    @contextmanager
    def _reading(self, world: World) -> Iterator[None]:
        """Note the files that the block reads, and the folders in which it misses one."""
        with recording() as searches:
            try:
                yield
            finally:
                paths = {path for _, _, path in searches.found} | {
                    *engine_of(world).unit_types.loaded
                }
                paths |= {scene.path} if (scene := engine_of(world).scene) else set()
                sources = (picture.source for picture in pictures_of(world.map.data))
                paths |= {source for source in sources if isinstance(source, Path)}
                paths = paths.union(*map(files_of, sprites_in_use(world)))
                for path in (*searches.dead_ends, *_with_contents(paths)):
                    self.files.setdefault(path, _stamp(path))
                engine_of(
                    world_of(self._game)
                ).entities.sync()  # The trial world took its place in esper.


def _with_contents(paths: Iterable[Path]) -> Iterator[Path]:
    """The paths and, for a folder of unit files, the files and folders in it."""
    for path in paths:
        yield path
        for inner in path.rglob("[!.]*") if path.is_dir() else ():
            if inner.is_dir() or inner.suffix.lower() == ".toml":
                yield inner


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
