"""Migrations: a game's own functions that bring an old save up to date."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ecs_tiles.ecs.component import named
from ecs_tiles.engine import Engine
from ecs_tiles.errors import DataError
from ecs_tiles.formats.names import fold
from ecs_tiles.saves.baseline import place_name
from ecs_tiles.saves.classes import is_built_in
from ecs_tiles.saves.document import SYMPTOMS, SavedGame, SavedWorld
from ecs_tiles.saves.editors import Editor, Pending, WorldEditor
from ecs_tiles.saves.folders import Folders
from ecs_tiles.saves.world_state import folders_of

Migration = Callable[["Save"], object]

SORTS = {"component", "type"}


class Save:
    """An old save, as a migration sees it. A name that it does not hold is passed over."""

    def __init__(
        self,
        worlds: dict[str, WorldEditor],
        game: SavedGame | None,
        base: Path,
        types: Callable[[Iterable[str]], Iterable[str]],
    ) -> None:
        """`types` gives the unit types that some scenes have today."""
        self._worlds, self._game, self._base = worlds, game, base
        self._types = types
        flags = [game.flags, game.default_flags] if game else []
        self._own = game and Editor(game.annotations, Folders(base), flags)

    @property
    def flags(self) -> dict[str, Any]:
        """A Game's flags, to change."""
        if not (self._game and self._own):
            raise DataError("only a Game has flags.")
        return self._own.opened(self._game.flags)

    def begin_in(self, scene: str) -> None:
        """The game has another first scene, in the same folder, and keeps the old one."""
        if not self._game:
            raise DataError("only a Game has a first scene.")
        self._game.first_scene = scene

    def each(self, component: str) -> list[dict[str, Any]]:
        """The saved fields of each unit's component, as a dict to change."""
        return [fields for world in self._worlds.values() for fields in world.each(component)]

    def rename(self, old: str, new: str) -> None:
        """Rename a component, a field, an enum's member, a unit type, a file, a layer or a tileset.

        A field is `"health.hp"`. A scene or a picture is its path from the game's first scene.
        """
        self._change_with_levels(old, new)

    def drop(self, name: str) -> None:
        """Take out what `rename` could name. A unit type goes with its units."""
        self._change_with_levels(name, None)

    def _change_with_levels(self, old: str, new: str | None) -> None:
        """Renaming or dropping a file does the same to each of its levels."""
        file = Folders(self._base).name(self._path(old))
        for scene in [name for name in self._worlds if name.startswith(f"{file}#")]:
            if not (self._base / scene).is_file():
                self._change(scene, new and new + scene.removeprefix(file))
        self._change(old, new)

    def _change(self, old: str, new: str | None) -> None:
        for editor in self._editors():
            editor.write_back()
        sort, _, rest = old.partition(":")
        sorts, old = ({sort}, rest) if sort in (*SORTS, "arrive") else (self._meant(old, new), old)
        for editor in self._editors():
            if "component" in sorts:
                editor.change_class(old, new)
            editor.change_file(self._path(old), self._path(new) if new else None)
        for world in self._worlds.values():
            if "type" in sorts:
                world.change_type(old, new)
            world.change_other_names(old, new)
            if sort == "arrive":
                world.change_arrival(old, new)
        game = self._game
        if sort == "arrive" and game and game.trip and place_name(game.trip[1]) == old:
            game.trip = game.trip[0], new or "", game.trip[2]
        self._change_scene(self._path(old), self._path(new) if new else None)
        for editor in self._editors():
            editor.reread()

    def _meant(self, name: str, new: str | None) -> set[str]:
        """A component and a type may share a name. Today's names then tell which is meant."""
        worlds, kind = self._worlds.values(), named(name)
        if new and kind and is_built_in(kind):
            return {"type"}
        if not (any(w.has_class(name) for w in worlds) and any(w.has_type(name) for w in worlds)):
            return SORTS
        if not (gone := SORTS - self._sorts_today(name)):
            raise DataError(f'"{name}" is two things. Write "component:{name}" or "type:{name}".')
        return gone & self._sorts_today(new or "") or gone

    def _sorts_today(self, name: str) -> set[str]:
        types = map(fold, self._types(self._worlds))
        exists = {"component": named(name), "type": fold(name) in types}
        return {sort for sort in SORTS if exists[sort]}

    def _change_scene(self, old: Path, new: Path | None) -> None:
        names, game = Folders(self._base), self._game
        was, now = names.name(old), names.name(new) if new else ""
        if game and game.trip and game.trip[0] == was:
            game.trip = (now, game.trip[1], game.trip[2]) if now else None
        if was not in self._worlds:
            return
        if now in self._worlds:
            raise DataError(f'"{now}" is in the save already.')
        if not now and (not game or was in (game.scene, game.first_scene)):
            raise DataError(
                f'the game begins or was saved in "{was}". Keep that file, or rename it to a scene'
                " that is new."
            )
        world = self._worlds.pop(was)
        if new:
            self._worlds[now] = world
            world.move_to(new)
        if game:
            game.scene, game.first_scene = (
                now if n == was else n for n in (game.scene, game.first_scene)
            )
            for ids in game.id_maps:
                if (entity := ids.pop(was, 0)) and now:
                    ids[now] = entity

    def _path(self, name: str) -> Path:
        return Folders(self._base).read("scene", name.replace("\\", "/"))

    def _editors(self) -> Iterator[Editor]:
        yield from self._worlds.values()
        yield from [self._own] if self._own else []

    def _run(self, migrations: Sequence[Migration]) -> dict[str, Pending]:
        for migration in migrations:
            try:
                migration(self)
                for editor in self._editors():
                    editor.close()
            except SYMPTOMS as error:
                cause = error if isinstance(error, DataError) else repr(error)
                name = getattr(migration, "__name__", "")
                raise DataError(f"migration {name}: {cause}") from error
        return {name: world.finish() for name, world in self._worlds.items()}


def listed(migrations: Iterable[Migration]) -> list[Migration]:
    if callable(migrations) or not all(map(callable, functions := list(migrations))):
        raise TypeError("migrations is a list of functions, each of which takes a save.")
    return functions


def migrate_world(saved: SavedWorld, engine: Engine) -> Pending | None:
    if not (due := _due(saved.version, engine.migrations)):
        return None
    folders = folders_of(engine)
    editors = {saved.scene: WorldEditor(saved, folders)}
    save = Save(editors, None, folders.base, lambda scenes: engine.unit_types)
    return next(iter(save._run(due).values()))


def migrate_game(
    saved: SavedGame,
    migrations: Sequence[Migration],
    folder: Path,
    types: Callable[[Iterable[str]], Iterable[str]],
) -> dict[str, Pending]:
    if not (due := _due(saved.version, migrations)):
        return {}
    editors = {n: WorldEditor(w, Folders((folder / n).parent)) for n, w in saved.worlds.items()}
    pending = Save(editors, saved, folder, types)._run(due)
    saved.worlds = {name: editor.saved for name, editor in editors.items()}
    return pending


def _due(version: int, migrations: Sequence[Migration]) -> Sequence[Migration]:
    if version > len(migrations):
        raise DataError(
            f"is from a later version of the game: {version}, and this is {len(migrations)}."
        )
    return migrations[version:]
