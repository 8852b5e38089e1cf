"""A Game's state: every scene that has been visited, the flags, and who has travelled where."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path

from msgspec import Struct

from ecs_tiles.ecs.collector import collector_paused
from ecs_tiles.ecs.turns import Ticks
from ecs_tiles.errors import DataError
from ecs_tiles.saves import envelope, world_state
from ecs_tiles.saves.document import (
    Picture,
    SavedWorld,
    Value,
    digest_of,
    error_context,
    pack,
    unpack,
)
from ecs_tiles.saves.reader import Reader, surfaces_of
from ecs_tiles.saves.writer import Writer, picture_of
from ecs_tiles.scenes.scene_set import SceneSet
from ecs_tiles.world import engine_of


class SavedGame(Struct):
    first_scene: str
    scene: str
    seed: Value
    flags: Value
    passports: list[dict[str, int]]
    trip: tuple[str, str | tuple[int, int], list[int]] | None
    worlds: dict[str, SavedWorld]
    pictures: list[Picture]
    annotations: dict[str, dict[str, str]]


def snapshot(game: SceneSet, where: object = "snapshot") -> bytes:
    with error_context(where):
        return pack(_capture(game, for_digest=False))


def digest(game: SceneSet) -> str:
    with error_context("digest"):
        return digest_of(_capture(game, for_digest=True))


def save(game: SceneSet, path: str | Path) -> None:
    contents = partial(snapshot, game, path)
    world_state.write_between_ticks(
        engine_of(game.world), _ticks(game), path, "game save", contents
    )


def load(game: SceneSet, path: str | Path) -> None:
    restore(game, envelope.DISK.get().read(path, "game save"), path)


def restore(game: SceneSet, contents: bytes, where: object = "snapshot") -> None:
    with error_context(where), collector_paused():
        apply = _prepare(game, unpack(contents, SavedGame))
    _ticks(game).between(apply)


def _ticks(game: SceneSet) -> Ticks:
    return game.ticks if game.ticks.running else engine_of(game.world).ticks


def _capture(game: SceneSet, for_digest: bool) -> SavedGame:
    writer, worlds = Writer(game.folder, for_digest), {}
    with error_context("flags"):
        flags = writer.value(game.flags)
    for name in sorted(game.worlds, key=lambda name: name == game.scene):
        with error_context(name):
            worlds[name] = world_state.capture(engine_of(game.worlds[name]), for_digest)
    trip = None
    if game.trip:
        scene, arrive, travellers = game.trip
        arrive = arrive if isinstance(arrive, str) else (int(arrive[0]), int(arrive[1]))
        trip = scene, arrive, [*map(int, travellers)]
    return SavedGame(
        first_scene=game.first_scene,
        scene=game.scene,
        seed=writer.value(game.seed),
        flags=flags,
        passports=[{name: int(ids[name]) for name in sorted(ids)} for ids in game.id_maps],
        trip=trip,
        worlds=dict(sorted(worlds.items())),
        pictures=[picture_of(surface) for surface in writer.surfaces],
        annotations=dict(sorted(writer.annotations.items())),
    )


def _prepare(game: SceneSet, saved: SavedGame) -> world_state.Job:
    if saved.first_scene != game.first_scene:
        raise DataError(
            f'is of a game that begins in "{saved.first_scene}", not in "{game.first_scene}".'
        )
    reader = Reader(game.folder, saved.annotations, surfaces_of(saved.pictures, ()))
    with error_context("flags"):
        flags = dict(reader.value(saved.flags))
    seed = reader.value(saved.seed)
    if not {saved.scene, saved.first_scene} <= saved.worlds.keys():
        raise ValueError("a scene is missing")

    worlds, jobs = {}, []
    with ExitStack() as undo:
        undo.callback(
            engine_of(game.world).entities.sync
        )  # That makes it esper's current world again.
        undo.callback(setattr, game.input, "bindings", dict(game.input.bindings))
        for name in sorted(saved.worlds, key=lambda name: name == saved.scene):
            with error_context(name):
                worlds[name] = game.worlds.get(name) or undo.enter_context(game.open(name))
                jobs.append(world_state.prepare(engine_of(worlds[name]), saved.worlds[name]))
        undo.pop_all()

    def apply() -> None:
        view = game.world.camera.view
        for name, world in worlds.items():
            world.camera.view = view if name == saved.scene else saved.worlds[name].camera.view
        for job in jobs:
            job()
        for name, world in game.worlds.items():
            if world is not worlds.get(name):
                world.close()
        game.worlds.clear()
        game.worlds.update(worlds)
        game.flags.clear()
        game.flags.update(flags)
        game.scene, game.seed = saved.scene, seed
        game.id_maps, game.trip = saved.passports, saved.trip

    return apply
