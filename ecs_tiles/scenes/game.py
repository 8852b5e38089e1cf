"""Game: several scenes, joined by doors and by the edges of levels."""

from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any, Self, TypeVar

import pygame

from ecs_tiles.ecs.pipeline import Stage, System
from ecs_tiles.ecs.turns import Ticks, Turns
from ecs_tiles.input import Input
from ecs_tiles.saves.game_state import GameState
from ecs_tiles.saves.migration import Migration, listed
from ecs_tiles.saves.world_state import warn_in_tick
from ecs_tiles.scenes.scene_set import SceneSet
from ecs_tiles.scenes.scene_source import find_scene
from ecs_tiles.sealed import Sealed
from ecs_tiles.tilemap.axes import Cell
from ecs_tiles.world import World, engine_of

E = TypeVar("E")


class Game(Sealed):
    """Runs one scene at a time. The others wait, as they were left."""

    _settings = "flags", "paused"
    input: Input
    turns: Turns

    def __init__(
        self,
        scene: str | Path,
        view: tuple[int, int] = (800, 600),
        seed: int = 0,
        dt: float = 1 / 60,
        *,
        flags: Mapping[str, Any] | None = None,
        migrations: Iterable[Migration] = (),
    ) -> None:
        first, defaults = find_scene(str(scene), Path(), "scene"), dict(flags or {})
        self._scenes = SceneSet(first, view, seed, dt, listed(migrations))
        self._scenes.flags = deepcopy(defaults)
        self._state = state = GameState(self._scenes, defaults)
        self.every_scene(lambda world: setattr(engine_of(world), "game", state))
        self._set_parts(input=self._scenes.input, turns=Turns(self._scenes.ticks))

    @property
    def world(self) -> World:
        """The scene that is running."""
        return self._scenes.world

    @property
    def scene(self) -> str:
        """Its name."""
        return self._scenes.scene

    @property
    def seed(self) -> int:
        return self._scenes.seed

    @property
    def flags(self) -> dict[str, Any]:
        """The game's own state, such as quests done. Saves keep it."""
        return self._scenes.flags

    @flags.setter
    def flags(self, flags: dict[str, Any]) -> None:
        self._scenes.flags = flags

    @property
    def paused(self) -> bool:
        """While this is true, `play` runs no ticks."""
        return self._scenes.ticks.paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        self._scenes.ticks.paused = bool(paused)

    def close(self) -> None:
        for world in self._scenes.worlds.values():
            world.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def add_system(self, system: System, stage: Stage = "update") -> None:
        """Add a system to every scene, now and to come."""
        self.every_scene(lambda world: world.add_system(system, stage))

    def on(
        self,
        kind: type[E],
        handler: Callable[[E], object],
        *,
        having: type[Any] | None = None,
        other: type[Any] | None = None,
    ) -> None:
        """Handle an event in every scene, now and to come."""
        self.every_scene(lambda world: world.on(kind, handler, having=having, other=other))

    def off(self, kind: type[E], handler: Callable[[E], object]) -> None:
        self.every_scene(lambda world: world.off(kind, handler))

    def every_scene(self, setup: Callable[[World], object]) -> None:
        """Call `setup` with each scene's World, now and to come, even one that a load opens."""
        for world in self._scenes.running_last().values():
            setup(world)
        self._scenes.setups.append(setup)

    def step(self, ticks: int = 1) -> None:
        for _ in range(ticks):
            self._scenes.step()

    def draw(self, surface: pygame.Surface, alpha: float = 1.0) -> None:
        self.world.draw(surface, 1.0 if self._scenes.is_fading_out else alpha)
        self._scenes.fade.draw(surface)

    def save(self, path: str | Path) -> None:
        """Write the whole state to a file. During a tick, that happens as the tick ends."""
        self._state.save(path)

    def load(self, path: str | Path) -> None:
        """Check a save now, and take its state: during a tick, as the tick ends."""
        self._state.load(path)

    def snapshot(self) -> bytes:
        """The whole state, for `restore`."""
        warn_in_tick(engine_of(self.world))
        return self._state.snapshot()

    def restore(self, snapshot: bytes) -> None:
        """Like `load`, from memory."""
        self._state.restore(snapshot)

    def digest(self) -> str:
        """A hash of the state, without the input."""
        return self._state.digest()

    def go(
        self,
        scene: str | Path,
        arrive: str | Cell = "",
        travellers: Iterable[int] | None = None,
        *,
        fade: float = 0.0,
    ) -> None:
        """Change scene when this tick, or the next, ends. By default the controlled units go.

        With `fade`, the scene first stands still and goes black over so many seconds.
        """
        self._scenes.go(scene, arrive, travellers, fade)


def scenes_of(game: Game) -> SceneSet:
    """The state behind a Game, for the rest of the engine."""
    return game._scenes


def ticks_of(game: World | Game) -> Ticks:
    return game._scenes.ticks if isinstance(game, Game) else engine_of(game).ticks


def world_of(game: World | Game) -> World:
    """The world that is running."""
    return game.world if isinstance(game, Game) else game
