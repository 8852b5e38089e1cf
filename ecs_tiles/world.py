"""World: one map, its entities and the pipeline. It only forwards to the parts of its Engine."""

import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NoReturn, Self, TypeVar, overload

import esper
import numpy as np
import pygame
from numpy.typing import ArrayLike, NDArray

from ecs_tiles.collector import note_frame
from ecs_tiles.components import Attached, Attachments
from ecs_tiles.ecs.arrays import Arrays
from ecs_tiles.ecs.clock import Clock
from ecs_tiles.ecs.dispatch import filtered
from ecs_tiles.ecs.ids import OneOrMany
from ecs_tiles.ecs.pipeline import Stage, System
from ecs_tiles.ecs.turns import Turns
from ecs_tiles.engine import Engine
from ecs_tiles.formats.convert import Location
from ecs_tiles.formats.files import find
from ecs_tiles.formats.map_data import Depth, TileLayer
from ecs_tiles.formats.scene_file import SceneFile
from ecs_tiles.input import Input
from ecs_tiles.navigation.sending import send
from ecs_tiles.navigation.ways import Size, graph_for
from ecs_tiles.physics.grid import Grid
from ecs_tiles.render.camera import Camera, drawn_at
from ecs_tiles.render.camera_moves import Point
from ecs_tiles.saves import restoring, world_state
from ecs_tiles.saves.migration import Migration, listed
from ecs_tiles.scenes.added_layers import add_layer
from ecs_tiles.scenes.overrides import read_overrides
from ecs_tiles.scripts.interpreter import Interpreter
from ecs_tiles.sealed import Sealed
from ecs_tiles.systems import RenderSystem, TouchSystem
from ecs_tiles.systems.interaction import interaction
from ecs_tiles.tilemap.axes import Cell
from ecs_tiles.tilemap.map import TileMap

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")
Kinds = Iterable[type[Any]]

SPAWN = Location("spawn")
FAMILY = frozenset((Attached, Attachments))


