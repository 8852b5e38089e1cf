"""Assertions against stored files: pictures and replays."""

import os
from pathlib import Path

import numpy as np
import pygame

from ecs_tiles.formats.files import find_or_new
from ecs_tiles.saves.replay import OLDEST_CHECKED, Replay, ReplayDiffers, play_back, unchecked
from ecs_tiles.scenes.game import Game, world_of
from ecs_tiles.testing.plugin import UPDATE_FRAMES
from ecs_tiles.world import World


def assert_frame(game: World | Game | pygame.Surface, path: str | Path, tolerance: int = 0) -> None:
    """Draw a frame, and compare it with a stored picture. `--update-frames` stores it instead.

    No channel of any pixel may differ by more than `tolerance`. On failure, `NAME.actual.png` is
    written beside the picture, and `NAME.diff.png` with the differing pixels in red.
    """
    __tracebackhide__ = True
    frame, path = _frame(game), find_or_new(path)
    actual, difference = path.with_suffix(".actual.png"), path.with_suffix(".diff.png")
    path.parent.mkdir(parents=True, exist_ok=True)
    actual.unlink(missing_ok=True)
    difference.unlink(missing_ok=True)
    stored = pygame.image.load(path) if path.exists() else None
    wrong = None
    if stored is None:
        fault = "does not exist"
    elif stored.get_size() != frame.get_size():
        fault = f"is {stored.get_size()} pixels, and the frame is {frame.get_size()}"
    else:
        pixels = pygame.surfarray.array3d(frame)
        wrong = (abs(pixels.astype(int) - pygame.surfarray.array3d(stored)) > tolerance).any(axis=2)
        if not wrong.any():
            return
        y, x = np.argwhere(wrong.T)[0]
        fault = f"differs in {wrong.sum()} pixels, first at ({x}, {y}), as {difference.name} shows"

    if os.environ.get(UPDATE_FRAMES):
        pygame.image.save(frame, path)
        return
    pygame.image.save(frame, actual)
    if wrong is not None:
        pixels //= 4
        pixels[wrong] = 255, 0, 0
        pygame.image.save(pygame.surfarray.make_surface(pixels), difference)
    raise AssertionError(f"{path} {fault}. If {actual.name} is right, run pytest --update-frames.")


def assert_replay(game: World | Game, path: str | Path) -> None:
    """Play a recording on a fresh game with its seed. Fails at the first tick that differs."""
    __tracebackhide__ = True
    if Replay.read(path).format < OLDEST_CHECKED:
        raise AssertionError(unchecked(path))
    try:
        play_back(game, path)
    except ReplayDiffers as error:
        raise AssertionError(str(error)) from None


def _frame(game: World | Game | pygame.Surface) -> pygame.Surface:
    if isinstance(game, pygame.Surface):
        return game
    frame = pygame.Surface(world_of(game).camera.view, depth=32)
    game.draw(frame)
    return frame
