"""Engine: the parts behind a World, and its built-in systems in their fixed order.

esper's context keeps its processors alive. So nothing that a system is given may hold the World,
the Engine or the event handlers strongly: a World that is dropped could never be freed.
"""

import weakref
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

import numpy as np

from ecs_tiles import systems
from ecs_tiles.components import Sprite
from ecs_tiles.each.runner import Each
from ecs_tiles.ecs.clock import Clock, check_dt
from ecs_tiles.ecs.commands import Commands
from ecs_tiles.ecs.dispatch import Events
from ecs_tiles.ecs.entities import Entities
from ecs_tiles.ecs.pipeline import Pipeline
from ecs_tiles.ecs.system import BuiltInSystem, Resources
from ecs_tiles.ecs.turns import Ticks
from ecs_tiles.formats.scene_file import SceneFile
from ecs_tiles.input import Input, begin_tick
from ecs_tiles.jit import warmup
from ecs_tiles.jit.kernel import Kernel
from ecs_tiles.navigation.graphs import Graphs
from ecs_tiles.navigation.paths import Pathfinder
from ecs_tiles.navigation.steering import Steering
from ecs_tiles.navigation.targets import Names
from ecs_tiles.physics.families import Families
from ecs_tiles.physics.grid import Grid
from ecs_tiles.physics.ground import Ground
from ecs_tiles.physics.motion import Motion
from ecs_tiles.physics.movers import Movers
from ecs_tiles.physics.placement import Placement
from ecs_tiles.render.camera import note_start
from ecs_tiles.render.cameras import Cameras
from ecs_tiles.render.sheet_cache import SheetCache
from ecs_tiles.saves.baseline import Baseline
from ecs_tiles.scenes.children import Children, PrepareChildren
from ecs_tiles.scenes.features import kernels_in_reach, kernels_in_use
from ecs_tiles.scenes.spawning import Spawner
from ecs_tiles.scenes.unit_types import UnitTypes
from ecs_tiles.scripts.glides import Glides, SmoothGlides
from ecs_tiles.scripts.interpreter import Interpreter
from ecs_tiles.tilemap.map import TileMap
from ecs_tiles.tilemap.wall_edits import WallEdits

S = TypeVar("S", bound=BuiltInSystem)


class BeginTick(BuiltInSystem):
    def _run(
        self,
        dt: float,
        clock: Clock,
        input: Input,
        pipeline: Pipeline,
        cameras: Cameras,
        ticks: Ticks,
    ) -> None:
        if ticks.in_game and not ticks.running:
            raise RuntimeError("In a Game, call game.step() in place of esper.process().")
        check_dt(dt)
        pipeline.apply_changes()
        vars(clock).update(tick=clock.tick + 1, time=clock.time + dt)
        begin_tick(input)
        for camera in cameras:
            note_start(camera)


class EndTick(BuiltInSystem):
    def _run(self, dt: float, placement: Placement) -> None:
        """Compact the slots. The grid is brought up to date first, so that changes no result."""
        if not placement.is_settled():
            placement.settle()
        if self._entities.tidy():
            placement.ground()


STAGES: dict[str, list[type[BuiltInSystem]]] = {
    "begin": [BeginTick],
    "input": [systems.ControlSystem],
    "update": [
        systems.SendSystem,
        systems.ScriptSystem,
        systems.ChaseSystem,
        systems.PatrolSystem,
        systems.WanderSystem,
        systems.HaltSystem,
    ],
    "movement": [PrepareChildren, systems.MovementSystem, SmoothGlides, systems.AttachmentSystem],
    "late": [
        systems.CellSystem,
        systems.AreaSystem,
        systems.BumpSystem,
        systems.TouchSystem,
        systems.InteractionSystem,
        systems.AnimationSystem,
        systems.LifetimeSystem,
        systems.DoorSystem,
    ],
    "camera": [EndTick, systems.CameraSystem],
    "render": [systems.RenderSystem],
}


class SavesGame(Protocol):
    """What a scene's World hands its saves to."""

    ticks: Ticks
    folder: Path

    def save(self, path: str | Path) -> None: ...
    def load(self, path: str | Path, scene: "Engine | None" = None) -> None: ...
    def engines(self) -> list["Engine"]: ...