class World(Sealed):
    """Each World has an esper context of its own; the one last used is esper's current one."""

    _settings = "rng", "paused"
    map: TileMap
    camera: Camera
    grid: Grid
    input: Input
    clock: Clock
    turns: Turns

    def __init__(
        self,
        tiles: TileMap,
        view: tuple[int, int] = (800, 600),
        seed: int = 0,
        dt: float = 1 / 60,
        input: Input | None = None,
        *,
        migrations: Iterable[Migration] = (),
    ) -> None:
        if not isinstance(tiles, TileMap):
            raise TypeError("A World is made from a TileMap. For a file, use load_scene.")
        clock, input = Clock(dt, seed=seed), input or Input()
        self._engine = engine = Engine(tiles, view, clock, input, weakref.ref(self))
        engine.migrations = listed(migrations)
        self._entities, self._alpha = engine.entities, 1.0
        self._set_parts(map=tiles, camera=engine.camera, grid=engine.grid, input=input, clock=clock)
        self._set_parts(turns=Turns(engine.ticks))

    @property
    def rng(self) -> np.random.Generator:
        """Draw from this, and from nothing else, for a game that replays exactly."""
        return self._engine.rng

    @rng.setter
    def rng(self, rng: np.random.Generator) -> None:
        self._engine.rng = rng

    @property
    def paused(self) -> bool:
        """While this is true, `play` runs no ticks. In a Game it is the Game's."""
        return (self._engine.game or self._engine).ticks.paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        (self._engine.game or self._engine).ticks.paused = bool(paused)

    @property
    def seed(self) -> int:
        return self.clock.seed

    @property
    def alpha(self) -> float:
        """How far through the last tick the latest frame was drawn."""
        return self._alpha

    def close(self) -> None:
        """Free the esper context. Dropping the World does too, unless a processor refers to it."""
        self._engine.between_ticks(self._engine.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("A World cannot be copied or pickled. Use snapshot and restore.")

    def add_layer(
        self, name: str, tileset: str | Path, tiles: ArrayLike, depth: Depth | str = "below"
    ) -> TileLayer:
        """Add a layer to the map from a tileset picture, and tile numbers by `[row, col]`.

        Tiles count from 0, and -1 is empty. One number fills the map. `map.solid` stays as it is.
        """
        self._entities.sync()
        layer = add_layer(self.map.data, name, tileset, tiles, depth)
        if not self.clock.tick:
            self._engine.baseline.keep(layer)
        return layer

    # Entities

    def load_units(self, path: str | Path) -> None:
        """Learn the unit types in a file or a folder. Every fault in it is raised here."""
        self._entities.sync()
        self._engine.unit_types.load([find(str(path), Path(), "load_units")])

    def spawn(self, *parts: Any, at: Cell | None = None, name: str = "", **overrides: Any) -> int:
        """Make an entity from components, or from a unit type's name and any more components.

        `at` is a cell. Each keyword names a component, and gives a dict of its fields.
        """
        if overrides or name or at is not None or (parts and isinstance(parts[0], str)):
            own = read_overrides(overrides, "spawn") if overrides else {}
            parts = (*self._engine.spawner.components(parts, at, name, own, SPAWN).values(),)
        entity = self._entities.spawn(*parts)
        self._engine.children.after_spawn((entity,))
        return entity

    def spawn_many(
        self, *parts: Any, count: int | None = None, at: ArrayLike | None = None, **overrides: Any
    ) -> list[int]:
        """Like `spawn`, where `at` and any field may be an array with a value for each unit."""
        entities = self._engine.spawner.many(parts, count, at, overrides)
        self._engine.children.after_spawn(entities)
        return entities

    def despawn(self, entity: OneOrMany) -> None:
        """Remove one entity or many now, with their children. Any that is gone is passed over."""
        self._entities.despawn(entity)

    def exists(self, entity: int) -> bool:
        return self._entities.exists(entity)

    def find(self, name: str) -> int:
        """The unit with this name, or the one unit of this type."""
        return self._engine.names.one(name)

    def get(self, entity: int, kind: type[C]) -> C:
        return self._entities.get(entity, kind)

    def has(self, entity: int, *kinds: type[Any]) -> bool:
        return self._entities.has(entity, *kinds)

    def add(self, entity: int, *components: Any) -> None:
        """Add components, each in place of any of its kind."""
        if FAMILY.isdisjoint(map(type, components)):
            self._entities.add(entity, *components)
        else:
            self._engine.children.add(entity, components)

    def remove(self, entity: int, kind: type[C]) -> C:
        return self._entities.remove(entity, kind)

    def move_to(self, entity: int, x: float, y: float) -> bool:
        """Teleport, clamp and register now. False, and no change, if its Body is refused there."""
        return self._engine.placement.move_to(entity, x, y)

    def push(
        self, entities: OneOrMany, vx: ArrayLike, vy: ArrayLike, seconds: ArrayLike = 0.2
    ) -> None:
        """Add a velocity that fades evenly to nothing. Each number is for all, or one for each."""
        self._engine.motion.pushes.add(entities, vx, vy, seconds)

    def children(self, entity: int) -> list[int]:
        """The units that are attached to one, by ascending id."""
        self._entities.slot(entity)
        return self._engine.families.index.children(entity)

    # The screen

    def add_camera(self, view: tuple[int, int]) -> Camera:
        """Another camera, for a split screen or a minimap. Hand it to `draw`."""
        return self._engine.cameras.add(view)

    def remove_camera(self, camera: Camera) -> None:
        self._engine.cameras.take_away(camera)

    def unit_at(
        self, screen_point: Point | None = None, camera: Camera | None = None
    ) -> int | None:
        """The unit that is drawn at a point of the screen, or under the mouse."""
        x, y = self.input.pointer if screen_point is None else screen_point
        return self._engine.built_in(RenderSystem).unit_at(float(x), float(y), camera)

    def cell_at(
        self, screen_point: Point | None = None, camera: Camera | None = None
    ) -> Cell | None:
        """The cell under a point of the screen, or under the mouse. None off the map."""
        x, y = self.input.pointer if screen_point is None else screen_point
        self._entities.sync()
        return self.grid.cell_at(*self._engine.cameras.chosen(camera).screen_to_world(x, y))

    def on_screen(self, entity: int, camera: Camera | None = None) -> Point:
        """Where a unit's feet are in the latest frame: for an overlay."""
        camera = self._engine.cameras.chosen(camera)
        return drawn_at(camera, entity, self._alpha, self._engine.families.anchor)

    # Many at once

    @overload
    def query(self, a: type[A], /, *, without: Kinds = ()) -> Iterator[tuple[int, tuple[A]]]: ...
    @overload
    def query(
        self, a: type[A], b: type[B], /, *, without: Kinds = ()
    ) -> Iterator[tuple[int, tuple[A, B]]]: ...
    @overload
    def query(
        self, a: type[A], b: type[B], c: type[C], /, *, without: Kinds = ()
    ) -> Iterator[tuple[int, tuple[A, B, C]]]: ...
    @overload
    def query(
        self, a: type[A], b: type[B], c: type[C], d: type[D], /, *, without: Kinds = ()
    ) -> Iterator[tuple[int, tuple[A, B, C, D]]]: ...
    @overload
    def query(
        self, *kinds: type[Any], without: Kinds = ()
    ) -> Iterator[tuple[int, tuple[Any, ...]]]: ...
    def query(self, *kinds: type[Any], without: Kinds = ()) -> Iterator[tuple[int, Any]]:
        """Entities with these components, by ascending id.

        The loop skips those despawned under it, and does not reach those spawned under it.
        """
        return self._entities.query(kinds, without)

    def arrays(
        self, *kinds: type[Any], without: Kinds = ()
    ) -> AbstractContextManager[tuple[Arrays, ...]]:
        """Packed components' fields as numpy arrays, by ascending id, inside a `with` block."""
        return self._entities.arrays(kinds, without)

    def each(
        self, function: Callable[..., object], /, *args: Any, without: Kinds = (), **keywords: Any
    ) -> None:
        """Run a function, compiled, on each entity with the packed components that it annotates.

        Its other parameters take `args` and `keywords`. `dt` defaults to a tick, and one annotated
        `Entity` is the id.
        """
        self._engine.each.run(self, function, args, keywords, tuple(without))
        self._engine.children.update()

    # Paths

    def find_path(
        self,
        start: Cell,
        goal: Cell,
        *,
        diagonal: bool = False,
        costs: NDArray[np.float64] | None = None,
        nearest: bool = False,
        crosses: Iterable[str] = ("ground",),
        size: Size | None = None,
    ) -> list[Cell] | None:
        """The shortest list of cells, without `start`: `[]` if already there, None if no way."""
        self._entities.sync()
        blocked, barred = graph_for(self._engine.graphs, self.map, crosses, size)
        return self._engine.paths().find_path(
            blocked, start, goal, diagonal=diagonal, costs=costs, nearest=nearest, barred=barred
        )

    def distance_field(
        self,
        goal: Cell,
        *,
        diagonal: bool = False,
        costs: NDArray[np.float64] | None = None,
        crosses: Iterable[str] = ("ground",),
        size: Size | None = None,
    ) -> NDArray[np.float64]:
        """The walk from each `[row, col]` to `goal`, in tiles; inf where solid or unreachable."""
        self._entities.sync()
        blocked, barred = graph_for(self._engine.graphs, self.map, crosses, size)
        return self._engine.paths().distance_field(
            blocked, goal, diagonal=diagonal, costs=costs, barred=barred
        )

    def send(
        self, entity: OneOrMany, cell: Cell, speed: float | None = None, *, nearest: bool = False
    ) -> None:
        """Have one unit or many walk to a cell. Each ends with an `Arrived` or a `SendFailed`."""
        send(self._entities, entity, cell, speed, nearest)

    # Events

    def on(
        self,
        kind: type[A],
        handler: Callable[[A], object],
        *,
        having: type[Any] | None = None,
        other: type[Any] | None = None,
    ) -> None:
        """Call `handler` with every event of this class, after the handlers added before it.

        With `having`, only if the event's `entity` has that component. A crowd then costs little.
        `other` asks the same of the event's `other`.
        """
        self._entities.sync()
        self._engine.events.on(kind, filtered(kind, handler, having, other, self._entities.find))

    def off(self, kind: type[A], handler: Callable[[A], object]) -> None:
        self._entities.sync()
        self._engine.events.off(kind, handler)

    def emit(self, event: object) -> None:
        """Call the handlers for an event of your own, now."""
        with self._entities.context:
            self._engine.events.emit(event)

    def signal(self, name: str) -> None:
        """Release the scripts that wait for a name, and emit `Signalled`."""
        with self._entities:
            self._engine.resources[Interpreter].signal(name)

    def touching(self, entity: int, *kinds: type[Any]) -> list[int]:
        """The units that it is in contact with now. `Touched` tells only of a contact's start."""
        return self._engine.built_in(TouchSystem).touching(entity, *kinds)

    def interact(self, entity: int) -> None:
        """Emit `Interacted` now, for a unit and what it faces."""
        self.emit(interaction(self.grid, entity))

    # Saves

    def save(self, path: str | Path) -> None:
        """Write the state, or in a Game the Game's, to a file: during a tick, as the tick ends."""
        if game := self._engine.game:
            game.save(path)
        else:
            world_state.save(self._engine, path)

    def load(self, path: str | Path) -> None:
        """Check a save now, and take its state: during a tick, as the tick ends."""
        if game := self._engine.game:
            game.load(path, self._engine)
        else:
            restoring.load(self._engine, path)

    def snapshot(self) -> bytes:
        """The whole state, for `restore`."""
        world_state.warn_in_tick(self._engine)
        return world_state.snapshot(self._engine)

    def restore(self, snapshot: bytes) -> None:
        """Like `load`, from memory."""
        restoring.restore(self._engine, snapshot)

    def digest(self) -> str:
        """A hash of the state, without the input."""
        return world_state.digest(self._engine)

    # The pipeline

    def add_system(self, system: System, stage: Stage = "update") -> None:
        """Add a processor or a function `(world, dt)`. An overlay gets the surface for `dt`.

        One that is added during a tick runs from the next.
        """
        self._engine.pipeline.add(system, stage)

    def remove_system(self, system: System | type[esper.Processor]) -> None:
        """Remove a system, or every system of a class, from the next tick on."""
        self._entities.sync()
        self._engine.pipeline.remove(system)

    def system(self, kind: type[A]) -> A:
        """The system of this class: to set its options, or to run it alone."""
        self._entities.sync()
        return self._engine.pipeline.find(kind)

    def step(self, ticks: int = 1) -> None:
        self._entities.sync()
        for _ in range(ticks):
            with self._entities.context, self._engine.ticks:
                self._engine.pipeline.tick(self.clock.dt)

    def warm_up(self) -> None:
        """Load every kernel and decode the unit types' sheets now. The first `draw` does so too."""
        self._engine.warm_up()

    def draw(
        self, surface: pygame.Surface, alpha: float = 1.0, camera: Camera | None = None
    ) -> None:
        """Draw on a Surface of the view's size, `alpha` of the way through the last tick.

        With a `camera`, draw what that sees, and no overlays.
        """
        with self._entities.context:
            if not self._engine.warm:
                self.warm_up()
            note_frame()
            self._alpha = alpha
            if camera is None:
                self._engine.pipeline.draw(surface, alpha)
            else:
                self._engine.built_in(RenderSystem).draw(surface, alpha, camera)


def engine_of(world: World) -> Engine:
    """The parts behind a World, for the rest of the engine."""
    return world._engine


def scene_of(world: World) -> SceneFile:
    """The file of a World that is known to have been loaded from one."""
    assert world._engine.scene is not None
    return world._engine.scene
