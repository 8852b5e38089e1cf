"""`ecs-tiles run`: play any scene."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ecs_tiles.app.modules import import_modules
from ecs_tiles.app.window import Tool, play
from ecs_tiles.game.game import Game


def run(scene: Path, modules: Sequence[str], seed: int, **options: Any) -> None:
    imported = import_modules(modules, beside=scene)
    with Game(scene, seed=seed) as game:
        for module in imported:
            if hasattr(module, "setup"):
                module.setup(game)
        launch(game, scene.name, **options)


def launch(
    game: Game,
    title: str,
    headless: bool,
    frames: int | None,
    screenshot: Path | None,
    tools: Sequence[Tool] = (),
) -> None:
    """Play with the options that `run` and `demo` share."""
    if not game.input.bindings["quit"]:
        game.input.bind("quit", "escape")
    play(game, title, frames=frames, headless=headless, screenshot=screenshot, tools=tools)
