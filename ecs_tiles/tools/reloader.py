"""Which files a game is made from, and reloading them into all of its worlds or none."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ecs_tiles.errors import DataError, ErrorList
from ecs_tiles.formats.files import recording
from ecs_tiles.render.sheets import read_sheet
from ecs_tiles.saves.baseline import Baseline
from ecs_tiles.saves.map_baseline import geometry_of
from ecs_tiles.saves.map_merge import walled_in
from ecs_tiles.saves.map_patch import MapPatch
from ecs_tiles.saves.scene_merge import SceneMerge, SceneVersion, merge_units
from ecs_tiles.saves.validation import end_lost_clips, files_of
from ecs_tiles.scenes.game import Game, scenes_of, world_of
from ecs_tiles.tilemap.map import replace_map
from ecs_tiles.tools.loaded_scene import LoadedScene, pictures_of, sprites_in_use, sprites_of
from ecs_tiles.world import World, engine_of

Stamp = tuple[int, int, int] | None


class Reloader:
    def __init__(self, game: World | Game) -> None:
        self._game = game
        self._bindings: WeakKeyDictionary[World, dict[str, Any]] = WeakKeyDictionary()
        """The input bindings that each world's files gave."""
        self.files: dict[Path, Stamp] = {}
        """The files and folders that the game is made from, as they were when last read."""
        self.notice_scenes()

    def notice_scenes(self) -> bool:
        """Take note of scenes that have been entered since the last call. True if any has."""
        entered = [world for world in self._worlds().values() if world not in self._bindings]
        for world in entered:
            self._bindings[world] = {}
            with suppress(DataError), self._reading(world):
                loaded = self._read(world)
                self._bindings[world] = loaded.bindings
                for sprite in sprites_of(loaded.baseline.description()):
                    read_sheet(sprite)  # An Aseprite file names a picture in its turn.
        return bool(entered)

    def is_stale(self) -> bool:
        """Whether any file has changed since it was last read."""
        return any(_stamp(path) != stamp for path, stamp in self.files.items())

    def reload(self) -> None:
        """Read every file again, between ticks. After a `DataError`, nothing has changed."""
        self.files = {path: _stamp(path) for path in self.files}
        worlds, news, merges = self._worlds(), {}, {}
        with ErrorList() as errors:
            for name, world in worlds.items():
                with errors.caught(), self._reading(world):
                    news[name] = self._read(world)
                    news[name].check_pictures(world)
                    merges[name] = self._begin(world, news[name].baseline)
        merge_units(merges, scenes_of(self._game).id_maps if isinstance(self._game, Game) else [])
        for name, world in worlds.items():
            self._finish(world, news[name], merges[name])

    def _begin(self, world: World, new: Baseline) -> SceneMerge:
        """Carry play's edits over to the new map. The world does not change yet."""
        engine = engine_of(world)
        old = engine.baseline
        if new.map is old.map or new.map.matches(old.map):
            new.map = old.map
        else:
            MapPatch(new.map, old.map.edits()).apply()
            lasting = {layer.name for layer in old.map.lasting}
            new.map.lasting |= {each for each in new.map.tiles.layers if each.name in lasting}
        then, now = (
            SceneVersion(b.description(), geometry_of(b.map.tiles.data)) for b in (old, new)
        )
        merge = SceneMerge(
            engine.entities, then, now, old.entities.tolist(), self._is_visited(world)
        )
        with engine.entities:
            merge.may_be_in_walls = {*engine.entities.ids[walled_in(engine.entities, world.map)]}
        return merge

    def _finish(self, world: World, new: LoadedScene, merge: SceneMerge) -> None:
        engine, baseline = engine_of(world), new.baseline
        if baseline.map.tiles is not world.map:
            replace_map(world.map, baseline.map.tiles)
        baseline.retired = engine.baseline.retired | merge.old.units.types.keys()
        engine.unit_types.adopt(baseline.types)
        baseline.map.tiles, baseline.types, baseline.clips = world.map, engine.unit_types, {}
        baseline.entities = np.array(merge.spawned, np.int64)
        engine.baseline, engine.scene = baseline, new.scene
        with engine.entities:
            merge.finish(engine)
        old, bindings = self._bindings.get(world) or new.bindings, world.input.bindings
        for action in sorted(old.keys() | new.bindings.keys()):
            if old.get(action) == bindings.get(action) != new.bindings.get(action):
                bindings[action] = new.bindings.get(action, ())
        self._bindings[world] = new.bindings
        with suppress(DataError):  # A file has changed yet again, and another reload is due.
            world.warm_up()
            end_lost_clips(engine)

    def _read(self, world: World) -> LoadedScene:
        return LoadedScene.read(world, self._is_visited(world))

    def _is_visited(self, world: World) -> bool:
        scenes = isinstance(self._game, Game) and scenes_of(self._game)
        return bool(scenes and world is not scenes.worlds.get(scenes.first_scene))

    def _worlds(self) -> dict[str, World]:
        game = self._game
        return {"": game} if isinstance(game, World) else scenes_of(game).running_last()

    @contextmanager
    def _reading(self, world: World) -> Iterator[None]:
        """Note the files that the block reads, and the folders in which it misses one."""
        with recording() as searches:
            try:
                yield
            finally:
                paths = {path for _, _, path in searches.found}
                paths.update(engine_of(world).unit_types.loaded)
                paths |= {scene.file} if (scene := engine_of(world).scene) else set()
                sources = (picture.source for picture in pictures_of(world.map.data))
                paths |= {source for source in sources if isinstance(source, Path)}
                paths = paths.union(*map(files_of, sprites_in_use(world)))
                for path in (*searches.dead_ends, *_with_contents(paths)):
                    self.files.setdefault(path, _stamp(path))
                # Reading made a trial world esper's current one. This switches back.
                engine_of(world_of(self._game)).entities.sync()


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
