"""`ecs-tiles demo`: the sample game, with a crowd if asked."""

from collections import deque
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np
import pygame

from ecs_tiles.assets import hud, rules
from ecs_tiles.errors import DataError
from ecs_tiles.jit.warmup import load_kernels
from ecs_tiles.scenes.game import Game
from ecs_tiles.tools.run import launch
from ecs_tiles.tools.tool import Tool
from ecs_tiles.world import World

SCENE = Path(rules.__file__).with_name("village.toml")
CROWD = ("villager", "farmer", "hen")
LARGEST_CROWD = 1_000_000


def demo(crowd: int, seed: int, **options: Any) -> None:
    if crowd > LARGEST_CROWD:
        raise DataError(f"--crowd: the limit is {LARGEST_CROWD:,}.")
    load_kernels()  # Before the scene needs any, so that a first run compiles on every core.
    with Game(SCENE, seed=seed) as game:
        rules.setup(game)
        add_crowd(game.world, crowd)
        launch(game, "The Dark Beacon", tools=[FrameTime(crowd)] if crowd else [], **options)


def add_crowd(world: World, size: int) -> None:
    cells = world.rng.choice(np.argwhere(~world.map.solid)[:, ::-1], size)
    for index, kind in enumerate(CROWD):
        share = cells[index :: len(CROWD)]
        world.spawn_many(kind, at=share, body={"blocks": False}, wander={"radius": 0}, talk=False)


class FrameTime(Tool):
    """Shows how long a frame's ticks and drawing take."""

    def __init__(self, crowd: int) -> None:
        self._crowd = crowd
        self._start = perf_counter()
        self._times: deque[float] = deque(maxlen=60)

    def update(self) -> None:
        self._start = perf_counter()

    def draw(self, surface: pygame.Surface) -> None:
        self._times.append(perf_counter() - self._start)
        line = f" {self._crowd:,} walkers, {median(self._times) * 1000:.1f} ms a frame "
        label = hud.text(line, 26, hud.GOLD, hud.INK)
        surface.blit(label, label.get_rect(topright=(surface.get_width() - 8, 8)))
