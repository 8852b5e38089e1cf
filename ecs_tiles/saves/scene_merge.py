"""Bringing one world up to date with a new version of its files."""

from collections.abc import Callable, Container, Hashable, Iterator
from contextlib import suppress

from ecs_tiles.components import Clip, Controlled, Identity, Position, Sprite
from ecs_tiles.errors import DataError, EntityError
from ecs_tiles.formats.names import fold
from ecs_tiles.formats.scene_file import CameraSettings, Spawn
from ecs_tiles.render.sheets import read_sheet
from ecs_tiles.saves.loaded_scene import LoadedScene, files_of, look_of, sprites_in_use
from ecs_tiles.saves.map_merge import carry_edits, change_map, relocated
from ecs_tiles.saves.unit_merge import Patch, match
from ecs_tiles.world import World, engine_of

Unit = tuple[World, int]


class SceneMerge:
    """One world's reload. Making it reads and checks everything; only its methods change things."""

    def __init__(
        self, world: World, old: LoadedScene, new: LoadedScene, follow: Callable[[World, int], Unit]
    ) -> None:
        self.world, self.old, self.new = world, old, new
        self._engine = engine_of(world)
        new.check_pictures(world)
        described = set().union(*map(files_of, old.sprites()))
        for sprite in sprites_in_use(world):
            if not files_of(sprite) <= described:  # Play has given it this picture.
                read_sheet(sprite).pixels()

        self._spawns = self._engine.scene.spawned if self._engine.scene else {}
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

    def _revised_types(self) -> Iterator[tuple[str, Patch]]:
        table, slots = self._engine.entities.table(Identity), self._engine.entities.slots(Identity)
        used = set(table.records["shared"][slots].tolist())
        for name in {(table.shared.values[index] or ("",))[0] for index in used}:
            old, new = self._engine.unit_types.get(name), self.new.types.get(name)
            if old and new:
                parts = (unit.components({}, unit.place) for unit in (old, new))
                if patch := Patch(*parts):
                    yield name, patch

    def change_map(self) -> None:
        with self._engine.entities:
            self._engine.placement.settle()
            if self._remap and self.new.tiles:
                change_map(self.world, self.new.tiles)
            self._engine.entities.hooks.map_changed()

    def change_units(self, claimed: set[Unit]) -> None:
        """`claimed` are the units that some scene's spawn describes. The others go by type."""
        world, old, new = self.world, self.old, self.new
        self._engine.unit_types.adopt(new.types)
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
                Patch(was, now).apply(home, there)
        for index, entity in newcomers.items():
            world.add(entity, *news[index].values())
        if new.scene:
            new.scene.spawned = {owners[index]: spawn for index, spawn in enumerate(new.spawns)}
            self._engine.scene = new.scene

    def finish(self) -> None:
        world, old, new = self.world, self.old, self.new
        self._engine.placement.settle()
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


def is_there(world: World, entity: int) -> bool:
    """A traveller leaves an empty entity behind."""
    return world.exists(entity) and bool(engine_of(world).entities.components(entity))


def _is_from(spawn: Spawn, world: World, entity: int) -> bool:
    """Loading a save can give a spawn's id to another unit."""
    identity = engine_of(world).entities.find(entity, Identity) or Identity()
    return is_there(world, entity) and fold(identity.type) == fold(spawn.type)