class Engine:
    def __init__(
        self,
        tiles: TileMap,
        view: tuple[int, int],
        clock: Clock,
        input: Input,
        world: Callable[[], Any],
    ) -> None:
        self.map, self.clock, self.input = tiles, clock, input
        self.rng = np.random.default_rng(clock.seed)
        self.events, self.ticks, self.unit_types = Events(), Ticks(), UnitTypes()
        self.scene: SceneFile | None = None
        """What `load_scene` made it from."""
        self.baseline = Baseline(tiles, self.unit_types)
        self.migrations: Sequence[Callable[[Any], object]] = ()
        self.entities = entities = Entities()
        self.close = weakref.finalize(self, entities.context.close)
        self.placement = placement = Placement(entities, tiles)
        self.grid, self.names = Grid(placement), Names(entities)
        self.families = Families(placement)
        self.cameras = Cameras(entities, tiles, view, self.families)
        self.camera = self.cameras[0]
        self.spawner = Spawner(entities, tiles, self.unit_types)
        self.children = Children(entities, self.families, self.spawner, self.unit_types)
        self.pipeline = Pipeline(entities.context, world)
        self.paths = cache(lambda: Pathfinder(tiles.width, tiles.height))
        self.warm = False
        self.game: SavesGame | None = None
        """Set for a scene of a Game."""
        entities.hooks.map_changed.append(self.paths.cache_clear)

        self.resources = resources = Resources(entities)
        walls = WallEdits(tiles)
        resources.add(tiles, walls, clock, input, placement, self.grid, self.cameras, self.pipeline)
        resources.add(self.spawner, self.families, self.children, self.names, self.unit_types)
        self.motion = motion = Motion(placement, walls, clock)
        resources.add(weakref.proxy(self.events), Commands(entities), motion, motion.pushes)
        resources.provide(Ground, placement.ground)
        resources.provide(Movers, placement.movers)
        resources.provide(Pathfinder, self.paths)
        self.graphs = Graphs(placement, walls)
        resources.add(self.graphs, self.ticks)
        resources.add(Steering(resources), SheetCache(entities), Glides(placement))
        self.each = Each(resources)
        engine = weakref.proxy(self)
        interpreter = partial(Interpreter, resources, world, lambda: engine.unit_names())
        resources.provide(Interpreter, cache(interpreter))
        self._systems = {kind: kind(resources) for kinds in STAGES.values() for kind in kinds}
        for stage, kinds in STAGES.items():
            for kind in kinds:
                self.pipeline.insert(self._systems[kind], stage)

    def between_ticks(self, job: Callable[[], object]) -> None:
        """A Game's tick outlasts its scene's, since it may end with a change of scene."""
        in_game = self.game and self.game.ticks.running
        (self.game.ticks if self.game and in_game else self.ticks).between(job)

    def built_in(self, kind: type[S]) -> S:
        """A built-in system, even if the game has taken it out of the pipeline."""
        return cast(S, self._systems[kind])

    def unit_names(self) -> Iterator[str]:
        """The types and the names that the files give, in every scene that has been visited."""
        for engine in self.game.engines() if self.game else [self]:
            yield from engine.unit_types
            yield from (spawn.name for spawn in engine.baseline.spawns)

    def kernels(self) -> list[Kernel]:
        """All that this world can come to need."""
        levels = ["levels"] * bool(self.scene and self.scene.levels)
        return kernels_in_reach(self.entities, self.map, self.unit_types, *levels)

    def warm_up(self, in_full: bool = True) -> None:
        """Load the kernels, or just those in use now, and decode the sheets of the unit types."""
        self.entities.sync()
        warmup.load(self.kernels() if in_full else kernels_in_use(self.entities, self.map))
        looks = (unit.parts.get(Sprite) for unit in self.unit_types.values())
        sprites = [Sprite(**fields) for fields in looks if fields and fields.get("sheet")]
        self.built_in(systems.RenderSystem).preload(*sprites)
        self.warm = True
