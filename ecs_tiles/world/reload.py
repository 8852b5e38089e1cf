"""Hot reload: bringing running worlds up to date with their files, all of them or none."""

from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol
from weakref import WeakKeyDictionary

from ecs_tiles.components import Clip, Controlled, Identity, Position, Sprite
from ecs_tiles.errors import DataError, EntityError, Faults
from ecs_tiles.formats.files import dead_ends, recording
from ecs_tiles.formats.scene import CameraSettings, Spawn
from ecs_tiles.model.names import fold
from ecs_tiles.sprites.sheets import read_sheet
from ecs_tiles.world.edition import Edition, files_of, look_of, pictures_of, sprites_in_use
from ecs_tiles.world.merging import Revision, match
from ecs_tiles.world.remapping import carry_edits, change_map, relocated
from ecs_tiles.world.wiring import renew_systems
from ecs_tiles.world.world import World

Unit = tuple[World, int]
Stamp = tuple[int, int, int] | None


class Scenes(Protocol):
    """The parts of a Game that reloading needs."""

    first_scene: str

    @property
    def world(self) -> World: ...
    @property
    def worlds(self) -> Mapping[str, World]: ...
    @property
    def passports(self) -> Sequence[Mapping[str, int]]: ...


class Reloader:
    """Make it while the files are still as they were loaded: that is how it tells play's edits."""

    def __init__(self, game: World | Scenes) -> None:
        self._game = game
        self._editions: WeakKeyDictionary[World, Edition | None] = WeakKeyDictionary()
        self.files: dict[Path, Stamp] = {}
        """The files and folders that the game is made from, as they were when last read."""
        self.notice_scenes()

    def notice_scenes(self) -> bool:
        """Take note of scenes that have been entered since the last call. True if any has."""
        strangers = [world for world in self._worlds() if world not in self._editions]
        for world in strangers:
            self._editions[world] = None
            with suppress(DataError), self._reading(world):
                edition = self._editions[world] = self._read(world)
                for sprite in edition.sprites():  # An Aseprite file names a picture in its turn.
                    read_sheet(sprite)
        return bool(strangers)

    def is_stale(self) -> bool:
        """Whether any file has changed since it was last read."""
        return any(_stamp(path) != stamp for path, stamp in self.files.items())

    def reload(self) -> None:
        """Read every file again, between ticks. After a `DataError`, nothing has changed."""
        self.files = {path: _stamp(path) for path in self.files}
        updates = []
        with Faults() as faults:
            for world in self._worlds():
                with faults.caught(), self._reading(world):
                    new = self._read(world)
                    updates.append(
                        Update(world, self._editions.get(world) or new, new, self._follow)
                    )
        claimed = {unit for update in updates for unit in update.spawned.values()}
        for update in updates:
            update.change_map()
        for update in updates:
            update.change_units(claimed)
        for update in updates:
            update.finish()
            self._editions[update.world] = update.new

    def _read(self, world: World) -> Edition:
        game = self._game
        first = game if isinstance(game, World) else game.worlds[game.first_scene]
        return Edition.read(world, visited=world is not first)

    def _worlds(self) -> list[World]:
        """The one that is running comes last, so that it is left as esper's current one."""
        game = self._game
        if isinstance(game, World):
            return [game]
        return sorted(game.worlds.values(), key=lambda world: world is game.world)

    def _follow(self, world: World, entity: int) -> Unit:
        """Where a unit is now, if it has gone through a door."""
        game = self._game
        if isinstance(game, World):
            return world, entity
        for passport in game.passports:
            stays = [(game.worlds[name], there) for name, there in passport.items()]
            if (world, entity) in stays:
                return next((stay for stay in stays if _is_there(*stay)), (world, entity))
        return world, entity

    @contextmanager
    def _reading(self, world: World) -> Iterator[None]:
        """Note the files that the block reads, and the folders in which it misses one."""
        with recording() as lookups, dead_ends() as folders:
            try:
                yield
            finally:
                paths = {path for _, _, path in lookups} | {*world.unit_types.loaded}
                paths |= {world.scene.path} if world.scene else set()
                sources = (picture.source for picture in pictures_of(world.map.data))
                paths |= {source for source in sources if isinstance(source, Path)}
                paths = paths.union(*map(files_of, sprites_in_use(world)))
                for path in (*folders, *_with_contents(paths)):
                    self.files.setdefault(path, _stamp(path))
                self._worlds()[-1].entities.sync()  # The trial world took its place in esper.


