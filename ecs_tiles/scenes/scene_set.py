"""SceneSet: the state behind a Game, and changing scene."""

import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from operator import index
from pathlib import Path
from typing import Any

from ecs_tiles.components import Controlled, Door
from ecs_tiles.ecs.turns import Ticks
from ecs_tiles.errors import DataError, ErrorList, abridged
from ecs_tiles.events import EnteredDoor, EnteredScene
from ecs_tiles.formats.files import relative
from ecs_tiles.formats.level_paths import find_level, is_level_alone, seen_from
from ecs_tiles.formats.names import fold
from ecs_tiles.input import Input, begin_tick
from ecs_tiles.saves.migration import Migration
from ecs_tiles.scenes.edges import Crossing, Point, Walker, crossings, landing
from ecs_tiles.scenes.fade import Fade
from ecs_tiles.scenes.loading import open_scene
from ecs_tiles.scenes.scene_source import SceneSource, find_scene, read_source
from ecs_tiles.scenes.travel import IdMaps, arrival_point, carry
from ecs_tiles.systems import RenderSystem
from ecs_tiles.systems.render import share_pictures
from ecs_tiles.tilemap.axes import Cell
from ecs_tiles.tilemap.map import TileMap
from ecs_tiles.world import World, engine_of


class SceneSet:
    def __init__(
        self, first: Path, view: tuple[int, int], seed: int, dt: float, migrations: list[Migration]
    ) -> None:
        self.folder = first.parent
        """Scenes are named by their path from here."""
        self.seed, self.input, self.ticks = seed, Input(), Ticks()
        self.flags: dict[str, Any] = {}
        self.id_maps: IdMaps = []
        self.untranslated: set[int] = set()
        """Travellers from a version 1 save, by their ids in the first scene. That version did not
        translate ids at doors, so the ids that they hold stay as they are until they are back."""
        self.trip: tuple[str, str | Cell, list[int]] | None = None
        """The change of scene that will follow this tick, or the fade to black."""
        self.fade = Fade()
        self._next_door: dict[str, SceneSource] = {}
        """The levels that units are walking against, which have been read but not entered."""
        self.setups: list[Callable[[World], object]] = []
        self._view, self._dt, self.migrations = view, dt, migrations
        self.scene = self.first_scene = first.name
        self.worlds: dict[str, World] = {}
        """The scenes that have been visited, by name."""
        self.worlds[self.scene] = self.open(self.scene)

    @property
    def world(self) -> World:
        return self.worlds[self.scene]

    def running_last(self) -> dict[str, World]:
        """The worlds by name, in an order that leaves the running one current in esper."""
        return dict(sorted(self.worlds.items(), key=lambda item: item[0] == self.scene))

    @property
    def is_fading_out(self) -> bool:
        """The scene stands still meanwhile, so that nothing can befall those who are leaving it."""
        return bool(self.trip and self.fade.ticks)

    def step(self) -> None:
        with self.ticks:
            if self.is_fading_out:
                begin_tick(self.input)  # What is pressed now is not meant for the next scene.
            else:
                self.world.step()
            self.fade = self.fade.darker() if self.trip else self.fade.lighter()
            if not self.trip:
                self._cross_edges()
            elif self.fade.is_black:
                trip, self.trip = self.trip, None
                self._travel(*trip)

    def go(
        self,
        scene: str | Path,
        arrive: str | Cell = "",
        travellers: Iterable[int] | None = None,
        fade: float = 0.0,
    ) -> None:
        new_fade = self.fade.lasting(fade, self.world.clock.dt)
        if travellers is None:
            travellers = self._players()
        if is_level_alone(scene):
            scene = seen_from(self.folder / self.scene, scene)
        if (name := relative(self.folder / scene, self.folder)) not in self.worlds:
            name = relative(self._find(str(scene)), self.folder)
        self.trip = name, arrive, list(map(index, travellers))
        self.fade = new_fade

    def _find(self, scene: str) -> Path:
        try:
            return find_scene(scene, self.folder, "go")
        except DataError:
            here = engine_of(self.world).scene
            if here and here.levels and fold(scene) in map(fold, here.levels.names):
                raise DataError(
                    f'go: "{scene}" is a level, not a file. Write "#{scene}".'
                ) from None
            raise

    def open(
        self, scene: str, travellers: Iterable[int] = (), source: SceneSource | None = None
    ) -> World:
        """A scene as its file has it, with this game's systems and handlers.

        The ids of `travellers` are kept free in it, so that they can go on using them.
        """
        first = scene == self.first_scene

        def make_world(tiles: TileMap) -> World:
            seed = self.seed if first else zlib.crc32(f"{self.seed} {scene}".encode())
            world = World(tiles, self._view, seed, self._dt, self.input, migrations=self.migrations)
            engine_of(world).ticks.in_game = True
            if self.worlds:
                renderer = engine_of(world).built_in(RenderSystem)
                share_pictures(engine_of(self.world).built_in(RenderSystem), renderer)
            for entity in sorted(travellers):
                engine_of(world).entities.spawn_as(entity)
            return world

        bindings = dict(self.input.bindings)
        world = open_scene(source or self._path(scene), make_world, visited=not first)
        if not first:  # The player's own keys outlast a door.
            self.input.bindings |= bindings
        world.on(EnteredDoor, self._use_door)
        for setup in self.setups:
            setup(world)
        return world

    def _path(self, scene: str) -> Path:
        return find_level(scene, self.folder, "scene")

    def _players(self) -> list[int]:
        return [entity for entity, _ in self.world.query(Controlled)]

    def _cross_edges(self) -> None:
        """An edge with a wall behind it stops a unit, like one with nothing behind it."""
        known, self._next_door = self._next_door, {}
        for entity, crossing, is_due in crossings(self.world):
            path = seen_from(self.folder / self.scene, f"#{crossing.level}")
            name = relative(path, self.folder)
            if not is_due:  # Reading the level now spreads the work over two frames.
                with suppress(DataError):
                    self._landing(entity, crossing, name, known)
            elif position := self._landing(entity, crossing, name, known):
                source = self._next_door.pop(name, None)
                self._travel(name, "", self._players(), position, source)
                return

    def _landing(
        self, entity: int, crossing: Crossing, name: str, known: dict[str, SceneSource]
    ) -> Point | None:
        if name in self.worlds:
            scene, tiles = engine_of(self.worlds[name]).scene, self.worlds[name].map
        else:
            with abridged(), ErrorList() as errors:
                source = known.get(name) or read_source(self._path(name), errors, visited=True)
            assert source.tiles
            self._next_door[name], scene, tiles = source, source.scene, source.tiles
        assert scene and scene.levels
        walker = Walker.of(self.world, entity)
        return landing(crossing, scene.levels.box(scene.level), tiles, walker)

    def _use_door(self, event: EnteredDoor) -> None:
        door = self.world.get(event.door, Door)
        if self.trip is None:
            self.go(door.scene or self.scene, door.arrive, fade=door.fade)

    def _travel(
        self,
        scene: str,
        arrive: str | Cell,
        travellers: list[int],
        position: Point | None = None,
        source: SceneSource | None = None,
    ) -> None:
        origin, first_visit = self.world, scene not in self.worlds
        named = [entity for entity in dict.fromkeys(travellers) if origin.exists(entity)]
        travellers = engine_of(origin).families.with_relatives(named)
        target = self.open(scene, travellers, source) if first_visit else self.worlds[scene]
        position = position or arrival_point(target, arrive)  # The last thing that can fail.
        self.worlds[scene] = target
        away = self.untranslated if self.scene != self.first_scene else set()
        verbatim = {m.get(self.scene) for m in self.id_maps if m.get(self.first_scene) in away}
        ends = (self.scene, origin), (scene, target)
        arrived = carry(self.id_maps, *ends, travellers, position, first_visit, verbatim)
        if self.first_scene in (self.scene, scene):
            self.untranslated -= {*(arrived if scene == self.first_scene else travellers)}
        self.scene = scene
        target.emit(EnteredScene(scene, tuple(arrived[: len(named)]), first_visit))
