"""SceneSet: the state behind a Game, and changing scene."""

import os
import zlib
from collections.abc import Callable, Iterable
from operator import index
from pathlib import Path
from typing import Any

from ecs_tiles.components import Controlled, Door
from ecs_tiles.ecs.turns import Ticks
from ecs_tiles.events import EnteredDoor, EnteredScene
from ecs_tiles.formats.files import find
from ecs_tiles.input import Input
from ecs_tiles.saves.migration import Migration
from ecs_tiles.scenes.loading import open_scene
from ecs_tiles.scenes.travel import IdMaps, arrival_point, carry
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
        """The change of scene that will follow this tick."""
        self.setups: list[Callable[[World], object]] = []
        self._view, self._dt, self.migrations = view, dt, migrations
        self.scene = self.first_scene = first.name
        self.worlds: dict[str, World] = {self.scene: self.open(self.scene)}
        """The scenes that have been visited, by name."""

    @property
    def world(self) -> World:
        return self.worlds[self.scene]

    def running_last(self) -> dict[str, World]:
        """The worlds by name, in an order that leaves the running one current in esper."""
        return dict(sorted(self.worlds.items(), key=lambda item: item[0] == self.scene))

    def step(self) -> None:
        with self.ticks:
            self.world.step()
            if self.trip:
                trip, self.trip = self.trip, None
                self._travel(*trip)

    def go(
        self, scene: str | Path, arrive: str | Cell = "", travellers: Iterable[int] | None = None
    ) -> None:
        if travellers is None:
            travellers = [entity for entity, _ in self.world.query(Controlled)]
        path = find(str(scene), self.folder, "go")
        name = Path(os.path.relpath(path, self.folder)).as_posix()
        self.trip = name, arrive, list(map(index, travellers))

    def open(self, scene: str, travellers: Iterable[int] = ()) -> World:
        """A scene as its file has it, with this game's systems and handlers.

        The ids of `travellers` are kept free in it, so that they can go on using them.
        """
        first = scene == self.first_scene

        def make_world(tiles: TileMap) -> World:
            seed = self.seed if first else zlib.crc32(f"{self.seed} {scene}".encode())
            world = World(tiles, self._view, seed, self._dt, self.input, migrations=self.migrations)
            for entity in sorted(travellers):
                engine_of(world).entities.spawn_as(entity)
            return world

        bindings = dict(self.input.bindings)
        world = open_scene(self.folder / scene, make_world, visited=not first)
        if not first:  # The player's own keys outlast a door.
            self.input.bindings |= bindings
        world.on(EnteredDoor, self._use_door)
        for setup in self.setups:
            setup(world)
        return world

    def _use_door(self, event: EnteredDoor) -> None:
        door = self.world.get(event.door, Door)
        if self.trip is None:
            self.go(door.scene or self.scene, door.arrive)

    def _travel(self, scene: str, arrive: str | Cell, travellers: list[int]) -> None:
        origin, first_visit = self.world, scene not in self.worlds
        travellers = [entity for entity in dict.fromkeys(travellers) if origin.exists(entity)]
        target = self.open(scene, travellers) if first_visit else self.worlds[scene]
        position = arrival_point(target, arrive)  # The last thing that can fail.
        self.worlds[scene] = target
        away = self.untranslated if self.scene != self.first_scene else set()
        verbatim = {m.get(self.scene) for m in self.id_maps if m.get(self.first_scene) in away}
        arrived = carry(
            self.id_maps,
            (self.scene, origin),
            (scene, target),
            travellers,
            position,
            first_visit,
            verbatim,
        )
        if self.first_scene in (self.scene, scene):
            self.untranslated -= {*(arrived if scene == self.first_scene else travellers)}
        self.scene = scene
        target.emit(EnteredScene(scene, tuple(arrived), first_visit))