class Update:
    """One world's reload. Making it reads and checks everything; only its methods change things."""

    def __init__(
        self, world: World, old: Edition, new: Edition, follow: Callable[[World, int], Unit]
    ) -> None:
        self.world, self.old, self.new = world, old, new
        new.check_pictures(world)
        described = set().union(*map(files_of, old.sprites()))
        for sprite in sprites_in_use(world):
            if not files_of(sprite) <= described:  # Play has given it this picture.
                read_sheet(sprite).pixels()

        self._spawns = world.scene.spawned if world.scene else {}
        self.spawned = {
            entity: unit
            for entity, spawn in self._spawns.items()
            if _is_from(spawn, *(unit := follow(world, entity)))
        }
        """The units from its spawns that are still in the game, by the id that they began with."""
        self._types = dict(self._revised_types())
        self._remap = bool(old.terrain and new.terrain and not old.terrain.matches(new.terrain))
        if self._remap:
            assert old.terrain and new.tiles
            carry_edits(old.terrain, world.map, new.tiles)

    def _revised_types(self) -> Iterator[tuple[str, Revision]]:
        world = self.world
        table, rows = world.entities.table(Identity), world.entities.rows(Identity)
        used = set(table.records["shared"][rows].tolist())
        for name in {(table.shared.values[index] or ("",))[0] for index in used}:
            old, new = world.unit_types.get(name), self.new.types.get(name)
            if old and new:
                parts = (unit.components({}, unit.place) for unit in (old, new))
                if revision := Revision(*parts):
                    yield name, revision

    def change_map(self) -> None:
        with self.world.entities.context:
            self.world.placement.settle()
            if self._remap and self.new.tiles:
                change_map(self.world, self.new.tiles)
            renew_systems(self.world)

    def change_units(self, claimed: set[Unit]) -> None:
        """`claimed` are the units that some scene's spawn describes. The others go by type."""
        world, old, new = self.world, self.old, self.new
        world.unit_types.adopt(new.types)
        for entity, (identity,) in world.query(Identity) if self._types else ():
            if identity.type in self._types and (world, entity) not in claimed:
                self._types[identity.type].apply(world, entity)

        before, after = match(self._spawns, old.spawns), match(self._spawns, new.spawns)
        owners = {index: entity for entity, index in after.items()}
        newcomers = {i: world.spawn() for i in range(len(new.spawns)) if i not in owners}
        owners |= newcomers
        olds = old.units_as({index: entity for entity, index in before.items()})
        news = new.units_as(owners)
        for entity, (home, there) in self.spawned.items():
            if entity not in after:
                home.despawn(there)
            elif entity in before:
                was, now = olds[before[entity]], news[after[entity]]
                if home is not world:  # Its spawn's place means nothing on another map.
                    was[Position] = now[Position]
                elif self._remap and old.terrain:
                    at = was[Position].x, was[Position].y
                    was[Position] = Position(*relocated(at, old.terrain.data, world.map.data))
                Revision(was, now).apply(home, there)
        for index, entity in newcomers.items():
            world.add(entity, *news[index].values())
        if new.scene:
            new.scene.spawned = {owners[index]: spawn for index, spawn in enumerate(new.spawns)}
            world.scene = new.scene

    def finish(self) -> None:
        world, old, new = self.world, self.old, self.new
        world.placement.settle()
        if old.scene and new.scene:
            _revise_camera(world, old.scene.camera, new.scene.camera)
        bindings = world.input.bindings
        for action in sorted(old.bindings.keys() | new.bindings.keys()):
            if old.bindings.get(action) == bindings.get(action) != new.bindings.get(action):
                bindings[action] = new.bindings.get(action, ())
        with suppress(DataError):  # A file has changed yet again, and another reload is due.
            world.warm_up()
            _end_lost_clips(world)


def _end_lost_clips(world: World) -> None:
    """A clip that is playing may just have been taken out of its sheet."""
    clips: dict[Hashable, Container[str]] = {}
    for entity, (clip, sprite) in world.query(Clip, Sprite):
        if (look := look_of(sprite)) not in clips:
            clips[look] = read_sheet(sprite).sheet.clips
        if fold(clip.name) not in clips[look]:
            world.remove(entity, Clip)


def _revise_camera(world: World, old: CameraSettings, new: CameraSettings) -> None:
    camera = world.camera
    if new.focus != old.focus:
        camera.focus = new.focus
    for name in ("zoom", "dead_zone", "smoothing"):
        if getattr(old, name) == getattr(camera, name) != getattr(new, name):
            setattr(camera, name, getattr(new, name))
    if new.follow != old.follow or (camera.target and not world.exists(camera.target)):
        players = (entity for entity, _ in world.query(Controlled, Position))
        with suppress(EntityError):
            camera.follow(world.find(new.follow) if new.follow else next(players, None))
    if new.mode != old.mode:
        camera.mode = new.mode or ("drag" if camera.target is None else "follow")


def _is_there(world: World, entity: int) -> bool:
    """A traveller leaves an empty entity behind."""
    return world.exists(entity) and bool(world.entities.components(entity))


def _is_from(spawn: Spawn, world: World, entity: int) -> bool:
    """Loading a save can give a spawn's id to another unit."""
    identity = world.entities.find(entity, Identity) or Identity()
    return _is_there(world, entity) and fold(identity.type) == fold(spawn.type)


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
