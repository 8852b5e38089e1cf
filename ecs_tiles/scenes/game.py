"""Game: several scenes, joined by doors."""

import os
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import index
from pathlib import Path
from typing import Any, Self, TypeVar

import pygame

from ecs_tiles.components import Controlled, Door
from ecs_tiles.ecs.pipeline import Stage, System
from ecs_tiles.ecs.turns import Turns
from ecs_tiles.events import EnteredDoor
from ecs_tiles.formats.files import find
from ecs_tiles.input import Input
from ecs_tiles.navigation.paths import Cell
from ecs_tiles.saves import game_state
from ecs_tiles.scenes.loading import open_scene
from ecs_tiles.scenes.travel import IdMaps, arrival_point, carry
from ecs_tiles.systems import DoorSystem
from ecs_tiles.tilemap.map import TileMap
from ecs_tiles.world import World

E = TypeVar("E")


@dataclass(frozen=True)
class EnteredScene:
    """Travellers have arrived. It is emitted in their new scene."""

    scene: str
    travellers: tuple[int, ...]
    first_visit: bool


class Game:
    """Runs one scene at a time. The others wait, as they were left."""

    def __init__(
        self,
        scene: str | Path,
        view: tuple[int, int] = (800, 600),
        seed: int = 0,
        dt: float = 1 / 60,
    ) -> None:
        path = find(str(scene), Path(), "scene")
        self.folder = path.parent
        """Scenes are named by their path from here."""
        self.seed = seed
        self.input = Input()
        self.turns = Turns()
        self.flags: dict[str, Any] = {}
        """The game's own state, such as quests done. Saves keep it."""
        self.worlds: dict[str, World] = {}
        """The scenes that have been visited, by name."""
        self.passports: IdMaps = []
        self.trip: tuple[str, str | Cell, list[int]] | None = None
        """The change of scene that will follow this tick."""
        self._view, self._dt = view, dt
        self._setups: list[Callable[[World], object]] = []
        self.scene = self.first_scene = path.name
        """The name of the scene that is running."""
        self.worlds[self.scene] = self.open(self.scene)

    @property
    def world(self) -> World:
        """The scene that is running."""
        return self.worlds[self.scene]

    def close(self) -> None:
        for world in self.worlds.values():
            world.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def add_system(self, system: System, stage: Stage = "update") -> None:
        """Add a system to every scene, now and to come."""
        self.every_scene(lambda world: world.add_system(system, stage))

    def on(
        self, kind: type[E], handler: Callable[[E], object], *, having: type[Any] | None = None
    ) -> None:
        """Handle an event in every scene, now and to come."""
        self.every_scene(lambda world: world.on(kind, handler, having=having))

    def off(self, kind: type[E], handler: Callable[[E], object]) -> None:
        self.every_scene(lambda world: world.off(kind, handler))

    def every_scene(self, setup: Callable[[World], object]) -> None:
        """Call `setup` with each scene's World, now and to come, even one that a load opens."""
        for world in sorted(self.worlds.values(), key=lambda world: world is self.world):
            setup(world)
        self._setups.append(setup)

    def step(self, ticks: int = 1) -> None:
        for _ in range(ticks):
            with self.turns:
                self.world.step()
                if self.trip:
                    trip, self.trip = self.trip, None
                    self._travel(*trip)

    def draw(self, surface: pygame.Surface, alpha: float = 1.0) -> None:
        self.world.draw(surface, alpha)

    def save(self, path: str | Path) -> None:
        """Write the whole state to a file. During a tick, that happens as the tick ends."""
        game_state.save(self, path)

    def load(self, path: str | Path) -> None:
        """Check a save now, and take its state: during a tick, as the tick ends."""
        game_state.load(self, path)

    def snapshot(self) -> bytes:
        """The whole state, for `restore`."""
        return game_state.snapshot(self)

    def restore(self, snapshot: bytes) -> None:
        """Like `load`, from memory."""
        game_state.restore(self, snapshot)

    def digest(self) -> str:
        """A hash of the state, but for the input."""
        return game_state.digest(self)

    def go(
        self, scene: str | Path, arrive: str | Cell = "", travellers: Iterable[int] | None = None
    ) -> None:
        """Change scene when this tick, or the next, ends. By default the controlled units go."""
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
            world = World(tiles, self._view, seed, self._dt, self.input)
            for entity in sorted(travellers):
                world.entities.spawn_as(entity)
            return world

        bindings = dict(self.input.bindings)
        world = open_scene(self.folder / scene, make_world, visited=not first)
        if not first:  # The player's own keys outlast a door.
            self.input.bindings |= bindings
        world.on(EnteredDoor, self._use_door)
        for setup in self._setups:
            setup(world)
        return world

    def _use_door(self, event: EnteredDoor) -> None:
        door = self.world.get(event.door, Door)
        if self.trip is None:
            self.go(door.scene or self.scene, door.arrive)

    def _travel(self, scene: str, arrive: str | Cell, travellers: list[int]) -> None:
        origin, first_visit = self.world, scene not in self.worlds
        travellers = [entity for entity in travellers if origin.exists(entity)]
        target = self.open(scene, travellers) if first_visit else self.worlds[scene]
        position = arrival_point(target, arrive)  # The last thing that can fail.
        self.worlds[scene] = target
        arrived = carry(
            self.passports, (self.scene, origin), (scene, target), travellers, position, first_visit
        )
        self.scene = scene
        target.system(DoorSystem).survey()  # Arriving in a doorway is not stepping into it.
        target.emit(EnteredScene(scene, tuple(arrived), first_visit))


def world_of(game: World | Game) -> World:
    """The world that is running."""
    return game.world if isinstance(game, Game) else game
