"""`ecs-tiles run`: play any scene."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ecs_tiles.input import pending_changes
from ecs_tiles.saves.replay import Player, Recorder
from ecs_tiles.scenes.game import Game
from ecs_tiles.tools.modules import import_modules
from ecs_tiles.tools.tool import Tool
from ecs_tiles.window import has_display, play


class QuitAtEnd(Tool):
    def __init__(self, game: Game, player: Player) -> None:
        self._game, self._player = game, player

    def update(self) -> None:
        if self._player.tick == self._player.replay.ticks:
            pending_changes(self._game.input).append(("quit", True))


def run(scene: Path, modules: Sequence[str], seed: int, **options: Any) -> None:
    imported = import_modules(modules, beside=scene)
    names = {name: value for module in imported for name, value in vars(module).items()}
    flags = names["FLAGS"] if isinstance(names.get("FLAGS"), dict) else {}
    with Game(scene, seed=seed, flags=flags, migrations=names.get("MIGRATIONS", ())) as game:
        for module in imported:
            if hasattr(module, "setup"):
                module.setup(game)
        launch(game, scene.name, **options)


def launch(
    game: Game,
    title: str,
    headless: bool,
    frames: int | None,
    tools: Sequence[Tool] = (),
    record: Path | None = None,
    replay: Path | None = None,
    **window: Any,
) -> None:
    """Play with the options that `run` and `demo` share. `window` goes to `play` as it is."""
    if not game.input.bindings["quit"]:
        game.input.bind("quit", "escape")
    with ExitStack() as stack:
        if record:
            stack.enter_context(Recorder(game, record))
        if player := replay and stack.enter_context(Player(game, replay)):
            tools = [*tools, QuitAtEnd(game, player)]
            if frames is None and (headless or not has_display()):
                frames = player.replay.ticks
        play(game, title, frames=frames, headless=headless, tools=tools, **window)
    if player:
        verdict = "all as recorded" if player.is_checked else "unchecked"
        print(f"{replay}: {player.tick} of {player.replay.ticks} ticks played, {verdict}.")
