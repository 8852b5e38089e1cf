"""A Game's state: every scene that has been visited, the flags, and who has travelled where."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from copy import deepcopy
from pathlib import Path
from typing import Any

from ecs_tiles.collector import collector_paused
from ecs_tiles.components import Door
from ecs_tiles.engine import Engine
from ecs_tiles.errors import DataError, ErrorList
from ecs_tiles.saves import envelope, restoring, version_1, world_state
from ecs_tiles.saves.document import (
    NeedsMigration,
    SavedGame,
    SaveHeader,
    digest_of,
    error_context,
    needs_migration,
    pack,
    unpack,
)
from ecs_tiles.saves.folders import Folders
from ecs_tiles.saves.migration import migrate_game
from ecs_tiles.saves.other_scenes import Arrival, OtherScenes, played_arrivals
from ecs_tiles.saves.reader import Reader, surfaces_of
from ecs_tiles.saves.unit_merge import same
from ecs_tiles.saves.validation import missing_file
from ecs_tiles.saves.writer import Writer, picture_of
from ecs_tiles.scenes.fade import Fade
from ecs_tiles.scenes.scene_set import SceneSet
from ecs_tiles.scenes.scene_source import find_scene
from ecs_tiles.world import engine_of


class GameState:
    def __init__(self, game: SceneSet, default_flags: dict[str, Any]) -> None:
        self._game, self._default_flags = game, deepcopy(default_flags)
        self.ticks, self.folder = game.ticks, game.folder
        self._files = OtherScenes(game.folder)

    def engines(self) -> list[Engine]:
        return list(map(engine_of, self._game.worlds.values()))

    def snapshot(self, where: object = "snapshot") -> bytes:
        game, writer = self._game, Writer(Folders(self.folder))
        with error_context(where):
            with error_context("flags"):
                flags, defaults = writer.value(game.flags), writer.copy_of(self._default_flags)
            saved = SavedGame(
                format=2,
                version=len(game.migrations),
                first_scene=game.first_scene,
                scene=game.scene,
                seed=writer.value(game.seed),
                flags=flags,
                default_flags=defaults,
                id_maps=self._id_maps(),
                trip=self._trip(),
                fade=game.fade,
                arrivals=sorted(each for each in self._arrivals() if self._files.has_place(*each)),
                untranslated=sorted(game.untranslated),
                worlds=self._each_world(world_state.capture),
                pictures=[picture_of(surface) for surface in writer.surfaces],
                annotations=dict(sorted(writer.annotations.items())),
            )
            return pack(saved)

    def digest(self) -> str:
        game, writer = self._game, Writer(Folders(self.folder), for_digest=True)
        with error_context("digest"):
            with error_context("flags"):
                own = [
                    writer.value([game.scene, game.seed, game.flags]),
                    self._id_maps(),
                    self._trip(),
                    *(game.fade if game.fade.ticks else ()),
                ]
            pictures = [picture_of(surface) for surface in writer.surfaces]
            return digest_of([own, pictures, self._each_world(world_state.observable)])

    def save(self, path: str | Path) -> None:
        engine = engine_of(self._game.world)
        world_state.write_between_ticks(engine, path, "game save", lambda: self.snapshot(path))

    def load(self, path: str | Path, scene: Engine | None = None) -> None:
        """Given a `scene`, a save of that world alone is loaded into it."""
        kinds: list[envelope.Kind] = ["game save", "world save"]
        contents = envelope.DISK.get().read(path, *kinds[: 2 if scene else 1])
        with error_context(path):
            is_world = scene and unpack(contents, SaveHeader).first_scene is None
        if scene and is_world:
            restoring.restore(scene, contents, path)
        else:
            self.restore(contents, path)

    def restore(self, contents: bytes, where: object = "snapshot") -> None:
        engine = engine_of(self._game.world)
        try:
            with error_context(where), collector_paused():
                apply = self._prepare(version_1.opened(contents, SavedGame))
        finally:
            engine.entities.sync()  # That makes it esper's current world again.
        engine.between_ticks(apply)

    def _each_world(self, take: Callable[[Engine], Any]) -> dict[str, Any]:
        found = {}
        for name, world in self._game.running_last().items():
            with error_context(name):
                found[name] = take(engine_of(world))
        return dict(sorted(found.items()))

    def _id_maps(self) -> list[dict[str, int]]:
        return [{name: int(ids[name]) for name in sorted(ids)} for ids in self._game.id_maps]

    def _trip(self) -> tuple[str, str | tuple[int, int], list[int]] | None:
        if not self._game.trip:
            return None
        scene, arrive, travellers = self._game.trip
        arrive = arrive if isinstance(arrive, str) else (int(arrive[0]), int(arrive[1]))
        return scene, arrive, [*map(int, travellers)]

    def _arrivals(self) -> set[Arrival]:
        doors = self._each_world(
            lambda engine: (engine.baseline, [d for _, (d,) in engine.entities.query((Door,))])
        )
        return played_arrivals(self.folder, doors, self._game.trip)

    def _check_arrivals(self, saved: SavedGame, loads: Mapping[str, restoring.WorldLoad]) -> None:
        files = OtherScenes(self.folder)
        doors = {name: (load.engine.baseline, load.loaded.doors) for name, load in loads.items()}
        for scene, place in played_arrivals(self.folder, doors, saved.trip) & {*saved.arrivals}:
            if not files.has_place(scene, place):
                cause = f'has a way to "{place}" in "{scene}", which is gone.'
                raise needs_migration(cause, f"arrive:{place}")

    def _has_scene(self, name: str) -> bool:
        with suppress(DataError):
            return bool(find_scene(name, self.folder, "scene"))
        return False

    def _unit_types(self, scenes: Iterable[str]) -> list[str]:
        loaded = (name for w in self._game.worlds.values() for name in engine_of(w).unit_types)
        return [*loaded, *self._files.unit_types(scenes)]

    def _prepare(self, saved: SavedGame) -> Callable[[], None]:
        game = self._game
        pending = migrate_game(saved, game.migrations, self.folder, self._unit_types)
        if (first := saved.first_scene) != (today := game.first_scene):
            raise DataError(
                f'is of a game that begins in "{first}", not in "{today}". If that is this game,'
                f' add a migration with save.rename("{first}", "{today}") or, if it has both'
                f' scenes, save.begin_in("{today}").'
            )
        reader = Reader(Folders(self.folder), saved.annotations, surfaces_of(saved.pictures, ()))
        errors, flags = ErrorList(), {}
        with errors.caught(NeedsMigration), error_context("flags"):
            flags = dict(reader.value(saved.flags))
        flags, seed = self._with_defaults(flags, saved, reader), reader.value(saved.seed)
        if not {saved.scene}.union(*saved.id_maps) <= saved.worlds.keys():
            raise ValueError("a scene is missing")
        if (fade := Fade(*saved.fade)).level > fade.ticks:
            raise ValueError("the fade is past its end")
        unopened = {*saved.worlds, *(saved.trip or ())[:1]} - game.worlds.keys()
        if gone := sorted(name for name in unopened if not self._has_scene(name)):
            raise NeedsMigration.of_all([DataError(*errors.found), *map(missing_file, gone)])

        worlds, loads = {}, {}
        with ExitStack() as undo, errors:
            undo.callback(setattr, game.input, "bindings", dict(game.input.bindings))
            for name in saved.worlds:
                with error_context(name):
                    worlds[name] = game.worlds.get(name) or undo.enter_context(game.open(name))
                    visitors = [ids[name] for ids in saved.id_maps if name in ids]
                    loads[name] = restoring.WorldLoad(
                        engine_of(worlds[name]),
                        saved.worlds[name],
                        pending.get(name),
                        visitors,
                        errors,
                    )
            restoring.prepare(loads, saved.id_maps, first, errors)
            if saved.arrivals:
                self._check_arrivals(saved, loads)
            if not errors.found:
                undo.pop_all()

        def apply() -> None:
            view = game.world.camera.view
            for name in sorted(worlds, key=lambda name: name == saved.scene):
                running = name == saved.scene
                worlds[name].camera.view = view if running else saved.worlds[name].camera.view
                loads[name].apply()
            for name, world in game.worlds.items():
                if world is not worlds.get(name):
                    world.close()
            game.worlds.clear()
            game.worlds.update(worlds)
            game.flags.clear()
            game.flags.update(flags)
            game.scene, game.seed = saved.scene, seed
            game.id_maps, game.trip, game.fade = saved.id_maps, saved.trip, fade
            game.untranslated = set(saved.untranslated)

        return apply

    def _with_defaults(self, flags: dict[str, Any], saved: SavedGame, reader: Reader) -> Any:
        """A flag that is new, or that play has left at its default, takes today's."""
        for name, value in self._default_flags.items():
            old = [pair[1] for pair in saved.default_flags[1] if pair[0] == name]
            with suppress(DataError):  # Its old default was of a class that has changed.
                if name in flags and old and same(flags[name], reader.value(old[0])):
                    flags[name] = flags[name] if same(flags[name], value) else deepcopy(value)
            if name not in flags and not old:
                flags[name] = deepcopy(value)
        return flags
