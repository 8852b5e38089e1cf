"""`ecs-tiles demo`: the village, with a crowd if asked, or the horde."""

from collections import deque
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np
import pygame

from ecs_tiles.assets import hud, rules
from ecs_tiles.assets.horde import rules as horde
from ecs_tiles.errors import DataError
from ecs_tiles.scenes.game import Game
from ecs_tiles.tools.run import launch
from ecs_tiles.tools.tool import Tool
from ecs_tiles.world import World

SCENE = Path(rules.__file__).with_name("village.toml")
CROWD = ("villager", "farmer", "hen")
LARGEST_CROWD = 1_000_000


def demo(name: str, crowd: int, seed: int, **options: Any) -> None:
    if crowd > LARGEST_CROWD:
        raise DataError(f"--crowd: the limit is {LARGEST_CROWD:,}.")
    if name == "horde":
        play_horde(seed, **options)
    else:
        play_village(crowd, seed, **options)


def play_village(crowd: int, seed: int, resolution: tuple[int, int] | None, **options: Any) -> None:
    resolution = resolution or rules.RESOLUTION
    with Game(SCENE, resolution, seed) as game:
        rules.setup(game)
        add_crowd(game.world, crowd)
        tools = [FrameTime(game, lambda: f"{crowd:,} walkers")] if crowd else []
        launch(game, "The Dark Beacon", tools=tools, resolution=resolution, **options)


def play_horde(seed: int, resolution: tuple[int, int] | None, **options: Any) -> None:
    resolution = resolution or horde.RESOLUTION
    with Game(horde.SCENE, resolution, seed) as game:
        horde.setup(game)
        field = game.world
        tools = [FrameTime(game, lambda: f"{horde.count_foes(field):,} foes")]
        launch(game, horde.TITLE, tools=tools, resolution=resolution, **options)


def add_crowd(world: World, size: int) -> None:
    cells = world.rng.choice(np.argwhere(~world.map.solid)[:, ::-1], size)
    for index, kind in enumerate(CROWD):
        share = cells[index :: len(CROWD)]
        world.spawn_many(kind, at=share, body={"blocks": False}, wander={"radius": 0}, talk=False)


class FrameTime(Tool):
    """Shows how long a frame's ticks and drawing take. Frames between two ticks don't count."""

    def __init__(self, game: Game, caption: Callable[[], str]) -> None:
        self._game, self._caption = game, caption
        self._start, self._tick = perf_counter(), -1
        self._times: deque[float] = deque(maxlen=60)

    def update(self) -> None:
        self._start = perf_counter()

    def draw(self, surface: pygame.Surface) -> None:
        if self._tick != self._game.world.clock.tick:
            self._tick = self._game.world.clock.tick
            self._times.append(perf_counter() - self._start)
        line = f" {self._caption()}, {median(self._times) * 1000:.1f} ms a frame "
        label = hud.text(line, 26, hud.GOLD, hud.INK)
        surface.blit(label, label.get_rect(topright=(surface.get_width() - 8, 8)))
